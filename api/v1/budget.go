package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Budget is the brake's state for one policy in one member. A deletion that counts is made only under one of its permits.
type Budget struct {
	// Hold is set once the member's deletions are over a limit. They then all wait for a person.
	// +optional
	Hold Hold `json:"hold,omitzero"`
	// Permits last until the member has finished with them.
	// +listType=atomic
	// +optional
	Permits []Permit `json:"permits,omitempty"`
	// Spent has the deletions of the grants that have finished. Each entry counts for 10 minutes.
	// +listType=atomic
	// +optional
	Spent []Spending `json:"spent,omitempty"`
}

// Hold says which limit some deletions are over.
type Hold struct {
	// Limit names it.
	Limit Limit `json:"limit"`
	// Cause says so in words.
	Cause string `json:"cause"`
}

// InForce is false for the zero Hold.
func (h Hold) InForce() bool { return h.Limit != "" }

// Limit names one of the brake's limits, as a policy's spec does.
//
// +kubebuilder:validation:Enum=prune.limit;prune.fleetLimit
type Limit string

// The values of Limit.
const (
	LimitMember Limit = "prune.limit"
	LimitFleet  Limit = "prune.fleetLimit"
)

// Permit is the answer to one set of held deletions.
type Permit struct {
	// ID is that of the set.
	ID string `json:"id"`
	// Type says who gave the answer, and what it is.
	Type PermitType `json:"type"`
	// Count is the size of the set.
	Count int32 `json:"count"`
	// Filter is that of the set.
	// +optional
	Filter []byte `json:"filter,omitempty"`
	// Leaving lets the policy leave the member. A person's answer then covers all that the policy has there.
	// +optional
	Leaving bool `json:"leaving,omitempty"`
}

// PermitType says who gave a permit, and what it allows.
//
// +kubebuilder:validation:Enum=Grant;Approve;Keep
type PermitType string

// The values of PermitType.
const (
	// PermitGrant is the hub's, for deletions that are within the limits. It counts against them.
	PermitGrant PermitType = "Grant"
	// PermitApprove is that of `hub approve`. It counts against nothing.
	PermitApprove PermitType = "Approve"
	// PermitKeep is that of `hub keep`: the objects are released, and not deleted.
	PermitKeep PermitType = "Keep"
)

// Remainder is what a permit still covers. An object that has gone, or is wanted again, drops out of it for good.
type Remainder struct {
	// ID is that of the permit.
	ID string `json:"id"`
	// Count is the number of objects that are left. At 0 the permit is finished.
	Count int32 `json:"count"`
	// Filter is a Bloom filter of them.
	// +optional
	Filter []byte `json:"filter,omitempty"`
}

// Spending is some deletions that count against the limits.
type Spending struct {
	// Count is their number.
	Count int32 `json:"count"`
	// Time is one by which they had all been made.
	Time metav1.Time `json:"time"`
}

// HeldDeletions is the set of deletions that wait for a permit in one member.
type HeldDeletions struct {
	// ID stands for exactly this set of objects.
	ID string `json:"id"`
	// Count is the size of the set.
	Count int32 `json:"count"`
	// Overwrites counts those of them that would stay, and be written from a list on the hub that has become empty.
	// +optional
	Overwrites int32 `json:"overwrites,omitempty"`
	// Replacements counts those of them that would be made anew.
	// +optional
	Replacements int32 `json:"replacements,omitempty"`
	// Counting is true while the set waits only to be counted against the limits, and not for a person.
	// +optional
	Counting bool `json:"counting,omitempty"`
	// Leaving is true if the set is what the policy deletes by leaving the member.
	// +optional
	Leaving bool `json:"leaving,omitempty"`
	// Cause says why it is held.
	Cause string `json:"cause"`
	// Objects are the first few.
	// +listType=atomic
	// +optional
	Objects []string `json:"objects,omitempty"`
	// Filter is a Bloom filter of all the objects, of at most 128 KiB.
	// +optional
	Filter []byte `json:"filter,omitempty"`
	// Unreadable counts further objects that seem unwanted, and cannot be judged while a request is refused.
	// +optional
	Unreadable int32 `json:"unreadable,omitempty"`
	// Undecided counts further objects that will be judged, at once or after an outage.
	// +optional
	Undecided int32 `json:"undecided,omitempty"`
	// ReadsHub is true if the policy has sources or triggers on the hub, whose changes reach all members.
	// +optional
	ReadsHub bool `json:"readsHub,omitempty"`
	// Since is when deletions began to wait.
	// +optional
	Since metav1.MicroTime `json:"since,omitzero"`
}

// PruneCount is what a policy has spent of prune.fleetLimit.
type PruneCount struct {
	// Count is the number of deletions that it was granted in the last 10 minutes, over all members.
	Count int32 `json:"count"`
	// Departed has the part of them that was spent by assignments which are gone, or about to go.
	// +listType=atomic
	// +optional
	Departed []DepartedSpending `json:"departed,omitempty"`
}

// DepartedSpending is what one assignment had spent when it ended.
type DepartedSpending struct {
	Spending `json:",inline"`

	// Member names the MemberCluster.
	Member string `json:"member"`
	// Assignment is the UID of the PolicyAssignment.
	Assignment types.UID `json:"assignment"`
}
