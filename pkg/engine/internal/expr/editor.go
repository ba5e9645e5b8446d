package expr

import "github.com/google/cel-go/common/ast"

// editor changes a parsed expression in place.
type editor struct {
	tree    *ast.AST
	factory ast.ExprFactory
	lastID  int64
}

func newEditor(tree *ast.AST) *editor {
	return &editor{tree: tree, factory: ast.NewExprFactory(), lastID: ast.MaxID(tree)}
}

// wrap makes an expression the argument of a call that takes its place. Errors of both have its position.
func (ed *editor) wrap(e ast.Expr, function string) {
	ed.lastID++
	if offset, ok := ed.tree.SourceInfo().GetOffsetRange(e.ID()); ok {
		ed.tree.SourceInfo().SetOffsetRange(ed.lastID, offset)
	}
	inner := ed.factory.NewUnspecifiedExpr(ed.lastID)
	inner.SetKindCase(e)
	e.SetKindCase(ed.factory.NewCall(e.ID(), function, inner))
}
