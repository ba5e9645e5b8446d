package expr

import (
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
)

// cel-go's checker writes every type out in full, and cannot be interrupted. A name that is used twice doubles a type, so
// 26 short steps take hours. Wrapping an expression in dyn() ends that, and only leaves its mistakes to be found later.

// largestType is the number of parts beyond which a type is not followed.
const largestType = 32

// typeSize estimates a type before it is known.
type typeSize struct {
	parts int
	// open is true if it may have a part that only a later use decides, as that of [] does.
	open bool
}

var scalarSize = typeSize{parts: 1}

func sizeOfType(t *types.Type) typeSize {
	size := typeSize{parts: 1, open: t.Kind() == types.TypeParamKind}
	for _, parameter := range t.Parameters() {
		inner := sizeOfType(parameter)
		size = typeSize{size.parts + inner.parts, size.open || inner.open}
	}
	return size
}

// genericFunctions returns the names of those whose result, for a dyn argument, is open. An operator's is dyn.
func genericFunctions(env *cel.Env) map[string]bool {
	generic := map[string]bool{}
	for name, function := range env.Functions() {
		_, isOperator := operators.FindReverse(name)
		for _, overload := range function.OverloadDecls() {
			if !isOperator && sizeOfType(overload.ResultType()).open {
				generic[name] = true
			}
		}
	}
	// The parser has yet to tell a namespace from a receiver.
	generic["none"], generic["of"], generic["ofNonZeroValue"], generic["unwrap"] = true, true, true, true
	return generic
}

// typeLimiter rewrites one parsed expression so that no type in it is large.
type typeLimiter struct {
	*editor
	generic   map[string]bool
	variables map[string]*Program
	// names are those in scope, the innermost last.
	names []boundName
}

type boundName struct {
	name string
	size typeSize
}

func (l *typeLimiter) limit(e ast.Expr) typeSize {
	size := l.estimate(e)
	if size.parts > largestType {
		return l.erase(e)
	}
	return size
}

// limitClosed is for what is given a name. Through an open type, a later use could enlarge every earlier one.
func (l *typeLimiter) limitClosed(e ast.Expr) typeSize {
	size := l.limit(e)
	if size.open {
		return l.erase(e)
	}
	return size
}

func (l *typeLimiter) erase(e ast.Expr) typeSize {
	l.wrap(e, overloads.TypeConvertDyn)
	return scalarSize
}

func (l *typeLimiter) estimate(e ast.Expr) typeSize {
	switch e.Kind() {
	case ast.IdentKind:
		return l.named(e.AsIdent())
	case ast.SelectKind:
		return l.selection(e.AsSelect().Operand(), e.AsSelect().FieldName())
	case ast.ListKind:
		element := l.joined(e.AsList().Elements())
		return typeSize{1 + element.parts, element.open}
	case ast.MapKind:
		var keys, values []ast.Expr
		for _, entry := range e.AsMap().Entries() {
			keys, values = append(keys, entry.AsMapEntry().Key()), append(values, entry.AsMapEntry().Value())
		}
		return mapOf(l.joined(keys), l.joined(values))
	case ast.StructKind:
		for _, field := range e.AsStruct().Fields() {
			l.limit(field.AsStructField().Value())
		}
	case ast.CallKind:
		return l.call(e.AsCall())
	case ast.ComprehensionKind:
		return l.comprehension(e.AsComprehension())
	default:
	}
	return scalarSize
}

func mapOf(key, value typeSize) typeSize {
	return typeSize{1 + key.parts + value.parts, key.open || value.open}
}

func (l *typeLimiter) named(name string) typeSize {
	for _, bound := range slices.Backward(l.names) {
		if bound.name == name {
			return bound.size
		}
	}
	return scalarSize
}

func (l *typeLimiter) selection(operand ast.Expr, field string) typeSize {
	size := l.limit(operand)
	if variable := l.variables[field]; variable != nil { // under any name, the operand may be `variables`
		size.parts = max(size.parts, sizeOfType(variable.result).parts)
	}
	return size
}

// joined estimates the common type of some expressions. Open ones can add to each other.
func (l *typeLimiter) joined(all []ast.Expr) typeSize {
	if len(all) == 0 {
		return typeSize{parts: 1, open: true}
	}
	closed, open := 0, 0
	for _, e := range all {
		size := l.limit(e)
		if size.open && open+size.parts > largestType {
			size = l.erase(e)
		}
		if size.open {
			open += size.parts
		} else {
			closed = max(closed, size.parts)
		}
	}
	return typeSize{closed + open, open > 0}
}

func (l *typeLimiter) call(call ast.CallExpr) typeSize {
	name, args := call.FunctionName(), call.Args()
	if call.IsMemberFunction() {
		args = append([]ast.Expr{call.Target()}, args...)
	}
	_, isOperator := operators.FindReverse(name)
	switch {
	case name == mapInsert && len(args) == 3:
		return mapOf(l.limit(args[1]), l.limit(args[2]))
	case name == operators.OptSelect:
		field, _ := stringLiteral(args[1])
		size := l.selection(args[0], field)
		return typeSize{size.parts + 1, size.open}
	case len(args) == 0:
		return typeSize{parts: 2, open: l.generic[name]}
	case isOperator:
		return l.joined(args)
	}
	size := l.joined(args)
	return typeSize{size.parts + 1, size.open || l.generic[name]}
}

func (l *typeLimiter) comprehension(loop ast.ComprehensionExpr) typeSize {
	outer := len(l.names)
	defer func() { l.names = l.names[:outer] }()
	// A binding is a loop over nothing, whose accumulator has the user's name. Any other's is empty, and gets the step's type.
	if loop.IterVar() == bindingIterator {
		l.names = append(l.names, boundName{loop.AccuVar(), l.limitClosed(loop.AccuInit())})
		return l.limit(loop.Result())
	}
	element := l.limitClosed(loop.IterRange())
	l.names = append(l.names, boundName{loop.IterVar(), element}, boundName{loop.IterVar2(), element}, boundName{loop.AccuVar(), scalarSize})
	step := l.estimate(loop.LoopStep())
	l.names = append(l.names[:outer], boundName{loop.AccuVar(), step})
	return l.estimate(loop.Result())
}

// cel-go's macros use these names.
const (
	mapInsert       = "cel.@mapInsert"
	bindingIterator = "#unused"
)
