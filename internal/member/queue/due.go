package queue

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

// Job says what a task does, and so which Horizons it counts for.
type Job uint8

const (
	// Evaluate finds out what some triggers want.
	Evaluate Job = iota
	// Write makes an object as it is wanted.
	Write
	// Other is for all that need not be done before a stray is judged.
	Other
)

// Horizons say since when some work has been due. Each includes the one before it.
type Horizons struct{ Unevaluated, Unwritten, All Horizon }

// Add counts some more work.
func (h *Horizons) Add(job Job, due Horizon) {
	if job == Evaluate {
		h.Unevaluated = h.Unevaluated.Earlier(due)
	}
	if job <= Write {
		h.Unwritten = h.Unwritten.Earlier(due)
	}
	h.All = h.All.Earlier(due)
}

// work is what a Flow knows of a task that is due or running.
type work struct {
	// queued is for the changes that await its next run, and running for those that the present run serves.
	queued, running Horizon
	// job is what the present run does now.
	job Job
	// stalled is true if it waits for Wake, and woken if that has been called during the present run.
	stalled, woken bool
}

// Horizons returns those of all the flow's tasks.
func (f *Flow) Horizons() (h Horizons) {
	if len(f.due) == 0 {
		f.due = map[*Task]work{} // A map keeps the size that a backlog has given it.
	}
	for t, w := range f.due {
		h.Add(t.Job, w.queued)
		h.Add(w.job, w.running)
	}
	return h
}

// HorizonsOf returns those of one task.
func (f *Flow) HorizonsOf(t *Task) (h Horizons) {
	h.Add(t.Job, f.due[t].queued)
	h.Add(f.due[t].job, f.due[t].running)
	return h
}

// Due counts the tasks that are due or running.
func (f *Flow) Due() int { return len(f.due) }

// Advance says that a running task has gone on to another job, which is due from some time.
func (f *Flow) Advance(t *Task, job Job, due Horizon) {
	w := f.due[t]
	w.job, w.running = job, due
	f.due[t] = w
}

// Stall is for a task that is due, and cannot go on yet. It runs again at the next Add or Wake, or after a pause.
func (f *Flow) Stall(t *Task, due Horizon, pause time.Duration) {
	w := f.due[t]
	w.queued, w.stalled = w.queued.Earlier(due).Earlier(Now()), true
	f.due[t] = w
	if w.woken { // What it waits for may have come while it ran.
		pause = 0
	}
	f.AddAfter(t, t.priority, pause)
}

// Wake queues the tasks that are stalled.
func (f *Flow) Wake() {
	for t, w := range f.due {
		w.woken = t.state >= running
		f.due[t] = w
		if w.stalled {
			f.Add(t, t.priority, Horizon{})
		}
	}
}
