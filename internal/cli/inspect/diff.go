package inspect

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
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
	// Patch and Withdraw change fields of an object that is someone else's.
	Patch    Action = "patch"
	Withdraw Action = "withdraw"
	// Leave is for an object that stays as it is in a member that leaves.
	Leave Action = "leave"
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
	// Conflicts counts the Notes on objects and fields that are someone else's, and Waiting those on what a trigger lacks.
	Conflicts int `json:"conflicts,omitempty"`
	Waiting   int `json:"waiting,omitempty"`
	// Unseen names what a preview cannot show, though nothing has failed. It makes the diff incomplete.
	Unseen []string `json:"unseen,omitempty"`
	// Errors make the diff incomplete.
	Errors []string `json:"errors,omitempty"`
	// Skipped is true if the member could not be reached, and that was allowed.
	Skipped bool `json:"skipped,omitempty"`
	// Idle counts the triggers that match, and are not taken up.
	Idle int `json:"-"`

	// braked counts the deletions that the brake decides on, and held is true if it would hold them.
	braked int
	held   bool
	// readsAssumed is true if a source from AssumeSource was read, and unreached if nothing could be.
	readsAssumed, unreached bool
}

// Assume puts a policy among the hub's, in place of any of its name, so that the diffs of others take it into account.
func (h *Hub) Assume(candidate *v1.GeneratingPolicy) {
	same := func(p v1.GeneratingPolicy) bool { return policy.ReferenceTo(&p) == policy.ReferenceTo(candidate) }
	if at := slices.IndexFunc(h.Policies, same); at >= 0 {
		candidate.CreationTimestamp, candidate.Status.Pruned = h.Policies[at].CreationTimestamp, h.Policies[at].Status.Pruned
	}
	h.Policies = append(slices.DeleteFunc(h.Policies, same), *candidate)
}

func (h *Hub) check(candidate *v1.GeneratingPolicy) (*policy.Checked, error) {
	others := make([]*v1.GeneratingPolicy, len(h.Policies))
	for i := range h.Policies {
		others[i] = &h.Policies[i]
	}
	return policy.Check(candidate, others, func() (*access.Revision, error) {
		return h.revisions.Compile(policy.ReferenceTo(candidate), &candidate.Spec)
	})
}

// Diff works out what applying a policy would do in the members that it selects or would leave, or in only one.
func (h *Hub) Diff(ctx context.Context, candidate *v1.GeneratingPolicy, only string) ([]*MemberDiff, error) {
	checked, err := h.check(candidate)
	if err != nil {
		return nil, fmt.Errorf("policy %s: %w", words.PolicyName(policy.ReferenceTo(candidate)), err)
	}
	return h.diff(ctx, candidate, checked, only), nil
}

// DiffStored is Diff for one of the hub's policies, or for its deletion. It goes by what is in force, whatever the spec says.
func (h *Hub) DiffStored(ctx context.Context, stored *v1.GeneratingPolicy, only string) ([]*MemberDiff, error) {
	checked, err := h.inForce(ctx, stored)
	if checked == nil || err != nil {
		return nil, err
	}
	return h.diff(ctx, stored, checked, only), nil
}

func (h *Hub) diff(ctx context.Context, candidate *v1.GeneratingPolicy, checked *policy.Checked, only string) (diffs []*MemberDiff) {
	reference := policy.ReferenceTo(candidate)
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
			h.diffMember(ctx, d, registered, reference, checked.Revision.WithPrune(&candidate.Spec.Prune), removal)
			return nil
		})
	}
	_ = group.Wait() // each diff has its own errors
	noteFleetLimit(diffs, decide.FleetLimit(h.trust.Prune.Fill(&candidate.Spec).Prune), candidate.Status.Pruned)
	return diffs
}

func (h *Hub) diffMember(ctx context.Context, d *MemberDiff, registered *v1.MemberCluster, reference v1.PolicyReference,
	r *access.Revision, removal v1.Removal,
) {
	m, err := h.connect(ctx, registered)
	d.unreached = err != nil
	switch {
	case err != nil && h.SkipUnreachable:
		d.Skipped, d.Notes = true, append(d.Notes, "skipped: "+describe(err, false))
		return
	case err != nil:
		d.Errors = append(d.Errors, describe(err, false)+"; --skip-unreachable goes on without it")
		return
	}
	defer m.connection.Close()
	prospect := h.prospect(ctx, m, reference, r)
	prospect.Removal, prospect.Heirs = removal, h.heirs(ctx, m, reference)
	if a := h.Assignment(reference, m.Name); a != nil {
		prospect.Budget = budget.Under(prospect.View.Spec().Prune, a)
	}
	var sources *overlay
	if len(h.sources) > 0 {
		sources = &overlay{objects: h.sources}
		prospect.View.HubSources = sources
	}
	d.Preview(ctx, prospect)
	d.Unseen = h.assumedTriggers(d.Policy, r)
	d.readsAssumed = sources != nil && sources.used.Load()
}

func (h *Hub) heirs(ctx context.Context, m *member, giver v1.PolicyReference) (heirs []Prospect) {
	for i := range h.Policies {
		other := &h.Policies[i]
		if !(&decide.Policy{Reference: policy.ReferenceTo(other)}).IsPeerOf(&decide.Policy{Reference: giver}) {
			continue
		}
		if checked, err := h.check(other); err == nil && policy.Selects(other, checked.Selector, m.MemberCluster) {
			heirs = append(heirs, h.prospect(ctx, m, policy.ReferenceTo(other), checked.Revision))
		}
	}
	return heirs
}
