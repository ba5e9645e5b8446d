package member

import (
	"cmp"
	"context"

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
	failures int
	served   bool
}

// noteDeletion queues an object that has left its origin, if a rule names its deletion.
func (a *Assignment) noteDeletion(origin *triggers.Origin, e index.Event) {
	view, key := a.plan.View, index.KeyOf(e)
	named := view.Revision.Policy.Operations(origin.Resource, e.Name.Name).Delete
	if !named || view.Observes() || view.Revision.Spec.Evaluation.Admission.Off() || view.Triggers().Excluded(key) != "" {
		return
	}
	if a.deletions >= maxDeletions {
		a.report.Event(corev1.EventTypeWarning, v1.ReasonDeletionMissed, key, "too many deletions are waiting to be served")
		return
	}
	d := &deletion{origin: origin, key: key, uid: e.Old.UID, last: e.Last}
	d.task = a.newTask(queue.Other, func() { d.run(a) })
	a.deletions++
	a.flow.Add(d.task, queue.Urgent, queue.Now())
}

// run retries failed requests for a while. Anything else is an Event: the trigger is gone, and cannot change.
func (d *deletion) run(a *Assignment) {
	if d.served {
		return
	}
	plan := a.plan
	var found access.Evaluation
	err := a.attempt(func() (err error) {
		found, err = d.evaluate(a.ctx, plan)
		return err
	})
	problem := health.Explain(err, found.Sensitive)
	if err == nil {
		var orders []*write.Order
		for _, desired := range found.Objects {
			if found.ExemptionOf(desired) == "" {
				order := &write.Order{Plan: plan, Evaluation: &found, Desired: desired, Cause: decide.TriggerChanged, Source: plan.View.Live()}
				a.writeOnce(order)
				orders, problem = append(orders, order), health.Worse(problem, order.Result.Problem)
			}
		}
		write.Announce(orders)
		problem = cmp.Or(problem, health.Incomplete(&found))
	}
	d.failures++
	// Another try for a skipped kind would bring back what someone has deleted.
	mayPass := problem != nil && problem.Retry == health.WithBackoff && !problem.ServedTheRest && d.failures < deletionTries
	if problem.Pending() || mayPass {
		a.flow.Stall(d.task, a.flow.HorizonsOf(d.task).All, health.Backoff(d.failures, a.deletions))
		return
	}
	a.deletions, d.served = a.deletions-1, true
	if problem != nil {
		a.report.Problem(d.key, problem)
	}
}

// evaluate finds no objects if the rule is not to fire after all.
func (d *deletion) evaluate(ctx context.Context, plan *write.Plan) (e access.Evaluation, err error) {
	if plan.Leaving != "" || plan.Observes() {
		return e, nil
	}
	if exists, err := d.origin.Exists(ctx, d.key.Name, d.uid); exists || err != nil {
		return e, err
	}
	if d.last == nil {
		plan.Report.Event(corev1.EventTypeWarning, v1.ReasonDeletionMissed, d.key,
			"it was deleted while its watch was broken, so its last state is not known and no DELETE rule has fired")
		return e, nil
	}
	e, err = plan.View.Evaluate(ctx, access.Trigger{Resource: d.origin.Resource, Object: d.last, Deleted: true}, plan.View.Live())
	plan.Report.Exceptions(d.key, e.ExceptionErrors, e.Sensitive)
	return e, err
}
