package downstream

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// Delete deletes an object if it is still exactly the one given. One that is already gone is no error.
func (w *Writer) Delete(ctx context.Context, resource schema.GroupVersionResource, live *unstructured.Unstructured) error {
	err := w.server.at(resource, live).Delete(ctx, live.GetName(), metav1.DeleteOptions{
		Preconditions:     &metav1.Preconditions{UID: new(live.GetUID()), ResourceVersion: new(live.GetResourceVersion())},
		PropagationPolicy: new(metav1.DeletePropagationBackground),
	})
	if request.Gone(err, live.GetName()) {
		return nil
	}
	return request.Failed("delete", resource, NameOf(live), err)
}

// Release marks a downstream so that it is neither pruned nor protected, if it is still exactly the one given.
func (w *Writer) Release(ctx context.Context, resource schema.GroupVersionResource, live *unstructured.Unstructured) error {
	return w.editMarks(ctx, resource, live, func(marks *Marks) { marks.Released, marks.Protection = true, Unprotected })
}

// PutMarks puts marks, such as another policy's, on a downstream, if it is still exactly the one given. It changes nothing else, and
// returns the object as it is then stored.
func (w *Writer) PutMarks(ctx context.Context, resource schema.GroupVersionResource, live *unstructured.Unstructured, marks Marks,
) (*unstructured.Unstructured, error) {
	marked := live.DeepCopy()
	marks.put(marked)
	return w.server.update(ctx, resource, marked)
}

// AcceptEmpty notes on a downstream, if it is still exactly the one given, that it may be computed from empty hub lists.
func (w *Writer) AcceptEmpty(ctx context.Context, resource schema.GroupVersionResource, live *unstructured.Unstructured, lists []string) error {
	return w.editMarks(ctx, resource, live, func(marks *Marks) { marks.EmptyLists = lists })
}

func (w *Writer) editMarks(ctx context.Context, resource schema.GroupVersionResource, live *unstructured.Unstructured, edit func(*Marks)) error {
	marks := MarksOf(live)
	edit(marks)
	edited := live.DeepCopy()
	stringMap(edited, "annotations")[v1.AnnotationOwner] = marks.encode()
	marks.putProtection(edited)
	_, err := w.server.update(ctx, resource, edited)
	if request.Gone(err, live.GetName()) {
		return nil
	}
	return err
}
