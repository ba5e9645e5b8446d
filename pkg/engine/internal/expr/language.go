// Package expr compiles and runs CEL expressions under one budget, with errors that say where they arose.
//
// A Program is planned once and shared. What belongs to one evaluation is in a Run, which every call finds through
// its activation. Calls go through this package's own node in place of cel-go's cost tracker, which takes quadratic
// time on a long comprehension, charges a call only after making it, and counts each program apart.
package expr

import (
	"fmt"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/functions"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/google/cel-go/common/ast"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/cellib"
)

// Function is a function that is Metered, or else that the Host implements.
type Function struct {
	// Names are its spellings. The Host is called with the first.
	Names      []string
	Signatures [][]*cel.Type
	Result     *cel.Type
	// Metered pays for its own work. Its errors may quote its arguments.
	Metered func(Meter, []ref.Val) (ref.Val, error)
	// Lenient functions are called even if an argument fails, and are given the error, fit to show, in its place.
	Lenient bool
}

// Declarations are what a language has besides the pure libraries and "variables".
type Declarations struct {
	Globals map[string]*cel.Type
	// Structs holds the fields of each object type, by its name. Their values are maps.
	Structs   map[string]map[string]*cel.Type
	Functions []Function
}

// Language is a CEL environment. It is costly to make, and safe to share.
type Language struct {
	env     *cel.Env
	structs map[string]map[string]*cel.Type
	// hosted maps each spelling of a Host's function to the first.
	hosted   map[string]string
	declared map[string]Function
	// bindings holds implementations by overload ID and by function name.
	bindings map[string]*functions.Overload
	generic  map[string]bool
}

// NewLanguage returns the language that has these declarations.
func NewLanguage(declared Declarations) (*Language, error) {
	l := &Language{structs: declared.Structs, hosted: map[string]string{}, declared: map[string]Function{}}
	options := append(cellib.Options(), cel.Variable("variables", variablesType), rangeFunction(), tickFunction())
	for name, t := range declared.Globals {
		options = append(options, cel.Variable(name, t))
	}
	for _, f := range declared.Functions {
		for _, name := range f.Names {
			l.declared[name] = f
			if f.Metered == nil {
				l.hosted[name] = f.Names[0]
			}
			options = append(options, f.declare(name))
		}
	}
	var err error
	l.env, err = cel.NewEnv(options...)
	if err != nil {
		return nil, err
	}
	l.generic = genericFunctions(l.env)
	l.bindings, err = bindingsOf(l.env)
	return l, err
}

// Syntax parses an expression that is known to compile.
func (l *Language) Syntax(text string) ast.Expr {
	parsed, _ := l.env.Parse(text)
	return parsed.NativeRep().Expr()
}

func (f Function) declare(name string) cel.EnvOption {
	// The planner insists on a binding, though the call node never uses it.
	options := []cel.FunctionOpt{cel.SingletonFunctionBinding(func(...ref.Val) ref.Val { return types.NullValue })}
	for i, args := range f.Signatures {
		options = append(options, cel.Overload(fmt.Sprint(name, "_", i), args, f.Result))
	}
	return cel.Function(name, options...)
}

func bindingsOf(env *cel.Env) (map[string]*functions.Overload, error) {
	bindings := map[string]*functions.Overload{}
	for _, function := range env.Functions() {
		overloads, err := function.Bindings()
		if err != nil {
			return nil, err
		}
		for _, overload := range overloads {
			bindings[overload.Operator] = overload
		}
	}
	// The planner has its own nodes for these, and the environment only stubs.
	bindings[operators.Equals] = &functions.Overload{Binary: types.Equal}
	bindings[operators.NotEquals] = &functions.Overload{Binary: func(a, b ref.Val) ref.Val {
		return types.Bool(types.Equal(a, b) != types.True)
	}}
	return bindings, nil
}

// provider tells the checker of the declared structs and of the variables compiled so far.
type provider struct {
	types.Provider
	structs   map[string]map[string]*cel.Type
	variables map[string]*Program
}

func (p *provider) FindStructType(name string) (*types.Type, bool) {
	if _, ok := p.structs[name]; ok || name == variablesType.TypeName() {
		return types.NewTypeTypeWithParam(cel.ObjectType(name)), true
	}
	return p.Provider.FindStructType(name)
}

func (p *provider) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	if t, ok := p.structs[name][field]; ok {
		return &types.FieldType{Type: t}, true
	}
	if variable, ok := p.variables[field]; ok && name == variablesType.TypeName() {
		return &types.FieldType{Type: variable.result}, true
	}
	return p.Provider.FindStructFieldType(name, field)
}
