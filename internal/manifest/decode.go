package manifest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/manifest/crds"
)

// Decode gives a document its Go type. A field that the type lacks is an error.
func Decode[T any](document Document) (*T, error) {
	typed := new(T)
	text, err := json.Marshal(document.Object.Object)
	if err == nil {
		err = unmarshal(text, typed)
	}
	if err != nil {
		return nil, document.Fault(err)
	}
	return typed, nil
}

// Policy returns a policy of either kind and either group as the API server would store it, or the reason why the
// server would refuse it.
func Policy(document Document) (*v1.GeneratingPolicy, error) {
	return admit[v1.GeneratingPolicy](document, v1.KindGeneratingPolicy, v1.KindNamespacedGeneratingPolicy)
}

// IsMeantAsPolicy reports whether a document is a GeneratingPolicy of either kind, or would be but for a mistake in its kind or group.
func (d Document) IsMeantAsPolicy() bool {
	kind := d.Object.GroupVersionKind()
	_, generates, _ := unstructured.NestedFieldNoCopy(d.Object.Object, "spec", "generate")
	return strings.HasSuffix(kind.Kind, v1.KindGeneratingPolicy) || generates && steers(kind.Group)
}

// Exception is Policy for a PolicyException.
func Exception(document Document) (*v1.PolicyException, error) {
	return admit[v1.PolicyException](document, v1.KindPolicyException)
}

var definitions = sync.OnceValues(func() ([]*apiextensionsv1.CustomResourceDefinition, error) { return crds.All(true) })

func admit[T any](document Document, kinds ...string) (*T, error) {
	all, err := definitions()
	if err != nil {
		return nil, err
	}
	kind := document.Object.GroupVersionKind()
	for _, crd := range all {
		for _, version := range crd.Spec.Versions {
			if crd.Spec.Group == kind.Group && version.Name == kind.Version && crd.Spec.Names.Kind == kind.Kind && slices.Contains(kinds, kind.Kind) {
				return create[T](document, version.Schema.OpenAPIV3Schema, crd.Spec.Scope == apiextensionsv1.NamespaceScoped)
			}
		}
	}
	return nil, fmt.Errorf("%s: %s of %s is not a %s of %s or %s",
		document.Origin, kind.Kind, kind.GroupVersion(), kinds[0], v1.GroupVersion, v1.KyvernoGroup)
}

// create does to a copy of a document what the API server does to a new custom resource.
func create[T any](document Document, published *apiextensionsv1.JSONSchemaProps, namespaced bool) (*T, error) {
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(published, &props, nil); err != nil {
		return nil, err
	}
	schema, err := structural.NewStructural(&props)
	if err != nil {
		return nil, err
	}
	object := document.Object.DeepCopy()
	document.Object = object
	defaulting.PruneNonNullableNullsWithoutDefaults(object.Object, schema)
	defaulting.Default(object.Object, schema)
	delete(object.Object, "status")
	if !namespaced {
		object.SetNamespace("")
	}
	typed, err := Decode[T](document)
	if err != nil {
		return nil, err
	}
	problems := slices.Concat(
		metavalidation.ValidateObjectMetaAccessor(object, namespaced, metavalidation.NameIsDNSSubdomain, field.NewPath("metadata")),
		validation.ValidateCustomResource(nil, object.Object, validation.NewSchemaValidatorFromOpenAPI(schema.ToKubeOpenAPI())),
		listtype.ValidateListSetsAndMaps(nil, schema, object.Object),
	)
	if len(problems) == 0 {
		problems, _ = cel.NewValidator(schema, true, celconfig.PerCallLimit).
			Validate(context.Background(), nil, schema, object.Object, nil, celconfig.RuntimeCELCostBudget)
	}
	if len(problems) > 0 {
		return nil, document.Fault(problems.ToAggregate())
	}
	return typed, nil
}
