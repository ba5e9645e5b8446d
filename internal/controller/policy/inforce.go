package policy

import (
	"encoding/json"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// inForce is what a policy's members are to run. It is the spec's, unless that is invalid or its revision cannot be
// stored: then the last good revision and selector stay in force.
//
// Status tells of it, but may lag. So each write of an assignment carries it too, and the latest record wins.
type inForce struct {
	// Revision is empty until a revision has been stored.
	Revision string `json:"revision,omitempty"`
	// Stable is the last revision whose rollout finished.
	Stable   string `json:"stable,omitempty"`
	Selector string `json:"selector,omitempty"`
	// FormerSelector is nil unless an edit of the selector is being rolled out.
	FormerSelector *string `json:"formerSelector,omitempty"`

	// These are the policy's generations at which Revision and Selector were last known to be in force.
	RevisionGeneration int64 `json:"revisionGeneration,omitempty"`
	SelectorGeneration int64 `json:"selectorGeneration,omitempty"`
}

func (f inForce) String() string {
	encoded, _ := json.Marshal(f) // strings and numbers always encode
	return string(encoded)
}

func (f inForce) rolledOut() bool { return f.Revision != "" && f.Stable == f.Revision }

// recorded returns the latest of what the assignments say was in force, and of what is remembered.
func recorded(policy *v1.GeneratingPolicy, assignments []v1.PolicyAssignment, remembered inForce) inForce {
	latest := remembered
	seen := map[string]bool{"": true}
	for i := range assignments {
		a := &assignments[i]
		text := a.Annotations[v1.AnnotationInForce]
		if a.Spec.PolicyUID != policy.UID || seen[text] {
			continue
		}
		seen[text] = true
		var record inForce
		if json.Unmarshal([]byte(text), &record) == nil {
			latest = latest.orLater(record)
		}
	}
	return latest
}

// lastInForce adds what status says to the record.
func lastInForce(policy *v1.GeneratingPolicy, record inForce) inForce {
	observed := policy.Status.ObservedGeneration
	if observed > policy.Generation { // the status was restored from an earlier object
		observed = 0
	}
	told := inForce{
		Revision: policy.Status.Revision, Stable: policy.Status.StableRevision, Selector: policy.Status.ClusterSelector,
		FormerSelector: policy.Status.FormerClusterSelector, RevisionGeneration: observed, SelectorGeneration: observed,
	}
	last := told
	if record.Revision != "" {
		last = record.orLater(told)
	}
	// The status of this generation may hold an earlier one's choices, which must lose to this one's once they are made.
	// So only the record can vouch for this generation.
	last.RevisionGeneration = min(last.RevisionGeneration, max(record.RevisionGeneration, policy.Generation-1))
	last.SelectorGeneration = min(last.SelectorGeneration, max(record.SelectorGeneration, policy.Generation-1))
	return last
}

// orLater takes from other what is later than in f.
func (f inForce) orLater(other inForce) inForce {
	finishedSince := other.RevisionGeneration == f.RevisionGeneration && other.Revision == f.Revision && other.rolledOut()
	if other.RevisionGeneration > f.RevisionGeneration || finishedSince {
		f.Revision, f.Stable, f.RevisionGeneration = other.Revision, other.Stable, other.RevisionGeneration
	}
	finishedSince = other.SelectorGeneration == f.SelectorGeneration && other.Selector == f.Selector && other.FormerSelector == nil
	if other.SelectorGeneration > f.SelectorGeneration || finishedSince {
		f.Selector, f.FormerSelector, f.SelectorGeneration = other.Selector, other.FormerSelector, other.SelectorGeneration
	}
	return f
}
