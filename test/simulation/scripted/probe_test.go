package scripted

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/world"
)

func TestAMemberAtRestIsProbedLessOftenAndStillFoundToHang(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 25)
		s.addTriggers("policy", "a")
		time.Sleep(time.Minute)
		var probes atomic.Int32
		s.inject(func(r memory.Request) memory.Treatment {
			if r.Name == "kube-system" {
				probes.Add(1)
			}
			return memory.Treatment{}
		})
		time.Sleep(5 * time.Minute)
		require.InDelta(t, 12, probes.Swap(0), 2)

		for _, name := range numbered(150) { // Each takes two seconds.
			s.addTriggers("policy", name)
		}
		require.InDelta(t, 30, probes.Load(), 3)

		time.Sleep(time.Minute)
		s.inject(func(memory.Request) memory.Treatment { return memory.Treatment{Outward: time.Hour} })
		time.Sleep(50 * time.Second)
		member := world.Typed[v1.MemberCluster](s.hub.Objects(world.Members)[0])
		require.Equal(t, v1.ReasonUnreachable, meta.FindStatusCondition(member.Status.Conditions, v1.ConditionReady).Reason)
	})
}
