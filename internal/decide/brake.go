package decide

import (
	"cmp"

	"k8s.io/utils/ptr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

const defaultPruneLimit = 25

// Braking says what a deletion needs before it may go ahead. Later values are stricter.
type Braking uint8

const (
	// Unbraked deletions go ahead at once.
	Unbraked Braking = iota
	// Counted deletions are paid from the policy's budget. All that follow need approval, however few they are.
	Counted
	// Inherited deletions are of what a policy finds when it starts in a member, or when one that it replaces has gone. The
	// earlier policy may have been meant to leave that, or the member may have lost labels when it was registered anew.
	Inherited
	// SourceInDoubt deletions may be due to a source that has gone from the hub.
	SourceInDoubt
	// SourceGone deletions are due to one.
	SourceGone
	// MakesRoom deletions come before their substitutes exist, and so are held even if the brake is off.
	MakesRoom
)

// ApprovalCause says why a deletion that is braked needs approval whatever the count, or returns "" if it does not.
func ApprovalCause(prune v1.Prune, braking Braking) string {
	switch {
	case braking == MakesRoom:
		return "what replaces them is refused for something that they may be holding, such as a node port or a quota"
	case braking == SourceGone:
		return "a source on the hub is gone"
	case braking == SourceInDoubt:
		return "they were computed from sources on the hub, and one of those may be gone"
	case braking == Inherited:
		return "they are from an earlier policy of this name or one that it replaces, or from an earlier registration of the member, whose labels may have been others"
	case prune.Approval == v1.ApprovalAlways:
		return "prune.approval is Always"
	}
	return ""
}

// PruneLimit returns how many deletions the brake lets pass in one member, or 0 for any number.
func PruneLimit(prune v1.Prune) int { return int(ptr.Deref(prune.Limit, defaultPruneLimit)) }

// FleetLimit is PruneLimit over all members.
func FleetLimit(prune v1.Prune) int { return int(ptr.Deref(prune.FleetLimit, 0)) }

// Brakes reports whether a policy's deletions can be held for their number.
func Brakes(spec *v1.PolicySpec) bool { return BrakesInMember(spec) || FleetLimit(spec.Prune) > 0 }

// BrakesInMember is Brakes without the fleet's count. Only then does a source that vanishes from the hub need approval.
func BrakesInMember(spec *v1.PolicySpec) bool {
	return PruneLimit(spec.Prune) > 0 || spec.Prune.Approval == v1.ApprovalAlways
}

// BrakesRemoval reports whether a policy needs a permit to leave a member.
func BrakesRemoval(spec *v1.PolicySpec, removal v1.Removal) bool {
	deletedWithBrake := removal == v1.RemovalPolicyDeleted && spec.Prune.OnPolicyDelete == v1.PolicyDeleteBrake
	return Brakes(spec) && (removal == v1.RemovalDeselected || deletedWithBrake)
}

// RemovalInEffect returns how a policy leaves a member now, given how it is to. It returns "" for as long as that
// lacks the permit which it needs: until then the policy goes on enforcing in full.
func RemovalInEffect(spec *v1.PolicySpec, removal v1.Removal, permits []v1.Permit) v1.Removal {
	permitted := !BrakesRemoval(spec, removal)
	for _, permit := range permits {
		if removal != "" && permit.Leaving && permit.Type == v1.PermitKeep {
			return v1.RemovalOrphan
		}
		permitted = permitted || permit.Leaving
	}
	if !permitted {
		return ""
	}
	return removal
}

// Leaving returns how an assignment's policy leaves its member now. It is RemovalInEffect of what is stored.
func Leaving(assignment *v1.PolicyAssignmentSpec) v1.Removal {
	return RemovalInEffect(&v1.PolicySpec{Prune: ptr.Deref(assignment.Prune, v1.Prune{})}, assignment.Removal, assignment.Budget.Permits)
}

// PruneDefaults are a hub's, for policies that do not say.
type PruneDefaults struct {
	BrakePolicyDeletion bool  `json:"brakePolicyDeletion,omitempty"`
	FleetLimit          int32 `json:"fleetLimit,omitempty"`
}

// Fill returns a spec with the defaults. It shares all else with the one that it is given.
func (d PruneDefaults) Fill(spec *v1.PolicySpec) *v1.PolicySpec {
	filled := *spec
	fleetLimit, onPolicyDelete := int32(0), v1.PolicyDeleteDelete
	if limit := int32(PruneLimit(spec.Prune)); limit > 0 && d.FleetLimit > 0 {
		fleetLimit = max(d.FleetLimit, limit)
	}
	if d.BrakePolicyDeletion {
		onPolicyDelete = v1.PolicyDeleteBrake
	}
	filled.Prune.FleetLimit = cmp.Or(spec.Prune.FleetLimit, &fleetLimit)
	filled.Prune.OnPolicyDelete = cmp.Or(spec.Prune.OnPolicyDelete, onPolicyDelete)
	return &filled
}
