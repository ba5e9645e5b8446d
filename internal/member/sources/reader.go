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

// Reader is the access.Source of one dependent. It enters each dependency before it reads, so that no later change is missed.
type Reader[T any] struct {
	set       *Set[T]
	view      *access.View
	dependent *Dependent[T]
}

// NewReader returns a Reader that adds to what a dependent has read.
func (s *Set[T]) NewReader(view *access.View, dependent *Dependent[T]) Reader[T] {
	return Reader[T]{set: s, view: view, dependent: dependent}
}

// Read implements access.Source.
func (r Reader[T]) Read(ctx context.Context, read engine.Read) ([]*unstructured.Unstructured, error) {
	exact := scope{read.Hub, watch.Scope{Resource: read.Resource, Namespace: read.Namespace, Name: read.Name, Selector: read.Selector}}
	shared := scope{read.Hub, watch.Scope{Resource: read.Resource, Namespace: read.Namespace, MetadataOnly: true}}
	if !read.Hub {
		exact.User, shared.User = r.view.User(), r.view.User()
		shared.Namespace = r.view.Policy.Namespace
	}
	source, err := r.await(ctx, exact, shared, downstream.NameOfRead(read))
	switch {
	case err != nil:
		return nil, err
	case read.Subresource != "" || read.Name == "" && source.scope.MetadataOnly:
		return r.view.Live().Read(ctx, read)
	case read.Name == "":
		return source.watcher.List(ctx)
	}
	return access.AsList(source.watcher.GetShared(ctx, downstream.NameOfRead(read)))
}

// Namespace implements access.Source.
func (r Reader[T]) Namespace(ctx context.Context, namespace string) (*unstructured.Unstructured, error) {
	name, in := types.NamespacedName{Name: namespace}, scope{Scope: r.view.NamespaceScope()}
	source, err := r.await(ctx, in, in, name)
	if err != nil {
		return nil, err
	}
	if source.watcher.Entry(name) == nil { // The watch of what is in it may be ahead.
		return request.Get(ctx, r.view.Member.Dynamic(""), access.Namespaces, name)
	}
	return source.watcher.GetShared(ctx, name)
}

// await enters a dependency, and returns its source. It fails unless that is current.
func (r Reader[T]) await(ctx context.Context, exact, shared scope, name types.NamespacedName) (*source[T], error) {
	source := r.set.depend(r.dependent, exact, shared, name)
	if err := source.watcher.Wait(ctx); err != nil {
		return nil, err
	}
	source.answered.Store(true)
	return source, nil
}
