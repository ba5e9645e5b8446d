// Package edits reads who changed an object, and when, from its managedFields.
package edits

import (
	"iter"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// PatchManager is the field manager under which any hub patches other people's objects.
const PatchManager = "fleetgen-patch"

// Edit is a field manager's latest change.
type Edit struct {
	Manager string
	// Status is true for a change through the status subresource.
	Status bool
	// Time is in Unix seconds, and 0 if it is not known.
	Time int64
}

// Of returns an object's edits. It runs for every watched object, and so spares an unstructured one GetManagedFields,
// which encodes each entry's field set.
func Of(object metav1.Object) iter.Seq[Edit] {
	return func(yield func(Edit) bool) {
		u, ok := object.(*unstructured.Unstructured)
		if !ok {
			for _, entry := range object.GetManagedFields() {
				edit := Edit{Manager: entry.Manager, Status: entry.Subresource == "status"}
				if entry.Time != nil {
					edit.Time = entry.Time.Unix()
				}
				if !yield(edit) {
					return
				}
			}
			return
		}
		field, _, _ := unstructured.NestedFieldNoCopy(u.Object, "metadata", "managedFields")
		entries, _ := field.([]any)
		for _, entry := range entries {
			fields, _ := entry.(map[string]any)
			manager, _ := fields["manager"].(string)
			text, _ := fields["time"].(string)
			at, _ := time.Parse(time.RFC3339, text)
			if !yield(Edit{manager, fields["subresource"] == "status", max(at.Unix(), 0)}) {
				return
			}
		}
	}
}
