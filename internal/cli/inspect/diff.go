package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Action is what would happen to an object.
type Action string

// The values of Action.
const (
	Create  Action = "create"
	Update  Action = "update"
	Adopt   Action = "adopt"
	Replace Action = "replace"
	Delete  Action = "delete"
	Release Action = "release"
)

// Change is one object that would change.
type Change struct {
	Action Action `json:"action"`
	Object string `json:"object"`
	Note   string `json:"note,omitempty"`
	// Diff is a unified diff in which Secrets' values are masked.
	Diff string `json:"diff,omitempty"`
}

// MemberDiff is what applying a policy would do in one member.
type MemberDiff struct {
	Policy  string   `json:"policy"`
	Member  string   `json:"member"`
	Changes []Change `json:"changes,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Errors make the diff incomplete.
	Errors []string `json:"errors,omitempty"`
}

// Diff works out what applying a policy would do in the members that it selects or would leave, or in only one.
func (h *Hub) Diff(ctx context.Context, candidate *v1.GeneratingPolicy, only string) ([]*MemberDiff, error) {
	reference := policy.ReferenceTo(candidate)
	checked, err := policy.Check(candidate, func() (*access.Revision, error) { return h.revisions.Compile(reference, &candidate.Spec) })
	if err != nil {
		return nil, fmt.Errorf("policy %s: %w", words.PolicyName(reference), err)
	}
	var diffs []*MemberDiff
	var group errgroup.Group
	group.SetLimit(8)
	for i := range h.Members {
		registered := &h.Members[i]
		assignment, selected := h.Assignment(reference, registered.Name), policy.Selects(candidate, checked.Selector, registered)
		if only != "" && only != registered.Name || !selected && assignment == nil || status.Health(registered).Reason == v1.ReasonDuplicate {
			continue
		}
		d := &MemberDiff{Policy: words.PolicyName(reference), Member: registered.Name}
		diffs = append(diffs, d)
		if candidate.Spec.Suspend || status.Suspended(registered) {
			d.Notes = append(d.Notes, "suspended: nothing is written until it is resumed")
		}
		var removal v1.Removal
		if !selected {
			removal = policy.Removal(candidate, registered)
		}
		group.Go(func() error {
			if err := h.diffMember(ctx, d, registered, reference, checked.Revision, assignment, removal); err != nil {
				d.Errors = append(d.Errors, describe(err, false))
			}
			return nil
		})
	}
	return diffs, group.Wait()
}

// differ fills in a MemberDiff.
type differ struct {
	*survey
	*MemberDiff
	writer *downstream.Writer
	// wanted are the objects that some trigger claims, and troubled the triggers for which nothing may be deleted.
	wanted, troubled map[downstream.Key]bool
	// exempt is true if an exception hides what some trigger wants, which may be any shared object.
	exempt bool
	braked int
}

func (h *Hub) diffMember(ctx context.Context, result *MemberDiff, registered *v1.MemberCluster, reference v1.PolicyReference,
	r *access.Revision, assignment *v1.PolicyAssignment, removal v1.Removal,
) error {
	m, err := h.connect(ctx, registered)
	if err != nil {
		return err
	}
	defer m.connection.Close()
	s, err := newSurvey(ctx, h.view(m, reference, r), assignment)
	if err != nil {
		return err
	}
	d := &differ{
		survey: s, MemberDiff: result, writer: downstream.NewWriter(s.Client(), downstream.RulesOf(r.Spec)).DryRun(),
		wanted: map[downstream.Key]bool{}, troubled: map[downstream.Key]bool{},
	}
	if removal == "" {
		triggers, err := s.triggers(ctx)
		for _, trigger := range triggers {
			d.serve(ctx, s.judge(ctx, trigger))
		}
		if err != nil || !r.Spec.Evaluation.Synchronize.On() {
			return err
		}
	}
	var held *v1.HeldDeletions
	if assignment != nil {
		held = assignment.Status.Held
	}
	return d.sweep(ctx, removal, held)
}

func (d *differ) fail(o outcome, err error) {
	d.troubled[o.trigger] = true
	d.Errors = append(d.Errors, v1.Problem{Trigger: o.trigger.String(), Message: describe(err, o.Sensitive)}.String())
}

func (d *differ) serve(ctx context.Context, o outcome) {
	switch {
	case o.err != nil:
		d.fail(o, o.err)
		return
	case o.idle != "":
		d.troubled[o.trigger], d.exempt = o.Skipped == "", d.exempt || o.ExemptBy != ""
		return
	case o.WaitsFor != "":
		d.Notes = append(d.Notes, fmt.Sprintf("trigger %s would wait for %s", o.trigger, o.WaitsFor))
	}
	for _, desired := range o.Objects {
		if key := downstream.KeyOf(desired); !d.wanted[key] {
			d.wanted[key] = true
			if err := d.compare(ctx, o, desired); err != nil {
				d.fail(o, err)
			}
		}
	}
}

func (d *differ) compare(ctx context.Context, o outcome, desired engine.Desired) error {
	live, err := d.existing(ctx, desired)
	if err != nil {
		return err
	}
	wanted := downstream.Mark(desired, o.Marks)
	change := Change{Action: Update, Object: wanted.Key().String()}
	outcome, err := d.writer.Sync(ctx, wanted, live, downstream.Memory{})
	after := outcome.After
	_, conflict := errors.AsType[*downstream.ConflictError](err)
	immutable, _ := errors.AsType[*downstream.ImmutableError](err)
	switch {
	case live == nil && (err == nil || apierrors.IsNotFound(err)): // its namespace or its CRD may be yet to come
		change.Action, after = Create, wanted.Object
	case immutable != nil && immutable.Replaceable && !d.Spares(wanted.Resource.GroupResource()):
		change.Action, after = Replace, wanted.Object
		d.braked++
	case conflict:
		d.troubled[o.trigger] = true
		d.Notes = append(d.Notes, "conflict: "+err.Error())
		return nil
	case err != nil:
		return err
	case d.Owner().Standing(live, d.Revision.Spec.Adopt) == downstream.Adoptable:
		change.Action = Adopt
	}
	if change.Diff = newMask(d.Revision.Spec, o).diff(live, after); change.Diff == "" && change.Action == Update {
		return nil
	}
	if change.Action == Update && downstream.Edited(live) {
		change.Note = "overwrites a hand edit by " + downstream.LastEditor(live)
	}
	d.Changes = append(d.Changes, change)
	return nil
}

func (d *differ) sweep(ctx context.Context, removal v1.Removal, held *v1.HeldDeletions) error {
	needsApproval := false
	for _, key := range slices.SortedFunc(maps.Keys(d.downstreams), func(a, b downstream.Key) int { return cmp.Compare(a.String(), b.String()) }) {
		marks := d.prunable(d.downstreams[key].object)
		if marks == nil || d.wanted[key] || d.troubled[marks.Trigger.Key()] {
			continue
		}
		var fate access.Fate
		var err error
		if removal != "" {
			fate = d.FateOnRemoval(removal, marks)
		} else if fate, err = d.FateOf(ctx, d.live, key, marks); err != nil {
			return err
		}
		switch {
		case fate.Wanted || fate.Keep:
		case fate.Release || d.Spares(key.Resource):
			d.Changes = append(d.Changes, Change{Action: Release, Object: key.String(), Note: fate.Why + "; the object stays"})
		default:
			if marks.Shared && d.exempt && removal == "" {
				fate.Why += "; it may be kept for an exempt trigger"
			}
			d.Changes = append(d.Changes, Change{Action: Delete, Object: key.String(), Note: fate.Why})
			if needsApproval = needsApproval || fate.HubSourceGone; fate.Braked || fate.HubSourceGone {
				d.braked++
			}
		}
	}
	if why := access.Brake(d.braked, d.PruneLimit(), needsApproval, held); why != "" {
		d.Notes = append(d.Notes, fmt.Sprintf("%d deletions would be held until `hub approve`: %s", d.braked, why))
	}
	return nil
}
