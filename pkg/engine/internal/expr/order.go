package expr

import (
	"cmp"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// rangeName is the function through which every comprehension gets its range. It puts a map's keys in order, so
// that results do not depend on Go's, and it is where a loop is charged.
const rangeName = "@range"

func rangeFunction() cel.EnvOption {
	t := cel.TypeParamType("T")
	return cel.Function(rangeName, cel.Overload("fleetgen_range", []*cel.Type{t}, t, cel.UnaryBinding(inOrder)))
}

func wrapRanges(tree *ast.AST) {
	factory, id := ast.NewExprFactory(), ast.MaxID(tree)
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() != ast.ComprehensionKind {
			return
		}
		loop := e.AsComprehension()
		id++
		if offset, ok := tree.SourceInfo().GetOffsetRange(loop.IterRange().ID()); ok {
			tree.SourceInfo().SetOffsetRange(id, offset)
		}
		e.SetKindCase(factory.NewComprehensionTwoVar(e.ID(), factory.NewCall(id, rangeName, loop.IterRange()),
			loop.IterVar(), loop.IterVar2(), loop.AccuVar(), loop.AccuInit(), loop.LoopCondition(), loop.LoopStep(), loop.Result()))
	}))
}

type orderedMap struct {
	traits.Mapper
	keys traits.Lister
}

func (m orderedMap) Iterator() traits.Iterator { return m.keys.Iterator() }

func inOrder(value ref.Val) ref.Val {
	m, ok := value.(traits.Mapper)
	if !ok {
		return value
	}
	var keys []ref.Val
	for it := m.Iterator(); it.HasNext() == types.True; {
		keys = append(keys, it.Next())
	}
	slices.SortFunc(keys, compareKeys)
	return orderedMap{Mapper: m, keys: types.NewRefValList(types.DefaultTypeAdapter, keys)}
}

func compareKeys(a, b ref.Val) int {
	if comparer, ok := a.(traits.Comparer); ok && a.Type() == b.Type() {
		order, _ := comparer.Compare(b).(types.Int)
		return int(order)
	}
	return cmp.Compare(a.Type().TypeName(), b.Type().TypeName())
}
