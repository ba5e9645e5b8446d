package scripted

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/world"
)

// editUnderAnException has a tenant edit the output "a" under an exception for the policy "policy".
func (s *scenario) editUnderAnException() {
	s.apply("policy", "true", 25, annotated(`"a"`, `"wanted"`))
	s.addTriggers("policy", "a")
	s.exempt("true")
	s.member.Edit(memory.Secrets, namespace, "a", func(output *unstructured.Unstructured) {
		require.NoError(s.t, unstructured.SetNestedField(output.Object, "kept", "metadata", "annotations", "value"))
	})
}

// renameUnderAnException then renames the policy to "new".
func (s *scenario) renameUnderAnException(replaces ...string) {
	s.editUnderAnException()
	s.set("new", specOf("policy", "true", 25, annotated(`"a"`, `"wanted"`), func(spec *v1.PolicySpec) { spec.Replaces = replaces }))
	s.deletePolicy("policy")
	time.Sleep(time.Minute)
	require.Nil(s.t, s.assignment("policy"))
	s.requireValue("a", "kept")
}

func (s *scenario) readinessOf(policy string) *metav1.Condition {
	return meta.FindStatusCondition(world.Typed[v1.GeneratingPolicy](s.hub.Object(world.Policies, "", policy)).Status.Conditions, v1.ConditionReady)
}

func (s *scenario) exceptionReason() string {
	exception := world.Typed[v1.PolicyException](s.hub.Object(world.Exceptions, world.HubNamespace, "exception"))
	return meta.FindStatusCondition(exception.Status.Conditions, v1.ConditionReady).Reason
}

func (s *scenario) editException(field string, value any) {
	s.hub.Edit(world.Exceptions, world.HubNamespace, "exception", func(exception *unstructured.Unstructured) {
		require.NoError(s.t, unstructured.SetNestedField(exception.Object, value, "spec", field))
	})
}

// addToException has it name one more policy.
func (s *scenario) addToException(policy string) {
	s.editException("policyRefs", references("policy", policy))
}

func references(policies ...string) (all []any) {
	for _, policy := range policies {
		all = append(all, map[string]any{"kind": v1.KindGeneratingPolicy, "name": policy})
	}
	return all
}

func TestExceptionFollowsARename(t *testing.T) {
	play(t, func(s *scenario) {
		s.renameUnderAnException("policy")
		require.Equal(t, v1.ReasonEnforced, s.readinessOf("new").Reason)
		require.Equal(t, v1.ReasonEnforced, s.exceptionReason())
	})
}

func TestExceptionMayBeRenamedInOneCommitWithItsPolicy(t *testing.T) {
	// Each letter is a step: the exception names both policies, or the new one alone; the new one is applied; the old one is
	// deleted; the hub crashes; time passes.
	steps := map[rune]func(*scenario){
		'b': func(s *scenario) { s.addToException("new") },
		'e': func(s *scenario) { s.editException("policyRefs", references("new")) },
		'n': func(s *scenario) {
			s.set("new", specOf("policy", "true", 25, annotated(`"a"`, `"wanted"`), func(spec *v1.PolicySpec) { spec.Replaces = []string{"policy"} }))
		},
		'd': func(s *scenario) { s.deletePolicy("policy") },
		'c': func(s *scenario) { s.world.Crash(0); s.world.Start() },
		'w': func(*scenario) { time.Sleep(5 * time.Minute) },
		// This successor does not compile, so the old policy stays.
		'x': func(s *scenario) {
			s.set("new", specOf("policy", "(", 25, func(spec *v1.PolicySpec) { spec.Replaces = []string{"policy"} }))
		},
	}
	for _, order := range []string{"end", "edn", "ned", "nde", "den", "dne", "bend", "ecnd", "exwcwnd", "exdwcwn"} {
		t.Run(order, func(t *testing.T) {
			play(t, func(s *scenario) {
				s.editUnderAnException()
				for _, step := range order {
					steps[step](s)
					time.Sleep(time.Second)
				}
				time.Sleep(time.Minute)
				require.Nil(t, s.assignment("policy"))
				s.requireValue("a", "kept")
				require.Equal(t, v1.ReasonEnforced, s.readinessOf("new").Reason)

				s.endException()
				s.requireValue("a", "wanted")
			})
		})
	}
}

func TestExceptionEndsForAPolicyThatItDropsAndThatStays(t *testing.T) {
	play(t, func(s *scenario) {
		s.editUnderAnException()
		s.apply("other", "true", 25)
		s.editException("policyRefs", references("other"))
		time.Sleep(15 * time.Second)
		s.requireValue("a", "wanted")
	})
}

