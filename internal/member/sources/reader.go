package sources

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Reader is the access.Source of one step. It enters each dependency before it reads, so that no later change is missed.
// It is not safe for concurrent use.
type Reader[T any] struct {
	set       *Set[T]
	view      *access.View
	dependent *Dependent[T]
	made      []*dependency[T]
}

// NewReader returns a Reader. A dependent has only one at a time.
func (s *Set[T]) NewReader(view *access.View, dependent *Dependent[T]) *Reader[T] {
	return &Reader[T]{set: s, view: view, dependent: dependent}
}

// Read implements access.Source.
func (r *Reader[T]) Read(ctx context.Context, read engine.Read) ([]*unstructured.Unstructured, error) {
	exact := scope{read.Hub, watch.Scope{Resource: read.Resource, Namespace: read.Namespace, Name: read.Name, Selector: read.Selector}}
	folded := scope{read.Hub, watch.Scope{Resource: read.Resource, Namespace: read.Namespace, MetadataOnly: true}}
	if !read.Hub {
		exact.User, folded.User = r.view.User(), r.view.User()
		folded.Namespace = r.view.Policy.Namespace
	}
	d, err := r.await(ctx, exact, folded, downstream.NameOfRead(read))
	if err != nil {
		return nil, err
	}
	return r.fetch(ctx, d, read)
}

func (r *Reader[T]) fetch(ctx context.Context, d *dependency[T], read engine.Read) ([]*unstructured.Unstructured, error) {
	listsBodiless := read.Name == "" && d.place.scope.MetadataOnly
	switch {
	case read.Subresource != "" || listsBodiless:
		return r.view.Live().Read(ctx, read)
	case read.Name == "":
		return d.source.objects.List(ctx)
	}
	return access.AsList(d.source.objects.GetShared(ctx, d.place.name))
}

// Namespace implements access.Source.
func (r *Reader[T]) Namespace(ctx context.Context, namespace string) (*unstructured.Unstructured, error) {
	name, in := types.NamespacedName{Name: namespace}, scope{Scope: r.view.NamespaceScope()}
	d, err := r.await(ctx, in, in, name)
	if err != nil {
		return nil, err
	}
	if d.source.objects.Entry(name) == nil { // the watch of what is in it may be ahead
		return request.Get(ctx, r.view.Member.Dynamic(""), access.Namespaces, name)
	}
	return d.source.objects.GetShared(ctx, name)
}

// await enters a dependency, and fails unless its watcher is current.
func (r *Reader[T]) await(ctx context.Context, exact, folded scope, name types.NamespacedName) (*dependency[T], error) {
	d := r.set.depend(r.dependent, exact, folded, name)
	r.made = append(r.made, d)
	if err := d.source.objects.Wait(ctx); err != nil {
		return nil, err
	}
	r.set.noteAnswer(d)
	return d, nil
}

// Commit makes what was read the dependent's only dependencies.
func (r *Reader[T]) Commit() { r.set.replace(r.dependent, r.made) }
