package scripted

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/world"
)

// like stores a policy with the triggers and outputs of the one called "old".
func (s *scenario) like(name, condition string, limit int32, change func(*v1.PolicySpec)) {
	s.set(name, specOf("old", condition, limit, change))
}

func replacing(spec *v1.PolicySpec) { spec.Replaces = []string{"old"} }

func adopting(spec *v1.PolicySpec) {
	spec.Adopt, spec.Evaluation.GenerateExisting.Enabled = v1.AdoptAlways, new(true)
}

// owners returns the policy of each output, by UID.
func (s *scenario) owners() map[types.UID]string {
	owners := map[types.UID]string{}
	for _, object := range s.member.Objects(memory.Secrets) {
		owners[object.GetUID()] = object.GetLabels()[v1.LabelPolicy]
	}
	return owners
}

func (s *scenario) requirePassed(before map[types.UID]string) {
	s.t.Helper()
	time.Sleep(time.Minute)
	for uid := range before {
		before[uid] = "new"
	}
	require.Equal(s.t, before, s.owners())
	require.Nil(s.t, s.assignment("old"))
	s.requireReason("new", v1.ReasonEnforced)
}

func (s *scenario) deletePolicy(policy string) {
	require.True(s.t, s.hub.Remove(world.Policies, "", policy))
}

func (s *scenario) deselect(policy string) {
	require.True(s.t, s.hub.Edit(world.Policies, "", policy, func(stored *unstructured.Unstructured) {
		require.NoError(s.t, unstructured.SetNestedField(stored.Object, "nowhere", "spec", "clusterSelector", "matchLabels", "place"))
	}))
}

func TestObjectsPassInPlaceWhicheverPolicyIsQuicker(t *testing.T) {
	for name, kinship := range map[string]func(*v1.PolicySpec){"replaces": replacing, "adopts": adopting} {
		for _, restarts := range []bool{false, true} {
			for _, lag := range []time.Duration{0, 300 * time.Millisecond, 3 * time.Second} {
				t.Run(name, func(t *testing.T) {
					play(t, func(s *scenario) {
						s.apply("old", "true", 0)
						s.addTriggers("old", "a", "b", "c")
						before := s.owners()
						s.inject(func(memory.Request) memory.Treatment { return memory.Treatment{Back: lag} })
						s.like("new", "true", 0, kinship)
						s.deselect("old")
						if restarts {
							time.Sleep(lag)
							s.world.Crash(0)
							s.world.Start()
						}
						s.requirePassed(before)
					})
				})
			}
		}
	}
}

func TestHeldObjectsPassToAnHeirThatComesLater(t *testing.T) {
	for _, kinship := range []func(*v1.PolicySpec){replacing, adopting} {
		play(t, func(s *scenario) {
			s.apply("old", "true", 1)
			s.addTriggers("old", "a", "b", "c")
			before := s.owners()
			s.deselect("old")
			time.Sleep(time.Minute)
			s.requireReason("old", v1.ReasonDeletionsHeld)
			s.like("new", "true", 0, kinship)
			s.requirePassed(before)
		})
	}
}

func TestOnlyASuccessorThatFailsHoldsUpDeletions(t *testing.T) {
	const broken = `object.metadata.labels.typo == ""`
	play(t, func(s *scenario) {
		s.apply("old", "true", 0)
		s.addTriggers("old", "a", "b")
		s.like("new", broken, 0, replacing)
		s.deselect("old")
		time.Sleep(time.Hour)
		s.requireOutputs("a", "b")
		s.requireReason("old", v1.ReasonWaiting)

		s.like("new", `object.metadata.name == "a"`, 0, replacing)
		time.Sleep(time.Minute)
		s.requireOutputs("a")
	})
	play(t, func(s *scenario) {
		s.apply("old", "true", 0)
		s.addTriggers("old", "a", "b")
		s.like("new", broken, 0, adopting)
		s.deselect("old")
		time.Sleep(35 * time.Second)
		s.requireOutputs()
	})
}

func TestRefusedOfferStaysHeldThroughACrash(t *testing.T) {
	limited := func(spec *v1.PolicySpec) { spec.Prune.FleetLimit = new(int32(1)) }
	play(t, func(s *scenario) {
		s.like("old", "true", 0, limited)
		s.addTriggers("old", "a", "b", "c")
		s.like("old", `object.metadata.name != "a"`, 0, limited)
		time.Sleep(3 * time.Second)
		s.requireOutputs("b", "c")

		s.like("old", "false", 0, limited)
		time.Sleep(3 * time.Second)
		s.member.Remove(memory.Secrets, namespace, "b")
		time.Sleep(3 * time.Second)
		s.world.Crash(0)
		s.world.Start()
		time.Sleep(time.Minute)
		s.requireOutputs("c")
		s.requireReason("old", v1.ReasonDeletionsHeld)
	})
}
