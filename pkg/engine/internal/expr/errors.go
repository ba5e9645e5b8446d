package expr

import (
	"errors"
	"fmt"
	"strings"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

const withheld = " (details are withheld because a Secret is involved)"

var (
	errNoOverload = errors.New("no such overload")
	errCircular   = errors.New("a variable depends on itself")
)

// harmless are the beginnings of CEL's messages that say what happened before they say to which value.
var harmless = []string{
	"no such key", "no value for", "no such overload", "index out of bounds", "index out of range", "type conversion error",
	"division by zero", "modulus by zero", "integer overflow", "optional.none() dereference",
}

// locatedError is fit to show. It passes unchanged through the expressions that read a failed variable.
type locatedError struct {
	place string
	err   error
}

func (e *locatedError) Error() string { return e.place + ": " + e.err.Error() }
func (e *locatedError) Unwrap() error { return e.err }

// callError is from a library function, whose message may quote the arguments.
type callError struct {
	function string
	err      error
}

func (e *callError) Error() string { return e.function + ": " + e.err.Error() }

type fatalError struct{ error }

func (e fatalError) Unwrap() error { return e.error }

// Fatal marks an error of the Host as one that ends the Run, whatever CEL would make of it.
func Fatal(err error) error { return fatalError{err} }

// IsFatal reports whether an error came through Fatal.
func IsFatal(err error) bool {
	_, ok := errors.AsType[fatalError](err)
	return ok
}

// Fail returns an error that lays the blame on the whole expression.
func (p *Program) Fail(err error) error { return p.errorIn(common.NewLocation(1, 0), err) }

func (p *Program) errorAt(node int64, err error) error {
	return p.errorIn(p.positions.GetStartLocation(node), err)
}

func (p *Program) errorIn(at common.Location, err error) error {
	if located, ok := errors.AsType[*locatedError](err); ok {
		return located
	}
	line, column := max(at.Line(), 1), max(at.Column(), 0)+1
	if p.Locate != nil {
		line, column = p.Locate(line, column)
	}
	return &locatedError{place: fmt.Sprintf("%s: line %d, column %d", p.Path, line, column), err: err}
}

// explain locates an error of CEL's. With withhold, it keeps only the text that cannot have come from data.
func (p *Program) explain(err error, withhold bool) error {
	if located, ok := errors.AsType[*locatedError](err); ok {
		return located
	}
	var node int64
	if failure, ok := errors.AsType[*types.Err](err); ok {
		node = failure.NodeID()
	}
	if withhold {
		err = errors.New(p.classify(err))
	}
	return p.errorAt(node, err)
}

func (p *Program) classify(err error) string {
	prefix, message := "", err.Error()
	if call, ok := errors.AsType[*callError](err); ok {
		prefix, message = call.function+": ", call.err.Error()
	}
	for _, naming := range []string{"no such key: ", "no value for "} {
		if name, ok := strings.CutPrefix(message, naming); ok && p.Words.Has(name) {
			return prefix + message
		}
	}
	for _, class := range harmless {
		if message == class {
			return prefix + class
		}
		if strings.HasPrefix(message, class) {
			return prefix + class + withheld
		}
	}
	return prefix + "failed" + withheld
}

// display returns a function's name as a policy writes it.
func display(function string) string {
	if symbol, ok := operators.FindReverse(function); ok && symbol != "" {
		return "operator " + symbol
	}
	return function
}
