package triggers

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Origins are all that a policy has in a member, one for each kind. They are not safe for concurrent use.
type Origins struct {
	member, hub *index.Holder
	// onHub says which of the two has the kinds.
	onHub bool
	kinds map[schema.GroupResource]*followed
}

type followed struct {
	origin Origin
	// scopes is empty for the cluster itself.
	scopes []watch.Scope
	// scanned is true once the Table has read all of it under the present plan.
	scanned bool
}

// NewOrigins returns Origins that follow nothing yet. The caller must Close them.
func NewOrigins(member, hub *index.Holder) *Origins {
	return &Origins{member: member, hub: hub, kinds: map[schema.GroupResource]*followed{}}
}

// Close stops all watching. What was known stays so.
func (o *Origins) Close() {
	o.member.Hold()
	o.hub.Hold()
}

// Clear leaves no origin.
func (o *Origins) Clear() {
	o.Close()
	clear(o.kinds)
}

// Follow makes the origins those of a view. If discovery may have missed some kinds, the earlier ones stay too.
func (o *Origins) Follow(view *access.View, kinds access.TriggerKinds) {
	if o.onHub != view.HubTriggers() {
		o.Clear()
		o.onHub = view.HubTriggers()
	}
	next := map[schema.GroupResource]*followed{}
	if kinds.Partial() {
		maps.Copy(next, o.kinds)
	}
	if view.Revision.Spec.OncePerCluster {
		next[schema.GroupResource{}] = o.existing(schema.GroupResource{}, &followed{origin: wholeCluster{view.Member.ID()}})
	}
	for _, resource := range kinds.Resources {
		next[resource.GroupResource()] = o.existing(resource.GroupResource(), &followed{scopes: view.Triggers().Scopes(resource)})
	}
	watchers := o.hold(next)
	for _, resource := range kinds.Resources {
		f := next[resource.GroupResource()]
		if f.origin != nil {
			continue
		}
		kind := &watchedKind{resource: resource, client: view.Triggers().Cluster.Dynamic(view.User()), locate: view.Triggers().Failed}
		for _, scope := range f.scopes {
			kind.watchers, kind.narrowed = append(kind.watchers, watchers[scope]), scope.Selector != ""
		}
		f.origin = kind
	}
	o.kinds = next
}

func (o *Origins) hold(kinds map[schema.GroupResource]*followed) map[watch.Scope]*index.Watcher {
	var scopes []watch.Scope
	for _, f := range kinds {
		scopes = append(scopes, f.scopes...)
	}
	if o.onHub {
		return o.hub.Hold(scopes...)
	}
	return o.member.Hold(scopes...)
}

// existing returns what is followed of a kind if that has the same scopes as fresh, and otherwise fresh.
func (o *Origins) existing(kind schema.GroupResource, fresh *followed) *followed {
	if old := o.kinds[kind]; old != nil && slices.Equal(old.scopes, fresh.scopes) {
		return old
	}
	return fresh
}

// Of returns a trigger's origin, or nil if the policy no longer has its kind.
func (o *Origins) Of(key downstream.Key) Origin {
	if f := o.kinds[key.Resource]; f != nil {
		return f.origin
	}
	return nil
}

// Find returns the object that an origin has under a key.
func (o *Origins) Find(key downstream.Key) (Candidate, bool) {
	if origin := o.Of(key); origin != nil {
		return origin.Find(key.Name)
	}
	return Candidate{}, false
}

// Has reports whether there is one.
func (o *Origins) Has(key downstream.Key) bool {
	_, found := o.Find(key)
	return found
}

// OfEvent returns the origin that an event comes from, and its kind. It returns nil for a watcher that was let go.
func (o *Origins) OfEvent(e index.Event, onHub bool) (Origin, engine.Resource) {
	f := o.kinds[e.Scope.Resource.GroupResource()]
	if f == nil || onHub != o.onHub || !slices.Contains(f.scopes, e.Scope) {
		return nil, engine.Resource{}
	}
	return f.origin, f.origin.(*watchedKind).resource
}

// Errs says, for each origin that is not current, why not.
func (o *Origins) Errs() (errs []error) {
	for _, f := range o.kinds {
		if err := f.origin.Err(); err != nil {
			errs = append(errs, err)
		}
	}
	return errs
}

// Scanned reports whether every origin has been read under the present plan.
func (o *Origins) Scanned() bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(o.kinds)), func(f *followed) bool { return !f.scanned })
}
