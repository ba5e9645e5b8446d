package render

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
)

// secret stands for the hub's random key.
var secret = []byte("hub render")

// patch merges a patch into the object from the files or, if they have none, into an empty one. Policies count as equally
// old, so the first keeps a field.
func (r *run) patch(policy *compiled, party *decide.Trigger, p *patch.Patch) {
	key := p.Key.Whole()
	object := cmp.Or(r.patched[key], r.files.member[key].Object)
	if object == nil {
		object = &unstructured.Unstructured{}
		object.SetGroupVersionKind(p.Fields.GroupVersionKind())
		object.SetNamespace(key.Name.Namespace)
		object.SetName(key.Name.Name)
		r.note("%s is not in the files, so only its patched fields are printed; the hub would wait for it", key)
	}
	sheet := patch.Open(key, object, secret)
	merged, err := sheet.Merge(p)
	if err == nil {
		r.patched[key] = sheet.Close()
	}
	if err := cmp.Or(err, merged.Conflict); err != nil {
		r.fail("%s, trigger %s: %w", policy, r.nameOf(party), err)
	}
}

// settlePatches puts out the patched objects, without what an API server or the hub would add.
func (r *run) settlePatches() {
	for _, key := range slices.SortedFunc(maps.Keys(r.patched), func(a, b downstream.Key) int { return cmp.Compare(a.String(), b.String()) }) {
		object := r.patched[key]
		if c := r.claims[key]; c != nil && c.policy.Revision.Spec.Evaluation.Synchronize.On() && !c.policy.Revision.Spec.UseServerSideApply {
			r.fail("%s cannot be patched: %s keeps its whole body", key, c.policy)
			continue
		}
		for _, field := range []string{"uid", "resourceVersion", "managedFields"} {
			unstructured.RemoveNestedField(object.Object, "metadata", field)
		}
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations", v1.AnnotationPatches)
		if len(object.GetAnnotations()) == 0 {
			object.SetAnnotations(nil)
		}
		r.Output.Objects = append(r.Output.Objects, object)
	}
}
