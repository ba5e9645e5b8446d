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
)

// unlabel has triggers stop matching, one after another.
func (s *scenario) unlabel(names ...string) {
	for _, name := range names {
		require.True(s.t, s.member.Edit(memory.ConfigMaps, namespace, name, func(trigger *unstructured.Unstructured) { trigger.SetLabels(nil) }))
		time.Sleep(2 * time.Second)
	}
}

func (s *scenario) crash() {
	s.world.Crash(0)
	s.world.Start()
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
	require.EqualValues(s.t, count, s.assignment(policy).Status.Held.Count)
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

		s.world.Crash(0)
		s.member.Remove(memory.Secrets, namespace, "a")
		s.unlabel("d", "e")
		s.answer("approve", "policy")
		s.world.Start()
		time.Sleep(time.Minute)
		s.requireOutputs("d", "e")
		s.requireHeld("policy", 2)
		require.Empty(t, s.assignment("policy").Spec.Budget.Permits)
	})
}

func TestApprovalEndsWhenItsObjectsAreWantedAgain(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 1)
		s.addTriggers("policy", "a", "b")
		s.apply("policy", "false", 1)
		s.refuseDeletions()
		s.answer("approve", "policy")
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
		s.answer("keep", "policy")
		time.Sleep(time.Minute)
		s.requireReason("policy", v1.ReasonEnforced)

		s.deleteConfigMaps("a", "b")
		s.requireOutputs("a", "b")
	})
}

func TestPolicyThatWaitsToLeaveEnforcesInFullAndItsApprovalCoversAll(t *testing.T) {
	for _, leave := range []func(*scenario, string){(*scenario).deletePolicy, (*scenario).deselect} {
		play(t, func(s *scenario) {
			s.apply("policy", "true", 1)
			s.addTriggers("policy", "a", "b")
			leave(s, "policy")
			time.Sleep(15 * time.Second)
			s.requireHeld("policy", 2, "hub keep policy")

			s.crash()
			s.member.Remove(memory.Secrets, namespace, "a")
			s.addTriggers("policy", "c", "d")
			s.deleteConfigMaps("b")
			s.requireOutputs("a", "c", "d")
			s.requireHeld("policy", 3)

			s.world.Crash(0) // So the approval is of a set that lacks the object of the next trigger.
			s.addTriggers("policy", "e")
			s.answer("approve", "policy")
			s.world.Start()
			time.Sleep(time.Minute)
			s.requireOutputs()
			require.Nil(t, s.assignment("policy"))
		})
	}
}

func TestPolicyDoesNotLeaveAnotherInstallationsObjectInSilence(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("old", "true", 25)
		s.addTriggers("old", "a", "b")
		s.world.Crash(0)
		s.member.Edit(memory.Secrets, namespace, "a", func(object *unstructured.Unstructured) {
			annotations := object.GetAnnotations()
			annotations[v1.AnnotationInstallation] = "another"
			object.SetAnnotations(annotations)
		})
		s.deselect("old")
		s.world.Start()
		time.Sleep(time.Minute)
		s.requireOutputs("a")
		s.requireReason("old", v1.ReasonConflict, "shop/a", "hub keep")

		s.answer("keep", "old")
		time.Sleep(time.Minute)
		s.requireOutputs("a")
		require.Nil(t, s.assignment("old"))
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
				require.Equal(t, c.free, s.assignment("policy").Status.Held == nil)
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
		require.EqualValues(t, 2, s.assignment("policy").Status.OlderTriggers)
	})
}

func TestWhatAnEarlierPolicyOfTheNameLeftNeedsApproval(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 25)
		s.addTriggers("policy", "a", "b")
		s.rebuildHub()

		s.apply("policy", `object.metadata.name == "a"`, 25)
		s.crash()
		s.requireOutputs("a", "b")
		s.requireHeld("policy", 1, "earlier policy")

		s.answer("approve", "policy")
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
		s.answer("approve", "policy")
		s.apply("policy", `object.metadata.name != "a"`, 1)
		s.inject(func(r memory.Request) memory.Treatment {
			if r.Verb == "delete" && r.Name == "a" {
				return memory.Treatment{Refusal: apierrors.NewInternalError(errors.New("a webhook is down"))}
			}
			return memory.Treatment{}
		})
		time.Sleep(time.Hour)

		s.world.Crash(0)
		s.apply("policy", "false", 1)
		s.world.Start()
		time.Sleep(time.Minute)
		s.requireOutputs("a", "b", "c", "d")
		require.EqualValues(t, 3, s.assignment("policy").Status.Held.Count)

		s.heal()
		time.Sleep(10 * time.Minute)
		s.requireOutputs("b", "c", "d")
	})
}

func TestLeavingWaitsForTheOtherMembersHoweverLongSomethingElseWasHeld(t *testing.T) {
	var ages []time.Duration
	play(t, func(s *scenario) {
		s.onAssignment(func(a *v1.PolicyAssignment) {
			if a.Status.Held != nil && a.Status.Held.Counting {
				ages = append(ages, time.Since(a.Status.Held.Since.Time))
			}
		})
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

		s.deletePolicy("policy")
		time.Sleep(time.Minute)
		s.requireOutputs()
	})
	require.NotEmpty(t, ages)
	require.Less(t, slices.Max(ages), 7*time.Second, "the count waits 6 seconds for a policy that reads the hub")
}
