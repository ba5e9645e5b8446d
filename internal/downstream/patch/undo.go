package patch

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Extent says how much goes with an entry.
type Extent uint8

const (
	// Nothing leaves the fields, which are then the owner's.
	Nothing Extent = iota
	// Fields undoes the edits that no other patch keeps. A map that was added stays while anything is left in it, and an
	// element while it holds a value that the owner has put in the place of the patch's.
	Fields
	// Maps takes such a map or element too, for where what is left in it is not valid alone.
	Maps
)

// Withdraw removes an entry, which may be nil.
func (s *Sheet) Withdraw(entry *Entry, extent Extent) { s.withdraw(map[*Entry]Extent{entry: extent}) }

// withdraw removes several entries at once. What lies deepest is undone first, so a map that they share goes when it is empty.
func (s *Sheet) withdraw(extents map[*Entry]Extent) {
	var undos []undo
	owners := sets.New[string]()
	for _, entry := range slices.Concat(s.genuine, s.others) {
		extent, goes := extents[entry]
		if !goes {
			continue
		}
		entry.leaving = true
		edits := entry.kept()
		if extent == Nothing && len(edits) > 0 || slices.ContainsFunc(edits, func(edit Edit) bool { return edit.Stays }) {
			s.noteSecrecy(entry)
		}
		for _, edit := range slices.Backward(edits) {
			if extent != Nothing && edit.Path.wellFormed() {
				undos = append(undos, undo{edit, extent, owners})
			}
		}
	}
	undos = slices.DeleteFunc(undos, func(u undo) bool { return slices.ContainsFunc(s.edits[u.Path.key()], holding.inForce) })
	slices.SortStableFunc(undos, func(a, b undo) int { return cmp.Or(len(b.Path)-len(a.Path), int(b.extent)-int(a.extent)) })
	done := sets.New[string]()
	for _, u := range undos {
		if key := u.Path.key(); !done.Has(key) { // several of the entries may have a copy
			done.Insert(key)
			u.in(s.Object.Object, u.Path)
		}
	}
}

// Keeper names another policy that keeps all of an entry's edits, so that withdrawing it would change no field.
func (s *Sheet) Keeper(entry *Entry) (policy string) {
	for _, edit := range entry.kept() {
		holdings := s.edits[edit.Path.key()]
		at := slices.IndexFunc(holdings, func(h holding) bool { return h.inForce() && h.entry != entry })
		if at < 0 {
			return ""
		}
		policy = holdings[at].entry.PolicyName()
	}
	return policy
}

// undo takes back one edit.
type undo struct {
	Edit
	extent Extent
	// owners has the Path.key of each element in which an undo has left a value of the owner's. All undos share it.
	owners sets.Set[string]
}

// in returns what is left of a value, in which the rest of the edit's path lies.
func (u undo) in(value any, rest Path) any {
	step, arrived := rest[0], len(rest) == 1
	if key, isField := strings.CutPrefix(step, fieldStep); isField {
		fields, _ := value.(map[string]any)
		switch {
		case arrived && u.Value == "":
			u.removeAdded(fields, key)
		case arrived && fields != nil:
			u.restore(fields, key)
		case fields[key] != nil:
			fields[key] = u.in(fields[key], rest[1:])
		}
		return value
	}
	list, _ := value.([]any)
	switch at := find(list, step, &u.Edit); {
	case at < 0:
	case !arrived:
		list[at] = u.in(list[at], rest[1:])
	case u.extent == Maps || !u.owners.Has(u.Path.key()):
		return slices.Delete(list, at, at+1)
	}
	return value
}

func (u undo) removeAdded(fields map[string]any, key string) {
	_, isMap := fields[key].(map[string]any)
	goesWhole := isMap && u.extent == Maps && u.Path[0] != fieldStep+"metadata"
	if goesWhole || isZero(fields[key]) {
		delete(fields, key)
	}
}

func (u undo) restore(fields map[string]any, key string) {
	switch {
	case u.Stays || u.Value != digestOf(fields[key]): // someone has set it since
	case u.Was == nil:
		delete(fields, key)
	default:
		var was any
		_ = json.Unmarshal(u.Was, &was) // it was decoded along with the entry
		fields[key] = was
	}
	if fields[key] == nil {
		return
	}
	for i := range u.Path {
		if above := u.Path[:i+1]; above.isElement() {
			u.owners.Insert(above.key())
		}
	}
}
