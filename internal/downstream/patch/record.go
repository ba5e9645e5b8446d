// Package patch keeps fields of objects that are someone else's, and takes them back.
//
// What a patch has changed is written down on the object, in the same request, as an Entry of one annotation. A patch that
// finds all in place leaves none. The rules all follow from the entries:
//
//   - A patch is known by its trigger and its content. One whose content changes is a new patch, which takes over the edits
//     that it still wants. The old one is left with the rest, and is withdrawn as a stray downstream is deleted.
//   - A patch that wants another's edit as it is copies it, and an edit is undone only with its last copy.
//   - Of two patches that want a field otherwise, the younger gives way.
//   - A field that no longer has its edit's value was set by the object's owner. That value is the one to restore from then on.
//
// Entries are signed. Otherwise whoever may annotate an object could have any value "restored" with the hub's rights.
package patch

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

// Entry is what one patch has done to an object. This is a stored format: fields may only be added, with omitempty.
type Entry struct {
	downstream.Owner
	// ID is that of an engine.Desired.
	ID      uint64               `json:"id"`
	Trigger downstream.Reference `json:"trigger"`
	// Since is when the policy was made, and then the trigger, in Unix seconds.
	Since [2]int64 `json:"since"`
	// OneShot, Random, EmptyLists and Secrecy are as in downstream.Marks.
	OneShot    bool               `json:"oneShot,omitempty"`
	Random     string             `json:"random,omitempty"`
	EmptyLists []string           `json:"emptyLists,omitempty"`
	Secrecy    downstream.Secrecy `json:"secrecy,omitempty"`
	// Moment is set if the object is the trigger, or a synchronized policy has read it.
	Moment    *Moment `json:"moment,omitempty"`
	Edits     []Edit  `json:"edits,omitempty"`
	Signature string  `json:"signature,omitempty"`

	// text is the entry as a Sheet stores it. It is empty while that has to be worked out again.
	text string
	// leaving is true once a Sheet knows that the entry is to be withdrawn. It then stands in no patch's way.
	leaving bool
}

// Edit is one field that a patch has set, or one map, list or element that it has added.
type Edit struct {
	Path Path `json:"path"`
	// Value digests the scalar that was set, as the API server stores it: null, if it leaves that out. It is empty for the others.
	Value string `json:"value,omitempty"`
	// Was is the scalar that it replaced. Stays says that it replaced one which cannot be kept here.
	Was   json.RawMessage `json:"was,omitempty"`
	Stays bool            `json:"stays,omitempty"`
	// Beside digests the elements that were there before, and could be mistaken for an added one.
	Beside []string `json:"beside,omitempty"`

	// dropped is true once the edit's entry has given it up.
	dropped bool
}

// recordOf returns an object's annotation. It runs for every trigger and source, so it copies no map.
func recordOf(object metav1.Object) (text string, found bool) {
	if u, ok := object.(*unstructured.Unstructured); ok {
		text, found, _ = unstructured.NestedString(u.Object, "metadata", "annotations", v1.AnnotationPatches)
	} else {
		text, found = object.GetAnnotations()[v1.AnnotationPatches]
	}
	return text, found
}

// RecordOf returns an object's annotation, or "".
func RecordOf(object metav1.Object) string {
	text, _ := recordOf(object)
	return text
}

// HasRecord reports whether an object has the annotation, whatever that says.
func HasRecord(object metav1.Object) bool {
	_, found := recordOf(object)
	return found
}

// Entries returns what an object's annotation says, which anyone may have written.
func Entries(object metav1.Object) (entries []*Entry) {
	text := RecordOf(object)
	if text == "" || json.Unmarshal([]byte(text), &entries) != nil {
		return nil
	}
	return slices.DeleteFunc(entries, func(e *Entry) bool { return e == nil })
}

// Marks returns the entry as if it were a downstream's.
func (e *Entry) Marks(object *unstructured.Unstructured) *downstream.Marks {
	return &downstream.Marks{
		Owner: e.Owner, Object: downstream.Identity(object), Trigger: e.Trigger,
		Released: e.OneShot, OneShot: e.OneShot, Random: e.Random, EmptyLists: e.EmptyLists, Secrecy: e.Secrecy,
	}
}

// IsSecrecyNote reports whether the entry is no patch's, and only says that the object has secret values.
func (e *Entry) IsSecrecyNote() bool { return e.Owner == downstream.Owner{} }

// IsOf reports whether the entry is a policy's own, or that of one which it replaces.
func (e *Entry) IsOf(owner downstream.Owner, replaces []string) bool {
	return e.SamePolicy(owner) || owner.Replaces(e.Owner, replaces)
}

// kept returns the edits that the entry has not given up.
func (e *Entry) kept() []Edit {
	return slices.DeleteFunc(slices.Clone(e.Edits), func(edit Edit) bool { return edit.dropped })
}

func (e *Entry) keepsAny() bool {
	return slices.ContainsFunc(e.Edits, func(edit Edit) bool { return !edit.dropped })
}

func encode(value any) string {
	text, _ := json.Marshal(value) // it is made of what was decoded from JSON
	return string(text)
}
