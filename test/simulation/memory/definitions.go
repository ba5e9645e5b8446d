package memory

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// Definitions are CRDs. They are objects like any other: the kinds that a Server has do not depend on them.
var Definitions = Kind{Resource: clusters.Resource{
	GroupVersionResource: schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"},
	Kind:                 "CustomResourceDefinition", Watchable: true,
}}

// Definition returns the kind's CRD.
func (k Kind) Definition() *unstructured.Unstructured {
	return Definitions.New("", k.GroupResource().String())
}
