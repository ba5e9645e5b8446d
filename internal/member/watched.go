package member

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/sources"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// SourceWatch follows the present values of some hub sources, for whoever stages them. Only one goroutine may call it.
type SourceWatch struct {
	trust        *access.Trust
	hub          access.Cluster
	subscription sources.Subscription

	// mu guards changes, which counts events.
	mu      sync.Mutex
	changes int
	// latest is what Read last returned, when there had been so many changes.
	latest *access.Pins
	asOf   int
}

// WatchSources returns a SourceWatch that follows nothing yet. changed must not block. The caller must Close the result.
func (h *Hub) WatchSources(changed func()) *SourceWatch {
	w := &SourceWatch{trust: h.trust, hub: h.connection}
	w.subscription = sources.Watched(h.watches).Subscribe(func(index.Event) {
		w.mu.Lock()
		w.changes++
		w.mu.Unlock()
		changed()
	})
	return w
}

// Read follows just these scopes from now on, and returns what is in them. Its error is watch.ErrListing until that is known.
func (w *SourceWatch) Read(ctx context.Context, scopes []v1.SourceScope) (*access.Pins, error) {
	wholes := sets.New[watch.Scope]()
	for _, scope := range scopes {
		wholes.Insert(watch.Scope{Resource: schema.GroupVersionResource(scope.GroupVersionResource), Namespace: scope.Namespace})
	}
	watchers := w.subscription.Hold(wholes.UnsortedList()...)
	for _, watcher := range watchers {
		_ = watcher.Wait(ctx) // so that a restart need not show the policy as unready; any error is met below
	}
	w.mu.Lock()
	changes := w.changes
	w.mu.Unlock()
	if w.latest != nil && w.asOf == changes && w.latest.SameScopes(access.NewPins("", "", scopes, nil)) {
		return w.latest, nil
	}
	var found []access.Pinned
	for scope, watcher := range watchers {
		if err := watcher.Err(); err != nil {
			return nil, err
		}
		objects, err := watcher.List(ctx)
		if err != nil {
			return nil, err
		}
		if err := access.CheckKindStands(ctx, w.hub, scope.Resource, scope.Namespace); err != nil {
			return nil, err
		}
		for _, object := range objects {
			if w.trust.Exposes(scope.Resource.GroupResource(), object) {
				object.SetManagedFields(nil)
				found = append(found, access.PinnedAs(scope.Resource, object))
			}
		}
	}
	w.latest, w.asOf = access.NewPins("", "", scopes, found), changes
	return w.latest, nil
}

// Close ends the watch.
func (w *SourceWatch) Close() { w.subscription.Hold() }
