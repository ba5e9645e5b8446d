package member

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/pkg/watch"
)

func TestLoopsStartAFewAtATimeAndSlowOnesYield(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := &Hub{options: watch.Options[summary]{Cache: watch.NewCache(0)}, starting: make(chan struct{}, startsAtOnce)}
		var working atomic.Int32
		for range startsAtOnce + 1 {
			loop := hub.NewLoop(t.Context(), nil)
			loop.mu.Lock()
			loop.assignments[&Assignment{}] = struct{}{} // which never ends loading
			loop.mu.Unlock()
			loop.SetReachable(true)
			loop.queue.add(&task{run: func() { working.Add(1) }}, true)
		}
		time.Sleep(longestStart - time.Millisecond)
		require.EqualValues(t, startsAtOnce, working.Load())
		time.Sleep(time.Second)
		require.EqualValues(t, startsAtOnce+1, working.Load())
	})
}
