// Package decode reads and writes the JSON of API objects, which is much of what the hub spends its time on.
package decode

import (
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	kubejson "k8s.io/apimachinery/pkg/util/json"
)

// AsStock has the JSON library admit and write what apimachinery's does.
var AsStock = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.FormatNilMapAsNull(true), json.FormatNilSliceAsNull(true))

// Encode writes what apimachinery's encoder would, only sooner, and with the keys in no order.
func Encode(fields map[string]any) ([]byte, error) { return json.Marshal(fields, AsStock) }

// Object returns what apimachinery's decoder would for a document that an API server wrote, only sooner.
func Object(data []byte) (fields map[string]any, err error) {
	var quick any
	if json.Unmarshal(data, &quick) == nil {
		exact := true
		if fields, ok := withIntegers(quick, &exact).(map[string]any); ok && exact {
			return fields, nil
		}
	}
	err = kubejson.Unmarshal(data, &fields)
	return fields, err
}

// withIntegers makes each whole number an int64. It clears exact if one is too large to have survived as a float64.
func withIntegers(value any, exact *bool) any {
	switch v := value.(type) {
	case map[string]any:
		for key, element := range v {
			if whole, ok := withIntegers(element, exact).(int64); ok {
				v[key] = whole
			}
		}
	case []any:
		for i := range v {
			v[i] = withIntegers(v[i], exact)
		}
	case float64:
		*exact = *exact && math.Abs(v) < 1<<53
		if v == math.Trunc(v) {
			return int64(v)
		}
	}
	return value
}
