package outputs

import (
	"cmp"
	"context"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
)

// record says how far a kind is on its way into the stored status.
type record uint8

const (
	// unrecorded kinds have only been looked at, and hold nothing of the policy's.
	unrecorded record = iota
	// recorded kinds are in the next status.
	recorded
	// saved kinds are in the stored one, and may be written.
	saved
)

// KindsIn returns the kinds that a status records.
func KindsIn(status *v1.PolicyAssignmentStatus) (kinds []Kind) {
	for _, resource := range status.Kinds {
		kinds = append(kinds, Kind{Resource: schema.GroupVersionResource(resource)})
	}
	for _, resource := range status.PatchedKinds {
		kinds = append(kinds, Kind{Resource: schema.GroupVersionResource(resource), Patched: true})
	}
	return kinds
}

// Describe puts the Recorded kinds in a status.
func (s *Set) Describe(status *v1.PolicyAssignmentStatus) {
	status.Kinds, status.PatchedKinds, status.InheritedKinds = nil, nil, nil
	for _, kind := range s.Recorded() {
		if resource := metav1.GroupVersionResource(kind.Resource); s.Inherited(kind) && !slices.Contains(status.InheritedKinds, resource) {
			status.InheritedKinds = append(status.InheritedKinds, resource)
		}
		if kind.Patched {
			status.PatchedKinds = append(status.PatchedKinds, metav1.GroupVersionResource(kind.Resource))
		} else {
			status.Kinds = append(status.Kinds, metav1.GroupVersionResource(kind.Resource))
		}
	}
}

// Record returns once a kind is in the stored status.
func (s *Set) Record(ctx context.Context, kind Kind) error {
	s.Lock.Lock()
	defer s.Lock.Unlock()
	k := s.kinds[kind]
	switch {
	case k == nil:
		return health.ErrSuperseded
	case k.record == saved:
		return nil
	case k.record == unrecorded && k.err() == nil && len(k.namesOf(kind, func(owner index.Owner) bool { return owner == s.Owner })) == 0:
		k.settled = true // All that it will hold is the policy's own.
	}
	k.record = recorded
	if err := s.save(ctx, k); err != nil || s.kinds[kind] != k {
		return cmp.Or(err, health.ErrSuperseded)
	}
	k.record = saved
	return nil
}

// save lets go of the lock. Those who need one kind recorded share a request.
func (s *Set) save(ctx context.Context, k *watched) error {
	s.Lock.Unlock()
	defer s.Lock.Lock()
	_, err, _ := k.saves.Do("", func() (any, error) { return nil, s.Save(ctx) })
	return err
}

// Recorded returns the kinds that belong in the status, in a fixed order.
func (s *Set) Recorded() []Kind {
	kinds := slices.DeleteFunc(slices.Collect(maps.Keys(s.kinds)), func(kind Kind) bool { return s.kinds[kind].record == unrecorded })
	slices.SortFunc(kinds, func(a, b Kind) int { return cmp.Compare(a.Resource.String(), b.Resource.String()) })
	return kinds
}

// When a policy first looks at a kind, it may find objects that bear its name and that this assignment never made.
// Nothing tells why they were left, so deleting one is decide.Inherited. That lasts until each has been claimed or
// removed, however late the kind is opened and whatever fails meanwhile.

// Inherited reports whether the policy has yet to deal with what it found in a kind.
func (s *Set) Inherited(kind Kind) bool { return s.kinds[kind] != nil && !s.kinds[kind].settled }

// Settle says that in all but some kinds, each object that Unscanned has returned is wanted or gone. It passes over a kind
// in which those may not have been all.
func (s *Set) Settle(but sets.Set[Kind]) {
	for kind, k := range s.kinds {
		k.settled = k.settled || k.scanned && k.err() == nil && !but.Has(kind)
	}
}
