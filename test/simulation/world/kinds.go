package world

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// The kinds that the hub's cluster serves, beside ConfigMaps and Secrets.
var (
	Policies        = unobserved(clusterScoped(custom(v1.GroupVersion, "generatingpolicies", "GeneratingPolicy")))
	Members         = unobserved(clusterScoped(custom(v1.GroupVersion, "memberclusters", "MemberCluster")))
	Assignments     = clusterScoped(custom(v1.GroupVersion, "policyassignments", "PolicyAssignment"))
	Records         = memory.Namespaced(v1.GroupVersion.WithResource("policyrecords"), "PolicyRecord")
	Exceptions      = custom(v1.GroupVersion, "policyexceptions", "PolicyException")
	ClusterPolicies = clusterScoped(custom(legacyVersion, "clusterpolicies", "ClusterPolicy"))
	Leases          = memory.Namespaced(schema.GroupVersionResource{Group: "coordination.k8s.io", Version: "v1", Resource: "leases"}, "Lease")

	revisions = memory.Namespaced(schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "controllerrevisions"}, "ControllerRevision")

	customKinds = []memory.Kind{
		Policies, Members, Assignments, Records, Exceptions, ClusterPolicies,
		unobserved(custom(v1.GroupVersion, "namespacedgeneratingpolicies", "NamespacedGeneratingPolicy")),
		custom(legacyVersion, "policies", "Policy"),
		custom(schema.GroupVersion{Group: legacyVersion.Group, Version: "v2"}, "policyexceptions", "PolicyException"),
	}

	legacyVersion = schema.GroupVersion{Group: "kyverno.io", Version: "v1"}
)

func custom(version schema.GroupVersion, plural, name string) memory.Kind {
	kind := memory.Namespaced(version.WithResource(plural), name)
	kind.Status = true
	return kind
}

func clusterScoped(kind memory.Kind) memory.Kind {
	kind.Namespaced = false
	return kind
}

// unobserved gives a kind the default status that its CRD has.
func unobserved(kind memory.Kind) memory.Kind {
	kind.Default = func(object *unstructured.Unstructured) {
		if object.Object["status"] == nil {
			object.Object["status"] = map[string]any{"observedGeneration": int64(-1)}
		}
	}
	return kind
}
