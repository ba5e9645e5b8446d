package produced

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// maxPatchFields bounds the record that a patch leaves on its object, and the search for its elements.
const maxPatchFields = 1000

// CheckPatch refuses what Normalize would drop from a partial object, since the policy would then not get what it says.
func CheckPatch(object *unstructured.Unstructured, quote func(string) string) error {
	metadata, _ := object.Object["metadata"].(map[string]any)
	if metadata["resourceVersion"] != nil {
		return errors.New("a patch holds only the fields to set, and this is a whole object that was read")
	}
	if _, found := object.Object["status"]; found {
		return errors.New("status cannot be patched: it is for the object's controller to write")
	}
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if !slices.Contains(keptMetadata, key) {
			return fmt.Errorf("metadata[%s] cannot be patched; a patch may set labels, annotations, finalizers and ownerReferences", quote(key))
		}
	}
	for _, field := range []string{"labels", "annotations"} {
		values, _ := metadata[field].(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if ownershipMarks.has(key) || key == v1.LabelManagedBy && values[key] == v1.ManagedBy {
				return fmt.Errorf("metadata.%s[%s] cannot be patched: it is one of the hub's own marks", field, quote(key))
			}
		}
	}
	if anyValue(object.Object, func(value any) bool { return value == nil }) {
		return errors.New("a patch cannot remove a field, so it may hold no null outside a map of strings or quantities; leave the field out")
	}
	return nil
}

// CheckPatchSize refuses a partial object with too many fields.
func CheckPatchSize(object *unstructured.Unstructured) error {
	count := 0
	tooMany := anyValue(object.Object, func(any) bool {
		count++
		return count > maxPatchFields
	})
	if tooMany {
		return fmt.Errorf("a patch may have at most %d fields and elements; generate the whole object instead", maxPatchFields)
	}
	return nil
}

// anyValue reports whether a test holds for a value, or for anything in it.
func anyValue(value any, test func(any) bool) bool {
	within := func(inner any) bool { return anyValue(inner, test) }
	switch v := value.(type) {
	case map[string]any:
		return test(value) || slices.ContainsFunc(slices.Collect(maps.Values(v)), within)
	case []any:
		return test(value) || slices.ContainsFunc(v, within)
	}
	return test(value)
}

// Equal reports whether two objects have the same content.
func Equal(a, b *unstructured.Unstructured) bool { return reflect.DeepEqual(a.Object, b.Object) }

// Unite adds one partial object to another. Lists are joined.
func Unite(into, from map[string]any, quote func(string) string) error {
	for _, key := range slices.Sorted(maps.Keys(from)) {
		ownMap, ownIsMap := into[key].(map[string]any)
		otherMap, otherIsMap := from[key].(map[string]any)
		ownList, ownIsList := into[key].([]any)
		otherList, otherIsList := from[key].([]any)
		switch {
		case into[key] == nil:
			into[key] = from[key]
		case ownIsMap && otherIsMap:
			if err := Unite(ownMap, otherMap, quote); err != nil {
				return err
			}
		case ownIsList && otherIsList:
			into[key] = append(ownList, otherList...)
		case !reflect.DeepEqual(into[key], from[key]):
			return fmt.Errorf("an earlier patch gives the field %s another value", quote(key))
		}
	}
	return nil
}
