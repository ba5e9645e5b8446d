package scripted

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// patching has a policy set the data of a ConfigMap. Both are in CEL.
func patching(name, data string) func(*v1.PolicySpec) {
	return func(spec *v1.PolicySpec) {
		spec.Generate = []v1.Generation{{Expression: fmt.Sprintf(
			`generator.patch(%q, [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": %s}, "data": %s}])`, namespace, name, data)}}
	}
}

func (s *scenario) dataOf(configMap string) map[string]string {
	data, _, _ := unstructured.NestedStringMap(s.member.Object(memory.ConfigMaps, namespace, configMap).Object, "data")
	return data
}

func TestPatchOfAnOldObjectMakesItNoTrigger(t *testing.T) {
	play(t, func(s *scenario) {
		s.addTriggers("policy", "old")
		s.apply("policy", "true", 25, onUpdate)
		s.set("patcher", specOf("policy", "true", 25, existing, patching(ownName, `{"patched": "yes"}`)))
		time.Sleep(2 * time.Second)
		require.Equal(t, map[string]string{"patched": "yes"}, s.dataOf("old"))
		s.deletePolicy("patcher")
		time.Sleep(time.Minute)
		require.Empty(t, s.dataOf("old"))
		s.requireOutputs()

		s.putValue(namespace, "old", "edited by its owner")
		time.Sleep(2 * time.Second)
		s.requireOutputs("old")
	})
}

func TestPolicyLeavesItsPatchesToASuccessor(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("old", "true", 25, patching(ownName, `{"both": "old", "dropped": "old"}`))
		s.addTriggers("old", "a")
		writes := s.countWrites()
		s.set("new", specOf("old", "true", 25, replacing, patching(ownName, `{"both": "new"}`)))
		time.Sleep(time.Minute)
		require.EqualValues(t, 1, writes.Load())
		s.requireReason("old", v1.ReasonConflict, "left to policy new")

		s.deletePolicy("old")
		time.Sleep(time.Minute)
		require.Equal(t, map[string]string{"both": "new"}, s.dataOf("a"))
		s.requireReason("new", v1.ReasonEnforced)
	})
}

func TestYoungerPolicyLosesAFieldThatTheOlderFoundInPlace(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 25, patching(ownName, `{"value": "own"}`))
		s.putValue(namespace, "a", "own")
		time.Sleep(time.Minute)
		writes := s.countWrites()
		s.set("younger", specOf("policy", "true", 25, existing, patching(ownName, `{"value": "younger"}`)))
		time.Sleep(time.Minute)
		require.Zero(t, writes.Load())
		s.requireReason("policy", v1.ReasonEnforced)
		s.requireReason("younger", v1.ReasonConflict, "policy policy")

		s.deletePolicy("policy")
		time.Sleep(time.Minute)
		require.Equal(t, map[string]string{"value": "younger"}, s.dataOf("a"))
		s.requireReason("younger", v1.ReasonEnforced)
	})
}

func TestOutdatedPatchWaitsForTheWatchOfItsTrigger(t *testing.T) {
	const lag = 3 * time.Second
	play(t, func(s *scenario) {
		s.spoil(func(request memory.Request) bool { return request.Verb == "watch" && ofTriggers(request) }, memory.Treatment{Back: lag})
		s.apply("policy", "true", 25, patching(ownName, `{"copy": object.data.value}`))
		s.putValue(namespace, "a", "first")
		time.Sleep(time.Minute)

		before := testutil.ToFloat64(metrics.Evaluations)
		s.member.Edit(memory.ConfigMaps, namespace, "a", func(object *unstructured.Unstructured) {
			object.Object["data"] = map[string]any{"value": "second"}
		})
		time.Sleep(lag / 2)
		require.Equal(t, map[string]string{"value": "second"}, s.dataOf("a"), "the earlier value must not be put back")
		require.InDelta(t, 15, testutil.ToFloat64(metrics.Evaluations)-before, 10, "it is evaluated again, but not without pause")
		time.Sleep(time.Minute)
		require.Equal(t, "second", s.dataOf("a")["copy"])
	})
}

func TestPatchesOfOneObjectAreWithdrawnAsOneDeletion(t *testing.T) {
	play(t, func(s *scenario) {
		s.addTriggers("none", "registry")
		s.apply("policy", "true", 1, patching(`"registry"`, `{object.metadata.name: "listed"}`))
		s.addTriggers("policy", "a", "b", "c")
		require.Len(t, s.dataOf("registry"), 3)
		s.apply("policy", "false", 1, patching(`"registry"`, `{object.metadata.name: "listed"}`))
		require.Empty(t, s.dataOf("registry"))
	})
}

