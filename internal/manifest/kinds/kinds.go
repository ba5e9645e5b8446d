// Package kinds tells the plurals and scopes of kinds where there is no cluster to ask.
package kinds

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// Table is the discovery of the built-in kinds and those that files show. ByKind and ByResource guess at others, except in
// a built-in group version, where an unknown name is a mistake.
type Table struct {
	resources []clusters.Resource
	// schemas are those of the CRDs.
	schemas map[schema.GroupVersionKind]*structural.Structural
}

// Definition is the kind of a CRD.
var Definition = apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")

// NewTable returns a Table that knows the kinds that the CRDs among some documents define.
func NewTable(documents []manifest.Document) (*Table, error) {
	t := &Table{schemas: map[schema.GroupVersionKind]*structural.Structural{}}
	for _, row := range builtIn {
		for i, kinds := range []string{row.namespaced, row.clusterScoped} {
			for kind := range strings.FieldsSeq(kinds) {
				t.resources = append(t.resources, guess(schema.FromAPIVersionAndKind(row.apiVersion, kind), i == 0))
			}
		}
	}
	for _, document := range documents {
		if document.Object.GroupVersionKind() != Definition {
			continue
		}
		var crd apiextensionsv1.CustomResourceDefinition
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(document.Object.Object, &crd); err != nil {
			return nil, fmt.Errorf("%s: %w", document.Origin, err)
		}
		for _, version := range crd.Spec.Versions {
			fields, err := schemaOf(version)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", document.Origin, err)
			}
			t.schemas[schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}] = fields
			t.resources = append(t.resources, clusters.Resource{
				GroupVersionResource: schema.GroupVersionResource{Group: crd.Spec.Group, Version: version.Name, Resource: crd.Spec.Names.Plural},
				Kind:                 crd.Spec.Names.Kind, Namespaced: crd.Spec.Scope == apiextensionsv1.NamespaceScoped, Watchable: true,
				PlainStatus: version.Subresources == nil || version.Subresources.Status == nil,
			})
		}
	}
	return t, nil
}

// BuiltIn reports whether a group version is one of Kubernetes' stable ones.
func BuiltIn(version schema.GroupVersion) bool {
	for _, row := range builtIn {
		if row.apiVersion == version.String() {
			return true
		}
	}
	return false
}

// Learn adds an object's kind, if that is new. It is taken to be namespaced if the object has a namespace.
func (t *Table) Learn(object *unstructured.Unstructured) {
	kind := object.GroupVersionKind()
	if _, known := t.kind(kind); !known && !BuiltIn(kind.GroupVersion()) {
		t.resources = append(t.resources, guess(kind, object.GetNamespace() != ""))
	}
}

func (t *Table) kind(kind schema.GroupVersionKind) (clusters.Resource, bool) {
	for _, r := range t.resources {
		if r.GroupVersion().WithKind(r.Kind) == kind {
			return r, true
		}
	}
	return clusters.Resource{}, false
}

// ByKind implements Discovery. It takes an unknown kind to be namespaced unless it is named like ClusterIssuer.
func (t *Table) ByKind(_ context.Context, kind schema.GroupVersionKind) (clusters.Resource, error) {
	r, known := t.kind(kind)
	switch {
	case known:
		return r, nil
	case BuiltIn(kind.GroupVersion()):
		return r, fmt.Errorf("kind %s of %s %w", kind.Kind, kind.GroupVersion(), clusters.ErrNotServed)
	}
	return guess(kind, kind.Kind == "Cluster" || !strings.HasPrefix(kind.Kind, "Cluster")), nil
}

// ByResource implements Discovery.
func (t *Table) ByResource(_ context.Context, resource schema.GroupVersionResource) (clusters.Resource, error) {
	for _, r := range t.resources {
		if r.GroupVersionResource == resource {
			return r, nil
		}
	}
	if BuiltIn(resource.GroupVersion()) {
		return clusters.Resource{}, fmt.Errorf("resource %s of %s %w", resource.Resource, resource.GroupVersion(), clusters.ErrNotServed)
	}
	namespaced := resource.Resource == "clusters" || !strings.HasPrefix(resource.Resource, "cluster")
	return clusters.Resource{GroupVersionResource: resource, Namespaced: namespaced, Watchable: true}, nil
}

// Resources implements Discovery.
func (t *Table) Resources(_ context.Context, version schema.GroupVersion) ([]clusters.Resource, error) {
	return slices.DeleteFunc(slices.Clone(t.resources), func(r clusters.Resource) bool { return r.GroupVersion() != version }), nil
}

// Versions implements Discovery.
func (t *Table) Versions(_ context.Context, group string) (versions []schema.GroupVersion, _ error) {
	for _, r := range t.resources {
		if (group == "*" || group == r.Group) && !slices.Contains(versions, r.GroupVersion()) {
			versions = append(versions, r.GroupVersion())
		}
	}
	return versions, nil
}

var (
	sibilant = regexp.MustCompile(`(s|x|z|ch|sh)$`)
	finalY   = regexp.MustCompile(`[^aeiou]y$`)
)

// guess does better than meta.UnsafeGuessKindToResource, which gives "gatewaies".
func guess(kind schema.GroupVersionKind, namespaced bool) clusters.Resource {
	name := strings.ToLower(kind.Kind)
	switch {
	case name == "endpoints":
	case sibilant.MatchString(name):
		name += "es"
	case finalY.MatchString(name):
		name = strings.TrimSuffix(name, "y") + "ies"
	default:
		name += "s"
	}
	return clusters.Resource{GroupVersionResource: kind.GroupVersion().WithResource(name), Kind: kind.Kind, Namespaced: namespaced, Watchable: true}
}
