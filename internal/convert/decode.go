package convert

import (
	"errors"
	"maps"
	"slices"

	kjson "sigs.k8s.io/json"

	"github.com/fleetgen/fleetgen/internal/manifest"
)

// decodeJSON refuses unknown fields, and keeps integers apart from other numbers.
func decodeJSON(text string, into any) error {
	strict, err := kjson.UnmarshalStrict([]byte(text), into)
	return errors.Join(append(strict, err)...)
}

func decode(document manifest.Document) (*legacyPolicy, error) {
	document.Object = document.Object.DeepCopy()
	spec, _ := document.Object.Object["spec"].(map[string]any)
	var unknown []string
	for _, field := range slices.Sorted(maps.Keys(spec)) {
		if decodeJSON(marshal(map[string]any{field: nil}), new(legacySpec)) != nil {
			unknown = append(unknown, "spec."+field)
			delete(spec, field)
		}
	}
	policy, err := manifest.Decode[legacyPolicy](document)
	if err != nil {
		return nil, err
	}
	policy.unknown, policy.rules = unknown, each(policy.Spec.Rules, decodeRule)
	return policy, nil
}

// decodeRule reads a bare list of preconditions as "all". Of a rule of another type it reads only the name.
func decodeRule(fields map[string]any) legacyRule {
	name, _ := fields["name"].(string)
	switch {
	case generates(fields):
	case fields["validate"] != nil || fields["mutate"] != nil || fields["verifyImages"] != nil:
		return legacyRule{Name: name}
	default: // generate may be misspelt, and its downstreams must not go for that
		return legacyRule{Name: name, generates: true, unreadable: errors.New("it has none of generate, validate, mutate and verifyImages")}
	}
	for _, holder := range append(objectsAt(fields, "generate", "foreach"), fields) {
		if list, bare := holder["preconditions"].([]any); bare {
			holder["preconditions"] = map[string]any{"all": list}
		}
	}
	r := legacyRule{generates: true}
	if err := decodeJSON(marshal(fields), &r); err != nil {
		return legacyRule{Name: name, generates: true, unreadable: err}
	}
	return r
}

// generates is false for "generate: {clone: {}}" too, which some versions of Kyverno add to every rule.
func generates(rule map[string]any) bool { return !isBlank(rule["generate"]) }

func isBlank(value any) bool {
	switch v := value.(type) {
	case []any:
		return len(v) == 0
	case map[string]any:
		return !slices.ContainsFunc(ordered(v), func(key string) bool { return !isBlank(v[key]) })
	}
	return value == nil
}

func objectsAt(object map[string]any, parent, field string) (found []map[string]any) {
	object, _ = object[parent].(map[string]any)
	list, _ := object[field].([]any)
	for _, element := range list {
		if fields, ok := element.(map[string]any); ok {
			found = append(found, fields)
		}
	}
	return found
}
