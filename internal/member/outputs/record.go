package outputs

import (
	"cmp"
	"context"
	"slices"

	"github.com/fleetgen/fleetgen/internal/member/health"
	"k8s.io/apimachinery/pkg/util/sets"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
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
func (s *Set) Record(ctx context.Context, resource Kind) error {
	k, before := s.advance(resource, nil, recorded)
	switch {
	case k == nil:
		return health.ErrSuperseded
	case before == saved:
		return nil
	}
	select {
	case s.saving <- struct{}{}:
		defer func() { <-s.saving }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if _, now := s.advance(resource, k, recorded); now == saved {
		return nil
	}
	if err := s.options.Save(ctx); err != nil {
		return err
	}
	if current, _ := s.advance(resource, k, saved); current == nil {
		return health.ErrSuperseded
	}
	return nil
}

// advance moves a kind's record on, and returns what it was. It returns nil if the kind has been dropped, or is not the
// expected one.
func (s *Set) advance(resource Kind, expected *watched, to record) (*watched, record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	k := s.kinds[resource]
	if k == nil || cmp.Or(expected, k) != k {
		return nil, unrecorded
	}
	before := k.record
	if before == unrecorded && k.err() == nil && len(k.namesOf(resource, s.isOwn)) == 0 { // All that it will hold is the policy's own.
		k.settled = true
	}
	k.record = max(before, to)
	return k, before
}

// Recorded returns the kinds that belong in the status, in a fixed order.
func (s *Set) Recorded() (resources []Kind) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for resource, k := range s.kinds {
		if k.record != unrecorded {
			resources = append(resources, resource)
		}
	}
	slices.SortFunc(resources, func(a, b Kind) int {
		return cmp.Compare(new(metav1.GroupVersionResource(a.Resource)).String(), new(metav1.GroupVersionResource(b.Resource)).String())
	})
	return resources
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
	s.mu.Lock()
	defer s.mu.Unlock()
	inherited := sets.New[Kind]()
	for resource, k := range s.kinds {
		if !k.settled {
			inherited.Insert(resource)
		}
	}
	return inherited
}

// Settle says that none of the objects which Unscanned has returned for a kind is left without a claim. It reports
// false, and does nothing, if those may not have been all.
func (s *Set) Settle(resource Kind) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	k := s.kinds[resource]
	if k == nil || !k.scanned || k.err() != nil {
		return false
	}
	k.settled = true
	return true
}
