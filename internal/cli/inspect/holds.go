package inspect

import (
	"fmt"

	"k8s.io/utils/ptr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
)

// deletions counts those of a preview that the brake would decide on.
type deletions struct {
	braked    int
	strictest decide.Braking
}

func (d *deletions) add(decision decide.Decision) {
	if decision.Braking != decide.Unbraked {
		d.braked++
		d.strictest = max(d.strictest, decision.Braking)
	}
}

// noteHold enters the deletions in the diff, and says if they would be held whatever happens in other members.
func (p *preview) noteHold(d deletions) {
	view := p.survey.view
	prune, spent := view.Spec().Prune, int(budget.Spent(p.budget, view.Hub.Clock().Now()).Count)
	limit, cause := decide.PruneLimit(prune), decide.ApprovalCause(prune, d.strictest)
	p.result.braked = d.braked
	switch {
	case d.braked == 0:
	case cause != "":
		p.result.hold(cause)
	case p.budget.Hold.InForce():
		p.result.hold(p.budget.Hold.Cause)
	case budget.Check(limit, spent, budget.Demand{Likely: d.braked}) == budget.Hold:
		p.result.hold(budget.OverLimit(limit, spent).Cause)
	}
}

func (d *MemberDiff) hold(cause string) {
	d.held = true
	d.Notes = append(d.Notes, fmt.Sprintf("%d deletions would be held until `hub approve`: %s", d.braked, cause))
}

// noteFleetLimit says in a policy's diffs if their deletions together would be held, given what it has spent.
func noteFleetLimit(diffs []*MemberDiff, limit int, pruned *v1.PruneCount) {
	spent := int(ptr.Deref(pruned, v1.PruneCount{}).Count)
	var demand budget.Demand
	for _, d := range diffs {
		demand.Likely += d.braked
	}
	for _, d := range diffs {
		if d.braked > 0 && !d.held && budget.Check(limit, spent, demand) == budget.Hold {
			d.hold(budget.OverFleetLimit(limit, spent).Cause)
		}
	}
}
