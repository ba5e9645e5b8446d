package scripted

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/world"
)

func TestMembersStartAFewAtATimeAndSlowOnesYield(t *testing.T) {
	const atOnce, turn = 32, 5 * time.Second
	world.InBubble(t, func(t *testing.T) {
		var listing atomic.Int32
		var slow atomic.Bool
		w := world.New(t, world.Options{Members: atOnce + 1, Treat: func(call world.Call) memory.Treatment {
			if !slow.Load() || call.Cluster == world.HubName || call.Verb != "list" || call.Selector != "trigger=policy" {
				return memory.Treatment{}
			}
			listing.Add(1)
			return memory.Treatment{Outward: time.Minute}
		}})
		for i := range w.Members {
			w.Register(world.MemberName(i), nil)
		}
		(&scenario{world: w}).set("policy", specOf("policy", "true", 0))
		w.Start()
		time.Sleep(time.Minute)
		w.Crash(0)
		slow.Store(true)
		w.Start()
		time.Sleep(turn - time.Millisecond)
		require.EqualValues(t, atOnce, listing.Load())
		time.Sleep(2 * time.Second)
		require.EqualValues(t, atOnce+1, listing.Load())
	})
}
