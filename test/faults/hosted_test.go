package faults

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestLegacyRuleKeepsItsObjectsWhenItsPolicyIsDeletedWhileNoHubRuns(t *testing.T) {
	testbed.Long(t)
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

// named gives a rule from dataRule another name, and changes nothing else.
func named(name, rule string) string {
	_, rest, _ := strings.Cut(rule, ",")
	return "{name: " + name + "," + rest
}

func TestRenamedLegacyRuleKeepsItsObjectsAndRandomValues(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m := s.join(east, "east")
	rule := strings.Replace(dataRule("out", "synchronize: true"), "request.object.data.value", "random('[a-z]{20}')", 1)
	s.applyRules(testbed.Ready, rule)
	m.put("a", "first")
	downstreams := []*testbed.Object{m.Await(m.output("a"))}
	testbed.NextSecond()

	s.applyRules(testbed.NotReady(v1.ReasonInvalid), named("after", strings.Replace(rule, "synchronize", "synchronise", 1)))
	s.hub.Verify(testbed.Policy(s.id+".out.rule"), testbed.Has(`metadata: {deletionTimestamp: null}`))
	s.applyRules(testbed.Ready, named("after", rule))
	s.hub.AwaitGone(testbed.Policy(s.id + ".out.rule"))
	m.verifyTakenOver(downstreams)
	assert.Empty(t, m.requests().Verb("delete"))
}

func TestLegacyRuleTakesOverWhatAnotherHasReleased(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	rule := dataRule("out", "synchronize: true, orphanDownstreamOnPolicyDelete: true")
	s.applyRules(testbed.Ready, rule)
	downstreams := m.serve("a")
	s.deleteLegacy()
	testbed.NextSecond()
	testbed.NextSecond()
	s.applyRules(testbed.Ready, named("after", rule))
	m.verifyTakenOver(downstreams)
}

func TestRuleOfASuspendedLegacyPolicyStartsSuspended(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m := s.join(east, "east")
	out, more := dataRule("out", "synchronize: true"), dataRule("more", "synchronize: true, generateExisting: true")
	s.applyRules(testbed.Ready, out)
	m.serve("a")
	s.command("suspend", s.id)

	hosted := testbed.Policy(s.id + ".out.rule")
	before := s.hub.Verify(hosted)
	s.hub.Delete(hosted) // For a moment, no rule has a policy that could tell.
	remade := func(object *testbed.Object) error {
		if object.GetUID() == before.GetUID() {
			return errors.New("it has not been made anew")
		}
		return nil
	}
	s.hub.Await(hosted, remade, testbed.NotReady(v1.ReasonSuspended))

	s.kubectlApply(s.clusterPolicy(), s.legacyText(out, more))
	s.hub.Await(testbed.Policy(s.id+".more.rule"), testbed.NotReady(v1.ReasonSuspended))
	m.VerifyAbsent(m.trigger("a-more"))
	s.command("resume", s.id)
	m.Await(m.trigger("a-more"))
}

func TestSuspendCatchesARuleWhosePolicyIsMadeWhileItWaits(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	out, more := dataRule("out", "synchronize: true"), dataRule("more", "synchronize: true")
	s.applyRules(testbed.Ready, out)
	m.serve("a")
	first, late := testbed.Policy(s.id+".out.rule"), testbed.Policy(s.id+".more.rule")
	model, suspended := s.hub.Verify(first), make(chan error, 1)
	s.crash(func() {
		s.kubectlApply(s.clusterPolicy(), s.legacyText(out, more))
		go func() {
			_, err := s.try("suspend", s.id, "--timeout=2m")
			suspended <- err
		}()
		s.hub.Await(first, testbed.Has(`spec: {suspend: true}`))
		// This is what a hub would make that had read the first rule's policy a moment earlier.
		made := late.Object()
		made.SetLabels(model.GetLabels())
		made.Object["spec"] = model.Object["spec"]
		require.NoError(t, s.HubCluster.Client.Create(t.Context(), made))
	})
	require.NoError(t, <-suspended)
	s.hub.Verify(late, testbed.Has(`spec: {suspend: true}`))
	s.command("resume", s.id)
}

func TestLegacyRuleThatIsPutBackWaitsForNoAbsentMember(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	present, absent := s.join(east, "east"), s.join(west, "west")
	rule := dataRule("out", "synchronize: true")
	s.applyRules(testbed.Ready, rule)
	present.serve("a")
	kept := absent.serve("a")
	comeBack := absent.leave()
	s.kubectlApply(s.clusterPolicy(), s.legacyText(validating))
	present.AwaitGone(present.output("a"))

	s.kubectlApply(s.clusterPolicy(), s.legacyText(rule))
	present.Await(present.output("a"))
	s.crash(comeBack)
	s.hub.Await(s.clusterPolicy(), testbed.Ready)
	absent.verifyTakenOver(kept)
}
