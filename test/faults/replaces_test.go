package faults

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func replacing(names ...string) change {
	return func(spec *v1.PolicySpec) { spec.Replaces = names }
}

// verifyTakenOver requires that objects are the same ones with the same data, and waits until a policy enforces them.
func (m *member) verifyTakenOver(objects []*testbed.Object) {
	m.s.t.Helper()
	for _, object := range objects {
		ref := testbed.RefOf(object)
		text := testbed.Text(object, "data", "value")
		m.Verify(ref, testbed.SameAs(object), hasValue(text))
		m.Patch(ref, value("drifted"))
		m.Await(ref, testbed.SameAs(object), hasValue(text))
	}
}

func TestRenameDeletesNothingInEitherOrder(t *testing.T) {
	t.Parallel()
	password := generating("ConfigMap", `"data": {"value": random("[a-z]{20}")}`)
	for name, rename := range map[string]func(s *scenario, successor testbed.Ref){
		"the new one first": func(s *scenario, successor testbed.Ref) {
			s.submitAs(successor, password, replacing(s.id))
			s.hub.Await(successor, hasStatus("members: 2, observedGeneration: 1"))
			s.hub.Delete(s.policy)
		},
		"both at once": func(s *scenario, successor testbed.Ref) {
			s.crash(func() {
				s.hub.Delete(s.policy)
				s.submitAs(successor, password, replacing(s.id))
			})
		},
		"the deletion a moment earlier": func(s *scenario, successor testbed.Ref) {
			s.hub.Delete(s.policy)
			s.await(testbed.NotReady(v1.ReasonProgressing, "being deleted", "10 seconds"))
			s.submitAs(successor, password, replacing(s.id))
		},
		"the deletion first": func(s *scenario, successor testbed.Ref) {
			s.enforce(password, fleetLimited(5))
			s.hub.Delete(s.policy)
			s.awaitHeld(6)
			s.crash(nothing)
			s.submitAs(successor, password, replacing(s.id))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t)
			downstreams := map[*member][]*testbed.Object{s.join(east, "east"): nil, s.join(west, "west"): nil}
			s.enforce(password)
			for m := range downstreams {
				for _, name := range []string{"a", "b", "c"} {
					m.put(name, "first")
					downstreams[m] = append(downstreams[m], m.Await(m.output(name)))
				}
			}
			s.await(testbed.Ready, hasStatus("downstreams: 6"))
			testbed.NextSecond() // the triggers are older than the successor, which has no generateExisting

			successor := testbed.Policy(s.id + "-v2")
			rename(s, successor)
			s.hub.AwaitGone(s.policy)
			s.hub.Await(successor, testbed.Ready, hasStatus("downstreams: 6"))
			s.crash(nothing)
			for m, objects := range downstreams {
				m.verifyTakenOver(objects)
				assert.Empty(t, m.requests().Verb("delete"))
			}
		})
	}
}

func TestSuccessorKeepsEverythingUntilItCanTellWhatItWants(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	downstreams, successor := m.serve("a", "b"), testbed.Policy(s.id+"-v2")
	testbed.NextSecond()
	s.submitAs(successor, replacing(s.id), generating("ConfigMap", `"data": object.misspelt`))
	s.hub.Delete(s.policy)
	s.await(testbed.Problem(v1.ReasonWaiting, successor.Name))
	m.verifyUnchanged(downstreams)

	s.submitAs(successor, replacing(s.id), above("a"))
	s.hub.AwaitGone(s.policy)
	m.awaitDownstreams("ConfigMap", "b-out")
	m.verifyTakenOver(downstreams[1:])
}

func TestSecondRenameIsRefusedWhileAnExceptionHasOnlyTheFirstName(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("a", "b")
	exception := s.exceptTrigger(v1.Group, "a")
	second, third := testbed.Policy(s.id+"-v2"), testbed.Policy(s.id+"-v3")
	s.submitAs(second, replacing(s.id))
	s.hub.Delete(s.policy)
	s.hub.AwaitGone(s.policy)
	s.hub.Await(second, testbed.Ready)
	m.Patch(m.output("a"), value("edited"))

	refusal := "names " + s.id + ", for which this policy would no longer stand"
	_, err := s.try("diff", "-f", s.proposal(third.Name, replacing(second.Name)))
	require.ErrorContains(t, err, refusal)
	s.submitAs(third, replacing(second.Name))
	s.hub.Delete(second)
	s.hub.Await(third, testbed.NotReady(v1.ReasonInvalid, refusal))
	m.Verify(m.output("a"), hasValue("edited"))

	s.hub.Patch(exception, "spec: {policyRefs: [{kind: GeneratingPolicy, name: "+s.id+"}, {kind: GeneratingPolicy, name: "+third.Name+"}]}")
	s.hub.AwaitGone(second)
	s.hub.Await(third, testbed.Ready)
	m.verifyRepairs("b")
	m.Verify(m.output("a"), hasValue("edited"))
}

