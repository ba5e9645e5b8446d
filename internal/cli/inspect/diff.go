package inspect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	loop "github.com/fleetgen/fleetgen/internal/member"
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
	// Patch and Withdraw change fields of an object that is someone else's.
	Patch    Action = "patch"
	Withdraw Action = "withdraw"
	// Protect and Unprotect are for an object of which nothing else changes.
	Protect   Action = "protect"
	Unprotect Action = "unprotect"
	// Leave is for an object that stays as it is in a member that leaves.
	Leave Action = "leave"
	// Unsure is for an object, or all of a trigger's, whose fate depends on values that the preview may not see.
	Unsure Action = "unknown"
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
	// Observed is set if the policy would observe.
	Observed *v1.Observed `json:"observed,omitempty"`
	// Errors make the diff incomplete.
	Errors []string `json:"errors,omitempty"`
	// Skipped is true if the member could not be reached, and that was allowed.
	Skipped bool `json:"skipped,omitempty"`
	// Idle counts the triggers that match, and are not taken up.
	Idle int `json:"-"`

	// account is nil unless the member was seen. held is true if the brake would hold what that reports.
	account *budget.Account
	held    bool
	// readsAssumed is true if a source from AssumeSource was used, and unreached if nothing could be seen.
	readsAssumed, unreached bool
	reference               v1.PolicyReference
}

// complete reports whether the preview saw all that it needed in this member.
func (d *MemberDiff) complete() bool {
	return !d.unreached && len(d.Errors) == 0 && !slices.ContainsFunc(d.Changes, func(c Change) bool { return c.Action == Unsure })
}

// Assume puts a policy among the hub's, in place of any of its name, so that the diffs of others take it into account.
func (h *Hub) Assume(candidate *v1.GeneratingPolicy) {
	same := func(p v1.GeneratingPolicy) bool { return policy.ReferenceTo(&p) == policy.ReferenceTo(candidate) }
	candidate.CreationTimestamp = h.nextSecond()
	if at := slices.IndexFunc(h.Policies, same); at >= 0 {
		candidate.CreationTimestamp, candidate.Status = h.Policies[at].CreationTimestamp, h.Policies[at].Status
	}
	candidate.Status.Conditions = nil // They are of another spec.
	h.Policies = append(slices.DeleteFunc(h.Policies, same), *candidate)
}

// Check finds all that is wrong with a policy's spec, beside the others that the hub has or is assumed to.
func (h *Hub) Check(ctx context.Context, candidate *v1.GeneratingPolicy) error {
	_, err := h.check(ctx, candidate)
	if err = cmp.Or(err, engine.CheckCopies(&candidate.Spec, h.trust.SourceNamespaces)); err != nil {
		return fmt.Errorf("policy %s: %w", words.PolicyName(policy.ReferenceTo(candidate)), err)
	}
	return nil
}

// Diff works out what all that was assumed would do, in every member or in only one. It has a diff for each member that one
// of the changed policies selects or would leave, and then for the policies that an assumed source, exception or label concerns.
func (h *Hub) Diff(ctx context.Context, changed []*v1.GeneratingPolicy, only string) []*MemberDiff {
	policies, others := h.latestPolicies(ctx), h.unchanged(changed)
	subjects := slices.Concat(changed, others)
	everywhere := slices.Concat(changed, slices.DeleteFunc(others, func(p *v1.GeneratingPolicy) bool {
		return !h.mayReadAssumed(p) && !h.isExcepted(p)
	}))
	byPolicy, concerned := map[v1.PolicyReference][]*MemberDiff{}, sets.New[v1.PolicyReference]()
	for diffs := range inTurn(ctx, h, strings.Fields(only), func(ctx context.Context, m *v1.MemberCluster) []*MemberDiff {
		if slices.Contains(h.relabelled, m.Name) {
			return h.diffMember(ctx, m, h.asWanted(policies, m), subjects)
		}
		return h.diffMember(ctx, m, h.asWanted(policies, m), everywhere)
	}) {
		for _, d := range diffs {
			byPolicy[d.reference] = append(byPolicy[d.reference], d)
			// What could not be seen or evaluated may read the sources too.
			if d.readsAssumed || !d.complete() || slices.Contains(h.relabelled, d.Member) {
				concerned.Insert(d.reference)
			}
		}
	}
	all := []*MemberDiff{}
	for i, p := range subjects {
		if diffs := byPolicy[policy.ReferenceTo(p)]; i < len(changed) || h.isExcepted(p) || concerned.Has(policy.ReferenceTo(p)) {
			noteHolds(diffs, h.trust.Prune.Fill(&p.Spec).Prune, p.Status.Pruned, h.connection.Clock().Now())
			all = append(all, diffs...)
			delete(byPolicy, policy.ReferenceTo(p))
		}
	}
	return all
}

func (h *Hub) diffMember(ctx context.Context, registered *v1.MemberCluster, runs []*run, subjects []*v1.GeneratingPolicy) (diffs []*MemberDiff) {
	asked := ask(runs, subjects...)
	if len(asked) == 0 {
		return nil
	}
	m, err := h.connect(ctx, registered)
	if err == nil {
		defer m.connection.Close()
		h.preview(ctx, m, runs, loop.PreviewOptions{MayLeave: true})
	}
	for _, r := range asked {
		d := &MemberDiff{Policy: r.name(), Member: registered.Name, reference: r.assignment.Spec.Policy, unreached: err != nil}
		if diffs = append(diffs, d); r.policy.Spec.Suspend || status.Suspended(registered) {
			d.Notes = append(d.Notes, "suspended: nothing is written until it is resumed")
		}
		switch {
		case err != nil && h.SkipUnreachable:
			d.Skipped, d.Notes = true, append(d.Notes, "skipped: "+describe(err, false))
		case err != nil:
			d.Errors = append(d.Errors, describe(err, false)+"; --skip-unreachable goes on without it")
		default:
			d.add(r, runs, r.findings())
			d.readsAssumed = slices.ContainsFunc(r.triggers(), h.usesAssumed)
		}
	}
	return diffs
}
