package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/kubernetes/scheme"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/uses"
)

// This file has the entries of spec.generate that need no CEL: object and copy.

func (c *compiler) object(to outlet, raw []byte) (step, error) {
	object, err := parseObject(raw)
	if err != nil {
		return step{}, fmt.Errorf("%s: %w", to.path, err)
	}
	c.addWords(object.Object)
	return step{outlet: to, object: object.Object}, nil
}

func parseObject(raw []byte) (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	switch {
	case json.Unmarshal(raw, &object.Object) != nil, object.GetAPIVersion() == "", object.GetKind() == "":
		return nil, errors.New("needs an apiVersion and a kind")
	case object.IsList():
		return nil, errors.New("is a list; give each object an entry of its own")
	case object.GetName() == "" && !isNamespaceObject(object):
		return nil, errors.New("needs metadata.name, as a string")
	}
	return object, nil
}

func isNamespaceObject(object *unstructured.Unstructured) bool {
	return object.GetAPIVersion() == "v1" && object.GetKind() == "Namespace"
}

// addWords notes an object's keys and values as literals of the policy.
func (c *compiler) addWords(value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			c.words.Insert(key)
			c.addWords(inner)
		}
	case []any:
		for _, inner := range value {
			c.addWords(inner)
		}
	default:
		c.words.Insert(fmt.Sprint(value))
	}
}

func (c *compiler) copy(path string, wanted v1.Copy) (step, error) {
	wanted.APIVersion = cmp.Or(wanted.APIVersion, builtInAPIVersion(wanted.Kind))
	err := metavalidation.ValidateLabels(wanted.Labels, field.NewPath(path+".labels")).ToAggregate()
	switch {
	case err != nil:
		return step{}, err
	case c.isNamespaced:
		return step{}, fmt.Errorf("%s: %w", path, errNoHub)
	case (wanted.Name == "") == (len(wanted.Labels) == 0):
		return step{}, fmt.Errorf("%s: set either name or labels", path)
	case wanted.APIVersion == "":
		return step{}, fmt.Errorf("%s.kind: %q is no built-in kind; correct it, or set apiVersion", path, wanted.Kind)
	case len(content.IsPathSegmentName(wanted.Name)) > 0:
		return step{}, fmt.Errorf("%s.name: %q is not a valid name; the source's namespace has a field of its own", path, wanted.Name)
	}
	c.words.Insert(wanted.APIVersion, wanted.Kind, wanted.Name, wanted.Namespace, wanted.ToNamespace, labels.Set(wanted.Labels).String())
	return step{outlet: outlet{path, whole}, copy: &wanted}, nil
}

// builtInAPIVersion returns the latest stable version of a built-in kind, or "". The core group comes before any other.
func builtInAPIVersion(kind string) string {
	var found []schema.GroupVersion
	for known := range scheme.Scheme.AllKnownTypes() {
		if isStable := strings.Trim(known.Version, "0123456789") == "v"; isStable && known.Kind == kind {
			found = append(found, known.GroupVersion())
		}
	}
	if len(found) == 0 {
		return ""
	}
	return slices.MinFunc(found, func(a, b schema.GroupVersion) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), version.CompareKubeAwareVersionStrings(b.Version, a.Version))
	}).String()
}

// CheckCopies fails if a spec copies from another namespace than some. An evaluation would fail for that too, but only once a trigger matches.
func CheckCopies(spec *v1.PolicySpec, sourceNamespaces []string) error {
	for i, g := range spec.Generate {
		if g.Copy != nil && g.Copy.Namespace != "" && !slices.Contains(sourceNamespaces, g.Copy.Namespace) {
			return fmt.Errorf("spec.generate[%d].copy.namespace: %q is not among the hub's --source-namespaces (%s)",
				i, g.Copy.Namespace, strings.Join(sourceNamespaces, ", "))
		}
	}
	return nil
}

// kindOfShortForm returns what an entry with an object or a copy makes.
func kindOfShortForm(g v1.Generation, survey *uses.Survey) (uses.Kinds, error) {
	if g.Copy != nil {
		return uses.Kinds{{APIVersion: cmp.Or(g.Copy.APIVersion, builtInAPIVersion(g.Copy.Kind)), Kind: g.Copy.Kind}}, nil
	}
	object, err := parseObject(g.Object.Raw)
	if err != nil {
		return nil, err
	}
	return survey.OfOutline(object.Object), nil
}

// collectObject takes a Namespace that has no name for the trigger's.
func (e *evaluation) collectObject(s step) error {
	fields, err := e.outputBudget.Copy(s.object)
	if err != nil {
		return err
	}
	object := &unstructured.Unstructured{Object: fields.(map[string]any)}
	if object.GetName() == "" {
		object.SetName(e.triggerNamespace())
	}
	namespace, _, err := unstructured.NestedString(object.Object, "metadata", "namespace")
	if err != nil { // It would quote the value.
		return errors.New("metadata.namespace must be a string")
	}
	return e.collect(s.outlet, cmp.Or(namespace, e.triggerNamespace()), object.Object)
}

func (e *evaluation) collectCopies(s step) error {
	version, err := e.parseAPIVersion(s.copy.APIVersion)
	if err != nil {
		return err
	}
	resource, err := e.resolve(version.WithKind(s.copy.Kind))
	if err != nil {
		return err
	}
	read := Read{Hub: true, Resource: resource.GroupVersionResource, Name: s.copy.Name, Selector: labels.Set(s.copy.Labels).String()}
	if resource.Namespaced {
		read.Namespace = cmp.Or(s.copy.Namespace, cmp.Or(e.in.SourceNamespaces...))
		if read.Namespace == "" {
			return errors.New("the hub has no --source-namespaces")
		}
	}
	found, err := e.read(read)
	if err != nil {
		return err
	}
	sources, err := e.copyObject(found)
	if err != nil {
		return err
	}
	return e.collect(s.outlet, cmp.Or(s.copy.ToNamespace, e.triggerNamespace()), sources)
}
