package inspect

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v2"

	"github.com/aymanbagabas/go-udiff"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// mask hides secret values in a diff. It applies if the desired object is tainted, or the live one may hold secrets. A
// value is then shown only if the policy declares it for that very field, and did not get it from a Secret or random().
// A Secret's data is never shown. The zero mask is for a change that declares nothing.
type mask struct {
	tainted bool
	// shown has the values that need no hiding.
	shown sets.Set[fieldValue]
}

// fieldValue is a scalar, and the keys that lead to it. Positions in lists do not count.
type fieldValue struct {
	path  string
	value any
}

func pathTo(parent, key string) string { return parent + "\x00" + key }

// maskOf returns the mask for one write, which may have several patches or none.
func maskOf(sent ...engine.Desired) mask {
	m := mask{shown: sets.New[fieldValue]()}
	for _, desired := range sent {
		m.tainted = m.tainted || desired.Taint != nil
		m.declare("", desired.Object.Object, desired.Taint)
	}
	return m
}

func (m mask) declare(path string, value any, taint *engine.Taint) {
	switch value := value.(type) {
	case map[string]any:
		for key, element := range value {
			m.declare(pathTo(path, key), element, taint)
		}
	case []any:
		for _, element := range value {
			m.declare(path, element, taint)
		}
	default:
		if taint.Spares(fmt.Sprint(value)) {
			m.shown.Insert(fieldValue{path, value})
		}
	}
}

// diff leaves out status, the server's bookkeeping and the hub's marks. before is nil for a new object.
func (m mask) diff(before, after *unstructured.Unstructured) string {
	old, next := downstream.Essence(before), downstream.Essence(after)
	hide := func(with mask, keys ...string) {
		path := ""
		for _, key := range keys {
			path = pathTo(path, key)
		}
		a, _, _ := unstructured.NestedFieldNoCopy(old, keys...)
		b, _, _ := unstructured.NestedFieldNoCopy(next, keys...)
		if a != nil {
			_ = unstructured.SetNestedField(old, with.hide(path, a, b, "before"), keys...) // the path was just read
		}
		if b != nil {
			_ = unstructured.SetNestedField(next, with.hide(path, b, a, "after"), keys...)
		}
	}
	secret := after.GetKind() == "Secret" && after.GetAPIVersion() == "v1"
	if secret || m.tainted || downstream.MayHoldSecrets(before) {
		hide(m, "metadata", "annotations")
		hide(m, "metadata", "labels")
		for field := range sets.KeySet(old).Union(sets.KeySet(next)).Delete("apiVersion", "kind", "metadata") {
			switch {
			case !secret:
				hide(m, field)
			case field != "type" && field != "immutable":
				hide(mask{}, field)
			}
		}
	}
	return udiff.Unified("live", "wanted", toYAML(old), toYAML(next))
}

// hide returns a masked copy of value, which still differs from other's wherever they differed.
func (m mask) hide(path string, value, other any, side string) any {
	switch value := value.(type) {
	case map[string]any:
		others, _ := other.(map[string]any)
		hidden := map[string]any{}
		for key, element := range value {
			hidden[key] = m.hide(pathTo(path, key), element, others[key], side)
		}
		return hidden
	case []any:
		others, _ := other.([]any)
		others = append(slices.Clip(others), make([]any, len(value))...)
		hidden := make([]any, len(value))
		for i, element := range value {
			hidden[i] = m.hide(path, element, others[i], side)
		}
		return hidden
	case nil:
		return nil
	}
	switch {
	case m.shown.Has(fieldValue{path, value}):
		return value
	case value == other || other == nil:
		return "***"
	}
	return "*** (" + side + ")"
}

func toYAML(fields map[string]any) string {
	if fields == nil {
		return ""
	}
	text, _ := yaml.Marshal(fields) // what was decoded from JSON encodes
	return string(text)
}
