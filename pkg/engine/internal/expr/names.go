package expr

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// AnyField, among a program's names, says that it reads fields that it does not name.
const AnyField = ".*"

// survey records what a parsed expression mentions, and stops at the first name that is refused.
func (c *Compiler) survey(p *Program, root ast.Expr) (err error) {
	ast.PreOrderVisit(root, ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.LiteralKind {
			p.Words.Insert(fmt.Sprint(e.AsLiteral().Value()))
		}
		if e.Kind() == ast.SelectKind {
			p.Words.Insert(e.AsSelect().FieldName())
		}
		for _, name := range namesOf(e) {
			if field, ok := strings.CutPrefix(name, "variables."); ok && c.variables[field] != nil && !p.Names.Has(name) {
				maps.Copy(p.Names, c.variables[field].Names)
			}
			p.Names.Insert(name)
			if reason := p.Refuse(name); reason != "" && err == nil {
				err = p.errorAt(e.ID(), errors.New(reason))
			}
		}
	}))
	return err
}

func namesOf(e ast.Expr) []string {
	switch e.Kind() {
	case ast.IdentKind:
		return []string{e.AsIdent()}
	case ast.SelectKind:
		return member(e.AsSelect().Operand(), e.AsSelect().FieldName())
	case ast.CallKind:
		return namesOfCall(e.AsCall())
	case ast.ComprehensionKind:
		if e.AsComprehension().HasIterVar2() {
			return []string{AnyField}
		}
	default:
	}
	return nil
}

func namesOfCall(call ast.CallExpr) []string {
	switch name := call.FunctionName(); {
	case call.IsMemberFunction():
		return member(call.Target(), name+"()")
	case name != operators.Index && name != operators.OptIndex && name != operators.OptSelect:
		return []string{name + "()"}
	}
	operand, index := call.Args()[0], call.Args()[1]
	if field, ok := stringLiteral(index); ok {
		return member(operand, field)
	}
	if index.Kind() == ast.LiteralKind {
		return nil
	}
	return []string{AnyField}
}

func member(operand ast.Expr, name string) []string {
	if operand.Kind() == ast.IdentKind {
		return []string{operand.AsIdent() + "." + name, "." + name}
	}
	return []string{"." + name}
}

func stringLiteral(e ast.Expr) (string, bool) {
	text, ok := e.AsLiteral().(types.String)
	return string(text), ok
}
