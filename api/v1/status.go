package v1

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// PolicyStatus sums up a policy over all members. Its size does not depend on the fleet's.
type PolicyStatus struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Accepted (the spec compiles) and Ready (every selected member enforces this generation
	// without error). While Ready is false, Reconciling or Stalled says whether waiting can help. A policy that observes also
	// has Compliant (nothing is missing or different).
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// ConditionStatus repeats Ready where Kyverno has it, for the tools that look there. It is set only in Kyverno's group, and
	// is absent while the policy is Progressing.
	// +optional
	ConditionStatus *ConditionStatus `json:"conditionStatus,omitempty"`
	// Revision names the ControllerRevision of the last spec that compiled.
	// +optional
	Revision string `json:"revision,omitempty"`
	// StableRevision is the last revision whose rollout finished.
	// +optional
	StableRevision string `json:"stableRevision,omitempty"`
	// ClusterSelector is the selector in force, as text.
	// +optional
	ClusterSelector string `json:"clusterSelector,omitempty"`
	// FormerClusterSelector still holds in the waves that a staged edit of the selector has not reached.
	// +optional
	FormerClusterSelector *string `json:"formerClusterSelector,omitempty"`
	// Sources names the latest staged values of hub sources.
	// +optional
	Sources string `json:"sources,omitempty"`
	// StableSources names the last that reached every member.
	// +optional
	StableSources string `json:"stableSources,omitempty"`
	// History has the last ten edits of the revision or the selector, the latest last.
	// +listType=atomic
	// +optional
	// +kubebuilder:validation:MaxItems=10
	History []HistoryEntry `json:"history,omitempty"`
	// Rotations has the last ten changes of staged sources, the latest last.
	// +listType=atomic
	// +optional
	// +kubebuilder:validation:MaxItems=10
	Rotations []Rotation `json:"rotations,omitempty"`
	// Members counts the members that the policy selects or is still leaving.
	// +optional
	Members int32 `json:"members"`
	// ReadyMembers counts those that enforce the current revision without error.
	// +optional
	ReadyMembers int32 `json:"readyMembers"`
	// FailedMembers counts those that are unreachable or report a problem.
	// +optional
	FailedMembers int32 `json:"failedMembers"`

	// SkippedMembers counts the Ready ones that lack a kind, under onKindMissing: Skip.
	// +optional
	SkippedMembers int32 `json:"skippedMembers,omitempty"`

	Counts `json:",inline"`

	// Pruned counts recent deletions towards prune.fleetLimit.
	// +optional
	Pruned *PruneCount `json:"pruned,omitempty"`

	// HeldDeletions counts the deletions that wait for approval.
	// +optional
	HeldDeletions int32 `json:"heldDeletions,omitempty"`
	// Problems are the first few, over all members.
	// +listType=atomic
	// +optional
	Problems []Problem `json:"problems,omitempty"`
	// Rollout is present while a staged rollout is under way.
	// +optional
	Rollout *RolloutStatus `json:"rollout,omitempty"`
}

// ConditionStatus is what Argo CD's own health check reads of a policy in Kyverno's group.
type ConditionStatus struct {
	// Ready is that of the condition.
	// +optional
	Ready bool `json:"ready"`
	// Message is that of the condition.
	// +optional
	Message string `json:"message,omitempty"`
}

// HistoryEntry is one state of a policy that `hub rollout undo` can go back to.
type HistoryEntry struct {
	// Number grows by one with each entry.
	Number int64 `json:"number"`
	// Revision names the ControllerRevision.
	Revision string `json:"revision"`
	// ClusterSelector is the spec's at the time.
	// +optional
	ClusterSelector *ClusterSelector `json:"clusterSelector,omitempty"`
	// Sources named the staged values of hub sources at the time.
	// +optional
	Sources string `json:"sources,omitempty"`
	// Time is when the hub took it up.
	Time metav1.Time `json:"time"`
	// Cause is the policy's kubernetes.io/change-cause annotation at the time.
	// +optional
	Cause string `json:"cause,omitempty"`
}

