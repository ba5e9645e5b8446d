package downstream

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Plain reports whether a downstream holds nothing of anyone else's, and nothing that Sync would protect, as most do.
// Such an object can be updated without being read, so its body is not worth a place in the cache.
func Plain(object *unstructured.Unstructured, marks *Marks) bool {
	if marks.Random != "" || object.Object["status"] != nil || sharedWithKubernetes(object) {
		return false
	}
	metadata, _ := object.Object["metadata"].(map[string]any)
	for _, field := range []string{"finalizers", "ownerReferences", "generateName", "deletionTimestamp"} {
		if metadata[field] != nil {
			return false
		}
	}
	for key := range stringMap(object, "labels") {
		if !slices.Contains(markLabels, key) && !slices.Contains(marks.Declared.Labels, key) {
			return false
		}
	}
	for key := range stringMap(object, "annotations") {
		if !slices.Contains(markAnnotations, key) && !slices.Contains(marks.Declared.Annotations, key) {
			return false
		}
	}
	return !Edited(object)
}

func sharedWithKubernetes(object *unstructured.Unstructured) bool {
	return filledIn[kindOf(object)] != nil || takenOver(object) != nil
}

// StandIn returns what Sync may be given in place of one version of a Plain downstream of the same owner, or nil if it
// needs the object itself.
func (w *Writer) StandIn(wanted *Wanted, uid types.UID, resourceVersion string, memory Memory) *unstructured.Unstructured {
	if w.rules.serverSide || len(w.rules.ignored) > 0 || wanted.Marks.OneShot || memory.admitted || sharedWithKubernetes(wanted.Object) {
		return nil
	}
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(wanted.Object.GroupVersionKind())
	object.SetNamespace(wanted.Object.GetNamespace())
	object.SetName(wanted.Object.GetName())
	object.SetUID(uid)
	object.SetResourceVersion(resourceVersion)
	ensureMap(object, "annotations")[v1.AnnotationOwner] = ownerAnnotation(wanted.Object)
	return object
}
