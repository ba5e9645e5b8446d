package downstream

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// InstallationOf returns the installation of a hub that last wrote an object, or "". It is apart from the marks, and from
// the object's Content, so that no write is ever made for its sake alone.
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

// Emptied reports whether m tells of an empty hub list that earlier marks do not.
func (m *Marks) Emptied(earlier *Marks) bool {
	return slices.ContainsFunc(m.EmptyLists, func(list string) bool { return !slices.Contains(earlier.EmptyLists, list) })
}

// Overwrites reports whether a write would change more of an object than the hub's own marks.
func Overwrites(live, written *unstructured.Unstructured) bool {
	if body(live) != body(written) {
		return true
	}
	declared := func(object *unstructured.Unstructured) (labels, annotations map[string]any) {
		labels, annotations = maps.Clone(stringMap(object, "labels")), maps.Clone(stringMap(object, "annotations"))
		maps.DeleteFunc(labels, func(key string, _ any) bool { return slices.Contains(markLabels, key) })
		delete(annotations, v1.AnnotationOwner)
		delete(annotations, v1.AnnotationInstallation)
		return labels, annotations
	}
	labels, annotations := declared(live)
	nextLabels, nextAnnotations := declared(written)
	return !maps.Equal(labels, nextLabels) || !maps.Equal(annotations, nextAnnotations)
}

// sameAnnotations disregards the installation.
func sameAnnotations(a, b *unstructured.Unstructured) bool {
	first, second := stringMap(a, "annotations"), stringMap(b, "annotations")
	if InstallationOf(a) != InstallationOf(b) {
		first, second = maps.Clone(first), maps.Clone(second)
		delete(first, v1.AnnotationInstallation)
		delete(second, v1.AnnotationInstallation)
	}
	return maps.Equal(first, second)
}
