package access

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// ErrOnHub marks a failure to find a kind on the hub, which says nothing of the member.
var ErrOnHub = errors.New("on the hub")

// Source answers the reads that a View has allowed. The objects that it returns must not be modified.
type Source interface {
	Read(ctx context.Context, read engine.Read) ([]*unstructured.Unstructured, error)
	Namespace(ctx context.Context, name string) (*unstructured.Unstructured, error)
}

// reader is the engine.Reader of one evaluation. It passes on to a Source only the reads that the policy may make.
type reader struct {
	view   *View
	source Source
	shown  shown
}

func (r *reader) Namespace(ctx context.Context, name string) (*unstructured.Unstructured, error) {
	read := engine.Read{Hub: r.view.HubTriggers(), Resource: Namespaces, Name: name}
	var found []*unstructured.Unstructured
	var err error
	if read.Hub {
		found, err = r.source.Read(ctx, read)
	} else {
		found, err = AsList(r.source.Namespace(ctx, name))
	}
	if err != nil || len(found) == 0 {
		return nil, err
	}
	seen, err := r.show(ctx, Namespaces.GroupResource(), found[0], r.inMember(read))
	return seen.Object, err
}

func (r *reader) Resolve(ctx context.Context, kind schema.GroupVersionKind) (engine.Resource, error) {
	resource, err := r.view.Member.Discovery().ByKind(ctx, kind)
	if err == nil && !resource.Watchable {
		err = fmt.Errorf("%s cannot be watched, and so cannot be generated", resource.GroupResource())
	}
	return ForEngine(resource), err
}

func (r *reader) LacksKind(err error) bool {
	return errors.Is(err, clusters.ErrNotServed) && !errors.Is(err, ErrOnHub)
}

func (r *reader) MapValues(ctx context.Context, kind schema.GroupVersionKind, fields []string) (engine.MapValues, error) {
	return r.view.Member.Discovery().MapValues(ctx, kind, fields)
}

func (r *reader) HoldsSecrets(object *unstructured.Unstructured) bool {
	return r.shown.tainted[object] || downstream.TaintsCopies(object)
}

// ForEngine returns what the engine needs to know of a kind.
func ForEngine(r clusters.Resource) engine.Resource {
	return engine.Resource{GroupVersionResource: r.GroupVersionResource, Kind: r.Kind, Namespaced: r.Namespaced, PlainStatus: r.PlainStatus}
}

func (r *reader) Read(ctx context.Context, read engine.Read) ([]*unstructured.Unstructured, error) {
	read, err := r.allow(ctx, read)
	if err != nil {
		return nil, err
	}
	wider, selector, err := r.widen(ctx, read)
	if err != nil {
		return nil, err
	}
	objects, err := r.fetch(ctx, wider)
	if err != nil {
		return nil, err
	}
	// A scale has metadata of its own, and an answer of HubSources is not what the cluster has now.
	stored := r.inMember(read) && read.Subresource != "scale" && (!read.Hub || r.view.HubSources == nil)
	visible := make([]*unstructured.Unstructured, 0, len(objects))
	for _, object := range objects {
		if r.hidden(read, object) {
			continue
		}
		seen, err := r.show(ctx, read.Resource.GroupResource(), object, stored)
		if err != nil {
			return nil, err
		}
		if selector == nil || selector.Matches(labels.Set(seen.Object.GetLabels())) {
			visible = append(visible, seen.Object)
		}
	}
	return visible, nil
}

func (r *reader) KindOf(ctx context.Context, read engine.Read) (string, error) {
	cluster := r.view.Member
	if read.Hub {
		cluster = r.view.Hub
	}
	resource, err := cluster.Discovery().ByResource(ctx, read.Resource)
	if err != nil && read.Hub {
		return "", fmt.Errorf("%w: %w", ErrOnHub, err)
	}
	return resource.Kind, err
}

