package member

import (
	"cmp"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// applyAll writes what the evaluation wants. One object's failure does not hold up the others.
func (r *run) applyAll() error {
	objects, oneShot := r.evaluation.Objects, r.evaluation.Marks.OneShot
	if !oneShot {
		r.setClaims(r.t, objects)
	}
	var first *problem
	for i, desired := range objects {
		c := &claim{key: downstream.KeyOf(desired), resource: desired.Resource.GroupVersionResource}
		if !oneShot {
			if c = r.t.claims[i]; c.winner() != r.t {
				continue
			}
		}
		err := r.apply(desired, c)
		if err == nil {
			err = r.awaitTermination(c)
		}
		if errors.Is(err, errSuperseded) {
			return err
		}
		// Of several problems, one that calls for a retry is the one to keep.
		if problem := explain(err, r.evaluation.Sensitive); problem != nil && (first == nil || problem.transient && !first.transient) {
			first = problem
		}
	}
	if first == nil {
		return nil
	}
	first.incomplete = true
	return first
}

func (r *run) apply(desired engine.Desired, c *claim) error {
	out, err := r.watchOutput(r.plan, c.resource)
	if err != nil {
		return err
	}
	e, marks := out.watcher.Entry(c.key.Name), r.evaluation.Marks
	wasShared := e != nil && e.Summary.owner == r.owner && e.Summary.shared
	marks.Shared = !marks.OneShot && (wasShared || len(c.claimants) > 1)
	wanted := downstream.Mark(desired, marks)

	if e != nil {
		if memory, asWanted := r.writer.Recall(wanted, e.Summary.content, c.memory); asWanted {
			c.memory = memory
			r.cancelReplacement(c)
			return c.contest.lingering(c.key, time.Now())
		}
	}
	if wasShared && !marks.OneShot && !r.setup.loaded {
		r.deferred = append(r.deferred, r.t) // an older claimant may not have been evaluated yet
		return nil
	}
	if err := r.record(out); err != nil {
		return err
	}
	var live *unstructured.Unstructured
	repair := c.memory.Wanted == wanted.Content
	if changed := c.memory.Wanted != 0 && !repair; changed && e != nil && e.Summary.owner == r.owner && e.Summary.plain {
		live = r.writer.StandIn(wanted, e.UID, e.ResourceVersion)
	}
	if live == nil {
		if r.unlocked(func() { live, err = out.watcher.Get(r.ctx, c.key.Name) }); err != nil {
			return err
		}
	}
	if repair {
		if err := c.contest.hold(c.key, live, time.Now()); err != nil {
			return err
		}
	}
	return r.write(wanted, live, out, c, repair)
}

func (r *run) write(wanted *downstream.Wanted, live *unstructured.Unstructured, out *output, c *claim, repair bool) (err error) {
	if !r.active(r.plan) {
		return errSuperseded
	}
	var outcome downstream.Outcome
	var unknown string
	memory := c.memory
	r.unlocked(func() {
		ctx := request.OnUnknownField(r.ctx, func(warning string) { unknown = cmp.Or(unknown, warning) })
		if outcome, err = r.writer.Sync(ctx, wanted, live, memory); err == nil && outcome.Written() {
			out.watcher.Observe(outcome.After)
		}
	})
	if len(c.claimants) > 0 && c.winner() != r.t { // an older trigger has claimed it meanwhile
		r.mark(c.winner(), causeClaims)
	}
	if err != nil {
		c.memory.Live = 0 // whatever happens to it next is worth a look
		return r.refused(c, err)
	}
	c.memory = outcome.Memory
	r.cancelReplacement(c)
	if outcome.Incomplete != nil {
		defer func() {
			if err == nil {
				err = &problem{reason: v1.ReasonIncomplete, message: clip(outcome.Incomplete.Explain(r.evaluation.Sensitive)), transient: true}
			}
		}()
	}
	if !outcome.Written() {
		return c.contest.lingering(c.key, time.Now())
	}
	verb, counter := "updated ", metrics.Updates
	if outcome.Before == nil {
		verb, counter = "created ", metrics.Creates
	}
	counter.Inc()
	r.log.V(1).Info("Wrote downstream", "object", c.key.String(), "repair", repair)
	r.written = append(r.written, verb+c.key.String())
	if unknown != "" {
		if r.evaluation.Sensitive {
			unknown = "unknown field (withheld: its name may hold a Secret's value)"
		}
		r.event(corev1.EventTypeWarning, v1.ReasonUnknownField, wanted.Marks.Trigger.Key(), clip(c.key.String()+": the API server dropped the "+unknown))
	}
	if repair && !outcome.Completed {
		return r.repaired(c, outcome)
	}
	return nil
}

// awaitTermination reports an object that a finalizer keeps from being deleted and made anew.
func (r *run) awaitTermination(c *claim) (err error) {
	if e := r.entryOf(c.resource, c.key.Name); e == nil || !e.Summary.terminating {
		return nil
	}
	if name := c.key.Name.Namespace; name != "" {
		var namespace *unstructured.Unstructured
		if r.unlocked(func() { namespace, err = r.source.Namespace(r.ctx, name) }); namespace == nil || namespace.GetDeletionTimestamp() != nil {
			return err
		}
	}
	problem := waiting("the finalizers of " + c.key.String() + ", which was deleted")
	problem.transient = r.evaluation.Marks.OneShot // only a claim is told when it has gone
	return problem
}

// refused works out what a failed write waits for, and makes the trigger depend on that.
func (r *run) refused(c *claim, err error) error {
	_, conflict := errors.AsType[*downstream.ConflictError](err)
	immutable, _ := errors.AsType[*downstream.ImmutableError](err)
	namespace := c.key.Name.Namespace
	terminating := apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
	switch {
	case conflict:
		var holders []*unstructured.Unstructured
		var failure error
		r.unlocked(func() {
			holders, failure = r.source.Read(r.ctx, engine.Read{Resource: c.resource, Namespace: namespace, Name: c.key.Name.Name})
		})
		problem := explain(err, false)
		problem.transient = failure != nil || len(holders) == 0
		return problem
	case immutable != nil && immutable.Replaceable && !r.evaluation.Marks.OneShot && !r.Spares(c.key.Resource):
		if !r.noteReplacement(c, r.t.blame) {
			return &problem{reason: v1.ReasonProgressing, transient: true} // the watch has yet to show it as ours
		}
		return nil
	case terminating || namespace != "" && request.Gone(err, namespace):
		var current *unstructured.Unstructured
		var failure error
		r.unlocked(func() { current, failure = r.source.Namespace(r.ctx, namespace) })
		// An object in a namespace that is going is no longer wanted by anyone.
		ending := current != nil && current.GetDeletionTimestamp() != nil
		if inside := r.evaluation.Marks.Trigger.Namespace == namespace || r.t == nil; terminating && (ending || inside) || inside && current == nil {
			return failure
		}
		problem := waiting("namespace " + namespace)
		problem.transient = failure != nil || current != nil
		return problem
	}
	return err
}
