package clusters

import (
	"context"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// ListKeys returns the fields that tell the elements of a list apart, each with its default or nil. The path leads to the
// list by field names alone. The result is empty if the kind's schema names none, and must not be modified.
func (d *Discovery) ListKeys(ctx context.Context, kind schema.GroupVersionKind, fields []string) (map[string]any, error) {
	question := kind.String() + "\x00" + strings.Join(fields, "\x00")
	if keys, known := d.listKeys.Get(question); known {
		return keys.(map[string]any), nil
	}
	// A document has megabytes, so only the answer is kept.
	shared, err, _ := d.fetches.Do("openapi "+kind.GroupVersion().String(), func() (any, error) {
		document := &openAPI{}
		return document, d.get(context.WithoutCancel(ctx), "/openapi/v3"+pathOf(kind.GroupVersion()), document)
	})
	if err != nil {
		return nil, err
	}
	keys, described := shared.(*openAPI).listKeys(kind, fields)
	trust := trustHit
	if !described { // a new CRD is served a moment before it is described
		trust = trustMiss
	}
	d.listKeys.Add(question, keys, trust)
	return keys, nil
}

// openAPI is what ListKeys needs of an OpenAPI v3 document.
type openAPI struct {
	Components struct {
		Schemas map[string]*node `json:"schemas"`
	} `json:"components"`
}

type node struct {
	Ref        string                    `json:"$ref"`
	AllOf      []*node                   `json:"allOf"`
	Properties map[string]*node          `json:"properties"`
	Items      *node                     `json:"items"`
	Default    any                       `json:"default"`
	MapKeys    []string                  `json:"x-kubernetes-list-map-keys"`
	Kinds      []schema.GroupVersionKind `json:"x-kubernetes-group-version-kind"`
}

func (o *openAPI) listKeys(kind schema.GroupVersionKind, fields []string) (keys map[string]any, described bool) {
	var at *node
	for _, candidate := range o.Components.Schemas {
		if candidate != nil && slices.Contains(candidate.Kinds, kind) {
			at = candidate
		}
	}
	if at == nil {
		return nil, false
	}
	for _, field := range fields {
		at = o.fieldsOf(at)[field]
		if at == nil {
			return nil, true
		}
	}
	keys = map[string]any{}
	for _, key := range at.MapKeys {
		keys[key] = nil
		if field := o.fieldsOf(at)[key]; field != nil {
			keys[key] = field.Default
		}
	}
	return keys, true
}

// fieldsOf returns the fields of an object, or of a list's elements.
func (o *openAPI) fieldsOf(n *node) map[string]*node {
	if n.Items != nil {
		n = n.Items
	}
	if len(n.AllOf) == 1 && n.AllOf[0] != nil {
		n = n.AllOf[0]
	}
	if target := o.Components.Schemas[path.Base(n.Ref)]; target != nil {
		n = target
	}
	return n.Properties
}
