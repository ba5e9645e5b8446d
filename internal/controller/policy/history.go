package policy

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

const (
	historyLength = 10
	changeCause   = "kubernetes.io/change-cause"
	longestCause  = 200
)

// history returns the policy's, with the spec as its latest entry if that is in force.
func (s situation) history() []v1.HistoryEntry {
	entries := s.policy.Status.History
	if s.strategy == nil {
		return entries
	}
	next := v1.HistoryEntry{
		Number: 1, Revision: s.inForce.Revision, ClusterSelector: s.policy.Spec.ClusterSelector, Sources: s.sources.latest,
		Time: metav1.NewTime(s.now.Truncate(time.Second)), Cause: words.Clip(s.policy.Annotations[changeCause], longestCause),
	}
	if len(entries) > 0 {
		last := entries[len(entries)-1]
		if last.Revision == next.Revision && equality.Semantic.DeepEqual(last.ClusterSelector, next.ClusterSelector) {
			return entries
		}
		next.Number = last.Number + 1
	}
	return append(slices.Clone(entries[max(0, len(entries)+1-historyLength):]), next)
}
