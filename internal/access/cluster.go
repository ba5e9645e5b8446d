package access

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"

	"github.com/fleetgen/fleetgen/internal/kube/dryrun"
	"github.com/fleetgen/fleetgen/internal/kube/mapvalues"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Cluster is a member or the hub. It is a connection, except in the simulator and in `hub render`.
type Cluster interface {
	watch.Clients
	// ID is the cluster's identity.
	ID() types.UID
	// Verify checks that the cluster answers, and is still the same one.
	Verify(context.Context) error
	// MayUse reports whether a user has been granted a verb, create or watch, on any kind in a namespace.
	MayUse(ctx context.Context, user, namespace, verb string) (bool, error)
	// Allows reports whether a user may make a request.
	Allows(ctx context.Context, user string, asked authorizationv1.ResourceAttributes) (bool, error)
	// Window returns how many requests it takes at once.
	Window() int
	Clock() *clusters.Clock
	Discovery() Discovery
}

// Discovery tells which kinds a cluster serves. Its methods are those of clusters.Discovery.
type Discovery interface {
	ByKind(context.Context, schema.GroupVersionKind) (clusters.Resource, error)
	ByResource(context.Context, schema.GroupVersionResource) (clusters.Resource, error)
	Resources(context.Context, schema.GroupVersion) ([]clusters.Resource, error)
	Versions(ctx context.Context, group string) ([]schema.GroupVersion, error)
	ListKeys(ctx context.Context, kind schema.GroupVersionKind, fields []string) (map[string]any, error)
	MapValues(ctx context.Context, kind schema.GroupVersionKind, fields []string) (mapvalues.Type, error)
	Defaults(context.Context, schema.GroupVersionKind) (func(fields map[string]any), error)
}

// Connected returns the Cluster at the far end of a connection.
func Connected(connection *clusters.Connection) Cluster {
	return connected{connection, cache.NewExpiring()}
}

// Overlaid returns a Cluster in which nothing is stored: all writes go to the overlay.
func Overlaid(cluster Cluster, overlay *dryrun.Overlay) Cluster { return overlaid{cluster, overlay} }

type overlaid struct {
	Cluster
	overlay *dryrun.Overlay
}

func (o overlaid) Dynamic(user string) dynamic.Interface {
	return o.overlay.Dynamic(o.Cluster.Dynamic(user))
}

func (o overlaid) Metadata(user string) metadata.Interface {
	return o.overlay.Metadata(o.Cluster.Metadata(user))
}

type connected struct {
	*clusters.Connection
	// optedIn has each user, namespace and verb for which MayUse has lately said yes.
	optedIn *cache.Expiring
}

func (c connected) Discovery() Discovery { return c.Connection.Discovery() }

// Allows implements Cluster.
func (c connected) Allows(ctx context.Context, user string, asked authorizationv1.ResourceAttributes) (bool, error) {
	asked.Resource, asked.Subresource, _ = strings.Cut(asked.Resource, "/")
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &asked}}
	err := request.Create(ctx, c.Dynamic(user), review, metav1.CreateOptions{})
	return review.Status.Allowed, err
}

// MayUse implements Cluster. It remembers only a yes.
func (c connected) MayUse(ctx context.Context, user, namespace, verb string) (bool, error) {
	key := [3]string{user, namespace, verb}
	if _, known := c.optedIn.Get(key); known {
		return true, nil
	}
	rules, err := c.rulesWith(ctx, user, namespace, verb)
	if err == nil && verb == "watch" { // Many clusters let every user watch some kinds, such as StorageClasses.
		var anywhere []authorizationv1.ResourceRule
		anywhere, err = c.rulesWith(ctx, user, metav1.NamespaceSystem, verb)
		rules = rules[min(len(anywhere), len(rules)):]
	}
	if err != nil || len(rules) == 0 {
		return false, err
	}
	c.optedIn.Set(key, true, optInLifetime)
	return true, nil
}

