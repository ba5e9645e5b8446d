// Package uses tells from a policy's text which kinds it reads and makes. It follows objects through lists, variables, loops
// and conditions as far as their kinds are spelt out.
package uses

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/cellib"
)

// Kind is one that a policy names by its Kind or by its Resource. The zero value stands for one that is computed.
type Kind struct {
	APIVersion, Kind, Resource string
	// Role and RoleKind are of the role that a binding refers to, if they are spelt out.
	Role, RoleKind string
	// Owned is true if the object has ownerReferences.
	Owned bool
	// Trigger stands for whatever kind the trigger has.
	Trigger bool
}

// Kinds are those that a value may be, or hold as a list does.
type Kinds []Kind

// With returns the union.
func (k Kinds) With(others Kinds) Kinds {
	for _, other := range others {
		if !slices.Contains(k, other) {
			k = append(slices.Clip(k), other)
		}
	}
	return k
}

var computed = Kinds{{}}

// Survey gathers what expressions do.
type Survey struct {
	Reads, Generates, Patches Kinds
	// Blocks are the kinds of the owners whose deletion an object may block.
	Blocks Kinds
	// Variables are the policy's, by name.
	Variables map[string]Kinds
}

type scope map[string]Kinds

// Of goes over a parsed expression, and returns the kinds of its value.
func (s *Survey) Of(e ast.Expr) Kinds {
	return s.of(e, scope{"object": {{Trigger: true}}, "oldObject": {{Trigger: true}}, "namespaceObject": {{APIVersion: "v1", Kind: "Namespace"}}})
}

func (s *Survey) of(e ast.Expr, names scope) Kinds {
	switch e.Kind() {
	case ast.LiteralKind:
		return nil
	case ast.IdentKind:
		if kinds, known := names[e.AsIdent()]; known {
			return kinds
		}
	case ast.SelectKind:
		return s.ofField(e.AsSelect().Operand(), e.AsSelect().FieldName(), names)
	case ast.ListKind:
		return s.ofAll(e.AsList().Elements(), names)
	case ast.MapKind:
		return s.ofMap(e, names)
	case ast.CallKind:
		return s.ofCall(e.AsCall(), names)
	case ast.ComprehensionKind:
		return s.ofLoop(e.AsComprehension(), names)
	default:
	}
	return computed
}

func (s *Survey) ofAll(all []ast.Expr, names scope) (kinds Kinds) {
	for _, e := range all {
		kinds = kinds.With(s.of(e, names))
	}
	return kinds
}

func (s *Survey) ofField(operand ast.Expr, field string, names scope) Kinds {
	switch whole := s.of(operand, names); {
	case operand.AsIdent() == "variables":
		return s.Variables[field]
	case field == "items":
		return whole
	}
	return computed
}

func (s *Survey) ofMap(e ast.Expr, names scope) Kinds {
	fields := map[string]Kinds{}
	for _, entry := range e.AsMap().Entries() {
		s.of(entry.AsMapEntry().Key(), names)
		fields[text(entry.AsMapEntry().Key())] = s.of(entry.AsMapEntry().Value(), names)
	}
	if items, isList := fields["items"]; isList {
		return items
	}
	return s.OfOutline(outline(e, OutlineDepth))
}

// ofLoop covers every macro. One that builds a map out of an object's fields is taken to edit that object.
func (s *Survey) ofLoop(loop ast.ComprehensionExpr, outer scope) Kinds {
	over, names := s.of(loop.IterRange(), outer), maps.Clone(outer)
	names[loop.IterVar()], names[loop.IterVar2()], names[loop.AccuVar()] = over, over, s.of(loop.AccuInit(), outer)
	step := s.of(loop.LoopStep(), names)
	if loop.HasIterVar2() && loop.AccuInit().Kind() == ast.MapKind {
		return over
	}
	names[loop.AccuVar()] = names[loop.AccuVar()].With(step)
	return s.of(loop.Result(), names)
}

// passing functions give some of their arguments, or of their arguments' elements.
var passing = []string{
	operators.Add, cellib.OrValue, "dyn", "value", "first", "last", "flatten", "slice", "reverse", "distinct", "optional.of", "legacy.required",
}

func (s *Survey) ofCall(call ast.CallExpr, names scope) Kinds {
	function, args := nameOf(call), call.Args()
	if call.IsMemberFunction() && !strings.Contains(function, ".") {
		args = append([]ast.Expr{call.Target()}, args...)
	}
	values := make([]Kinds, len(args))
	var all Kinds
	for i, arg := range args {
		values[i] = s.of(arg, names)
		all = all.With(values[i])
	}
	switch {
	case len(args) == 0:
	case function == "generator.apply":
		s.Generates = s.Generates.With(values[len(args)-1])
	case function == "generator.patch":
		s.Patches = s.Patches.With(values[len(args)-1])
	case function == "resource.togvr" && len(args) == 2 && text(args[0]) != "" && text(args[1]) != "":
		return Kinds{{APIVersion: text(args[0]), Kind: text(args[1])}}
	case function == "resource.get", function == "resource.list":
		read := addressed(args, values[0])
		s.Reads = s.Reads.With(read)
		return read
	case function == "hub.get", function == "hub.list":
		return addressed(args, values[0])
	case function == operators.Conditional:
		return values[1].With(values[2])
	case function == operators.Index && text(args[1]) == "" || function == operators.OptSelect && text(args[1]) == "items":
		return values[0]
	case slices.Contains(passing, function):
		return all
	}
	return computed
}

// addressed returns the kind that a read names. first is the value of its first argument, which may be from toGVR.
func addressed(args []ast.Expr, first Kinds) Kinds {
	switch {
	case len(args) > 1 && text(args[0]) != "" && text(args[1]) != "":
		return Kinds{{APIVersion: text(args[0]), Resource: text(args[1])}}
	case len(first) > 0:
		return first
	}
	return computed
}

// nameOf returns a function's name, with its namespace and then in lower case if it has one.
func nameOf(call ast.CallExpr) string {
	if call.IsMemberFunction() && slices.Contains([]string{"generator", "resource", "hub", "legacy", "optional"}, call.Target().AsIdent()) {
		return call.Target().AsIdent() + "." + strings.ToLower(call.FunctionName())
	}
	return call.FunctionName()
}

// text returns a string literal, or "" for anything else.
func text(e ast.Expr) string {
	if e == nil {
		return ""
	}
	literal, _ := undyn(e).AsLiteral().(types.String)
	return string(literal)
}

func undyn(e ast.Expr) ast.Expr {
	if call := e.AsCall(); call.FunctionName() == "dyn" && len(call.Args()) == 1 {
		return call.Args()[0]
	}
	return e
}
