package faults

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	admissionv1 "k8s.io/api/admissionregistration/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// above makes the policy match only the triggers whose names sort after this one.
func above(name string) change {
	return func(spec *v1.PolicySpec) {
		spec.MatchConditions = []admissionv1.MatchCondition{{Name: "above", Expression: `object.metadata.name > "` + name + `"`}}
	}
}

func (s *scenario) awaitHeld(count int, mentions ...string) {
	s.t.Helper()
	s.await(testbed.Problem(v1.ReasonDeletionsHeld, append(mentions, "hub approve "+s.id)...), hasStatus("heldDeletions: %d", count))
}

// approve runs `hub approve`, and returns what it showed.
func (s *scenario) approve(flags ...string) string {
	s.t.Helper()
	return s.command(append([]string{"approve", s.id, "--yes"}, flags...)...)
}

func TestDeletionsBeyondTheLimitAreHeldThroughARestartUntilApproved(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce(limited(2))
	m.serve("a", "b", "c", "d", "e", "f")

	m.Delete(m.trigger("a"))
	m.Delete(m.trigger("b"))
	m.awaitDownstreams("ConfigMap", "c-out", "d-out", "e-out", "f-out")

	requests := m.record()
	s.submit(limited(2), above("e"))
	s.awaitHeld(3, "prune.limit")
	m.Delete(m.output("c")) // the rest would now pass, had they not been held
	s.awaitHeld(2)
	s.crash(nothing)
	m.serve("g")
	m.put("f", "second")
	m.Await(m.output("f"), hasValue("second"))
	s.awaitNewPass(testbed.Problem(v1.ReasonDeletionsHeld))
	assert.Empty(t, requests().Verb("delete"))

	m.Delete(m.trigger("g"))
	m.awaitDownstreams("ConfigMap", "d-out", "e-out", "f-out")
	assert.Contains(t, s.approve(), s.id+"/d-out")
	m.awaitDownstreams("ConfigMap", "f-out")
	s.await(testbed.Ready)
}

func TestApprovalCoversOnlyWhatWasShown(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce(limited(1))
	downstreams := m.serve("a", "b", "c", "d", "e")
	s.submit(limited(1), above("b"))
	s.awaitHeld(2)

	s.hub.Patch(s.policy, `spec: {suspend: true}`) // so that the set grows before the hub acts on the approval
	s.await(testbed.NotReady(v1.ReasonSuspended))
	assert.NotContains(t, s.approve(), "c-out")
	s.submit(limited(1), above("d"))
	m.awaitDownstreams("ConfigMap", "c-out", "d-out", "e-out")
	s.awaitHeld(2)
	m.verifyUnchanged(downstreams[2:])

	assert.Contains(t, s.command("keep", s.id), "2 objects are released")
	s.await(testbed.Ready)
	m.Verify(m.output("c"), testbed.SameAs(downstreams[2]))
}

func TestTriggersThatStopMatchingSpendTheBudget(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce(limited(1))
	downstreams := m.serve("a", "b")

	m.Patch(m.trigger("a"), `metadata: {labels: null}`)
	m.awaitDownstreams("ConfigMap", "b-out")
	s.await(testbed.Ready, hasStatus("pruned: {count: 1}"))
	s.crash(func() { m.Patch(m.trigger("b"), `metadata: {labels: null}`) })
	s.awaitHeld(1, "with the 1 that went before")
	m.verifyUnchanged(downstreams[1:])

	s.submit(limited(2))
	m.awaitDownstreams("ConfigMap")
}

func TestClonesOfAVanishedHubSourceGoOnlyWhereApproved(t *testing.T) {
	s := begin(t)
	approved, other := s.join(east, "east"), s.join(west, "west")
	source, clone := s.putSource("source", "first"), testbed.Secret(s.id, "source")
	s.enforce(applying(hubSource("source")))
	approved.put("a", "first")
	other.put("a", "first")
	approved.Await(clone)
	kept := other.Await(clone)

	s.hub.Delete(source)
	s.awaitHeld(2, "source on the hub is gone")
	assert.NotContains(t, s.approve("--member=east"), "west")
	approved.AwaitGone(clone)
	s.awaitHeld(1, "member west")

	s.putSource("source", "second")
	approved.Await(clone, hasValue(encoded("second")))
	other.Await(clone, hasValue(encoded("second")), testbed.SameAs(kept))
	s.await(testbed.Ready)

	s.hub.Delete(source) // the earlier approval is spent
	s.awaitHeld(2)
}

