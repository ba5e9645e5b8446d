package member

import (
	"time"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/queue"
)

// recoveryPause is how long after a panic an assignment starts afresh.
const recoveryPause = 10 * time.Second

func (a *Assignment) newTask(job queue.Job, run func()) *queue.Task {
	return &queue.Task{Job: job, Run: func() { a.run(run) }}
}

// handle is run for a caller that does not hold the lock, such as an event's.
func (a *Assignment) handle(change func()) {
	a.loop.mu.Lock()
	defer a.loop.mu.Unlock()
	a.run(change)
}

// run does some work unless the assignment has stopped, and has a review follow.
func (a *Assignment) run(work func()) {
	defer a.beginWork()()
	a.survive(work)
}

// beginWork has Stop wait for some work, which may be part of another policy's task.
func (a *Assignment) beginWork() (end func()) {
	a.working++
	return func() {
		a.working--
		a.loop.released.Broadcast()
		a.reviewSoon()
	}
}

// survive deals with a panic that may have lost an event, or left a commit half done. Nothing is deleted until recovery.
func (a *Assignment) survive(work func()) {
	if a.ctx.Err() != nil {
		return
	}
	if problem := a.report.Survive(work); problem != nil {
		a.report.Problem(downstream.Key{}, problem, a.panicked)
		a.panicked = problem
		a.flow.AddAfter(a.recovery, queue.Urgent, recoveryPause)
		a.host.Changed()
	}
}

// startAfresh goes over every trigger and downstream again.
func (a *Assignment) startAfresh() {
	a.panicked = nil
	a.replan(false, 0)
	a.pass.restart()
}

// unlocked lets go of the lock for some requests. Those may use only what was taken before, and afterwards anything may
// have changed.
func (a *Assignment) unlocked(requests func()) {
	a.loop.mu.Unlock()
	defer a.loop.mu.Lock()
	requests()
}

// attempt is unlocked for what concerns one trigger or object. A panic fails only that.
func (a *Assignment) attempt(requests func() error) (err error) {
	if problem := a.report.Survive(func() { a.unlocked(func() { err = requests() }) }); problem != nil {
		return problem
	}
	return err
}
