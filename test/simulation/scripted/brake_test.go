package scripted

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func TestDeletionsThatCannotYetBeJudgedCountTowardsTheLimit(t *testing.T) {
	for name, treatment := range map[string]memory.Treatment{
		"their reads fail":     {Refusal: apierrors.NewInternalError(errors.New("etcd is away"))},
		"their reads are slow": {Back: 8 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scenario) {
				s.apply("policy", "true", 2)
				s.addTriggers("policy", "a", "b", "c", "d")
				s.inject(func(request memory.Request) memory.Treatment {
					if request.Verb == "get" && (request.Name == "c" || request.Name == "d") {
						return treatment
					}
					return memory.Treatment{}
				})
				s.apply("policy", "false", 2)
				time.Sleep(time.Minute)
				s.requireOutputs("a", "b", "c", "d")

				s.heal()
				time.Sleep(time.Minute)
				s.requireOutputs("a", "b", "c", "d")
				s.requireReason("policy", v1.ReasonDeletionsHeld)
				require.EqualValues(s.t, 4, s.assignment("policy").Status.Held.Count)
			})
		})
	}
}

func TestApprovedDeletionThatWaitsForAnExemptTriggerIsNoLongerHeld(t *testing.T) {
	play(t, func(s *scenario) {
		s.exempt(`object.metadata.name == "broken"`)
		share := func(name string) {
			s.apply("policy", "true", 25, func(spec *v1.PolicySpec) {
				spec.Prune.Approval = v1.ApprovalAlways
				spec.Generate = []v1.Generation{{Expression: `generator.apply("shop", [{"apiVersion": "v1", "kind": "Secret",
					"metadata": {"name": object.metadata.name == "broken" ? object.missing : "` + name + `"}}])`}}
			})
		}
		share("old")
		s.addTriggers("policy", "a", "b")
		share("new")
		s.addTriggers("policy", "broken")
		s.requireReason("policy", v1.ReasonDeletionsHeld)

		s.answer("approve", "policy")
		time.Sleep(time.Minute)
		s.requireReason("policy", v1.ReasonEnforced)
		s.requireOutputs("new", "old")

		s.deleteConfigMaps("broken")
		s.requireOutputs("new")
	})
}

func TestUndoingAnEditEndsTheHold(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 1)
		s.addTriggers("policy", "a", "b")
		writes := s.countWrites()
		s.apply("policy", "false", 1)
		s.requireReason("policy", v1.ReasonDeletionsHeld)

		s.apply("policy", "true", 1)
		s.requireReason("policy", v1.ReasonEnforced)
		require.Nil(t, s.assignment("policy").Status.Held)
		require.Zero(t, writes.Load())
	})
}

func TestSourcesThatGoOneAfterAnotherAreCountedTogether(t *testing.T) {
	play(t, func(s *scenario) {
		names := []string{"a", "b", "c", "d"}
		require.NoError(t, s.member.Put(memory.Namespaces.New("", sources)))
		for _, name := range names {
			require.NoError(t, s.member.Put(memory.ConfigMaps.New(sources, name)))
		}
		s.apply("policy", `resource.list("v1", "configmaps", "sources").items.exists(source, source.metadata.name == object.metadata.name)`, 2)
		s.addTriggers("policy", names...)

		for _, name := range names[:3] {
			require.True(t, s.member.Remove(memory.ConfigMaps, sources, name))
			time.Sleep(2 * time.Second)
		}
		s.requireOutputs("c", "d")
		s.requireReason("policy", v1.ReasonDeletionsHeld)
	})
}

func TestOutageHoldsNoDeletionThatTurnsOutToBeWithinTheLimit(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 2)
		s.addTriggers("policy", "a", "b", "c")
		s.inject(func(request memory.Request) memory.Treatment {
			if request.Verb == "get" && (request.Name == "b" || request.Name == "c") {
				return memory.Treatment{Refusal: apierrors.NewInternalError(errors.New("etcd is away"))}
			}
			return memory.Treatment{}
		})
		s.apply("policy", "false", 2)
		s.deleteConfigMaps("b", "c")
		time.Sleep(time.Minute)
		s.requireOutputs("a", "b", "c")

		s.heal()
		time.Sleep(10 * time.Minute)
		s.requireOutputs()
	})
}