// Rotation is one change of a policy's staged sources.
type Rotation struct {
	// Sources names the values that it has put in force.
	Sources string `json:"sources"`
	// Time is when the hub took it up.
	Time metav1.Time `json:"time"`
	// Changed names the first few sources that have changed, come or gone. It is empty if the earlier values were lost.
	// +optional
	Changed string `json:"changed,omitempty"`
}

// Counts are exact totals.
type Counts struct {
	// Triggers counts the objects that the policy has taken up.
	// +optional
	Triggers int32 `json:"triggers"`
	// WaitingTriggers counts those that wait for a source or a namespace.
	// +optional
	WaitingTriggers int32 `json:"waitingTriggers,omitempty"`
	// FailedTriggers counts those with any other problem.
	// +optional
	FailedTriggers int32 `json:"failedTriggers,omitempty"`
	// SkippedTriggers counts the objects that match, and are passed over because the hub generated them.
	// +optional
	SkippedTriggers int32 `json:"skippedTriggers,omitempty"`
	// OlderTriggers counts the objects that match a policy which observes or does not synchronize, and are passed over because they were there before it.
	// +optional
	OlderTriggers int32 `json:"olderTriggers,omitempty"`
	// ExemptTriggers counts those that an exception covers, in full or for some objects.
	// +optional
	ExemptTriggers int32 `json:"exemptTriggers,omitempty"`
	// Patches counts those that are in place in other people's objects.
	// +optional
	Patches int32 `json:"patches,omitempty"`
	// Downstreams counts the generated objects that exist.
	// +optional
	Downstreams int32 `json:"downstreams"`

	// Observed counts the objects and patches that the policy wants where its mode is Observe.
	// +optional
	Observed Observed `json:"observed,omitzero"`
}

// Observed counts wanted objects and patches by how the member has them.
type Observed struct {
	// Compliant ones are as wanted, whoever made them.
	// +optional
	Compliant int32 `json:"compliant"`

	// Missing ones do not exist.
	// +optional
	Missing int32 `json:"missing"`

	// Different ones exist, and are not as wanted.
	// +optional
	Different int32 `json:"different"`

	// Undecided ones hold all that is wanted, and more. Only a dry run could tell whether that is the API server's own work.
	// +optional
	Undecided int32 `json:"undecided,omitempty"`
}

// Plus returns the sum of two counts.
func (o Observed) Plus(other Observed) Observed {
	return Observed{o.Compliant + other.Compliant, o.Missing + other.Missing, o.Different + other.Different, o.Undecided + other.Undecided}
}

// Deviates reports whether anything is missing or different.
func (o Observed) Deviates() bool { return o.Missing+o.Different > 0 }

// String lists the counts. It leaves Undecided out if that is 0.
func (o Observed) String() string {
	text := fmt.Sprintf("%d compliant, %d missing, %d different", o.Compliant, o.Missing, o.Different)
	if o.Undecided > 0 {
		text += fmt.Sprintf(", %d undecided", o.Undecided)
	}
	return text
}

// Problem is one thing that keeps a policy from being Ready.
type Problem struct {
	// Member is where it happened.
	// +optional
	Member string `json:"member,omitempty"`
	// Trigger is the object that was being served, if any.
	// +optional
	Trigger string `json:"trigger,omitempty"`
	// Reason is the kind of problem.
	Reason string `json:"reason"`
	// Message gives the cause and what to do.
	Message string `json:"message"`
}

// String says where the problem happened and what it is.
func (p Problem) String() string {
	text := p.Message
	if p.Trigger != "" {
		text = "trigger " + p.Trigger + ": " + text
	}
	if p.Member != "" {
		text = "member " + p.Member + ": " + text
	}
	return text
}

