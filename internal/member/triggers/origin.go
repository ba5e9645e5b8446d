package triggers

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Candidate is what is known, without its body, of an object that may be a trigger.
type Candidate struct {
	Key      downstream.Key
	Resource engine.Resource
	UID      types.UID
	Times    edits.Times
}

// Origin is one scope that triggers come from. It is safe for concurrent use, and only Fetch and Exists block.
//
// That of a oncePerCluster policy has the zero Resource and no watcher. Its one trigger is the cluster, which has the zero Key.
type Origin struct {
	Resource engine.Resource
	rules    access.TriggerRules
	scope    watch.Scope
	onHub    bool
	watcher  *index.Watcher
	holder   *index.Holder
	// scanned belongs to the Table. It is true once that has read all of the origin under the present plan.
	scanned bool
}

// place tells the origins of a policy apart. Its namespace is empty for one that covers all.
type place struct {
	resource  schema.GroupResource
	namespace string
}

// err is nil while the origin is complete and current.
func (o *Origin) err() error {
	if o.watcher == nil {
		return nil
	}
	return o.rules.Failed(o.watcher.Err())
}

func (o *Origin) all() (all []Candidate) {
	if o.watcher == nil {
		return []Candidate{{UID: o.rules.Cluster.ID()}}
	}
	for name, entry := range o.watcher.All() {
		all = append(all, o.candidate(name, entry))
	}
	return all
}

// Find returns the object of some name, if the origin has one. The origin may be nil.
func (o *Origin) Find(name types.NamespacedName) (Candidate, bool) {
	if o == nil {
		return Candidate{}, false
	}
	if o.watcher == nil {
		return Candidate{UID: o.rules.Cluster.ID()}, true
	}
	if entry := o.watcher.Entry(name); entry != nil {
		return o.candidate(name, entry), true
	}
	return Candidate{}, false
}

func (o *Origin) candidate(name types.NamespacedName, entry *index.Entry) Candidate {
	return Candidate{downstream.Key{Resource: o.Resource.GroupResource(), Name: name}, o.Resource, entry.UID, entry.Summary.Times}
}

// Fetch returns a trigger, and reports false if the origin has none of that name. It fails unless the origin is current,
// and with health.ErrSuperseded if the name no longer has that UID.
func (o *Origin) Fetch(ctx context.Context, name types.NamespacedName, uid types.UID) (trigger access.Trigger, found bool, err error) {
	if o.watcher == nil {
		return trigger, true, nil
	}
	if err := o.watcher.Wait(ctx); err != nil || o.watcher.Entry(name) == nil {
		return trigger, false, o.rules.Failed(err)
	}
	object, err := o.watcher.Get(ctx, name)
	if err == nil && (object == nil || object.GetUID() != uid) {
		return trigger, true, health.ErrSuperseded
	}
	return access.Trigger{Resource: o.Resource, Object: object}, true, o.rules.Failed(err)
}

// Exists is for an object that the origin no longer has. It reports true if that has only left the selector, and was not deleted.
func (o *Origin) Exists(ctx context.Context, name types.NamespacedName, uid types.UID) (bool, error) {
	if o.scope.Selector == "" {
		return false, nil
	}
	live, err := request.Get(ctx, o.rules.Cluster.Dynamic(o.scope.User), o.scope.Resource, name)
	return live != nil && live.GetUID() == uid, o.rules.Failed(err)
}

// Follow makes the origins those of a view, whose triggers are in the cluster of some watchers. If discovery may have
// missed some kinds, the earlier ones stay too. handle must not block, and may still get events of an origin that was let go.
func (tb *Table) Follow(view *access.View, kinds access.TriggerKinds, watches *index.Manager, handle func(*Origin, index.Event)) {
	next, rules, onHub := map[place]*Origin{}, view.Triggers(), view.HubTriggers()
	for at, old := range tb.origins {
		if kinds.Partial() && old.onHub == onHub {
			next[at] = old
		}
	}
	if view.Revision.Spec.OncePerCluster {
		next[place{}] = cmp.Or(tb.origins[place{}], &Origin{rules: rules, holder: watches.NewHolder(nil)})
	}
	for _, resource := range kinds.Resources {
		for _, scope := range rules.Scopes(resource) {
			at := place{resource.GroupResource(), scope.Namespace}
			if next[at] = tb.origins[at]; next[at] == nil || next[at].scope != scope || next[at].onHub != onHub {
				origin := &Origin{Resource: resource, rules: rules, scope: scope, onHub: onHub}
				origin.holder = watches.NewHolder(func(e index.Event) { handle(origin, e) })
				origin.watcher, next[at] = origin.holder.Hold(scope)[scope], origin
			}
		}
	}
	maps.DeleteFunc(tb.origins, func(at place, old *Origin) bool { return next[at] == old })
	tb.Close()
	tb.origins = next
}

// Close stops all watching, and leaves no origin.
func (tb *Table) Close() {
	for _, origin := range tb.origins {
		origin.holder.Hold()
	}
	tb.origins = nil
}

// OriginOf returns a trigger's origin, or nil if the policy no longer has its kind.
func (tb *Table) OriginOf(key downstream.Key) *Origin {
	return cmp.Or(tb.origins[place{key.Resource, key.Name.Namespace}], tb.origins[place{resource: key.Resource}])
}

// Errs says, for each origin that is not current, why not.
func (tb *Table) Errs() (errs []error) {
	for _, origin := range tb.origins {
		if err := origin.err(); err != nil {
			errs = append(errs, err)
		}
	}
	return errs
}

// Scanned reports whether every origin has been read under the present plan.
func (tb *Table) Scanned() bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(tb.origins)), func(origin *Origin) bool { return !origin.scanned })
}
