package downstream

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Protection is what the admission policy of `hub join --protect` refuses others. Its values are a stored format.
type Protection string

const (
	// Unprotected objects are only repaired.
	Unprotected Protection = ""
	// MarksProtected objects cannot be deleted, or lose their marks. Some of their fields are others' to change.
	MarksProtected Protection = "marks"
	// WhollyProtected objects also keep their body, and the labels and annotations that their policy declares.
	WhollyProtected Protection = "whole"
)

// Protection returns that of a desired object whose policy protects.
func (w *Writer) Protection(desired *unstructured.Unstructured) Protection {
	if w.rules.serverSide || len(w.rules.ignored)+len(takenOver(desired)) > 0 {
		return MarksProtected
	}
	return WhollyProtected
}

// putProtection gives an object the label and the annotation that the admission policy goes by, or takes those off.
func (m *Marks) putProtection(object *unstructured.Unstructured) {
	labels, annotations := ensureMap(object, "labels"), ensureMap(object, "annotations")
	if m.Protection == Unprotected {
		delete(labels, v1.LabelProtected)
		delete(annotations, v1.AnnotationProtection)
		return
	}
	labels[v1.LabelProtected], annotations[v1.AnnotationProtection] = string(m.Protection), m.bareName()+" "+m.Object
}
