package access

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Past is what is known of a trigger from before its evaluation.
type Past struct {
	State ledger.State
	// Seed is that of the trigger's last Evaluation, so that an object which was deleted comes back with the same values.
	Seed *Seed
	// Ours returns the hub's downstream in a wanted object's place, or nil. For a patch it returns the object if that has any.
	Ours func(context.Context, engine.Desired) (*unstructured.Unstructured, error)
}

// Assessment is what a policy makes of a trigger. The Objects of an Exempt one are those that it would otherwise want.
type Assessment struct {
	Evaluation
	Standing decide.Standing
	// Older is true if it matches a policy that observes or does not synchronize, and is passed over because it was there first.
	Older bool
}

// Writes reports whether one of the Objects is to be written.
func (a *Assessment) Writes(desired engine.Desired) bool {
	return a.Standing == decide.Wanting && a.ExemptionOf(desired) == ""
}

// Assess evaluates the policy for a trigger, and decides whether that is taken up. With an error the trigger is Failing,
// ExemptAndFailing or NotTakenUp, or still Unevaluated if the error is watch.ErrListing.
func (v *View) Assess(ctx context.Context, trigger Trigger, past Past, source Source) (Assessment, error) {
	r := newEvaluator(v, trigger, source)
	r.seed = ptr.Deref(past.Seed, Seed{})
	r.matchOnly = past.State == ledger.NotDue && !decide.MayHaveGenerated(v.Revision.Spec)
	evaluation, found, err := r.find(ctx)
	if found == decide.Wanting && evaluation.Random && past.Ours != nil {
		evaluation, found, err = r.withEarlierSeed(ctx, evaluation, past)
	}
	if found == decide.Wanting && past.State == ledger.NotDue {
		past.State, err = r.stateByObjects(ctx, &evaluation, past)
	}
	if found == decide.Exempt && v.Synchronized() { // Even one that is not due may have been served, under another's name.
		evaluation.Objects, found, err = r.ifNotExempt(ctx)
	}
	if errors.Is(err, watch.ErrListing) {
		return Assessment{}, err
	}
	a := Assessment{Evaluation: evaluation, Standing: decide.TakeUp(past.State, found)}
	a.Older = a.Standing == decide.NotTakenUp && found == decide.Wanting && (v.Observes() || !v.Synchronized())
	if a.Standing == decide.ServedOnce || r.matchOnly {
		return a, nil // Nothing was to be written, so nothing has failed.
	}
	return a, err
}

// find evaluates the policy for a trigger, and says whether that is Unmatched, Ending, Exempt, Failing or Wanting.
func (r evaluator) find(ctx context.Context) (Evaluation, decide.Standing, error) {
	if r.trigger.Ending() {
		return Evaluation{}, decide.Ending, nil
	}
	evaluation, err := r.evaluate(ctx)
	switch {
	case err != nil:
		return evaluation, decide.Failing, err
	case evaluation.Skipped != "":
		return evaluation, decide.Unmatched, nil
	case evaluation.ExemptBy != "":
		return evaluation, decide.Exempt, nil
	}
	return evaluation, decide.Wanting, nil
}

// stateByObjects takes up a trigger that has had no event, if anything that it wants is already the policy's.
func (r evaluator) stateByObjects(ctx context.Context, e *Evaluation, past Past) (ledger.State, error) {
	spec, owner := r.view.Revision.Spec, r.view.Owner()
	isOwnPatch := func(entry *patch.Entry) bool {
		then, now := entry.Trigger.Key(), e.Marks.Trigger.Key() // A replaced policy may have had triggers of another kind.
		return decide.WrittenBy(spec, owner, &downstream.Marks{Owner: entry.Owner, OneShot: entry.OneShot}) && (then == now || then.Resource != now.Resource)
	}
	for _, desired := range e.Objects {
		live, err := past.Ours(ctx, desired)
		if err == nil && live == nil && desired.Patch == 0 && decide.Adopts(spec) {
			live, err = request.Get(ctx, r.view.Client(), desired.Resource.GroupVersionResource, downstream.NameOf(desired.Object))
		}
		switch {
		case err != nil:
			return ledger.NotDue, err
		case live == nil:
		case desired.Patch == 0 && decide.GeneratedFor(spec, owner, live), desired.Patch != 0 && slices.ContainsFunc(patch.Entries(live), isOwnPatch):
			return ledger.Unserved, nil
		}
	}
	return ledger.NotDue, nil
}

// ifNotExempt returns what an exempt trigger would want. An object that it shares with others is kept for it.
func (r evaluator) ifNotExempt(ctx context.Context) ([]engine.Desired, decide.Standing, error) {
	r.exceptions = nil
	evaluation, err := r.evaluate(ctx)
	if err != nil {
		return nil, decide.ExemptAndFailing, err
	}
	return evaluation.Objects, decide.Exempt, nil
}
