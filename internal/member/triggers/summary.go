package triggers

import (
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
)

// IsDue reports whether a change of a trigger awaits an evaluation, or is being served.
func (tb *Table) IsDue(t *Trigger) bool {
	w := tb.due[t]
	return !w.queued.Clear() || !w.running.Clear()
}

// IsUpToDate reports whether a trigger has been evaluated since the last change of what it wants.
func (tb *Table) IsUpToDate(key downstream.Key) bool {
	t := tb.Find(key)
	w := tb.due[t]
	return t != nil && (t.cause == 0 || tb.origins.Scanned() && w.queued.Clear() && (w.running.Clear() || w.evaluated))
}

// Idle reports whether no trigger is queued for a change, or running.
func (tb *Table) Idle() bool { return len(tb.due) == 0 }

// Horizons returns that of the triggers whose wishes are not yet known, and that of all their work.
func (tb *Table) Horizons() (unevaluated, unfinished health.Horizon) {
	if tb.Idle() {
		tb.due = map[*Trigger]work{} // A map keeps the size that a backlog has given it.
	}
	for _, w := range tb.due {
		unevaluated, unfinished = unevaluated.Earlier(w.queued), unfinished.Earlier(w.running)
		if !w.evaluated {
			unevaluated = unevaluated.Earlier(w.running)
		}
	}
	return unevaluated, unfinished.Earlier(unevaluated)
}

// Overdue counts the triggers with work that was due by some time, and returns the oldest of them.
func (tb *Table) Overdue(by time.Time) (count int, oldest *decide.Trigger) {
	for t, w := range tb.due {
		if w.queued.Earlier(w.running).Passed(by) {
			continue
		}
		count++
		if oldest == nil || decide.Older(&t.Trigger, oldest) < 0 {
			oldest = &t.Trigger
		}
	}
	return count, oldest
}

// Fails reports whether a trigger's last evaluation has left out anything but what a missing source would give.
func (t *Trigger) Fails() bool { return t.trouble != nil && !t.trouble.lacksSource }

// mayBeTakenUp reports whether a failed request is all that keeps a trigger from finding the downstreams that it may have.
func (t *Trigger) mayBeTakenUp() bool {
	return t.Standing == decide.NotTakenUp && t.trouble != nil && t.trouble.problem.Unanswered()
}

// Others says whether some trigger may want an object for which it has not been able to enter a wish.
func (tb *Table) Others() (others decide.Others) {
	for _, t := range tb.troubled {
		lacksSource := t.trouble != nil && t.trouble.lacksSource
		failedInPart := t.Standing == decide.Wanting && t.Fails()
		switch {
		case failedInPart || t.mayBeTakenUp():
			others.Failing = true
		case lacksSource || !t.known:
			others.Add(t.Standing, len(t.Objects) == 0)
		}
	}
	return others
}

// Blind reports whether problems hide what some triggers want. That includes those which are not taken up, since an
// object of a replaced policy would take them up.
func (tb *Table) Blind() bool {
	for _, t := range tb.troubled {
		if t.trouble != nil && t.Standing == decide.NotTakenUp {
			return true
		}
	}
	return tb.Others() != decide.Others{}
}

// Troubled counts the triggers whose last evaluation has failed.
func (tb *Table) Troubled() int { return len(tb.troubled) }

// Problems returns those of the triggers that are taken up, or may be.
func (tb *Table) Problems() map[*decide.Trigger]*health.Problem {
	problems := map[*decide.Trigger]*health.Problem{}
	for _, t := range tb.troubled {
		if t.trouble != nil && (t.Standing.TakenUp() || t.mayBeTakenUp()) {
			problems[&t.Trigger] = t.trouble.problem
		}
	}
	return problems
}

// Counts returns how many triggers are taken up, exempt, and passed over.
func (tb *Table) Counts() (counts v1.Counts) {
	for _, t := range tb.all {
		if t.Standing.TakenUp() {
			counts.Triggers++
		}
		if t.older {
			counts.OlderTriggers++
		}
		if t.exempt {
			counts.ExemptTriggers++
		}
		if t.passedOver {
			counts.SkippedTriggers++
		}
	}
	return counts
}

// Outage counts the objects of the triggers that cannot be evaluated while an API server is unwell. Those may be given
// up as soon as it recovers.
func (tb *Table) Outage() (objects int32) {
	for _, t := range tb.troubled {
		if t.Standing == decide.Failing && t.trouble != nil && t.trouble.problem.Transient {
			objects += int32(len(t.Objects))
		}
	}
	return objects
}
