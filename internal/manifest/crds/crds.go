// Package crds holds the CustomResourceDefinitions, which controller-gen makes from api/v1.
package crds

import (
	"embed"
	"io/fs"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

//go:embed *.yaml
var files embed.FS

// All returns our CRDs and, if asked, those that serve the policy kinds in Kyverno's group.
func All(kyverno bool) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	names, err := fs.Glob(files, "*.yaml")
	if err != nil {
		return nil, err
	}
	var ours, theirs []*apiextensionsv1.CustomResourceDefinition
	for _, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		crd := &apiextensionsv1.CustomResourceDefinition{}
		if err := yaml.UnmarshalStrict(text, crd); err != nil {
			return nil, err
		}
		crd.Labels, crd.Annotations = map[string]string{v1.LabelCRD: "true"}, nil
		ours = append(ours, crd)
		policyKinds := []string{v1.KindGeneratingPolicy, v1.KindNamespacedGeneratingPolicy, v1.KindPolicyException}
		if kyverno && slices.Contains(policyKinds, crd.Spec.Names.Kind) {
			theirs = append(theirs, inKyvernoGroup(crd))
		}
	}
	return append(ours, theirs...), nil
}

// inKyvernoGroup serves one schema in all of Kyverno's versions. It stores v1beta1 as Kyverno does, so that it can be
// applied over the CRD that a removed Kyverno left behind.
func inKyvernoGroup(ours *apiextensionsv1.CustomResourceDefinition) *apiextensionsv1.CustomResourceDefinition {
	crd := ours.DeepCopy()
	crd.Name, crd.Spec.Group = crd.Spec.Names.Plural+"."+v1.KyvernoGroup, v1.KyvernoGroup
	crd.Spec.Names.ShortNames = nil // they would be ambiguous
	crd.Spec.Names.Categories = append(crd.Spec.Names.Categories, "kyverno")
	crd.Spec.Versions = nil
	for _, name := range []string{"v1", "v1beta1", "v1alpha1"} {
		version := ours.Spec.Versions[0].DeepCopy()
		version.Name, version.Storage = name, name == "v1beta1"
		crd.Spec.Versions = append(crd.Spec.Versions, *version)
	}
	return crd
}
