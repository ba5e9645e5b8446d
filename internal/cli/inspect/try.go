package inspect

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/internal/member/write"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// write tries the writes of the asked policies on one object, as dry runs.
func (p *pass) write(ctx context.Context, key downstream.Key) {
	var patchedAs []string
	for _, c := range p.claims[key] {
		switch f, user := c.findings[0], c.run.View.User(); {
		case !c.run.asked:
		case !c.Patches && f.writes:
			f.problem = health.Explain(p.writeWhole(ctx, f), f.trigger.Sensitive)
		case c.Patches && !slices.Contains(patchedAs, user):
			patchedAs = append(patchedAs, user)
			p.writePatches(ctx, c)
		}
	}
}

// read gets the claim's object, unless it has been got or a listing has all of it.
func (c *claim) read(ctx context.Context) (err error) {
	listed := c.run.listings[c.kind]
	if c.live == nil && !c.Patches {
		c.live = listed.objects[c.key.Name]
	}
	if err = listed.err; err == nil && c.live == nil && !listed.unserved {
		c.live, err = request.Get(ctx, c.run.View.Client(), c.kind.Resource, c.key.Name)
	}
	for _, f := range c.findings {
		f.before, f.unseen = cmp.Or(f.before, c.live), err != nil
	}
	return err
}

func (p *pass) writeWhole(ctx context.Context, f *finding) error {
	c, r, marks := f.claim, f.claim.run, f.trigger.Marks
	if err := c.read(ctx); err != nil {
		return err
	}
	if p.comparesOneShot { // The writer would leave a one-shot object as it is.
		marks.OneShot, marks.Released = false, false
	}
	wanted := downstream.Mark(*f.desired, marks)
	f.sent = []engine.Desired{*f.desired}
	if err := p.takeOver(ctx, f); err != nil {
		return err
	}
	if r.listings[c.kind].unserved || f.before != nil && c.live == nil { // No dry run can tell how it would go by then.
		f.before, f.after = nil, wanted.Object
		return nil
	}
	empties, err := write.Empties(ctx, r.Plan, wanted, c.live)
	var tried downstream.Outcome
	if err == nil {
		tried, err = r.Writer.DryRun().Sync(ctx, wanted, c.live, downstream.Memory{})
	}
	if err != nil {
		err = p.refused(ctx, f, wanted, err)
	} else if f.after = tried.After; c.live == nil {
		f.after = wanted.Object // The diff of a new object shows no defaults.
	}
	if empties {
		f.stray = strays.New(f.key, c.live.GetUID(), decide.Emptying, health.Horizon{})
	}
	switch {
	case tried.Incomplete != nil:
		return tried.Incomplete
	case err == nil && c.live != nil && c.live.GetDeletionTimestamp() != nil:
		return health.WaitingForFinalizers(health.OnEvent, f.key)
	}
	return err
}

// takeOver makes the claim's object what it would be once another policy, which gives it up, has done so.
func (p *pass) takeOver(ctx context.Context, f *finding) (err error) {
	c, r := f.claim, f.claim.run
	for _, other := range p.claims[c.key] {
		given := other.findings[0]
		if other == c || other.Patches || c.live == nil || given.stray == nil {
			continue
		}
		marks := *given.stored.marks
		switch action := given.stray.Decision.Action; {
		case action == decide.Delete:
			c.live = nil
			return nil
		case action == decide.Release:
			marks.Released = true
		case action == decide.HandOver && given.heir == r:
			marks, err = r.View.MarksAsHeir(ctx, c.live, f.trigger.Marks.Trigger)
			f.adopts = true
		default:
			continue
		}
		if err == nil {
			c.live, err = other.run.Writer.DryRun().PutMarks(ctx, c.kind.Resource, c.live, marks)
		}
		if err != nil {
			return err
		}
	}
	isAdoptable := c.live != nil && r.View.Owner().Ownership(c.live, downstream.RulesOf(r.Spec)) == downstream.Adoptable
	takesBack := f.stored.marks != nil && f.stored.marks.Released && !f.stored.marks.OneShot && r.View.Synchronized()
	f.adopts = f.adopts || isAdoptable || takesBack
	return nil
}

