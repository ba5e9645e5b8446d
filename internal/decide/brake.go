package decide

import (
	"cmp"
	"fmt"

	"k8s.io/utils/ptr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

const defaultPruneLimit = 25

// Causes of a hold that later decisions go by. They are stored in status.
const (
	SourceGone     = "a source on the hub is gone"
	OverFleetLimit = "the change exceeds prune.fleetLimit over all members"
	alwaysHeld     = "prune.approval is Always"
	inTheWay       = "what replaces them is refused for something that they may be holding, such as a node port or a quota"
)

// PruneLimit returns how many deletions the brake lets pass, in one member, or 0 for any number.
func PruneLimit(spec *v1.PolicySpec) int { return int(ptr.Deref(spec.Prune.Limit, defaultPruneLimit)) }

// FleetLimit is PruneLimit over all members.
func FleetLimit(spec *v1.PolicySpec) int { return int(ptr.Deref(spec.Prune.FleetLimit, 0)) }

// Brakes reports whether a policy's deletions can be held for their number.
func Brakes(spec *v1.PolicySpec) bool { return BrakesInMember(spec) || FleetLimit(spec) > 0 }

// BrakesInMember is Brakes without the fleet's count. Only then does a source that vanishes from the hub need approval.
func BrakesInMember(spec *v1.PolicySpec) bool {
	return PruneLimit(spec) > 0 || spec.Prune.Approval == v1.ApprovalAlways
}

// Loosens reports whether an edit asks for held deletions to be counted again.
func Loosens(from, to *v1.PolicySpec) bool {
	raised := func(from, to int) bool { return from > 0 && (to == 0 || to > from) }
	return raised(PruneLimit(from), PruneLimit(to)) || raised(FleetLimit(from), FleetLimit(to)) ||
		from.Prune.Approval == v1.ApprovalAlways && to.Prune.Approval != v1.ApprovalAlways
}

// PruneDefaults are a hub's, for policies that do not say.
type PruneDefaults struct {
	BrakePolicyDeletion bool  `json:"brakePolicyDeletion,omitempty"`
	FleetLimit          int32 `json:"fleetLimit,omitempty"`
}

// Fill returns a spec with the defaults. It shares all else with the one that it is given.
func (d PruneDefaults) Fill(spec *v1.PolicySpec) *v1.PolicySpec {
	if d == (PruneDefaults{}) {
		return spec
	}
	filled := *spec
	filled.Prune.FleetLimit = cmp.Or(spec.Prune.FleetLimit, &d.FleetLimit)
	if d.BrakePolicyDeletion {
		filled.Prune.OnPolicyDelete = cmp.Or(spec.Prune.OnPolicyDelete, v1.PolicyDeleteBrake)
	}
	return &filled
}

// Deletions counts all that one change may come to delete in a member. Whatever is left out could slip past the brake a
// few at a time.
type Deletions struct {
	// Braked are known to be due.
	Braked int
	// Strictest is the strictest Braking among them.
	Strictest Braking
	// Passed have gone ahead already.
	Passed int
	// Postponed may follow once a problem is solved, which can take any time.
	Postponed int
	// Undecided may follow in a moment.
	Undecided int
}

// Add counts one stray.
func (d *Deletions) Add(cause Cause, decision Decision) {
	switch {
	case decision.Destroys() && decision.Braking != Unbraked:
		d.Braked++
		d.Strictest = max(d.Strictest, decision.Braking)
	case cause.Own():
	case decision.Action == Postpone:
		d.Postponed++
	case decision.Action == Investigate || decision.Action == Doubt || decision.Action == TakeUpTrigger:
		d.Undecided++
	}
}

// Signal is the brake's answer.
type Signal uint8

const (
	// Go lets the braked deletions go ahead.
	Go Signal = iota
	// Wait puts the question off until more is known. What is held stays so.
	Wait
	// Hold keeps them until they are approved.
	Hold
	// Count keeps them until they have been counted with those of the other members.
	Count
)

// Brake decides on deletions, and says why if they are to be held. held is what has been held until now: that stays
// held however far it shrinks.
func Brake(spec *v1.PolicySpec, d Deletions, held *v1.HeldDeletions) (Signal, string) {
	limit := PruneLimit(spec)
	always, fleetWide := spec.Prune.Approval == v1.ApprovalAlways, FleetLimit(spec) > 0
	likely := d.Braked + d.Passed + d.Postponed
	switch {
	case d.Strictest == MakesRoom:
		return Hold, inTheWay
	case !Brakes(spec):
		return Go, ""
	case d.Braked == 0 && d.Postponed+d.Undecided > 0:
		return Wait, ""
	case d.Braked == 0:
		return Go, ""
	case d.Strictest == NeedsApproval:
		return Hold, SourceGone
	case limit > 0 && likely > limit:
		return Hold, fmt.Sprintf("they exceed prune.limit (%d)", limit)
	case held != nil && held.Cause != inTheWay && !held.Counting:
		return Hold, held.Cause
	case always && d.Undecided == 0:
		return Hold, alwaysHeld
	case limit > 0 && likely+d.Undecided > limit, (always || fleetWide) && d.Undecided > 0:
		return Wait, ""
	case fleetWide:
		return Count, "they are being counted over all members"
	}
	return Go, ""
}
