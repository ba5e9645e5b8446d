package inspect

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	loop "github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/internal/member/write"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// finding is what one policy would make of one object or patch.
type finding struct {
	key downstream.Key
	// desired is nil unless a trigger wants it. Otherwise trigger is the one that its marks name, or is zero.
	desired *engine.Desired
	trigger loop.Evaluated
	// marks and kind are known if it would be removed, or has been listed.
	marks *downstream.Marks
	kind  string

	// before is the object as the first write would find it, and after as the last would leave it.
	before, after *unstructured.Unstructured
	// removal is nil unless it would be removed or emptied, and stray unless it is one, be it removed or not.
	removal *write.Removal
	stray   *strays.Stray
	triggers.Trouble
	// comparison is nil unless the policy observes, and has compared it.
	comparison *downstream.Comparison
}

// findings come in the order of the triggers, and end with those that no trigger wants. listed are the policy's objects,
// if those that stay as they are matter too.
func (r *run) findings(listed ...*finding) (all []*finding) {
	byKey := map[downstream.Key]*finding{}
	open := func(key downstream.Key) *finding {
		if byKey[key] == nil {
			byKey[key] = &finding{key: key}
			all = append(all, byKey[key])
		}
		return byKey[key]
	}
	for _, t := range r.triggers() {
		for i, desired := range t.Found.Objects {
			if t.Standing == decide.NotTakenUp {
				break
			}
			if f := open(downstream.KeyOf(desired)); f.desired == nil || f.trigger.Standing == decide.Exempt && t.Standing != decide.Exempt {
				f.trigger, f.desired, f.Trouble = t, &t.Found.Objects[i], t.TroubleWith(f.key)
			}
		}
	}
	wanted := len(all)
	for _, stored := range listed {
		f := open(stored.key)
		f.marks, f.kind = stored.marks, stored.kind
	}
	for _, change := range r.Changes {
		f := open(change.Key)
		if f.before == nil && f.after == nil {
			f.before = change.Before
		}
		if f.desired != nil && change.Desired.Object != nil {
			f.desired.Object = change.Desired.Object
		}
		if f.after = change.After; change.Removal != nil {
			f.removal, f.marks, f.kind = change.Removal, change.Removal.Marks, change.Before.GetKind()
			f.stray = strays.New(f.key, f.removal.UID, f.removal.Need, queue.Horizon{})
		}
	}
	for key, comparison := range r.Comparisons {
		if f := byKey[key]; f != nil {
			f.comparison = &comparison
		}
	}
	for key, s := range r.Strays {
		f := open(key)
		f.stray, f.Problem = s, cmp.Or(f.Problem, s.Problem())
	}
	for _, f := range all[wanted:] {
		if f.marks != nil {
			f.trigger = r.Triggers[f.marks.Trigger.Key()]
		}
	}
	slices.SortFunc(all[wanted:], func(a, b *finding) int { return cmp.Compare(a.key.String(), b.key.String()) })
	return all
}

// list returns a finding for each downstream and synchronized patch that the member has of the policy. A failure is a fault.
func (r *run) list(ctx context.Context, m *member) (listed []*finding) {
	if r.View == nil {
		return nil
	}
	view := *r.View
	view.Member = m.cluster
	for _, kind := range outputs.KindsIn(&r.Status) {
		resource, err := view.Member.Discovery().ByResource(ctx, kind.Resource)
		if err != nil { // The preview has told of that, unless the kind has gone with all its objects.
			continue
		}
		err = view.Marked(ctx, kind.Resource, kind.Patched, func(object *unstructured.Unstructured) {
			key := downstream.Key{Resource: kind.Resource.GroupResource(), Name: downstream.NameOf(object)}
			if !kind.Patched {
				listed = append(listed, &finding{key: key, kind: resource.Kind, marks: downstream.MarksOf(object)})
			}
			for _, entry := range patch.Entries(object) {
				if key.Patch = entry.ID; kind.Patched && !entry.OneShot && entry.Owner == view.Owner() {
					listed = append(listed, &finding{key: key, kind: resource.Kind, marks: entry.Marks(object)})
				}
			}
		})
		if err != nil && len(r.Faults) == 0 {
			r.Faults = append(r.Faults, health.Explain(err, false))
		}
	}
	return listed
}

// exception names the one that covers the finding, or is empty.
func (f *finding) exception() string {
	switch found := &f.trigger.Found; {
	case found.ExemptBy != "" || f.trigger.Trigger == nil:
		return found.ExemptBy
	case f.desired != nil:
		return found.ExemptionOf(*f.desired)
	default:
		return found.Exemptions.Of(f.kind, f.key.Name.Name)
	}
}

// replaced reports whether the object would be deleted and made anew.
func (f *finding) replaced() bool { return f.removal != nil && f.removal.Need == decide.Replacement }

// protectionChange returns Protect or Unprotect if the writes would change whether the object is protected, and otherwise "".
func (f *finding) protectionChange() Action {
	isProtected := func(object *unstructured.Unstructured) bool { return object.GetLabels()[v1.LabelProtected] != "" }
	switch {
	case f.before == nil || f.after == nil || isProtected(f.before) == isProtected(f.after):
		return ""
	case isProtected(f.after):
		return Protect
	}
	return Unprotect
}
