package write

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/downstream"
)

func TestContestNeedsAStreakOfQuickUndoings(t *testing.T) {
	repairs := func(separation time.Duration, live *unstructured.Unstructured) int {
		now := time.Unix(0, 0)
		var c *Contest
		for i := 1; i <= 100; i++ {
			c = c.Repaired(now)
			now = now.Add(separation)
			c = c.Undone(live, now).Undone(live, now) // one undoing counts once, however often it is seen
			if c.Pause(downstream.Key{}, now) != nil {
				return i
			}
		}
		return 0
	}
	require.Equal(t, 10, repairs(100*time.Millisecond, &unstructured.Unstructured{}))
	require.Equal(t, 50, repairs(100*time.Millisecond, nil))
	require.Zero(t, repairs(10*time.Second, &unstructured.Unstructured{}))
}
