package kinds

import (
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/fleetgen/fleetgen/internal/kube/decode"
)

// schemaOf returns the schema of one version of a CRD, or nil if it has none.
func schemaOf(version apiextensionsv1.CustomResourceDefinitionVersion) (*structural.Structural, error) {
	if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
		return nil, nil
	}
	var properties apiextensions.JSONSchemaProps
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &properties, nil)
	if err != nil {
		return nil, err
	}
	return structural.NewStructural(&properties)
}

// UnknownFields returns the paths of an object's fields that its kind lacks. It finds none unless the kind is built in, or
// its CRD was given.
func (t *Table) UnknownFields(object *unstructured.Unstructured) []string {
	kind := object.GroupVersionKind()
	if schema := t.schemas[kind]; schema != nil {
		return pruning.PruneWithOptions(object.DeepCopy().Object, schema, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	}
	if kind == Definition {
		return decode.UnknownFields(object.Object, &apiextensionsv1.CustomResourceDefinition{})
	}
	typed, err := scheme.Scheme.New(kind)
	if err != nil {
		return nil
	}
	return decode.UnknownFields(object.Object, typed)
}
