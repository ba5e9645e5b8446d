package queue

import "time"

const (
	// backlogWorkers is how many tasks of backlogs are under way over all members, which bounds the memory of requests in
	// flight. Urgent tasks need no slot.
	backlogWorkers = 256
	// membersInBulk is how many members at a time work on their backlogs with their whole windows. Requests that go to one
	// member together cost a third less than as many that go to one member each.
	membersInBulk = 16
	// longestHold is how long a task counts as a worker, and a member keeps its turn. So those that hang, or have much to
	// do, keep no other waiting for long.
	longestHold = time.Second
)

// Pool is what the queues of a process share. Both semaphores serve their callers in order.
type Pool struct{ slots, turns chan struct{} }

// NewPool returns a Pool with no queues.
func NewPool() *Pool {
	return &Pool{slots: make(chan struct{}, backlogWorkers), turns: make(chan struct{}, membersInBulk)}
}

// takeSlot waits until a task may begin, and returns what to call at its end.
func (p *Pool) takeSlot(priority Priority) (release func()) {
	if priority == Urgent {
		return func() {}
	}
	p.slots <- struct{}{}
	expiry := time.AfterFunc(longestHold, func() { <-p.slots })
	return func() {
		if expiry.Stop() {
			<-p.slots
		}
	}
}

// turn is a queue's place among the membersInBulk. The queue's lock guards it.
type turn struct {
	isAwaited bool
	// expiry is nil unless the queue has the turn.
	expiry *time.Timer
}

// takeTurn reports whether the queue has a turn. If not, it has the queue's workers started once that has one.
func (q *Queue) takeTurn() bool {
	if q.turn.expiry != nil || q.turn.isAwaited {
		return q.turn.expiry != nil
	}
	select {
	case q.pool.turns <- struct{}{}:
		q.beginTurn()
		return true
	default:
		q.turn.isAwaited = true
		go q.awaitTurn()
		return false
	}
}

func (q *Queue) awaitTurn() {
	q.pool.turns <- struct{}{}
	q.lock.Lock()
	defer q.lock.Unlock()
	q.beginTurn()
	q.startWorkers()
}

func (q *Queue) beginTurn() {
	q.turn = turn{expiry: time.AfterFunc(longestHold, func() {
		q.lock.Lock()
		defer q.lock.Unlock()
		q.endTurn()
		q.startWorkers()
	})}
}

func (q *Queue) endTurn() {
	if q.turn.expiry != nil {
		q.turn.expiry.Stop()
		q.turn.expiry = nil
		<-q.pool.turns
	}
}
