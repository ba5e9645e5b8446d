package member

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/sources"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/internal/member/write"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// evaluation is one run of the reconciler of triggers.
type evaluation struct {
	a       *Assignment
	trigger *triggers.Trigger
	run     triggers.Run
	worker  write.Worker
	reader  *sources.Reader[*triggers.Trigger]

	// The work sets these. contents are the decide.ContentOf each of the objects that were found.
	presence presence
	found    access.Assessment
	contents []uint64
	problem  *health.Problem
}

// presence says whether a trigger's origin still has it.
type presence uint8

const (
	present presence = iota
	gone
	// outOfSight triggers were served once, and have left the origin's selector. They may come back.
	outOfSight
)

// evaluate replaces the wishes of one trigger. A panic in its work fails this run of this trigger, and nothing else.
//
// The same worker then reconciles the objects concerned, in the order in which the policy gives them. So no body has to
// be kept in the table, and evaluations cannot run ahead of the writes.
func (a *Assignment) evaluate(t *triggers.Trigger) {
	e, exists := &evaluation{a: a, trigger: t}, false
	a.locked(func() {
		e.run, exists = a.triggers.Begin(a.plan.View, t)
		e.worker, e.reader = a.worker(), a.sources.NewReader(a.plan.View, &t.Dependent)
	})
	if !exists {
		return
	}
	ctx, reservation := access.Reserve(a.ctx)
	defer reservation.Release()
	if problem := a.report.Survive(func() { e.assess(ctx) }); problem != nil {
		e.fail(problem)
	}
	var offers []*offer
	var committed bool
	a.locked(func() { offers, committed = e.commit() })
	for _, offer := range offers {
		a.loop.reconcile(offer.object, offer)
	}
	if announce(e.worker, &e.found.Evaluation, offers) && !e.run.IsRetry {
		metrics.Latency.Observe(time.Since(time.Time(e.run.Since)).Seconds())
	}
	if committed {
		a.locked(func() { e.finish(offers) })
	}
}

// assess finds out what the trigger wants.
func (e *evaluation) assess(ctx context.Context) {
	run, view := e.run, e.worker.Plan.View
	trigger, err := e.fetch(ctx)
	switch {
	case err != nil:
		e.fail(err)
		return
	case e.presence != present:
		return
	case run.Settled:
		e.found.Standing = decide.ServedOnce
		return
	}
	metrics.Evaluations.Inc()
	e.found, err = view.Assess(ctx, trigger, access.Past{State: run.State, Seed: run.Seed, Ours: e.ours}, e.reader)
	e.worker.Report.Exceptions(run.Key, e.found.ExceptionErrors, e.found.Sensitive)
	switch {
	case e.found.Standing == decide.ServedOnce: // Status names a skipped kind for as long as it is missing.
		err = e.found.LacksKind
	case e.found.Standing == decide.Wanting && run.LedgerFull:
		e.found.Standing, err = decide.Failing, triggers.ErrLedgerFull
	}
	e.problem = health.Explain(err, e.found.Sensitive)
	for _, desired := range e.found.Objects {
		e.contents = append(e.contents, decide.ContentOf(desired))
		if e.found.Standing == decide.Wanting && e.found.ExemptionOf(desired) == "" {
			// The decision for the object needs the index of its kind. Its write meets any error again.
			_, _ = e.worker.Outputs.Open(ctx, kindOf(desired))
		}
	}
}

// fetch returns the trigger's object, or sets the presence if its origin no longer has it.
func (e *evaluation) fetch(ctx context.Context) (trigger access.Trigger, err error) {
	origin, name := e.run.Origin, e.run.Key.Name
	if origin == nil { // The policy may come to have its kind again, or stay after all.
		e.presence = outOfSight
		return trigger, nil
	}
	if err := origin.Wait(ctx); err != nil {
		return trigger, err
	}
	if _, found := origin.Find(name); found {
		if e.run.Settled {
			return trigger, nil
		}
		return origin.Fetch(ctx, name, e.run.UID)
	}
	var exists bool
	if e.run.WasServed && !e.worker.Plan.View.Synchronized() {
		exists, err = origin.Exists(ctx, name, e.run.UID)
	}
	if e.presence = gone; exists {
		e.presence = outOfSight
	}
	return trigger, err
}

