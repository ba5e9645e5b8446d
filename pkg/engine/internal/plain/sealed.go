package plain

import (
	"fmt"
	"reflect"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// Sealed is a CEL map that notes when any of its values is looked at. Its keys and its size are open to all.
type Sealed struct {
	inner  traits.Mapper
	opened *bool
}

// Seal returns a map as a Sealed, which sets opened once a value has come out of it.
func Seal(values map[string]any, opened *bool) *Sealed {
	return &Sealed{types.NewStringInterfaceMap(types.DefaultTypeAdapter, values), opened}
}

func (s *Sealed) open() traits.Mapper {
	*s.opened = true
	return s.inner
}

// Peek returns the map without opening it. The caller must give no value to an expression.
func (s *Sealed) Peek() traits.Mapper { return s.inner }

// Type implements traits.Mapper.
func (s *Sealed) Type() ref.Type { return s.inner.Type() }

// Size implements traits.Mapper.
func (s *Sealed) Size() ref.Val { return s.inner.Size() }

// IsZeroValue implements traits.Zeroer.
func (s *Sealed) IsZeroValue() bool { return s.inner.Size() == types.IntZero }

// Contains implements traits.Mapper.
func (s *Sealed) Contains(key ref.Val) ref.Val { return s.inner.Contains(key) }

// Iterator implements traits.Mapper.
func (s *Sealed) Iterator() traits.Iterator { return s.inner.Iterator() }

// Get implements traits.Mapper.
func (s *Sealed) Get(key ref.Val) ref.Val { return s.open().Get(key) }

// Find implements traits.Mapper.
func (s *Sealed) Find(key ref.Val) (ref.Val, bool) { return s.open().Find(key) }

// Equal implements traits.Mapper.
func (s *Sealed) Equal(other ref.Val) ref.Val { return s.open().Equal(other) }

// Value implements traits.Mapper.
func (s *Sealed) Value() any { return s.open().Value() }

// ConvertToNative implements traits.Mapper.
func (s *Sealed) ConvertToNative(to reflect.Type) (any, error) { return s.open().ConvertToNative(to) }

// ConvertToType implements traits.Mapper.
func (s *Sealed) ConvertToType(to ref.Type) ref.Val { return s.open().ConvertToType(to) }

func (s *Sealed) String() string { return fmt.Sprint(s.open()) }
