package index

import (
	"unique"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/downstream/patch"
)

// patches is what an object's metadata tells of the synchronized patches in it.
type patches struct {
	stamp uint64
	all   []patchMark
}

type patchMark struct {
	owner Owner
	id    uint64
}

func patchesOf(object *unstructured.Unstructured) *patches {
	p := &patches{stamp: patch.Stamp(object)}
	for _, entry := range patch.Entries(object) {
		if !entry.OneShot {
			p.all = append(p.all, patchMark{unique.Make(entry.Owner), entry.ID})
		}
	}
	return p
}

// PatchIDs returns the IDs of some owners' synchronized patches in an entry, which may be nil.
func PatchIDs(e *Entry, owns func(Owner) bool) (ids []uint64) {
	if !Patched(e) {
		return nil
	}
	for _, mark := range e.Summary.patches.all {
		if owns(mark.owner) {
			ids = append(ids, mark.id)
		}
	}
	return ids
}

// Patched reports whether an entry, which may be nil, has anyone's synchronized patch.
func Patched(e *Entry) bool {
	return e != nil && e.Summary.patches != nil && len(e.Summary.patches.all) > 0
}

// Stamp returns the patch.Stamp of an object that is watched by its metadata, or 0 for a nil entry.
func Stamp(e *Entry) uint64 {
	if e == nil {
		return 0
	}
	return e.Summary.patches.stamp
}

// ByPatch reports whether the update that an event tells of was a hub's patch, or the withdrawal of one.
func ByPatch(e Event) bool {
	before, after := &e.Old.Summary, &e.New.Summary
	return before.Changed == after.Changed && (before.record != after.record || before.Patched < after.Patched)
}
