package member

import (
	"sync"
	"time"
)

// workers bounds how many tasks of one member run at once.
const workers = 16

// task is a piece of work that is never queued twice, nor run twice at once. The queue's mutex guards its fields.
type task struct {
	run func()

	queued, running, urgent bool
	timer                   *time.Timer
}

// queue runs a member's tasks, urgent ones first. Unlike client-go's queues it has no goroutine while idle, which
// matters with a thousand of them.
type queue struct {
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
	if !q.paused && q.active < workers {
		q.active++
		go q.work()
	}
}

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
		for !q.paused && len(*list) > 0 {
			t := (*list)[0]
			if (*list)[0], *list = nil, (*list)[1:]; len(*list) == 0 {
				*list = nil
			}
			if t.queued && !t.running {
				t.queued, t.running = false, true
				q.depth--
				return t
			}
		}
	}
	q.active--
	return nil
}
