package expr

import (
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Path is as much of a global as an expression may look at: one key of one field, one field, or with neither, all.
type Path struct{ Global, Field, Key string }

// pathsOf returns one for each identifier in a parsed expression.
func pathsOf(parsed *ast.AST) sets.Set[Path] {
	paths := sets.New[Path]()
	for _, identifier := range ast.MatchDescendants(ast.NavigateAST(parsed), ast.KindMatcher(ast.IdentKind)) {
		path := Path{Global: strings.TrimPrefix(identifier.AsIdent(), ".")}
		field, name := narrowed(identifier)
		if name != "" {
			path.Field = name
			_, path.Key = narrowed(field)
		}
		paths.Insert(path)
	}
	return paths
}

// narrowed returns the expression around e and a name, if that looks only at the member of e with this name. Otherwise the
// name is empty.
func narrowed(e ast.NavigableExpr) (around ast.NavigableExpr, name string) {
	around, found := e.Parent()
	if !found {
		return nil, ""
	}
	if around.Kind() == ast.SelectKind {
		return around, around.AsSelect().FieldName()
	}
	// In each of these e is the container, if the other argument is a literal.
	switch call := around.AsCall(); call.FunctionName() {
	case operators.Index, operators.OptIndex, operators.OptSelect:
		name, _ = stringLiteral(call.Args()[1])
	case operators.In:
		name, _ = stringLiteral(call.Args()[0])
	}
	return around, name
}
