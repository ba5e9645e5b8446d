package render

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// secret stands for the hub's random key.
var secret = []byte("hub render")

// claim is what one policy wishes for the whole of an object, or for its patches.
type claim struct {
	decide.Claim
	policy *compiled
	// objects or patches have the body of each wish.
	objects map[decide.Wish]*unstructured.Unstructured
	patches map[decide.Wish]*patch.Patch
}

// wish enters one of an evaluation's objects. The first policy that wants a whole object counts as its owner.
func (r *run) wish(v *access.View, policy *compiled, trigger *decide.Trigger, e *access.Evaluation, desired engine.Desired) {
	key, isPatch := downstream.KeyOf(desired).Whole(), desired.Patch != 0
	at := slices.IndexFunc(r.claims[key], func(c *claim) bool { return c.policy == policy && c.Patches == isPatch })
	if at < 0 {
		// Every trigger is being served, so a policy that does not synchronize writes what one that does would.
		spec := *policy.Revision.Spec
		spec.Evaluation.Synchronize.Enabled = new(true)
		c := &claim{policy: policy, objects: map[decide.Wish]*unstructured.Unstructured{}, patches: map[decide.Wish]*patch.Patch{}}
		c.Policy, c.Patches = &decide.Policy{Reference: policy.reference, Created: v.Created.Unix(), Spec: &spec}, isPatch
		if !isPatch && slices.ContainsFunc(r.claims[key], func(other *claim) bool { return !other.Patches }) {
			c.Ownership = decide.OwnedByOther
		} else if !isPatch {
			c.Ownership = decide.Owned
		}
		at, r.claims[key] = len(r.claims[key]), append(r.claims[key], c)
	}
	c, wish := r.claims[key][at], decide.Wish{Trigger: trigger, Content: decide.ContentOf(desired)}
	c.Wishes = c.Wishes.With(trigger, append(slices.Clone(c.Wishes.Of(trigger)), wish)...)
	if c.objects[wish] = desired.Object; isPatch {
		c.patches[wish] = v.PatchOf(e, desired)
		c.patches[wish].Base, c.patches[wish].Alone = 0, true // Files do not change, and nothing is withdrawn from them.
	}
}

// settle puts out one object as decide.ForObject has it.
func (r *run) settle(key downstream.Key) {
	var facts []decide.Claim
	for _, c := range r.claims[key] {
		facts = append(facts, c.Claim)
	}
	var writer *claim
	var merges []merge
	for i, verdict := range decide.ForObject(facts) {
		switch c := r.claims[key][i]; verdict.Step {
		case decide.Write: // A second one is of a policy that replaces the first.
			writer = c
		case decide.Yield:
			for _, wish := range c.Wishes {
				r.fail("%s, trigger %s: %s belongs to policy %s", c.policy, r.nameOf(wish.Trigger), key, words.PolicyName(verdict.Owner.Reference))
			}
		case decide.Merge:
			for _, wish := range verdict.Wishes {
				merges = append(merges, merge{c, wish})
			}
		}
	}
	if writer != nil {
		winner, _ := writer.Wishes.Winner()
		r.Output.Objects = append(r.Output.Objects, writer.objects[winner])
		for _, overruled := range writer.Wishes.Overruled() {
			r.fail("%s, trigger %s: disagrees on %s with trigger %s, whose version is printed", writer.policy, r.nameOf(overruled), key, r.nameOf(winner.Trigger))
		}
	}
	switch {
	case len(merges) == 0:
	case writer != nil && writer.policy.Revision.Spec.Synchronizes() && !writer.policy.Revision.Spec.UseServerSideApply:
		r.fail("%s cannot be patched: %s keeps its whole body", key, writer.policy)
	default:
		r.patch(key, merges)
	}
}

// merge is one patch that is wanted.
type merge struct {
	claim *claim
	wish  decide.Wish
}

// patch merges patches into the object from the files or, if they have none, into an empty one. It puts that out without
// what an API server or the hub would add.
func (r *run) patch(key downstream.Key, merges []merge) {
	var change patch.Change
	for _, m := range merges {
		change.Patches = append(change.Patches, m.claim.patches[m.wish])
	}
	object := r.files.member[key].Object
	if object == nil {
		object = &unstructured.Unstructured{}
		object.SetGroupVersionKind(change.Patches[0].Fields.GroupVersionKind())
		object.SetNamespace(key.Name.Namespace)
		object.SetName(key.Name.Name)
		r.note("%s is not in the files, so only its patched fields are printed; the hub would wait for it", key)
	}
	report, anyMerged := patch.Writer{Secret: secret}.Plan(key, change, object), false
	for i, result := range report.Results {
		anyMerged = anyMerged || result.Err == nil
		if err := cmp.Or(result.Err, result.Conflict); err != nil {
			r.fail("%s, trigger %s: %w", merges[i].claim.policy, r.nameOf(merges[i].wish.Trigger), err)
		}
	}
	if !anyMerged {
		return
	}
	object = report.After.DeepCopy()
	for _, field := range []string{"uid", "resourceVersion", "managedFields"} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
	unstructured.RemoveNestedField(object.Object, "metadata", "annotations", v1.AnnotationPatches)
	if len(object.GetAnnotations()) == 0 {
		object.SetAnnotations(nil)
	}
	r.Output.Objects = append(r.Output.Objects, object)
}
