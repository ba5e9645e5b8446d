package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	strictjson "sigs.k8s.io/json"
)

// parsed is a document that is not empty, and may be no object.
type parsed struct {
	value  any
	origin string
	// node is nil for JSON.
	node *yaml.Node
}

// unknownAnchor finds where the parser's message repeats the file, which may be a Secret.
var unknownAnchor = regexp.MustCompile(`(?s)(unknown anchor) '.*`)

func parse(file string, text []byte) (all []parsed, err error) {
	next := yamlDocuments(text)
	if values := jsonValues(text); values != nil {
		next = func() (value any, _ *yaml.Node, err error) {
			if len(values) == 0 {
				return nil, nil, io.EOF
			}
			err, values = unmarshal(values[0], &value), values[1:]
			return value, nil, err
		}
	}
	for {
		origin := fmt.Sprintf("%s, document %d", file, len(all)+1)
		switch value, node, err := next(); {
		case errors.Is(err, io.EOF):
			return all, nil
		case err != nil:
			return nil, fmt.Errorf("%s: %s", origin, unknownAnchor.ReplaceAllString(strings.TrimPrefix(err.Error(), "yaml: "), "$1"))
		case value != nil:
			all = append(all, parsed{value, origin, node})
		}
	}
}

// yamlDocuments returns what gives the next document, or io.EOF.
func yamlDocuments(text []byte) func() (any, *yaml.Node, error) {
	decoder, c := yaml.NewDecoder(bytes.NewReader(text)), &converter{}
	return func() (any, *yaml.Node, error) {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			return nil, nil, err
		}
		value, err := c.value(document.Content[0])
		return value, document.Content[0], err
	}
}

// jsonValues returns nil unless all of a text is JSON. Not all of that is YAML: neither several values in a row, nor every escape.
func jsonValues(text []byte) (values []json.RawMessage) {
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var value json.RawMessage
		switch err := decoder.Decode(&value); {
		case errors.Is(err, io.EOF):
			return values
		case err != nil:
			return nil
		}
		values = append(values, value)
	}
}

func unmarshal(text []byte, into any) error {
	problems, err := strictjson.UnmarshalStrict(text, into)
	return errors.Join(append(problems, err)...)
}

// appendObjects appends an object, or the items of a list.
func (p parsed) appendObjects(documents []Document) ([]Document, error) {
	fields, isObject := p.value.(map[string]any)
	object := &unstructured.Unstructured{Object: fields}
	items, isList := p.value.([]any)
	list := p.node
	if _, has := fields["items"]; has && strings.HasSuffix(object.GetKind(), "List") {
		items, isList = fields["items"].([]any)
		isList, list = isList || fields["items"] == nil, entriesOf(p.node)["items"].value
	}
	if !isList {
		if !isObject || object.GetAPIVersion() == "" || object.GetKind() == "" {
			return nil, fmt.Errorf("%s: not a Kubernetes object: it needs an apiVersion and a kind", p.origin)
		}
		version, err := schema.ParseGroupVersion(object.GetAPIVersion())
		if err != nil {
			return nil, fmt.Errorf("%s: apiVersion: %w", p.origin, err)
		}
		document := Document{Object: object, Origin: p.origin}
		if steers(version.Group) { // Nodes take several times the memory of their object.
			document.Lines = outlineOf(p.node)
		}
		return append(documents, document), nil
	}
	nodes := entriesOf(list)
	for i, item := range items {
		// The API server leaves the type off the items of a PodList.
		if fields, ok := item.(map[string]any); ok && fields["kind"] == nil && fields["apiVersion"] == nil {
			fields["apiVersion"], fields["kind"] = object.GetAPIVersion(), strings.TrimSuffix(object.GetKind(), "List")
		}
		var err error
		documents, err = parsed{item, fmt.Sprintf("%s, item %d", p.origin, i+1), nodes[fmt.Sprint(i)].value}.appendObjects(documents)
		if err != nil {
			return nil, err
		}
	}
	return documents, nil
}

// steers reports whether an API group has policies, or their tests.
func steers(group string) bool {
	return group == "fleetgen.io" || strings.HasSuffix(group, "kyverno.io")
}
