package faults

import (
	"testing"

	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestLegacyRuleKeepsItsObjectsWhenItsPolicyIsDeletedWhileNoHubRuns(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	hosted := testbed.Policy(s.id + ".out.rule")
	s.applyRules(testbed.Ready, dataRule("out", "synchronize: true"))
	downstreams := m.serve("a")
	s.crash(func() { s.hub.Delete(hosted) })
	s.hub.Await(hosted, testbed.Ready, hasStatus("downstreams: 1"), testbed.Has(`metadata: {deletionTimestamp: null}`))
	m.verifyTakenOver(downstreams)

	s.deleteLegacy()
	m.VerifyAbsent(m.output("a"))
}
