package v1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Prune limits what a policy may delete. That of the latest spec holds in every member, whatever revision runs there.
type Prune struct {
	// Clones deletes clones too when the policy is deleted or stops selecting a member.
	// +optional
	Clones bool `json:"clones,omitempty"`
	// Stateful allows deleting Namespaces, CustomResourceDefinitions, PersistentVolumes and
	// PersistentVolumeClaims. Otherwise they are released.
	// +optional
	Stateful bool `json:"stateful,omitempty"`
	// Limit is the most deletions, replacements and withdrawals that the policy makes in one member in any 10 minutes
	// without approval. Those whose trigger in the member is gone do not count. The default is 25, and 0 turns the brake off.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Limit *int32 `json:"limit,omitempty"`
	// FleetLimit is the same over all members, and 0 is none. The default is the hub's --prune-fleet-limit of 100, or
	// limit if that is higher. There is none by default where limit is 0.
	// +kubebuilder:validation:Minimum=0
	// +optional
	FleetLimit *int32 `json:"fleetLimit,omitempty"`
	// Approval says which of those deletions wait for `hub approve`: those that are OverLimit (the default), or Always.
	// +optional
	Approval Approval `json:"approval,omitempty"`
	// OnPolicyDelete is Brake to count what deleting the policy deletes like any other deletions, or Delete to remove it
	// all at once. The default is Brake, unless the hub has --brake-policy-deletion=false.
	// +optional
	OnPolicyDelete PolicyDeleteAction `json:"onPolicyDelete,omitempty"`
}

// Approval says which braked deletions wait.
//
// +kubebuilder:validation:Enum=OverLimit;Always
type Approval string

// The values of Approval.
const (
	ApprovalOverLimit Approval = "OverLimit"
	ApprovalAlways    Approval = "Always"
)

// PolicyDeleteAction says whether deleting a policy passes the brake.
//
// +kubebuilder:validation:Enum=Delete;Brake
type PolicyDeleteAction string

// The values of PolicyDeleteAction.
const (
	PolicyDeleteDelete PolicyDeleteAction = "Delete"
	PolicyDeleteBrake  PolicyDeleteAction = "Brake"
)

// Rollout stages a change over the members.
type Rollout struct {
	// Waves go in order. A member is in the first that selects it, and members in none go last.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	Waves []Wave `json:"waves"`
	// Stage with Sources has a change of a source on the hub follow the waves, as a new revision and an edit of
	// clusterSelector always do. Selector is accepted, and changes nothing.
	// +kubebuilder:validation:MaxItems=2
	// +listType=set
	// +optional
	Stage []Stage `json:"stage,omitempty"`
	// HaltOn says when a member has failed: on AnyProblem (the default), or only on NewProblems that it did not report
	// before. With NewProblems one that was already unreachable is passed over, and catches up.
	// +optional
	HaltOn HaltOn `json:"haltOn,omitempty"`
	// TolerateFailures is how many members may fail before the rollout halts: a count, or a percentage of the
	// selected members, rounded down. The default is 0.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 0 : self.matches('^(100|[1-9]?[0-9])%$')",message="must be a count or a percentage such as 10%"
	// +optional
	TolerateFailures *intstr.IntOrString `json:"tolerateFailures,omitempty"`
}

// Stages reports whether a rollout, which may be nil, covers a kind of change.
func (r *Rollout) Stages(stage Stage) bool { return r != nil && slices.Contains(r.Stage, stage) }

// Stage is a kind of change that can follow the waves.
//
// +kubebuilder:validation:Enum=Selector;Sources
type Stage string

// The values of Stage.
const (
	StageSelector Stage = "Selector"
	StageSources  Stage = "Sources"
)

// HaltOn says which of a member's problems count against a rollout.
//
// +kubebuilder:validation:Enum=AnyProblem;NewProblems
type HaltOn string

// The values of HaltOn.
const (
	HaltOnAnyProblem  HaltOn = "AnyProblem"
	HaltOnNewProblems HaltOn = "NewProblems"
)

// Wave is one stage of a rollout.
type Wave struct {
	// Name is shown in status.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$`
	Name string `json:"name"`
	// ClusterSelector picks the wave's members. Without it the wave takes all that are in no earlier wave.
	// +optional
	ClusterSelector *ClusterSelector `json:"clusterSelector,omitempty"`
	// Soak is how long the wave's members must have been Ready before the next wave begins, such as 10m.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^(0|([0-9]{1,5}(\.[0-9]+)?(ms|s|m|h))+)$`
	// +optional
	Soak metav1.Duration `json:"soak,omitzero"`
	// Manual makes the wave wait for `hub rollout promote`.
	// +optional
	Manual bool `json:"manual,omitempty"`
}
