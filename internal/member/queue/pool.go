package queue

import (
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	// backlogWorkers is how many work on backlogs over all members, which bounds the memory of requests in flight. Busy
	// members get equal shares of at least one, so none ever waits for another. Urgent tasks need no share.
	backlogWorkers = 1024
	// yielders is how many backlog tasks may begin each time that the Go scheduler comes round.
	yielders = workers
)

// Pool is what the queues of a process share. The zero value is ready for use.
//
// A backlog task begins only once the goroutines that are ready to run have had a turn. So where the CPU is the limit, the
// tasks that have begun end first. Otherwise every worker of every member would have one half done, and those would take
// more memory than all that is kept. That is no wait for a task, and so none for a slow member.
type Pool struct {
	// busy counts the queues that have a worker.
	busy atomic.Int64

	once sync.Once
	// yielding has an element for each worker that is letting others go first.
	yielding chan struct{}
}

// NewQueue returns a Queue that is paused.
func (p *Pool) NewQueue() *Queue {
	p.once.Do(func() { p.yielding = make(chan struct{}, yielders) })
	return &Queue{pool: p, paused: true}
}

func (p *Pool) share() int {
	busy := max(p.busy.Load(), 1)
	return min(max(backlogWorkers/int(busy), 1), workers)
}

// yield returns when a backlog task may begin.
func (p *Pool) yield() {
	p.yielding <- struct{}{}
	runtime.Gosched()
	<-p.yielding
}

// crowded reports whether yield would have to wait in line.
func (p *Pool) crowded() bool { return len(p.yielding) == yielders }
