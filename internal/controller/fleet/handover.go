package fleet

import (
	"cmp"
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// withRecordsOf returns the status of a member's owner, with the kinds that another process has recorded and the
// triggers that it has served. Records of another cluster do not count.
func withRecordsOf(owner, other v1.PolicyAssignmentStatus) v1.PolicyAssignmentStatus {
	merged := *owner.DeepCopy()
	if other.ClusterID != owner.ClusterID {
		return merged
	}
	merged.Kinds, merged.PatchedKinds = union(owner.Kinds, other.Kinds), union(owner.PatchedKinds, other.PatchedKinds)
	merged.InheritedKinds = union(owner.InheritedKinds, other.InheritedKinds)
	for _, kinds := range [][]metav1.GroupVersionResource{merged.Kinds, merged.PatchedKinds, merged.InheritedKinds} {
		slices.SortFunc(kinds, func(a, b metav1.GroupVersionResource) int { return cmp.Compare(a.String(), b.String()) })
	}
	// Each process may have worked the start out for itself, a second apart.
	if !other.Ledger.Start.IsZero() && other.Ledger.Start.Before(&owner.Ledger.Start) {
		merged.Ledger.Start = other.Ledger.Start
	}
	merged.Ledger.Events = laterMark(owner.Ledger.Events, other.Ledger.Events)
	merged.Ledger.Existing = laterMark(owner.Ledger.Existing, other.Ledger.Existing)
	return merged
}

// laterMark keeps all that the owner has pending, since serving twice is better than never. What the other has pending
// counts only together with its later time: up to the owner's own time, the owner knows best.
func laterMark(owner, other v1.Mark) v1.Mark {
	if other.ServedBefore.Before(&owner.ServedBefore) {
		return owner
	}
	mark := v1.Mark{ServedBefore: other.ServedBefore, Pending: owner.Pending, Served: union(owner.Served, other.Served)}
	if owner.ServedBefore.Before(&other.ServedBefore) {
		mark.Pending = union(owner.Pending, other.Pending)
	}
	return mark
}

func union[T comparable](first, second []T) []T {
	all := slices.Clone(first)
	for _, item := range second {
		if !slices.Contains(first, item) {
			all = append(all, item)
		}
	}
	return all
}

// withTimesOf takes over since when the stored conditions have held, where they agree. Two shards that share a member for
// a moment would otherwise correct each other's times without end.
func withTimesOf(own, stored v1.PolicyAssignmentStatus) v1.PolicyAssignmentStatus {
	own = *own.DeepCopy()
	for i := range own.Conditions {
		condition := &own.Conditions[i]
		theirs := meta.FindStatusCondition(stored.Conditions, condition.Type)
		if theirs != nil && theirs.Status == condition.Status && stored.Revision == own.Revision && stored.Sources == own.Sources {
			condition.LastTransitionTime = theirs.LastTransitionTime
		}
	}
	return own
}

// asStored is the form in which statuses are compared, since storing one rounds its times.
func asStored(status v1.PolicyAssignmentStatus) string {
	encoded, _ := json.Marshal(status) // API types always encode
	return string(encoded)
}
