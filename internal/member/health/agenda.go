package health

import (
	"slices"
	"sort"
	"time"
)

// cohortLength is how far apart the tickets of one cohort may be opened. All count as from its beginning.
const cohortLength = 50 * time.Millisecond

// Agenda knows since when work has been due. Each piece of work holds a Ticket until it is done.
//
// Asking whether all that was due by some time is done, and not whether nothing is due, gets an answer even while a
// source keeps changing. The zero value is ready for use. Neither it nor its tickets are safe for concurrent use.
type Agenda struct {
	// cohorts are in the order of their beginnings.
	cohorts []*cohort
}

// cohort counts the open tickets that fell due at about one time.
type cohort struct {
	began                  time.Time
	unevaluated, evaluated stage
}

// stage counts those of a cohort's tickets that have come equally far.
type stage struct {
	cohort  *cohort
	tickets int
}

func newCohort(began time.Time) *cohort {
	c := &cohort{began: began}
	c.unevaluated.cohort, c.evaluated.cohort = c, c
	return c
}

func (c *cohort) open() int { return c.unevaluated.tickets + c.evaluated.tickets }

// Ticket stands for a piece of work. The zero value is closed. An open one must not be copied.
type Ticket struct{ stage *stage }

// Open returns a ticket for work that fell due at some time, which is usually now.
func (a *Agenda) Open(due time.Time) Ticket {
	at := a.placeOf(due)
	if at > 0 && due.Sub(a.cohorts[at-1].began) < cohortLength {
		return a.cohorts[at-1].unevaluated.issue()
	}
	a.cohorts = slices.DeleteFunc(a.cohorts, func(c *cohort) bool { return c.open() == 0 })
	fresh := newCohort(due)
	a.cohorts = slices.Insert(a.cohorts, a.placeOf(due), fresh)
	return fresh.unevaluated.issue()
}

// placeOf counts the cohorts that had begun by some time.
func (a *Agenda) placeOf(due time.Time) int {
	return sort.Search(len(a.cohorts), func(i int) bool { return a.cohorts[i].began.After(due) })
}

func (s *stage) issue() Ticket {
	s.tickets++
	return Ticket{s}
}

// Horizon is the time at which the oldest of some work fell due. It is zero if there is none.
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

// Unfinished is the horizon of all open tickets.
func (a *Agenda) Unfinished() Horizon { return a.oldest(func(c *cohort) bool { return c.open() > 0 }) }

// Unevaluated is the horizon of those for which it is not even known what is wanted.
func (a *Agenda) Unevaluated() Horizon {
	return a.oldest(func(c *cohort) bool { return c.unevaluated.tickets > 0 })
}

func (a *Agenda) oldest(matches func(*cohort) bool) Horizon {
	at := slices.IndexFunc(a.cohorts, matches)
	if at < 0 {
		return Horizon{}
	}
	return Horizon(a.cohorts[at].began)
}

// IsOpen reports whether the ticket's work is yet to be done.
func (t *Ticket) IsOpen() bool { return t.stage != nil }

// Horizon is that of this one ticket.
func (t *Ticket) Horizon() Horizon {
	if !t.IsOpen() {
		return Horizon{}
	}
	return Horizon(t.stage.cohort.began)
}

// Join makes the ticket stand for unevaluated work that has been due for as long as the older of the two.
func (t *Ticket) Join(other *Ticket) {
	switch {
	case other.IsOpen() && t.Horizon().Passed(other.stage.cohort.began):
		t.moveTo(&other.stage.cohort.unevaluated)
	case t.IsOpen():
		t.moveTo(&t.stage.cohort.unevaluated)
	}
}

func (t *Ticket) moveTo(next *stage) {
	t.Close()
	*t = next.issue()
}

// Unevaluated reports whether the ticket is open, and has not been Evaluated.
func (t *Ticket) Unevaluated() bool { return t.IsOpen() && t.stage == &t.stage.cohort.unevaluated }

// Evaluated says that what the work wants is known, and only writes are left.
func (t *Ticket) Evaluated() {
	if t.IsOpen() {
		t.moveTo(&t.stage.cohort.evaluated)
	}
}

// Close says that the work is done, or has failed and is reported.
func (t *Ticket) Close() {
	if t.IsOpen() {
		t.stage.tickets--
		*t = Ticket{}
	}
}
