package member

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/internal/member/write"
)

const (
	// maxDeletions bounds the last states that are kept, as they are while a policy is suspended.
	maxDeletions = 10_000
	// deletionTries covers about two minutes of failing requests.
	deletionTries = 20
)

// deletion is the task of serving a DELETE rule once, for an object that has left its origin.
type deletion struct {
	origin *triggers.Origin
	key    downstream.Key
	uid    types.UID
	// last is its final state. It is nil if the object went while its watch was broken.
	last *unstructured.Unstructured

	task     *queue.Task
	since    health.Horizon
	failures int
}

// noteDeletion queues an object that has left its origin, if a rule names its deletion.
func (a *Assignment) noteDeletion(origin *triggers.Origin, e index.Event) {
	view, key := a.plan.View, index.KeyOf(e)
	named := view.Revision.Policy.Operations(origin.Resource, e.Name.Name).Delete
	if !named || view.Revision.Spec.Evaluation.Admission.Off() || view.Triggers().Excluded(key) != "" {
		return
	}
	if a.deletions.Len() >= maxDeletions {
		a.report.Event(corev1.EventTypeWarning, v1.ReasonDeletionMissed, key, "too many deletions are waiting to be served")
		return
	}
	d := &deletion{origin: origin, key: key, uid: e.Old.UID, last: e.Last, since: health.Now()}
	d.task = a.newTask(func() { d.run(a) })
	a.deletions.Insert(d)
	a.flow.Add(d.task, queue.Urgent)
}

// run retries failed requests for a while. Anything else is an Event: the trigger is gone, and cannot change.
func (d *deletion) run(a *Assignment) {
	var worker write.Worker
	var waiting bool
	a.locked(func() { worker, waiting = a.worker(), a.deletions.Has(d) })
	if !waiting {
		return
	}
	var problem *health.Problem
	if panicked := a.report.Survive(func() { problem = d.serve(a, worker) }); panicked != nil {
		problem = panicked
	}

	a.loop.mu.Lock()
	defer a.loop.mu.Unlock()
	d.failures++
	// Another try for a skipped kind would bring back what someone has deleted.
	mayPass := problem != nil && problem.Retry == health.WithBackoff && !problem.ServedTheRest && d.failures < deletionTries
	if problem.Pending() || mayPass {
		a.flow.AddAfter(d.task, queue.Backlog, health.Backoff(d.failures, a.deletions.Len()))
		return
	}
	a.deletions.Delete(d)
	if problem != nil {
		a.report.Problem(d.key, problem)
	}
}

func (d *deletion) serve(a *Assignment, worker write.Worker) (problem *health.Problem) {
	if worker.Plan.Leaving != "" {
		return nil
	}
	exists, err := d.origin.Exists(a.ctx, d.key.Name, d.uid)
	if exists || err != nil {
		return health.Explain(err, false)
	}
	if d.last == nil {
		a.report.Event(corev1.EventTypeWarning, v1.ReasonDeletionMissed, d.key,
			"it was deleted while its watch was broken, so its last state is not known and no DELETE rule has fired")
		return nil
	}
	live := worker.Plan.View.Live()
	e, err := worker.Plan.View.Evaluate(a.ctx, access.Trigger{Resource: d.origin.Resource, Object: d.last, Deleted: true}, live)
	a.report.Exceptions(d.key, e.ExceptionErrors, e.Sensitive)
	if err != nil {
		return health.Explain(err, e.Sensitive)
	}
	var offers []*offer
	for _, desired := range e.Objects {
		if e.ExemptionOf(desired) != "" {
			continue
		}
		order := write.Order{Evaluation: &e, Desired: desired, Cause: decide.TriggerChanged, Source: live}
		o := &offer{object: index.DigestOf(downstream.KeyOf(desired).Whole()), assignment: a, worker: worker, order: order, once: true}
		a.loop.reconcile(o.object, o)
		offers, problem = append(offers, o), health.Worse(problem, o.result.Problem)
	}
	announce(worker, &e, offers)
	return cmp.Or(problem, health.Incomplete(&e))
}
