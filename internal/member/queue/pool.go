package queue

import (
	"sync/atomic"
)

// backlogWorkers is how many work on backlogs over all members, which bounds the memory of requests in flight. Busy
// members get equal shares of at least one, so none ever waits for another. Urgent tasks need no share.
const backlogWorkers = 512

// Pool is what the queues of a process share. The zero value is ready for use.
type Pool struct {
	// busy counts the queues that have a worker.
	busy atomic.Int64
}

// NewQueue returns a Queue that is paused.
func (p *Pool) NewQueue() *Queue { return &Queue{pool: p, paused: true} }

func (p *Pool) share() int {
	busy := max(p.busy.Load(), 1)
	return min(max(backlogWorkers/int(busy), 1), workers)
}
