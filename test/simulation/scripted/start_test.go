package scripted

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/pkg/watch"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/process"
)

// deafHost stores and shows nothing.
type deafHost struct{}

func (deafHost) Changed()                       {}
func (deafHost) Save(context.Context) error     { return nil }
func (deafHost) Event(string, string, string)   {}
func (deafHost) ExceptionFailed(string, string) {}

func TestMembersStartAFewAtATimeAndSlowOnesYield(t *testing.T) {
	const atOnce, turn = 32, 5 * time.Second
	synctest.Test(t, func(t *testing.T) {
		hub := member.NewHub(t.Context(), member.HubOptions{
			Trust: &access.Trust{HubName: "hub", MaxTriggerKinds: 1}, Connection: memory.NewServer("hub").Connect(nil), Cache: watch.NewCache(0),
		})
		var listing atomic.Int32
		hang := func(memory.Request) memory.Treatment {
			listing.Add(1)
			return memory.Treatment{Outward: time.Minute}
		}
		config := member.Config{Revision: compile(t, "policy", "true", 0)}
		for range atOnce + 1 {
			loop := hub.NewLoop(t.Context(), newMember(t).Connect(hang))
			loop.SetReachable(true)
			defer loop.Assign(process.Reference("policy"), v1.PolicyAssignmentStatus{}, config, deafHost{}).Stop()
		}
		time.Sleep(turn - time.Millisecond)
		require.EqualValues(t, atOnce, listing.Load())
		time.Sleep(time.Second)
		require.EqualValues(t, atOnce+1, listing.Load())
	})
}
