package outputs

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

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
