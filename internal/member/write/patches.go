package write

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/plan"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Patch is one that is wanted, and what earlier writes have taught of it. Unlike a whole object it keeps its body, so that
// all patches of an object can be put back in one write, with no evaluation.
type Patch struct {
	Body *patch.Patch
	// Sensitive and Audit are as in its evaluation, and Cause as in an Order.
	Sensitive bool
	Audit     map[string]string
	Cause     decide.Cause
	// WasInPlace is true once the object has had its fields, after which setting one again is a repair.
	WasInPlace bool
	Contest    *Contest
}

// NewPatch returns one of an evaluation's partial objects as a Patch.
func NewPatch(p *plan.Plan, e *access.Evaluation, desired engine.Desired, cause decide.Cause) Patch {
	body := p.View.PatchOf(e, desired)
	body.HoldBlanks = decide.BrakesInMember(p.Spec)
	return Patch{Body: body, Sensitive: e.Sensitive, Audit: e.Audit, Cause: cause}
}

// PatchOrder asks for a patch to be put in place, and is then given the answer.
type PatchOrder struct {
	Patch
	Worker Worker
	// Source is as in an Order, and Alone as in a patch.Patch.
	Source access.Source
	Alone  bool

	Problem *health.Problem
	// HeldBack and Outdated are as in a patch.Result.
	HeldBack, Outdated bool
}

// Patches carries out some orders and removals with one write. All are of policies that act as this one does.
// live is the object that the removals were judged on, or nil if there are none. It returns the object as it then is, and
// sets the Err of each removal.
func (w Worker) Patches(ctx context.Context, kind outputs.Kind, name types.NamespacedName, orders []*PatchOrder, removals []*StrayOrder,
	live *unstructured.Unstructured,
) (after *unstructured.Unstructured) {
	var err error
	if problem := w.Report.Survive(func() { after, err = w.patch(ctx, kind, name, orders, removals, live) }); problem != nil {
		err = problem
	}
	if err == nil {
		return after
	}
	for _, order := range orders {
		order.Problem = cmp.Or(order.Problem, health.Explain(err, order.Sensitive))
	}
	for i := range removals {
		removals[i].Err = asDoubt(err, live)
	}
	return nil
}

func (w Worker) patch(ctx context.Context, kind outputs.Kind, name types.NamespacedName, orders []*PatchOrder, removals []*StrayOrder,
	live *unstructured.Unstructured,
) (*unstructured.Unstructured, error) {
	watcher, err := w.Outputs.Open(ctx, kind)
	if err != nil {
		return nil, err
	}
	writer, err := w.Plan.View.PatchWriter(ctx, kind.Resource)
	if err != nil {
		return nil, err
	}
	withdrawals, err := withdrawalsOf(ctx, kind, removals)
	if err == nil && live == nil {
		live, err = watcher.Get(ctx, name)
	}
	if err != nil {
		return nil, err
	}
	key, change := downstream.Key{Resource: kind.Resource.GroupResource(), Name: name}, patch.Change{Withdrawals: withdrawals}
	var sent []*PatchOrder
	for _, order := range orders {
		if order.Problem = order.prepare(ctx, writer, kind, live); order.Problem == nil {
			body := *order.Body
			body.Alone = order.Alone
			sent, change.Patches = append(sent, order), append(change.Patches, &body)
		}
	}
	if !w.Plan.InForce() || slices.ContainsFunc(removals, func(r *StrayOrder) bool { return !r.Worker.Plan.InForce() }) {
		return nil, health.ErrSuperseded
	}
	report, err := writer.Write(ctx, key, change, live)
	if err != nil {
		return nil, err
	}
	if report.After != nil {
		watcher.Observe(report.After)
	}
	for i, order := range sent {
		order.conclude(ctx, report, report.Results[i])
	}
	for i := range removals {
		switch err := report.Withdrawn[i]; {
		case errors.Is(err, patch.ErrAwaitsPatch): // The patch that follows it is about to be evaluated again.
			removals[i].Err = strays.ErrDoubt
		case err != nil:
			removals[i].Err = err
		case report.Written():
			removals[i].Worker.tellOfRemoval(removals[i], live)
		}
	}
	return report.After, nil
}

func withdrawalsOf(ctx context.Context, kind outputs.Kind, removals []*StrayOrder) (withdrawals []patch.Withdrawal, err error) {
	for _, r := range removals {
		if r.Decision.Action == decide.HandOver {
			err = cmp.Or(err, r.Heir.prepare(ctx, kind))
		}
		withdrawals = append(withdrawals, r.Withdrawal())
	}
	return withdrawals, err
}

