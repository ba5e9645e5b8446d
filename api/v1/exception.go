package v1

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// PolicyException exempts some triggers from policies. What was generated for them is left as it is, and
// enforcement resumes when the exception ends. It counts only in one of the hub's exception namespaces.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=fleetgen
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Expires,type=string,JSONPath=`.spec.expiresAt`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type PolicyException struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which triggers are exempt from which policies.
	Spec PolicyExceptionSpec `json:"spec"`
	// Status says whether the exception is in force.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status PolicyExceptionStatus `json:"status,omitzero"`
}

// PolicyExceptionList is a list of PolicyExceptions.
//
// +kubebuilder:object:root=true
type PolicyExceptionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []PolicyException `json:"items"`
}

// PolicyExceptionSpec says which triggers are exempt from which policies.
type PolicyExceptionSpec struct {
	// PolicyRefs name the policies, in either API group. They also stand for the policies that replace those.
	// +kubebuilder:validation:MinItems=1
	// +listType=atomic
	PolicyRefs []ExceptedPolicy `json:"policyRefs"`
	// ClusterSelector picks members by their labels. Without it the exception holds in all of them.
	// +optional
	ClusterSelector *ClusterSelector `json:"clusterSelector,omitempty"`
	// MatchConditions are CEL expressions that must all be true for a trigger. With none, every trigger is covered.
	// +listType=map
	// +listMapKey=name
	// +optional
	MatchConditions []admissionv1.MatchCondition `json:"matchConditions,omitempty"`
	// Downstreams makes the exception cover only these objects of a trigger. Its others are still enforced.
	// +kubebuilder:validation:MinItems=1
	// +listType=atomic
	// +optional
	Downstreams []ExceptedDownstream `json:"downstreams,omitempty"`
	// Images makes the exception partial: the policy still runs, and sees these in exceptions.allowedImages.
	// +listType=atomic
	// +optional
	Images []string `json:"images,omitempty"`
	// AllowedValues makes the exception partial: the policy still runs, and sees these in exceptions.allowedValues.
	// +listType=atomic
	// +optional
	AllowedValues []string `json:"allowedValues,omitempty"`
	// ExpiresAt is when the exception ends.
	// +optional
	ExpiresAt *metav1.Time `json:"expiresAt,omitempty"`
	// ReportResult is accepted so that Kyverno's manifests apply. It has no effect.
	// +kubebuilder:validation:Enum=skip;pass
	// +optional
	ReportResult string `json:"reportResult,omitempty"`
	// Validations is accepted so that Kyverno's manifests apply. As there, it has no effect on what is generated.
	// +listType=atomic
	// +optional
	Validations []admissionv1.Validation `json:"validations,omitempty"`
	// Properties are free-form notes, such as a ticket. They have no effect.
	// +optional
	Properties map[string]string `json:"properties,omitempty"`
	// EvaluationMode is accepted so that Kyverno's manifests apply. It has no effect.
	// +optional
	EvaluationMode string `json:"evaluationMode,omitempty"`
}

// ExceptedPolicy names a policy exactly, with no wildcard.
type ExceptedPolicy struct {
	// Name is the policy's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Kind is GeneratingPolicy or NamespacedGeneratingPolicy. Other kinds are passed over.
	// +kubebuilder:validation:MinLength=1
	Kind string `json:"kind"`
}

// ExceptedDownstream names generated objects exactly, with no wildcard.
type ExceptedDownstream struct {
	// Kind is such as NetworkPolicy.
	// +kubebuilder:validation:MinLength=1
	Kind string `json:"kind"`
	// Name is the object's. Without it all of the kind are covered.
	// +optional
	Name string `json:"name,omitempty"`
}

// PolicyExceptionStatus says whether an exception is in force.
type PolicyExceptionStatus struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Accepted (it compiles and is in an exception namespace) and Ready (it has not expired, names a
	// policy that exists, and evaluates without error).
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
