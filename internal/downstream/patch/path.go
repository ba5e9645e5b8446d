package patch

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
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
	_ = json.Unmarshal([]byte(step[len(keyStep):]), &pattern) // steps are signed, and so ours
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
		return isMap && !slices.ContainsFunc(slices.Collect(maps.Keys(pattern)), func(key string) bool { return !contains(fields[key], pattern[key]) })
	case []any:
		elements, isList := value.([]any)
		return isList && slices.EqualFunc(elements, pattern, contains)
	case string:
		return value == pattern
	}
	return encode(value) == encode(pattern)
}

func digestOf(value any) string { return digest.Stable(12, encode(value)) }

// amounts are the maps whose values the API server stores in another form than it was given: 0.5 as "500m".
var amounts = []string{"requests", "limits", "hard", "capacity", "overhead", "max", "min", "default", "defaultRequest"}

// valueOf digests a scalar as it would be stored.
func valueOf(path Path, scalar any) string {
	fields := path.fields()
	if len(fields) > 1 && slices.Contains(amounts, fields[len(fields)-2]) {
		if amount, err := resource.ParseQuantity(strings.Trim(encode(scalar), `"`)); err == nil {
			return digestOf(amount.String())
		}
	}
	return digestOf(scalar)
}

// isZero reports whether an API server may leave a value out.
func isZero(value any) bool {
	return slices.Contains([]string{`""`, "0", "false", "{}", "[]"}, encode(value))
}
