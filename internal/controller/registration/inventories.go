package registration

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
)

// The kinds in which others list clusters, in the versions that are preferred. For a ClusterProfile that is the older one, since
// v1alpha2 hides credentialProviders.
var (
	clusterKind = clusterv1.GroupVersion.WithKind(clusterv1.ClusterKind)
	profileKind = schema.GroupVersionKind{Group: "multicluster.x-k8s.io", Version: "v1alpha1", Kind: "ClusterProfile"}
)

// cluster is what is read of Cluster API's, in v1beta2 and v1beta1.
type cluster struct {
	Spec struct {
		Paused bool `json:"paused"`
	} `json:"spec"`
	Status struct {
		Initialization struct {
			ControlPlaneInitialized bool `json:"controlPlaneInitialized"`
		} `json:"initialization"`
		ControlPlaneReady bool               `json:"controlPlaneReady"`
		Conditions        []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

func (c *cluster) initialized() bool {
	s := c.Status
	return s.Initialization.ControlPlaneInitialized || s.ControlPlaneReady ||
		meta.IsStatusConditionTrue(s.Conditions, clusterv1.ClusterControlPlaneInitializedCondition)
}

// profile is what is read of a ClusterProfile. Only v1alpha1 has credentialProviders.
type profile struct {
	Status struct {
		AccessProviders     []v1.AccessProvider `json:"accessProviders"`
		CredentialProviders []v1.AccessProvider `json:"credentialProviders"`
	} `json:"status"`
}

// discovered returns nil for an object that is not selected, or errAbsent.
func (c *Controller) discovered(ctx context.Context, kind *optional.Kind, key client.ObjectKey) (*unstructured.Unstructured, error) {
	object, err := kind.Get(ctx, key)
	switch {
	case err != nil:
		return nil, err
	case object == nil || object.GetDeletionTimestamp() != nil:
		return nil, errAbsent
	case !c.Selector.Matches(labels.Set(object.GetLabels())):
		return nil, nil
	}
	return object, nil
}

// wantedBy returns what any source says of its member.
func wantedBy(source client.Object, secretRef v1.SecretReference) *wanted {
	kind := source.GetObjectKind().GroupVersionKind()
	return &wanted{
		labels: labels.Merge(source.GetLabels(), nil), changed: edits.LastChange(source), secretRef: secretRef,
		requester: source.GetAnnotations()[v1.AnnotationRequester] == "true",
		source: &corev1.ObjectReference{
			APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Namespace: source.GetNamespace(), Name: source.GetName(), UID: source.GetUID(),
		},
	}
}

// readCluster keeps a member whose Cluster has lost its status, as one does that is restored or moved back.
func (c *Controller) readCluster(ctx context.Context, key client.ObjectKey, registered *v1.MemberCluster) (*wanted, error) {
	object, err := c.discovered(ctx, c.clusters, key)
	if object == nil {
		return nil, err
	}
	read, err := optional.Decode[cluster](object)
	if err != nil {
		return nil, err
	}
	if registered == nil && !read.initialized() {
		return nil, nil
	}
	want := wantedBy(object, v1.SecretReference{Namespace: key.Namespace, Name: key.Name + "-kubeconfig", Format: v1.FormatKubeconfig})
	_, annotated := object.GetAnnotations()[clusterv1.PausedAnnotation]
	want.paused = read.Spec.Paused || annotated
	return want, nil
}

// readProfile is like readCluster.
func (c *Controller) readProfile(ctx context.Context, key client.ObjectKey, registered *v1.MemberCluster) (*wanted, error) {
	object, err := c.discovered(ctx, c.profiles, key)
	if object == nil {
		return nil, err
	}
	read, err := optional.Decode[profile](object)
	if err != nil {
		return nil, err
	}
	want := wantedBy(object, v1.SecretReference{Namespace: key.Namespace, Name: key.Name, Format: v1.FormatClusterProfile})
	want.access = slices.Concat(read.Status.AccessProviders, read.Status.CredentialProviders) // of equal names the first counts
	switch {
	case len(want.access) > 0:
	case registered == nil:
		c.Notices.Record(want.source, corev1.EventTypeWarning, v1.ReasonNoAccessProvider, "not registered: its status has no accessProviders, so the hub has no way to reach it")
		return nil, nil
	default:
		want.access = registered.Spec.AccessProviders
	}
	return want, nil
}
