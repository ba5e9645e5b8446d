package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/produced"
)

var definitions = schema.GroupResource{Group: "apiextensions.k8s.io", Resource: "customresourcedefinitions"}

// identity says which object in a member is meant.
type identity struct {
	resource        schema.GroupResource
	namespace, name string
}

// desired resolves the outputs' kinds, which must wait for the last since any may define one, and orders them.
func (e *evaluation) desired() ([]Desired, error) {
	var out []Desired
	seen := make(map[identity]output, len(e.outputs))
	for _, o := range e.outputs {
		d, err := e.enter(o, seen)
		switch {
		case e.skips(err):
			e.result.LacksKind = cmp.Or(e.result.LacksKind, e.faultIn(o, err))
			e.result.SkippedKinds = e.result.SkippedKinds.Union(sets.New(o.object.GetKind()))
		case err != nil && !e.mayGoOnAfter(err):
			return nil, e.faultIn(o, err)
		case err != nil:
			e.result.Failed = cmp.Or(e.result.Failed, e.faultIn(o, err))
		case d.Object != nil:
			out = append(out, d)
		}
	}
	for i, d := range out {
		o := seen[identity{d.Resource.GroupResource(), d.Object.GetNamespace(), d.Object.GetName()}]
		if o.mode == whole {
			continue
		}
		id, err := e.patchID(d)
		if err != nil {
			return nil, e.faultIn(o, err)
		}
		out[i].Patch, out[i].Taint = id, o.taint
	}
	slices.SortStableFunc(out, func(a, b Desired) int { return cmp.Compare(rank(a.Resource), rank(b.Resource)) })
	return out, nil
}

// enter places an output among those seen. The result has no Object if the output adds none.
func (e *evaluation) enter(o output, seen map[identity]output) (Desired, error) {
	resource, err := e.place(o.object)
	id := identity{resource.GroupResource(), o.object.GetNamespace(), o.object.GetName()}
	if err != nil || e.isOwnSource(o, id) {
		return Desired{}, err
	}
	if resource.PlainStatus && o.status != nil {
		o.object.Object["status"] = o.status
	}
	if first, ok := seen[id]; ok {
		first.taint = cmp.Or(first.taint, o.taint) // a later patch adds its fields to the first
		seen[id] = first
		return Desired{}, e.combine(first, o)
	}
	seen[id] = o
	d := Desired{Object: o.object, Resource: resource, Taint: o.taint, Draws: e.drawsIn(o.object)}
	d.HasStatus = o.status != nil && !scheme.Scheme.IsGroupRegistered(resource.Group)
	if o.source.object != nil {
		d.Source = &Source{Read: o.source.read, UID: o.source.object.GetUID(), Extended: produced.Extends(o.object, o.source.object)}
	}
	return d, nil
}

func (e *evaluation) faultIn(o output, err error) error {
	return fmt.Errorf("%s: %s %s: %w", o.path, e.show(o.object.GetKind()), e.quote(o.object.GetName()), err)
}

// rank puts first what other objects need.
func rank(resource Resource) int {
	switch resource.GroupResource() {
	case namespaces.GroupResource():
		return 0
	case definitions:
		return 1
	}
	return 2
}

// isOwnSource reports whether writing an output would overwrite the object that it copies.
func (e *evaluation) isOwnSource(o output, id identity) bool {
	read := o.source.read
	gone := e.in.Deleted && o.source.object == e.in.Trigger
	return !read.Hub && !gone && id == identity{read.Resource.GroupResource(), read.Namespace, read.Name}
}

// place finds an object's resource, and makes its namespace agree with the scope.
func (e *evaluation) place(object *unstructured.Unstructured) (Resource, error) {
	version, err := e.parseAPIVersion(object.GetAPIVersion())
	if err := cmp.Or(err, e.checkName(object.GetName())); err != nil {
		return Resource{}, err
	}
	kind := version.WithKind(object.GetKind())
	resource, err := e.resolve(kind)
	if err != nil {
		var defined bool
		resource, defined = e.definedByOutput(kind)
		if !defined {
			return Resource{}, err
		}
		put(&e.kinds, kind, resource)
	}
	switch {
	case resource.Namespaced && object.GetNamespace() == "":
		return Resource{}, errors.New("the kind is namespaced, and no namespace is given")
	case resource.Namespaced:
		return resource, e.checkNamespace(object.GetNamespace())
	case e.policy.namespace != "":
		return Resource{}, errors.New("a NamespacedGeneratingPolicy cannot generate a cluster-scoped kind; use a GeneratingPolicy")
	}
	object.SetNamespace("")
	return resource, nil
}

// definedByOutput finds a kind in the CustomResourceDefinitions among the outputs.
func (e *evaluation) definedByOutput(kind schema.GroupVersionKind) (Resource, bool) {
	for _, o := range e.outputs {
		spec := func(path ...string) string {
			text, _, _ := unstructured.NestedString(o.object.Object, append([]string{"spec"}, path...)...)
			return text
		}
		if o.object.GroupVersionKind().GroupKind() != (schema.GroupKind{Group: definitions.Group, Kind: "CustomResourceDefinition"}) ||
			spec("group") != kind.Group || spec("names", "kind") != kind.Kind {
			continue
		}
		version, plural := definedVersion(o.object, kind.Version), spec("names", "plural")
		if version != nil && len(content.IsDNS1123Label(plural)) == 0 {
			_, hasStatus, _ := unstructured.NestedFieldNoCopy(version, "subresources", "status")
			return Resource{
				GroupVersionResource: kind.GroupVersion().WithResource(plural), Kind: kind.Kind, Namespaced: spec("scope") == "Namespaced",
				PlainStatus: !hasStatus,
			}, true
		}
	}
	return Resource{}, false
}

// definedVersion returns one of a CustomResourceDefinition's versions, or nil.
func definedVersion(definition *unstructured.Unstructured, name string) map[string]any {
	field, _, _ := unstructured.NestedFieldNoCopy(definition.Object, "spec", "versions")
	versions, _ := field.([]any)
	for _, version := range versions {
		if fields, _ := version.(map[string]any); fields["name"] == name {
			return fields
		}
	}
	return nil
}
