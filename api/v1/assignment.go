package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// PolicyAssignment is one policy in one member. The hub writes it: the spec says which revision the member runs, and
// the status holds the result and all that must survive a restart. Deleting it deletes nothing in the member.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=assignment;assignments,categories=fleetgen
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Policy,type=string,JSONPath=`.spec.policy.name`
// +kubebuilder:printcolumn:name=Member,type=string,JSONPath=`.spec.member`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Triggers,type=integer,JSONPath=`.status.triggers`
// +kubebuilder:printcolumn:name=Downstreams,type=integer,JSONPath=`.status.downstreams`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Revision,type=string,priority=1,JSONPath=`.spec.revision`
// +kubebuilder:printcolumn:name=Message,type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type PolicyAssignment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what the member is to do.
	Spec PolicyAssignmentSpec `json:"spec"`
	// Status says what it has done.
	// +optional
	Status PolicyAssignmentStatus `json:"status,omitzero"`
}

// PolicyAssignmentList is a list of PolicyAssignments.
//
// +kubebuilder:object:root=true
type PolicyAssignmentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []PolicyAssignment `json:"items"`
}

// PolicyAssignmentSpec says what one member is to do for one policy.
type PolicyAssignmentSpec struct {
	// Policy names the policy.
	Policy PolicyReference `json:"policy"`
	// PolicyUID tells the policy from an earlier one of the same name.
	PolicyUID types.UID `json:"policyUID"`
	// PolicyCreated is when the policy was made. Of two that patch one field, the older wins.
	// +optional
	PolicyCreated metav1.Time `json:"policyCreated,omitzero"`
	// Member names the MemberCluster.
	Member string `json:"member"`
	// MemberUID tells the MemberCluster from an earlier one of the same name.
	// +optional
	MemberUID types.UID `json:"memberUID,omitempty"`
	// Revision names the ControllerRevision to enforce. It is empty until the first rollout reaches the member.
	// +optional
	Revision string `json:"revision,omitempty"`
	// Start is when the policy started on the member, by the clock of the hub's API server.
	Start metav1.Time `json:"start"`
	// Suspend follows the policy's.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
	// Removal is set while the policy leaves the member.
	// +optional
	Removal Removal `json:"removal,omitempty"`
	// Prune is that of the policy's latest spec, with the hub's defaults. It counts in place of the revision's.
	// +optional
	Prune *Prune `json:"prune,omitempty"`
	// Budget says which deletions may go ahead, and how many have.
	// +optional
	Budget Budget `json:"budget,omitzero"`
	// Approved, set to the ID of the held deletions, approves them. The hub turns it into a permit.
	// +optional
	Approved string `json:"approved,omitempty"`
	// Sources names the Secret with the values of hub sources that the member is to see. It is empty unless they are staged.
	// +optional
	Sources string `json:"sources,omitempty"`
	// Baseline is how the member did before a rollout reached it.
	// +optional
	Baseline *Baseline `json:"baseline,omitempty"`
}

// Baseline tells a member's new problems from those that it had.
type Baseline struct {
	// Away is true if it was unreachable or suspended.
	// +optional
	Away bool `json:"away,omitempty"`
	// Problems are digests of those in its status.
	// +listType=atomic
	// +optional
	Problems []string `json:"problems,omitempty"`
	// Triggers counts those that were failing or waiting.
	// +optional
	Triggers int32 `json:"triggers,omitempty"`
}

// SourceScope is what a policy reads of one kind in one namespace of the hub: one object, those with some labels, or all.
type SourceScope struct {
	metav1.GroupVersionResource `json:",inline"`

	// Namespace is one of the hub's source namespaces.
	Namespace string `json:"namespace"`
	// Name is that of the one object.
	// +optional
	Name string `json:"name,omitempty"`
	// Selector is a label selector.
	// +optional
	Selector string `json:"selector,omitempty"`
}

// PolicyReference identifies a policy by name.
type PolicyReference struct {
	// Group is fleetgen.io or policies.kyverno.io.
	Group string `json:"group"`
	// Kind is GeneratingPolicy or NamespacedGeneratingPolicy.
	Kind string `json:"kind"`
	// Namespace is that of a NamespacedGeneratingPolicy.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Name is the policy's name.
	Name string `json:"name"`
}

// String gives the reference as group/kind/namespace/name.
func (r PolicyReference) String() string {
	return r.Group + "/" + r.Kind + "/" + r.Namespace + "/" + r.Name
}

