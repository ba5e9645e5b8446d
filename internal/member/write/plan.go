package write

import (
	"sync/atomic"
	"unique"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/tenant"
)

// Plan is all that the hub tells a member of one policy, as far as results depend on it. Its fields never change. When
// one would, or the policy is suspended, the plan is revoked, and work that began under it writes nothing more.
type Plan struct {
	decide.Policy
	View   *access.View
	Writer *downstream.Writer
	Owner  index.Owner

	Outputs *outputs.Set
	Report  health.Reporter
	Tenants *tenant.Outbox
	// Witness, if set, is told of each write.
	Witness func(Change)

	revoked atomic.Bool
}

// NewPlan returns one that is in force, for the caller to complete. removal is how the policy is to leave the member, if it is.
func NewPlan(view *access.View, removal v1.Removal, permits []v1.Permit) *Plan {
	p := &Plan{
		Policy: decide.Policy{Reference: view.Policy, Created: view.Created.Unix(), Spec: view.Spec()},
		View:   view, Writer: downstream.NewWriter(view.Client(), downstream.RulesOf(view.Revision.Spec)), Owner: unique.Make(view.Owner()),
	}
	if p.Leaving = decide.RemovalInEffect(p.Spec, removal, permits); p.Leaving == "" {
		p.Asking = removal
	}
	return p
}

// Owns is the View's AnswersFor.
func (p *Plan) Owns(owner index.Owner) bool {
	return owner == p.Owner || len(p.View.Departed) > 0 && p.View.AnswersFor(owner.Value())
}

// GoesOnFrom reports whether the policy has the start and the served triggers of another, since it is the same policy.
func (p *Plan) GoesOnFrom(other *Plan) bool {
	return p.Replaces(&other.Policy) && p.View.HubTriggers() == other.View.HubTriggers()
}

// Skips reports whether a problem, which may be nil, is only that the member lacks a kind, and the policy allows that.
func (p *Plan) Skips(problem *health.Problem) bool {
	return problem != nil && problem.LacksKind && p.Spec.OnKindMissing == v1.KindMissingSkip
}

// Revoke ends the plan.
func (p *Plan) Revoke() { p.revoked.Store(true) }

// InForce reports whether work may go on under the plan.
func (p *Plan) InForce() bool { return !p.revoked.Load() }
