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

// tasks follows an assignment's tasks as a whole.
type tasks struct {
	// running counts those under way, and idle is signalled when it reaches 0.
	running int
	idle    sync.Cond
	// panicked is the latest panic that no step took for its own failure, until recovery has run.
	panicked *health.Problem
	recovery queue.Task
}

// runTask runs a task, with no lock held, unless the assignment has stopped.
func (a *Assignment) runTask(task func()) {
	if !a.beginTask() {
		return
	}
	defer a.endTask()
	if problem := a.report.Survive(task); problem != nil {
		a.notePanic(problem)
	}
}

func (a *Assignment) beginTask() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.ctx.Err() != nil {
		return false
	}
	a.tasks.running++
	return true
}

func (a *Assignment) endTask() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.tasks.running--
	if a.tasks.running > 0 {
		return
	}
	a.tasks.idle.Broadcast()
	if a.config.Suspended {
		a.status.changed()
	}
}

// handle calls change with a.mu held, unless the assignment has stopped. It is for all that is not a task.
func (a *Assignment) handle(change func()) {
	problem := a.report.Survive(func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		if a.ctx.Err() == nil {
			change()
			a.setAlarm()
		}
	})
	if problem != nil {
		a.notePanic(problem)
	}
}

// notePanic is for a panic that may have lost an event, or left a commit half done. Nothing is deleted until recovery.
func (a *Assignment) notePanic(problem *health.Problem) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.report.Problem(downstream.Key{}, problem, a.tasks.panicked)
	a.tasks.panicked = problem
	a.flow.AddAfter(&a.tasks.recovery, queue.Urgent, recoveryPause)
	a.status.changed()
}

// recover goes over every trigger and downstream again.
func (a *Assignment) recover() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.plan.InForce() { // it is suspended, or has stopped
		a.flow.Add(&a.tasks.recovery, queue.Urgent)
		return
	}
	a.tasks.panicked = nil
	a.outputs.Rescan()
	a.replan(false, 0)
	a.beginPass()
	a.status.changed()
}
