package registration

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

const argoTypeLabel = "argocd.argoproj.io/secret-type"

// ClusterKind is Cluster API's Cluster.
var ClusterKind = clusterv1.GroupVersion.WithKind(clusterv1.ClusterKind)

// Controller keeps one MemberCluster for each source.
type Controller struct {
	Client  client.Client
	Notices *notice.Recorder
	Now     func() time.Time

	Namespace            string
	ClusterAPINamespaces []string
	ArgoCDNamespace      string
	// Selector limits which Clusters and Argo CD Secrets are discovered.
	Selector labels.Selector

	clusters *optional.Kind
}

// Register adds the controller to a manager.
func (c *Controller) Register(manager ctrl.Manager) (err error) {
	b := builder.TypedControllerManagedBy[Source](manager).Named("registration").
		WithOptions(controller.TypedOptions[Source]{MaxConcurrentReconciles: 8}).
		Watches(&corev1.Secret{}, handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, secret client.Object) []Source {
			return []Source{{fromSecret, secret.GetNamespace(), secret.GetName()}, {fromArgoCD, secret.GetNamespace(), secret.GetName()}}
		})).
		Watches(&v1.MemberCluster{}, handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, member client.Object) []Source {
			if r, ok := recordOf(member.(*v1.MemberCluster)); ok {
				return []Source{r.Source}
			}
			return []Source{{fromSecret, c.Namespace, member.GetName()}} // it may have been in a Secret's way
		}))
	if len(c.ClusterAPINamespaces) > 0 {
		c.clusters, err = optional.Follow(manager, ClusterKind)
		if err != nil {
			return err
		}
		b.WatchesRawSource(optional.Source(c.clusters, func(cluster client.Object) []Source {
			return []Source{{fromClusterAPI, cluster.GetNamespace(), cluster.GetName()}}
		}))
	}
	return b.Complete(c)
}

// Reconcile makes, updates or deletes a source's member. It never touches one that is not the source's own.
func (c *Controller) Reconcile(ctx context.Context, source Source) (ctrl.Result, error) {
	member := &v1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: source.memberName()}}
	err := c.Client.Get(ctx, client.ObjectKeyFromObject(member), member)
	if client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	exists := err == nil
	r, _ := recordOf(member)
	own := exists && r.Source == source

	want, object, err := c.read(ctx, source, own, own && member.Status.ClusterID != "")
	switch {
	case err != nil:
	case want == nil && own:
		ctrl.Log.Info("Unregistering member; its downstreams stay", "member", member.Name)
		err = c.Client.Delete(ctx, member, client.Preconditions{UID: &member.UID})
	case want == nil:
	case source.From == fromSecret && Reserved(source.Name):
		c.Notices.Record(object, corev1.EventTypeWarning, v1.ReasonNameReserved, "not registered: names that begin with capi. or argocd. are kept for discovered members")
	case exists && !own:
		c.Notices.Record(object, corev1.EventTypeWarning, v1.ReasonNameTaken, "not registered: MemberCluster "+member.Name+" was written by someone else")
	default:
		before := member.DeepCopy()
		update(member, source, *want, c.Now())
		if !exists {
			err = client.IgnoreAlreadyExists(c.Client.Create(ctx, member))
		} else if !equality.Semantic.DeepEqual(before, member) {
			err = c.Client.Update(ctx, member)
		}
	}
	return ctrl.Result{}, status.IgnoreStale(err)
}

// read returns nil if the source registers no member. reached says that the hub has been connected to its member.
func (c *Controller) read(ctx context.Context, source Source, registered, reached bool) (*wanted, *corev1.ObjectReference, error) {
	key := client.ObjectKey{Namespace: source.Namespace, Name: source.Name}
	switch {
	case source.From == fromSecret && source.Namespace == c.Namespace:
		return c.readSecret(ctx, key, v1.LabelMember, "true", labels.Everything(), v1.FormatKubeconfig)
	case source.From == fromArgoCD && source.Namespace == c.ArgoCDNamespace:
		if !reached && c.lacksCredentials(ctx, key) {
			return nil, nil, nil
		}
		return c.readSecret(ctx, key, argoTypeLabel, "cluster", c.Selector, v1.FormatArgoCD)
	case source.From == fromClusterAPI && slices.Contains(c.ClusterAPINamespaces, source.Namespace):
		return c.readCluster(ctx, key, registered)
	}
	return nil, nil, nil
}

// lacksCredentials is true of Argo CD's entry for its own cluster, where it uses its ServiceAccount.
func (c *Controller) lacksCredentials(ctx context.Context, key client.ObjectKey) bool {
	var secret corev1.Secret
	if c.Client.Get(ctx, key, &secret) != nil {
		return false // readSecret meets the same
	}
	_, err := clusters.Credentials{}.FromArgoCD(secret.Data)
	return errors.Is(err, clusters.ErrNoCredentials)
}

func (c *Controller) readSecret(ctx context.Context, key client.ObjectKey, label, value string, selector labels.Selector,
	format v1.SecretFormat,
) (*wanted, *corev1.ObjectReference, error) {
	var secret corev1.Secret
	if err := c.Client.Get(ctx, key, &secret); apierrors.IsNotFound(err) {
		return nil, nil, nil
	} else if err != nil || secret.Labels[label] != value || !selector.Matches(labels.Set(secret.Labels)) {
		return nil, nil, err
	}
	want := &wanted{
		labels: maps.Clone(secret.Labels), changed: edits.LastChange(&secret), requester: secret.Annotations[v1.AnnotationRequester] == "true",
		secretRef: v1.SecretReference{Namespace: key.Namespace, Name: key.Name, Format: format},
	}
	delete(want.labels, label)
	return want, &corev1.ObjectReference{APIVersion: "v1", Kind: "Secret", Namespace: key.Namespace, Name: key.Name, UID: secret.UID}, nil
}

// readCluster keeps a member whose Cluster has lost its status, as one does that is restored or moved back.
func (c *Controller) readCluster(ctx context.Context, key client.ObjectKey, registered bool) (*wanted, *corev1.ObjectReference, error) {
	object, err := c.clusters.Get(ctx, key)
	if object == nil || object.GetDeletionTimestamp() != nil || !c.Selector.Matches(labels.Set(object.GetLabels())) {
		return nil, nil, err
	}
	cluster, err := optional.Decode[clusterv1.Cluster](object)
	if err != nil {
		return nil, nil, err
	}
	initialized := ptr.Deref(cluster.Status.Initialization.ControlPlaneInitialized, false)
	if !registered && !initialized {
		return nil, nil, nil
	}
	want := &wanted{
		labels: cluster.Labels, changed: edits.LastChange(cluster), requester: cluster.Annotations[v1.AnnotationRequester] == "true",
		secretRef: v1.SecretReference{Namespace: key.Namespace, Name: key.Name + "-kubeconfig", Format: v1.FormatKubeconfig},
		paused:    ptr.Deref(cluster.Spec.Paused, false) || metav1.HasAnnotation(cluster.ObjectMeta, clusterv1.PausedAnnotation),
	}
	return want, &corev1.ObjectReference{APIVersion: cluster.APIVersion, Kind: cluster.Kind, Namespace: key.Namespace, Name: key.Name, UID: cluster.UID}, nil
}