// RolloutStatus shows how far a change has come.
type RolloutStatus struct {
	// Change identifies what is rolled out. A promotion holds only for it.
	// +optional
	Change string `json:"change,omitempty"`
	// Gate is what `hub rollout promote` would open now, if anything: wave/NAME, past/NAME, selector or retry.
	// +optional
	Gate string `json:"gate,omitempty"`
	// BehindMembers counts the members that were given the change, and cannot be heard from.
	// +optional
	BehindMembers int32 `json:"behindMembers,omitempty"`
	// Wave is the latest wave to have begun. It is empty before the first.
	Wave string `json:"wave"`
	// UpdatedMembers counts the members that have taken the change up.
	UpdatedMembers int32 `json:"updatedMembers"`
	// FailedMembers counts the failures in the waves that have begun.
	FailedMembers int32 `json:"failedMembers"`
	// Halted is true while there are more failures than tolerateFailures, a whole wave is not Ready, a staged selector
	// matches nothing, or the rollout was undone.
	// +optional
	Halted bool `json:"halted,omitempty"`
	// WaitingFor says what must happen next.
	WaitingFor string `json:"waitingFor"`
}

// Condition types.
const (
	ConditionAccepted         = "Accepted"
	ConditionReady            = "Ready"
	ConditionCompliant        = "Compliant"
	ConditionReconciling      = "Reconciling"
	ConditionStalled          = "Stalled"
	ConditionCredentialsValid = "CredentialsValid"
)

// Reasons of policies, exceptions and assignments.
const (
	ReasonCompiled         = "Compiled"
	ReasonInvalid          = "Invalid"
	ReasonEnforced         = "Enforced"
	ReasonServed           = "Served"
	ReasonObserving        = "Observing"
	ReasonNoMembers        = "NoMembers"
	ReasonSkipped          = "Skipped"
	ReasonNotRun           = "NotRun"
	ReasonNoPolicy         = "NoPolicy"
	ReasonProgressing      = "Progressing"
	ReasonSuspended        = "Suspended"
	ReasonRolloutHalted    = "RolloutHalted"
	ReasonRemoved          = "Removed"
	ReasonMemberNotReady   = "MemberNotReady"
	ReasonEvaluationFailed = "EvaluationFailed"
	ReasonInternalError    = "InternalError"
	ReasonWaiting          = "Waiting"
	ReasonRequestFailed    = "RequestFailed"
	ReasonForbidden        = "Forbidden"
	ReasonKindMissing      = "KindMissing"
	ReasonConflict         = "Conflict"
	ReasonContested        = "Contested"
	ReasonImmutable        = "Immutable"
	ReasonUnknownField     = "UnknownField"
	ReasonIncomplete       = "Incomplete"
	ReasonTriggersDisagree = "TriggersDisagree"
	ReasonRequesterUnknown = "RequesterUnknown"
	ReasonRandomChanged    = "RandomChanged"
	ReasonUnprotected      = "Unprotected"
	ReasonDeletionsHeld    = "DeletionsHeld"
	ReasonInputMissing     = "InputMissing"
	ReasonExpired          = "Expired"
)

// Reasons of the condition Compliant, as it is true, false and unknown.
const (
	ReasonCompliant    = "Compliant"
	ReasonNotCompliant = "NotCompliant"
	ReasonUndecided    = "Undecided"
)

// Reasons of members, beside ReasonForbidden.
const (
	ReasonConnected          = "Connected"
	ReasonConnecting         = "Connecting"
	ReasonSecretMissing      = "SecretMissing"
	ReasonInvalidCredentials = "InvalidCredentials"
	ReasonUnauthorized       = "Unauthorized"
	ReasonUnreachable        = "Unreachable"
	ReasonDuplicate          = "Duplicate"
	ReasonShardDown          = "ShardDown"
)

// Reasons that only Events have.
const (
	ReasonGenerated        = "Generated"
	ReasonRepaired         = "Repaired"
	ReasonGenerateFailed   = "GenerateFailed"
	ReasonDeleted          = "Deleted"
	ReasonWithdrawn        = "Withdrawn"
	ReasonReleased         = "Released"
	ReasonLeftBehind       = "LeftBehind"
	ReasonWaveBegun        = "WaveBegun"
	ReasonDeletionMissed   = "DeletionMissed"
	ReasonRenewalFailed    = "RenewalFailed"
	ReasonScopedInArgoCD   = "ScopedInArgoCD"
	ReasonNoAccessProvider = "NoAccessProvider"
	ReasonNameTaken        = "NameTaken"
	ReasonNameReserved     = "NameReserved"
)
