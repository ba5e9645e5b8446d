package member

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// errSuperseded ends a run whose plan or trigger has changed. Whatever changed it has queued another.
var errSuperseded = errors.New("superseded")

// run is one look at one trigger. Its methods are called with a.mu held.
type run struct {
	*Assignment
	*plan // the one it began under
	// t is nil for a deletion.
	t      *trigger
	source access.Source

	evaluation access.Evaluation
	written    []string
}

// serve is the one reconcile path.
func (a *Assignment) serve(p *plan, t *trigger) {
	if a.triggers[t.key] != t {
		return
	}
	causes, marked, events := t.causes, t.marked, t.events
	t.causes = 0
	if drifted := a.takeDrift(t); causes == causeDownstream && !drifted {
		a.scheduleRetry(t) // being queued has cancelled it
		return
	}
	t.blame |= causes
	reads := &reads{Assignment: a, plan: p, t: t}
	r := &run{Assignment: a, plan: p, t: t, source: reads}
	t.serving = true
	outcome, err := r.serve()
	t.serving = false
	reads.finish()

	if len(r.written) > 0 && causes != 0 {
		metrics.Latency.Observe(time.Since(marked).Seconds())
	}
	r.announce(t.key)
	if errors.Is(err, errSuperseded) || a.ctx.Err() != nil {
		t.causes |= causes | causeRetry
		a.loop.queue.addAfter(&t.task, time.Second)
		return
	}
	t.runs++
	a.sweep.wanted = true
	problem := explain(err, r.evaluation.Sensitive)
	a.ledgerOutdated = a.ledgerOutdated || t.debt != ledger.Served && t.matched && !problem.listing()
	if problem == nil {
		t.blame = 0
		if t.events == events && (t.debt == ledger.Owed || outcome == ledger.Served) {
			t.debt = cmp.Or(outcome, t.debt)
		}
	}
	if done := !p.synchronized() && t.debt == ledger.Served && problem == nil; done || a.triggers[t.key] != t {
		reads.forget()
	}
	a.conclude(t, problem)
}

// serve returns what becomes of the trigger's debt if there is no error.
func (r *run) serve() (ledger.Debt, error) {
	t := r.t
	trigger, found, err := r.fetch()
	switch {
	case err != nil:
		return ledger.None, err
	case !found:
		return ledger.None, nil
	}
	if t.ending = trigger.Ending(); t.ending {
		t.matched, t.exempt = false, false
		return ledger.Passed, nil
	}
	r.unlocked(func() { r.evaluation, err = r.Evaluate(r.ctx, trigger, r.source) })
	if !r.active(r.plan) {
		return ledger.None, errSuperseded
	}
	r.reportExceptions(t.key)
	e := &r.evaluation
	if !r.synchronized() && t.debt == ledger.Served && !errors.Is(err, watch.ErrListing) {
		// The ledger's mark covers this object. That means served only if it matches.
		if t.matched = e.Skipped == "" && e.ExemptBy == ""; !t.matched {
			t.debt = ledger.Passed
		}
		return ledger.None, nil
	}
	if t.exempt = e.ExemptBy != ""; err == nil && (t.exempt || e.Skipped != "") {
		if t.matched = false; !t.exempt {
			r.setClaims(t, nil)
		}
		return ledger.Passed, nil
	}
	if t.matched = t.takenUp || t.debt != ledger.None; !t.matched && err == nil {
		t.matched, err = r.servedBefore()
	}
	if err != nil || !t.matched {
		return ledger.None, err
	}
	if t.takenUp = true; t.debt == ledger.None {
		t.due, t.debt = r.loaded.Start.Unix(), ledger.Owed
	}
	if err := r.applyAll(); err != nil {
		return ledger.None, err
	}
	return ledger.Served, r.awaitSources()
}

