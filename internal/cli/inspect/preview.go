package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// preview fills in a MemberDiff. It takes the member loop's steps in the loop's order, and asks package decide the same
// questions: assess every trigger, let each winner write, and judge what is left.
type preview struct {
	survey  *survey
	removal v1.Removal
	budget  v1.Budget
	heirs   []Prospect
	writer  *downstream.Writer
	result  *MemberDiff

	outcomes map[downstream.Key]*outcome
	wishes   map[downstream.Key]decide.Wishes
	// replaced are the objects that would be made anew, with the change that shows how.
	replaced map[downstream.Key]Change
}

// Preview adds to a diff what a revision would do in a member.
func (d *MemberDiff) Preview(ctx context.Context, prospect Prospect) {
	s, err := newSurvey(ctx, prospect)
	if err == nil {
		err = newPreview(s, prospect, d).run(ctx)
	}
	if err != nil {
		d.Errors = append(d.Errors, describe(err, false))
	}
}

func newPreview(s *survey, prospect Prospect, result *MemberDiff) *preview {
	return &preview{
		survey: s, removal: prospect.Removal, budget: prospect.Budget, heirs: prospect.Heirs, writer: s.dryRun(), result: result,
		outcomes: map[downstream.Key]*outcome{}, wishes: map[downstream.Key]decide.Wishes{}, replaced: map[downstream.Key]Change{},
	}
}

func (p *preview) run(ctx context.Context) error {
	if p.removal != "" {
		return p.sweep(ctx)
	}
	triggers, err := p.survey.triggers(ctx)
	for _, trigger := range triggers {
		p.claim(p.survey.assess(ctx, trigger))
	}
	for _, trigger := range triggers {
		p.serve(ctx, p.outcomes[trigger.Key()])
	}
	if p.allows(err) {
		p.noteSkipped(err)
	} else if err != nil {
		return err
	}
	return p.sweep(ctx)
}

// allows reports whether an error is only that the member lacks a kind, and the policy allows that.
func (p *preview) allows(err error) bool {
	lacksKind := errors.Is(err, clusters.ErrNotServed) && !errors.Is(err, access.ErrOnHub) && request.Cause(err) == nil
	return lacksKind && p.survey.view.Spec().OnKindMissing == v1.KindMissingSkip
}

func (p *preview) noteSkipped(err error) {
	if note := "skipped, as onKindMissing allows: " + describe(err, false); !slices.Contains(p.result.Notes, note) {
		p.note("%s", note)
	}
}

// inheritance returns the heir of each object that one wants.
func (p *preview) inheritance(ctx context.Context) (map[downstream.Key]string, error) {
	heirs := map[downstream.Key]string{}
	for _, prospect := range p.heirs {
		name := words.PolicyName(prospect.View.Policy)
		s, err := newSurvey(ctx, prospect)
		if err != nil {
			return nil, err
		}
		triggers, _ := s.triggers(ctx) // its own diff tells what it cannot see
		for _, trigger := range triggers {
			if o := s.assess(ctx, trigger); o.Standing == decide.Wanting || o.Standing == decide.Exempt {
				for _, desired := range o.Objects {
					heirs[downstream.KeyOf(desired)] = name
				}
			}
		}
	}
	return heirs, nil
}

func (p *preview) claim(o *outcome) {
	p.outcomes[o.party.Key] = o
	if o.Standing != decide.Wanting && o.Standing != decide.Exempt {
		return
	}
	for _, desired := range o.Objects {
		key := downstream.KeyOf(desired)
		p.wishes[key] = p.wishes[key].With(o.party, decide.Wish{Trigger: o.party, Content: decide.ContentOf(desired)})
	}
}

