package queue

import (
	"container/list"
	"slices"
	"time"
)

// Priority says which lane a task takes.
type Priority uint8

const (
	// Backlog is for what concerns many objects.
	Backlog Priority = iota
	// Urgent is for what someone has just done to one.
	Urgent
)

// Task is a piece of work that is never queued twice, nor run twice at once. It belongs to one Flow.
type Task struct {
	// Run begins and ends with the queue's lock held. It must not panic.
	Run func()
	Job Job

	state    taskState
	priority Priority
	// place is its element of a lane while it is waiting.
	place *list.Element
}

type taskState uint8

const (
	idle taskState = iota
	waiting
	running
	// runningAndWanted was added while it ran, and will run again.
	runningAndWanted
)

// Flow is the tasks of one policy.
type Flow struct {
	queue          *Queue
	paused, closed bool
	// lanes are indexed by Priority.
	lanes   [2]lane
	delayed map[*Task]delay
	due     map[*Task]work
}

type delay struct {
	timer *time.Timer
	ends  time.Time
}

// NewFlow returns a Flow that is paused. The caller must Close it.
func (q *Queue) NewFlow() *Flow {
	f := &Flow{queue: q, paused: true, delayed: map[*Task]delay{}, due: map[*Task]work{}}
	for _, priority := range []Priority{Urgent, Backlog} {
		f.lanes[priority] = lane{flow: f, priority: priority}
		q.lanes = append(q.lanes, &f.lanes[priority])
	}
	return f
}

// Add queues a task, and cancels any delay. One that is queued already keeps its place, unless it becomes Urgent. due is
// clear for a retry, and for any other run that no change calls for.
func (f *Flow) Add(t *Task, priority Priority, due Horizon) {
	if w := f.due[t]; !due.Clear() {
		w.queued = w.queued.Earlier(due)
		f.due[t] = w
	}
	f.cancelDelay(t)
	f.add(t, priority)
	f.queue.startWorkers()
}

func (f *Flow) add(t *Task, priority Priority) {
	switch {
	case f.closed:
	case t.state == running:
		t.state, t.priority = runningAndWanted, priority
	case t.state == runningAndWanted:
		t.priority = max(t.priority, priority)
	case t.state == idle:
		t.state, t.priority, t.place = waiting, priority, f.lanes[priority].waiting.PushBack(t)
	case priority > t.priority:
		f.lanes[t.priority].waiting.Remove(t.place)
		t.priority, t.place = priority, f.lanes[priority].waiting.PushBack(t)
	}
}

// AddAfter queues a task later, unless it is queued before that.
func (f *Flow) AddAfter(t *Task, priority Priority, wait time.Duration) {
	ends := time.Now().Add(wait)
	earlier, isDelayed := f.delayed[t]
	if f.closed || t.state == waiting || t.state == runningAndWanted || isDelayed && !earlier.ends.After(ends) {
		return
	}
	f.cancelDelay(t)
	f.delayed[t] = delay{ends: ends, timer: time.AfterFunc(wait, func() {
		f.queue.lock.Lock()
		defer f.queue.lock.Unlock()
		f.Add(t, priority, Horizon{})
	})}
}

func (f *Flow) cancelDelay(t *Task) {
	if d, isDelayed := f.delayed[t]; isDelayed {
		d.timer.Stop()
		delete(f.delayed, t)
	}
}

// SetPaused says whether the flow's tasks are to wait. Those under way go on.
func (f *Flow) SetPaused(paused bool) {
	f.paused = paused
	f.queue.startWorkers()
}

// Close drops the flow's tasks, and any that are added later. It does not wait for those under way.
func (f *Flow) Close() {
	f.closed = true
	for t := range f.delayed {
		f.cancelDelay(t)
	}
	f.queue.lanes = slices.DeleteFunc(f.queue.lanes, func(l *lane) bool { return l.flow == f })
}
