package downstream

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// InstallationOf returns the installation of a hub that last wrote an object, or "".
func InstallationOf(object *unstructured.Unstructured) string {
	installation, _ := stringMap(object, "annotations")[v1.AnnotationInstallation].(string)
	return installation
}

// ByAnother reports whether a writer, as InstallationOf tells it, is known to be another than this installation.
func ByAnother(writer, installation string) bool { return writer != "" && writer != installation }

// EmptyListsOf stands in Marks for the hub lists that an evaluation found empty.
func EmptyListsOf(reads []engine.Read) (lists []string) {
	for _, read := range reads {
		if read.Hub {
			lists = append(lists, digest.Stable(8, read.Resource.GroupResource().String(), read.Namespace, read.Selector))
		}
	}
	slices.Sort(lists)
	return slices.Compact(lists)
}

// LacksAnyOf reports whether a hub list that is empty now was not when the object was written.
func (m *Marks) LacksAnyOf(emptyLists []string) bool {
	return slices.ContainsFunc(emptyLists, func(list string) bool { return !slices.Contains(m.EmptyLists, list) })
}

// Overwrites reports whether a write would change more of an object than the hub's own marks.
func Overwrites(live, written *unstructured.Unstructured) bool {
	whole := Declared{Status: declaresStatus(written)}
	if whole.body(live) != whole.body(written) {
		return true
	}
	declared := func(object *unstructured.Unstructured) (labels, annotations map[string]any) {
		labels, annotations = maps.Clone(stringMap(object, "labels")), maps.Clone(stringMap(object, "annotations"))
		maps.DeleteFunc(labels, func(key string, _ any) bool { return slices.Contains(markLabels, key) })
		maps.DeleteFunc(annotations, func(key string, _ any) bool { return slices.Contains(markAnnotations, key) })
		return labels, annotations
	}
	labels, annotations := declared(live)
	nextLabels, nextAnnotations := declared(written)
	return !maps.Equal(labels, nextLabels) || !maps.Equal(annotations, nextAnnotations)
}

// sameAnnotations disregards the installation and the seed.
func sameAnnotations(a, b *unstructured.Unstructured) bool {
	first, second := stringMap(a, "annotations"), stringMap(b, "annotations")
	if InstallationOf(a) != InstallationOf(b) || SeedOf(a) != SeedOf(b) {
		first, second = maps.Clone(first), maps.Clone(second)
		for _, key := range provenanceAnnotations {
			delete(first, key)
			delete(second, key)
		}
	}
	return maps.Equal(first, second)
}

// Applied reports whether the hub writes a downstream by server-side apply.
func Applied(object *unstructured.Unstructured) bool {
	return slices.ContainsFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == v1.ManagedBy && entry.Operation == metav1.ManagedFieldsOperationApply
	})
}
