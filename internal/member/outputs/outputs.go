// Package outputs watches the kinds in which a policy has downstreams or patches, and sees that each is recorded before it is
// written. After a restart nothing else would tell where to look for what is no longer wanted.
package outputs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/singleflight"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// maxKinds bounds status and watchers where triggers choose the kind.
const maxKinds = 64

// Kind is a resource in which a policy has downstreams, or one in which it has patches.
type Kind struct {
	Resource schema.GroupVersionResource
	Patched  bool
}

// KindOf returns the Kind of an object or a patch.
func KindOf(desired engine.Desired) Kind {
	return Kind{desired.Resource.GroupVersionResource, desired.Patch != 0}
}

// KindOfScope returns the Kind of one of a Set's watchers.
func KindOfScope(scope watch.Scope) Kind { return Kind{scope.Resource, scope.MetadataOnly} }

// Options configure a Set.
type Options struct {
	Lock   sync.Locker
	Holder *index.Holder
	// Scope is where every kind is watched. Its Resource is filled in, and its Selector is dropped for patches.
	Scope     watch.Scope
	Owner     index.Owner
	Discovery access.Discovery
	// Save stores a status that has Recorded in it.
	Save func(context.Context) error
	// Added is called when there is a new kind.
	Added func()
}

// Set is the output kinds of one policy in one member. The methods that take a context are called without the Lock, and
// all others with it.
type Set struct {
	Options
	kinds map[Kind]*watched
}

// watched is the state of one Kind.
type watched struct {
	// watcher is nil until the Set first watches.
	watcher *index.Watcher
	record  record
	saves   singleflight.Group
	// scanned is true once Unscanned has returned its objects.
	scanned bool
	// settled is true once the policy has dealt with what it found in the kind.
	settled bool
}

// New returns a Set of the kinds in a stored status. It watches nothing yet. The caller must Close it.
func New(options Options, stored *v1.PolicyAssignmentStatus) *Set {
	s := &Set{Options: options, kinds: map[Kind]*watched{}}
	for _, kind := range KindsIn(stored) {
		s.kinds[kind] = &watched{record: saved, settled: !slices.Contains(stored.InheritedKinds, metav1.GroupVersionResource(kind.Resource))}
	}
	return s
}

// Close stops all watching. What was known stays so.
func (s *Set) Close() { s.Holder.Hold() }

// hold brings the watchers in line with s.kinds.
func (s *Set) hold() {
	var scopes []watch.Scope
	for kind := range s.kinds {
		scopes = append(scopes, s.scopeOf(kind))
	}
	for scope, watcher := range s.Holder.Hold(scopes...) {
		s.kinds[KindOfScope(scope)].watcher = watcher
	}
}

func (s *Set) scopeOf(kind Kind) watch.Scope {
	scope := s.Scope
	scope.Resource = kind.Resource
	if kind.Patched { // An object that needs no write has no mark to select by.
		scope.Selector, scope.MetadataOnly = "", true
	}
	return scope
}

// Has reports whether a scope is that of one of the Set's watchers.
func (s *Set) Has(scope watch.Scope) bool {
	return s.Watcher(KindOfScope(scope)) != nil && s.scopeOf(KindOfScope(scope)) == scope
}

// Watcher returns a kind's watcher, or nil.
func (s *Set) Watcher(kind Kind) *index.Watcher {
	if k := s.kinds[kind]; k != nil {
		return k.watcher
	}
	return nil
}

// Entry returns what a kind's index has of an object, or nil.
func (s *Set) Entry(kind Kind, name types.NamespacedName) *index.Entry {
	if watcher := s.Watcher(kind); watcher != nil {
		return watcher.Entry(name)
	}
	return nil
}

// Open returns a kind's watcher, which it starts if need be. It fails unless that is current.
func (s *Set) Open(ctx context.Context, kind Kind) (*index.Watcher, error) {
	s.Lock.Lock()
	watcher := s.Watcher(kind)
	s.Lock.Unlock()
	var err error
	if watcher == nil {
		watcher, err = s.add(ctx, kind)
	}
	if err != nil {
		return nil, err
	}
	return watcher, watcher.Wait(ctx)
}

func (s *Set) add(ctx context.Context, kind Kind) (*index.Watcher, error) {
	// Its CRD may be among the objects of the same evaluation, and not yet established.
	if _, err := s.Discovery.ByResource(ctx, kind.Resource); err != nil {
		return nil, err
	}
	s.Lock.Lock()
	defer s.Lock.Unlock()
	if s.kinds[kind] == nil && len(s.kinds) >= maxKinds {
		return nil, fmt.Errorf("a policy may generate at most %d kinds", maxKinds)
	}
	s.kinds[kind] = cmp.Or(s.kinds[kind], &watched{})
	s.hold()
	s.Added()
	return s.kinds[kind].watcher, nil
}

