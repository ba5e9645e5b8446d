package engine

import (
	"maps"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/plain"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/produced"
)

// This file tells a policy that looks at a Secret's values from one that only passes them on to another Secret.

// visible returns an object as expressions see it. A Secret's values are sealed. So are its annotations, in which tools
// keep copies of those.
func (e *evaluation) visible(resource schema.GroupResource, object *unstructured.Unstructured) map[string]any {
	if resource != secrets {
		return object.Object
	}
	fields := e.sealed(object.Object, "data", "stringData")
	if metadata, found := fields["metadata"].(map[string]any); found {
		fields["metadata"] = e.sealed(metadata, "annotations")
	}
	return fields
}

// sealed returns a shallow copy of some fields, in which those with the given names are sealed.
func (e *evaluation) sealed(fields map[string]any, names ...string) map[string]any {
	fields = maps.Clone(fields)
	for _, name := range names {
		if values, found := fields[name].(map[string]any); found {
			fields[name] = plain.Seal(values, &e.openedSecret)
		}
	}
	return fields
}

// copyObjects copies what is to be generated, and does so for each element of a list apart.
func (e *evaluation) copyObjects(value ref.Val) (any, error) {
	list, isList := value.(traits.Lister)
	if !isList || list.Size().(types.Int) > types.Int(e.policy.limits.Objects) {
		return e.copyObject(value)
	}
	elements := []any{}
	for each := list.Iterator(); each.HasNext() == types.True; {
		element, err := e.copyObject(each.Next())
		if err != nil {
			return nil, err
		}
		elements = append(elements, element)
	}
	return elements, nil
}

// copyObject does not count values as opened that only go into Secrets.
func (e *evaluation) copyObject(value ref.Val) (any, error) {
	wasOpened := e.openedSecret
	copied, err := e.outputBudget.Copy(value)
	if onlySecrets(copied) {
		e.openedSecret = wasOpened
	}
	return copied, err
}

// onlySecrets reports whether a value is a Secret, or a List of nothing else.
func onlySecrets(value any) bool {
	fields, _ := value.(map[string]any)
	if items, isList := fields["items"].([]any); isList {
		return !slices.ContainsFunc(items, func(item any) bool { return !onlySecrets(item) })
	}
	return produced.IsSecret(&unstructured.Unstructured{Object: fields})
}

// sawSecrets reports whether an expression may have been given a value from a Secret.
func (e *evaluation) sawSecrets() bool { return e.openedSecret || e.sawCopiedSecrets }

// taintOf returns the Taint of an object that is being made, or nil.
func (e *evaluation) taintOf(object *unstructured.Unstructured) *Taint {
	if e.sawSecrets() || e.result.Random || produced.IsSecret(object) {
		return e.taint
	}
	return nil
}
