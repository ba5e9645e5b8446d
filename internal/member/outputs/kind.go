package outputs

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Kind is a resource in which a policy has downstreams, or one in which it has patches.
type Kind struct {
	Resource schema.GroupVersionResource
	Patched  bool
}

// KindOf returns that of an object or a patch.
func KindOf(resource schema.GroupVersionResource, key downstream.Key) Kind {
	return Kind{resource, key.Patch != 0}
}

// KindOfScope returns that of one of a Set's watchers.
func KindOfScope(scope watch.Scope) Kind { return Kind{scope.Resource, scope.MetadataOnly} }

// KindsIn returns those that a status records.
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
