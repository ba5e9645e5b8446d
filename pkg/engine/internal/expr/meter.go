package expr

import (
	"errors"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/plain"
)

// bytesPerCopyUnit is how much of a plain.Budget may be copied for one unit of cost.
const bytesPerCopyUnit = 100

// Meter is the Run as one call sees it, of a function whose work cannot be told from its arguments.
type Meter struct {
	run      *Run
	language *Language
	node     int64
}

// Spend does not return once the cost or the time is used up.
func (m Meter) Spend(cost uint64) { m.run.charge(m.node, cost) }

// SpendAs pays what another function costs for some arguments.
func (m Meter) SpendAs(function string, args ...string) {
	m.Spend(priceOf(function)(texts(args), m.run.left))
}

// Call runs another function of the language, and returns its result as JSON. The caller has paid for the arguments.
func (m Meter) Call(function string, args ...string) (any, error) {
	c := &call{id: m.node, function: function, hosted: m.language.hosted[function], binding: m.language.bindings[function]}
	result := c.result(m.run, texts(args))
	if err, failed := result.(*types.Err); failed {
		return nil, err
	}
	return m.Copy(result)
}

// Copy pays for a CEL value or a JSON value, and returns it as plain JSON.
func (m Meter) Copy(value any) (any, error) {
	granted := plain.Budget(min(m.run.left, 1<<40) * bytesPerCopyUnit)
	left := granted
	copied, err := left.Copy(value)
	if errors.Is(err, plain.ErrTooLarge) {
		m.Spend(m.run.left + 1)
	}
	m.Spend(uint64(granted-left) / bytesPerCopyUnit)
	return copied, err
}

func texts(args []string) []ref.Val {
	values := make([]ref.Val, len(args))
	for i, arg := range args {
		values[i] = types.String(arg)
	}
	return values
}
