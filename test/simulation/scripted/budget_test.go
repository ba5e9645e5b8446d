package scripted

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/process"
)

// unlabel has triggers stop matching, one after another.
func (s *scenario) unlabel(names ...string) {
	for _, name := range names {
		require.True(s.t, s.member.Edit(memory.ConfigMaps, namespace, name, func(trigger *unstructured.Unstructured) { trigger.SetLabels(nil) }))
		time.Sleep(2 * time.Second)
	}
}

func (s *scenario) crash() {
	s.process.Crash()
	s.process.Start()
	time.Sleep(10 * time.Second)
}

func (s *scenario) refuseDeletions() {
	s.inject(func(request memory.Request) memory.Treatment {
		if request.Verb == "delete" {
			return memory.Treatment{Refusal: apierrors.NewInternalError(errors.New("etcd is away"))}
		}
		return memory.Treatment{}
	})
}

func (s *scenario) requireHeld(policy string, count int, mentions ...string) {
	s.t.Helper()
	s.requireReason(policy, v1.ReasonDeletionsHeld, mentions...)
	require.EqualValues(s.t, count, s.process.Stored(policy).Status.Held.Count)
}

func TestSmallChangesPassUntilTheBudgetIsSpentThroughCrashes(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 2)
		s.addTriggers("policy", "a", "b", "c", "d", "e")
		s.unlabel("a")
		s.requireOutputs("b", "c", "d", "e")
		s.crash()
		time.Sleep(9 * time.Minute)
		s.unlabel("b", "c")
		s.requireHeld("policy", 1, "prune.limit (2), with the 2 that went before")

		time.Sleep(time.Hour)
		s.crash()
		s.unlabel("d")
		s.deleteConfigMaps("e") // A deleted trigger's object is free.
		s.requireOutputs("c", "d")
		s.requireHeld("policy", 2)
	})
}

func TestBudgetIsRenewedAfterTenMinutes(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 1)
		s.addTriggers("policy", "a", "b")
		s.unlabel("a")
		time.Sleep(10*time.Minute + 5*time.Second)
		s.unlabel("b")
		s.requireOutputs()
	})
}

func TestDeletionThatIsMadeLateIsPaidOnceAndCountsFromThen(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 1)
		s.addTriggers("policy", "a", "b")
		s.refuseDeletions()
		s.unlabel("a")
		s.crash()
		time.Sleep(time.Hour)
		s.heal()
		time.Sleep(time.Minute)
		s.requireOutputs("b")

		s.unlabel("b")
		s.requireHeld("policy", 1)
	})
}

func TestApprovalOutlastsACrashAndASetThatShrinksAndCoversNothingElse(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 1)
		s.addTriggers("policy", "a", "b", "c", "d", "e")
		s.apply("policy", `object.metadata.name > "c"`, 1)
		shown := s.process.Stored("policy").Status.Held

		s.process.Crash()
		s.member.Remove(memory.Secrets, namespace, "a")
		s.unlabel("d", "e")
		s.process.Answer("policy", v1.PermitApprove, shown)
		s.process.Start()
		time.Sleep(time.Minute)
		s.requireOutputs("d", "e")
		s.requireHeld("policy", 2)
		require.Empty(t, s.process.Stored("policy").Budget.Permits)
	})
}

func TestApprovalEndsWhenItsObjectsAreWantedAgain(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 1)
		s.addTriggers("policy", "a", "b")
		s.apply("policy", "false", 1)
		s.refuseDeletions()
		s.process.Approve("policy")
		s.apply("policy", "true", 1)
		s.heal()

		s.apply("policy", "false", 1)
		time.Sleep(time.Minute)
		s.requireHeld("policy", 2)
	})
}

func TestKeptObjectsAreReleased(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 1)
		s.addTriggers("policy", "a", "b")
		s.apply("policy", "false", 1)
		s.process.Answer("policy", v1.PermitKeep, s.process.Stored("policy").Status.Held)
		time.Sleep(time.Minute)
		s.requireReason("policy", v1.ReasonEnforced)

		s.deleteConfigMaps("a", "b")
		s.requireOutputs("a", "b")
	})
}

