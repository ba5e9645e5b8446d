package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// PolicyStatus sums up a policy over all members. Its size does not depend on the fleet's.
type PolicyStatus struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Accepted (the spec compiles) and Ready (every selected member enforces this generation
	// without error). While Ready is false, Reconciling or Stalled says whether waiting can help.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Revision names the ControllerRevision of the last spec that compiled.
	// +optional
	Revision string `json:"revision,omitempty"`
	// StableRevision is the last revision whose rollout finished.
	// +optional
	StableRevision string `json:"stableRevision,omitempty"`
	// ClusterSelector is the selector in force, as text.
	// +optional
	ClusterSelector string `json:"clusterSelector,omitempty"`
	// Members counts the members that the policy selects or is still leaving.
	// +optional
	Members int32 `json:"members"`
	// ReadyMembers counts those that enforce the current revision without error.
	// +optional
	ReadyMembers int32 `json:"readyMembers"`
	// FailedMembers counts those that are unreachable or report a problem.
	// +optional
	FailedMembers int32 `json:"failedMembers"`

	Counts `json:",inline"`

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
	// Downstreams counts the generated objects that exist.
	// +optional
	Downstreams int32 `json:"downstreams"`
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

// RolloutStatus shows how far a revision has come.
type RolloutStatus struct {
	// Wave is the latest wave to have begun.
	Wave string `json:"wave"`
	// UpdatedMembers counts the members that were given the revision.
	UpdatedMembers int32 `json:"updatedMembers"`
	// FailedMembers counts the failures among them.
	FailedMembers int32 `json:"failedMembers"`
	// Halted is true while there are more failures than tolerateFailures.
	// +optional
	Halted bool `json:"halted,omitempty"`
	// WaitingFor says what must happen next.
	WaitingFor string `json:"waitingFor"`
}

// Condition types.
const (
	ConditionAccepted         = "Accepted"
	ConditionReady            = "Ready"
	ConditionReconciling      = "Reconciling"
	ConditionStalled          = "Stalled"
	ConditionCredentialsValid = "CredentialsValid"
)

// Reasons of policies, exceptions and assignments.
const (
	ReasonCompiled         = "Compiled"
	ReasonInvalid          = "Invalid"
	ReasonEnforced         = "Enforced"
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
	ReasonIncomplete       = "Incomplete"
	ReasonTriggersDisagree = "TriggersDisagree"
	ReasonRandomChanged    = "RandomChanged"
	ReasonDeletionsHeld    = "DeletionsHeld"
	ReasonExpired          = "Expired"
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
	ReasonGenerated      = "Generated"
	ReasonRepaired       = "Repaired"
	ReasonDeleted        = "Deleted"
	ReasonReleased       = "Released"
	ReasonWaveBegun      = "WaveBegun"
	ReasonUnknownField   = "UnknownField"
	ReasonDeletionMissed = "DeletionMissed"
	ReasonNameTaken      = "NameTaken"
	ReasonNameReserved   = "NameReserved"
)
