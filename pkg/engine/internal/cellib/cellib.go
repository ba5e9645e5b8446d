// Package cellib declares the CEL functions that depend only on their arguments.
package cellib

import (
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/ext"
	"k8s.io/apiserver/pkg/cel/library"
)

// OrValue is the function that x.orValue(y) expands to.
const OrValue = "@orValue"

// Options returns the language settings and every pure library. Versions are pinned so that an upgrade of cel-go
// does not change what policies produce.
func Options() []cel.EnvOption {
	options := []cel.EnvOption{
		cel.OptionalTypes(),
		cel.CrossTypeNumericComparisons(true),
		cel.DefaultUTCTimeZone(true),

		ext.Bindings(ext.BindingsVersion(0)),
		ext.Encoders(ext.EncodersVersion(1)),
		ext.Lists(ext.ListsVersion(3), ext.ListsMaxRangeSize(1_000_000)),
		ext.Math(ext.MathVersion(2)),
		ext.Protos(),
		ext.Regex(ext.RegexVersion(1)),
		ext.Sets(),
		ext.Strings(ext.StringsVersion(2), ext.StringsMaxPrecision(100)),
		ext.TwoVarComprehensions(),

		library.CIDR(),
		library.Format(),
		library.IP(),
		library.Lists(library.ListsVersion(1)),
		library.Quantity(),
		library.Regex(),
		library.SemverLib(library.SemverVersion(1)),
		library.URLs(),
	}
	for _, lib := range [][]cel.EnvOption{orValue(), encodings(), hashes(), images(), certificates(), conversions()} {
		options = append(options, lib...)
	}
	return options
}

// orValue replaces cel-go's with Kyverno's, which also takes a receiver that is not optional.
func orValue() []cel.EnvOption {
	expand := func(f cel.MacroExprFactory, target ast.Expr, args []ast.Expr) (ast.Expr, *cel.Error) {
		return f.NewCall(OrValue, target, args[0]), nil
	}
	choose := func(value, fallback ref.Val) ref.Val {
		optional, ok := value.(*types.Optional)
		switch {
		case !ok:
			return value
		case optional.HasValue():
			return optional.GetValue()
		}
		return fallback
	}
	return []cel.EnvOption{
		cel.Macros(cel.ReceiverMacro("orValue", 1, expand)),
		function(OrValue, []*cel.Type{cel.DynType, cel.DynType}, cel.DynType, cel.BinaryBinding(choose)),
	}
}

func function(name string, args []*cel.Type, result *cel.Type, binding cel.OverloadOpt) cel.EnvOption {
	return cel.Function(name, cel.Overload(overloadID(name), args, result, binding))
}

func overloadID(function string) string { return "fleetgen_" + strings.ReplaceAll(function, ".", "_") }

// unary declares a function of one argument, whose CEL type arg is held by the Go type T.
func unary[T ref.Val](name string, arg, result *cel.Type, f func(T) (any, error)) cel.EnvOption {
	return function(name, []*cel.Type{arg}, result, cel.UnaryBinding(func(value ref.Val) ref.Val {
		in, ok := value.(T)
		if !ok {
			return types.MaybeNoSuchOverloadErr(value)
		}
		return adapt(f(in))
	}))
}

func binary[A, B ref.Val](name string, args []*cel.Type, result *cel.Type, f func(A, B) any) cel.EnvOption {
	return function(name, args, result, cel.BinaryBinding(func(first, second ref.Val) ref.Val {
		a, okA := first.(A)
		b, okB := second.(B)
		if !okA || !okB {
			return types.MaybeNoSuchOverloadErr(first)
		}
		return adapt(f(a, b), nil)
	}))
}

func adapt(value any, err error) ref.Val {
	if err != nil {
		return types.WrapErr(err)
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}