func (p *preview) serve(ctx context.Context, o *outcome) {
	if o.Standing == decide.NotTakenUp {
		p.result.Idle++
	}
	if o.Standing == decide.Failing {
		p.fail(o, o.err)
	}
	if o.Standing != decide.Wanting {
		return
	}
	if o.Failed != nil {
		p.fail(o, o.Failed)
	}
	if o.LacksKind != nil {
		p.noteSkipped(o.LacksKind)
	}
	if o.WaitsFor != "" {
		p.result.noteWait(o.party.Key, "%s", o.WaitsFor)
	}
	for _, desired := range o.Objects {
		if winner, _ := p.wishes[downstream.KeyOf(desired)].Winner(); winner.Trigger != o.party || o.ExemptionOf(desired) != "" {
			continue
		}
		write := p.write
		if desired.Patch != 0 {
			write = p.patch
		}
		if err := write(ctx, o, desired); err != nil {
			o.failures[downstream.KeyOf(desired)] = decide.RefusalOf(p.survey.view.Spec(), downstream.Mark(desired, o.Marks), err)
			p.fail(o, err)
		}
	}
}

func (p *preview) fail(o *outcome, err error) {
	if p.allows(err) {
		p.noteSkipped(err)
		return
	}
	p.result.Errors = append(p.result.Errors, v1.Problem{Trigger: o.party.Key.String(), Message: describe(err, o.Sensitive)}.String())
}

func (p *preview) note(format string, args ...any) {
	p.result.Notes = append(p.result.Notes, fmt.Sprintf(format, args...))
}

func (p *preview) write(ctx context.Context, o *outcome, desired engine.Desired) error {
	view := p.survey.view
	live, err := p.survey.existing(ctx, desired)
	if err != nil {
		return err
	}
	wanted := downstream.Mark(desired, o.Marks)
	change, mask := Change{Action: Create, Object: wanted.Key().String()}, maskOf(desired)
	if !p.survey.listed.Has(wanted.Key().Resource) { // its CRD is yet to come
		p.show(change, mask.diff(nil, wanted.Object))
		return nil
	}
	outcome, err := p.writer.Sync(ctx, wanted, live, downstream.Memory{})
	switch {
	case err != nil:
		change.Diff = mask.diff(live, wanted.Object)
		return p.refused(ctx, o, wanted, change, err)
	case live == nil:
		p.show(change, mask.diff(nil, wanted.Object))
		return nil
	case view.Owner().Ownership(live, downstream.RulesOf(view.Spec())) == downstream.Adoptable:
		change.Action = Adopt
		p.show(change, mask.diff(live, outcome.After))
		return nil
	}
	change.Action = Update
	if downstream.Edited(live) {
		change.Note = "overwrites a hand edit by " + downstream.LastEditor(live)
	}
	if diff := mask.diff(live, outcome.After); diff != "" {
		p.show(change, diff)
	}
	return nil
}

func (p *preview) show(change Change, diff string) {
	change.Diff = diff
	p.result.Changes = append(p.result.Changes, change)
}

// refused takes the change that the write would have been, as a creation.
func (p *preview) refused(ctx context.Context, o *outcome, wanted *downstream.Wanted, change Change, err error) error {
	key := wanted.Key()
	switch decide.RefusalOf(p.survey.view.Spec(), wanted, err) {
	case decide.NameTaken:
		o.failures[key] = decide.NameTaken
		p.result.noteConflict(err)
	case decide.MustMakeRoom:
		o.failures[key] = decide.MustMakeRoom
		return p.replace(ctx, wanted, change)
	case decide.MustReplace:
		return p.replace(ctx, wanted, change)
	case decide.NamespaceEnding:
	case decide.NamespaceMissing:
		namespace := downstream.Key{Resource: access.Namespaces.GroupResource(), Name: types.NamespacedName{Name: key.Name.Namespace}}
		if _, made := p.wishes[namespace].Winner(); made {
			p.result.Changes = append(p.result.Changes, change)
			return nil
		}
		o.failures[key] = decide.NamespaceMissing
		p.result.noteWait(o.party.Key, "namespace %s, to create %s", key.Name.Namespace, key)
	default:
		return err
	}
	return nil
}

func (p *preview) replace(ctx context.Context, wanted *downstream.Wanted, change Change) error {
	key, view := wanted.Key(), p.survey.view
	live, err := request.Get(ctx, view.Client(), wanted.Resource, key.Name)
	if live == nil {
		return err
	}
	state, err := view.Inquire().StateOf(ctx, live)
	if state != "" {
		return errors.New(decide.NotReplaced(key, state))
	}
	change.Action = Replace
	p.replaced[key] = change
	return err
}

