package inspect

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// DiffLeaving works out what becomes of each policy's downstreams if a member leaves the fleet.
func (h *Hub) DiffLeaving(ctx context.Context, name string, prune bool) ([]*MemberDiff, error) {
	registered, err := h.Member(name)
	if err != nil {
		return nil, err
	}
	m, err := h.connect(ctx, registered)
	if err != nil {
		return nil, fmt.Errorf("member %s: %w", name, err)
	}
	defer m.connection.Close()
	drained := registered.DeepCopy()
	drained.Spec.Drain = true
	diffs := []*MemberDiff{}
	for i := range h.Policies {
		reference := policy.ReferenceTo(&h.Policies[i])
		assignment := h.Assignment(reference, name)
		if assignment == nil || assignment.Spec.Revision == "" {
			continue
		}
		revision, err := h.revisions.Load(ctx, reference, assignment.Spec.Revision)
		if err != nil {
			return nil, err
		}
		d, prospect := &MemberDiff{Policy: words.PolicyName(reference), Member: name}, h.prospect(ctx, m, reference, revision.WithPrune(assignment.Spec.Prune))
		if prune {
			prospect.Removal = policy.Removal(&h.Policies[i], drained)
			d.Preview(ctx, prospect)
		}
		if err := d.addWhatStays(ctx, prospect); err != nil {
			d.Errors = append(d.Errors, describe(err, false))
		}
		diffs = append(diffs, d)
	}
	return diffs, nil
}

func (d *MemberDiff) addWhatStays(ctx context.Context, prospect Prospect) error {
	s, err := newSurvey(ctx, prospect)
	if err != nil {
		return err
	}
	changed := sets.New[string]()
	for _, change := range d.Changes {
		changed.Insert(change.Object)
	}
	for _, key := range slices.SortedFunc(maps.Keys(s.downstreams), compareKeys) {
		marks := downstream.MarksOf(s.downstreams[key].object)
		if marks != nil && marks.SamePolicy(s.view.Owner()) && !changed.Has(key.String()) {
			d.Changes = append(d.Changes, Change{Action: Leave, Object: key.String()})
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(s.patched), compareKeys) {
		if !changed.Has(key.String()) {
			d.Changes = append(d.Changes, Change{Action: Leave, Object: key.String(), Note: "with its patch"})
		}
	}
	return nil
}
