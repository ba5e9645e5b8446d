package kinds

import (
	"context"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/fleetgen/fleetgen/internal/kube/decode"
	"github.com/fleetgen/fleetgen/internal/kube/mapvalues"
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
	if known := t.schemas[kind]; known != nil {
		return pruning.PruneWithOptions(object.DeepCopy().Object, known, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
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

// MapValues implements Discovery for the kinds whose CRDs were given.
func (t *Table) MapValues(_ context.Context, kind schema.GroupVersionKind, fields []string) (mapvalues.Type, error) {
	at := t.schemas[kind]
	for i := 0; at != nil && i < len(fields); i++ {
		at = schemaBelow(at, fields[i])
	}
	if at == nil || at.Properties == nil && valuesOf(at) == nil {
		return mapvalues.Undescribed, nil
	}
	switch values := valuesOf(at); {
	case values != nil && values.Type == "string":
		return mapvalues.Strings, nil
	case values != nil && values.XIntOrString:
		return mapvalues.Quantities, nil
	}
	return mapvalues.Other, nil
}

// schemaBelow returns the schema under a key, or that of its elements if it is a list. It may be nil.
func schemaBelow(parent *structural.Structural, key string) *structural.Structural {
	below := valuesOf(parent)
	if field, found := parent.Properties[key]; found {
		below = &field
	}
	for below != nil && below.Items != nil {
		below = below.Items
	}
	return below
}

func valuesOf(s *structural.Structural) *structural.Structural {
	if s.AdditionalProperties == nil {
		return nil
	}
	return s.AdditionalProperties.Structural
}

// Defaults knows none, since nothing is compared without a cluster.
func (*Table) Defaults(context.Context, schema.GroupVersionKind) (func(fields map[string]any), error) {
	return nil, nil
}
