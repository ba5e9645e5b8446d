package decode

import (
	"encoding/json"
	"errors"

	strictjson "sigs.k8s.io/json"
)

// UnknownFields decodes an object into a Go value, and returns the paths of the fields that its type lacks. It finds none in
// an object that does not decode.
func UnknownFields(fields map[string]any, into any) (paths []string) {
	data, _ := json.Marshal(fields) // it holds only JSON values
	unknown, _ := strictjson.UnmarshalStrict(data, into, strictjson.DisallowUnknownFields)
	for _, err := range unknown {
		if field, ok := errors.AsType[strictjson.FieldError](err); ok {
			paths = append(paths, field.FieldPath())
		}
	}
	return paths
}
