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

	s.enforce(limited(2), above("b"))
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
	s.submit(limited(1), above("c"))
	s.awaitHeld(3)
	m.verifyUnchanged(downstreams)

	s.approve()
	m.awaitDownstreams("ConfigMap", "d-out", "e-out")
	s.submit(limited(1), above("e"))
	s.awaitHeld(2)
	m.verifyUnchanged(downstreams[3:])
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

func TestDeselectionIsBrakedAndPolicyDeletionIsNot(t *testing.T) {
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
	s.hub.AwaitGone(s.policy)
	stays.awaitDownstreams("ConfigMap")
}
