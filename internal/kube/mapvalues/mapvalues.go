// Package mapvalues tells what the maps of an API object hold, which decides what a null among their values stands for.
//
// A place in an object is given by its fields: the keys that lead there, without the positions in lists.
package mapvalues

import (
	"reflect"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/fleetgen/fleetgen/internal/kube/gotype"
)

// Type is that of the values at one place.
type Type uint8

const (
	// Undescribed places are ones of which the schema says nothing.
	Undescribed Type = iota
	// Other is for a struct, and for a map of anything else.
	Other
	// Strings covers bytes too.
	Strings
	Quantities
)

// Empty returns what an API server stores for a null in a built-in kind's map, or nil if it stores nothing.
func (t Type) Empty() any {
	switch t {
	case Strings:
		return ""
	case Quantities:
		return "0"
	}
	return nil
}

// OfBuiltIn answers from Kubernetes' Go types.
func OfBuiltIn(kind schema.GroupVersionKind, fields []string) Type {
	if !scheme.Scheme.Recognizes(kind) {
		return Undescribed
	}
	at := gotype.Of(kind).Below(fields...).Type
	switch {
	case at == nil:
		return Undescribed
	case at.Kind() != reflect.Map:
		return Other
	case at.Elem().Kind() == reflect.String, at.Elem() == reflect.TypeFor[[]byte]():
		return Strings
	case at.Elem() == reflect.TypeFor[resource.Quantity]():
		return Quantities
	}
	return Other
}

// ByConvention answers for a place that no schema describes, from the names that Kubernetes gives to maps of strings.
func ByConvention(name string) Type {
	switch name {
	case "labels", "annotations", "matchLabels", "nodeSelector":
		return Strings
	}
	return Other
}
