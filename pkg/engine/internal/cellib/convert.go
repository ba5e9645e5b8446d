package cellib

import (
	"errors"
	"fmt"
	"math"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

func conversions() []cel.EnvOption {
	list := cel.ListType(cel.DynType)
	zipArgs := []*cel.Type{list, list, cel.StringType, cel.StringType}
	zip := cel.FunctionBinding(func(args ...ref.Val) ref.Val { return adapt(listObjToMap(args[0], args[1], args[2], args[3])) })
	return []cel.EnvOption{
		binary("math.round", []*cel.Type{cel.DoubleType, cel.IntType}, cel.DoubleType, round),
		binary("time.truncate", []*cel.Type{cel.TimestampType, cel.DurationType}, cel.TimestampType,
			func(t types.Timestamp, d types.Duration) any { return t.Truncate(d.Duration) }),
		unary("time.toCron", cel.TimestampType, cel.StringType, toCron),
		function("listObjToMap", zipArgs, cel.MapType(cel.StringType, cel.DynType), zip),
		function("transform.listObjToMap", zipArgs, cel.MapType(cel.StringType, cel.DynType), zip),
	}
}

func round(x types.Double, decimals types.Int) any {
	scale := math.Pow(10, math.Abs(float64(decimals)))
	if decimals < 0 {
		if math.IsInf(scale, 0) {
			return 0.0
		}
		return math.Round(float64(x)/scale) * scale
	}
	if scaled := float64(x) * scale; !math.IsInf(scaled, 0) && !math.IsNaN(scaled) {
		return math.Round(scaled) / scale
	}
	return x
}

func toCron(timestamp types.Timestamp) (any, error) {
	t := timestamp.UTC()
	return fmt.Sprintf("%d %d %d %d %d", t.Minute(), t.Hour(), t.Day(), t.Month(), t.Weekday()), nil
}

func listObjToMap(first, second, keyField, valueField ref.Val) (any, error) {
	keys, okKeys := first.(traits.Lister)
	values, okValues := second.(traits.Lister)
	if !okKeys || !okValues || keys.Size() != values.Size() {
		return nil, errors.New("want two lists of the same length")
	}
	out := map[ref.Val]ref.Val{}
	for k, v := keys.Iterator(), values.Iterator(); k.HasNext() == types.True; {
		keyHolder, okKey := k.Next().(traits.Mapper)
		valueHolder, okValue := v.Next().(traits.Mapper)
		if !okKey || !okValue {
			return nil, errors.New("an element is not a map")
		}
		key, ok := keyHolder.Get(keyField).(types.String)
		if !ok {
			return nil, errors.New("a key is missing or not a string")
		}
		out[key] = types.NullValue
		if value, found := valueHolder.Find(valueField); found {
			out[key] = value
		}
	}
	return out, nil
}
