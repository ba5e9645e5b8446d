package access

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Past is what came before a revision in a member.
type Past struct {
	// Start is when the policy started there, in Unix seconds.
	Start int64
	// Previous is the view under which the ledger's marks were made, or nil if it is the present one or is not known.
	Previous *View
	// Seed is that of the trigger's last Evaluation, so that an object which was deleted comes back with the same values.
	Seed *Seed
	// Ours returns the hub's downstream in a wanted object's place, or nil. For a patch it returns the object if that has any.
	Ours func(context.Context, engine.Desired) (*unstructured.Unstructured, error)
}

// Assessment is what a policy makes of a trigger. The Objects of an Exempt one are those that it would otherwise want.
type Assessment struct {
	Evaluation
	Standing decide.Standing
	// Ledger is the trigger's state until its objects are written.
	Ledger ledger.State
	// Older is true if it matches a policy that does not synchronize, and is passed over because it was there first.
	Older bool
	// WorthRetrying is true if it is ExemptAndFailing because a request failed or was refused.
	WorthRetrying bool
}

// Assess evaluates the policy for a trigger, and decides whether that is taken up. With an error the trigger is Failing
// or NotTakenUp, or still Unevaluated if the error is watch.ErrListing.
func (v *View) Assess(ctx context.Context, trigger Trigger, history decide.History, past Past, source Source) (Assessment, error) {
	if history.Ledger == ledger.Covered && past.Previous != nil && !v.Synchronized() {
		served, err := past.Previous.wouldHaveServed(ctx, trigger, past.Start, source)
		if err != nil {
			return Assessment{}, err
		}
		history.Ledger = ledger.Pending
		if served {
			history.Ledger = ledger.Served
		}
	}
	if past.Seed != nil {
		trigger.seed = *past.Seed
	}
	trigger.matchOnly = !history.Due() && !decide.MayHaveGenerated(v.Revision.Spec)
	evaluation, found, err := v.find(ctx, trigger, source)
	if found == decide.Wanting && evaluation.Random && past.Ours != nil {
		evaluation, found, err = v.withEarlierSeed(ctx, trigger, evaluation, past, source)
	}
	if found == decide.Wanting && !history.Due() {
		history.Generated, err = v.generatedBefore(ctx, &evaluation, past)
	}
	if found == decide.Exempt && v.Synchronized() { // Even one that is not due may have been served, under another's name.
		evaluation.Objects, found, err = v.ifNotExempt(ctx, trigger, source)
	}
	if errors.Is(err, watch.ErrListing) {
		return Assessment{}, err
	}
	a := Assessment{Evaluation: evaluation}
	a.Standing, a.Ledger = decide.TakeUp(v.Revision.Spec, history, found)
	a.Older = a.Standing == decide.NotTakenUp && found == decide.Wanting && !v.Synchronized()
	a.WorthRetrying = a.Standing == decide.ExemptAndFailing && request.Cause(err) != nil
	if a.Standing == decide.ServedOnce || a.Standing == decide.ExemptAndFailing || trigger.matchOnly {
		return a, nil // nothing was to be written, so nothing has failed
	}
	return a, err
}

// find evaluates the policy for a trigger, and says whether that is Unmatched, Ending, Exempt, Failing or Wanting.
func (v *View) find(ctx context.Context, trigger Trigger, source Source) (Evaluation, decide.Standing, error) {
	if trigger.Ending() {
		return Evaluation{}, decide.Ending, nil
	}
	evaluation, err := v.Evaluate(ctx, trigger, source)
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

// Due returns the time of the latest event for which a policy that began at start takes a trigger up, or 0.
func (v *View) Due(trigger Trigger, start int64) int64 {
	if trigger.Object == nil {
		return start
	}
	operations := v.Revision.Policy.Operations(trigger.Resource, trigger.Object.GetName())
	return ledger.Due(edits.TimesOf(trigger.Object), operations, v.Revision.Spec.Evaluation, start)
}

// wouldHaveServed takes a trigger whose evaluation fails for served, since the ledger would otherwise list it as pending.
func (v *View) wouldHaveServed(ctx context.Context, trigger Trigger, start int64, source Source) (bool, error) {
	if v.Due(trigger, start) == 0 {
		return false, nil
	}
	_, found, err := v.find(ctx, trigger, source)
	if errors.Is(err, watch.ErrListing) {
		return false, err
	}
	return found == decide.Wanting || found == decide.Failing, nil
}

func (v *View) generatedBefore(ctx context.Context, e *Evaluation, past Past) (bool, error) {
	for _, desired := range e.Objects {
		live, err := past.Ours(ctx, desired)
		if err == nil && live == nil && desired.Patch == 0 && decide.Adopts(v.Revision.Spec) {
			live, err = request.Get(ctx, v.Client(), desired.Resource.GroupVersionResource, downstream.NameOf(desired.Object))
		}
		if err != nil {
			return false, err
		}
		if live != nil && v.wasWrittenFor(&e.Marks, desired, live) {
			return true, nil
		}
	}
	return false, nil
}

func (v *View) wasWrittenFor(wanted *downstream.Marks, desired engine.Desired, live *unstructured.Unstructured) bool {
	if desired.Patch == 0 {
		return decide.GeneratedFor(v.Revision.Spec, wanted, live)
	}
	return slices.ContainsFunc(patch.Entries(live), func(e *patch.Entry) bool { return decide.WrittenFor(v.Revision.Spec, wanted, e.Marks(live)) })
}

// ifNotExempt returns what an exempt trigger would want. An object that it shares with others is kept for it.
func (v *View) ifNotExempt(ctx context.Context, trigger Trigger, source Source) ([]engine.Desired, decide.Standing, error) {
	plain := *v
	plain.Exceptions = nil
	evaluation, err := plain.Evaluate(ctx, trigger, source)
	if err != nil {
		return nil, decide.ExemptAndFailing, err
	}
	return evaluation.Objects, decide.Exempt, nil
}