// rulesWith returns a user's rules that have a verb. It passes over what clusters let every user create: reviews, and on OpenShift
// the subresources of builds.
func (c connected) rulesWith(ctx context.Context, user, namespace, verb string) ([]authorizationv1.ResourceRule, error) {
	review := &authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: namespace}}
	err := request.Create(ctx, c.Dynamic(user), review, metav1.CreateOptions{})
	isOfObjects := func(resource string) bool {
		return !strings.HasSuffix(resource, "reviews") && !strings.Contains(resource, "/")
	}
	return slices.DeleteFunc(review.Status.ResourceRules, func(rule authorizationv1.ResourceRule) bool {
		return !slices.Contains(rule.Verbs, verb) && !slices.Contains(rule.Verbs, "*") || !slices.ContainsFunc(rule.Resources, isOfObjects)
	}), err
}

// optInLifetime is how long a namespace that has opted out may still be evaluated.
const optInLifetime = time.Minute

// ErrNotOptedIn keeps a namespaced policy from a member. The hub reads the Namespace and the member's labels for it with
// its own rights, and an expression could tell of them in an error.
var ErrNotOptedIn = errors.New("has not opted in to namespaced policies")

// requireOptIn fails for a namespaced policy until its namespace has opted in.
func requireOptIn(ctx context.Context, v *View) error {
	if v.Policy.Namespace == "" {
		return nil
	}
	verb := "create"
	if v.Observes() {
		verb = "watch"
	}
	optedIn, err := v.Member.MayUse(ctx, v.User(), v.Policy.Namespace, verb)
	if err != nil || optedIn {
		return err
	}
	return fmt.Errorf("namespace %s %w: %s may %s nothing there; bind a Role to that ServiceAccount", v.Policy.Namespace, ErrNotOptedIn, v.User(), verb)
}

// ServedVersions asks discovery afresh for a resource. If its version has been retired, it returns the same kind in the versions
// that are served now, the preferred one first. It returns none if the kind is gone. With an error it returns
// those that it has found so far.
func ServedVersions(ctx context.Context, discovery Discovery, resource schema.GroupVersionResource) (served []clusters.Resource, err error) {
	lookIn := func(version schema.GroupVersion) error {
		all, err := discovery.Resources(ctx, version)
		if at := slices.IndexFunc(all, func(r clusters.Resource) bool { return r.Resource == resource.Resource }); at >= 0 {
			served = append(served, all[at])
		}
		return err
	}
	if err := lookIn(resource.GroupVersion()); err != nil || len(served) > 0 {
		return served, err
	}
	versions, err := discovery.Versions(ctx, resource.Group)
	for _, version := range versions {
		if err := lookIn(version); err != nil {
			return served, err
		}
	}
	return served, err
}

// StatusHasMoved asks discovery afresh whether any of some kinds has gained or lost its status subresource.
func StatusHasMoved(ctx context.Context, cluster Cluster, kinds []engine.Resource) (moved bool, failures error) {
	for _, kind := range kinds {
		served, err := cluster.Discovery().Resources(ctx, kind.GroupVersion())
		failures = errors.Join(failures, err)
		moved = moved || slices.ContainsFunc(served, func(r clusters.Resource) bool {
			return r.Resource == kind.Resource && r.PlainStatus != kind.PlainStatus
		})
	}
	return moved, failures
}

// eachMetadata lists the metadata of a scope's objects from the API server, and holds only one page of them at a time.
func eachMetadata(ctx context.Context, cluster Cluster, scope watch.Scope, visit func(*metav1.PartialObjectMetadata)) error {
	list := cluster.Metadata(scope.User).Resource(scope.Resource).Namespace(scope.Namespace).List
	for page, err := range request.Pages(ctx, list, metav1.ListOptions{LabelSelector: scope.Selector}) {
		if err != nil {
			return request.Failed("list", scope.Resource, types.NamespacedName{Namespace: scope.Namespace}, err)
		}
		for i := range page.Items {
			visit(&page.Items[i])
		}
	}
	return nil
}
