package patch

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

// largestRecord leaves half of an object's room for annotations to its owner.
const largestRecord = apivalidation.TotalAnnotationSizeLimitB/2 - len(v1.AnnotationPatches)

// Sheet is a copy of an object, with its entries read.
type Sheet struct {
	Object *unstructured.Unstructured
	key    downstream.Key
	secret []byte
	// genuine are signed with the secret. The others are kept as they are, and never acted on.
	genuine, others []*Entry
	// edits has those of the genuine entries by Path.key, and strangers those of the others.
	edits, strangers map[string][]holding
	// wanted has, likewise, the scalars of the patches that have been merged. One that was found in place is in no entry.
	wanted map[string][]holding
	// opened is what record returned before anything was changed.
	opened string
}

// holding is an edit and the entry that has it.
type holding struct {
	entry *Entry
	edit  *Edit
}

// inForce reports whether the edit is one that a synchronized patch will go on keeping.
func (h holding) inForce() bool { return !h.edit.dropped && !h.entry.OneShot && !h.entry.leaving }

// Open reads an object. secret is the hub's random key.
func Open(key downstream.Key, object *unstructured.Unstructured, secret []byte) *Sheet {
	s := &Sheet{
		Object: object.DeepCopy(), key: key.Whole(), secret: secret,
		edits: map[string][]holding{}, strangers: map[string][]holding{}, wanted: map[string][]holding{},
	}
	for _, entry := range Entries(object) {
		if signature, text := s.sign(*entry); hmac.Equal([]byte(entry.Signature), []byte(signature)) {
			entry.text = text
			s.add(entry)
		} else {
			entry.text = encode(entry)
			s.others = append(s.others, entry)
			index(s.strangers, entry)
		}
	}
	s.opened = s.record()
	return s
}

func (s *Sheet) add(entry *Entry) {
	s.genuine = append(s.genuine, entry)
	index(s.edits, entry)
}

func index(edits map[string][]holding, entry *Entry) {
	for i := range entry.Edits {
		key := entry.Edits[i].Path.key()
		edits[key] = append(edits[key], holding{entry, &entry.Edits[i]})
	}
}

// sign returns an entry's signature, and the entry as JSON with that as its last field.
func (s *Sheet) sign(entry Entry) (signature, text string) {
	entry.Signature, entry.Edits = "", entry.kept()
	unsigned := encode(entry)
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte("patch\x00" + s.key.Resource.String() + "\x00" + s.key.Name.String() + "\x00" + unsigned))
	signature = hex.EncodeToString(mac.Sum(nil)[:16])
	return signature, strings.TrimSuffix(unsigned, "}") + `,"signature":"` + signature + `"}`
}

// Entry returns that of one patch, or nil.
func (s *Sheet) Entry(owner downstream.Owner, id uint64) *Entry {
	return s.find(func(e *Entry) bool { return e.ID == id && e.Owner == owner })
}

// Replaced returns the entry of one patch of a policy that an owner replaces, or nil.
func (s *Sheet) Replaced(owner downstream.Owner, replaces []string, id uint64) *Entry {
	return s.find(func(e *Entry) bool {
		return e.ID == id && e.ClusterID == owner.ClusterID && owner.Replaces(e.Owner, replaces)
	})
}

func (s *Sheet) find(matches func(*Entry) bool) *Entry {
	at := slices.IndexFunc(s.genuine, func(e *Entry) bool { return matches(e) && e.keepsAny() })
	if at < 0 {
		return nil
	}
	return s.genuine[at]
}

// noteSecrecy is called when an entry's fields stay in the object without the entry. Secret ones must stay masked.
func (s *Sheet) noteSecrecy(entry *Entry) {
	if entry.Secrecy == downstream.Secret && !slices.ContainsFunc(s.genuine, (*Entry).IsSecrecyNote) {
		s.add(&Entry{OneShot: true, Secrecy: downstream.Secret})
	}
}

// textOf returns an entry as it is to be stored, or "" if it is not.
func (s *Sheet) textOf(entry *Entry) string {
	if entry.leaving {
		return ""
	}
	if entry.text == "" && (entry.keepsAny() || entry.IsSecrecyNote()) {
		entry.Signature, entry.text = s.sign(*entry)
	}
	return entry.text
}

// size returns the length of the record.
func (s *Sheet) size() int {
	size := len("[")
	for _, entries := range [][]*Entry{s.genuine, s.others} {
		for _, entry := range entries {
			if text := s.textOf(entry); text != "" {
				size += len(text) + len(",")
			}
		}
	}
	return size
}

// record returns the annotation, or "" for none. The order of the entries is fixed, so that two hubs agree on it.
func (s *Sheet) record() string {
	entries := slices.DeleteFunc(slices.Concat(s.genuine, s.others), func(e *Entry) bool { return s.textOf(e) == "" })
	if len(entries) == 0 {
		return ""
	}
	slices.SortStableFunc(entries, func(a, b *Entry) int { return strings.Compare(a.Signature, b.Signature) })
	texts := make([]string, len(entries))
	for i, entry := range entries {
		texts[i] = entry.text
	}
	return "[" + strings.Join(texts, ",") + "]"
}

// Close writes the entries to the Object, if they have changed, and returns that.
func (s *Sheet) Close() *unstructured.Unstructured {
	if record := s.record(); record != s.opened {
		setRecord(s.Object, record)
		s.opened = record
	}
	return s.Object
}

// setRecord removes the annotation if record is empty.
func setRecord(object *unstructured.Unstructured, record string) {
	annotations := labels.Merge(object.GetAnnotations(), labels.Set{v1.AnnotationPatches: record})
	if record == "" {
		delete(annotations, v1.AnnotationPatches)
	}
	if len(annotations) == 0 {
		annotations = nil
	}
	object.SetAnnotations(annotations)
}
