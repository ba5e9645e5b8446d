package expr

import (
	"fmt"
	"regexp"

	"github.com/google/cel-go/common/functions"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"
)

// decorator replaces the nodes of a plan that take time or memory with ones that pay for it first.
func (c *Compiler) decorator(p *Program) interpreter.InterpretableDecoratorV2 {
	return func(node interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		switch n := node.(type) {
		case interpreter.InterpretableConstructor:
			return &literal{InterpretableV2: n, cost: literalCost(n)}, nil
		case interpreter.InterpretableCall:
			return c.planCall(p, n)
		}
		return node, nil
	}
}

func (c *Compiler) planCall(p *Program, node interpreter.InterpretableCall) (interpreter.InterpretableV2, error) {
	if node.Function() == tickName {
		return &literal{InterpretableV2: node.Args()[0]}, nil
	}
	planned := c.language.newCall(node)
	if planned.binding != nil && planned.binding.NonStrict {
		return node, nil
	}
	if planned.function == overloads.Matches {
		if err := c.compilePattern(planned); err != nil {
			return nil, p.errorAt(planned.id, err)
		}
	}
	return planned, nil
}

func (l *Language) newCall(node interpreter.InterpretableCall) *call {
	c := &call{id: node.ID(), function: node.Function(), overload: node.OverloadID(), args: node.Args()}
	c.hosted = l.hosted[c.function]
	c.price, c.resultPrice = priceOf(c.function), resultPriceOf(c.function)
	if c.hosted != "" && c.hosted != "random" {
		c.price = shallow
	}
	c.lenient = l.declared[c.function].Lenient
	if metered := l.declared[c.function].Metered; metered != nil {
		c.price, c.resultPrice = free, nil
		c.metered = func(run *Run, args []ref.Val) (ref.Val, error) { return metered(Meter{run, l, c.id}, args) }
	}
	c.binding = l.bindings[c.overload]
	if c.binding == nil || c.function == operators.Equals || c.function == operators.NotEquals {
		c.binding = l.bindings[c.function]
	}
	return c
}

// literal has a fixed cost: a list, a map, or at no cost a loop's condition.
type literal struct {
	interpreter.InterpretableV2
	cost uint64
}

func (l *literal) Eval(a interpreter.Activation) ref.Val { return l.Exec(interpreter.AsFrame(a)) }

func (l *literal) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	runOf(frame).charge(l.ID(), l.cost)
	return l.InterpretableV2.Exec(frame)
}

// call is a call of a function that, unless it is lenient, fails if an argument does.
type call struct {
	id                 int64
	function, overload string
	args               []interpreter.InterpretableV2
	price              price
	// resultPrice is nil if the result is an argument or a part of one, and so costs nothing.
	resultPrice func(result ref.Val, limit uint64) uint64
	// hosted is the name under which the Host implements the function, if it does.
	hosted  string
	metered func(*Run, []ref.Val) (ref.Val, error)
	binding *functions.Overload
	lenient bool
}

func (c *call) ID() int64 { return c.id }

func (c *call) Eval(a interpreter.Activation) ref.Val { return c.Exec(interpreter.AsFrame(a)) }

func (c *call) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	run := runOf(frame)
	args := make([]ref.Val, len(c.args))
	for i, arg := range c.args {
		args[i] = arg.Exec(frame)
		err, failed := args[i].(*types.Err)
		switch {
		case failed && c.lenient:
			args[i] = types.WrapErr(run.current.explain(err, run.host.Withhold()))
		case failed:
			return err
		}
	}
	run.charge(c.id, 1+c.price(args, run.left))
	result := c.result(run, args)
	if c.resultPrice != nil {
		run.charge(c.id, c.resultPrice(result, run.left))
	}
	return result
}

func (c *call) result(run *Run, args []ref.Val) ref.Val {
	if c.hosted != "" {
		result, err := run.host.Call(run.current, c.hosted, args)
		if err != nil {
			return run.hostError(c.id, fmt.Errorf("%s: %w", c.function, err))
		}
		return result
	}
	if c.metered != nil {
		result, err := c.metered(run, args)
		if err != nil {
			return types.NewErrWithNodeID(c.id, "%w", &callError{function: c.function, err: err})
		}
		return result
	}
	result := c.dispatch(args)
	if err, failed := result.(*types.Err); failed {
		return types.NewErrWithNodeID(c.id, "%w", &callError{function: display(c.function), err: err})
	}
	return result
}

// dispatch chooses an implementation as cel-go's own call nodes do.
func (c *call) dispatch(args []ref.Val) ref.Val {
	if b := c.binding; b != nil && (b.OperandTrait == 0 || args[0].Type().HasTrait(b.OperandTrait)) {
		switch {
		case len(args) == 1 && b.Unary != nil:
			return b.Unary(args[0])
		case len(args) == 2 && b.Binary != nil:
			return b.Binary(args[0], args[1])
		case b.Function != nil:
			return b.Function(args...)
		}
	}
	if receiver, ok := args[0].(traits.Receiver); ok {
		return receiver.Receive(c.function, c.overload, args[1:])
	}
	return types.WrapErr(errNoOverload)
}

// keptStates bounds the compiled patterns that one policy holds.
const keptStates = 50_000

// compilePattern compiles the pattern of matches() now, if it is a literal of ordinary size. Any other is paid for and
// compiled at each call.
func (c *Compiler) compilePattern(matches *call) error {
	constant, ok := matches.args[1].(interpreter.InterpretableConst)
	if !ok || c.states > keptStates {
		return nil
	}
	size := sizeOfPattern(textOf(constant.Value()), 0)
	if size.toCompile > 0 {
		return nil
	}
	c.states += size.bulk
	pattern, err := regexp.Compile(textOf(constant.Value()))
	if err != nil {
		return err
	}
	matches.price = func(args []ref.Val, _ uint64) uint64 { return size.toMatch(args[0]) }
	matches.binding = &functions.Overload{Binary: func(subject, _ ref.Val) ref.Val {
		if text, ok := subject.(types.String); ok {
			return types.Bool(pattern.MatchString(string(text)))
		}
		return types.WrapErr(errNoOverload)
	}}
	return nil
}
