package expr

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/cellib"
)

var variablesType = cel.ObjectType("fleetgen.Variables")

// variables is the struct whose fields are a policy's variables, each evaluated on first use.
type variables struct{ cellib.Opaque[*Run] }

// IsSet implements traits.FieldTester.
func (v variables) IsSet(name ref.Val) ref.Val {
	return types.Bool(v.Native.current.variables[textOf(name)] != nil)
}

// Get implements traits.Indexer.
func (v variables) Get(name ref.Val) ref.Val {
	run := v.Native
	p, ok := run.current.variables[textOf(name)]
	if !ok {
		return types.NewErr("no such key: %s", textOf(name))
	}
	if value, ok := run.variables[p]; ok {
		return value
	}
	// The checker lets a variable see only earlier ones, but dyn(variables) gets past it.
	run.variables[p] = types.WrapErr(errCircular)
	value, err := run.Eval(p)
	if err != nil {
		value = types.WrapErr(err)
	}
	run.variables[p] = value
	return value
}