func TestChangeThatWouldEndAnExceptionForAFormerNameWaitsForAnAnswer(t *testing.T) {
	changes := map[string]struct {
		policy   string
		replaces []string
	}{
		"replaces is removed": {"new", nil},
		"a second rename":     {"newest", []string{"new"}},
	}
	answers := map[string]struct {
		give func(s *scenario, policy string)
		then string
	}{
		"it names the policy": {(*scenario).addToException, "kept"},
		"it expires":          {func(s *scenario, _ string) { s.editException("expiresAt", "2000-01-01T00:03:00Z") }, "wanted"},
		"it is deleted":       {func(s *scenario, _ string) { s.endException() }, "wanted"},
	}
	for changeName, change := range changes {
		for answerName, answer := range answers {
			t.Run(changeName+", and "+answerName, func(t *testing.T) {
				play(t, func(s *scenario) {
					s.renameUnderAnException("policy")
					s.set(change.policy, specOf("policy", "true", 25, annotated(`"a"`, `"wanted"`), func(spec *v1.PolicySpec) { spec.Replaces = change.replaces }))
					if change.policy != "new" {
						s.deletePolicy("new")
					}
					time.Sleep(time.Minute)
					s.requireValue("a", "kept")
					require.Equal(t, v1.ReasonInvalid, s.readinessOf(change.policy).Reason)
					require.Contains(t, s.readinessOf(change.policy).Message, "fleetgen-system/exception names policy")

					answer.give(s, change.policy)
					time.Sleep(2 * time.Minute)
					s.requireValue("a", answer.then)
					require.Equal(t, v1.ReasonEnforced, s.readinessOf(change.policy).Reason)
				})
			})
		}
	}
}

func TestExceptionThatAMergeWouldWidenKeepsThePolicyFromBeingReady(t *testing.T) {
	for name, answer := range map[string]struct {
		field string
		value any
		then  string
	}{
		"it lists its objects": {"downstreams", []any{map[string]any{"kind": "Secret", "name": "a"}}, "kept"},
		"it names the policy":  {"policyRefs", references("new"), "kept"},
		"it expires":           {"expiresAt", "2000-01-01T00:02:00Z", "wanted"},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scenario) {
				s.renameUnderAnException("policy", "another")
				require.Equal(t, v1.ReasonInputMissing, s.readinessOf("new").Reason)
				require.Contains(t, s.readinessOf("new").Message, "fleetgen-system/exception names only some")

				s.editException(answer.field, answer.value)
				time.Sleep(2 * time.Minute)
				s.requireValue("a", answer.then)
				require.Equal(t, v1.ReasonEnforced, s.readinessOf("new").Reason)
			})
		})
	}
}

func TestExceptionThatEndedDuringASuspensionTakesNoProtectionOff(t *testing.T) {
	play(t, func(s *scenario) {
		protecting := func(spec *v1.PolicySpec) { spec.Mode = v1.ModeProtect }
		s.apply("policy", "true", 25, protecting)
		s.addTriggers("policy", "a")
		protected := s.member.Object(memory.Secrets, namespace, "a")
		writes := s.countWrites()
		for range 40 { // On resuming, the object may be reconciled before its trigger is evaluated, or after.
			s.exempt("true")
			require.NotEqual(t, protected.GetLabels(), s.member.Object(memory.Secrets, namespace, "a").GetLabels())
			s.apply("policy", "true", 25, protecting, func(spec *v1.PolicySpec) { spec.Suspend = true })
			s.endException()
			s.member.Edit(memory.Secrets, namespace, "a", func(output *unstructured.Unstructured) { // Another policy may hand it over so.
				output.SetLabels(protected.GetLabels())
				output.SetAnnotations(protected.GetAnnotations())
			})
			time.Sleep(time.Second)
			writes.Store(0)
			s.apply("policy", "true", 25, protecting)
			require.Zero(t, writes.Load())
		}
	})
}

func TestSharedObjectIsNotUnprotectedForWhatAnExemptTriggerWantedBeforeAnEdit(t *testing.T) {
	play(t, func(s *scenario) {
		protecting := func(spec *v1.PolicySpec) { spec.Mode = v1.ModeProtect }
		require.NoError(t, s.member.Put(memory.Secrets.New(namespace, "foreign")))
		s.exempt(`object.metadata.name != "t0000"`)
		s.apply("policy", "true", 25, protecting, annotated(`"shared"`, `"wanted"`))
		s.addTriggers("policy", numbered(30)...)
		for range 20 { // The triggers are evaluated in any order.
			// The old object stays, since the new one cannot be written.
			s.apply("policy", "true", 25, protecting, annotated(`"foreign"`, `"wanted"`))
			require.Contains(t, s.member.Object(memory.Secrets, namespace, "shared").GetLabels(), v1.LabelProtected)
			s.apply("policy", "true", 25, protecting, annotated(`"shared"`, `"wanted"`))
		}
	})
}