// refused works out what follows from the error of a write. It returns nil if the object would be made all the same.
func (p *pass) refused(ctx context.Context, f *finding, wanted *downstream.Wanted, refusal error) (err error) {
	c, r := f.claim, f.claim.run
	f.refusal = decide.RefusalOf(r.Spec, wanted, refusal)
	namespace := downstream.Key{Resource: access.Namespaces.GroupResource(), Name: types.NamespacedName{Name: f.key.Name.Namespace}}
	isWished := func(other *claim) bool { return !other.Patches && len(other.Wishes) > 0 }
	switch {
	case f.refusal == decide.NamespaceMissing && !slices.ContainsFunc(p.claims[namespace], isWished):
		return health.Waiting(health.OnEvent, "namespace "+namespace.Name.Name+", to create "+f.key.String())
	case f.refusal == decide.NamespaceMissing:
	case f.refusal.Replaces() && r.View.Synchronized() && c.live != nil:
		f.stray = strays.New(f.key, c.live.GetUID(), decide.Replacement, health.Horizon{})
		if r.View.Prunable(c.live) == nil { // The hub first makes it a downstream, and then replaces it like any other.
			c.live, err = r.Writer.DryRun().AdoptToReplace(ctx, wanted, c.live)
		}
	default:
		return refusal
	}
	f.after = wanted.Object
	return err
}

// writePatches tries one write with the patches and withdrawals of all policies that act as the first claim's does.
func (p *pass) writePatches(ctx context.Context, first *claim) {
	var change patch.Change
	var merged, withdrawn []*finding
	var sent []engine.Desired
	for _, c := range p.claims[first.key] {
		for _, f := range c.findings {
			switch {
			case !c.Patches || c.run.View.User() != first.run.View.User():
			case f.writes:
				body := write.NewPatch(c.run.Plan, &f.trigger.Evaluation, *f.desired, 0).Body
				body.Base, body.Alone = 0, true // Nothing is evaluated again, and no other withdrawal is to come.
				merged, sent, change.Patches = append(merged, f), append(sent, *f.desired), append(change.Patches, body)
			case f.stray != nil && f.stray.Decision.Writes():
				removal := write.StrayOrder{Key: f.key, Inspection: f.stray.Inspection, Decision: f.stray.Decision}
				if f.heir != nil {
					removal.Heir = &write.Worker{Plan: f.heir.Plan}
				}
				withdrawn, change.Withdrawals = append(withdrawn, f), append(change.Withdrawals, removal.Withdrawal())
			}
		}
	}
	if len(merged)+len(withdrawn) == 0 {
		return
	}
	report, err := first.tryPatches(ctx, change)
	for i, f := range merged {
		f.before, f.sent, f.unseen = first.live, sent, first.findings[0].unseen
		if err != nil {
			f.problem = health.Explain(err, f.trigger.Sensitive)
		} else {
			f.concludePatch(report.Results[i], report.After)
		}
	}
	for i, f := range withdrawn {
		switch f.sent = sent; {
		case err != nil:
			f.problem = health.Explain(err, true)
		case report.Withdrawn[i] != nil: // The patch that follows it has the problem, if there is one.
			f.stray.Decision = decide.Decision{Action: decide.Postpone}
			if !errors.Is(report.Withdrawn[i], patch.ErrAwaitsPatch) {
				f.problem = health.Explain(report.Withdrawn[i], true)
			}
		default:
			f.after = report.After
		}
	}
}

func (c *claim) tryPatches(ctx context.Context, change patch.Change) (patch.Report, error) {
	writer, err := c.run.View.PatchWriter(ctx, c.kind.Resource)
	if err := cmp.Or(err, c.read(ctx)); err != nil {
		return patch.Report{}, err
	}
	writer.DryRun = true
	return writer.Write(ctx, c.key, change, c.live)
}

func (f *finding) concludePatch(result patch.Result, after *unstructured.Unstructured) {
	if after == nil {
		f.problem = health.WaitingToPatch(health.OnEvent, f.key.Whole())
		return
	}
	f.problem = write.ProblemOf(f.key, result, f.trigger.Sensitive, f.trigger.Marks.OneShot)
	if result.Err == nil && !result.HeldBack && len(result.Changed) > 0 {
		f.after = after
	}
}
