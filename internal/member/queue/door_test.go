package queue

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestDoorWaitsForRoomButKeepsNobodyOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var crowded atomic.Bool
		var entered atomic.Int32
		door, enter := &Door{crowded: crowded.Load}, func() { entered.Add(1) }
		require.True(t, door.Knock(enter))

		crowded.Store(true)
		for range 10 {
			require.False(t, door.Knock(enter))
		}
		time.Sleep(longestAtDoor / 2)
		require.Zero(t, entered.Load())
		time.Sleep(longestAtDoor)
		require.EqualValues(t, 1, entered.Load())

		crowded.Store(false)
		require.False(t, door.Knock(enter), "nobody passes the line")
		time.Sleep(20 * entrySpacing)
		require.EqualValues(t, 11, entered.Load())
		require.True(t, door.Knock(enter))
	})
}
