package fleet

import (
	"cmp"
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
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
	merged.Ledger = ledger.Merge(merged.Ledger, other.Ledger)
	return merged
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
