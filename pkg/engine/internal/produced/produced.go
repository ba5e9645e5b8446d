// Package produced turns a policy's output into an object that is fit to write.
package produced

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/plain"
)

var (
	keptMetadata = []string{"name", "namespace", "labels", "annotations", "finalizers", "ownerReferences"}
	// droppedMetadata is for the API server to set. Any other key is a mistake, and stays so that it is reported.
	droppedMetadata = []string{
		"generateName", "selfLink", "uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
		"deletionGracePeriodSeconds", "managedFields",
	}
	// ownershipMarks are for the hub to set, and a policy must not forge or inherit them.
	ownershipMarks = marks{"fleetgen.io/*", "generate.kyverno.io/*", v1.AnnotationRequesterPrefix + "*"}
)

// IsSecret reports whether an object is a core Secret.
func IsSecret(object *unstructured.Unstructured) bool {
	return object.GetKind() == "Secret" && object.GetAPIVersion() == "v1"
}

// Normalize checks an object's form, and drops what a policy cannot set. Its errors quote only keys, through quote.
func Normalize(object *unstructured.Unstructured, quote func(string) string) error {
	dropNulls(object.Object)
	metadata, _ := object.Object["metadata"].(map[string]any)
	if err := checkIdentity(object.Object, metadata); err != nil {
		return err
	}
	maps.DeleteFunc(metadata, func(key string, _ any) bool { return slices.Contains(droppedMetadata, key) })
	for _, field := range []string{"labels", "annotations"} {
		if err := checkStrings(metadata[field], "metadata."+field, quote); err != nil {
			return err
		}
	}
	if err := checkLists(metadata); err != nil {
		return err
	}
	ownershipMarks.dropFrom(metadata)
	if IsSecret(object) {
		return foldStringData(object.Object, quote)
	}
	return nil
}

// TakeStatus removes an object's status and returns it. For an empty one, such as kubectl prints, it returns nil.
func TakeStatus(object *unstructured.Unstructured) any {
	status := object.Object["status"]
	delete(object.Object, "status")
	if fields, isMap := status.(map[string]any); isMap && len(fields) == 0 {
		return nil
	}
	return status
}

func dropNulls(value any) {
	switch v := value.(type) {
	case map[string]any:
		for key, field := range v {
			if field == nil {
				delete(v, key)
			}
			dropNulls(field)
		}
	case []any:
		for _, element := range v {
			dropNulls(element)
		}
	}
}

func checkIdentity(object, metadata map[string]any) error {
	if name := metadata["name"]; (name == nil || name == "") && metadata["generateName"] != nil {
		return errors.New("metadata.generateName is not supported, because each evaluation would make another object; " +
			"set metadata.name, with random() if it must be unique")
	}
	for _, field := range []struct {
		path  string
		value any
	}{{"apiVersion", object["apiVersion"]}, {"kind", object["kind"]}, {"metadata.name", metadata["name"]}} {
		if field.value == nil || field.value == "" {
			return fmt.Errorf("%s is missing", field.path)
		}
		if _, ok := field.value.(string); !ok {
			return fmt.Errorf("%s must be a string, not %s", field.path, plain.TypeName(field.value))
		}
	}
	return nil
}

// checkStrings checks that a value is absent or a map of strings.
func checkStrings(value any, path string, quote func(string) string) error {
	fields, ok := value.(map[string]any)
	if !ok && value != nil {
		return fmt.Errorf("%s must be a map, not %s", path, plain.TypeName(value))
	}
	var wrong []string
	for key, field := range fields {
		if _, ok := field.(string); !ok {
			wrong = append(wrong, key)
		}
	}
	if len(wrong) == 0 {
		return nil
	}
	key := slices.Min(wrong)
	return fmt.Errorf("%s[%s] must be a string, not %s; quote it or use string()", path, quote(key), plain.TypeName(fields[key]))
}

func checkLists(metadata map[string]any) error {
	if !isListOf[string](metadata["finalizers"]) {
		return errors.New("metadata.finalizers must be a list of strings")
	}
	if !isListOf[map[string]any](metadata["ownerReferences"]) {
		return errors.New("metadata.ownerReferences must be a list of maps")
	}
	return nil
}

// isListOf reports whether a value is absent or a list of T.
func isListOf[T any](value any) bool {
	list, ok := value.([]any)
	return value == nil || ok && !slices.ContainsFunc(list, func(element any) bool {
		_, ok := element.(T)
		return !ok
	})
}

// foldStringData does what the API server would, so that the Secret compares equal to the stored one.
func foldStringData(secret map[string]any, quote func(string) string) error {
	for _, field := range []string{"data", "stringData"} {
		if err := checkStrings(secret[field], field, quote); err != nil {
			return err
		}
	}
	texts, _ := secret["stringData"].(map[string]any)
	delete(secret, "stringData")
	if len(texts) == 0 {
		return nil
	}
	data, ok := secret["data"].(map[string]any)
	if !ok {
		data = map[string]any{}
		secret["data"] = data
	}
	for key, value := range texts {
		text, _ := value.(string)
		data[key] = base64.StdEncoding.EncodeToString([]byte(text))
	}
	return nil
}

// marks are keys of labels and annotations. A final * stands for any text.
type marks []string

func (m marks) has(key string) bool {
	return slices.ContainsFunc(m, func(mark string) bool {
		prefix, wild := strings.CutSuffix(mark, "*")
		return key == mark || wild && strings.HasPrefix(key, prefix)
	})
}

func (m marks) dropFrom(metadata map[string]any) { dropKeys(metadata, m.has) }

// dropKeys removes labels and annotations.
func dropKeys(metadata map[string]any, unwanted func(key string) bool) {
	for _, field := range []string{"labels", "annotations"} {
		keys, _ := metadata[field].(map[string]any)
		maps.DeleteFunc(keys, func(key string, _ any) bool { return unwanted(key) })
		if len(keys) == 0 {
			delete(metadata, field)
		}
	}
}