// fetch returns the trigger, unless it is gone or there is nothing to do for it.
func (r *run) fetch() (trigger access.Trigger, found bool, err error) {
	t := r.t
	kind, watched := r.locateTrigger(r.plan, t.key)
	if watched && kind != nil {
		if r.unlocked(func() { err = kind.watcher.Wait(r.ctx) }); err != nil {
			return trigger, false, err
		}
	}
	if !watched || kind != nil && kind.watcher.Entry(t.key.Name) == nil {
		return trigger, false, r.dismiss(kind)
	}
	if !r.synchronized() {
		r.setClaims(t, nil)
		if t.debt == ledger.Served && t.runs > 0 && !t.problem.listing() || t.debt == ledger.None && !r.Adopts() {
			return trigger, false, nil
		}
	}
	if kind == nil {
		return trigger, true, nil
	}
	trigger.Resource = kind.resource
	r.unlocked(func() { trigger.Object, err = kind.watcher.Get(r.ctx, t.key.Name) })
	if err == nil && (trigger.Object == nil || trigger.Object.GetUID() != t.uid) {
		err = errSuperseded
	}
	return trigger, true, err
}

// dismiss forgets a trigger that is no longer in any index. Its downstreams become strays.
func (r *run) dismiss(kind *triggerKind) error {
	t := r.t
	if kind != nil && t.debt == ledger.Served && !r.synchronized() {
		uid := t.uid
		exists, err := r.stillExists(kind, t.key.Name, uid)
		if exists {
			r.departed[uid] = struct{}{}
		}
		if err != nil || t.causes != 0 {
			return cmp.Or(err, errSuperseded)
		}
	}
	r.setClaims(t, nil)
	delete(r.triggers, t.key)
	t.causes = 0
	return nil
}

func (r *run) servedBefore() (found bool, err error) {
	for _, desired := range r.evaluation.Objects {
		out, err := r.watchOutput(r.plan, desired.Resource.GroupVersionResource)
		if err != nil {
			return false, err
		}
		r.unlocked(func() {
			var ours *unstructured.Unstructured
			if ours, err = out.watcher.Get(r.ctx, downstream.NameOf(desired.Object)); err == nil {
				found, err = r.ServedBefore(r.ctx, &r.evaluation, desired, ours)
			}
		})
		if found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func (r *run) awaitSources() error {
	if r.evaluation.WaitsFor == "" {
		return nil
	}
	return waiting(r.evaluation.WaitsFor)
}

func (r *run) reportExceptions(trigger downstream.Key) {
	for name, err := range r.evaluation.ExceptionErrors {
		problem := v1.Problem{Member: r.Cluster.Name, Trigger: trigger.String(), Message: explain(err, r.evaluation.Sensitive).message}
		r.host.ExceptionFailed(name, problem.String())
	}
}

// announce records what a run generated, with its audit annotations.
func (r *run) announce(trigger downstream.Key) {
	if len(r.written) == 0 {
		return
	}
	message := words.Few(r.written)
	for _, key := range slices.Sorted(maps.Keys(r.evaluation.Audit)) {
		message += fmt.Sprintf("; %s=%s", key, r.evaluation.Audit[key])
	}
	r.event(corev1.EventTypeNormal, v1.ReasonGenerated, trigger, message)
}

func (a *Assignment) event(eventType, reason string, trigger downstream.Key, message string) {
	about := v1.Problem{Member: a.plan.Cluster.Name, Message: message}
	if trigger != (downstream.Key{}) {
		about.Trigger = trigger.String()
	}
	a.host.Event(eventType, reason, about.String())
}

// conclude records how a run ended, and arranges a retry if it failed.
func (a *Assignment) conclude(t *trigger, problem *problem) {
	old := t.problem
	t.problem = problem
	if t.unsettled && t.causes&unsettling == 0 && !problem.listing() {
		t.unsettled = false
		a.unsettled--
	}
	if old != nil {
		a.failing--
	}
	if problem == nil {
		// What healed one trigger, such as a grant, has probably healed the others.
		if t.failures = 0; old != nil && old.transient && !old.listing() && time.Since(a.retriedAll) > 5*time.Second {
			a.retryAll()
		}
		return
	}
	a.failing++
	t.failures++
	problem.retryAt = time.Now().Add(cmp.Or(problem.retryIn, backoff(t.failures, a.failing)))
	a.scheduleRetry(t)
	if (t.matched || t.debt != ledger.None) && !problem.listing() {
		a.report(t.key, problem, old)
	}
}

func (a *Assignment) scheduleRetry(t *trigger) {
	if t.problem != nil && t.problem.transient {
		a.loop.queue.addAfter(&t.task, time.Until(t.problem.retryAt))
	}
}
