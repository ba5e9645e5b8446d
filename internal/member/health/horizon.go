package health

import "time"

// Horizon is the time at which the oldest of some work fell due. It is zero if there is none.
//
// Asking whether all that was due by some time is done, and not whether nothing is due, gets an answer even while a
// source keeps changing.
type Horizon time.Time

// Passed reports whether all that was due by some time is done.
func (h Horizon) Passed(due time.Time) bool { return h.Clear() || time.Time(h).After(due) }

// Clear reports whether there is no work.
func (h Horizon) Clear() bool { return time.Time(h).IsZero() }

// Earlier returns the horizon of two lots of work together.
func (h Horizon) Earlier(other Horizon) Horizon {
	if h.Passed(time.Time(other)) && !other.Clear() {
		return other
	}
	return h
}

// Now returns the horizon of work that has just fallen due.
func Now() Horizon { return Horizon(time.Now()) }
