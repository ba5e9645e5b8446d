package access

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// PatchOf returns one of an evaluation's partial objects as a patch. That may be kept: it refers neither to the evaluation
// nor to a context.
func (v *View) PatchOf(e *Evaluation, desired engine.Desired) *patch.Patch {
	key, kind := downstream.KeyOf(desired), desired.Object.GroupVersionKind()
	target := e.targets[key.Whole()]
	return &patch.Patch{
		Key: key, Fields: desired.Object, Taint: desired.Taint, Replaces: v.Revision.Spec.Replaces, Base: target.base,
		Entry: patch.Entry{
			Owner: e.Marks.Owner, ID: desired.Patch, Trigger: e.Marks.Trigger, Since: [2]int64{v.Created.Unix(), e.created},
			OneShot: e.Marks.OneShot, Random: e.Marks.Random, EmptyLists: e.Marks.EmptyLists, Secrecy: downstream.SecrecyFor(desired, downstream.Unrecorded),
			Moment: target.moment,
		},
		ListKeys: func(fields []string) (map[string]any, error) {
			return v.discovery(v.Member).ListKeys(context.Background(), kind, fields) // callers share the fetch, so none could cancel it
		},
	}
}

// PatchWriter returns a writer that acts as the policy.
func (v *View) PatchWriter(ctx context.Context, resource schema.GroupVersionResource) (patch.Writer, error) {
	secret, err := v.RandomKey(ctx)
	allow := func(object *unstructured.Unstructured) error {
		if v.onHub() && v.Trust.hides(resource.GroupResource(), object) {
			return errProtected(downstream.Key{Resource: resource.GroupResource(), Name: downstream.NameOf(object)})
		}
		return nil
	}
	return patch.Writer{Client: v.Client(), Resource: resource, Secret: secret, Allow: allow}, err
}

// PatchedObjects asks the API server for the metadata of the objects of a kind that have synchronized patches of
// some owners.
func (v *View) PatchedObjects(ctx context.Context, resource schema.GroupVersionResource, owns func(downstream.Owner) bool,
) (objects []*unstructured.Unstructured, err error) {
	list := v.Member.Metadata(v.User()).Resource(resource).Namespace(v.Policy.Namespace).List
	own := func(e *patch.Entry) bool { return owns(e.Owner) && !e.OneShot }
	for page, err := range request.Pages(ctx, list, metav1.ListOptions{}) {
		if err != nil {
			return nil, request.Failed("list", resource, types.NamespacedName{Namespace: v.Policy.Namespace}, err)
		}
		for i := range page.Items {
			if !slices.ContainsFunc(patch.Entries(&page.Items[i]), own) {
				continue
			}
			fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&page.Items[i])
			if err != nil {
				return nil, err
			}
			objects = append(objects, &unstructured.Unstructured{Object: fields})
		}
	}
	return objects, nil
}
