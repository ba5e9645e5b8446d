// Package queue runs the tasks of one member, fairly between its policies.
//
// Each policy has a Flow, and each Flow a lane for urgent tasks and one for its backlog. A free worker goes to the lane
// that has the fewest, and a lane that has none gets one beyond the usual number. So a policy whose every write takes
// half a minute holds up no other, and a backfill holds up no repair.
//
// Unlike client-go's queues, a Queue has no goroutine while it is idle, which matters with thousands of them.
package queue

import (
	"container/list"
	"sync"
	"sync/atomic"
)

const (
	// workers is how many tasks of one member usually run at once.
	workers = 16
	// reserve is the factor by which lanes without a worker may exceed any usual number.
	reserve = 3
	// backlogWorkers is how many work on backlogs over all members, which bounds the memory of requests in flight. Busy
	// members get equal shares of at least one, so none ever waits for another. Urgent tasks need no share.
	backlogWorkers = 512
)

// Pool is what the queues of a process share. The zero value is ready for use.
type Pool struct {
	// busy counts the queues that have a worker.
	busy atomic.Int64
}

// NewQueue returns a Queue that is paused.
func (p *Pool) NewQueue() *Queue { return &Queue{pool: p, paused: true} }

// share returns how many workers each queue may have on its backlogs.
func (p *Pool) share() int {
	busy := max(p.busy.Load(), 1)
	return min(max(backlogWorkers/int(busy), 1), workers)
}

// Queue is the work of one member.
type Queue struct {
	pool *Pool

	// mu guards the fields below, and those of the queue's flows, lanes and tasks. No task runs under it.
	mu    sync.Mutex
	lanes []*lane
	// running counts the tasks under way, by Priority.
	running [2]int
	// turns counts the tasks that have been started.
	turns  uint64
	paused bool
}

// lane is the tasks of one Flow that have one Priority, first in, first out.
type lane struct {
	flow     *Flow
	priority Priority
	waiting  list.List
	running  int
	lastTurn uint64
}

// SetPaused says whether tasks are to wait. Those under way go on.
func (q *Queue) SetPaused(paused bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.paused = paused
	q.startWorkers()
}

// Len returns the number of tasks that wait for a worker, but for those of paused flows.
func (q *Queue) Len() (count int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, l := range q.lanes {
		if l.flow.state == open {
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
}

// work runs a task, and then others for as long as there are any.
func (q *Queue) work(l *lane, t *Task) {
	for t != nil {
		t.Run()
		l, t = q.finishAndTakeNext(l, t)
	}
}

// finishAndTakeNext takes back a task that has run, and returns the worker's next one, or nil.
func (q *Queue) finishAndTakeNext(from *lane, done *Task) (*lane, *Task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.finish(from, done)
	l := q.nextLane()
	if l == nil {
		return nil, nil
	}
	t := q.start(l)
	q.startWorkers() // The queue's share may have grown.
	return l, t
}

// nextLane returns the lane whose turn it is, or nil if no task may start.
func (q *Queue) nextLane() (next *lane) {
	if q.paused {
		return nil
	}
	for _, l := range q.lanes {
		ready := l.flow.state == open && l.waiting.Len() > 0 && q.hasRoomFor(l)
		if ready && (next == nil || l.before(next)) {
			next = l
		}
	}
	return next
}

func (q *Queue) hasRoomFor(l *lane) bool {
	factor := 1
	if l.running == 0 {
		factor = reserve
	}
	if q.active() >= factor*workers {
		return false
	}
	return l.priority == Urgent || q.running[Backlog] < factor*q.pool.share()
}

func (l *lane) before(other *lane) bool {
	switch {
	case l.running != other.running:
		return l.running < other.running
	case l.priority != other.priority && l.running > 0:
		return l.priority == Urgent
	}
	return l.lastTurn < other.lastTurn
}

func (q *Queue) active() int { return q.running[Urgent] + q.running[Backlog] }

func (q *Queue) start(l *lane) *Task {
	t := l.waiting.Remove(l.waiting.Front()).(*Task)
	t.state, t.place = running, nil
	if q.active() == 0 {
		q.pool.busy.Add(1)
	}
	q.running[l.priority]++
	q.turns++
	l.running++
	l.lastTurn = q.turns
	return t
}

func (q *Queue) finish(l *lane, t *Task) {
	l.running--
	q.running[l.priority]--
	if q.active() == 0 {
		q.pool.busy.Add(-1)
	}
	again := t.state == runningAndWanted
	t.state = idle
	if again {
		l.flow.add(t, t.priority)
	}
}
