package triggers

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Candidate is what is known, without its body, of an object that may be a trigger.
type Candidate struct {
	Key      downstream.Key
	Resource engine.Resource
	UID      types.UID
	Times    edits.Times
}

// Origin is where the triggers of one kind come from. It is safe for concurrent use, and only Wait, Fetch and Exists block.
type Origin interface {
	// Err is nil while All and Find are complete and current. Wait gives a new Origin a moment to become so.
	Err() error
	Wait(context.Context) error
	All() []Candidate
	Find(types.NamespacedName) (Candidate, bool)
	// Fetch returns a trigger. It fails with health.ErrSuperseded if the name no longer has that UID.
	Fetch(context.Context, types.NamespacedName, types.UID) (access.Trigger, error)
	// Exists tells, of an object that Find has lost, one that merely left a selector from one that was deleted.
	Exists(context.Context, types.NamespacedName, types.UID) (bool, error)
}

// watchedKind is the Origin of a kind in the member or on the hub.
type watchedKind struct {
	resource engine.Resource
	// watchers have a namespace each, if there are several. narrowed is true if they have a selector.
	watchers []*index.Watcher
	narrowed bool
	client   dynamic.Interface
	// locate says in an error which cluster it is of.
	locate func(error) error
}

func (k *watchedKind) Err() error {
	for _, watcher := range k.watchers {
		if err := watcher.Err(); err != nil {
			return k.locate(err)
		}
	}
	return nil
}

func (k *watchedKind) Wait(ctx context.Context) error {
	for _, watcher := range k.watchers {
		if err := watcher.Wait(ctx); err != nil {
			return k.locate(err)
		}
	}
	return nil
}

func (k *watchedKind) All() (all []Candidate) {
	for _, watcher := range k.watchers {
		entries := watcher.All()
		all = slices.Grow(all, len(entries))
		for name, entry := range entries {
			all = append(all, k.candidate(name, entry))
		}
	}
	return all
}

func (k *watchedKind) Find(name types.NamespacedName) (Candidate, bool) {
	_, entry := k.find(name)
	if entry == nil {
		return Candidate{}, false
	}
	return k.candidate(name, entry), true
}

func (k *watchedKind) find(name types.NamespacedName) (*index.Watcher, *index.Entry) {
	for _, watcher := range k.watchers {
		if entry := watcher.Entry(name); entry != nil {
			return watcher, entry
		}
	}
	return nil, nil
}

func (k *watchedKind) candidate(name types.NamespacedName, entry *index.Entry) Candidate {
	return Candidate{downstream.Key{Resource: k.resource.GroupResource(), Name: name}, k.resource, entry.UID, entry.Summary.Times}
}

func (k *watchedKind) Fetch(ctx context.Context, name types.NamespacedName, uid types.UID) (access.Trigger, error) {
	watcher, _ := k.find(name)
	if watcher == nil {
		return access.Trigger{}, health.ErrSuperseded
	}
	object, err := watcher.Get(ctx, name)
	if err != nil {
		return access.Trigger{}, k.locate(err)
	}
	if object == nil || object.GetUID() != uid {
		return access.Trigger{}, health.ErrSuperseded
	}
	return access.Trigger{Resource: k.resource, Object: object}, nil
}

func (k *watchedKind) Exists(ctx context.Context, name types.NamespacedName, uid types.UID) (bool, error) {
	if !k.narrowed {
		return false, nil
	}
	live, err := request.Get(ctx, k.client, k.resource.GroupVersionResource, name)
	return live != nil && live.GetUID() == uid, k.locate(err)
}

// wholeCluster is the Origin of a oncePerCluster policy. Its one trigger has the zero Key.
type wholeCluster struct{ id types.UID }

func (wholeCluster) Err() error                 { return nil }
func (wholeCluster) Wait(context.Context) error { return nil }
func (c wholeCluster) All() []Candidate         { return []Candidate{{UID: c.id}} }

func (c wholeCluster) Find(types.NamespacedName) (Candidate, bool) { return Candidate{UID: c.id}, true }

func (wholeCluster) Fetch(context.Context, types.NamespacedName, types.UID) (access.Trigger, error) {
	return access.Trigger{}, nil
}

func (wholeCluster) Exists(context.Context, types.NamespacedName, types.UID) (bool, error) {
	return true, nil
}
