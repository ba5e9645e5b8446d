// Package redact keeps Secrets' values out of a preview that runs someone's expressions with the hub's rights.
//
// Masking the answer would not do, since an expression can carry a value out by a name, a count, an error or its cost. So the
// values are taken out as objects are read, before any expression or comparison can meet them:
//
//   - Each value and annotation of a Secret becomes a stand-in, which is a keyed digest. A clone's are made like those of
//     its source, so that the two can be compared. No other stand-ins are ever equal, and none equals a guess.
//   - Any other object that may hold such values loses its body.
//   - A write to either is answered here, since the API server's answer would tell how it compares with what is stored.
package redact

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

// secrecyNote takes the place of the record of an object's patches, which has digests and earlier values of its fields.
const secrecyNote = `[{"secrecy":"secret"}]`

// Redactor is for one preview. Its key is forgotten afterwards.
type Redactor struct{ key string }

// New returns a Redactor with a new key.
func New() *Redactor { return &Redactor{rand.Text()} }

// standIn takes the place of a value. It is written as a JSON object, which a Secret of any type may hold.
type standIn struct {
	// Origin is the same for the values of a Secret and of its clones.
	Origin string `json:"standInOf"`
	Digest string `json:"digest"`
}

func (r *Redactor) digest(parts ...string) string {
	mac := hmac.New(sha256.New, []byte(r.key))
	mac.Write([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

func (r *Redactor) standIn(origin types.UID, name string, value any) []byte {
	text, _ := value.(string)
	encoded, _ := json.Marshal(standIn{r.digest(string(origin)), r.digest(string(origin), name, text)}) // Strings always encode.
	return encoded
}

// Stored redacts an object that has come from a cluster, in place. It reports whether the object needed that.
func (r *Redactor) Stored(object *unstructured.Unstructured) bool {
	if !downstream.MayHoldSecrets(object) {
		return false
	}
	origin := object.GetUID()
	if marks := downstream.MarksOf(object); marks != nil && marks.Source != nil && !marks.Released {
		origin = marks.Source.UID
	}
	r.redact(object, origin)
	return true
}

// Assumed redacts a Secret that the caller has sent, in place. Whatever it claims to be, it equals no stored one.
func (r *Redactor) Assumed(secret *unstructured.Unstructured) { r.redact(secret, "assumed") }

// Pins returns staged sources, which may be nil, without their values.
func (r *Redactor) Pins(pins *access.Pins) *access.Pins {
	if pins == nil {
		return nil
	}
	objects := pins.Objects()
	for i := range objects {
		objects[i].Object = objects[i].Object.DeepCopy()
		r.Stored(objects[i].Object)
	}
	return access.NewPins(pins.Name(), pins.Version(), pins.Scopes(), objects)
}

func (r *Redactor) redact(object *unstructured.Unstructured, origin types.UID) {
	annotations := annotationsOf(object)
	for name, value := range annotations {
		if !isMark(name) {
			annotations[name] = string(r.standIn(origin, name, value))
		}
	}
	if annotations[v1.AnnotationPatches] != nil {
		annotations[v1.AnnotationPatches] = secrecyNote
	}
	if !isSecret(object) {
		maps.DeleteFunc(object.Object, func(field string, _ any) bool { return field != "apiVersion" && field != "kind" && field != "metadata" })
		_ = unstructured.SetNestedField(object.Object, secrecyNote, "metadata", "annotations", v1.AnnotationPatches) // Both are maps.
		return
	}
	data := dataOf(object)
	for name, value := range data {
		data[name] = base64.StdEncoding.EncodeToString(r.standIn(origin, name, value))
	}
}

// Blank empties the values and annotations of an object in place, if that is a Secret. A server would only redact them.
func Blank(object *unstructured.Unstructured) {
	if !isSecret(object) {
		return
	}
	texts, _ := object.Object["stringData"].(map[string]any)
	for _, values := range []map[string]any{dataOf(object), texts} {
		for name := range values {
			values[name] = ""
		}
	}
	annotations := annotationsOf(object)
	for name := range annotations {
		if !isMark(name) {
			annotations[name] = ""
		}
	}
}

// SurelyDiffers reports whether a redacted object would differ from its next version, whatever values it really has.
func SurelyDiffers(redacted, next *unstructured.Unstructured) bool {
	if !isSecret(redacted) {
		return false
	}
	next = next.DeepCopy()
	assumeSame(dataOf(redacted), dataOf(next))
	assumeSame(annotationsOf(redacted), annotationsOf(next))
	return !equality.Semantic.DeepEqual(downstream.Essence(redacted), downstream.Essence(next))
}

// assumeSame gives next each of the redacted values with which its own cannot be compared.
func assumeSame(redacted, next map[string]any) {
	for name, value := range next {
		if origin := originOf(redacted[name]); origin != "" && origin != originOf(value) {
			next[name] = redacted[name]
		}
	}
}

// originOf returns the Origin of a stand-in in a Secret's data or in an annotation, or "" for any other value.
func originOf(value any) string {
	text, _ := value.(string)
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
		text = string(decoded)
	}
	var found standIn
	_ = json.Unmarshal([]byte(text), &found) // What is no stand-in has no Origin.
	return found.Origin
}

// isMark reports whether an annotation is one of the hub's, which hold no value of the object.
func isMark(name string) bool {
	return strings.HasPrefix(name, v1.Group+"/") || strings.HasPrefix(name, v1.AnnotationRequesterPrefix)
}

func isSecret(object *unstructured.Unstructured) bool {
	return object.GetKind() == "Secret" && object.GroupVersionKind().Group == ""
}

func dataOf(secret *unstructured.Unstructured) map[string]any {
	data, _ := secret.Object["data"].(map[string]any)
	return data
}

func annotationsOf(object *unstructured.Unstructured) map[string]any {
	metadata, _ := object.Object["metadata"].(map[string]any)
	annotations, _ := metadata["annotations"].(map[string]any)
	return annotations
}
