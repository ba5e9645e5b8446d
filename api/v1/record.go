package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// PolicyRecord is something about a policy's deletion that the policy itself cannot hold: whether that was asked to
// orphan, and when the policy had started. Only the hub writes it, and it needs no backup.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Namespaced
// +kubebuilder:printcolumn:name=Kind,type=string,JSONPath=`.spec.policy.kind`
// +kubebuilder:printcolumn:name=Policy,type=string,JSONPath=`.spec.policy.name`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type PolicyRecord struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what is recorded.
	Spec PolicyRecordSpec `json:"spec"`
}

// PolicyRecordList is a list of PolicyRecords.
//
// +kubebuilder:object:root=true
type PolicyRecordList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []PolicyRecord `json:"items"`
}

// PolicyRecordSpec says which policy a record is about.
type PolicyRecordSpec struct {
	// Policy names the policy, which may also be a ClusterPolicy or Policy of kyverno.io.
	Policy PolicyReference `json:"policy"`
	// PolicyUID tells the policy from another of the same name.
	PolicyUID types.UID `json:"policyUID"`
	// Starts has, by member, when a deleted policy had started there.
	// +optional
	Starts map[string]metav1.Time `json:"starts,omitempty"`
	// Ended is when the hub found that policy gone.
	// +optional
	Ended *metav1.Time `json:"ended,omitempty"`
}
