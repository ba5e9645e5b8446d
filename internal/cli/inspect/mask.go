package inspect

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// mask hides Secrets' values in a diff: all of a Secret's data and, where an evaluation had a Secret or a random value
// to hand, every value of any object that is not written in the policy.
type mask struct {
	tainted bool
	policy  string
}

func newMask(spec *v1.PolicySpec, o *outcome) mask {
	text, _ := json.Marshal(spec) // API types always encode
	readsSecret := slices.ContainsFunc(o.Reads, func(read engine.Read) bool { return access.IsSecret(read.Resource.GroupResource()) })
	return mask{o.Random || readsSecret || access.IsSecret(o.party.Key.Resource), string(text)}
}

// diff leaves out status, the server's bookkeeping and the hub's marks. before is nil for a new object.
func (m mask) diff(before, after *unstructured.Unstructured) string {
	old, next := downstream.Essence(before), downstream.Essence(after)
	secret := after.GetKind() == "Secret" && after.GetAPIVersion() == "v1"
	hide := func(always bool, path ...string) {
		a, _, _ := unstructured.NestedFieldNoCopy(old, path...)
		b, _, _ := unstructured.NestedFieldNoCopy(next, path...)
		hiddenA, hiddenB := m.hide(a, b, "before", always), m.hide(b, a, "after", always)
		if a != nil {
			_ = unstructured.SetNestedField(old, hiddenA, path...) // the path was just read
		}
		if b != nil {
			_ = unstructured.SetNestedField(next, hiddenB, path...)
		}
	}
	if secret || m.tainted {
		hide(false, "metadata", "annotations")
		hide(false, "metadata", "labels")
		for field := range union(old, next) {
			if !slices.Contains([]string{"apiVersion", "kind", "metadata"}, field) && (!secret || field == "data") {
				hide(secret, field)
			}
		}
	}
	return udiff.Unified("live", "wanted", toYAML(old), toYAML(next))
}

func union(a, b map[string]any) map[string]bool {
	keys := map[string]bool{}
	for _, fields := range []map[string]any{a, b} {
		for key := range fields {
			keys[key] = true
		}
	}
	return keys
}

// hide returns a masked copy of value, which still differs from other's wherever they differed.
func (m mask) hide(value, other any, side string, always bool) any {
	switch value := value.(type) {
	case map[string]any:
		others, _ := other.(map[string]any)
		hidden := map[string]any{}
		for key, element := range value {
			hidden[key] = m.hide(element, others[key], side, always)
		}
		return hidden
	case []any:
		others, _ := other.([]any)
		others = append(slices.Clip(others), make([]any, len(value))...)
		hidden := make([]any, len(value))
		for i, element := range value {
			hidden[i] = m.hide(element, others[i], side, always)
		}
		return hidden
	case nil:
		return nil
	}
	switch {
	case !always && strings.Contains(m.policy, strings.Trim(toJSON(value), `"`)):
		return value
	case value == other || other == nil:
		return "***"
	}
	return "*** (" + side + ")"
}

func toJSON(value any) string {
	text, _ := json.Marshal(value) // what was decoded from JSON encodes
	return string(text)
}

func toYAML(fields map[string]any) string {
	if fields == nil {
		return ""
	}
	text, _ := yaml.Marshal(fields) // likewise
	return string(text)
}
