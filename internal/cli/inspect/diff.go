package inspect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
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

	// account is nil unless the member was seen. held is true if the brake would hold what that reports.
	account *budget.Account
	held    bool
	// readsAssumed is true if a source from AssumeSource was read, and unreached if nothing could be.
	readsAssumed, unreached bool
}

// complete reports whether the preview saw all that it needed in this member.
func (d *MemberDiff) complete() bool { return !d.unreached && len(d.Errors)+len(d.Unseen) == 0 }

// Assume puts a policy among the hub's, in place of any of its name, so that the diffs of others take it into account.
func (h *Hub) Assume(candidate *v1.GeneratingPolicy) {
	same := func(p v1.GeneratingPolicy) bool { return policy.ReferenceTo(&p) == policy.ReferenceTo(candidate) }
	if at := slices.IndexFunc(h.Policies, same); at >= 0 {
		candidate.CreationTimestamp, candidate.Status = h.Policies[at].CreationTimestamp, h.Policies[at].Status
	}
	candidate.Status.Conditions = nil // They are of another spec.
	h.Policies = append(slices.DeleteFunc(h.Policies, same), *candidate)
}

// Diff assumes a policy, and works out what applying it would do in the members that it selects or would leave, or in only one.
func (h *Hub) Diff(ctx context.Context, candidate *v1.GeneratingPolicy, only string) ([]*MemberDiff, error) {
	if _, err := h.check(candidate); err != nil {
		return nil, fmt.Errorf("policy %s: %w", words.PolicyName(policy.ReferenceTo(candidate)), err)
	}
	h.Assume(candidate)
	return h.DiffStored(ctx, candidate, only), nil
}

// DiffStored is Diff for one of the hub's policies, or for its deletion. If its spec is invalid, it goes by what is in force.
func (h *Hub) DiffStored(ctx context.Context, p *v1.GeneratingPolicy, only string) (diffs []*MemberDiff) {
	var group errgroup.Group
	group.SetLimit(membersAtOnce)
	policies := h.latestPolicies(ctx)
	for _, registered := range h.membersNamed(strings.Fields(only)) {
		runs := h.asWanted(policies, &registered)
		if subject := ask(runs, p); subject != nil {
			d := &MemberDiff{Policy: subject.name(), Member: registered.Name}
			diffs = append(diffs, d)
			group.Go(func() error {
				h.diffMember(ctx, d, &registered, subject, runs)
				return nil
			})
		}
	}
	_ = group.Wait() // Each diff has its own errors.
	noteHolds(diffs, h.trust.Prune.Fill(&p.Spec).Prune, p.Status.Pruned, h.connection.Clock().Now())
	return diffs
}

func (h *Hub) diffMember(ctx context.Context, d *MemberDiff, registered *v1.MemberCluster, subject *run, runs []*run) {
	if subject.policy.Spec.Suspend || status.Suspended(registered) {
		d.Notes = append(d.Notes, "suspended: nothing is written until it is resumed")
	}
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
	sources := &overlay{objects: h.sources}
	h.makePlans(ctx, m, runs, sources.orNil())
	d.preview(ctx, subject, runs)
	d.Unseen, d.readsAssumed = h.assumedTriggers(subject), sources.used.Load()
}

// preview shows what happens once each policy that is to leave the member may do so.
func (d *MemberDiff) preview(ctx context.Context, subject *run, runs []*run) {
	for _, r := range runs {
		if r.Plan != nil && r.Asking != "" {
			r.Leaving, r.Asking = r.Asking, ""
		}
	}
	(&pass{runs: runs}).look(ctx)
	d.add(subject)
}