func (p *preview) sweep(ctx context.Context) error {
	view, inquiry := p.survey.view, p.survey.view.Inquire()
	var deletions deletions
	strays, err := p.strays(ctx, inquiry)
	if err != nil {
		return err
	}
	if len(strays) == 0 {
		p.heirs = nil
	}
	heirs, err := p.inheritance(ctx)
	if err != nil {
		return err
	}
	for _, stray := range strays {
		if stray.Need == decide.Removal {
			stray.Heir = cmp.Or(heirs[stray.Key], stray.Heir)
		}
		if p.removal != "" {
			if stray.Evidence, err = inquiry.Exemption(ctx, stray.Key, stray.Marks); err != nil {
				return err
			}
		}
		decision := decide.ForStray(view.Spec(), p.removal, stray)
		if decision.Action == decide.Investigate {
			evidence, err := inquiry.Evidence(ctx, stray.Key, stray.Marks, p.survey.objectOf(stray.Key))
			if err != nil {
				return err
			}
			stray.Evidence = evidence
			decision = decide.ForStray(view.Spec(), p.removal, stray)
		}
		deletions.add(decision)
		if err := p.showDecision(ctx, stray, decision); err != nil {
			return err
		}
	}
	// What is left is being adopted. The hub first makes it a downstream, and then replaces it like any other.
	for _, key := range slices.SortedFunc(maps.Keys(p.replaced), compareKeys) {
		deletions.add(decide.Decision{Action: decide.Delete, Braking: decide.Counted})
		p.result.Changes = append(p.result.Changes, p.replaced[key])
	}
	p.noteHold(deletions)
	return nil
}

func (p *preview) showDecision(ctx context.Context, stray decide.Stray, decision decide.Decision) (err error) {
	change := Change{Action: Delete, Object: stray.Key.Whole().String(), Note: decision.Why}
	stays := "; the object stays"
	if stray.Key.Patch != 0 {
		change.Action, stays = Withdraw, "; the patch's fields stay"
		change.Diff, err = p.withdrawal(ctx, stray.Key)
	}
	if stray.Need == decide.Replacement {
		change = p.replaced[stray.Key]
		delete(p.replaced, stray.Key)
	}
	switch decision.Action {
	case decide.Delete:
		p.result.Changes = append(p.result.Changes, change)
	case decide.Release, decide.HandOver:
		p.result.Changes = append(p.result.Changes, Change{Action: Release, Object: change.Object, Note: decision.Why + stays})
	case decide.Report:
		p.note("%s would stay, since another installation of this hub name wrote it", stray.Key)
	}
	return err
}

func (p *preview) strays(ctx context.Context, inquiry *access.Inquiry) (strays []decide.Stray, err error) {
	var others decide.Others
	for _, o := range p.outcomes {
		others.Add(o.Standing, o.WaitsFor != "" && len(o.Objects) == 0)
		if o.Failed != nil {
			others.Add(decide.Failing, false)
		}
	}
	for _, key := range append(slices.SortedFunc(maps.Keys(p.survey.downstreams), compareKeys), p.survey.patches()...) {
		_, replace := p.replaced[key]
		if len(p.wishes[key]) > 0 && !replace {
			continue
		}
		found, err := inquiry.Inspect(ctx, p.survey.objectOf(key), []downstream.Key{key})
		if err != nil {
			return nil, err
		}
		stray := decide.Stray{Key: key, Inspection: found[0]}
		if stray.Marks == nil {
			continue
		}
		stray.Others, stray.Inherited = others, p.survey.inherits(key)
		if replace {
			stray.Need = decide.Replacement
		}
		if o := p.outcomes[stray.Marks.Trigger.Key()]; o != nil {
			stray.Trigger, stray.Successors = o.Standing, o.successorsOf(key)
		}
		strays = append(strays, stray)
	}
	return strays, nil
}

func compareKeys(a, b downstream.Key) int { return cmp.Compare(a.String(), b.String()) }
