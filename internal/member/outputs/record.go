package outputs

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/member/health"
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
	recorded, inherited := s.Recorded(), s.Inherited()
	for _, kind := range recorded {
		if resource := metav1.GroupVersionResource(kind.Resource); inherited.Has(kind) && !slices.Contains(status.InheritedKinds, resource) {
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
	k, before := s.advance(kind, nil, recorded)
	switch {
	case k == nil:
		return health.ErrSuperseded
	case before == saved:
		return nil
	}
	if err := s.saving.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.saving.Release(1)
	if _, now := s.advance(kind, k, recorded); now == saved {
		return nil
	}
	if err := s.options.Save(ctx); err != nil {
		return err
	}
	if current, _ := s.advance(kind, k, saved); current == nil {
		return health.ErrSuperseded
	}
	return nil
}

// advance moves a kind's record on, and returns what it was. It returns nil if the kind has been dropped, or is not the
// expected one.
func (s *Set) advance(kind Kind, expected *watched, to record) (*watched, record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	k := s.kinds[kind]
	if k == nil || cmp.Or(expected, k) != k {
		return nil, unrecorded
	}
	before := k.record
	if before == unrecorded && k.err() == nil && len(k.namesOf(kind, s.isOwn)) == 0 { // All that it will hold is the policy's own.
		k.settled = true
	}
	k.record = max(before, to)
	return k, before
}

// Recorded returns the kinds that belong in the status, in a fixed order.
func (s *Set) Recorded() []Kind {
	kinds := s.where(func(k *watched) bool { return k.record != unrecorded })
	slices.SortFunc(kinds, func(a, b Kind) int { return cmp.Compare(a.Resource.String(), b.Resource.String()) })
	return kinds
}

// When a policy first looks at a kind, it may find objects that bear its name and that this assignment never made.
// Nothing tells why they were left, so deleting one is decide.Inherited. That lasts until each has been claimed or
// removed, however late the kind is opened and whatever fails meanwhile.

// Inherits reports whether a policy with this status has yet to deal with what it finds in a kind.
func Inherits(status *v1.PolicyAssignmentStatus, kind Kind) bool {
	return !slices.Contains(KindsIn(status), kind) || slices.Contains(status.InheritedKinds, metav1.GroupVersionResource(kind.Resource))
}

// Inherited returns the kinds in which the policy has yet to deal with what it found.
func (s *Set) Inherited() sets.Set[Kind] {
	return sets.New(s.where(func(k *watched) bool { return !k.settled })...)
}

// Settle says that none of the objects which Unscanned has returned for a kind is left without a claim. It does nothing if
// those may not have been all.
func (s *Set) Settle(kind Kind) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if k := s.kinds[kind]; k != nil && k.scanned && k.err() == nil {
		k.settled = true
	}
}
