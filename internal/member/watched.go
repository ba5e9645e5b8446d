package member

import (
	"context"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// SourceWatch follows the present values of some hub sources, for whoever stages them. Only one goroutine may call it.
type SourceWatch struct {
	hub    *Hub
	holder *index.Holder
	// changes counts events.
	changes atomic.Int64
	// latest is what Read last returned, and asOf what changes was then.
	latest *access.Pins
	asOf   int64
}

// WatchSources returns a SourceWatch that follows nothing yet. changed must not block. The caller must Close the result.
func (h *Hub) WatchSources(changed func()) *SourceWatch {
	w := &SourceWatch{hub: h}
	w.holder = h.watches.NewHolder(func(index.Event) {
		w.changes.Add(1)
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
	watchers := w.holder.Hold(wholes.UnsortedList()...)
	for _, watcher := range watchers {
		_ = watcher.Wait(ctx) // This spares the policy a moment of being unready after a restart. Any error is met below.
	}
	changes := w.changes.Load()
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
		if err := access.CheckKindStands(ctx, w.hub.Connection, scope.Resource, scope.Namespace); err != nil {
			return nil, err
		}
		for _, object := range objects {
			if w.hub.Trust.Exposes(scope.Resource.GroupResource(), object) {
				object.SetManagedFields(nil)
				found = append(found, access.PinnedAs(scope.Resource, object))
			}
		}
	}
	w.latest, w.asOf = access.NewPins("", "", scopes, found), changes
	return w.latest, nil
}

// Close ends the watch.
func (w *SourceWatch) Close() { w.holder.Hold() }
