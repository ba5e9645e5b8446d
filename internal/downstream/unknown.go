package downstream

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/kube/decode"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// UnknownFieldError says that an object or a patch is not written, because it has fields that its kind lacks. Without
// them it could mean something else: a NetworkPolicy's rule whose "from" is misspelt allows all traffic.
type UnknownFieldError struct {
	Key    Key
	Fields []string
	// Taint is the object's.
	Taint *engine.Taint
}

// Error names a field only if no step of its path can be a Secret's value.
func (e *UnknownFieldError) Error() string {
	var names []string
	for _, field := range e.Fields {
		steps := strings.Split(subscripts.ReplaceAllString(field, ""), ".")
		if slices.ContainsFunc(steps, func(step string) bool { return !e.Taint.Spares(step) }) {
			names = append(names, "(withheld: its name may hold a Secret's value)")
		} else {
			names = append(names, fmt.Sprintf("%q", field))
		}
	}
	return fmt.Sprintf("%s is not written: unknown field %s; check its spelling in the policy, or upgrade the member or its CRD",
		e.Key, nameFields(names, false))
}

// ExplainUnknown returns an UnknownFieldError if that is why a write was refused, and otherwise the write's own error.
func ExplainUnknown(err error, key Key, taint *engine.Taint) error {
	if fields := request.UnknownFields(err); len(fields) > 0 {
		return &UnknownFieldError{Key: key, Fields: fields, Taint: taint}
	}
	return err
}

func hasUnknownFields(err error) bool { return len(request.UnknownFields(err)) > 0 }

// MayBeOutdated reports whether a write is worth a second try with the object read anew. An unknown field may be the cached
// object's own, from before its CRD lost it.
func MayBeOutdated(err error, cached *unstructured.Unstructured, tries int) bool {
	return tries == 1 && cached != nil && hasUnknownFields(err)
}

// UnknownMetadata returns the paths of what no object's metadata can have. An update sends the live object's metadata,
// so the API server would never see them.
func UnknownMetadata(object *unstructured.Unstructured) []string {
	metadata, _ := object.Object["metadata"].(map[string]any)
	for key := range metadata {
		if !slices.Contains([]string{"name", "namespace", "labels", "annotations", "finalizers"}, key) {
			return decode.UnknownFields(map[string]any{"metadata": metadata}, &metav1.PartialObjectMetadata{})
		}
	}
	return nil
}
