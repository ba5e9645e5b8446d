package triggers

import (
	"context"
	"slices"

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

// Origin is where the triggers of one kind come from. It is safe for concurrent use, and only Wait, Fetch and Exists block.
//
// That of a oncePerCluster policy has the zero Resource and no watchers. Its one trigger is the cluster, which has the zero Key.
type Origin struct {
	Resource engine.Resource
	rules    access.TriggerRules
	// scopes differ only in their namespace. Each has the watcher of the same index.
	scopes   []watch.Scope
	watchers []*index.Watcher
	holder   *index.Holder
	// scanned belongs to the Table. It is true once that has read all of the origin under the present plan.
	scanned bool
}

func (o *Origin) isCluster() bool { return o.Resource.Empty() }

// err is nil while all and Find are complete and current.
func (o *Origin) err() error {
	for _, watcher := range o.watchers {
		if err := watcher.Err(); err != nil {
			return o.rules.Failed(err)
		}
	}
	return nil
}

// Wait fails unless the origin is complete and current. It gives a new one a moment to become so.
func (o *Origin) Wait(ctx context.Context) error {
	for _, watcher := range o.watchers {
		if err := watcher.Wait(ctx); err != nil {
			return o.rules.Failed(err)
		}
	}
	return nil
}

func (o *Origin) all() (all []Candidate) {
	if o.isCluster() {
		return []Candidate{{UID: o.rules.Cluster.ID()}}
	}
	for _, watcher := range o.watchers {
		entries := watcher.All()
		all = slices.Grow(all, len(entries))
		for name, entry := range entries {
			all = append(all, o.candidate(name, entry))
		}
	}
	return all
}

// Find returns the object of some name, if the origin has one.
func (o *Origin) Find(name types.NamespacedName) (Candidate, bool) {
	if o.isCluster() {
		return Candidate{UID: o.rules.Cluster.ID()}, true
	}
	for _, watcher := range o.watchers {
		if entry := watcher.Entry(name); entry != nil {
			return o.candidate(name, entry), true
		}
	}
	return Candidate{}, false
}

func (o *Origin) candidate(name types.NamespacedName, entry *index.Entry) Candidate {
	return Candidate{downstream.Key{Resource: o.Resource.GroupResource(), Name: name}, o.Resource, entry.UID, entry.Summary.Times}
}

// Fetch returns a trigger. It fails with health.ErrSuperseded if the name no longer has that UID.
func (o *Origin) Fetch(ctx context.Context, name types.NamespacedName, uid types.UID) (access.Trigger, error) {
	if o.isCluster() {
		return access.Trigger{}, nil
	}
	for _, watcher := range o.watchers {
		object, err := watcher.Get(ctx, name) // It makes no request for a name that it does not have.
		if err != nil || object != nil && object.GetUID() == uid {
			return access.Trigger{Resource: o.Resource, Object: object}, o.rules.Failed(err)
		}
	}
	return access.Trigger{}, health.ErrSuperseded
}

// Exists is for an object that Find no longer has. It reports true if that has only left the selector, and was not deleted.
func (o *Origin) Exists(ctx context.Context, name types.NamespacedName, uid types.UID) (bool, error) {
	if len(o.scopes) == 0 || o.scopes[0].Selector == "" {
		return false, nil
	}
	live, err := request.Get(ctx, o.rules.Cluster.Dynamic(o.scopes[0].User), o.Resource.GroupVersionResource, name)
	return live != nil && live.GetUID() == uid, o.rules.Failed(err)
}
