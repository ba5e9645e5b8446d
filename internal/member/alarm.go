package member

import (
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
)

const (
	// overdueCheck is how often an assignment that is behind checks whether it still is.
	overdueCheck = time.Second
	// longestResume is how long a stored status may stand unchecked while its member waits for its turn to start.
	longestResume = time.Minute
)

// statusState is what an assignment remembers of telling its Host.
type statusState struct {
	host Host
	// latest is what Status last returned.
	latest v1.PolicyAssignmentStatus
	// behind is true if that told of overdue work, or of a pass under way. Work that falls overdue is then no news.
	behind bool
	// troubled is true if Status last found any fault, problem or overdue work.
	troubled bool
	// told is true from a call of Changed until the next of Status.
	told bool
	// alarm is nil unless work may be due. It catches work that is late, which no commit would tell of.
	alarm *time.Timer
}

func (s *statusState) changed() {
	if !s.told {
		s.told = true
		s.host.Changed()
	}
}

func (s *statusState) stopAlarm() {
	if s.alarm != nil {
		s.alarm.Stop()
	}
}

// tellProgress follows a commit. Amid a backlog there is only progress to tell, of which the whole process tells a
// little, unless the ledger is all that keeps a trigger from being served twice.
func (a *Assignment) tellProgress() {
	amidBacklog := !a.agenda.Unfinished().Clear() && a.plan.View.Synchronized()
	switch {
	case a.status.told:
	case !amidBacklog:
		a.status.changed()
	case a.pass.progress == decide.Evaluating && a.loop.hub.progress.Allow():
		a.status.changed()
	}
}

// setAlarm follows whatever may have made work due.
func (a *Assignment) setAlarm() {
	if a.status.alarm == nil && a.ctx.Err() == nil {
		a.status.alarm = time.AfterFunc(decide.Patience, a.onAlarm)
	}
}

func (a *Assignment) onAlarm() {
	a.mu.Lock()
	defer a.mu.Unlock()
	now, due := time.Now(), a.unfinished().Earlier(a.unswept())
	halted := a.ctx.Err() != nil || a.config.Suspended || a.setup.atDoor
	caughtUp := due.Clear() && a.pass.progress == decide.Steady && !a.status.behind
	if halted || caughtUp {
		a.status.alarm = nil
		return
	}
	overdue := !due.Passed(now.Add(-decide.Patience))
	stillBehind := overdue && a.status.behind
	if !stillBehind && !a.resuming(now) {
		a.status.changed()
	}
	wait := overdueCheck
	if !overdue && !due.Clear() {
		wait = time.Time(due).Add(decide.Patience).Sub(now)
	}
	a.status.alarm.Reset(wait)
}

// resuming reports whether the status that an earlier process stored may stand, until all has been looked at. So a
// restart that finds nothing wrong stores nothing.
func (a *Assignment) resuming(now time.Time) bool {
	stored := a.status.latest
	if a.pass.ended || len(stored.Conditions) == 0 || stored.ObservedGeneration != a.config.Generation {
		return false
	}
	deadline := a.pass.assigned.Add(longestResume)
	if started := a.loop.startedAt(); started.After(a.pass.assigned) {
		deadline = started.Add(decide.Patience)
	} else if !started.IsZero() {
		deadline = a.pass.assigned.Add(decide.Patience)
	}
	return now.Before(deadline)
}
