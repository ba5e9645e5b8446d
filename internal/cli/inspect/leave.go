package inspect

import (
	"context"
	"fmt"
	"slices"

	"github.com/fleetgen/fleetgen/internal/controller/policy"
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
	drained, runs := registered.DeepCopy(), h.asReceived(registered)
	drained.Spec.Drain = true
	for _, r := range runs {
		r.asked, r.assignment.Spec.Removal = true, policy.Removal(r.policy, drained)
	}
	h.makePlans(ctx, m, runs, nil)
	(&pass{runs: runs, picks: func(*finding) bool { return prune }}).look(ctx)
	diffs := []*MemberDiff{}
	for _, r := range runs {
		d := &MemberDiff{Policy: r.name(), Member: name}
		d.add(r)
		for _, f := range r.findings {
			if change := f.change(); change.Action == "" && f.key.Patch != 0 {
				d.Changes = append(d.Changes, Change{Action: Leave, Object: change.Object, Note: "with its patch"})
			} else if change.Action == "" {
				d.Changes = append(d.Changes, Change{Action: Leave, Object: change.Object})
			}
		}
		d.Changes, diffs = slices.Compact(d.Changes), append(diffs, d)
	}
	return diffs, nil
}