func TestPolicyThatWaitsToLeaveEnforcesInFullAndItsApprovalCoversAll(t *testing.T) {
	for _, removal := range []v1.Removal{v1.RemovalPolicyDeleted, v1.RemovalDeselected} {
		play(t, func(s *scenario) {
			s.apply("policy", "true", 1)
			s.addTriggers("policy", "a", "b")
			s.process.Set("policy", process.Spec{Revision: compile(t, "policy", "true", 1), Removal: removal})
			time.Sleep(2 * time.Second)
			s.requireHeld("policy", 2, "hub keep policy")
			shown := s.process.Stored("policy").Status.Held

			s.crash()
			s.member.Remove(memory.Secrets, namespace, "a")
			s.addTriggers("policy", "c", "d")
			s.deleteConfigMaps("b")
			s.requireOutputs("a", "c", "d")
			s.requireHeld("policy", 3)

			s.process.Answer("policy", v1.PermitApprove, shown)
			time.Sleep(5 * time.Second)
			s.requireOutputs()
			require.Nil(t, s.process.Stored("policy"))
		})
	}
}

func TestPolicyDoesNotLeaveAnotherInstallationsObjectInSilence(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("old", "true", 25)
		s.addTriggers("old", "a", "b")
		s.process.Crash()
		s.member.Edit(memory.Secrets, namespace, "a", func(object *unstructured.Unstructured) {
			annotations := object.GetAnnotations()
			annotations[v1.AnnotationInstallation] = "another"
			object.SetAnnotations(annotations)
		})
		s.remove(25)
		s.process.Start()
		time.Sleep(time.Minute)
		s.requireOutputs("a")
		s.requireReason("old", v1.ReasonConflict, "shop/a", "hub keep")

		s.process.Answer("old", v1.PermitKeep, &v1.HeldDeletions{ID: "all", Leaving: true})
		time.Sleep(time.Minute)
		s.requireOutputs("a")
		require.Nil(t, s.process.Stored("old"))
	})
}

var orders = memory.Namespaced(schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "orders"}, "Order")

func TestTriggersThatMayHaveGoneWithTheirCRDAreCounted(t *testing.T) {
	name := orders.Definition().GetName()
	for fate, c := range map[string]struct {
		change func(*scenario)
		free   bool
	}{
		"stays": {func(*scenario) {}, true},
		"is being deleted": {func(s *scenario) {
			s.member.Edit(memory.Definitions, "", name, func(crd *unstructured.Unstructured) { crd.SetFinalizers([]string{"cleanup"}) })
			s.member.Remove(memory.Definitions, "", name)
		}, false},
		"was made anew": {func(s *scenario) {
			s.member.Remove(memory.Definitions, "", name)
			require.NoError(s.t, s.member.Put(orders.Definition()))
		}, false},
		"may not be read": {func(s *scenario) {
			s.inject(func(request memory.Request) memory.Treatment {
				if request.Name == name {
					return memory.Treatment{Refusal: apierrors.NewForbidden(memory.Definitions.GroupResource(), name, errors.New("no"))}
				}
				return memory.Treatment{}
			})
		}, false},
	} {
		t.Run(fate, func(t *testing.T) {
			play(t, func(s *scenario) {
				require.NoError(t, s.member.Put(orders.Definition()))
				s.apply("policy", "true", 1, func(spec *v1.PolicySpec) {
					spec.MatchConstraints.ObjectSelector = &metav1.LabelSelector{}
					rule := &spec.MatchConstraints.ResourceRules[0]
					rule.APIGroups, rule.Resources = []string{orders.Group}, []string{"orders"}
				})
				require.NoError(t, errors.Join(s.member.Put(orders.New(namespace, "a")), s.member.Put(orders.New(namespace, "b"))))
				time.Sleep(2 * time.Second)
				s.requireOutputs("a", "b")

				c.change(s)
				s.member.Remove(orders, namespace, "a")
				s.member.Remove(orders, namespace, "b")
				time.Sleep(time.Minute)
				require.Equal(t, c.free, len(s.member.Objects(memory.Secrets)) == 0)
				require.Equal(t, c.free, s.process.Stored("policy").Status.Held == nil)
			})
		})
	}
}

