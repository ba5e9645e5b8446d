package downstream

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// addition is something in the body of a stored object that a draft of it lacks: a scalar, an empty map, or an element.
type addition struct {
	// at is its place in the draft, or that of its list.
	at place
	// index is its position in the stored list, or notInList.
	index  int
	value  any
	setter setter
}

const notInList = -1

// id is the same for additions to one draft that are in the same place, whatever their values.
func (a addition) id() uint64 {
	id := digest.Of(a.at.steps)
	if a.index == notInList {
		return id
	}
	if name := elementName(a.value); name != "" {
		return digest.Join(id, digest.Of(name))
	}
	return digest.Join(id, digest.Of(a.value))
}

func (a addition) String() string {
	if a.index == notInList {
		return a.at.String()
	}
	return a.at.element(a.index).String()
}

// additions are those of one object, by id.
type additions map[uint64]addition

func byID(all []addition) additions {
	indexed := make(additions, len(all))
	for _, a := range all {
		indexed[a.id()] = a
	}
	return indexed
}

// have reports whether an addition is there, with its value.
func (all additions) have(a addition) bool {
	other, found := all[a.id()]
	return found && digest.Of(other.value) == digest.Of(a.value)
}

var notBody = parsePaths("/apiVersion", "/kind", "/metadata", "/status")

// additionsTo returns what stored has beyond a draft, outside the skipped fields.
func additionsTo(draft, stored *unstructured.Unstructured, skipped []path) []addition {
	finder := additionFinder{comparison: comparison{skipped: slices.Concat(notBody, skipped)}}
	finder.walk(place{shape: shapeOf(draft)}, draft.Object, stored.Object, managersOf(stored))
	return finder.found
}

type additionFinder struct {
	comparison
	found []addition
}

func (f *additionFinder) walk(at place, draft, stored any, managed managers) {
	if stored == nil || slices.ContainsFunc(f.skipped, at.isAt) {
		return
	}
	storedFields, _ := stored.(map[string]any)
	storedList, isList := stored.([]any)
	draftFields, draftIsMap := draft.(map[string]any)
	draftList, draftIsList := draft.([]any)
	switch {
	case len(storedFields) > 0 && (draftIsMap || draft == nil):
		for key, value := range storedFields {
			f.walk(at.field(key), draftFields[key], value, managed.field(key))
		}
	case isList && (draftIsList || draft == nil):
		f.walkList(at, draftList, storedList, managed.list())
	case draft == nil:
		f.found = append(f.found, addition{at, notInList, stored, managed.setter()})
	}
}

func (f *additionFinder) walkList(at place, draft, stored []any, managed listManagers) {
	paired := make([]bool, len(stored))
	for i, partner := range f.partners(at, draft, stored, managed) {
		if partner != unpaired {
			paired[partner] = true
			f.walk(at.element(i), draft[i], stored[partner], managed.element(stored[partner]))
		}
	}
	for i, element := range stored {
		if !paired[i] {
			f.found = append(f.found, addition{at, i, element, managed.element(element).setter()})
		}
	}
}

// graft returns a copy of a draft with some of the additions to it.
func graft(draft *unstructured.Unstructured, additions []addition) *unstructured.Unstructured {
	// An inserted element moves the places inside later ones, so the deepest come first.
	ordered := slices.SortedFunc(slices.Values(additions), func(a, b addition) int {
		return cmp.Or(cmp.Compare(len(b.at.steps), len(a.at.steps)), cmp.Compare(a.index, b.index))
	})
	grafted := draft.DeepCopy()
	for _, a := range ordered {
		a.putIn(grafted.Object, a.at.steps)
	}
	return grafted
}

// putIn returns node with the addition at the end of some steps. It modifies node.
func (a addition) putIn(node any, steps []any) any {
	list, _ := node.([]any)
	if len(steps) == 0 && a.index == notInList {
		return runtime.DeepCopyJSONValue(a.value)
	}
	if len(steps) == 0 {
		return slices.Insert(list, min(a.index, len(list)), runtime.DeepCopyJSONValue(a.value))
	}
	if index, inList := steps[0].(int); inList {
		list[index] = a.putIn(list[index], steps[1:])
		return list
	}
	fields, _ := node.(map[string]any)
	if fields == nil {
		fields = map[string]any{}
	}
	key := steps[0].(string)
	fields[key] = a.putIn(fields[key], steps[1:])
	return fields
}

// where returns the additions that pass a test.
func where(all []addition, passes func(addition) bool) []addition {
	return slices.DeleteFunc(slices.Clone(all), func(a addition) bool { return !passes(a) })
}
