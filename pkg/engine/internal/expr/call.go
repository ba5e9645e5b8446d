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
func (l *Language) decorator(p *Program) interpreter.InterpretableDecoratorV2 {
	return func(node interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		switch n := node.(type) {
		case interpreter.InterpretableConstructor:
			return &literal{InterpretableV2: n, cost: literalCost(n)}, nil
		case interpreter.InterpretableCall:
			return l.planCall(p, n)
		}
		return node, nil
	}
}

func (l *Language) planCall(p *Program, node interpreter.InterpretableCall) (interpreter.InterpretableV2, error) {
	c := &call{id: node.ID(), function: node.Function(), overload: node.OverloadID(), args: node.Args()}
	c.hosted = l.hosted[c.function]
	c.price, c.passes = priceOf(c.function), passesValue[c.function]
	if c.hosted != "" {
		c.price = shallow
	}
	c.binding = l.bindings[c.overload]
	if c.binding == nil || c.function == operators.Equals || c.function == operators.NotEquals {
		c.binding = l.bindings[c.function]
	}
	if c.binding != nil && c.binding.NonStrict {
		return node, nil
	}
	if c.function == overloads.Matches {
		if err := c.compilePattern(); err != nil {
			return nil, p.errorAt(c.id, err)
		}
	}
	return c, nil
}

// literal is a list or a map.
type literal struct {
	interpreter.InterpretableV2
	cost uint64
}

func (l *literal) Eval(a interpreter.Activation) ref.Val { return l.Exec(interpreter.AsFrame(a)) }

func (l *literal) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	runOf(frame).charge(l.ID(), l.cost)
	return l.InterpretableV2.Exec(frame)
}

// call is a call of a function that fails if an argument does.
type call struct {
	id                 int64
	function, overload string
	args               []interpreter.InterpretableV2
	price              price
	// passes says that the result is an argument or a part of one, and so costs nothing.
	passes bool
	// hosted is the name under which the Host implements the function, if it does.
	hosted  string
	binding *functions.Overload
}

func (c *call) ID() int64 { return c.id }

func (c *call) Eval(a interpreter.Activation) ref.Val { return c.Exec(interpreter.AsFrame(a)) }

func (c *call) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	args := make([]ref.Val, len(c.args))
	for i, arg := range c.args {
		args[i] = arg.Exec(frame)
		if types.IsError(args[i]) {
			return args[i]
		}
	}
	run := runOf(frame)
	run.charge(c.id, 1+c.price(args, run.left))
	result := c.result(run, args)
	if !c.passes {
		run.charge(c.id, textCost(result))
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

// compilePattern compiles the pattern of matches() now, if it is a literal.
func (c *call) compilePattern() error {
	constant, ok := c.args[1].(interpreter.InterpretableConst)
	if !ok {
		return nil
	}
	pattern, err := regexp.Compile(textOf(constant.Value()))
	if err != nil {
		return err
	}
	c.binding = &functions.Overload{Binary: func(subject, _ ref.Val) ref.Val {
		if text, ok := subject.(types.String); ok {
			return types.Bool(pattern.MatchString(string(text)))
		}
		return types.WrapErr(errNoOverload)
	}}
	return nil
}