func TestOneShotPolicyCountsTheOlderTriggersThatMatch(t *testing.T) {
	play(t, func(s *scenario) {
		s.addTriggers("policy", "a", "b", "unwanted")
		s.apply("policy", `object.metadata.name != "unwanted"`, 25, func(spec *v1.PolicySpec) { spec.Evaluation = v1.Evaluation{} })
		s.addTriggers("policy", "new")
		s.requireOutputs("new")
		s.requireReason("policy", v1.ReasonServed)
		require.EqualValues(t, 2, s.process.Stored("policy").Status.OlderTriggers)
	})
}

func TestWhatAnEarlierPolicyOfTheNameLeftNeedsApproval(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 25)
		s.addTriggers("policy", "a", "b")
		s.process.Unassign("policy")
		time.Sleep(time.Minute)

		s.apply("policy", `object.metadata.name == "a"`, 25)
		s.crash()
		s.requireOutputs("a", "b")
		s.requireHeld("policy", 1, "earlier policy")

		s.process.Approve("policy")
		time.Sleep(2 * time.Second)
		s.unlabel("a")
		s.requireOutputs()
	})
}

func TestStuckDeletionDoesNotKeepAnApprovalAliveForObjectsThatWereWantedAgain(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 1)
		s.addTriggers("policy", "a", "b", "c", "d")
		s.apply("policy", "false", 1)
		s.refuseDeletions()
		s.process.Approve("policy")
		s.apply("policy", `object.metadata.name != "a"`, 1)
		s.inject(func(r memory.Request) memory.Treatment {
			if r.Verb == "delete" && r.Name == "a" {
				return memory.Treatment{Refusal: apierrors.NewInternalError(errors.New("a webhook is down"))}
			}
			return memory.Treatment{}
		})
		time.Sleep(time.Hour)

		s.process.Crash()
		s.apply("policy", "false", 1)
		s.process.Start()
		time.Sleep(time.Minute)
		s.requireOutputs("a", "b", "c", "d")
		require.EqualValues(t, 3, s.process.Stored("policy").Status.Held.Count)

		s.heal()
		time.Sleep(10 * time.Minute)
		s.requireOutputs("b", "c", "d")
	})
}

func TestLeavingWaitsForTheOtherMembersHoweverLongSomethingElseWasHeld(t *testing.T) {
	var ages []time.Duration
	playWith(t, process.Options{OnStored: func(_ string, r *process.Record) {
		if r != nil && r.Status.Held != nil && r.Status.Held.Counting {
			ages = append(ages, time.Since(r.Status.Held.Since.Time))
		}
	}}, func(s *scenario) {
		require.NoError(t, s.member.Put(memory.Namespaces.New("", sources)))
		for _, name := range []string{"a", "b"} {
			require.NoError(t, s.hub.Put(memory.ConfigMaps.New(sources, name)))
		}
		const listed = `hub.list("v1", "configmaps", "sources").items.exists(source, source.metadata.name == object.metadata.name)`
		s.apply("policy", listed, 25)
		s.addTriggers("policy", "a", "b")
		require.True(t, s.hub.Remove(memory.ConfigMaps, sources, "a"))
		time.Sleep(5 * time.Minute)
		s.requireReason("policy", v1.ReasonDeletionsHeld)

		s.process.Set("policy", process.Spec{Revision: compile(t, "policy", listed, 25), Removal: v1.RemovalPolicyDeleted})
		time.Sleep(time.Minute)
		s.requireOutputs()
	})
	require.NotEmpty(t, ages)
	require.Less(t, slices.Max(ages), 5*time.Second)
}
