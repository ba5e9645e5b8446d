package member

import (
	"errors"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

const (
	// rediscoverMissing is how soon a kind that a policy names is noticed, and rediscoverOpen one that fits a wildcard.
	rediscoverMissing = 5 * time.Second
	rediscoverOpen    = 15 * time.Second
)

// setup is the task that keeps the watchers of triggers and outputs in line with the plan and the member's kinds.
type setup struct {
	task
	// done is the plan whose watchers are all healthy and scanned, or nil.
	done *plan
	// loaded is true once every trigger has been evaluated at least once.
	loaded   bool
	problems []*problem
}

// triggerKind is one watched kind of trigger.
type triggerKind struct {
	resource engine.Resource
	scope    watch.Scope
	watcher  *watcher
	// scanned is the plan under which the whole index was last read.
	scanned *plan
}

func (a *Assignment) setUp(p *plan) {
	var kinds access.TriggerKinds
	var moved map[schema.GroupVersionResource]schema.GroupVersionResource
	var movedErr error
	unproven := a.unprovenOutputs()
	a.unlocked(func() {
		if p.removal == "" {
			kinds = p.TriggerKinds(a.ctx)
		}
		moved, movedErr = a.locate(unproven)
	})
	if !a.active(p) {
		return
	}
	known := a.setup.problems
	a.setup.problems = nil
	partial, tooMany := false, false
	for _, err := range append(kinds.Problems, movedErr) {
		if err != nil {
			a.setup.problems = append(a.setup.problems, explain(err, false))
			tooMany = tooMany || errors.Is(err, access.ErrTooManyKinds)
			partial = partial || !errors.Is(err, clusters.ErrNotServed)
		}
	}
	a.holdTriggers(p, kinds.Resources, partial)
	a.moveOutputs(moved)
	a.holdOutputs()

	// A wildcard that cannot see into one API still knows enough. A rule whose own kind is in doubt does not.
	a.setup.done = nil
	if a.scan(p) && movedErr == nil && !tooMany && (!partial || kinds.Open) {
		a.setup.done, a.sweep.wanted = p, true
	}
	for _, problem := range a.setup.problems {
		a.report(downstream.Key{}, problem, known...)
	}
	switch {
	case len(a.setup.problems) > 0:
		a.loop.queue.addAfter(&a.setup.task, rediscoverMissing)
	case kinds.Open:
		a.loop.queue.addAfter(&a.setup.task, rediscoverOpen)
	}
}

// holdTriggers watches the given kinds and, if discovery was partial, those that were watched before.
func (a *Assignment) holdTriggers(p *plan, resources []engine.Resource, partial bool) {
	kinds := map[schema.GroupResource]*triggerKind{}
	if partial {
		maps.Copy(kinds, a.kinds)
	}
	for _, resource := range resources {
		kind := &triggerKind{resource: resource, scope: p.TriggerScope(resource.GroupVersionResource)}
		if old := a.kinds[resource.GroupResource()]; old != nil && old.scope == kind.scope {
			kind = old
		}
		kinds[resource.GroupResource()] = kind
	}
	var scopes []watch.Scope
	for _, kind := range kinds {
		scopes = append(scopes, kind.scope)
	}
	watchers := a.triggerHolder.Hold(scopes...)
	for _, kind := range kinds {
		if kind.watcher == nil {
			kind.watcher = watchers[kind.scope]
		}
	}
	a.kinds = kinds
}

// scan reads each index that has not been read under this plan, and reports whether all are now read and current.
func (a *Assignment) scan(p *plan) bool {
	complete := true
	healthy := func(w *watcher) bool {
		err := w.Err()
		if err != nil && !errors.Is(err, watch.ErrListing) {
			a.setup.problems = append(a.setup.problems, explain(err, false))
		}
		complete = complete && err == nil
		return err == nil
	}
	for resource, out := range a.outputs {
		others := complete
		if healthy(out.watcher) && !out.scanned {
			a.scanOutput(resource, out)
		}
		if out.unused() { // it is reported, but need not hold up the kinds that were written
			complete = others
		}
	}
	for _, kind := range a.kinds {
		if healthy(kind.watcher) && kind.scanned != p {
			a.scanTriggers(kind)
			kind.scanned = p
		}
	}
	if p.spec.OncePerCluster && p.removal == "" {
		a.noticeCluster()
	}
	for key, t := range a.triggers {
		if kind, watched := a.locateTrigger(p, key); !watched || kind != nil && kind.scanned == p && kind.watcher.Entry(key.Name) == nil {
			a.mark(t, causePolicy)
		}
	}
	return complete
}

// locate finds, for each resource, the version in which its kind is served now. It is zero if the kind is gone.
func (a *Assignment) locate(resources []schema.GroupVersionResource) (map[schema.GroupVersionResource]schema.GroupVersionResource, error) {
	discovery := a.loop.connection.Discovery()
	moved := map[schema.GroupVersionResource]schema.GroupVersionResource{}
	for _, resource := range resources {
		serves := func(version schema.GroupVersion) (bool, error) {
			served, err := discovery.Resources(a.ctx, version)
			return slices.ContainsFunc(served, func(r clusters.Resource) bool { return r.Resource == resource.Resource }), err
		}
		if found, err := serves(resource.GroupVersion()); err != nil {
			return moved, err
		} else if found {
			continue
		}
		versions, err := discovery.Versions(a.ctx, resource.Group)
		if err != nil {
			return moved, err
		}
		var now schema.GroupVersionResource
		for _, version := range slices.Backward(versions) {
			if found, err := serves(version); err != nil {
				return moved, err
			} else if found {
				now = version.WithResource(resource.Resource)
			}
		}
		moved[resource] = now
	}
	return moved, nil
}
