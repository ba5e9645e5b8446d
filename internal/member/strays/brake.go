package strays

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// Brake is the member's side of the budget. It decides nothing: it has the permits that the hub has sent, and the report
// of the deletions that lack one. It is not safe for concurrent use.
type Brake struct {
	report  health.Reporter
	policy  v1.PolicyReference
	budget  v1.Budget
	removal v1.Removal

	// waiting is the latest report, or nil. It is Counting unless its deletions need approval whatever their number.
	waiting *v1.HeldDeletions
	// counted is true once that report has been made under the present plan.
	counted bool
	// remainders are those of the permits that cover fewer strays than they were given for. The slice is never modified.
	remainders []v1.Remainder
}

// NewBrake returns a Brake that goes on from a stored status.
func NewBrake(report health.Reporter, policy v1.PolicyReference, stored *v1.PolicyAssignmentStatus, b v1.Budget, removal v1.Removal) *Brake {
	brake := &Brake{report: report, policy: policy, budget: b, waiting: stored.Held, remainders: stored.Remainders}
	brake.Configure(b, removal)
	brake.Recount()
	return brake
}

// Configure takes the hub's latest word. removal is how the policy is to leave the member, if it is.
func (b *Brake) Configure(next v1.Budget, removal v1.Removal) {
	wasHeld := b.holds()
	b.budget, b.removal = next, removal
	b.remainders = slices.DeleteFunc(slices.Clone(b.remainders), func(left v1.Remainder) bool {
		return !slices.ContainsFunc(next.Permits, func(permit v1.Permit) bool { return permit.ID == left.ID })
	})
	b.withdrawRequest()
	b.announce(wasHeld)
}

// Recount says that the report is no longer of the present plan.
func (b *Brake) Recount() {
	b.counted = false
	b.withdrawRequest()
}

// withdrawRequest drops a report that only asks for a grant, so that the hub pays for no set that is out of date.
// What is held stays in the report until it has been counted again.
func (b *Brake) withdrawRequest() {
	if b.waiting != nil && !b.holds() {
		b.waiting, b.counted = nil, false
	}
}

// holds reports whether deletions wait for a person.
func (b *Brake) holds() bool {
	return b.waiting != nil && (!b.waiting.Counting || b.budget.Hold.InForce())
}

// Counted reports whether Held is of the present plan.
func (b *Brake) Counted() bool { return b.counted }

// Remainders returns what is left of the permits that have been used.
func (b *Brake) Remainders() []v1.Remainder { return b.remainders }

// Report returns the latest count. It is the same pointer for as long as that has not changed.
func (b *Brake) Report() *v1.HeldDeletions { return b.waiting }

// Held returns the deletions that wait for a permit, or nil.
func (b *Brake) Held() *v1.HeldDeletions {
	if b.waiting == nil || !b.waiting.Counting || !b.budget.Hold.InForce() {
		return b.waiting
	}
	held := *b.waiting
	held.Counting, held.Cause = false, b.budget.Hold.Cause
	return &held
}

// Problem says what waits for a person, or is nil if nothing is known to under the present plan.
func (b *Brake) Problem() *health.Problem {
	held := b.Held()
	if !b.counted || !b.holds() || held.Count == 0 || budget.Answered(b.budget, held) {
		return nil
	}
	name := words.PolicyName(b.policy)
	ways := "undo the change"
	switch {
	case b.removal == v1.RemovalPolicyDeleted:
		ways = "the policy is still enforced. To keep the objects and let it go, run `hub keep " + name + "`" +
			" (to change a policy, a plain apply is enough: it need not be deleted)"
	case held.Count > held.Overwrites+held.Replacements:
		ways += ", or keep the objects with `hub keep " + name + "`"
	}
	return health.New(v1.ReasonDeletionsHeld, health.OnEvent, fmt.Sprintf(
		"%s are held because %s; %s. To go ahead, run `hub approve %s`", words.Losses(held.Count, held.Overwrites), held.Cause, ways, name))
}

// announce records an Event if a hold has just begun.
func (b *Brake) announce(wasHeld bool) {
	if problem := b.Problem(); problem != nil && !wasHeld {
		b.report.Event(corev1.EventTypeWarning, v1.ReasonDeletionsHeld, downstream.Key{}, problem.Message)
	}
}

// permitFor returns the permit that covers a stray, or nil. The latest answer counts.
func (b *Brake) permitFor(s *Stray, prune v1.Prune) *v1.Permit {
	for i, permit := range slices.Backward(b.budget.Permits) {
		left, used := budget.RemainderOf(b.remainders, permit.ID)
		switch {
		case used && !s.fingerprint.In(left.Filter):
		case permit.Type == v1.PermitKeep && s.Need != decide.Unwanted: // What is still wanted cannot be released.
		case permit.Type == v1.PermitGrant && decide.ApprovalCause(prune, s.Decision.Braking) != "":
		case permit.Type == v1.PermitApprove && permit.Leaving && b.removal != "", s.fingerprint.In(permit.Filter):
			return &b.budget.Permits[i]
		}
	}
	return nil
}

// narrow takes from each permit the objects that it no longer covers. A permit to leave is for whatever is there.
func (b *Brake) narrow(covered map[string][]*Stray) {
	for _, permit := range b.budget.Permits {
		left := v1.Remainder{ID: permit.ID, Count: objectsOf(covered[permit.ID])}
		before, used := budget.RemainderOf(b.remainders, permit.ID)
		switch {
		case permit.Leaving, used && left.Count == before.Count, !used && left.Count == permit.Count && left.Count > 0:
			continue
		case left.Count > 0:
			left.Filter = filterOf(covered[permit.ID])
		}
		b.remainders = append(slices.DeleteFunc(slices.Clone(b.remainders), func(r v1.Remainder) bool { return r.ID == permit.ID }), left)
	}
}