// Errs says, for each recorded kind whose watcher is not current, why not. A trigger that wants any other kind fails by
// itself.
func (s *Set) Errs() (errs []error) {
	for _, k := range s.kinds {
		if err := k.err(); err != nil && k.record != unrecorded {
			errs = append(errs, err)
		}
	}
	return errs
}

func (k *watched) err() error {
	if k.watcher == nil {
		return watch.ErrListing
	}
	return k.watcher.Err()
}

func (k *watched) failing() bool {
	err := k.err()
	return err != nil && !errors.Is(err, watch.ErrListing)
}

// Unscanned returns the objects that are downstreams of some owners, or have their patches, in each current kind for
// which it has not done so before. Events tell of all later changes.
func (s *Set) Unscanned(owns func(index.Owner) bool) map[Kind][]types.NamespacedName {
	found := map[Kind][]types.NamespacedName{}
	for kind, k := range s.kinds {
		if k.scanned || k.err() != nil {
			continue
		}
		k.scanned = true
		found[kind] = k.namesOf(kind, owns)
		if len(found[kind]) > 0 { // This is so after the hub was rebuilt.
			k.record = max(k.record, recorded)
		}
	}
	return found
}

// Producers returns, by the index.DigestOf each trigger that has synchronized downstreams, when the last of those was made.
func (s *Set) Producers() map[uint64]int64 {
	producers := map[uint64]int64{}
	for kind, k := range s.kinds {
		if kind.Patched || k.err() != nil {
			continue
		}
		for _, entry := range k.watcher.All() {
			if index.Prunable(entry, func(owner index.Owner) bool { return owner == s.Owner }) {
				producers[entry.Summary.Trigger] = max(producers[entry.Summary.Trigger], entry.Summary.Created)
			}
		}
	}
	return producers
}

// Scanned reports whether Unscanned has nothing to return.
func (s *Set) Scanned() bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(s.kinds)), func(k *watched) bool { return !k.scanned && k.err() == nil })
}

// Rescan has Unscanned return every kind again. It forgets those that could never be watched, and so were never written.
func (s *Set) Rescan() {
	maps.DeleteFunc(s.kinds, func(_ Kind, k *watched) bool { return k.record == unrecorded && k.failing() })
	for _, k := range s.kinds {
		k.scanned = false
	}
}

func (k *watched) namesOf(kind Kind, owns func(index.Owner) bool) []types.NamespacedName {
	return k.watcher.Names(func(entry *index.Entry) bool {
		isDownstream := !kind.Patched && entry.Summary.Owner != (index.Owner{}) && owns(entry.Summary.Owner)
		return isDownstream || len(index.PatchIDs(entry, owns)) > 0
	})
}

// Count returns the number of the policy's downstreams.
func (s *Set) Count() (total int32) {
	counts := map[schema.GroupResource]int{} // A kind may be watched in two versions.
	for kind, k := range s.kinds {
		if group := kind.Resource.GroupResource(); !kind.Patched && k.watcher != nil {
			counts[group] = max(counts[group], k.watcher.Count(s.Owner))
		}
	}
	for _, count := range counts {
		total += int32(count)
	}
	return total
}

// Drop forgets a kind that holds nothing of the policy's.
func (s *Set) Drop(kind Kind) {
	delete(s.kinds, kind)
	s.hold()
}

// Watch starts the watchers that are not running. It asks discovery after the kinds whose watchers fail, and follows those
// to the versions in which they are now served, if they are.
func (s *Set) Watch(ctx context.Context) error {
	s.Lock.Lock()
	defer s.Lock.Unlock()
	defer s.hold()
	for from, old := range maps.Clone(s.kinds) {
		if !old.failing() {
			continue
		}
		served, err := s.servedVersions(ctx, from)
		if len(served) == 0 && err != nil {
			return err
		}
		if s.kinds[from] != old || len(served) > 0 && served[0].GroupVersionResource == from.Resource {
			continue
		}
		if delete(s.kinds, from); len(served) > 0 {
			to := Kind{served[0].GroupVersionResource, from.Patched}
			s.kinds[to] = cmp.Or(s.kinds[to], &watched{settled: old.settled})
			s.kinds[to].record = max(s.kinds[to].record, min(old.record, recorded))
		}
	}
	return nil
}

func (s *Set) servedVersions(ctx context.Context, kind Kind) ([]clusters.Resource, error) {
	s.Lock.Unlock()
	defer s.Lock.Lock()
	return access.ServedVersions(ctx, s.Discovery, kind.Resource)
}
