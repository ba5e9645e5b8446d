package downstream

import (
	"bytes"
	"reflect"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// pathsShown bounds the result of ChangedPaths.
const pathsShown = 50

var escape = strings.NewReplacer("~", "~0", "/", "~1")

// ChangedPaths returns JSON pointers to where the Essence of two versions differs. If a key may have been made from a Secret's
// value, as sensitive or the earlier version's marks say, they end above all keys that a policy can choose.
func ChangedPaths(before, after *unstructured.Unstructured, sensitive bool) []string {
	sensitive = sensitive || MayHoldSecrets(before)
	marks := MarksOf(after)
	copiedKeys := after.GetKind() == "Secret" && marks != nil && marks.Source != nil
	var paths []string
	var walk func(path string, a, b any)
	walk = func(path string, a, b any) {
		if len(paths) == pathsShown || reflect.DeepEqual(a, b) {
			return
		}
		mayDescend := !sensitive || path == "" || path == "/metadata" || path == "/data" && copiedKeys
		old, next := childrenOf(a), childrenOf(b)
		if !mayDescend || old == nil || next == nil || reflect.TypeOf(a) != reflect.TypeOf(b) {
			paths = append(paths, path)
			return
		}
		for _, step := range sets.List(sets.KeySet(old).Union(sets.KeySet(next))) {
			walk(path+"/"+escape.Replace(step), old[step], next[step])
		}
	}
	walk("", Essence(before), Essence(after))
	return paths
}

// childrenOf returns nil for what is neither a map nor a list.
func childrenOf(value any) map[string]any {
	list, isList := value.([]any)
	if !isList {
		fields, _ := value.(map[string]any)
		return fields
	}
	elements := map[string]any{}
	for i, element := range list {
		elements[strconv.Itoa(i)] = element
	}
	return elements
}

// Overruled names a field manager that a write has taken fields from, or returns "".
func Overruled(before, after *unstructured.Unstructured) string {
	remaining := after.GetManagedFields()
	for _, had := range before.GetManagedFields() {
		same := func(has metav1.ManagedFieldsEntry) bool {
			return has.Manager == had.Manager && has.FieldsV1 != nil && bytes.Equal(has.FieldsV1.GetRawBytes(), had.FieldsV1.GetRawBytes())
		}
		if had.Manager != v1.ManagedBy && had.Manager != PatchManager && had.FieldsV1 != nil && !slices.ContainsFunc(remaining, same) {
			return had.Manager
		}
	}
	return ""
}

// Essence returns a copy of an object's fields without others' status, the server's bookkeeping and the hub's marks. The object may be nil.
func Essence(object *unstructured.Unstructured) map[string]any {
	if object == nil {
		return nil
	}
	fields := object.DeepCopy().Object
	if !declaresStatus(object) {
		delete(fields, "status")
	}
	metadata := fields["metadata"].(map[string]any)
	for key, value := range metadata {
		if values, ok := value.(map[string]any); ok {
			for name := range values {
				if name == v1.LabelManagedBy || strings.HasPrefix(name, v1.Group+"/") {
					delete(values, name)
				}
			}
			if len(values) > 0 {
				continue
			}
		}
		if !slices.Contains([]string{"name", "namespace", "finalizers", "ownerReferences"}, key) {
			delete(metadata, key)
		}
	}
	return fields
}
