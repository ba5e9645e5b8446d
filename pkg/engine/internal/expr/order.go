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

// tickName is the function through which every loop gets its condition. A step may have no call, and still take long.
const tickName = "@tick"

func tickFunction() cel.EnvOption {
	same := cel.UnaryBinding(func(value ref.Val) ref.Val { return value })
	return cel.Function(tickName, cel.Overload("fleetgen_tick", []*cel.Type{cel.BoolType}, cel.BoolType, same))
}

func (ed *editor) wrapLoops() {
	ast.PostOrderVisit(ed.tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.ComprehensionKind {
			ed.wrap(e.AsComprehension().IterRange(), rangeName)
			ed.wrap(e.AsComprehension().LoopCondition(), tickName)
		}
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
