package index

import (
	"slices"
	"unique"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/downstream/patch"
)

// patches is what the metadata of an object tells of those that are in it.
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

// PatchIDs returns those of an owner's synchronized patches in an entry, which may be nil.
func PatchIDs(e *Entry, owner Owner) (ids []uint64) {
	if e == nil || e.Summary.patches == nil {
		return nil
	}
	for _, mark := range e.Summary.patches.all {
		if mark.owner == owner {
			ids = append(ids, mark.id)
		}
	}
	return ids
}

// Patched reports whether an entry, which may be nil, has anyone's synchronized patch.
func Patched(e *Entry) bool {
	return e != nil && e.Summary.patches != nil && len(e.Summary.patches.all) > 0
}

// OfPatch returns the entry that one patch of an object would have, were it a downstream. Its Content is the patch.Stamp.
func OfPatch(object *Entry, owner Owner, id uint64) *Entry {
	if object == nil {
		return nil
	}
	e := &Entry{UID: object.UID, ResourceVersion: object.ResourceVersion, Summary: Summary{Content: object.Summary.patches.stamp}}
	if slices.Contains(object.Summary.patches.all, patchMark{owner, id}) {
		e.Summary.Owner = owner
	}
	return e
}
