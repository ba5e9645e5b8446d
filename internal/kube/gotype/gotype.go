// Package gotype tells from Kubernetes' Go types how an API server stores a value of a built-in kind. The server decodes
// a request into those types and encodes it again, so 1024Mi comes back as 1Gi, and most fields that are false not at all.
package gotype

import (
	"encoding/json"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/kubernetes/scheme"
)

// Place is a field of a kind. The zero Place is one that no Go type describes, where values are stored as they are given.
type Place struct {
	// Type is that of the field's value or, for a list, of its elements.
	Type reflect.Type
	// OmitsEmpty is true if the field is not stored while it is false, 0, "" or an empty map or list.
	OmitsEmpty bool
}

// Of returns the place of a whole object. Of a kind that is not built in, only the metadata is described.
func Of(kind schema.GroupVersionKind) Place {
	if builtIn := scheme.Scheme.AllKnownTypes()[kind]; builtIn != nil {
		return Place{Type: builtIn}
	}
	return Place{Type: reflect.TypeFor[metav1.PartialObjectMetadata]()}
}

// Below follows the keys of maps and the names of fields. Positions in lists are left out.
func (p Place) Below(keys ...string) Place {
	for _, key := range keys {
		p = below(p.Type, key)
	}
	return p
}

func below(parent reflect.Type, key string) Place {
	switch {
	case parent == nil:
	case parent.Kind() == reflect.Map:
		return Place{Type: element(parent.Elem())}
	case parent.Kind() == reflect.Struct:
		for field := range parent.Fields() {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == key {
				keepsEmpty := field.Type.Kind() == reflect.Pointer || field.Type.Kind() == reflect.Struct
				return Place{Type: element(field.Type), OmitsEmpty: !keepsEmpty && strings.Contains(options, "omitempty")}
			}
			if name != "" || !field.Anonymous {
				continue
			}
			if inlined := below(element(field.Type), key); inlined.Type != nil {
				return inlined
			}
		}
	}
	return Place{}
}

// element looks through pointers and lists.
func element(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t
}

// Respell returns a copy of a decoded JSON value in which each quantity, time and duration is spelt as it is stored. A
// value that its type refuses is left for the API server to refuse.
func (p Place) Respell(value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, inner := range value {
			fields[key] = p.Below(key).Respell(inner)
		}
		return fields
	case []any:
		elements := make([]any, len(value))
		for i, inner := range value {
			elements[i] = p.Respell(inner)
		}
		return elements
	}
	if value == nil || p.Type == nil || p.Type.Kind() != reflect.Struct { // only a struct has a spelling of its own
		return value
	}
	typed := reflect.New(p.Type).Interface()
	var stored any
	if convert(value, typed) != nil || convert(typed, &stored) != nil || stored == nil {
		return value
	}
	return stored
}

func convert(from, into any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return kubejson.Unmarshal(text, into)
}
