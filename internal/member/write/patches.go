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
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Patch is one that is wanted, and what earlier writes have taught of it. Unlike a whole object it keeps its body, so that
// all patches of an object can be put back in one write, with no evaluation.
type Patch struct {
	Body *patch.Patch
	// Plan, Source and Cause are as in its Order, and Sensitive and Audit as in its evaluation.
	Plan      *Plan
	Source    access.Source
	Cause     decide.Cause
	Sensitive bool
	Audit     map[string]string
	// WasInPlace is true once the object has had its fields, after which setting one again is a repair.
	WasInPlace bool
	Contest    *Contest
}

// AsPatch is for the order of a partial object.
func (o *Order) AsPatch() Patch {
	body := o.Plan.View.PatchOf(o.Evaluation, o.Desired)
	body.HoldBlanks = decide.BrakesInMember(o.Plan.Spec)
	return Patch{Body: body, Plan: o.Plan, Source: o.Source, Cause: o.Cause, Sensitive: o.Evaluation.Sensitive, Audit: o.Evaluation.Audit}
}

// PatchOrder asks for a patch to be put in place, and is then given the answer.
type PatchOrder struct {
	Patch
	// Alone is as in a patch.Patch.
	Alone bool

	Problem *health.Problem
	// HeldBack and Outdated are as in a patch.Result.
	HeldBack, Outdated bool
	// Outranked is true if an older patch has won one of its fields.
	Outranked bool
}

// Patches carries out some orders and removals with one write. All are of policies that act as this one does. That is
// conditional on the version that the first removal was judged on. It returns the object as it then is.
func (p *Plan) Patches(ctx context.Context, kind outputs.Kind, name types.NamespacedName, orders []*PatchOrder, removals []*Removal,
) (live *unstructured.Unstructured, err error) {
	watcher, err := p.Outputs.Open(ctx, kind)
	if err != nil {
		return nil, err
	}
	writer, err := p.View.PatchWriter(ctx, kind.Resource)
	var change patch.Change
	for _, r := range removals {
		withdrawal := patch.Withdrawal{Owner: r.Marks.Owner, ID: r.Key.Patch, Extent: patch.Nothing}
		switch {
		// What another patch keeps stays all the same. But an edited patch then keeps its share in that until it is written.
		case r.Decision.Action == decide.Delete, r.Keeper != "" && r.Plan.Leaving == "":
			withdrawal.Extent = patch.Fields
		case r.Decision.Action == decide.HandOver:
			withdrawal.Heir, err = r.Heir.View.Owner(), cmp.Or(err, r.Heir.prepare(ctx, kind))
		}
		live, change.Withdrawals = cmp.Or(live, r.Object), append(change.Withdrawals, withdrawal)
	}
	if err == nil && live == nil {
		live, err = watcher.Get(ctx, name)
	}
	if err == nil && live == nil { // The watch of triggers may be ahead, as when a new trigger patches itself.
		live, err = request.Get(ctx, p.View.Client(), kind.Resource, name)
	}
	if err != nil {
		return nil, err
	}
	var sent []*PatchOrder
	for _, order := range orders {
		if order.Problem = order.prepare(ctx, writer, kind, live); order.Problem == nil {
			body := *order.Body
			body.Alone = order.Alone
			sent, change.Patches = append(sent, order), append(change.Patches, &body)
		}
	}
	if !p.InForce() || slices.ContainsFunc(removals, func(r *Removal) bool { return !r.Plan.InForce() }) {
		return nil, health.ErrSuperseded
	}
	report, err := writer.Write(ctx, downstream.Key{Resource: kind.Resource.GroupResource(), Name: name}, change, live)
	if err != nil {
		return nil, err
	}
	if report.After != nil {
		watcher.Observe(report.After)
	}
	for i, order := range sent {
		order.conclude(ctx, report, report.Results[i])
	}
	for i, r := range removals {
		switch r.Err = report.Withdrawn[i]; {
		case errors.Is(r.Err, patch.ErrAwaitsPatch): // The patch that follows it is about to be evaluated again.
			r.Err = strays.ErrDoubt
		case r.Err == nil && report.Written():
			r.tell(report.After)
		}
	}
	return report.After, nil
}

// prepare returns a problem if the patch must be left out of this write.
func (o *PatchOrder) prepare(ctx context.Context, writer patch.Writer, kind outputs.Kind, live *unstructured.Unstructured) *health.Problem {
	if err := o.Plan.prepare(ctx, kind); err != nil {
		return health.Explain(err, o.Sensitive)
	}
	if !o.Plan.InForce() {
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
	key := o.Body.Key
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
		stored := Change{
			Key: key, Before: report.Before, After: report.After, Desired: engine.Desired{Object: o.Body.Fields, Taint: o.Body.Taint},
			trigger: o.Body.Entry.Trigger.Key(), cause: o.Cause, sensitive: o.Sensitive, repair: o.WasInPlace && result.Undone && len(result.Dropped) == 0,
		}
		o.Plan.record(stored)
		o.Plan.announce(stored.trigger, []string{"updated " + key.String()}, o.Audit)
		if stored.repair {
			o.Contest = o.Plan.repaired(o.Contest, stored)
		}
	}
	switch {
	case len(result.Dropped) > 0:
		incomplete := downstream.IncompleteError{Key: key.Whole()}
		for _, path := range result.Dropped {
			incomplete.Fields = append(incomplete.Fields, path.String())
		}
		o.Problem = health.New(v1.ReasonIncomplete, health.WithBackoff, incomplete.Explain(o.Sensitive))
	case result.Conflict != nil:
		o.Outranked, o.Problem = true, health.New(v1.ReasonConflict, retryOf(o.Body.Entry.OneShot), result.Conflict.Error())
	default:
		o.WasInPlace, o.Problem = true, o.Contest.Lingering(key, time.Now())
	}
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
	return health.Waiting(retryOf(o.Body.Entry.OneShot), key.String()+", which is to be patched and is never created")
}

// retryOf is for a problem that ends when its object changes. Only a synchronized policy acts on such an event.
func retryOf(oneShot bool) health.Retry {
	if oneShot {
		return health.WithBackoff
	}
	return health.OnEvent
}

// patchOnce carries out the order for a patch of a trigger that is served once.
func (o *Order) patchOnce(ctx context.Context) Result {
	order := &PatchOrder{Patch: o.AsPatch(), Alone: true}
	order.Body.Base = 0 // It is served as the trigger was when its event came, and is not evaluated again.
	_, err := o.Plan.Patches(ctx, outputs.KindOf(o.Desired), o.Key().Name, []*PatchOrder{order}, nil)
	return Result{Problem: cmp.Or(order.Problem, health.Explain(err, order.Sensitive))}
}
