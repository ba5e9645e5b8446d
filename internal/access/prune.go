package access

import (
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// WithPrune returns the revision with the prune rules of a later spec, which hold in every member at once. They may be nil.
func (r *Revision) WithPrune(prune *v1.Prune) *Revision {
	if prune == nil || equality.Semantic.DeepEqual(*prune, r.Spec.Prune) {
		return r
	}
	spec := *r.Spec
	spec.Prune = *prune
	return &Revision{Name: r.Name, Spec: &spec, Policy: r.Policy}
}

// InheritedBefore returns the time, by the member's clock, before which an object that the policy finds on starting there
// is decide.Inherited. That is when the policy was made or, if it reads the member's labels, when the member was registered.
func (v *View) InheritedBefore(registered time.Time) time.Time {
	since := v.Created
	if v.Revision.Policy.ReadsRegistration() && registered.After(since) {
		since = registered.Add(time.Second) // The stored time is rounded down.
	}
	return v.Member.Clock().From(v.Hub.Clock(), since)
}
