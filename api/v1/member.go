package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// MemberCluster is a cluster that policies run in. The hub makes one for each labelled Secret, Cluster API Cluster,
// ClusterProfile and Argo CD cluster, and users may write their own. Deleting it deletes nothing in the cluster.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=member;members,categories=fleetgen
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=`.status.kubernetesVersion`
// +kubebuilder:printcolumn:name=Suspended,type=boolean,JSONPath=`.spec.suspend`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Cluster-ID,type=string,priority=1,JSONPath=`.status.clusterID`
// +kubebuilder:printcolumn:name=Message,type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type MemberCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says how to reach the cluster.
	Spec MemberClusterSpec `json:"spec"`
	// Status gives the cluster's identity and health.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status MemberClusterStatus `json:"status,omitzero"`
}

// MemberClusterList is a list of MemberClusters.
//
// +kubebuilder:object:root=true
type MemberClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []MemberCluster `json:"items"`
}

// MemberClusterSpec says how to reach a member.
type MemberClusterSpec struct {
	// SecretRef names the Secret that holds the credentials.
	SecretRef SecretReference `json:"secretRef"`
	// AccessProviders are those of the member's ClusterProfile. They count only with that format of secretRef.
	// +listType=atomic
	// +optional
	AccessProviders []AccessProvider `json:"accessProviders,omitempty"`
	// Suspend stops every write to the member until it is unset.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
	// Paused acts like suspend. The hub sets it while the member's Cluster API Cluster is paused, or its Argo CD project
	// is not among the hub's --discover-argocd-projects.
	// +optional
	Paused bool `json:"paused,omitempty"`
	// Drain takes every policy off the member and deletes its synchronized downstreams, clones too, without
	// approval. Policies that orphan, and stateful kinds, still keep theirs. `hub leave --prune` sets it.
	// +optional
	Drain bool `json:"drain,omitempty"`
	// Requester lets the hub keep admission policies in the member that record who creates triggers, for
	// request.userInfo. Unsetting it removes them.
	// +optional
	Requester bool `json:"requester,omitempty"`
}

// AccessProvider is one way to a cluster, with no credentials.
type AccessProvider struct {
	// Name chooses among the hub's --cluster-profile-providers.
	Name string `json:"name"`
	// Cluster is as in a kubeconfig.
	// +optional
	Cluster runtime.RawExtension `json:"cluster,omitzero"`
}

// SecretReference locates a member's credentials on the hub.
type SecretReference struct {
	// Name is the Secret's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Namespace is the hub's own (the default), or one in which it discovers members.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Format is Kubeconfig (the default), under the key kubeconfig, value or value.yaml; ArgoCD, for an
	// Argo CD cluster Secret; or ClusterProfile, for one with the key token, which a login program can stand in for.
	// +optional
	Format SecretFormat `json:"format,omitempty"`
}

// SecretFormat says how a Secret holds credentials.
//
// +kubebuilder:validation:Enum=Kubeconfig;ArgoCD;ClusterProfile
type SecretFormat string

// The values of SecretFormat.
const (
	FormatKubeconfig     SecretFormat = "Kubeconfig"
	FormatArgoCD         SecretFormat = "ArgoCD"
	FormatClusterProfile SecretFormat = "ClusterProfile"
)

// MemberClusterStatus gives a member's identity and health.
type MemberClusterStatus struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready (the hub is connected) and CredentialsValid (what the Secret holds now works). A member
	// stays Ready on its earlier credentials for as long as they work.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// ClusterID is the UID of the cluster's kube-system namespace.
	// +optional
	ClusterID string `json:"clusterID,omitempty"`
	// RegisteredAt is when this member came to stand for that cluster. Of two that do, the later is a Duplicate.
	// +optional
	RegisteredAt metav1.Time `json:"registeredAt,omitzero"`
	// KubernetesVersion is the version of the cluster's API server.
	// +optional
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// Requester is true for as long as the member may hold the admission policies of spec.requester.
	// +optional
	Requester bool `json:"requester,omitempty"`
}

// Reasons of Events on a member that the hub has registered.
const (
	// ReasonSourceMissing says that the member stays though what registered it is absent.
	ReasonSourceMissing = "SourceMissing"
	// ReasonLabelReverted says that a label which comes from there was changed on the MemberCluster.
	ReasonLabelReverted = "LabelReverted"
)
