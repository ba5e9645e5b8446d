package policytest

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/manifest"
)

// expectation is one file of objects. Together, the cases that name it must generate just those.
type expectation struct {
	path  string
	cases []generating
	// isIncomplete is true if a case that names it has failed, and so may lack its objects.
	isIncomplete bool
}

type generating struct {
	*Case
	objects []*unstructured.Unstructured
}

func (e *expectation) add(c *Case, objects []*unstructured.Unstructured) {
	e.cases = append(e.cases, generating{c, objects})
}

func (e *expectation) judge() {
	if len(e.cases) == 0 {
		return
	}
	for i, faults := range e.faults() {
		if len(faults) > 0 {
			e.cases[i].fail(strings.Join(faults, "\n"))
		}
	}
}

// faults returns what is wrong with each case. An object that none generates counts against the last.
func (e *expectation) faults() [][]string {
	faults := make([][]string, len(e.cases))
	documents, err := manifest.Read([]string{e.path}, nil)
	if err != nil {
		return slices.Repeat([][]string{{err.Error()}}, len(e.cases))
	}
	expected, last := map[identity]manifest.Document{}, len(e.cases)-1
	for _, d := range documents {
		if earlier, found := expected[identityOf(d.Object)]; found {
			faults[last] = append(faults[last], fmt.Sprintf("%s: %s is already in %s", d.Origin, nameOf(d.Object), earlier.Origin))
		}
		expected[identityOf(d.Object)] = d
	}
	generated := sets.New[identity]()
	for i, c := range e.cases {
		for _, object := range c.objects {
			generated.Insert(identityOf(object))
			if wanted, found := expected[identityOf(object)]; !found {
				faults[i] = append(faults[i], fmt.Sprintf("%s is generated, and is not in %s\n%s", nameOf(object), e.path, diff(nil, object)))
			} else if difference := diff(wanted.Object, object); difference != "" {
				faults[i] = append(faults[i], fmt.Sprintf("%s is not as in %s\n%s", nameOf(object), wanted.Origin, difference))
			}
		}
	}
	for _, d := range documents {
		if !generated.Has(identityOf(d.Object)) && !e.isIncomplete {
			faults[last] = append(faults[last], fmt.Sprintf("%s is not generated, and is in %s", nameOf(d.Object), d.Origin))
		}
	}
	return faults
}

// update writes the file, unless it is right, and reports whether it has. It leaves one that the test also reads for
// something else, or of which some objects are not known.
func (e *expectation) update(inputs sets.Set[string]) bool {
	if e.isIncomplete || inputs.Has(e.path) || len(slices.Concat(e.faults()...)) == 0 {
		return false
	}
	var documents [][]byte
	written := sets.New[identity]()
	for _, c := range e.cases {
		for _, object := range c.objects {
			if text, _ := yaml.Marshal(object.Object); !written.Has(identityOf(object)) { // It holds only what JSON can.
				documents = append(documents, text)
			}
			written.Insert(identityOf(object))
		}
	}
	err := cmp.Or(os.MkdirAll(filepath.Dir(e.path), 0o755), os.WriteFile(e.path, bytes.Join(documents, []byte("---\n")), 0o644))
	if err != nil {
		e.cases[0].fail(err.Error())
	}
	return err == nil
}

// diff returns "" if two objects count as equal. The expected one may be nil.
func diff(expected, generated *unstructured.Unstructured) string {
	return strings.TrimSpace(udiff.Unified("expected", "generated", textToCompare(expected), textToCompare(generated)))
}

func textToCompare(object *unstructured.Unstructured) string {
	if object == nil {
		return ""
	}
	object = object.DeepCopy()
	if object.GetNamespace() == defaultNamespace {
		object.SetNamespace("")
	}
	if object.GetAPIVersion() == "v1" && object.GetKind() == "Secret" {
		_ = manifest.StoreAsSecret(object) // One that is malformed then differs.
	}
	found, _, _ := unstructured.NestedFieldNoCopy(object.Object, "metadata", "labels")
	labels, _ := found.(map[string]any)
	// The hub sets managed-by itself, whatever a policy says.
	maps.DeleteFunc(labels, func(key string, _ any) bool {
		return strings.HasPrefix(key, "generate.kyverno.io/") || key == v1.LabelManagedBy
	})
	text, _ := yaml.Marshal(withoutEmpty(object.Object, false)) // It holds only what JSON can.
	return string(text)
}

// withoutEmpty leaves out nulls, and empty maps and lists, where they mean nothing. They do as elements of a list, such as
// the rule that allows all, and as a selector within one, such as that of all namespaces.
func withoutEmpty(value any, inList bool) any {
	switch value := value.(type) {
	case []any:
		for i, element := range value {
			value[i] = withoutEmpty(element, true)
		}
	case map[string]any:
		maps.DeleteFunc(value, func(key string, inner any) bool {
			switch inner := withoutEmpty(inner, inList).(type) {
			case []any:
				return len(inner) == 0
			case map[string]any:
				return len(inner) == 0 && (!inList || !strings.HasSuffix(key, "Selector"))
			}
			return inner == nil
		})
	}
	return value
}
