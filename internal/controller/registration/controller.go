package registration

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

const argoTypeLabel = "argocd.argoproj.io/secret-type"

// errAbsent says that a source is gone or going, which is not the same as one that is there and registers nothing.
var errAbsent = errors.New("the source is absent")

// crdRetry is how often a member is tried again while the CRD of MemberClusters is missing.
const crdRetry = 5 * time.Second

// Controller keeps one MemberCluster for each source.
type Controller struct {
	Client  client.Client
	Live    client.Reader
	Notices *notice.Recorder
	Now     func() time.Time

	Namespace            string
	ClusterAPINamespaces []string
	ProfileNamespaces    []string
	ArgoCDNamespace      string
	// ArgoCDProjects are those whose own clusters may be members. "*" stands for all.
	ArgoCDProjects []string
	// Selector limits which Clusters, ClusterProfiles and Argo CD Secrets are discovered.
	Selector labels.Selector

	clusters, profiles *optional.Kind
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
	follow := func(from string, gvk schema.GroupVersionKind, older string) (*optional.Kind, error) {
		kind, err := optional.Follow(manager, gvk, older)
		b.WatchesRawSource(optional.Source(kind, func(o client.Object) []Source { return []Source{{from, o.GetNamespace(), o.GetName()}} }))
		return kind, err
	}
	if len(c.ClusterAPINamespaces) > 0 {
		c.clusters, err = follow(fromClusterAPI, clusterKind, "v1beta1")
	}
	if err == nil && len(c.ProfileNamespaces) > 0 {
		c.profiles, err = follow(fromProfile, profileKind, "v1alpha2")
	}
	return errors.Join(err, b.Complete(c))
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

	var registered *v1.MemberCluster
	if own {
		registered = member
	}
	want, err := c.read(ctx, source, registered)
	switch {
	case errors.Is(err, errAbsent) && own:
		err = c.followAbsence(ctx, member, r)
	case errors.Is(err, errAbsent):
		return ctrl.Result{}, nil
	case err != nil:
	case want == nil && own:
		err = c.unregister(ctx, member)
	case want == nil:
	case source.From == fromSecret && Reserved(source.Name):
		c.Notices.Record(want.source, corev1.EventTypeWarning, v1.ReasonNameReserved, "not registered: names that begin with capi. or argocd. are kept for discovered members")
	case exists && !own:
		c.Notices.Record(want.source, corev1.EventTypeWarning, v1.ReasonNameTaken, "not registered: MemberCluster "+member.Name+" was written by someone else")
	default:
		err = c.store(ctx, member, source, want)
	}
	if crdMissing := !exists && (apierrors.IsNotFound(err) || apierrors.IsMethodNotSupported(err)); crdMissing {
		return ctrl.Result{RequeueAfter: crdRetry}, nil
	}
	return ctrl.Result{}, status.IgnoreStale(err)
}

// followAbsence unregisters a member only if its source was deleted for its own sake. Otherwise the member stays as it is,
// with all that was put on it by hand.
func (c *Controller) followAbsence(ctx context.Context, member *v1.MemberCluster, r record) error {
	standing, err := optional.Standing(ctx, c.Live, r.witness())
	if err != nil {
		return err
	}
	if standing != "" && standing == r.CRD {
		return c.unregister(ctx, member)
	}
	c.Notices.Record(notice.OnMember(member), corev1.EventTypeWarning, v1.ReasonSourceMissing, "its "+r.String()+" may have gone with a CRD, or have yet to be "+
		"restored, so the member stays as it is; if it is gone for good, run `kubectl delete membercluster "+member.Name+"`, which deletes nothing in the cluster")
	return nil
}

func (c *Controller) unregister(ctx context.Context, member *v1.MemberCluster) error {
	ctrl.Log.Info("Unregistering member; its downstreams stay", "member", member.Name)
	return c.Client.Delete(ctx, member, client.Preconditions{UID: &member.UID})
}

