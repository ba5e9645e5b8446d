package clusters

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/fleetgen/fleetgen/internal/kube/mapvalues"
)

// ListKeys returns the fields that tell the elements of a list apart, each with its default or nil. The path leads to the
// list by field names alone. The result is empty if the kind's schema names none, and must not be modified.
func (d *Discovery) ListKeys(ctx context.Context, kind schema.GroupVersionKind, fields []string) (map[string]any, error) {
	return fromSchema(ctx, d, "list keys", kind, fields, (*openAPI).listKeys)
}

// MapValues tells what the map at such a path holds.
func (d *Discovery) MapValues(ctx context.Context, kind schema.GroupVersionKind, fields []string) (mapvalues.Type, error) {
	return fromSchema(ctx, d, "map values", kind, fields, (*openAPI).mapValues)
}

// ErrUndescribed is for a kind that the cluster's OpenAPI document lacks, as it does for a moment after a CRD is made.
var ErrUndescribed = errors.New("the API server has not published the kind's schema")

// Defaults returns what gives an object of a CRD's kind the defaults that the API server would. It returns nil for any other
// kind, whose schema does not tell them all.
func (d *Discovery) Defaults(ctx context.Context, kind schema.GroupVersionKind) (func(fields map[string]any), error) {
	if scheme.Scheme.IsGroupRegistered(kind.Group) {
		return nil, nil
	}
	root, err := fromSchema(ctx, d, "defaults", kind, nil, func(_ *openAPI, root *node) *node { return root })
	switch {
	case err != nil:
		return nil, err
	case root == nil:
		return nil, ErrUndescribed
	case root.refersToOthers():
		return nil, nil
	}
	return func(fields map[string]any) { root.setDefaults(fields) }, nil
}

// refersToOthers reports whether a kind's schema was made from Go types. That of a CRD refers only to that of metadata.
func (n *node) refersToOthers() bool {
	for name, field := range n.Properties {
		if name != "metadata" && field != nil && (field.Ref != "" || len(field.AllOf) == 1 && field.AllOf[0] != nil && field.AllOf[0].Ref != "") {
			return true
		}
	}
	return false
}

// setDefaults does nothing for a node that is nil.
func (n *node) setDefaults(value any) {
	if n == nil {
		return
	}
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			n.Items.setDefaults(element)
		}
	case map[string]any:
		for name, field := range n.Properties {
			if value[name] == nil && field != nil && field.Default != nil {
				value[name] = runtime.DeepCopyJSONValue(field.Default)
			}
		}
		for name, field := range value {
			cmp.Or(n.Properties[name], n.Values.node).setDefaults(field)
		}
	}
}

// fromSchema answers a question on one place in a kind. answer is given the place's schema, or nil if there is none.
func fromSchema[A any](ctx context.Context, d *Discovery, topic string, kind schema.GroupVersionKind, fields []string,
	answer func(*openAPI, *node) A,
) (found A, err error) {
	question := topic + "\x00" + kind.String() + "\x00" + strings.Join(fields, "\x00")
	if known, asked := d.schemaAnswers.Get(question); asked {
		return known.(A), nil
	}
	// A document has megabytes, so only the answer is kept.
	shared, err, _ := d.fetches.Do("openapi "+kind.GroupVersion().String(), func() (any, error) {
		document := &openAPI{}
		return document, d.get(context.WithoutCancel(ctx), "/openapi/v3"+pathOf(kind.GroupVersion()), document)
	})
	if err != nil {
		return found, err
	}
	document := shared.(*openAPI)
	at, trust := document.schemaOf(kind), trustHit
	if at == nil { // a new CRD is served a moment before it is described
		trust = trustMiss
	}
	for i := 0; at != nil && i < len(fields); i++ {
		parent := document.resolve(at)
		at = cmp.Or(parent.Properties[fields[i]], parent.Values.node)
	}
	found = answer(document, at)
	d.schemaAnswers.Add(question, found, trust)
	return found, nil
}

// openAPI is what fromSchema needs of an OpenAPI v3 document.
type openAPI struct {
	Components struct {
		Schemas map[string]*node `json:"schemas"`
	} `json:"components"`
}

type node struct {
	Ref         string                    `json:"$ref"`
	AllOf       []*node                   `json:"allOf"`
	Properties  map[string]*node          `json:"properties"`
	Items       *node                     `json:"items"`
	Type        string                    `json:"type"`
	IntOrString bool                      `json:"x-kubernetes-int-or-string"`
	Values      nodeOrBool                `json:"additionalProperties"`
	Default     any                       `json:"default"`
	MapKeys     []string                  `json:"x-kubernetes-list-map-keys"`
	Kinds       []schema.GroupVersionKind `json:"x-kubernetes-group-version-kind"`
}

// nodeOrBool has no node where the document has a bool.
type nodeOrBool struct{ node *node }

func (n *nodeOrBool) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return nil
	}
	return json.Unmarshal(data, &n.node)
}

// schemaOf returns nil if the document does not describe the kind.
func (o *openAPI) schemaOf(kind schema.GroupVersionKind) *node {
	for _, candidate := range o.Components.Schemas {
		if candidate != nil && slices.Contains(candidate.Kinds, kind) {
			return candidate
		}
	}
	return nil
}

func (o *openAPI) listKeys(list *node) (keys map[string]any) {
	if list == nil {
		return nil
	}
	keys = map[string]any{}
	for _, key := range list.MapKeys {
		keys[key] = nil
		if field := o.resolve(list).Properties[key]; field != nil {
			keys[key] = field.Default
		}
	}
	return keys
}

func (o *openAPI) mapValues(at *node) mapvalues.Type {
	if at == nil {
		return mapvalues.Undescribed
	}
	at = o.resolve(at)
	switch values := at.Values.node; {
	case values == nil && at.Properties == nil:
		return mapvalues.Undescribed
	case values == nil:
	case values.IntOrString, strings.HasSuffix(values.Ref, ".Quantity"):
		return mapvalues.Quantities
	case values.Type == "string":
		return mapvalues.Strings
	}
	return mapvalues.Other
}

// resolve returns the schema of an object, or of a list's elements.
func (o *openAPI) resolve(n *node) *node {
	for n.Items != nil {
		n = n.Items
	}
	if len(n.AllOf) == 1 && n.AllOf[0] != nil {
		n = n.AllOf[0]
	}
	return cmp.Or(o.Components.Schemas[path.Base(n.Ref)], n)
}
