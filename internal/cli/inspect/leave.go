package inspect

import (
	"context"
	"fmt"
	"slices"

	"github.com/fleetgen/fleetgen/internal/controller/policy"
	loop "github.com/fleetgen/fleetgen/internal/member"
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
		stored := r.assignment
		r.asked, r.assignment.Spec.Removal = true, policy.Removal(r.policy, drained)
		policy.CarryDeparture(&r.assignment.Spec, &stored)
		r.paused = !prune
	}
	h.preview(ctx, m, runs, loop.PreviewOptions{MayLeave: true})
	diffs := []*MemberDiff{}
	for _, r := range runs {
		d, findings := &MemberDiff{Policy: r.name(), Member: name}, r.findings(r.list(ctx, m)...)
		d.add(r, nil, findings)
		for _, f := range findings {
			if f.removal == nil && f.key.Patch != 0 {
				d.Changes = append(d.Changes, Change{Action: Leave, Object: f.key.Whole().String(), Note: "with its patch"})
			} else if f.removal == nil {
				d.Changes = append(d.Changes, Change{Action: Leave, Object: f.key.String()})
			}
		}
		d.Changes, diffs = slices.Compact(d.Changes), append(diffs, d)
	}
	return diffs, nil
}
