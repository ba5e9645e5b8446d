package downstream

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// shortfall is what a stored object does not hold of what is declared. What the API server only normalises is none,
// and nor is anything that was added.
type shortfall struct {
	// fields are the paths to report.
	fields []string
	// marks counts the missing marks.
	marks int
	// values counts the other missing values, with the empty ones that may only have been omitted.
	values int
}

// isLessThan is a strict order, so writes that each lessen a shortfall come to an end.
func (s shortfall) isLessThan(other shortfall) bool {
	if s.marks != other.marks {
		return s.marks < other.marks
	}
	return s.values < other.values
}

func (s *shortfall) add(other shortfall) {
	s.fields = append(s.fields, other.fields...)
	s.values += other.values
}

// shortfall compares a stored object with the wanted one. unknown holds the paths that the API server has warned of.
func (r Rules) shortfall(wanted *Wanted, stored *unstructured.Unstructured, unknown sets.Set[string]) shortfall {
	if Content(stored, &wanted.Marks) == wanted.Content {
		return shortfall{}
	}
	marks := missingMarks(wanted, stored)
	found := shortfall{fields: marks, marks: len(marks)}
	c := &comparison{
		skipped: slices.Concat(notCompared, setByServer[kindOf(wanted.Object)], inapplicable(wanted.Object), r.others(wanted)),
		unknown: unknown,
	}
	found.add(c.fields(place{shape: shapeOf(wanted.Object)}, wanted.Object.Object, stored.Object))
	return found
}

// missingMarks returns the paths of the marks that a stored object lacks, or has with another value.
func missingMarks(wanted *Wanted, stored *unstructured.Unstructured) (fields []string) {
	declared, labels := stringMap(wanted.Object, "labels"), stringMap(stored, "labels")
	for _, key := range markLabels {
		if declared[key] != nil && labels[key] != declared[key] {
			fields = append(fields, "metadata.labels."+key)
		}
	}
	for _, key := range []string{v1.AnnotationOwner, v1.AnnotationProtection} {
		if value := stringMap(wanted.Object, "annotations")[key]; value != nil && stringMap(stored, "annotations")[key] != value {
			fields = append(fields, "metadata.annotations."+key)
		}
	}
	return fields
}

// notCompared is an object's identity, and the marks, which ignoreFields cannot cover.
var notCompared = func() []path {
	paths := parsePaths("/apiVersion", "/kind", "/metadata/name", "/metadata/namespace")
	for _, key := range markLabels {
		paths = append(paths, path{"metadata", "labels", key})
	}
	for _, key := range markAnnotations {
		paths = append(paths, path{"metadata", "annotations", key})
	}
	return paths
}()

// setByServer is what the API server itself overwrites or clears, and a clone brings along from its source.
var setByServer = map[string][]path{
	"Namespace":      parsePaths("/metadata/labels/kubernetes.io~1metadata.name"),
	"DaemonSet.apps": parsePaths("/metadata/annotations/deprecated.daemonset.template.generation"),
	"ServiceAccount": parsePaths("/secrets/*/apiVersion", "/secrets/*/kind", "/secrets/*/namespace", "/secrets/*/uid"),
}

// inapplicable is what the API server clears because it means nothing beside another field.
func inapplicable(desired *unstructured.Unstructured) (paths []path) {
	if kindOf(desired) != "Service" {
		return nil
	}
	spec, _ := desired.Object["spec"].(map[string]any)
	if spec["sessionAffinity"] != "ClientIP" {
		paths = append(paths, path{"spec", "sessionAffinityConfig"})
	}
	if spec["type"] == "ExternalName" {
		paths = append(paths, path{"spec", "internalTrafficPolicy"})
	}
	return paths
}

// place is where a value lies in the wanted object.
type place struct {
	// steps are keys, which are strings, and indexes, which are ints.
	steps []any
	shape shape
}

func (p place) field(key string) place {
	if len(p.steps) == 0 && key == "metadata" {
		return place{[]any{key}, metadataShape}
	}
	return place{append(slices.Clip(p.steps), key), p.shape.field(key)}
}

func (p place) element(index int) place {
	return place{append(slices.Clip(p.steps), index), p.shape.element()}
}

// String writes a path as the API server does in its warnings.
func (p place) String() string {
	var text strings.Builder
	for _, step := range p.steps {
		switch step := step.(type) {
		case string:
			text.WriteString("." + step)
		case int:
			text.WriteString("[" + strconv.Itoa(step) + "]")
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

func (p place) isAt(other path) bool {
	return slices.EqualFunc(p.steps, other, func(step any, otherStep string) bool {
		if index, inList := step.(int); inList {
			return selects(otherStep, index)
		}
		return step == otherStep
	})
}

// comparison walks a declared value beside the stored one.
type comparison struct {
	skipped []path
	unknown sets.Set[string]
	// work counts the values that have been looked at.
	work int
}

func (c *comparison) value(at place, declared, stored any) shortfall {
	c.work++
	if declared == nil || slices.ContainsFunc(c.skipped, at.isAt) {
		return shortfall{}
	}
	if stored == nil {
		return c.absent(at, declared)
	}
	switch declared := declared.(type) {
	case map[string]any:
		fields, _ := stored.(map[string]any)
		return c.fields(at, declared, fields)
	case []any:
		elements, _ := stored.([]any)
		return c.elements(at, declared, elements)
	}
	if at.shape.isSameValue(declared, stored) || at.shape.mayBeDefaulted(declared) {
		return shortfall{}
	}
	return shortfall{fields: []string{at.String()}, values: 1}
}

// absent judges a declared value of which nothing is stored.
func (c *comparison) absent(at place, declared any) shortfall {
	var inner shortfall
	matters := at.shape.keepsEmpty()
	switch declared := declared.(type) {
	case map[string]any:
		inner = c.fields(at, declared, nil)
	case []any:
		inner = c.elements(at, declared, nil)
	default:
		matters = matters || !isZero(declared)
	}
	inner.values++
	if len(inner.fields) == 0 && (matters || c.unknown.Has(at.String())) {
		inner.fields = []string{at.String()}
	}
	return inner
}

func (c *comparison) fields(at place, declared, stored map[string]any) (found shortfall) {
	for _, key := range slices.Sorted(maps.Keys(declared)) {
		value, present := stored[key]
		if present && value == nil && isZero(declared[key]) {
			continue // empty bytes may come back as null
		}
		found.add(c.value(at.field(key), declared[key], value))
	}
	return found
}
