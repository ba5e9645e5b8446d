package inspect

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// listings stand for the member loop's watchers of outputs. The policies that act as one user share theirs.
type listings map[outputs.Kind]*listing

// listing has the hub's downstreams of one kind or, for a kind that is patched, the metadata of the objects with patches.
type listing struct {
	objects map[types.NamespacedName]*unstructured.Unstructured
	marked  []stored
	// unserved is true if the member lacks the kind. A policy may be about to generate its CRD.
	unserved bool
	err      error
}

// stored is a downstream or a synchronized patch, of any policy.
type stored struct {
	key    downstream.Key
	marks  *downstream.Marks
	object *unstructured.Unstructured
}

// owns reports whether the policy may prune it.
func (r *run) owns(s stored) bool {
	return r.View.AnswersFor(s.marks.Owner) && (s.key.Patch != 0 || r.View.Prunable(s.object) != nil)
}

// list returns the listing of a kind, and counts that kind among the policy's.
func (r *run) list(ctx context.Context, kind outputs.Kind) *listing {
	if !slices.Contains(r.kinds, kind) {
		r.kinds = append(r.kinds, kind)
	}
	if r.listings[kind] != nil {
		return r.listings[kind]
	}
	l, view := &listing{objects: map[types.NamespacedName]*unstructured.Unstructured{}}, r.View
	r.listings[kind] = l
	var objects []*unstructured.Unstructured
	resource, err := view.Member.Discovery().ByResource(ctx, kind.Resource)
	switch {
	case errors.Is(err, clusters.ErrNotServed):
		l.unserved = true
	case err != nil:
		l.err = err
	case kind.Patched:
		objects, l.err = view.PatchedObjects(ctx, kind.Resource, func(downstream.Owner) bool { return true })
	default:
		options := metav1.ListOptions{LabelSelector: downstream.Selector(view.Trust.HubName)}
		objects, l.err = request.List(ctx, view.Client(), kind.Resource, view.Policy.Namespace, options)
	}
	for _, object := range objects {
		key := downstream.Key{Resource: kind.Resource.GroupResource(), Name: downstream.NameOf(object)}
		l.objects[key.Name] = object
		object.SetGroupVersionKind(kind.Resource.GroupVersion().WithKind(resource.Kind)) // Metadata alone does not tell it.
		if marks := downstream.MarksOf(object); marks != nil && !kind.Patched {
			l.marked = append(l.marked, stored{key, marks, object})
		}
		for _, entry := range patch.Entries(object) {
			if key.Patch = entry.ID; kind.Patched && !entry.OneShot {
				l.marked = append(l.marked, stored{key, entry.Marks(object), object})
			}
		}
	}
	return l
}
