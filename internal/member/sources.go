package member

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// maxExactScopes is how many reads of one kind get a watcher each. Further ones share one that sees only metadata.
const maxExactScopes = 8

type sourceScope struct {
	hub bool
	watch.Scope
}

// source is a watcher held for what triggers read.
type source struct {
	watcher *watcher
	places  int
}

// place is what was read of a scope: one object, the objects of a namespace, or all.
type place struct {
	sourceScope
	name types.NamespacedName
}

// dependency is a place and the triggers to evaluate again when it changes.
type dependency struct {
	place
	readers map[*trigger]struct{}
}

// reads is the access.Source of one run. It enters each dependency before it reads, so that no later change is missed.
// Its Source methods are called without a.mu.
type reads struct {
	*Assignment
	*plan
	t    *trigger
	made []*dependency
}

func (r *reads) Read(ctx context.Context, read engine.Read) ([]*unstructured.Unstructured, error) {
	name := downstream.NameOfRead(read)
	r.mu.Lock()
	scope := r.scopeOf(read)
	w := r.depend(place{scope, name})
	r.mu.Unlock()

	switch err := w.Wait(ctx); {
	case err != nil:
		return nil, err
	case read.Subresource != "", read.Name == "" && scope.MetadataOnly:
		return r.Live().Read(ctx, read)
	case read.Name == "":
		return w.List(ctx)
	}
	return access.AsList(w.Get(ctx, name))
}

func (r *reads) Namespace(ctx context.Context, namespace string) (*unstructured.Unstructured, error) {
	name := types.NamespacedName{Name: namespace}
	r.mu.Lock()
	w := r.depend(place{sourceScope{Scope: r.TriggerScope(access.Namespaces)}, name})
	r.mu.Unlock()

	if err := w.Wait(ctx); err != nil {
		return nil, err
	}
	if w.Entry(name) == nil { // the watch of what is in it may be ahead
		return request.Get(ctx, r.Member.Dynamic(""), access.Namespaces, name)
	}
	return w.Get(ctx, name)
}

func (r *reads) scopeOf(read engine.Read) sourceScope {
	exact := sourceScope{read.Hub, watch.Scope{Resource: read.Resource, Namespace: read.Namespace, Name: read.Name, Selector: read.Selector}}
	folded := sourceScope{read.Hub, watch.Scope{Resource: read.Resource, Namespace: read.Namespace, MetadataOnly: true}}
	if !read.Hub {
		exact.User, folded.User, folded.Namespace = r.User(), r.User(), r.Policy.Namespace
	}
	if r.sources[exact] != nil {
		return exact
	}
	count := 0
	for scope := range r.sources {
		if scope.hub == read.Hub && scope.Resource == read.Resource && !scope.MetadataOnly {
			count++
		}
	}
	if count >= maxExactScopes || r.sources[folded] != nil && r.dependencies[place{folded, downstream.NameOfRead(read)}] != nil {
		return folded
	}
	return exact
}

func (r *reads) depend(at place) *watcher {
	d := r.dependencies[at]
	if d == nil {
		d = &dependency{at, map[*trigger]struct{}{}}
		r.dependencies[at] = d
		if r.sources[at.sourceScope] == nil {
			r.sources[at.sourceScope] = &source{}
			r.holdSources()
		}
		r.sources[at.sourceScope].places++
	}
	d.readers[r.t] = struct{}{}
	r.made = append(r.made, d)
	return r.sources[at.sourceScope].watcher
}

// finish makes this run's reads the trigger's only dependencies.
func (r *reads) finish() {
	old := r.t.dependencies
	r.t.dependencies = r.made
	if slices.Equal(old, r.made) {
		return
	}
	kept := make(map[*dependency]bool, len(r.made))
	for _, d := range r.made {
		kept[d] = true
	}
	for _, d := range old {
		if _, reading := d.readers[r.t]; kept[d] || !reading {
			continue
		}
		if delete(d.readers, r.t); len(d.readers) > 0 {
			continue
		}
		delete(r.dependencies, d.place)
		source := r.sources[d.sourceScope]
		if source.places--; source.places == 0 {
			delete(r.sources, d.sourceScope)
			r.holdSources()
		}
	}
}

// forget leaves the trigger with no dependencies.
func (r *reads) forget() {
	r.made = nil
	r.finish()
}

func (a *Assignment) holdSources() {
	for hub, h := range map[bool]*holder{false: a.sourceHolder, true: a.hubHolder} {
		var scopes []watch.Scope
		for scope := range a.sources {
			if scope.hub == hub {
				scopes = append(scopes, scope.Scope)
			}
		}
		for scope, w := range h.Hold(scopes...) {
			a.sources[sourceScope{hub, scope}].watcher = w
		}
	}
}

func (a *Assignment) onSource(hub bool, e event) {
	changed := e.Old != nil && e.New != nil
	if changed && !e.Scope.MetadataOnly && e.Old.Digest == e.New.Digest && e.Old.StatusDigest == e.New.StatusDigest {
		return
	}
	why := causeSource
	if hub && e.New == nil {
		why |= causeHubSourceGone
	}
	// Lists leave the policy's downstreams out. A change to one that its own trigger gets is drift, or our write.
	var author *trigger
	if c := a.claims[downstream.Key{Resource: e.Scope.Resource.GroupResource(), Name: e.Name}]; !hub && changed && c != nil && c.memory.Live != 0 {
		author = c.winner()
	}
	unlisted := !hub && (e.Old == nil || e.Old.Summary.owner == a.owner) && (e.New == nil || e.New.Summary.owner == a.owner)
	for _, name := range slices.Compact([]types.NamespacedName{e.Name, {Namespace: e.Name.Namespace}, {}}) {
		d := a.dependencies[place{sourceScope{hub, e.Scope}, name}]
		if d == nil || name.Name == "" && unlisted {
			continue
		}
		for t := range d.readers {
			if t != author {
				a.mark(t, why)
			}
		}
	}
}
