package member

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/serve"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

const (
	// maxDeletions bounds the last states that are kept, as they are while a policy is suspended.
	maxDeletions = 10_000
	// deletionTries covers about two minutes of failing requests.
	deletionTries = 20
)

// deletions are those that wait for a DELETE rule.
type deletions = sets.Set[*deletion]

// deletion is the task of serving a DELETE rule once.
type deletion struct {
	object   serve.Deletion
	task     queue.Task
	ticket   health.Ticket
	failures int
}

// noteDeletion queues an object that has left its origin, if a rule names its deletion.
func (a *Assignment) noteDeletion(origin triggers.Origin, resource engine.Resource, e index.Event) {
	view, key := a.plan.View, index.KeyOf(e)
	named := view.Revision.Policy.Operations(resource, e.Name.Name).Delete
	if !named || view.Revision.Spec.Evaluation.Admission.Off() || view.Excluded(key) != "" {
		return
	}
	if a.deletions.Len() >= maxDeletions {
		a.report.Event(corev1.EventTypeWarning, v1.ReasonDeletionMissed, key, "too many deletions are waiting to be served")
		return
	}
	d := &deletion{object: serve.Deletion{Origin: origin, Resource: resource, Key: key, UID: e.Old.UID, Last: e.Last}}
	d.task.Run = func() { a.runTask(func() { a.serveDeletion(d) }) }
	d.ticket = a.agenda.Open(time.Now())
	d.ticket.Evaluated() // it will claim nothing
	a.deletions.Insert(d)
	a.flow.Add(&d.task, queue.Urgent)
}

func (a *Assignment) retryDeletions() {
	for d := range a.deletions {
		a.flow.Add(&d.task, queue.Backlog)
	}
}

func (a *Assignment) serveDeletion(d *deletion) {
	worker, waiting := a.beginDeletion(d)
	if !waiting {
		return
	}
	var problem *health.Problem
	if panicked := a.report.Survive(func() { problem = worker.ServeDeletion(a.ctx, d.object) }); panicked != nil {
		problem = panicked
	}
	a.commitDeletion(d, problem)
}

func (a *Assignment) beginDeletion(d *deletion) (worker serve.Worker, waiting bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.worker(a.plan.View.Live()), a.deletions.Has(d)
}

// commitDeletion retries failed requests for a while. Anything else is an Event: the trigger is gone, and cannot change.
func (a *Assignment) commitDeletion(d *deletion, problem *health.Problem) {
	a.mu.Lock()
	defer a.mu.Unlock()
	d.failures++
	mayPass := problem != nil && problem.Retry == health.WithBackoff && d.failures < deletionTries
	if problem.Pending() || mayPass {
		a.flow.AddAfter(&d.task, queue.Backlog, health.Backoff(d.failures, a.deletions.Len()))
		return
	}
	d.ticket.Close()
	a.deletions.Delete(d)
	if problem != nil {
		a.report.Problem(d.object.Key, problem)
	}
	a.advance()
}
