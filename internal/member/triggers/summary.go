package triggers

import (
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

// IsUpToDate reports whether a trigger has been evaluated since the last change of what it wants.
func (tb *Table) IsUpToDate(key downstream.Key) bool {
	t := tb.Find(key)
	return t != nil && (t.cause == 0 || tb.Scanned() && tb.flow.HorizonsOf(&t.Task).Unevaluated.Clear())
}

// Overdue counts the triggers with work that was due by some time, and returns the oldest of them.
func (tb *Table) Overdue(by time.Time) (count int, oldest *decide.Trigger) {
	for _, t := range tb.all {
		if tb.flow.HorizonsOf(&t.Task).All.Passed(by) {
			continue
		}
		count++
		if oldest == nil || decide.Older(&t.Trigger, oldest) < 0 {
			oldest = &t.Trigger
		}
	}
	return count, oldest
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