func TestExceptionMayBeRenamedInOneCommitWithItsPolicy(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("a", "b")
	exception, successor := s.exceptTrigger(v1.Group, "a"), testbed.Policy(s.id+"-v2")
	s.crash(func() {
		m.Patch(m.output("a"), value("edited"))
		s.hub.Patch(exception, "spec: {policyRefs: [{kind: GeneratingPolicy, name: "+successor.Name+"}]}")
		s.submitAs(successor, replacing(s.id), generating("ConfigMap", `"data": (`))
		s.hub.Delete(s.policy)
	})
	m.verifyRepairs("b") // The old policy goes on, since the new one does not compile.
	s.submitAs(successor, replacing(s.id))
	s.hub.AwaitGone(s.policy)
	s.hub.Await(successor, testbed.Ready)
	m.Verify(m.output("a"), hasValue("edited"))

	s.hub.Delete(exception)
	m.verifyRepairs("a")
}

func TestCycleOfReplacesIsRefusedAndChangesNothing(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	downstreams, other := m.serve("a"), testbed.Policy(s.id+"-v2")
	s.submit(replacing(s.id))
	s.await(testbed.NotReady(v1.ReasonInvalid, "cannot replace itself"))

	s.enforce(replacing(other.Name))
	s.submitAs(other, replacing(s.id))
	s.hub.Await(other, testbed.NotReady(v1.ReasonInvalid, "cycle"))
	s.hub.Delete(other)
	s.await(testbed.Ready)
	m.verifyUnchanged(downstreams)
}

func TestRelabelledMemberPassesItsObjectsFromOneTierToTheNext(t *testing.T) {
	s := begin(t)
	m := s.prepare(east, "east")
	relabel := func(tier string) {
		require.NoError(t, s.Register(t.Context(), m.name, m.proxy.Kubeconfig(m.token), map[string]string{"tier": tier}))
	}
	relabel("small")
	for _, tier := range []string{"small", "large"} {
		s.submitAs(testbed.Policy(tier), generating("ConfigMap", `"data": {"value": "`+tier+`"}`), func(spec *v1.PolicySpec) {
			spec.ClusterSelector, spec.Adopt, spec.Evaluation.GenerateExisting = labelled("tier", tier), v1.AdoptAlways, on
		})
	}
	s.hub.Await(testbed.Policy("large"), testbed.Ready, testbed.Condition(v1.ConditionReady, "True", v1.ReasonNoMembers))
	m.put("a", "first")
	original := m.Await(m.output("a"), hasValue("small"))

	for _, tier := range []string{"large", "small"} {
		relabel(tier)
		m.Await(m.output("a"), hasValue(tier), testbed.SameAs(original))
		s.hub.Await(testbed.Policy(tier), testbed.Ready, hasStatus("members: 1, downstreams: 1"))
	}
	assert.Empty(t, m.requests().Verb("delete"))
}

func TestSuccessorOfAPolicyThatHasGoneServesItsTriggers(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	m.put("older", "first")
	testbed.NextSecond()
	testbed.NextSecond()
	s.enforce()
	m.serve("a")
	s.hub.Delete(s.policy)
	s.hub.AwaitGone(s.policy)
	m.awaitDownstreams("ConfigMap")

	successor := testbed.Policy(s.id + "-v2")
	s.submitAs(successor, replacing(s.id))
	s.hub.Await(successor, testbed.Ready)
	m.awaitDownstreams("ConfigMap", "a-out")
}

func TestPeerThatWaitsForAPromotionHoldsUpNoDeselection(t *testing.T) {
	s := begin(t)
	s.join(east, "east")
	prod := s.join(west, "west")
	s.enforce()
	prod.serve("a")
	peer := testbed.Policy(s.id + "-peer")
	s.submitAs(peer, canaryThenProd(), func(spec *v1.PolicySpec) {
		spec.Adopt, spec.MatchConstraints = v1.AdoptAlways, testbed.Matching("", "configmaps", "trigger", "none")
	})
	s.hub.Await(peer, hasStatus("rollout: {gate: wave/prod}"))
	s.submit(selecting("east"))
	prod.awaitDownstreams("ConfigMap")
}
