package patch

import (
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/downstream"
)

// Unpatched is an object as one policy sees it.
type Unpatched struct {
	// Object is as it would be had the policy never patched it, and has no record.
	Object *unstructured.Unstructured
	// Timed are those of the policy's entries that have a Moment.
	Timed []*Entry
	// Tainted is downstream.TaintsCopies for the Object, which can no longer tell that itself.
	Tainted bool
}

// Without takes back, in a copy of an object, the patches of a policy and of those that it replaces. It asks for the
// hub's random key only if there are any.
func Without(key downstream.Key, object *unstructured.Unstructured, owner downstream.Owner, replaces []string, secret func() ([]byte, error),
) (u Unpatched, err error) {
	isOwn := func(e *Entry) bool { return e.IsOf(owner, replaces) }
	if slices.ContainsFunc(Entries(object), isOwn) {
		signedWith, err := secret()
		if err != nil {
			return Unpatched{}, err
		}
		sheet := Open(key, object, signedWith)
		u.Timed = sheet.withdrawAll(isOwn)
		object = sheet.Close()
	}
	metadata, _ := object.Object["metadata"].(map[string]any)
	u.Object, u.Tainted = &unstructured.Unstructured{Object: maps.Clone(object.Object)}, downstream.TaintsCopies(object)
	metadata = maps.Clone(metadata)
	if managers, listed := metadata["managedFields"].([]any); listed {
		metadata["managedFields"] = slices.DeleteFunc(slices.Clone(managers), isPatchManager)
	}
	u.Object.Object["metadata"] = metadata
	setRecord(u.Object, "")
	return u, nil
}

func isPatchManager(entry any) bool {
	fields, _ := entry.(map[string]any)
	return fields["manager"] == downstream.PatchManager
}

// withdrawAll returns those of the withdrawn entries that have a Moment.
func (s *Sheet) withdrawAll(matches func(*Entry) bool) (timed []*Entry) {
	extents := map[*Entry]Extent{}
	for _, entry := range s.genuine {
		if !matches(entry) {
			continue
		}
		extents[entry] = Fields
		if entry.Moment != nil {
			timed = append(timed, entry)
		}
	}
	s.withdraw(extents)
	return timed
}

// Moment is all that differs between two evaluations of one state of a trigger. A policy that puts one of these in an
// object that it reads would do so for ever, were it not given the same again.
type Moment struct {
	// State is the StateOf the trigger, followed by that of the patched object if that is another.
	State           string    `json:"state"`
	Time            time.Time `json:"time"`
	ResourceVersion string    `json:"resourceVersion"`
	Generation      int64     `json:"generation,omitempty"`
}

// StateOf digests what its owner has made of an object. No patch changes it, so two policies that each patch the time
// onto one object do not set each other off.
//
// That covers the patches of other hubs, so no signature is checked. Nothing is written from the result: a forged entry
// can only keep the time from moving on for an edit by whoever forged it.
func StateOf(object *unstructured.Unstructured) string {
	if HasRecord(object) {
		object = withoutAnyPatch(object)
	}
	state := maps.Clone(object.Object)
	delete(state, "status")
	state["metadata"] = []any{object.GetUID(), object.GetLabels(), object.GetAnnotations(), object.GetFinalizers(), object.GetOwnerReferences()}
	return digestOf(state)
}

func withoutAnyPatch(object *unstructured.Unstructured) *unstructured.Unstructured {
	s, all := Open(downstream.Key{}, object, nil), map[*Entry]Extent{}
	for _, entry := range slices.Concat(s.genuine, s.others) {
		all[entry] = Fields
		for i := range entry.Edits {
			entry.Edits[i].Stays = false // what it replaced is not known, but the patch's value must not count
		}
	}
	s.withdraw(all)
	setRecord(s.Object, "")
	return s.Object
}
