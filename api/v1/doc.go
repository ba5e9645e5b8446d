// Package v1 holds the fleetgen.io/v1 API: the policies that users write, the members they run on, and the
// assignments that join the two. It also names the labels, annotations and condition reasons that the hub uses.
//
// +kubebuilder:object:generate=true
// +groupName=fleetgen.io
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	// Group is the API group of every kind in this package.
	Group = "fleetgen.io"
	// KyvernoGroup also serves the three policy kinds, with the same schema.
	KyvernoGroup = "policies.kyverno.io"
)

// The policy kinds.
const (
	KindGeneratingPolicy           = "GeneratingPolicy"
	KindNamespacedGeneratingPolicy = "NamespacedGeneratingPolicy"
	KindPolicyException            = "PolicyException"
)

// GroupVersion is fleetgen.io/v1.
var GroupVersion = schema.GroupVersion{Group: Group, Version: "v1"}

// AddToScheme registers this package's kinds under fleetgen.io/v1.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&GeneratingPolicy{}, &GeneratingPolicyList{},
		&NamespacedGeneratingPolicy{}, &NamespacedGeneratingPolicyList{},
		&PolicyException{}, &PolicyExceptionList{},
		&MemberCluster{}, &MemberClusterList{},
		&PolicyAssignment{}, &PolicyAssignmentList{},
		&PolicyRecord{}, &PolicyRecordList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
