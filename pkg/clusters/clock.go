package clusters

import (
	"sync"
	"time"
)

// Clock follows an API server's clock by the Date headers of its answers. A header has whole seconds, so each one only
// bounds the offset from our own clock; the bounds tighten with every answer.
type Clock struct {
	mu        sync.Mutex
	known     bool
	low, high time.Duration
}

func (c *Clock) observe(sent, date, received time.Time) {
	low, high := date.Sub(received), date.Add(time.Second).Sub(sent)
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.known || low > c.high || high < c.low { // the first answer, or a clock was set
		c.known, c.low, c.high = true, low, high
	}
	c.low, c.high = max(c.low, low), min(c.high, high)
}

func (c *Clock) bounds() (low, high time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.low, c.high
}

// Now returns the time on this clock.
func (c *Clock) Now() time.Time { return c.From(&Clock{}, time.Now()) }

// From converts a time on another clock to this one. Clocks that may agree are taken to; otherwise the result is the
// earliest possible.
func (c *Clock) From(other *Clock, t time.Time) time.Time {
	low, high := c.bounds()
	otherLow, otherHigh := other.bounds()
	if low <= otherHigh && otherLow <= high {
		return t
	}
	return t.Add(low - otherHigh)
}