// patchRegistry has a policy whose withdrawals all need approval set the data of one ConfigMap.
func (s *scenario) patchRegistry(data string) {
	s.apply("policy", "true", 25, patching(`"registry"`, data), func(spec *v1.PolicySpec) { spec.Prune.Approval = v1.ApprovalAlways })
}

// holdAWithdrawal patches three keys into that ConfigMap, and then gives up the one named first.
func (s *scenario) holdAWithdrawal() {
	s.addTriggers("none", "registry")
	s.patchRegistry(`{"kept": "1", "first": "1", "second": "1"}`)
	s.addTriggers("policy", "a")
	s.patchRegistry(`{"kept": "1", "second": "1"}`)
}

func TestEditedPatchIsWrittenWithAnApprovedWithdrawalWhileAnotherIsHeld(t *testing.T) {
	play(t, func(s *scenario) {
		s.holdAWithdrawal()
		s.requireReason("policy", v1.ReasonDeletionsHeld)

		s.inject(func(request memory.Request) memory.Treatment {
			if request.Verb == "update" {
				return memory.Treatment{Refusal: errors.New("away")}
			}
			return memory.Treatment{}
		})
		s.answer("approve", "policy")
		s.patchRegistry(`{"kept": "2"}`)
		require.Contains(t, s.dataOf("registry"), "first", "the approved withdrawal is still due")
		s.heal()
		time.Sleep(time.Minute)
		require.Equal(t, "2", s.dataOf("registry")["kept"])
		require.NotContains(t, s.dataOf("registry"), "first")
	})
}

func TestTwoWithdrawalsThatMustBeWrittenTogetherAreTriedAgainTogether(t *testing.T) {
	play(t, func(s *scenario) {
		s.holdAWithdrawal()
		s.patchRegistry(`{"kept": "2"}`)
		require.Len(t, s.dataOf("registry"), 3)

		// Each withdrawal backs off by itself, so that their retries drift apart.
		changed := apierrors.NewConflict(memory.ConfigMaps.GroupResource(), "a", errors.New("it has changed"))
		s.spoil(func(request memory.Request) bool { return request.Verb == "get" && request.Name == "a" }, memory.Treatment{Refusal: changed})
		s.answer("approve", "policy")
		time.Sleep(5 * time.Minute)
		require.Len(t, s.dataOf("registry"), 3)
		s.heal()
		time.Sleep(15 * time.Second)
		require.Equal(t, map[string]string{"kept": "2"}, s.dataOf("registry"))
		s.requireReason("policy", v1.ReasonEnforced)
	})
}

// settings refuses an object that has its password in two ways.
var settings = func() memory.Kind {
	kind := memory.Namespaced(schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "settings"}, "Setting")
	kind.Validate = func(object *unstructured.Unstructured) field.ErrorList {
		if spec, _ := object.Object["spec"].(map[string]any); spec["inline"] != nil && spec["file"] != nil {
			return field.ErrorList{field.Forbidden(field.NewPath("spec", "file"), "may not be set beside inline")}
		}
		return nil
	}
	return kind
}()

// setSpec has a policy patch the one Setting. The spec is in CEL.
func (s *scenario) setSpec(policy, spec string, changes ...func(*v1.PolicySpec)) {
	s.set(policy, specOf("both", "true", 25, append(changes, existing, func(p *v1.PolicySpec) {
		p.Generate = []v1.Generation{{Expression: fmt.Sprintf(
			`generator.patch(%q, [{"apiVersion": "example.com/v1", "kind": "Setting", "metadata": {"name": "app"}, "spec": %s}])`, namespace, spec)}}
	})...))
}

func (s *scenario) requireSpec(want map[string]string) {
	s.t.Helper()
	time.Sleep(time.Minute)
	spec, _, _ := unstructured.NestedStringMap(s.member.Object(settings, namespace, "app").Object, "spec")
	require.Equal(s.t, want, spec)
}

func TestTwoPoliciesCannotLeaveAFieldToEachOther(t *testing.T) {
	for name, giveUp := range map[string]func(*scenario){
		"both are edited":       func(s *scenario) { s.setSpec("second", `{"file": "f"}`) },
		"the other one is gone": func(s *scenario) { s.deletePolicy("second") },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scenario) {
				require.NoError(t, s.member.Put(settings.New(namespace, "app")))
				s.addTriggers("both", "a")
				s.setSpec("first", `{"inline": "i"}`)
				s.setSpec("second", `{"inline": "i"}`)
				s.requireSpec(map[string]string{"inline": "i"})

				s.inject(func(memory.Request) memory.Treatment { return memory.Treatment{Refusal: errors.New("away")} })
				time.Sleep(time.Minute)
				s.setSpec("first", `{"file": "f"}`)
				giveUp(s)
				time.Sleep(time.Minute)
				s.heal()
				s.requireSpec(map[string]string{"file": "f"})
				s.requireReason("first", v1.ReasonEnforced)
			})
		})
	}
}

