package member

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/internal/member/write"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// healingSeparation keeps failures that heal one by one from each retrying all the others.
const healingSeparation = 5 * time.Second

// evaluation is one run of the reconciler of triggers.
type evaluation struct {
	a       *Assignment
	trigger *triggers.Trigger
	run     triggers.Run
	plan    *write.Plan
	reader  access.Source

	// assess sets these. contents are the decide.ContentOf each of the objects that were found.
	presence presence
	found    access.Assessment
	contents []uint64
}

// presence says whether a trigger's origin still has it.
type presence uint8

const (
	present presence = iota
	gone
	// outOfSight triggers were served once, and have left the origin's selector. They may come back.
	outOfSight
)

// evaluate replaces the wishes of one trigger.
//
// It then reconciles the objects concerned, in the order in which the policy gives them. So no body has to be kept in the
// table for long, and evaluations cannot run ahead of the writes.
func (a *Assignment) evaluate(t *triggers.Trigger) {
	run, exists := a.triggers.Begin(a.plan.View, t)
	if !exists {
		return
	}
	queued := a.flow.HorizonsOf(&t.Task).All
	due := queued.Earlier(queue.Now()) // A retry counts only once it has entered wishes. Until then its problem is reported.
	e := &evaluation{a: a, trigger: t, run: run, plan: a.plan, reader: a.sources.NewReader(a.plan.View, &t.Dependent)}
	ctx, reservation := access.Reserve(a.ctx)
	defer reservation.Release()
	a.sources.Reread(&t.Dependent)
	err := a.attempt(func() error { return e.assess(ctx) })

	problem := health.Explain(err, e.found.Sensitive)
	_, isThere := a.triggers.OriginOf(t.Key).Find(t.Key.Name)
	switch {
	case !e.plan.InForce() || !t.Current(run) || e.presence != present && isThere:
		a.flow.Stall(&t.Task, due, 0)
		return
	case problem.Pending():
		a.flow.Stall(&t.Task, due, problem.Pause)
		return
	case e.presence != present:
		a.triggers.Dismiss(t, e.presence == outOfSight && !a.plan.Synchronized())
	default:
		problem = e.enter(problem)
	}
	a.flow.Advance(&t.Task, queue.Write, due)
	orders := e.writeWishes(due)
	if write.Announce(orders) && !queued.Clear() {
		metrics.Latency.Observe(time.Since(time.Time(due)).Seconds())
	}
	e.finish(orders, problem, due)
}

// assess finds out what the trigger wants.
func (e *evaluation) assess(ctx context.Context) error {
	run, view := e.run, e.plan.View
	e.found.Standing = decide.TakeUp(run.State, decide.Failing) // It stays so if it cannot even be assessed.
	trigger, err := e.fetch(ctx)
	if err != nil || e.presence != present || run.Settled {
		return err
	}
	metrics.Evaluations.Inc()
	found, err := view.Assess(ctx, trigger, access.Past{State: run.State, Seed: run.Seed, Ours: e.ours}, e.reader)
	e.plan.Report.Exceptions(run.Key, found.ExceptionErrors, found.Sensitive)
	switch {
	case found.Standing == decide.ServedOnce: // Status names a skipped kind for as long as it is missing.
		err = found.LacksKind
	case found.Standing == decide.Wanting && run.LedgerFull:
		found.Standing, err = decide.Failing, triggers.ErrLedgerFull
	}
	for _, desired := range found.Objects {
		e.contents = append(e.contents, decide.ContentOf(desired))
		if found.Writes(desired) { // The decision for the object needs the index of its kind. Its write meets any error again.
			_, _ = e.plan.Outputs.Open(ctx, outputs.KindOf(desired))
		}
	}
	e.found = found
	return err
}

// fetch returns the trigger's object, or sets the presence if its origin no longer has it.
func (e *evaluation) fetch(ctx context.Context) (access.Trigger, error) {
	origin, name := e.run.Origin, e.run.Key.Name
	if origin == nil { // The policy may come to have its kind again, or stay after all.
		e.presence = outOfSight
		return access.Trigger{}, nil
	}
	trigger, found, err := origin.Fetch(ctx, name, e.run.UID)
	if found || err != nil {
		return trigger, err
	}
	var exists bool
	if e.run.WasServed && !e.plan.Synchronized() {
		exists, err = origin.Exists(ctx, name, e.run.UID)
	}
	switch {
	case exists:
		e.presence = outOfSight
	case err == nil:
		e.presence = gone
	}
	return trigger, err
}

