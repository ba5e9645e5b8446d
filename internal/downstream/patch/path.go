package patch

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// Path leads into an object. As in managedFields, each step has a prefix.
type Path []string

const (
	// fieldStep is followed by a map's key.
	fieldStep = "f:"
	// keyStep is followed by the fields that identify a list's element, and valueStep by all of one, as JSON.
	keyStep   = "k:"
	valueStep = "v:"
)

func (p Path) then(step string) Path { return append(slices.Clip(p), step) }

// key stands for the path in a map.
func (p Path) key() string { return strings.Join(p, "\x00") }

// wellFormed reports whether a path that anyone may have written can be followed.
func (p Path) wellFormed() bool {
	return len(p) > 0 && strings.HasPrefix(p[0], fieldStep) && !slices.ContainsFunc(p, func(step string) bool { return len(step) < len(fieldStep) })
}

func (p Path) last() string { return p[len(p)-1] }

func (p Path) isElement() bool { return !strings.HasPrefix(p.last(), fieldStep) }

// fields returns the names on the way.
func (p Path) fields() (names []string) {
	for _, step := range p {
		if name, isField := strings.CutPrefix(step, fieldStep); isField {
			names = append(names, name)
		}
	}
	return names
}

// String leaves out the elements' values, which may have come from a Secret.
func (p Path) String() string { return strings.Join(p.fields(), ".") }

// stepTo identifies an element by the schema's keys, or else by its name, or else by all of it.
func stepTo(element any, keys map[string]any) string {
	fields, _ := element.(map[string]any)
	if len(keys) == 0 && fields["name"] != nil {
		keys = map[string]any{"name": nil, "namespace": nil, "kind": nil} // as with a binding's subjects, a name alone may be another's too
	}
	identity := map[string]any{}
	for key, byDefault := range keys {
		if fields[key] != nil {
			identity[key] = fields[key]
		} else if byDefault != nil {
			identity[key] = byDefault
		}
	}
	if len(identity) == 0 {
		return valueStep + encode(element)
	}
	return keyStep + encode(identity)
}

// patternOf returns what an element's step asks for.
func patternOf(step string) (pattern any) {
	_ = json.Unmarshal([]byte(step[len(keyStep):]), &pattern) // a step that does not parse finds nothing
	return pattern
}

// find returns where the element of a step is, or -1. added is the edit that added it, or nil: only then may the API
// server have filled defaults into one that is known by all of it.
func find(list []any, step string, added *Edit) int {
	pattern := patternOf(step)
	covers := func(element any) bool { return contains(element, pattern) }
	if strings.HasPrefix(step, keyStep) {
		return slices.IndexFunc(list, covers)
	}
	exact := slices.IndexFunc(list, func(element any) bool { return covers(element) && contains(pattern, element) })
	if exact >= 0 || added == nil {
		return exact
	}
	return slices.IndexFunc(list, func(element any) bool { return covers(element) && !slices.Contains(added.Beside, digestOf(element)) })
}

func contains(value, pattern any) bool {
	if value == nil {
		return isZero(pattern)
	}
	switch pattern := pattern.(type) {
	case map[string]any:
		fields, isMap := value.(map[string]any)
		for key, inner := range pattern {
			if !contains(fields[key], inner) {
				return false
			}
		}
		return isMap
	case []any:
		elements, isList := value.([]any)
		return isList && slices.EqualFunc(elements, pattern, contains)
	}
	return sameScalar(value, pattern)
}

// sameScalar takes a whole number for the same, whether it was decoded as an integer or not.
func sameScalar(a, b any) bool {
	_, aIsFloat := a.(float64)
	_, bIsFloat := b.(float64)
	return a == b || aIsFloat != bIsFloat && encode(a) == encode(b)
}

func digestOf(value any) string { return digest.Stable(12, encode(value)) }

// isZero reports whether an API server may leave a value out.
func isZero(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == "" || value == false || value == int64(0) || value == float64(0)
}
