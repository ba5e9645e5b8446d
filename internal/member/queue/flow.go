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
	// Run must not panic.
	Run func()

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
	queue *Queue
	state flowState
	// lanes are indexed by Priority.
	lanes   [2]lane
	delayed map[*Task]*delay
}

type flowState uint8

const (
	open flowState = iota
	paused
	closed
)

type delay struct {
	timer *time.Timer
	ends  time.Time
}

// NewFlow returns a Flow with no tasks. The caller must Close it.
func (q *Queue) NewFlow() *Flow {
	q.mu.Lock()
	defer q.mu.Unlock()
	f := &Flow{queue: q, delayed: map[*Task]*delay{}}
	for _, priority := range []Priority{Urgent, Backlog} {
		f.lanes[priority] = lane{flow: f, priority: priority}
		q.lanes = append(q.lanes, &f.lanes[priority])
	}
	return f
}

// Add queues a task, and cancels any delay. One that is queued already keeps its place, unless it becomes Urgent.
func (f *Flow) Add(t *Task, priority Priority) {
	f.queue.mu.Lock()
	defer f.queue.mu.Unlock()
	f.cancelDelay(t)
	f.add(t, priority)
	f.queue.startWorkers()
}

func (f *Flow) add(t *Task, priority Priority) {
	switch {
	case f.state == closed:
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
	f.queue.mu.Lock()
	defer f.queue.mu.Unlock()
	d := &delay{ends: time.Now().Add(wait)}
	earlier := f.delayed[t]
	dueSooner := earlier != nil && !earlier.ends.After(d.ends)
	if f.state == closed || t.state == waiting || t.state == runningAndWanted || dueSooner {
		return
	}
	f.cancelDelay(t)
	d.timer = time.AfterFunc(wait, func() { f.Add(t, priority) })
	f.delayed[t] = d
}

func (f *Flow) cancelDelay(t *Task) {
	if d := f.delayed[t]; d != nil {
		d.timer.Stop()
		delete(f.delayed, t)
	}
}

// SetPaused says whether the flow's tasks are to wait. Those under way go on.
func (f *Flow) SetPaused(pause bool) {
	f.queue.mu.Lock()
	defer f.queue.mu.Unlock()
	switch {
	case f.state == closed:
	case pause:
		f.state = paused
	default:
		f.state = open
		f.queue.startWorkers()
	}
}

// Close drops the flow's tasks, and any that are added later. It does not wait for those under way.
func (f *Flow) Close() {
	f.queue.mu.Lock()
	defer f.queue.mu.Unlock()
	f.state = closed
	for t := range f.delayed {
		f.cancelDelay(t)
	}
	f.queue.lanes = slices.DeleteFunc(f.queue.lanes, func(l *lane) bool { return l.flow == f })
}
