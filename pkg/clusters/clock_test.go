package clusters

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestClockNeverPutsAStartLate(t *testing.T) {
	epoch := time.Unix(1_000_000, 0)
	skewed := func(c *Clock, skew time.Duration) *Clock {
		for i := range 20 {
			sent := epoch.Add(time.Duration(i) * 370 * time.Millisecond)
			c.observe(sent, sent.Add(5*time.Millisecond+skew).Truncate(time.Second), sent.Add(10*time.Millisecond))
		}
		return c
	}
	hub := skewed(&Clock{}, time.Minute)
	require.Equal(t, epoch, skewed(&Clock{}, time.Minute).From(hub, epoch), "clocks that agree convert exactly")

	member := &Clock{}
	for _, skew := range []time.Duration{5 * time.Minute, -5 * time.Minute} { // the second sets the same clock anew
		early := epoch.Add(skew - time.Minute).Sub(skewed(member, skew).From(hub, epoch))
		require.GreaterOrEqual(t, early, time.Duration(0))
		require.Less(t, early, 300*time.Millisecond)
	}
}
