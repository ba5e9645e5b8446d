package engine

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/kube/mapvalues"
)

// MapValues is the type of a map's values. Its zero value says that no schema tells.
type MapValues = mapvalues.Type

// fillNulls gives each null in a map of strings or quantities the empty value. Without its key a selector would be wider,
// and a quota would be lifted. The API server does the same for a built-in kind, but would drop a custom kind's key; and
// an object that is sent as it will be stored compares equal afterwards.
func (e *evaluation) fillNulls(object *unstructured.Unstructured) error {
	for key, value := range object.Object {
		if key == "status" {
			continue
		}
		if err := e.fillNullsIn(object, []string{key}, value); err != nil {
			return err
		}
	}
	return nil
}

func (e *evaluation) fillNullsIn(object *unstructured.Unstructured, fields []string, value any) error {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			if err := e.fillNullsIn(object, fields, element); err != nil {
				return err
			}
		}
	case map[string]any:
		hasNull := false
		for key, element := range value {
			switch element.(type) {
			case nil:
				hasNull = true
			case []any, map[string]any:
				if err := e.fillNullsIn(object, append(slices.Clip(fields), key), element); err != nil {
					return err
				}
			}
		}
		if hasNull {
			return e.fillMap(object.GroupVersionKind(), fields, value)
		}
	}
	return nil
}

func (e *evaluation) fillMap(kind schema.GroupVersionKind, fields []string, values map[string]any) error {
	held, err := e.mapValues(kind, fields)
	for key, value := range values {
		if value == nil {
			values[key] = held.Empty()
		}
	}
	return err
}

func (e *evaluation) mapValues(kind schema.GroupVersionKind, fields []string) (MapValues, error) {
	held := mapvalues.OfBuiltIn(kind, fields)
	_, malformed := e.parseAPIVersion(kind.GroupVersion().String()) // that is reported when the object is placed
	if held == mapvalues.Undescribed && fields[0] != "metadata" && malformed == nil {
		var err error
		held, err = e.in.Reader.MapValues(e.ctx, kind, fields)
		if err != nil {
			return held, e.failedOutside(e.censor(err, kind.Group, kind.Version))
		}
	}
	if held == mapvalues.Undescribed {
		return mapvalues.ByConvention(fields[len(fields)-1]), nil
	}
	return held, nil
}
