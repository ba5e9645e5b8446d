package member

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// workers bounds how many tasks of one member run at once.
	workers = 16
	// backlogWorkers is how many work on backlogs over all members, which bounds the memory of requests in flight. Busy
	// members get equal shares of at least one, so none ever waits for another; urgent tasks need no share.
	backlogWorkers = 1024
)

// task is a piece of work that is never queued twice, nor run twice at once. The queue's mutex guards its fields.
type task struct {
	run func()

	queued, running, urgent bool
	timer                   *time.Timer
}

// queue runs a member's tasks, urgent ones first. Unlike client-go's queues it has no goroutine while idle, which
// matters with a thousand of them.
type queue struct {
	// busy counts the queues of the process that have a worker.
	busy *atomic.Int64

	mu sync.Mutex
	// A task that was promoted to urgent is in both lists, and is passed over the second time.
	urgent, backlog []*task
	depth, active   int
	paused          bool
}

func (q *queue) add(t *task, urgent bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if t.timer != nil {
		t.timer.Stop()
		t.timer = nil
	}
	if t.queued && (t.urgent || !urgent) {
		return
	}
	if !t.queued {
		q.depth++
	}
	t.queued, t.urgent = true, urgent
	if !t.running {
		q.push(t)
		q.hire()
	}
}

// addAfter queues a task later, unless it is queued before that.
func (q *queue) addAfter(t *task, delay time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !t.queued && t.timer == nil {
		t.timer = time.AfterFunc(delay, func() { q.add(t, false) })
	}
}

// forget cancels a task's timer.
func (q *queue) forget(t *task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if t.timer != nil {
		t.timer.Stop()
		t.timer = nil
	}
}

func (q *queue) pause(paused bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.paused = paused
	for range min(q.depth, workers) {
		q.hire()
	}
}

func (q *queue) len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.depth
}

func (q *queue) push(t *task) {
	if t.urgent {
		q.urgent = append(q.urgent, t)
	} else {
		q.backlog = append(q.backlog, t)
	}
}

func (q *queue) hire() {
	if !q.paused && q.active < workers && (len(q.urgent) > 0 || q.active < q.share()) {
		if q.active++; q.active == 1 {
			q.busy.Add(1)
		}
		go q.work()
	}
}

func (q *queue) share() int { return int(min(max(backlogWorkers/max(q.busy.Load(), 1), 1), workers)) }

func (q *queue) work() {
	for t := q.next(nil); t != nil; t = q.next(t) {
		t.run()
	}
}

// next finishes one task and takes another. It returns nil when the worker is to end.
func (q *queue) next(done *task) *task {
	q.mu.Lock()
	defer q.mu.Unlock()
	if done != nil {
		if done.running = false; done.queued {
			q.push(done)
		}
	}
	for _, list := range []*[]*task{&q.urgent, &q.backlog} {
		for !q.paused && len(*list) > 0 && (list == &q.urgent || q.active <= q.share()) {
			t := (*list)[0]
			if (*list)[0], *list = nil, (*list)[1:]; len(*list) == 0 {
				*list = nil
			}
			if t.queued && !t.running {
				t.queued, t.running = false, true
				if q.depth--; len(q.backlog) > 0 {
					q.hire() // its share may have grown
				}
				return t
			}
		}
	}
	if q.active--; q.active == 0 {
		q.busy.Add(-1)
	}
	return nil
}