// Withdrawal returns what carries out the decision on a patch.
func (r *StrayOrder) Withdrawal() patch.Withdrawal {
	withdrawal := patch.Withdrawal{Owner: r.Marks.Owner, ID: r.Key.Patch, Extent: patch.Nothing}
	switch r.Decision.Action {
	case decide.Delete:
		withdrawal.Extent = patch.Fields
	case decide.HandOver:
		withdrawal.Heir = r.Heir.Plan.View.Owner()
	}
	return withdrawal
}

// prepare returns a problem if the patch must be left out of this write.
func (o *PatchOrder) prepare(ctx context.Context, writer patch.Writer, kind outputs.Kind, live *unstructured.Unstructured) *health.Problem {
	if err := o.Worker.prepare(ctx, kind); err != nil {
		return health.Explain(err, o.Sensitive)
	}
	if !o.Worker.Plan.InForce() {
		return health.Explain(health.ErrSuperseded, false)
	}
	if o.Contest == nil || live == nil || !writer.Plan(o.Body.Key, patch.Change{Patches: []*patch.Patch{o.Body}}, live).Results[0].Undone {
		return nil
	}
	o.Contest = o.Contest.Undone(live, time.Now())
	return o.Contest.Pause(o.Body.Key, time.Now())
}

// conclude answers the order from the report on its write.
func (o *PatchOrder) conclude(ctx context.Context, report patch.Report, result patch.Result) {
	key, oneShot := o.Body.Key, o.Body.Entry.OneShot
	if report.After == nil {
		o.WasInPlace, o.Problem = false, o.awaitObject(ctx) // Patching a new object is no repair.
		return
	}
	o.HeldBack, o.Outdated = result.HeldBack, result.Outdated
	if result.Err != nil || o.HeldBack || o.Outdated {
		o.Problem = health.Explain(result.Err, o.Sensitive)
		return
	}
	if report.Written() && len(result.Changed) > 0 {
		stored := change{key, o.Body.Entry.Trigger.Key(), o.Cause, o.Sensitive, report.Before, report.After, o.WasInPlace && result.Undone && len(result.Dropped) == 0}
		o.Worker.record(stored)
		o.Worker.Announce(stored.trigger, []string{"updated " + key.String()}, o.Audit)
		if stored.repair {
			o.Contest = o.Worker.repaired(o.Contest, stored)
		}
	}
	if o.Problem = ProblemOf(key, result, o.Sensitive, oneShot); o.Problem == nil {
		o.WasInPlace, o.Problem = true, o.Contest.Lingering(key, time.Now())
	}
}

// ProblemOf returns what has kept some or all of a patch out of its object, or nil.
func ProblemOf(key downstream.Key, result patch.Result, sensitive, oneShot bool) *health.Problem {
	switch {
	case result.Err != nil:
		return health.Explain(result.Err, sensitive)
	case len(result.Dropped) > 0:
		incomplete := downstream.IncompleteError{Key: key.Whole()}
		for _, path := range result.Dropped {
			incomplete.Fields = append(incomplete.Fields, path.String())
		}
		return health.New(v1.ReasonIncomplete, health.WithBackoff, incomplete.Explain(sensitive))
	case result.Conflict != nil:
		return health.New(v1.ReasonConflict, retryOf(oneShot), result.Conflict.Error())
	}
	return nil
}

// awaitObject reports an object that is yet to appear, unless its namespace is going.
func (o *PatchOrder) awaitObject(ctx context.Context) *health.Problem {
	key := o.Body.Key.Whole()
	if key.Name.Namespace != "" {
		namespace, err := o.Source.Namespace(ctx, key.Name.Namespace)
		if err != nil || namespace != nil && namespace.GetDeletionTimestamp() != nil {
			return health.Explain(err, o.Sensitive)
		}
	}
	return health.WaitingToPatch(retryOf(o.Body.Entry.OneShot), key)
}

// retryOf is for a problem that ends when its object changes. Only a synchronized policy acts on such an event.
func retryOf(oneShot bool) health.Retry {
	if oneShot {
		return health.WithBackoff
	}
	return health.OnEvent
}

// Once carries out an order of a trigger that is served once, be it for a whole object or a patch.
func (w Worker) Once(ctx context.Context, order Order) Result {
	if order.Desired.Patch == 0 {
		return w.Object(ctx, order)
	}
	p := &PatchOrder{Patch: NewPatch(w.Plan, order.Evaluation, order.Desired, order.Cause), Worker: w, Source: order.Source, Alone: true}
	p.Body.Base = 0 // It is served as the trigger was when its event came, and is not evaluated again.
	w.Patches(ctx, order.kind(), order.key().Name, []*PatchOrder{p}, nil, nil)
	return Result{Problem: p.Problem}
}
