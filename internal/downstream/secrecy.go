package downstream

import (
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Secrecy says whether the hub has put values from a Secret or random() in an object. It is stored in the marks of a
// downstream and in the record of a patch, since a later revision cannot tell what an earlier one wrote. It is ordered:
// of two, the greater counts.
type Secrecy uint8

const (
	// Unrecorded is what the releases up to 0.2.0 left. It also goes with a Secret, whose kind says all.
	Unrecorded Secrecy = iota
	// Public values may be shown.
	Public
	// Doubtful objects may still hold values that were written while nothing was recorded.
	Doubtful
	// Secret values came from a Secret or random().
	Secret
)

// secrecyNames are a stored format.
var secrecyNames = []string{"", "public", "doubtful", "secret"}

// MarshalText implements encoding.TextMarshaler.
func (s Secrecy) MarshalText() ([]byte, error) { return []byte(secrecyNames[s]), nil }

// UnmarshalText takes a name that it does not know for Unrecorded.
func (s *Secrecy) UnmarshalText(text []byte) error {
	*s = Secrecy(max(slices.Index(secrecyNames, string(text)), 0))
	return nil
}

// SecrecyFor returns what to record of a desired object or patch. earlier is what was recorded of the object so far. It
// never lessens, because a value can outlast the revision that wrote it, as under ignoreFields.
func SecrecyFor(desired engine.Desired, earlier Secrecy) Secrecy {
	switch {
	case isSecret(desired.Object):
		return Unrecorded
	case desired.Taint != nil:
		return Secret
	}
	return max(earlier, Public)
}

// Inherited returns the Secrecy that a downstream with this one in its marks passes on to its next version. Old values
// stay in ignored fields, and in the body of an object that a one-shot policy takes over.
func (w *Writer) Inherited(recorded Secrecy, oneShot bool) Secrecy {
	if recorded == Unrecorded && (oneShot || len(w.rules.ignored) > 0) {
		return Doubtful
	}
	return recorded
}

// SecrecyOf returns how far a stored object's values may be shown, going by its kind, its marks and the record of its
// patches. It is never Unrecorded.
func SecrecyOf(object *unstructured.Unstructured) Secrecy { return secrecyOf(object, Doubtful) }

// TaintsCopies reports whether what a policy makes of an object must be masked too. Doubt counts, unless it ends when the
// hub next writes the object: a mask never comes off, and if that write proves the object secret, it reaches the copies.
func TaintsCopies(object *unstructured.Unstructured) bool { return secrecyOf(object, Public) != Public }

// secrecyRecord is what a downstream's marks and the record of a patch both say.
type secrecyRecord struct {
	Secrecy Secrecy
	Random  string
	// OneShot is true if the values are not written again.
	OneShot bool
}

// or gives the Secrecy. meanwhile stands for one that is Unrecorded only until the next write.
func (r secrecyRecord) or(meanwhile Secrecy) Secrecy {
	switch {
	case r.Secrecy != Unrecorded:
		return r.Secrecy
	case r.OneShot || r.Random != "":
		return Doubtful
	}
	return meanwhile
}

func secrecyOf(object *unstructured.Unstructured, meanwhile Secrecy) Secrecy {
	if isSecret(object) {
		return Secret
	}
	var records []secrecyRecord
	if text, patched := stringMap(object, "annotations")[v1.AnnotationPatches].(string); patched {
		if err := json.Unmarshal([]byte(text), &records); err != nil {
			return Doubtful
		}
	}
	secrecy := Public
	if marks := MarksOf(object); marks != nil {
		secrecy = secrecyRecord{marks.Secrecy, marks.Random, marks.OneShot || marks.Released}.or(meanwhile)
	} else if stringMap(object, "labels")[v1.LabelHub] != nil { // it has lost its annotation
		secrecy = Doubtful
	}
	for _, record := range records {
		secrecy = max(secrecy, record.or(meanwhile))
	}
	return secrecy
}

// MayHoldSecrets reports whether an object, which may be nil, has values that must not be shown.
func MayHoldSecrets(object *unstructured.Unstructured) bool {
	return object != nil && SecrecyOf(object) != Public
}

// Withheld keeps the error of a write from quoting values, if any of the objects may hold secret ones. Validation and
// admission see the stored object as well as the one that was sent.
func Withheld(err error, objects ...*unstructured.Unstructured) error {
	if failed := request.Cause(err); failed != nil && slices.ContainsFunc(objects, MayHoldSecrets) {
		failed.Sensitive = true
	}
	return err
}

func isSecret(object *unstructured.Unstructured) bool { return kindOf(object) == "Secret" }
