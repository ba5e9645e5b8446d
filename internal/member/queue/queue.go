// Package queue runs the tasks of one member, fairly between its policies, and knows since when each has been due.
//
// Each policy has a Flow, and each Flow a lane for urgent tasks and one for its backlog. A free worker goes to the lane
// that has the fewest, and a lane that has none gets one beyond the member's window. So a policy whose every write takes
// half a minute holds up no other, and a backfill holds up no repair.
//
// Unlike client-go's queues, a Queue has no goroutine while it is idle, which matters with thousands of them.
package queue

import (
	"container/list"
	"slices"
	"sync"
)

const (
	// lanesAtOnce is how many lanes of one member may have a worker beyond its window.
	lanesAtOnce = 48
	// A backlog of up to shortBacklog tasks gets one worker without the member's turn, so that it does not wait for the
	// whole fleet's. That holds while fewer than shortAtOnce of the member's workers are on backlogs.
	shortBacklog, shortAtOnce = 16, 3
)

// NewQueue returns a Queue that is paused. Whoever calls it, or one of its flows, must hold the lock. window returns how
// many tasks are to run at once.
func (p *Pool) NewQueue(lock sync.Locker, window func() int) *Queue {
	return &Queue{pool: p, lock: lock, window: window, paused: true}
}

// Queue is the work of one member.
type Queue struct {
	pool   *Pool
	window func() int
	// lock guards the fields below, and those of the queue's flows, lanes and tasks.
	lock  sync.Locker
	lanes []*lane
	// running counts the tasks under way, by Priority, and busyLanes the lanes that have any.
	running   [2]int
	busyLanes int
	turn      turn
	// started counts the tasks that have been started.
	started uint64
	paused  bool
}

// lane is the tasks of one Flow that have one Priority, first in, first out.
type lane struct {
	flow      *Flow
	priority  Priority
	waiting   list.List
	running   int
	lastStart uint64
}

// SetPaused says whether tasks are to wait. Those under way go on.
func (q *Queue) SetPaused(paused bool) {
	q.paused = paused
	q.startWorkers()
}

// Len returns the number of tasks that wait for a worker, but for those of paused flows.
func (q *Queue) Len() (count int) {
	for _, l := range q.lanes {
		if !l.flow.paused {
			count += l.waiting.Len()
		}
	}
	return count
}

// startWorkers starts a worker for each task that may run now.
func (q *Queue) startWorkers() {
	for l := q.nextLane(); l != nil; l = q.nextLane() {
		go q.work(l, q.start(l))
	}
	if !slices.ContainsFunc(q.lanes, func(l *lane) bool { return l.priority == Backlog && q.hasTasksIn(l) }) {
		q.endTurn()
	}
}

// work runs a task, and then others for as long as there are any.
func (q *Queue) work(l *lane, t *Task) {
	for t != nil {
		release := q.pool.takeSlot(l.priority)
		q.lock.Lock()
		t.Run()
		release()
		q.finish(l, t)
		if l, t = q.nextLane(), nil; l != nil {
			t = q.start(l)
		}
		q.startWorkers() // The member's window may have grown.
		q.lock.Unlock()
	}
}

// nextLane returns the lane that is to get the next worker, or nil if no task may start.
func (q *Queue) nextLane() (next *lane) {
	for _, l := range q.lanes {
		if q.hasTasksIn(l) && q.hasRoomFor(l) && (next == nil || l.before(next)) {
			next = l
		}
	}
	return next
}

func (q *Queue) hasTasksIn(l *lane) bool { return !q.paused && !l.flow.paused && l.waiting.Len() > 0 }

func (q *Queue) hasRoomFor(l *lane) bool {
	switch {
	case l.running == 0 && q.busyLanes >= lanesAtOnce, l.running > 0 && q.active() >= q.window():
		return false
	case l.priority == Urgent, l.running == 0 && l.waiting.Len() <= shortBacklog && q.running[Backlog] < shortAtOnce:
		return true
	}
	return q.takeTurn()
}

func (l *lane) before(other *lane) bool {
	switch {
	case l.running != other.running:
		return l.running < other.running
	case l.priority != other.priority && l.running > 0:
		return l.priority == Urgent
	}
	return l.lastStart < other.lastStart
}

// Idle reports whether no task is under way. Unless the queue is paused, none then waits for a worker.
func (q *Queue) Idle() bool { return q.active() == 0 }

func (q *Queue) active() int { return q.running[Urgent] + q.running[Backlog] }

func (q *Queue) start(l *lane) *Task {
	t := l.waiting.Remove(l.waiting.Front()).(*Task)
	t.state, t.place = running, nil
	l.flow.due[t] = work{running: l.flow.due[t].queued, job: t.Job}
	q.running[l.priority]++
	q.started++
	if l.running++; l.running == 1 {
		q.busyLanes++
	}
	l.lastStart = q.started
	return t
}

func (q *Queue) finish(l *lane, t *Task) {
	if l.running--; l.running == 0 {
		q.busyLanes--
	}
	q.running[l.priority]--
	if w := l.flow.due[t]; w.queued.Clear() {
		delete(l.flow.due, t)
	} else {
		l.flow.due[t] = work{queued: w.queued, stalled: w.stalled}
	}
	again := t.state == runningAndWanted
	t.state = idle
	if again {
		l.flow.add(t, t.priority)
	}
}
