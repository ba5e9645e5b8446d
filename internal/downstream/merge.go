package downstream

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
)

// Rules are the parts of a policy's spec that bear on how an existing object is written.
type Rules struct {
	serverSide bool
	recreate   bool
	adopt      v1.AdoptMode
	replaces   []string
	ignored    []path
}

// RulesOf reads the rules from a spec.
func RulesOf(spec *v1.PolicySpec) Rules {
	return Rules{spec.UseServerSideApply, spec.RecreateOnImmutable, spec.Adopt, spec.Replaces, parsePaths(spec.IgnoreFields...)}
}

// merge returns what a live object should become: the wanted body and metadata, with what is others' left in.
func (r Rules) merge(wanted *Wanted, live *unstructured.Unstructured) *unstructured.Unstructured {
	next := wanted.Object.DeepCopy()
	next.Object["metadata"] = remark(wanted, live).Object["metadata"]
	if status, ok := live.Object["status"]; ok && !wanted.Marks.Declared.Status && !wanted.declaredBefore(live).Status {
		next.Object["status"] = status
	}
	carry(fillIn, filledIn[kindOf(next)], next, live)
	r.leaveToOthers(wanted, next, live)
	dropEmptyMaps(next, live)
	return keepPlatformSecrets(next, live, false)
}

// dropEmptyMaps leaves out of next the empty top-level maps that a built-in kind has not stored. Validation can take one
// for a change, as it does of a StorageClass's immutable parameters.
func dropEmptyMaps(next, live *unstructured.Unstructured) {
	for key, value := range next.Object {
		fields, isMap := value.(map[string]any)
		omitted := isMap && len(fields) == 0 && live.Object[key] == nil
		if omitted && shapeOf(next).field(key).is(reflect.Map) {
			delete(next.Object, key)
		}
	}
}

// others returns the fields that are not the policy's once the object exists.
func (r Rules) others(wanted *Wanted) []path {
	return slices.Concat(takenOver(wanted.Object), r.ignored)
}

// leaveToOthers gives next the live values of those fields.
func (r Rules) leaveToOthers(wanted *Wanted, next, live *unstructured.Unstructured) {
	carry(takeLive, r.others(wanted), next, live)
	if len(r.ignored) > 0 {
		wanted.Marks.put(next)
	}
}

// ownBody digests a live body as if what is left to others were as the policy has it. It changes only on drift.
func (r Rules) ownBody(wanted *Wanted, live *unstructured.Unstructured) uint64 {
	filled, others := filledIn[kindOf(live)], r.others(wanted)
	if len(filled)+len(others) == 0 {
		return wanted.body(live)
	}
	for _, p := range filled {
		// Filling in changes nothing, unless the policy leaves the field out.
		probe := wanted.Object.DeepCopy()
		carry(fillIn, []path{p}, probe, live)
		if wanted.body(probe) != wanted.body(wanted.Object) {
			others = append(others, p)
		}
	}
	own := live.DeepCopy()
	carry(takeDraft, others, wanted.Object, own)
	return wanted.body(own)
}

// optionalMarks are the labels and annotations that only some downstreams have.
var optionalMarks = []string{v1.LabelSourceUID, v1.LabelProtected, v1.AnnotationProtection}

// remark returns a copy of live, without managedFields, whose metadata has what the policy declares now, and no longer
// what it declared before or what Kyverno marked it with.
func remark(wanted *Wanted, live *unstructured.Unstructured) *unstructured.Unstructured {
	before := wanted.declaredBefore(live)
	next := &unstructured.Unstructured{Object: maps.Clone(live.Object)}
	metadata := maps.Clone(live.Object["metadata"].(map[string]any))
	next.Object["metadata"] = metadata
	delete(metadata, "managedFields")

	for field, declared := range map[string][]string{"labels": before.Labels, "annotations": before.Annotations} {
		values := map[string]any{}
		for key, value := range stringMap(live, field) {
			if !slices.Contains(declared, key) && !slices.Contains(optionalMarks, key) && !strings.HasPrefix(key, kyvernoPrefix) {
				values[key] = value
			}
		}
		maps.Copy(values, stringMap(wanted.Object, field))
		metadata[field] = values
	}
	now := wanted.Marks.Declared
	if len(before.Finalizers)+len(now.Finalizers) > 0 {
		theirs := slices.DeleteFunc(live.GetFinalizers(), func(name string) bool {
			return slices.Contains(before.Finalizers, name) || slices.Contains(now.Finalizers, name)
		})
		next.SetFinalizers(append(theirs, now.Finalizers...))
	}
	if len(before.Owners)+len(now.Owners) > 0 {
		theirs := slices.DeleteFunc(live.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
			return slices.Contains(before.Owners, string(owner.UID)) || slices.Contains(now.Owners, string(owner.UID))
		})
		next.SetOwnerReferences(append(theirs, wanted.Object.GetOwnerReferences()...))
	}
	return next
}

// sameMetadata disregards the server's bookkeeping, and the order of finalizers and owners.
func sameMetadata(a, b *unstructured.Unstructured) bool {
	return maps.Equal(stringMap(a, "labels"), stringMap(b, "labels")) &&
		sameAnnotations(a, b) &&
		finalizersAndOwners(a) == finalizersAndOwners(b)
}

// finalizersAndOwners digests them in no order.
func finalizersAndOwners(object *unstructured.Unstructured) (sum uint64) {
	metadata, _ := object.Object["metadata"].(map[string]any)
	for _, field := range []string{"finalizers", "ownerReferences"} {
		list, _ := metadata[field].([]any)
		for _, element := range list {
			sum += digest.Of(element)
		}
	}
	return sum
}

// Edited reports whether anyone but the hub has set a field of an object, as far as managedFields tells.
func Edited(live *unstructured.Unstructured) bool { return lastEdit(live).Manager != "" }

// LastEditor names the field manager, other than the hub, that changed an object last.
func LastEditor(live *unstructured.Unstructured) string {
	return cmp.Or(lastEdit(live).Manager, "an unnamed client")
}

// PatchManager is the field manager of patches. It is not that of downstreams, whose fields server-side apply may drop.
const PatchManager = edits.PatchManager

func lastEdit(live *unstructured.Unstructured) (last edits.Edit) {
	for edit := range edits.Of(live) {
		if edit.Manager != v1.ManagedBy && edit.Manager != PatchManager && !edit.Status && edit.Time >= last.Time {
			last = edit
		}
	}
	return last
}