func TestSharedCloneOfAVanishedHubSourceIsHeldThoughItsTriggerGoes(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	source, clone := s.putSource("source", "first"), testbed.Secret(s.id, "source")
	s.enforce(applying(hubSource("source")))
	m.put("a", "first")
	m.put("b", "first")
	awaitTrue(t, "the clone is shared", func() bool { return strings.Contains(m.Await(clone).GetAnnotations()[v1.AnnotationOwner], "shared") })

	s.hub.Delete(source)
	s.awaitHeld(1)
	m.Delete(m.trigger("a"))
	s.awaitNewPass(testbed.Problem(v1.ReasonDeletionsHeld), hasStatus("triggers: 1"))
	m.Verify(clone)
	s.approve()
	m.AwaitGone(clone)
}

func TestDeselectionAndPolicyDeletionAreBrakedAndEnforcedMeanwhile(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	left, stays := s.join(east, "east"), s.join(west, "west")
	s.enforce(limited(1))
	downstreams := left.serve("a", "b")
	stays.serve("a", "b")

	s.submit(limited(1), selecting("west"))
	s.awaitHeld(2, "member east")
	left.verifyUnchanged(downstreams)
	s.approve()
	left.awaitDownstreams("ConfigMap")
	s.await(testbed.Ready, hasStatus("members: 1"))

	s.hub.Delete(s.policy)
	s.awaitHeld(2, "hub keep "+s.id, "a plain apply is enough")
	stays.Delete(stays.output("a"))
	stays.serve("c")
	stays.awaitDownstreams("ConfigMap", "a-out", "b-out", "c-out")
	s.awaitHeld(3)
	assert.Regexp(t, `c-out +held +its deletion waits`, s.command("inventory", "--policy", s.id))
	assert.Contains(t, s.command("explain", "--member=west", "-n", s.id, "configmap/c-out"), "is enforced until")
	s.command("keep", s.id)
	s.hub.AwaitGone(s.policy)
	stays.awaitDownstreams("ConfigMap", "a-out", "b-out", "c-out")
}

func TestDroppedMemberObeysThePruneRulesOfTheSameEdit(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	downstreams := m.serve("a")

	s.submit(selecting("none"), func(spec *v1.PolicySpec) { spec.Prune.Approval = v1.ApprovalAlways })
	s.awaitHeld(1, "prune.approval is Always")
	s.command("keep", s.id, "--member=east")
	s.await(hasStatus("members: 0"))
	m.Verify(m.output("a"), testbed.SameAs(downstreams[0]))
}

func TestMemberThatIsRegisteredAnewLosesNothingForItsLabels(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	registered, byLabel := testbed.MemberCluster("east"), testbed.Policy(s.id+"-by-label")
	s.hub.Patch(registered, `metadata: {labels: {tier: gold}}`)
	s.enforce(func(spec *v1.PolicySpec) {
		spec.MatchConditions = []admissionv1.MatchCondition{{Name: "gold", Expression: `"tier" in cluster.labels || object.metadata.name == "b"`}}
	})
	s.submitAs(byLabel, generating("Secret", `"type": "Opaque"`), func(spec *v1.PolicySpec) {
		spec.ClusterSelector = &v1.ClusterSelector{MatchLabels: map[string]v1.LabelValue{"tier": "gold"}}
	})
	s.hub.Await(byLabel, testbed.Ready, hasStatus("members: 1"))
	downstreams := m.serve("a", "b")
	secret := m.Await(testbed.Secret(s.id, "a-out"))

	testbed.NextSecond()
	s.crash(func() { s.hub.Delete(registered) })
	s.awaitHeld(1, "earlier registration")
	s.hub.Await(byLabel, hasStatus("members: 0"))
	m.verifyUnchanged(downstreams)
	m.Verify(testbed.RefOf(secret), testbed.Unchanged(secret))

	s.hub.Patch(registered, `metadata: {labels: {tier: gold}}`)
	s.await(testbed.Ready)
}