// store creates a member that has no UID, and updates any other.
func (c *Controller) store(ctx context.Context, member *v1.MemberCluster, source Source, want *wanted) (err error) {
	want.crd, err = optional.Standing(ctx, c.Client, source.witness())
	if err != nil {
		return err
	}
	before := member.DeepCopy()
	update(member, source, *want, c.Now())
	switch {
	case member.UID == "":
		err = c.Client.Create(ctx, member)
	case equality.Semantic.DeepEqual(before, member):
		return nil
	default:
		err = c.Client.Update(ctx, member)
	}
	if err == nil && want.warning != "" {
		c.Notices.Record(notice.OnMember(member), corev1.EventTypeWarning, v1.ReasonScopedInArgoCD, want.warning)
	}
	if warning := LabelWarning(before); err == nil && warning != "" {
		c.Notices.Record(notice.OnMember(member), corev1.EventTypeWarning, v1.ReasonLabelReverted, warning)
	}
	return client.IgnoreAlreadyExists(err)
}

// read returns nil if the source registers no member, or errAbsent. registered is the one that it has, or nil.
func (c *Controller) read(ctx context.Context, source Source, registered *v1.MemberCluster) (*wanted, error) {
	key := client.ObjectKey{Namespace: source.Namespace, Name: source.Name}
	switch {
	case source.From == fromSecret && source.Namespace == c.Namespace:
		want, _, err := c.readSecret(ctx, key, v1.LabelMember, "true", v1.FormatKubeconfig)
		return want, err
	case source.From == fromArgoCD && source.Namespace == c.ArgoCDNamespace:
		return c.readArgoCD(ctx, key, registered)
	case source.From == fromClusterAPI && slices.Contains(c.ClusterAPINamespaces, source.Namespace):
		return c.readCluster(ctx, key, registered)
	case source.From == fromProfile && slices.Contains(c.ProfileNamespaces, source.Namespace):
		return c.readProfile(ctx, key, registered)
	}
	return nil, nil
}

func (c *Controller) readSecret(ctx context.Context, key client.ObjectKey, label, value string, format v1.SecretFormat) (*wanted, *corev1.Secret, error) {
	secret := &corev1.Secret{}
	err := c.Client.Get(ctx, key, secret)
	if apierrors.IsNotFound(err) {
		return nil, nil, errAbsent
	}
	if err != nil || secret.Labels[label] != value {
		return nil, nil, err
	}
	secret.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Secret"))
	want := wantedBy(secret, v1.SecretReference{Namespace: key.Namespace, Name: key.Name, Format: format})
	delete(want.labels, label)
	return want, secret, nil
}

// readArgoCD passes over Argo CD's entry for its own cluster, which has no credentials, unless the hub has reached that member.
func (c *Controller) readArgoCD(ctx context.Context, key client.ObjectKey, registered *v1.MemberCluster) (*wanted, error) {
	want, secret, err := c.readSecret(ctx, key, argoTypeLabel, "cluster", v1.FormatArgoCD)
	if want == nil {
		return nil, err
	}
	if namespaces := string(secret.Data["namespaces"]); namespaces != "" {
		want.warning = "Argo CD uses its credentials only in the namespaces " + namespaces + ", and the hub needs them to reach all"
	}
	project := string(secret.Data["project"])
	if project != "" {
		want.labels[v1.LabelArgoCDProject] = digest.Shorten(project, content.LabelValueMaxLength)
	}
	reached := registered != nil && registered.Status.ClusterID != ""
	_, err = clusters.Credentials{}.FromArgoCD(secret.Data)
	neverUsable := !reached && errors.Is(err, clusters.ErrNoCredentials)
	if neverUsable || !c.Selector.Matches(labels.Merge(secret.Labels, want.labels)) {
		return nil, nil
	}
	if project == "" || slices.Contains(c.ArgoCDProjects, project) || slices.Contains(c.ArgoCDProjects, "*") {
		return want, nil
	}
	return c.withhold(want, project, registered), nil
}

// withhold keeps the fleet's sources from a cluster of a project that the operator has not named, since that project's
// people can register any server. A member that a release without this rule has registered is paused instead, so that it
// keeps what was put on it by hand until the operator decides.
func (c *Controller) withhold(want *wanted, project string, registered *v1.MemberCluster) *wanted {
	why := "Argo CD keeps it for the project " + project + "; to let it have all that policies send, add that to discovery.argoCDProjects (--discover-argocd-projects)"
	if registered != nil {
		if r, _ := recordOf(registered); r.CRD == "" || r.Withheld {
			want.withheld, want.warning = true, "paused: "+why+"; to unregister it, delete the MemberCluster, which deletes nothing in the cluster"
			return want
		}
	}
	c.Notices.Record(want.source, corev1.EventTypeWarning, v1.ReasonScopedInArgoCD, "not registered: "+why)
	return nil
}
