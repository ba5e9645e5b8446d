// Package plan holds what a step of the loop works under.
package plan

import (
	"sync/atomic"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

// Plan is all that the hub tells a member of one policy, as far as results depend on it. Its fields never change. When
// one would, or the policy is suspended, the plan is revoked, and work that began under it writes nothing more.
type Plan struct {
	View *access.View
	// Removal is empty unless the policy is leaving the member.
	Removal v1.Removal
	Writer  *downstream.Writer

	revoked atomic.Bool
}

// New returns a Plan that is in force.
func New(view *access.View, removal v1.Removal) *Plan {
	return &Plan{View: view, Removal: removal, Writer: downstream.NewWriter(view.Client(), downstream.RulesOf(view.Revision.Spec))}
}

// Renewed returns an equal Plan that is in force.
func (p *Plan) Renewed() *Plan { return &Plan{View: p.View, Removal: p.Removal, Writer: p.Writer} }

// Spec returns that of the plan's revision.
func (p *Plan) Spec() *v1.PolicySpec { return p.View.Revision.Spec }

// Revoke ends the plan.
func (p *Plan) Revoke() { p.revoked.Store(true) }

// InForce reports whether work may go on under the plan.
func (p *Plan) InForce() bool { return !p.revoked.Load() }
