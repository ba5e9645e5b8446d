package access

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/kube/decode"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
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
			return v.Member.Discovery().ListKeys(context.Background(), kind, fields) // Callers share the fetch, so none may cancel it.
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

// Marked asks the API server for the policy's downstreams of one kind or else, with patched, for the metadata of the objects
// that have its synchronized patches. It holds only one page of them at a time.
func (v *View) Marked(ctx context.Context, resource schema.GroupVersionResource, patched bool, visit func(*unstructured.Unstructured)) error {
	if patched {
		isOwn := func(e *patch.Entry) bool { return e.Owner == v.Owner() && !e.OneShot }
		return eachMetadata(ctx, v.Member, watch.Scope{Resource: resource, Namespace: v.Policy.Namespace, User: v.User()}, func(object *metav1.PartialObjectMetadata) {
			if slices.ContainsFunc(patch.Entries(object), isOwn) {
				whole, _ := decode.Unstructured(object) // It has just been decoded.
				visit(whole)
			}
		})
	}
	list := v.Client().Resource(resource).Namespace(v.Policy.Namespace).List
	for page, err := range request.Pages(ctx, list, metav1.ListOptions{LabelSelector: downstream.PolicySelector(v.Trust.HubName, v.Policy.Name)}) {
		if err != nil {
			return request.Failed("list", resource, types.NamespacedName{Namespace: v.Policy.Namespace}, err)
		}
		for i := range page.Items {
			if marks := downstream.MarksOf(&page.Items[i]); marks != nil && v.Owner().SamePolicy(marks.Owner) {
				visit(&page.Items[i])
			}
		}
	}
	return nil
}
