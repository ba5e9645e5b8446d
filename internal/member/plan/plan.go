// Package plan holds what a step of the loop works under.
package plan

import (
	"sync/atomic"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
)

// Plan is all that the hub tells a member of one policy, as far as results depend on it. Its fields never change. When
// one would, or the policy is suspended, the plan is revoked, and work that began under it writes nothing more.
type Plan struct {
	View *access.View
	// Removal is empty unless the policy is leaving the member.
	Removal v1.Removal
	Writer  *downstream.Writer

	spec    *v1.PolicySpec
	revoked *atomic.Bool
}

// New returns a Plan that is in force.
func New(view *access.View, removal v1.Removal) *Plan {
	writer := downstream.NewWriter(view.Client(), downstream.RulesOf(view.Revision.Spec))
	return &Plan{View: view, Removal: removal, Writer: writer, spec: view.Spec(), revoked: &atomic.Bool{}}
}

// Renewed returns an equal Plan that is in force.
func (p *Plan) Renewed() *Plan {
	renewed := *p
	renewed.revoked = &atomic.Bool{}
	return &renewed
}

// AsIfLeaving returns the Plan under which the policy would leave the member. It is revoked together with this one.
func (p *Plan) AsIfLeaving(removal v1.Removal) *Plan {
	leaving := *p
	leaving.Removal = removal
	return &leaving
}

// Spec returns the View's.
func (p *Plan) Spec() *v1.PolicySpec { return p.spec }

// Skips reports whether a problem, which may be nil, is only that the member lacks a kind, and the policy allows that.
func (p *Plan) Skips(problem *health.Problem) bool {
	return problem != nil && problem.LacksKind && p.spec.OnKindMissing == v1.KindMissingSkip
}

// Revoke ends the plan.
func (p *Plan) Revoke() { p.revoked.Store(true) }

// InForce reports whether work may go on under the plan.
func (p *Plan) InForce() bool { return !p.revoked.Load() }
