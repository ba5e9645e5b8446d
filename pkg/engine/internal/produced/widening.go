package produced

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// CheckNulls refuses a null that Normalize would drop where an absent field means "all": as all that a label selector
// has, in a NetworkPolicy's rule, and as a role's resourceNames. Its error names only keys, through show.
func CheckNulls(object *unstructured.Unstructured, show func(string) string) error {
	spec, _ := object.Object["spec"].(map[string]any)
	kind := object.GroupVersionKind().GroupKind().String()
	if kind == networkPolicy && spec["ingress"] == nil && spec["egress"] == nil {
		return nil // it allows nothing, whatever it selects
	}
	var fields []string
	eachNull(object.Object, nil, func(steps []any, parent map[string]any) {
		if steps[0] != "status" && widens(kind, steps, parent) {
			fields = append(fields, describe(steps, show))
		}
	})
	if len(fields) == 0 {
		return nil
	}
	return fmt.Errorf("%s is null, and without it the selector or rule would be wider; give it a value, or leave it out if that is meant", slices.Min(fields))
}

const networkPolicy = "NetworkPolicy.networking.k8s.io"

func widens(kind string, steps []any, parent map[string]any) bool {
	key := steps[len(steps)-1]
	switch {
	case key == "matchLabels" || key == "matchExpressions":
		labels, _ := parent["matchLabels"].(map[string]any)
		expressions, _ := parent["matchExpressions"].([]any)
		return len(labels)+len(expressions) == 0
	case kind == networkPolicy:
		return len(steps) > 2 && (steps[1] == "ingress" || steps[1] == "egress")
	}
	return key == "resourceNames" && strings.HasSuffix(kind, ".rbac.authorization.k8s.io")
}

// eachNull visits the nulls in a value. Their steps are keys and indexes, and parent is nil for an element of a list.
func eachNull(value any, steps []any, visit func(steps []any, parent map[string]any)) {
	parent, _ := value.(map[string]any)
	enter := func(step, inner any) {
		switch inner.(type) {
		case nil:
			visit(append(steps, step), parent)
		case map[string]any, []any:
			eachNull(inner, append(steps, step), visit)
		}
	}
	for key, field := range parent {
		enter(key, field)
	}
	elements, _ := value.([]any)
	for i, element := range elements {
		enter(i, element)
	}
}

func describe(steps []any, show func(string) string) string {
	var text strings.Builder
	for _, step := range steps {
		if key, isKey := step.(string); isKey {
			text.WriteString("." + show(key))
		} else {
			fmt.Fprintf(&text, "[%d]", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}
