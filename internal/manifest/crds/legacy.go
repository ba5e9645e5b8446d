package crds

import (
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/legacy"
)

// Legacy returns the CRDs of kyverno.io. They serve and store the versions that Kyverno's do, so that they can be applied over
// those. They keep every field: the hub checks what it runs.
func Legacy() []*apiextensionsv1.CustomResourceDefinition {
	const policy = "A policy of Kyverno's. The hub runs its generate rules in the members, and no rule of another type."
	return []*apiextensionsv1.CustomResourceDefinition{
		legacyCRD(legacy.ClusterPolicy, "clusterpolicies", "cpol", apiextensionsv1.ClusterScoped, policy),
		legacyCRD(legacy.Policy, "policies", "pol", apiextensionsv1.NamespaceScoped, policy),
		legacyCRD(legacy.Exception, "policyexceptions", "polex", apiextensionsv1.NamespaceScoped, "Exempts some triggers from legacy generate rules."),
	}
}

func legacyCRD(kind schema.GroupVersionKind, plural, short string, scope apiextensionsv1.ResourceScope, description string) *apiextensionsv1.CustomResourceDefinition {
	crd := &apiextensionsv1.CustomResourceDefinition{
		TypeMeta:   metav1.TypeMeta{APIVersion: apiextensionsv1.SchemeGroupVersion.String(), Kind: "CustomResourceDefinition"},
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + kind.Group, Labels: map[string]string{v1.LabelCRD: "true"}},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: kind.Group, Scope: scope,
			Names: apiextensionsv1.CustomResourceDefinitionNames{
				Kind: kind.Kind, ListKind: kind.Kind + "List", Plural: plural, Singular: strings.ToLower(kind.Kind),
				ShortNames: []string{short}, Categories: []string{"fleetgen", "kyverno"},
			},
		},
	}
	open := apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
	status := open // Without an observedGeneration, kstatus would take a new object for one that the hub has seen.
	status.Default = &apiextensionsv1.JSON{Raw: []byte(`{"observedGeneration":-1}`)}
	ready := `.status.conditions[?(@.type=="Ready")]`
	for _, version := range []string{kind.Version, "v2beta1"} {
		crd.Spec.Versions = append(crd.Spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{
			Name: version, Served: true, Storage: version == kind.Version,
			Subresources: &apiextensionsv1.CustomResourceSubresources{Status: &apiextensionsv1.CustomResourceSubresourceStatus{}},
			Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{
				Description: description, Type: "object", Required: []string{"spec"},
				Properties: map[string]apiextensionsv1.JSONSchemaProps{"spec": open, "status": status},
			}},
			AdditionalPrinterColumns: []apiextensionsv1.CustomResourceColumnDefinition{
				{Name: "Ready", Type: "string", JSONPath: ready + ".status"},
				{Name: "Reason", Type: "string", JSONPath: ready + ".reason"},
				{Name: "Age", Type: "date", JSONPath: ".metadata.creationTimestamp"},
				{Name: "Message", Type: "string", JSONPath: ready + ".message", Priority: 1},
			},
		})
	}
	return crd
}