// widen takes from a list's selector the labels that the policy may patch onto that kind. Unless it returns a nil selector, the
// caller has to apply that to the objects without their patches.
func (r *reader) widen(ctx context.Context, read engine.Read) (wider engine.Read, selector labels.Selector, err error) {
	policy := r.view.Revision.Policy
	if read.Hub || read.Selector == "" || !policy.MayPatch("labels") {
		return read, nil, nil
	}
	resource, err := r.view.Member.Discovery().ByResource(ctx, read.Resource)
	if err != nil || !policy.MayPatch(resource.Kind) {
		return read, nil, err
	}
	if selector, err = labels.Parse(read.Selector); err == nil {
		read.Selector = withoutPatchedLabels(selector, policy)
	}
	return read, selector, err
}

// withoutPatchedLabels returns a selector without the labels that a policy may patch. An object is selected as it would be
// without the patch, so the API server must not filter it out.
func withoutPatchedLabels(selector labels.Selector, policy *engine.Policy) string {
	requirements, _ := selector.Requirements()
	requirements = slices.DeleteFunc(slices.Clone(requirements), func(r labels.Requirement) bool { return policy.MayPatch(r.Key()) })
	return labels.NewSelector().Add(requirements...).String()
}

// fetch asks the source even where HubSources gives the answer, so that the read is recorded and watched.
func (r *reader) fetch(ctx context.Context, read engine.Read) ([]*unstructured.Unstructured, error) {
	objects, err := r.source.Read(ctx, read)
	switch {
	case err != nil || !read.Hub:
		return objects, err
	case r.view.HubSources != nil:
		return r.view.HubSources.Answer(read, objects)
	}
	return objects, checkAbsences(ctx, r.view.Hub, read, objects)
}

// hidden keeps the hub's credentials out of every read, and the policy's own downstreams out of its lists.
func (r *reader) hidden(read engine.Read, object *unstructured.Unstructured) bool {
	if r.inHub(read) && r.view.Trust.hides(read.Resource.GroupResource(), object) {
		return true
	}
	return read.Name == "" && r.inMember(read) && r.view.owns(object)
}

// inMember reports whether a read reaches the member, which may be the hub's cluster.
func (r *reader) inMember(read engine.Read) bool { return !read.Hub || r.view.onHub() }

// inHub reports whether a read reaches the hub's cluster, which may be the member.
func (r *reader) inHub(read engine.Read) bool { return read.Hub || r.view.onHub() }

// allow refuses a read that the policy may not make, and drops the namespace from that of a cluster-scoped kind.
func (r *reader) allow(ctx context.Context, read engine.Read) (engine.Read, error) {
	key := decide.KeyOfRead(read)
	cluster := r.view.Member
	if read.Hub {
		cluster = r.view.Hub
		if read.Namespace != "" && !r.view.Trust.Reaches(key.Resource, read.Namespace) {
			return read, fmt.Errorf("%s is outside the hub's --source-namespaces (%s)", key, strings.Join(r.view.Trust.SourceNamespaces, ", "))
		}
	}
	if r.inHub(read) && r.view.Trust.protects(key.Resource, read.Namespace) {
		return read, errProtected(key)
	}
	resource, err := cluster.Discovery().ByResource(ctx, read.Resource)
	switch {
	case err != nil && read.Hub:
		return read, fmt.Errorf("%w: %w", ErrOnHub, err)
	case err != nil:
		return read, err
	case !resource.Watchable || !slices.Contains([]string{"", "status", "scale"}, read.Subresource):
		return read, fmt.Errorf("%s cannot be watched, so a policy cannot read it; keep the data in a ConfigMap or Secret",
			strings.TrimSuffix(key.Resource.String()+"/"+read.Subresource, "/"))
	case !resource.Namespaced && read.Hub && !r.view.Trust.Reaches(key.Resource, ""):
		return read, fmt.Errorf("%s %w", key.Resource, ErrNotOpened)
	case resource.Namespaced && read.Hub && read.Namespace == "":
		return read, fmt.Errorf("%s is namespaced, so reading it needs one of the hub's --source-namespaces (%s)", key.Resource, strings.Join(r.view.Trust.SourceNamespaces, ", "))
	case !resource.Namespaced && r.view.Policy.Namespace != "":
		return read, fmt.Errorf("%s is cluster-scoped, and a namespaced policy reads only its own namespace", key.Resource)
	case !resource.Namespaced:
		read.Namespace = ""
	case read.Namespace == "" && read.Name != "":
		return read, fmt.Errorf("%s is namespaced, so getting one needs a namespace", key.Resource)
	}
	return read, nil
}
