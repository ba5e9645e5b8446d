package patch

import (
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/fleetgen/fleetgen/internal/downstream"
)

// Extent says how much goes with an entry.
type Extent uint8

const (
	// Nothing leaves the fields, which are then the owner's.
	Nothing Extent = iota
	// Fields undoes the edits that no other patch keeps. A map that was added stays while anything is left in it.
	Fields
	// Maps takes such a map too, for where the defaults that are left in it are not valid alone.
	Maps
)

// Withdraw removes an entry.
func (s *Sheet) Withdraw(entry *Entry, extent Extent) {
	s.remove(entry)
	if extent == Nothing || slices.ContainsFunc(entry.Edits, func(edit Edit) bool { return edit.Stays }) {
		s.noteSecrecy(entry)
	}
	if extent == Nothing {
		return
	}
	for _, edit := range slices.Backward(entry.Edits) { // each comes after what holds it
		if len(s.holders(edit.Path)) == 0 {
			edit.undoIn(s.Object.Object, edit.Path, extent)
		}
	}
}

// Keeper names another policy that keeps all of an entry's edits, so that withdrawing it would change no field.
func (s *Sheet) Keeper(entry *Entry) (policy string) {
	for _, edit := range entry.Edits {
		others := slices.DeleteFunc(s.holders(edit.Path), func(e *Entry) bool { return e == entry })
		if len(others) == 0 {
			return ""
		}
		policy = others[0].PolicyName()
	}
	return policy
}

// undoIn returns what is left of a value, in which the rest of the edit's path lies.
func (e Edit) undoIn(value any, rest Path, extent Extent) any {
	step, arrived := rest[0], len(rest) == 1
	if key, isField := strings.CutPrefix(step, fieldStep); isField {
		fields, _ := value.(map[string]any)
		switch {
		case fields[key] == nil:
		case !arrived:
			fields[key] = e.undoIn(fields[key], rest[1:], extent)
		default:
			e.undoField(fields, key, extent)
		}
		return value
	}
	list, _ := value.([]any)
	switch at := find(list, step, &e); {
	case at < 0:
	case arrived:
		return slices.Delete(list, at, at+1)
	default:
		list[at] = e.undoIn(list[at], rest[1:], extent)
	}
	return value
}

func (e Edit) undoField(fields map[string]any, key string, extent Extent) {
	_, isMap := fields[key].(map[string]any)
	switch {
	case e.Value == "":
		goesWhole := isMap && extent == Maps && e.Path[0] != fieldStep+"metadata"
		if goesWhole || isZero(fields[key]) {
			delete(fields, key)
		}
	case e.Value != valueOf(e.Path, fields[key]) || e.Stays: // someone has set it since
	case e.Was == nil:
		delete(fields, key)
	default:
		var was any
		_ = json.Unmarshal(e.Was, &was) // it was decoded along with the entry
		fields[key] = was
	}
}

// Moment is all that differs between two evaluations of one state of a trigger. A policy that patches its trigger with
// one of these would do so for ever, were it not given the same again.
type Moment struct {
	// State digests the trigger without the rest.
	State           string    `json:"state"`
	Time            time.Time `json:"time"`
	ResourceVersion string    `json:"resourceVersion"`
	Generation      int64     `json:"generation,omitempty"`
}

// MomentOf returns the present one for a trigger.
func MomentOf(trigger *unstructured.Unstructured, now time.Time) *Moment {
	state := maps.Clone(trigger.Object)
	delete(state, "status")
	state["metadata"] = []any{trigger.GetUID(), trigger.GetLabels(), trigger.GetAnnotations(), trigger.GetFinalizers(), trigger.GetOwnerReferences()}
	return &Moment{State: digestOf(state), Time: now.UTC(), ResourceVersion: trigger.GetResourceVersion(), Generation: trigger.GetGeneration()}
}

// Without returns the object as it would be had a policy never patched it, and the moments at which that did.
func (s *Sheet) Without(owner downstream.Owner) (object *unstructured.Unstructured, moments []*Moment) {
	for _, entry := range slices.Clone(s.genuine) {
		if !entry.SamePolicy(owner) {
			continue
		}
		s.Withdraw(entry, Fields)
		if entry.Moment != nil {
			moments = append(moments, entry.Moment)
		}
	}
	s.genuine, s.others = nil, nil
	return s.Close(), moments
}
