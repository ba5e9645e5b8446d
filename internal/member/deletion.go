package member

import (
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

const (
	// maxDeletions bounds the last states that are kept, as they are while a policy is suspended.
	maxDeletions = 10_000
	// deletionTries covers about two minutes of failing requests.
	deletionTries = 20
)

// deletion is the task of serving a DELETE rule once.
type deletion struct {
	task
	kind     *triggerKind
	last     *unstructured.Unstructured
	failures int
}

func (d *deletion) key() downstream.Key {
	return downstream.Key{Resource: d.kind.resource.GroupResource(), Name: downstream.NameOf(d.last)}
}

func (a *Assignment) onDeletion(kind *triggerKind, last *unstructured.Unstructured) {
	d := &deletion{kind: kind, last: last}
	if len(a.deletions) == maxDeletions {
		a.event(corev1.EventTypeWarning, v1.ReasonDeletionMissed, d.key(), "too many deletions are waiting to be served")
		return
	}
	d.run = a.guarded(func(p *plan) { a.serveDeletion(p, d) })
	a.deletions[d] = struct{}{}
	a.loop.queue.add(&d.task, true)
}

// serveDeletion retries failed requests for a while. Anything else is an Event: the trigger is gone, and cannot change.
func (a *Assignment) serveDeletion(p *plan, d *deletion) {
	if _, waiting := a.deletions[d]; !waiting {
		return
	}
	r := &run{Assignment: a, plan: p, source: p.Live()}
	err := r.serveDeletion(d)
	r.announce(d.key())
	problem := explain(err, r.evaluation.Sensitive)
	passing := problem.listing() || problem != nil && problem.transient && problem.retryIn == 0
	if d.failures++; errors.Is(err, errSuperseded) || passing && d.failures < deletionTries {
		a.loop.queue.addAfter(&d.task, backoff(d.failures, len(a.deletions)))
		return
	}
	delete(a.deletions, d)
	if problem != nil {
		a.report(d.key(), problem)
	}
}

func (r *run) serveDeletion(d *deletion) (err error) {
	if r.removal != "" {
		return nil
	}
	if exists, err := r.stillExists(d.kind, downstream.NameOf(d.last), d.last.GetUID()); exists || err != nil {
		return err
	}
	r.unlocked(func() {
		r.evaluation, err = r.Evaluate(r.ctx, access.Trigger{Resource: d.kind.resource, Object: d.last, Deleted: true}, r.source)
	})
	if r.reportExceptions(d.key()); err != nil {
		return err
	}
	if err := r.applyAll(); err != nil {
		return err
	}
	return r.awaitSources()
}

// stillExists tells an object that left a watcher's label selector from one that was deleted, as the watch cannot.
func (r *run) stillExists(kind *triggerKind, name types.NamespacedName, uid types.UID) (exists bool, err error) {
	if kind.scope.Selector != "" {
		r.unlocked(func() {
			var live *unstructured.Unstructured
			live, err = request.Get(r.ctx, r.Client(), kind.resource.GroupVersionResource, name)
			exists = live != nil && live.GetUID() == uid
		})
	}
	return exists, err
}
