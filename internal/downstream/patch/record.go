// Package patch keeps fields of objects that are someone else's, and takes them back.
//
// What a patch has changed is written down on the object, in the same request, as an Entry of one annotation. A patch that
// finds all in place leaves none. The rules all follow from the entries:
//
//   - A patch is known by its trigger and its content. One whose content changes is a new patch, which takes over the edits
//     that it still wants. The old one is left with the rest, and is withdrawn as a stray downstream is deleted.
//   - A patch that wants another's edit as it is copies it, and an edit is undone only with its last copy.
//   - Of two patches that want a field otherwise, the younger gives way.
//
// Entries are signed. Otherwise whoever may annotate an object could have any value "restored" with the hub's rights.
package patch

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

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
	// Moment is set if the object is the trigger.
	Moment    *Moment `json:"moment,omitempty"`
	Edits     []Edit  `json:"edits,omitempty"`
	Signature string  `json:"signature,omitempty"`
}

// Edit is one field that a patch has set, or one map, list or element that it has added.
type Edit struct {
	Path Path `json:"path"`
	// Value digests the scalar that was set. It is empty for the others.
	Value string `json:"value,omitempty"`
	// Was is the scalar that it replaced. Stays says that it replaced one which cannot be kept here.
	Was   json.RawMessage `json:"was,omitempty"`
	Stays bool            `json:"stays,omitempty"`
	// Beside digests the elements that were there before, and could be mistaken for an added one.
	Beside []string `json:"beside,omitempty"`
}

// Entries returns what an object's annotation says, which anyone may have written.
func Entries(object metav1.Object) (entries []*Entry) {
	var text string
	if u, ok := object.(*unstructured.Unstructured); ok { // this runs for every trigger and source, so it copies no map
		text, _, _ = unstructured.NestedString(u.Object, "metadata", "annotations", v1.AnnotationPatches)
	} else {
		text = object.GetAnnotations()[v1.AnnotationPatches]
	}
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

func (e *Entry) edit(path Path) *Edit {
	at := slices.IndexFunc(e.Edits, func(edit Edit) bool { return slices.Equal(edit.Path, path) })
	if at < 0 {
		return nil
	}
	return &e.Edits[at]
}

func (e *Entry) drop(path Path) {
	e.Edits = slices.DeleteFunc(e.Edits, func(edit Edit) bool { return slices.Equal(edit.Path, path) })
}

// Sheet is a copy of an object, with its entries read.
type Sheet struct {
	Object *unstructured.Unstructured
	key    downstream.Key
	secret []byte
	// genuine are signed with the secret. The others are kept as they are, and never acted on.
	genuine, others []*Entry
}

// Open reads an object. secret is the hub's random key.
func Open(key downstream.Key, object *unstructured.Unstructured, secret []byte) *Sheet {
	s := &Sheet{Object: object.DeepCopy(), key: key.Whole(), secret: secret}
	for _, entry := range Entries(object) {
		if hmac.Equal([]byte(entry.Signature), []byte(s.sign(*entry))) {
			s.genuine = append(s.genuine, entry)
		} else {
			s.others = append(s.others, entry)
		}
	}
	return s
}

func (s *Sheet) sign(entry Entry) string {
	entry.Signature = ""
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte("patch\x00" + s.key.Resource.String() + "\x00" + s.key.Name.String() + "\x00" + encode(entry)))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// Entry returns that of one patch, or nil.
func (s *Sheet) Entry(owner downstream.Owner, id uint64) *Entry {
	at := slices.IndexFunc(s.genuine, func(e *Entry) bool { return e.Owner == owner && e.ID == id })
	if at < 0 {
		return nil
	}
	return s.genuine[at]
}

func (s *Sheet) remove(entry *Entry) {
	s.genuine = slices.DeleteFunc(s.genuine, func(e *Entry) bool { return e == entry })
}

// IsSecrecyNote reports whether the entry is no patch's, and only says that the object has secret values.
func (e *Entry) IsSecrecyNote() bool { return e.Owner == downstream.Owner{} }

// noteSecrecy is called when an entry's fields stay in the object without the entry. Secret ones must stay masked.
func (s *Sheet) noteSecrecy(entry *Entry) {
	if entry.Secrecy == downstream.Secret && !slices.ContainsFunc(s.genuine, (*Entry).IsSecrecyNote) {
		s.genuine = append(s.genuine, &Entry{OneShot: true, Secrecy: downstream.Secret})
	}
}

// holders returns the entries that keep an edit at a path.
func (s *Sheet) holders(path Path) []*Entry {
	return slices.DeleteFunc(slices.Clone(s.genuine), func(e *Entry) bool { return e.OneShot || e.edit(path) == nil })
}

// Close writes the entries to the Object, and returns that. Their order is fixed, so that two hubs agree on it.
func (s *Sheet) Close() *unstructured.Unstructured {
	entries := slices.DeleteFunc(slices.Clone(s.genuine), func(e *Entry) bool { return len(e.Edits) == 0 && !e.IsSecrecyNote() })
	for _, entry := range entries {
		entry.Signature = s.sign(*entry)
	}
	entries = append(entries, s.others...)
	slices.SortFunc(entries, func(a, b *Entry) int { return strings.Compare(a.Signature, b.Signature) })
	annotations := labels.Merge(s.Object.GetAnnotations(), labels.Set{v1.AnnotationPatches: encode(entries)})
	if len(entries) == 0 {
		delete(annotations, v1.AnnotationPatches)
	}
	if len(annotations) == 0 {
		annotations = nil
	}
	s.Object.SetAnnotations(annotations)
	return s.Object
}

func encode(value any) string {
	text, _ := json.Marshal(value) // it is made of what was decoded from JSON
	return string(text)
}
