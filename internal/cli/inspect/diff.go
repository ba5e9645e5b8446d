package inspect

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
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
		selected := policy.Selects(candidate, checked.Selector, registered)
		concerned := selected || h.Assignment(reference, registered.Name) != nil
		asked := only == "" || only == registered.Name
		if !asked || !concerned || status.Health(registered).Reason == v1.ReasonDuplicate {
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
			h.diffMember(ctx, d, registered, reference, checked.Revision, removal)
			return nil
		})
	}
	return diffs, group.Wait()
}

func (h *Hub) diffMember(ctx context.Context, d *MemberDiff, registered *v1.MemberCluster, reference v1.PolicyReference,
	r *access.Revision, removal v1.Removal,
) {
	m, err := h.connect(ctx, registered)
	if err != nil {
		d.Errors = append(d.Errors, describe(err, false))
		return
	}
	defer m.connection.Close()
	prospect := h.prospect(ctx, m, reference, r)
	prospect.Removal = removal
	d.Preview(ctx, prospect)
}
