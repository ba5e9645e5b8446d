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
	member, hub *index.Manager
	handle      func(*Origin, index.Event)
	// onHub is true if the triggers are the hub's objects.
	onHub bool
	kinds map[schema.GroupResource]*Origin
}

// NewOrigins returns Origins that follow nothing yet. The caller must Close them. handle must not block, and may still get
// events of an Origin that was let go.
func NewOrigins(member, hub *index.Manager, handle func(*Origin, index.Event)) *Origins {
	return &Origins{member: member, hub: hub, handle: handle, kinds: map[schema.GroupResource]*Origin{}}
}

// Close stops all watching. What was known stays so.
func (o *Origins) Close() {
	for _, origin := range o.kinds {
		origin.holder.Hold()
	}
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
	next, rules := map[schema.GroupResource]*Origin{}, view.Triggers()
	if kinds.Partial() {
		maps.Copy(next, o.kinds)
	}
	if view.Revision.Spec.OncePerCluster {
		next[schema.GroupResource{}] = o.open(rules, engine.Resource{}, nil)
	}
	for _, resource := range kinds.Resources {
		next[resource.GroupResource()] = o.open(rules, resource, rules.Scopes(resource))
	}
	for kind, old := range o.kinds {
		if next[kind] != old {
			old.holder.Hold()
		}
	}
	o.kinds = next
}

// open returns the origin of a kind if that has these scopes, and otherwise starts another.
func (o *Origins) open(rules access.TriggerRules, resource engine.Resource, scopes []watch.Scope) *Origin {
	if old := o.kinds[resource.GroupResource()]; old != nil && slices.Equal(old.scopes, scopes) {
		return old
	}
	origin, manager := &Origin{Resource: resource, rules: rules, scopes: scopes}, o.member
	if o.onHub {
		manager = o.hub
	}
	origin.holder = manager.NewHolder(func(e index.Event) { o.handle(origin, e) })
	watchers := origin.holder.Hold(scopes...)
	for _, scope := range scopes {
		origin.watchers = append(origin.watchers, watchers[scope])
	}
	return origin
}

// Of returns a trigger's origin, or nil if the policy no longer has its kind.
func (o *Origins) Of(key downstream.Key) *Origin { return o.kinds[key.Resource] }

// Find returns the object that an origin has under a key.
func (o *Origins) Find(key downstream.Key) (Candidate, bool) {
	if origin := o.Of(key); origin != nil {
		return origin.Find(key.Name)
	}
	return Candidate{}, false
}

// Has reports whether an origin has an object under a key.
func (o *Origins) Has(key downstream.Key) bool {
	_, found := o.Find(key)
	return found
}

// Errs says, for each origin that is not current, why not.
func (o *Origins) Errs() (errs []error) {
	for _, origin := range o.kinds {
		if err := origin.err(); err != nil {
			errs = append(errs, err)
		}
	}
	return errs
}

// Scanned reports whether every origin has been read under the present plan.
func (o *Origins) Scanned() bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(o.kinds)), func(origin *Origin) bool { return !origin.scanned })
}
