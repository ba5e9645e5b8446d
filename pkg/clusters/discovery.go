package clusters

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/kubernetes/scheme"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// ErrNotServed says that a cluster has no such kind.
var ErrNotServed = errors.New("is not served")

const (
	// trustMiss is how long an answer is believed about what is absent, and trustHit about what is present.
	trustMiss = time.Second
	trustHit  = 10 * time.Minute
	// discoveryTimeout is short because an aggregated API may hang where the cluster does not.
	discoveryTimeout = 5 * time.Second
)

// Resource is a kind as a cluster serves it.
type Resource struct {
	schema.GroupVersionResource
	Kind       string
	Namespaced bool
	// Watchable is true if it can be listed and watched.
	Watchable bool
	// PlainStatus is true for a custom kind that has no status subresource.
	PlainStatus bool
}

// BuiltIn reports whether an API group is one of Kubernetes' own.
func BuiltIn(group string) bool {
	return scheme.Scheme.IsGroupRegistered(group) || group == "apiextensions.k8s.io" || group == "apiregistration.k8s.io"
}

// Discovery finds a cluster's kinds. It asks for one group version at a time, when needed, so a broken aggregated API
// affects only those who want it, and a member costs no memory for kinds that nobody uses.
type Discovery struct {
	clients *clients
	fetches singleflight.Group
	// schemaAnswers has the results of fromSchema.
	schemaAnswers *cache.LRUExpireCache

	mu     sync.Mutex
	served map[schema.GroupVersion]served
}

type served struct {
	resources []Resource
	err       error
	at        time.Time
}

func newDiscovery(c *clients) *Discovery {
	return &Discovery{clients: c, schemaAnswers: cache.NewLRUExpireCache(256), served: map[schema.GroupVersion]served{}}
}

// ByKind finds a kind. The error wraps ErrNotServed if the cluster lacks it.
func (d *Discovery) ByKind(ctx context.Context, kind schema.GroupVersionKind) (Resource, error) {
	return d.find(ctx, kind.GroupVersion(), "kind "+kind.Kind, func(r Resource) bool { return r.Kind == kind.Kind })
}

// ByResource is ByKind for a plural name.
func (d *Discovery) ByResource(ctx context.Context, resource schema.GroupVersionResource) (Resource, error) {
	return d.find(ctx, resource.GroupVersion(), "resource "+resource.Resource, func(r Resource) bool { return r.Resource == resource.Resource })
}

func (d *Discovery) find(ctx context.Context, version schema.GroupVersion, what string, wanted func(Resource) bool) (Resource, error) {
	for _, trust := range []time.Duration{trustHit, trustMiss} {
		resources, err := d.resources(ctx, version, trust)
		if err != nil {
			return Resource{}, err
		}
		if i := slices.IndexFunc(resources, wanted); i >= 0 {
			return resources[i], nil
		}
	}
	return Resource{}, fmt.Errorf("%s of %s %w", what, version, ErrNotServed)
}

// Resources returns what a group version holds now: nothing, if it is not served. The result must not be modified.
func (d *Discovery) Resources(ctx context.Context, version schema.GroupVersion) ([]Resource, error) {
	return d.resources(ctx, version, trustMiss)
}

func (d *Discovery) resources(ctx context.Context, version schema.GroupVersion, trust time.Duration) ([]Resource, error) {
	d.mu.Lock()
	known := d.served[version]
	d.mu.Unlock()
	if known.err != nil {
		trust = trustMiss
	}
	if time.Since(known.at) < trust {
		return known.resources, known.err
	}
	shared, _, _ := d.fetches.Do(version.String(), func() (any, error) {
		resources, err := d.fetch(context.WithoutCancel(ctx), version)
		fresh := served{resources, err, time.Now()}
		d.mu.Lock()
		defer d.mu.Unlock()
		if len(d.served) > 1000 { // names come from policies, and so from their triggers
			clear(d.served)
		}
		d.served[version] = fresh
		return fresh, nil
	})
	known = shared.(served)
	return known.resources, known.err
}

func pathOf(version schema.GroupVersion) string {
	if version.Group == "" {
		return "/api/" + version.Version
	}
	return "/apis/" + version.String()
}

func (d *Discovery) fetch(ctx context.Context, version schema.GroupVersion) ([]Resource, error) {
	var list metav1.APIResourceList
	if err := d.get(ctx, pathOf(version), &list); err != nil {
		return nil, err
	}
	var resources []Resource
	for _, r := range list.APIResources {
		if !strings.Contains(r.Name, "/") {
			watchable := slices.Contains(r.Verbs, "list") && slices.Contains(r.Verbs, "watch")
			hasStatus := slices.ContainsFunc(list.APIResources, func(other metav1.APIResource) bool { return other.Name == r.Name+"/status" })
			resources = append(resources, Resource{
				GroupVersionResource: version.WithResource(r.Name), Kind: r.Kind, Namespaced: r.Namespaced, Watchable: watchable,
				PlainStatus: !hasStatus && !BuiltIn(version.Group),
			})
		}
	}
	return resources, nil
}

// Versions returns the served versions of a group, or of all groups for "*". In each the preferred one comes first.
func (d *Discovery) Versions(ctx context.Context, group string) ([]schema.GroupVersion, error) {
	var versions []schema.GroupVersion
	if group == "" || group == "*" {
		versions = append(versions, schema.GroupVersion{Version: "v1"})
	}
	if group == "" {
		return versions, nil
	}
	var list metav1.APIGroupList
	if err := d.get(ctx, "/apis", &list); err != nil {
		return nil, err
	}
	for _, served := range list.Groups {
		if group == "*" && served.Name != v1.AskGroup || group == served.Name { // The hub must not depend on its own server.
			for _, version := range served.Versions { // the server lists them in order of preference
				versions = append(versions, schema.GroupVersion{Group: served.Name, Version: version.Version})
			}
		}
	}
	return versions, nil
}

func (d *Discovery) get(ctx context.Context, path string, into any) error {
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()
	if err := d.clients.get(ctx, path, into); err != nil && !apierrors.IsNotFound(err) {
		return request.Failed("discover", schema.GroupVersionResource{Resource: path}, types.NamespacedName{}, err)
	}
	return nil
}
