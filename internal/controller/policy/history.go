package policy

import (
	"encoding/json"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

const (
	historyLength = 10
	changeCause   = "kubernetes.io/change-cause"
	longestCause  = 200
)

// HistoryOf returns a policy's history. One that a release without history left has just what is in force.
func HistoryOf(policy *v1.GeneratingPolicy) []v1.HistoryEntry {
	status := &policy.Status
	if len(status.History) > 0 || status.Revision == "" {
		return status.History
	}
	selector, err := parseSelector(status.ClusterSelector)
	if err != nil {
		return nil
	}
	return []v1.HistoryEntry{{Number: 1, Revision: status.Revision, ClusterSelector: selector, Time: policy.CreationTimestamp}}
}

// history returns what status is to have: the spec is the latest entry, if that is in force.
func (s situation) history() []v1.HistoryEntry {
	entries := HistoryOf(s.policy)
	if s.strategy == nil {
		return s.policy.Status.History
	}
	next := v1.HistoryEntry{
		Number: 1, Revision: s.inForce.Revision, ClusterSelector: s.policy.Spec.ClusterSelector, Sources: s.inForce.Sources,
		Time: metav1.NewTime(s.now.Truncate(time.Second)), Cause: words.Clip(s.policy.Annotations[changeCause], longestCause),
	}
	if len(entries) > 0 {
		last := entries[len(entries)-1]
		selector, err := last.ClusterSelector.Selector()
		if err == nil && last.Revision == next.Revision && selector.String() == s.inForce.Selector {
			return s.policy.Status.History
		}
		next.Number = last.Number + 1
	}
	return append(slices.Clone(entries[max(0, len(entries)+1-historyLength):]), next)
}

// rotations returns what status is to have: one more entry, if other staged sources are in force than it has told of.
func (s situation) rotations(inForce string, v sourceVersions) []v1.Rotation {
	told := &s.policy.Status
	if told.Sources == "" || inForce == "" || told.Sources == inForce {
		return told.Rotations
	}
	next := v1.Rotation{Sources: inForce, Time: metav1.NewTime(s.now.Truncate(time.Second))}
	if before, after := v.named(told.Sources), v.named(next.Sources); before != nil && after != nil {
		next.Changed = words.Few(before.Changed(after))
	}
	return append(slices.Clone(told.Rotations[max(0, len(told.Rotations)+1-historyLength):]), next)
}

// parseSelector is the reverse of what status says of a selector.
func parseSelector(text string) (*v1.ClusterSelector, error) {
	plain, err := metav1.ParseToLabelSelector(text)
	if err != nil || text == "" {
		return nil, err
	}
	encoded, _ := json.Marshal(plain) // API types always encode
	var selector v1.ClusterSelector
	return &selector, json.Unmarshal(encoded, &selector)
}
