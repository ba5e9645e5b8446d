package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/yaml"
	strictjson "sigs.k8s.io/json"
)

func parse(file string, text []byte) ([]Document, error) {
	var documents []Document
	sections := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text)))
	for count, lines := 0, 0; ; {
		section, err := sections.Read()
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, withoutValues(err))
		}
		values, err := decode(section)
		if err != nil {
			// Behind blank lines, the parser's line numbers are those of the file.
			_, err = decode(append(bytes.Repeat([]byte("\n"), lines), section...))
			return nil, fmt.Errorf("%s, document %d: %w", file, count+len(values)+1, withoutValues(err))
		}
		lines += bytes.Count(section, []byte("\n")) + 1
		for _, value := range values {
			count++
			documents, err = appendObjects(documents, value, fmt.Sprintf("%s, document %d", file, count))
			if err != nil {
				return nil, err
			}
		}
	}
}

// decode returns what is between two "---" lines: nothing, one YAML document, or any number of JSON ones.
func decode(section []byte) (values []any, err error) {
	// The decoder below reports bad syntax, but lets the last of two keys win, and stops after one YAML document.
	var tree yamlv3.Node
	trees, more := yamlv3.NewDecoder(bytes.NewReader(section)), false
	if trees.Decode(&tree) == nil {
		more = !errors.Is(trees.Decode(new(yamlv3.Node)), io.EOF)
		if err := checkKeys(&tree, nil); err != nil {
			return nil, err
		}
	}
	for decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(section), len(section)); ; {
		var raw json.RawMessage
		switch err := decoder.Decode(&raw); {
		case errors.Is(err, io.EOF) && more && len(values) < 2:
			return nil, errors.New(`text follows the document's end; separate documents with "---", and end lines with LF or CRLF`)
		case errors.Is(err, io.EOF):
			return values, nil
		case err != nil:
			return values, err
		case len(raw) == 0:
			continue
		}
		var value any
		if err := unmarshal(raw, &value); err != nil {
			return values, err
		}
		if value != nil {
			values = append(values, value)
		}
	}
}

func unmarshal(text []byte, into any) error {
	problems, err := strictjson.UnmarshalStrict(text, into)
	return errors.Join(append(problems, err)...)
}

func checkKeys(node *yamlv3.Node, path *field.Path) error {
	seen := sets.New[string]()
	for i, child := range node.Content {
		at := path
		switch {
		case node.Kind == yamlv3.SequenceNode:
			at = path.Index(i)
		case node.Kind == yamlv3.MappingNode && i%2 == 1:
			key := node.Content[i-1]
			if key.Kind == yamlv3.MappingNode {
				return fmt.Errorf("line %d: a key cannot be a mapping; put quotes around a value that begins with {{", key.Line)
			}
			at = path.Child(key.Value)
			if seen.Has(key.Value) && key.Value != "<<" {
				return fmt.Errorf("line %d: duplicate field %q", key.Line, at)
			}
			seen.Insert(key.Value)
		}
		if err := checkKeys(child, at); err != nil {
			return err
		}
	}
	return nil
}

// quotation finds where a parser's message repeats the file, which may be a Secret.
var quotation = regexp.MustCompile("(?s)(unknown anchor) '.*'|(cannot decode \\S+) `.*`|(document separator|map key)[: ].*")

func withoutValues(err error) error {
	return errors.New(quotation.ReplaceAllString(err.Error(), "$1$2$3"))
}

func appendObjects(documents []Document, value any, origin string) ([]Document, error) {
	fields, isObject := value.(map[string]any)
	object := &unstructured.Unstructured{Object: fields}
	items, isList := value.([]any)
	if _, has := fields["items"]; has && strings.HasSuffix(object.GetKind(), "List") {
		items, isList = fields["items"].([]any)
		isList = isList || fields["items"] == nil
	}
	if !isList {
		if !isObject || object.GetAPIVersion() == "" || object.GetKind() == "" {
			return nil, fmt.Errorf("%s: not a Kubernetes object: it needs an apiVersion and a kind", origin)
		}
		if _, err := schema.ParseGroupVersion(object.GetAPIVersion()); err != nil {
			return nil, fmt.Errorf("%s: apiVersion: %w", origin, err)
		}
		return append(documents, Document{object, origin}), nil
	}
	for i, item := range items {
		// The API server leaves the type off the items of a PodList.
		if fields, ok := item.(map[string]any); ok && fields["kind"] == nil && fields["apiVersion"] == nil {
			fields["apiVersion"], fields["kind"] = object.GetAPIVersion(), strings.TrimSuffix(object.GetKind(), "List")
		}
		var err error
		documents, err = appendObjects(documents, item, fmt.Sprintf("%s, item %d", origin, i+1))
		if err != nil {
			return nil, err
		}
	}
	return documents, nil
}