// Removal says why a policy leaves a member, and so what becomes of its downstreams.
//
// +kubebuilder:validation:Enum=PolicyDeleted;Deselected;Drained;Orphan
type Removal string

// The values of Removal.
const (
	// RemovalPolicyDeleted prunes the downstreams, subject to the brake unless prune.onPolicyDelete is Delete.
	RemovalPolicyDeleted Removal = "PolicyDeleted"
	// RemovalDeselected prunes them, subject to the brake.
	RemovalDeselected Removal = "Deselected"
	// RemovalDrained prunes them, clones too.
	RemovalDrained Removal = "Drained"
	// RemovalOrphan releases them.
	RemovalOrphan Removal = "Orphan"
)

// PolicyAssignmentStatus is the result of one policy in one member.
type PolicyAssignmentStatus struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Revision is the revision that this status describes.
	// +optional
	Revision string `json:"revision,omitempty"`
	// Mode is that revision's.
	// +optional
	Mode Mode `json:"mode,omitempty"`

	// Sources are the staged values of hub sources that this status describes.
	// +optional
	Sources string `json:"sources,omitempty"`
	// HubSources is what the policy reads on the hub. It is told only while that is staged.
	// +listType=atomic
	// +optional
	HubSources []SourceScope `json:"hubSources,omitempty"`
	// Conditions holds Ready.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	Counts `json:",inline"`

	// Problems are the first few.
	// +listType=atomic
	// +optional
	Problems []Problem `json:"problems,omitempty"`
	// Held describes the deletions that wait for a permit.
	// +optional
	Held *HeldDeletions `json:"held,omitempty"`
	// Remainders say what is left of each permit that no longer covers its whole set.
	// +listType=atomic
	// +optional
	Remainders []Remainder `json:"remainders,omitempty"`
	// Surveying is true while the member has yet to find out all that the latest change deletes.
	// +optional
	Surveying bool `json:"surveying,omitempty"`
	// FirstPass is true until the policy has been through all that it found in the member when it started there.
	// +optional
	FirstPass bool `json:"firstPass,omitempty"`
	// ClusterID is the cluster that ledger and kinds belong to.
	// +optional
	ClusterID string `json:"clusterID,omitempty"`
	// Ledger records which triggers have been served.
	// +optional
	Ledger Ledger `json:"ledger,omitzero"`
	// Kinds are the resources that may hold downstreams. Each is recorded before it is first written.
	// +listType=atomic
	// +optional
	Kinds []metav1.GroupVersionResource `json:"kinds,omitempty"`
	// PatchedKinds are those that may hold patches, likewise.
	// +listType=atomic
	// +optional
	PatchedKinds []metav1.GroupVersionResource `json:"patchedKinds,omitempty"`
	// InheritedKinds are those of either list in which the policy found objects of its name that it has yet to claim or remove.
	// +listType=atomic
	// +optional
	InheritedKinds []metav1.GroupVersionResource `json:"inheritedKinds,omitempty"`
}

// Ledger records which triggers a policy has served in a member. Times are by the clock of the triggers' cluster.
type Ledger struct {
	// Start is when the policy started on the member.
	Start metav1.Time `json:"start"`
	// Triggers has 12 bytes for each trigger that was served with synchronize off, or that is due for an event which its
	// metadata does not show.
	// +optional
	Triggers []byte `json:"triggers,omitempty"`
	// Events covers creations and changes since the start. Only releases up to 0.2.0 wrote it.
	// +optional
	Events Mark `json:"events,omitzero"`
	// Existing likewise covers the objects that were there before the start.
	// +optional
	Existing Mark `json:"existing,omitzero"`
}

// Mark divides served triggers from unserved ones by time, with a few exceptions on either side.
type Mark struct {
	// ServedBefore is the time before which all triggers but the pending ones have been served.
	// +optional
	ServedBefore metav1.Time `json:"servedBefore,omitzero"`
	// Pending are digests of the triggers that are still to be served.
	// +listType=atomic
	// +optional
	Pending []string `json:"pending,omitempty"`
	// Served are digests of later triggers that have been served.
	// +listType=atomic
	// +optional
	Served []string `json:"served,omitempty"`
}

// IsFor reports whether an assignment was made for this very registration of its member.
func (a *PolicyAssignment) IsFor(member *MemberCluster) bool {
	if a.Spec.MemberUID == "" { // 0.2.0 stored none.
		return !a.CreationTimestamp.Before(&member.CreationTimestamp)
	}
	return a.Spec.MemberUID == member.UID
}
