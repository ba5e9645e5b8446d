package kinds

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"
)

// ListKeys implements Discovery for the built-in kinds, by the one key that their Go types name.
func (t *Table) ListKeys(_ context.Context, kind schema.GroupVersionKind, fields []string) (map[string]any, error) {
	keys := map[string]any{}
	if key := mergeKey(kind, fields); key != "" {
		keys[key] = nil
	}
	return keys, nil
}

// mergeKey is empty for a kind or a path that no Go type has.
func mergeKey(kind schema.GroupVersionKind, fields []string) (key string) {
	object, err := scheme.Scheme.New(kind)
	if err != nil {
		return ""
	}
	var at strategicpatch.LookupPatchMeta
	at, err = strategicpatch.NewPatchMetaFromStruct(object)
	for _, field := range fields {
		if err != nil {
			return ""
		}
		next, meta, notAList := at.LookupPatchMetadataForSlice(field)
		if notAList != nil {
			next, meta, err = at.LookupPatchMetadataForStruct(field)
		}
		at, key = next, meta.GetPatchMergeKey()
	}
	return key
}
