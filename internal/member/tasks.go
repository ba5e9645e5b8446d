package member

import (
	"sync"
	"time"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/queue"
)

// recoveryPause is how long after a panic an assignment starts afresh.
const recoveryPause = 10 * time.Second

// tasks follows an assignment's work as a whole.
type tasks struct {
	// running counts the tasks and steps under way, and idle is signalled when it reaches 0.
	running int
	idle    sync.Cond
	// panicked is the latest panic that no step took for its own failure, until recovery has run.
	panicked *health.Problem
	recovery *queue.Task
}

func (a *Assignment) newTask(run func()) *queue.Task {
	return &queue.Task{Run: func() { a.runTask(run) }}
}

// runTask runs a task, with no lock held, unless the assignment has stopped.
func (a *Assignment) runTask(task func()) {
	var stopped bool
	a.locked(func() {
		stopped = a.ctx.Err() != nil
		a.tasks.running++
	})
	defer a.locked(a.endWork)
	if !stopped {
		a.notePanic(a.report.Survive(task))
	}
}

// endWork follows each task, and each step that another policy's task has taken for this one.
func (a *Assignment) endWork() {
	a.tasks.running--
	if a.tasks.running == 0 {
		a.tasks.idle.Broadcast()
	}
	a.reviewSoon()
}

// locked calls a snapshot or a commit with the loop's lock held.
func (a *Assignment) locked(step func()) {
	a.loop.mu.Lock()
	defer a.loop.mu.Unlock()
	step()
}

// handle is locked for what is no task, such as an event. It does nothing once the assignment has stopped.
func (a *Assignment) handle(change func()) {
	a.notePanic(a.report.Survive(func() {
		a.loop.mu.Lock()
		defer a.loop.mu.Unlock()
		if a.ctx.Err() == nil {
			change()
			a.reviewSoon()
		}
	}))
}

// notePanic is for a panic that may have lost an event, or left a commit half done. Nothing is deleted until recovery.
// The problem is nil if there was none.
func (a *Assignment) notePanic(problem *health.Problem) {
	if problem == nil {
		return
	}
	a.locked(func() {
		a.report.Problem(downstream.Key{}, problem, a.tasks.panicked)
		a.tasks.panicked = problem
		a.flow.AddAfter(a.tasks.recovery, queue.Urgent, recoveryPause)
		a.host.Changed()
	})
}

// recover goes over every trigger and downstream again.
func (a *Assignment) recover() {
	a.locked(func() {
		a.tasks.panicked = nil
		a.replan(false, 0)
		a.pass.restart()
	})
}
