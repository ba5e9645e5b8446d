// Package plain makes plain JSON values, as unstructured objects hold them, and bounds their size. CEL values and YAML
// aliases share structure, so a small input can stand for an enormous tree.
package plain

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// ErrTooLarge says that a Budget is spent.
var ErrTooLarge = errors.New("the value is too large")

// Each value and key counts overhead besides its text, and a map more, so that a budget also bounds memory.
const (
	overhead    = 8
	mapOverhead = 64
)

// Budget is the number of bytes that may still be produced.
type Budget int64

func (b *Budget) spend(text int) error {
	*b -= Budget(text + overhead)
	if *b < 0 {
		return ErrTooLarge
	}
	return nil
}

// Copy returns a CEL value or a JSON value as a new tree of nil, bool, int64, float64, string, []any and
// map[string]any. Its errors never quote the value.
func (b *Budget) Copy(value any) (any, error) {
	switch v := value.(type) {
	case nil, bool, int64:
		return v, b.spend(0)
	case string:
		return value, b.spend(len(v))
	case float64:
		return b.number(v)
	case []any:
		return b.list(len(v), func(i int) any { return v[i] })
	case map[string]any:
		return b.object(v)
	case ref.Val:
		return b.fromCEL(v)
	}
	return b.fromCEL(types.DefaultTypeAdapter.NativeToValue(value))
}

func (b *Budget) fromCEL(value ref.Val) (any, error) {
	switch v := value.(type) {
	case types.Null:
		return b.Copy(nil)
	case types.Bool, types.Int, types.Double, types.String:
		return b.Copy(v.Value())
	case types.Uint:
		if v > math.MaxInt64 {
			return nil, errors.New("an unsigned integer is too large for an int64")
		}
		return b.Copy(int64(v))
	case types.Bytes:
		return b.Copy(base64.StdEncoding.EncodeToString(v))
	case types.Timestamp, types.Duration:
		return b.Copy(v.ConvertToType(types.StringType))
	case *types.Optional:
		if !v.HasValue() {
			return nil, errors.New("an optional is empty; give a default with orValue()")
		}
		return b.Copy(v.GetValue())
	case traits.Lister:
		size, _ := v.Size().(types.Int)
		return b.list(int(size), func(i int) any { return v.Get(types.Int(i)) })
	case traits.Mapper:
		return b.mapper(v)
	}
	return nil, fmt.Errorf("a value of type %s has no JSON form", value.Type().TypeName())
}

func (b *Budget) number(v float64) (any, error) {
	switch {
	case math.IsNaN(v) || math.IsInf(v, 0):
		return nil, errors.New("a number is not finite")
	case v == math.Trunc(v) && math.Abs(v) < math.MaxInt64:
		return int64(v), b.spend(0)
	}
	return v, b.spend(0)
}

func (b *Budget) list(size int, element func(int) any) (any, error) {
	if size > int(*b/overhead) {
		*b = -1
		return nil, ErrTooLarge
	}
	out := make([]any, size)
	for i := range out {
		var err error
		out[i], err = b.Copy(element(i))
		if err != nil {
			return nil, err
		}
	}
	return out, b.spend(0)
}

func (b *Budget) object(in map[string]any) (any, error) {
	out := make(map[string]any, len(in))
	for key, value := range in {
		if err := b.put(out, key, value); err != nil {
			return nil, err
		}
	}
	return out, b.spend(mapOverhead)
}

func (b *Budget) mapper(in traits.Mapper) (any, error) {
	if native, ok := in.Value().(map[string]any); ok {
		return b.object(native)
	}
	out := map[string]any{}
	for keys := in.Iterator(); keys.HasNext() == types.True; {
		key := keys.Next()
		name, ok := key.(types.String)
		if !ok {
			return nil, fmt.Errorf("a map key is of type %s, and must be a string", key.Type().TypeName())
		}
		if err := b.put(out, string(name), in.Get(key)); err != nil {
			return nil, err
		}
	}
	return out, b.spend(mapOverhead)
}

func (b *Budget) put(out map[string]any, key string, value any) (err error) {
	out[key], err = b.Copy(value)
	if err != nil {
		return err
	}
	return b.spend(len(key))
}

// TypeName names the type of a JSON value, with its article, for an error.
func TypeName(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "a bool"
	case string:
		return "a string"
	case []any:
		return "a list"
	case map[string]any:
		return "a map"
	}
	return "a number"
}
