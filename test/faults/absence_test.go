package faults

import (
	"testing"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestDeletedPolicyWaitsForAMemberThatIsAway(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		release func(away *member, comeBack func())
		left    []string
	}{
		"until it returns":           {release: func(_ *member, comeBack func()) { comeBack() }},
		"until it is unregistered":   {func(away *member, _ func()) { away.unregister() }, []string{"a-out"}},
		"until its objects are kept": {func(away *member, _ func()) { away.s.command("keep", away.s.id) }, []string{"a-out"}},
		"until they are kept there":  {func(away *member, _ func()) { away.s.command("keep", away.s.id, "--member=west") }, []string{"a-out"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t)
			present, away := s.join(east, "east"), s.join(west, "west")
			s.enforce()
			present.serve("a")
			away.serve("a")

			comeBack := away.leave()
			s.hub.Delete(s.policy)
			present.awaitDownstreams("ConfigMap")
			s.await(testbed.NotReady(v1.ReasonMemberNotReady, "member west", "hub keep "+s.id))

			test.release(away, comeBack)
			s.hub.AwaitGone(s.policy)
			away.awaitDownstreams("ConfigMap", test.left...)
		})
	}
}