// ours is as in an access.Past.
func (e *evaluation) ours(ctx context.Context, desired engine.Desired) (*unstructured.Unstructured, error) {
	name := downstream.NameOf(desired.Object)
	watcher, err := e.plan.Outputs.Open(ctx, outputs.KindOf(desired))
	if err != nil || desired.Patch != 0 && !index.Patched(watcher.Entry(name)) {
		return nil, err
	}
	return watcher.Get(ctx, name)
}

// enter records how the evaluation of a trigger that is present has gone, given its error. It returns the trigger's problem.
func (e *evaluation) enter(problem *health.Problem) *health.Problem {
	a, t, trouble := e.a, e.trigger, triggers.Trouble{Problem: problem}
	a.triggers.Evaluated(t, &e.found)
	if t.Standing == decide.Wanting {
		trouble.Problem = health.Incomplete(&e.found.Evaluation)
		trouble.LacksSource = trouble.Problem != nil && e.found.Failed == nil
	}
	if isNews := a.setTrouble(t, downstream.Key{}, trouble); isNews && (trouble.Problem.Lasts() || trouble.LacksSource) {
		e.plan.TellOfFailure(e.run, trouble.Problem)
	}
	return trouble.Problem
}

// setTrouble is the table's SetTrouble, and also reports the problem. It says whether that is news to a tenant.
func (a *Assignment) setTrouble(t *triggers.Trigger, key downstream.Key, trouble triggers.Trouble) (isNews bool) {
	before, retry := a.triggers.SetTrouble(t, key, trouble)
	if retry > 0 && a.preview == nil {
		a.flow.AddAfter(&t.Task, queue.Backlog, retry)
	}
	switch problem := trouble.Problem; {
	case problem == nil && before != nil && before.Retry != health.OnEvent && time.Since(a.retried) > healingSeparation:
		a.retryAll() // Whatever has healed it, such as a grant, has probably healed the others too.
	case problem != nil && t.Standing.TakenUp() && !a.plan.Skips(problem) && trouble.Refusal != decide.Superseded:
		a.report.Problem(t.Key, problem, before)
		return problem.IsNewsAfter(before)
	}
	return false
}

// noteWrite records how the write of an object or a patch has gone, unless its trigger has ceased to want it meanwhile.
func (a *Assignment) noteWrite(trigger *decide.Trigger, key downstream.Key, desired *unstructured.Unstructured, result write.Result) {
	trouble := triggers.Trouble{Problem: result.Problem, Refusal: result.Refusal}
	if t := a.triggers.Find(trigger.Key); t != nil && (trigger.Standing == decide.Wanting || result.Problem == nil) && a.setTrouble(t, key, trouble) {
		a.plan.TellOfRefusal(desired, trouble.Problem)
	}
}

// finish ends the run, once its objects have been reconciled.
func (e *evaluation) finish(orders []*write.Order, problem *health.Problem, due queue.Horizon) {
	a, t, synchronized := e.a, e.trigger, e.plan.Synchronized()
	a.noteEvaluation(t.Key, due)
	if a.preview != nil && e.presence == present && !e.run.Settled {
		a.preview.keep(t, e.found)
	}
	if !synchronized && slices.ContainsFunc(orders, func(o *write.Order) bool { return o.Result.Problem.Pending() }) {
		a.flow.Stall(&t.Task, due, time.Second)
		return
	}
	// Serving a one-shot trigger again for a skipped kind would bring back the objects that someone has deleted.
	served := !t.WritesFail() && (problem == nil || !synchronized && problem.ServedTheRest)
	a.triggers.Finish(t, e.run, served, synchronized)
	if t.Standing == decide.ServedOnce {
		e.writeWishes(due) // It has none left.
	}
	a.sources.DropUnread(&t.Dependent, e.presence != present || !t.FollowsSources())
}
