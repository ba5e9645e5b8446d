package cellib

import (
	"fmt"
	"reflect"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

// Opaque is a Go value that CEL can only pass around and compare.
type Opaque[T comparable] struct {
	Of     *types.Type
	Native T
}

// ConvertToNative implements ref.Val.
func (o Opaque[T]) ConvertToNative(to reflect.Type) (any, error) {
	return nil, fmt.Errorf("type conversion error from %s to %s", o.Of, to)
}

// ConvertToType implements ref.Val.
func (o Opaque[T]) ConvertToType(to ref.Type) ref.Val {
	if to == types.TypeType {
		return o.Of
	}
	return types.NewErr("type conversion error from %s to %s", o.Of, to.TypeName())
}

// Equal implements ref.Val.
func (o Opaque[T]) Equal(other ref.Val) ref.Val {
	same, ok := other.(Opaque[T])
	return types.Bool(ok && o.Native == same.Native)
}

// Type implements ref.Val.
func (o Opaque[T]) Type() ref.Type { return o.Of }

// Value implements ref.Val.
func (o Opaque[T]) Value() any { return o.Native }
