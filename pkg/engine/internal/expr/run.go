package expr

import (
	"context"
	"fmt"
	"maps"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/cellib"
)

// runName is how nodes find the Run in an activation. No expression can spell it.
const runName = "@run"

// Host is the world outside the expressions. Its errors are shown as they are.
type Host interface {
	// Global returns the value of a declared global.
	Global(name string) (any, error)
	// Call runs a declared function for a program. The arguments may be of any type, since dyn passes the checker.
	Call(from *Program, function string, args []ref.Val) (ref.Val, error)
	// Withhold reports whether errors must not quote data.
	Withhold() bool
}

// Run evaluates programs under one budget, and each variable at most once. It is for one goroutine.
type Run struct {
	ctx         context.Context
	host        Host
	limit, left uint64
	current     *Program
	variables   map[*Program]ref.Val
	// failure, once set, is the result of everything.
	failure error
	spent   bool
}

// NewRun returns a Run that ends when ctx does or the cost is spent.
func NewRun(ctx context.Context, host Host, cost uint64) *Run {
	return &Run{ctx: ctx, host: host, limit: cost, left: cost, variables: map[*Program]ref.Val{}}
}

// Ended reports whether the Run met an error that no other result can outweigh.
func (r *Run) Ended() bool { return r.failure != nil }

// Resume lets a Run go on that a Fatal error has ended. A variable that failed is evaluated again if it is used, and so ends
// the Run again.
func (r *Run) Resume() {
	r.failure = nil
	maps.DeleteFunc(r.variables, func(_ *Program, value ref.Val) bool { return types.IsError(value) })
}

// Spent reports whether the Run ended because the cost was.
func (r *Run) Spent() bool { return r.spent }

// Eval evaluates a program.
func (r *Run) Eval(p *Program) (ref.Val, error) {
	if r.failure != nil {
		return nil, r.failure
	}
	outer := r.current
	r.current = p
	value, _, err := p.program.Eval((*activation)(r))
	r.current = outer
	switch {
	case r.failure != nil:
		return nil, r.failure
	case err != nil:
		return nil, p.explain(err, r.host.Withhold())
	}
	return value, p.checkResult(value.Type().TypeName())
}

func (r *Run) charge(node int64, cost uint64) {
	switch {
	case r.failure != nil:
		r.abort(node, r.failure)
	case r.ctx.Err() != nil:
		r.abort(node, Fatal(context.Cause(r.ctx)))
	case cost > r.left:
		r.spent = true
		r.abort(node, fmt.Errorf("the evaluation costs more than %d; simplify the policy or raise --max-cel-cost", r.limit))
	}
	r.left -= cost
}

// abort unwinds the current program in the way that cel-go provides: its Eval recovers this panic.
func (r *Run) abort(node int64, err error) {
	r.failure = r.current.errorAt(node, err)
	panic(interpreter.EvalCancelledError{Cause: interpreter.ContextCancelled})
}

// hostError turns an error of the Host into a CEL value, unless it is fatal.
func (r *Run) hostError(node int64, err error) ref.Val {
	if IsFatal(err) {
		r.abort(node, err)
	}
	return types.WrapErr(r.current.errorAt(node, err))
}

// activation is a Run as cel-go sees it.
type activation Run

func (a *activation) Parent() interpreter.Activation { return nil }

func (a *activation) ResolveName(name string) (any, bool) {
	r := (*Run)(a)
	switch name {
	case runName:
		return r, true
	case "variables":
		return variables{cellib.Opaque[*Run]{Of: variablesType, Native: r}}, true
	}
	value, err := r.host.Global(name)
	if err != nil {
		return r.hostError(0, err), true
	}
	return value, true
}

func runOf(frame *interpreter.ExecutionFrame) *Run {
	value, _ := frame.ResolveName(runName)
	run, _ := value.(*Run)
	return run
}
