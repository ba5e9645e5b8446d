package access

import (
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
