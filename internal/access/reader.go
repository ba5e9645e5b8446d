package access

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Source answers the reads that a View has allowed.
type Source interface {
	Read(ctx context.Context, read engine.Read) ([]*unstructured.Unstructured, error)
	Namespace(ctx context.Context, name string) (*unstructured.Unstructured, error)
}

// reader confines a Source.
type reader struct {
	*View
	source Source
}

func (r reader) Namespace(ctx context.Context, name string) (*unstructured.Unstructured, error) {
	return r.source.Namespace(ctx, name)
}

func (r reader) Resolve(ctx context.Context, kind schema.GroupVersionKind) (engine.Resource, error) {
	resource, err := r.discovery(r.Member).ByKind(ctx, kind)
	if err == nil && !resource.Watchable {
		err = fmt.Errorf("%s cannot be watched, and so cannot be generated", resource.GroupResource())
	}
	return forEngine(resource), err
}

func forEngine(r clusters.Resource) engine.Resource {
	return engine.Resource{GroupVersionResource: r.GroupVersionResource, Kind: r.Kind, Namespaced: r.Namespaced}
}

func (r reader) Read(ctx context.Context, read engine.Read) ([]*unstructured.Unstructured, error) {
	read, err := r.allow(ctx, read)
	if err != nil {
		return nil, err
	}
	objects, err := r.source.Read(ctx, read)
	if err != nil {
		return nil, err
	}
	owner := r.Owner()
	return slices.DeleteFunc(slices.Clone(objects), func(object *unstructured.Unstructured) bool {
		if (read.Hub || r.onHub()) && r.Trust.hides(read.Resource.GroupResource(), object) {
			return true
		}
		return read.Name == "" && (!read.Hub || r.onHub()) && owner.Standing(object, "") == downstream.Ours
	}), nil
}

// allow refuses a read that the policy may not make, and drops the namespace from that of a cluster-scoped kind.
func (r reader) allow(ctx context.Context, read engine.Read) (engine.Read, error) {
	key := downstream.Key{Resource: read.Resource.GroupResource(), Name: downstream.NameOfRead(read)}
	cluster := r.Member
	if read.Hub {
		cluster = r.Hub
		if !slices.Contains(r.Trust.SourceNamespaces, read.Namespace) {
			return read, fmt.Errorf("%s is outside the hub's --source-namespaces (%s)", key, strings.Join(r.Trust.SourceNamespaces, ", "))
		}
	}
	if (read.Hub || r.onHub()) && r.Trust.protects(key.Resource, read.Namespace) {
		return read, errProtected(key)
	}
	resource, err := r.discovery(cluster).ByResource(ctx, read.Resource)
	switch {
	case err != nil:
		return read, err
	case !resource.Watchable || !slices.Contains([]string{"", "status", "scale"}, read.Subresource):
		return read, fmt.Errorf("%s cannot be watched, so a policy cannot read it; keep the data in a ConfigMap or Secret",
			strings.TrimSuffix(key.Resource.String()+"/"+read.Subresource, "/"))
	case !resource.Namespaced && read.Hub:
		return read, fmt.Errorf("%s is cluster-scoped, and so outside the hub's --source-namespaces", key.Resource)
	case !resource.Namespaced && r.Policy.Namespace != "":
		return read, fmt.Errorf("%s is cluster-scoped, and a namespaced policy reads only its own namespace", key.Resource)
	case !resource.Namespaced:
		read.Namespace = ""
	case read.Namespace == "" && read.Name != "":
		return read, fmt.Errorf("%s is namespaced, so getting one needs a namespace", key.Resource)
	}
	return read, nil
}

// Live is a Source that asks the API servers, once for each read.
type Live struct {
	view    *View
	answers sync.Map // of engine.Read to *answer
}

// answer is the result of one read. Its fields are set before done is closed.
type answer struct {
	done    chan struct{}
	objects []*unstructured.Unstructured
	err     error
}

// Live returns a Source that knows nothing yet.
func (v *View) Live() *Live { return &Live{view: v} }

// Read implements Source.
func (l *Live) Read(ctx context.Context, read engine.Read) ([]*unstructured.Unstructured, error) {
	stored, asked := l.answers.LoadOrStore(read, &answer{done: make(chan struct{})})
	a := stored.(*answer)
	if asked {
		<-a.done
		return a.objects, a.err
	}
	defer close(a.done)
	a.err = errors.New("the read was cut short") // what the others get if this one panics
	a.objects, a.err = l.ask(ctx, read)
	return a.objects, a.err
}

func (l *Live) ask(ctx context.Context, read engine.Read) ([]*unstructured.Unstructured, error) {
	client := l.view.Client()
	if read.Hub {
		client = l.view.Hub.Dynamic("")
	}
	if read.Name == "" {
		return request.List(ctx, client, read.Resource, read.Namespace, metav1.ListOptions{LabelSelector: read.Selector})
	}
	return AsList(request.Get(ctx, client, read.Resource, downstream.NameOfRead(read), strings.Fields(read.Subresource)...))
}

// Namespace implements Source.
func (l *Live) Namespace(ctx context.Context, name string) (*unstructured.Unstructured, error) {
	return request.Get(ctx, l.view.Member.Dynamic(""), Namespaces, types.NamespacedName{Name: name})
}

// AsList turns the result of a get into that of a read.
func AsList(object *unstructured.Unstructured, err error) ([]*unstructured.Unstructured, error) {
	if object == nil {
		return nil, err
	}
	return []*unstructured.Unstructured{object}, err
}