// fail is for a trigger that could not even be assessed.
func (e *evaluation) fail(err error) {
	e.presence, e.problem = present, health.Explain(err, false)
	e.found, e.contents = access.Assessment{Standing: decide.TakeUp(e.run.State, decide.Failing)}, nil
}

// ours is as in an access.Past.
func (e *evaluation) ours(ctx context.Context, desired engine.Desired) (*unstructured.Unstructured, error) {
	name := downstream.NameOf(desired.Object)
	watcher, err := e.worker.Outputs.Open(ctx, kindOf(desired))
	if err != nil || desired.Patch != 0 && !index.Patched(watcher.Entry(name)) {
		return nil, err
	}
	return watcher.Get(ctx, name)
}

func kindOf(desired engine.Desired) outputs.Kind {
	return outputs.Kind{Resource: desired.Resource.GroupVersionResource, Patched: desired.Patch != 0}
}

// commit enters what the evaluation has found, and returns the objects that are to be reconciled for it. It reports false
// if the run has ended already.
func (e *evaluation) commit() (offers []*offer, goesOn bool) {
	a, t := e.a, e.trigger
	cameBack := e.presence != present && a.origins.Has(t.Key)
	switch {
	case !e.worker.Plan.InForce() || !t.Current(e.run) || cameBack:
		a.triggers.Abandon(t, e.run, 0)
		return nil, false
	case e.problem.Pending():
		a.triggers.Abandon(t, e.run, e.problem.Pause)
		return nil, false
	case e.presence != present:
		a.triggers.Dismiss(t, e.presence == outOfSight && !a.plan.View.Synchronized())
		a.sources.Forget(&t.Dependent)
		a.review.noteEvaluation(t.Key, e.run.Since)
		return e.replaceWishes(), false
	}
	a.triggers.Evaluated(t, e.run, &e.found)
	problem, lacksSource := e.problem, false
	if t.Standing == decide.Wanting {
		problem = health.Incomplete(&e.found.Evaluation)
		lacksSource = problem != nil && e.found.Failed == nil
	}
	before := a.triggers.SetProblem(t, problem, lacksSource)
	switch e.problem = problem; {
	case problem == nil:
		a.noteHealed(before)
	case t.Standing.TakenUp() && !a.plan.Skips(problem):
		a.report.Problem(t.Key, problem, before)
		if problem.IsNewsAfter(before) && (problem.Lasts() || lacksSource) {
			e.worker.TellOfFailure(e.run, problem)
		}
	}
	e.reader.Commit()
	return e.replaceWishes(), true
}

// finish ends the run, once its objects have been reconciled.
func (e *evaluation) finish(offers []*offer) {
	a, t, synchronized := e.a, e.trigger, e.worker.Plan.View.Synchronized()
	a.review.noteEvaluation(t.Key, e.run.Since)
	for _, offer := range offers {
		if offer.once && offer.result.Problem.Pending() {
			a.triggers.Abandon(t, e.run, time.Second)
			return
		}
	}
	// Serving a one-shot trigger again for a skipped kind would bring back the objects that someone has deleted.
	served := a.failures.problemOf(&t.Trigger) == nil && (e.problem == nil || !synchronized && e.problem.ServedTheRest)
	a.triggers.Finish(t, e.run, served, synchronized)
	if t.Standing == decide.ServedOnce {
		e.found.Objects = nil
		for _, offer := range e.replaceWishes() {
			a.loop.table.enqueueAll(offer.object)
		}
	}
	if t.Standing == decide.ServedOnce || t.Standing == decide.ExemptAndFailing {
		a.sources.Forget(&t.Dependent)
	}
}

// announce records what the offers have generated, and reports whether that is anything.
func announce(w write.Worker, e *access.Evaluation, offers []*offer) bool {
	var changes []string
	for _, offer := range offers {
		switch offer.result.Effect {
		case write.Created:
			changes = append(changes, "created "+downstream.KeyOf(offer.order.Desired).String())
		case write.Updated:
			changes = append(changes, "updated "+downstream.KeyOf(offer.order.Desired).String())
		}
	}
	if len(changes) > 0 {
		w.Announce(e.Marks.Trigger.Key(), changes, e.Audit)
	}
	return len(changes) > 0
}