// addSettingThatRefusesAFile also adds a trigger. The member refuses a Setting that has both spec.inline and spec.file.
func (s *scenario) addSettingThatRefusesAFile() {
	theirs := settings.New(namespace, "app")
	theirs.Object["spec"] = map[string]any{"inline": "the owner's"}
	require.NoError(s.t, s.member.Put(theirs))
	s.addTriggers("both", "a")
}

func TestRefusedEditOfAPatchKeepsTheFieldsThatItShares(t *testing.T) {
	play(t, func(s *scenario) {
		s.addSettingThatRefusesAFile()
		s.setSpec("first", `{"size": "1"}`)
		s.setSpec("second", `{"size": "1"}`)
		s.requireSpec(map[string]string{"inline": "the owner's", "size": "1"})

		s.setSpec("first", `{"size": "1", "file": "f"}`)
		time.Sleep(time.Minute)
		s.requireReason("first", v1.ReasonRequestFailed)
		s.deletePolicy("second")
		s.requireSpec(map[string]string{"inline": "the owner's", "size": "1"})
		require.Nil(t, s.assignment("second"))
	})
}

func TestRefusedEditOfAPatchStaysReportedWhileItsWithdrawalIsHeld(t *testing.T) {
	play(t, func(s *scenario) {
		s.addSettingThatRefusesAFile()
		approving := func(spec *v1.PolicySpec) { spec.Prune.Approval = v1.ApprovalAlways }
		s.setSpec("first", `{"size": "1"}`, approving)
		s.setSpec("second", `{"colour": "red"}`, approving)
		s.requireSpec(map[string]string{"inline": "the owner's", "size": "1", "colour": "red"})

		// Each retry of one merges the other's patch too, and may find that its withdrawal is being inspected.
		s.inject(func(memory.Request) memory.Treatment { return memory.Treatment{Back: 50 * time.Millisecond} })
		s.setSpec("first", `{"file": "f"}`, approving)
		s.setSpec("second", `{"file": "f"}`, approving)
		time.Sleep(time.Minute)
		var reports atomic.Int32
		s.onAssignment(func(*v1.PolicyAssignment) { reports.Add(1) })
		time.Sleep(30 * time.Minute)
		require.Zero(t, reports.Load())
		s.requireReason("first", v1.ReasonDeletionsHeld)
		require.EqualValues(t, 1, s.assignment("first").Status.FailedTriggers)
	})
}

func TestTwoPoliciesThatLeaveTogetherDoNotCountOnEachOther(t *testing.T) {
	play(t, func(s *scenario) {
		for _, policy := range []string{"one", "two"} {
			s.set(policy, specOf("policy", "true", 1, patching(ownName, `{"patched": "yes"}`)))
		}
		s.addTriggers("policy", "a", "b", "c")
		s.deletePolicy("one")
		s.deletePolicy("two")
		time.Sleep(time.Minute)
		var reports atomic.Int32
		s.onAssignment(func(*v1.PolicyAssignment) { reports.Add(1) })
		time.Sleep(time.Minute)
		require.Zero(t, reports.Load())
		require.Equal(t, map[string]string{"patched": "yes"}, s.dataOf("a"))
		// One that has looked before the other began to ask may have left its patches to that, which is then held alone.
		staying := slices.DeleteFunc([]string{"one", "two"}, func(policy string) bool { return s.assignment(policy) == nil })
		require.NotEmpty(t, staying)
		for _, policy := range staying {
			s.requireReason(policy, v1.ReasonDeletionsHeld)
		}
	})
}

func TestNewTriggerPatchesItselfThoughTheWatchOfPatchedObjectsIsBehind(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 25, patching(ownName, `{"patched": "yes"}`))
		s.addTriggers("policy", "first")
		silenced := 0
		s.member.Disturb(memory.Silence, func(watch memory.Request) bool {
			ofPatched := watch.Resource == memory.ConfigMaps.GroupVersionResource && watch.Selector == ""
			if ofPatched {
				silenced++
			}
			return ofPatched
		})
		require.Equal(t, 1, silenced)
		s.addTriggers("policy", "second")
		require.Equal(t, map[string]string{"patched": "yes"}, s.dataOf("second"))
		s.requireReason("policy", v1.ReasonEnforced)
	})
}
