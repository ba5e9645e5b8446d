// Package legacylib has the CEL functions that give Kyverno's legacy rules their meaning.
package legacylib

import (
	"errors"
	"fmt"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/fleetgen/fleetgen/internal/legacy/jmes"
	"github.com/fleetgen/fleetgen/internal/legacy/operator"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/expr"
)

// Functions returns those that need nothing of the evaluation but its budget.
func Functions() []expr.Function {
	type signatures = [][]*cel.Type
	text, value, list := cel.StringType, cel.DynType, cel.ListType(cel.DynType)
	return []expr.Function{
		{Names: []string{"jmespath"}, Signatures: signatures{{text, value}, {text, value, list}}, Result: value, Metered: onJSON(search)},
		// legacy.holds decides a legacy condition, such as AnyIn.
		{Names: []string{"legacy.holds"}, Signatures: signatures{{value, text, value}}, Result: cel.BoolType, Metered: onJSON(holds)},
		// legacy.text gives a string as it is, and anything else as JSON.
		{Names: []string{"legacy.text"}, Signatures: signatures{{value}}, Result: text, Metered: onJSON(asText)},
		// legacy.label gives a number or a bool as text, alone or in a map.
		{Names: []string{"legacy.label"}, Signatures: signatures{{value}}, Result: value, Metered: onJSON(asLabel)},
		// legacy.images gives the legacy variable images of an object.
		{Names: []string{"legacy.images"}, Signatures: signatures{{value}}, Result: value, Metered: onJSON(images)},
		// legacy.elements gives a list as it is, none for null, and otherwise a list of one.
		{Names: []string{"legacy.elements"}, Signatures: signatures{{value}}, Result: list, Metered: elements},
		// legacy.required gives its first argument, or an error if that is null.
		{Names: []string{"legacy.required"}, Signatures: signatures{{value, text}}, Result: value, Metered: required},
		// legacy.orDefault gives its first argument, or the second if that is an error.
		{Names: []string{"legacy.orDefault"}, Signatures: signatures{{value, value}}, Result: value, Metered: orDefault, Lenient: true},
	}
}

// host gives a search its values with one type of number.
type host struct{ expr.Meter }

func (h host) Call(function string, args ...string) (any, error) {
	result, err := h.Meter.Call(function, args...)
	if err != nil {
		return nil, err
	}
	return jmes.Copy(h, result)
}

// onJSON adapts a function of values from jmes.Copy.
func onJSON(function func(host, []any) (any, error)) func(expr.Meter, []ref.Val) (ref.Val, error) {
	return func(meter expr.Meter, args []ref.Val) (ref.Val, error) {
		values := make([]any, len(args))
		for i, arg := range args {
			value, err := meter.Copy(arg)
			if err != nil {
				return nil, err
			}
			values[i], err = jmes.Copy(host{meter}, value)
			if err != nil {
				return nil, err
			}
		}
		result, err := function(host{meter}, values)
		if err != nil {
			return nil, err
		}
		result, err = meter.Copy(result)
		return types.DefaultTypeAdapter.NativeToValue(result), err
	}
}

func search(h host, args []any) (any, error) {
	source, isText := args[0].(string)
	if !isText {
		return nil, errors.New("the expression must be a string")
	}
	var pasted []string
	longest := 0
	if len(args) > 2 {
		values, _ := args[2].([]any)
		for _, value := range values {
			text := operator.Text(value)
			pasted, longest = append(pasted, text), max(longest, len(text))
		}
	}
	h.Spend(uint64(len(source) + jmes.Slots(source)*longest/2))
	expression, err := jmes.Parse(source, pasted...)
	if err != nil {
		return nil, err
	}
	result, err := expression.Search(h, args[1])
	if err != nil {
		return nil, err
	}
	return jmes.Copy(h, result)
}

func holds(h host, args []any) (any, error) {
	name, _ := args[1].(string)
	if !operator.Known(name) {
		return nil, fmt.Errorf("%q is not an operator", name)
	}
	h.Spend(operator.Cost(args[0], args[2]))
	return operator.Holds(args[0], name, args[2]), nil
}

func asText(_ host, args []any) (any, error) { return operator.Text(args[0]), nil }

// asLabel writes a number or a bool as text, alone or as a value of a map.
func asLabel(_ host, args []any) (any, error) {
	one := func(value any) any {
		switch value.(type) {
		case float64, bool:
			return operator.Text(value)
		}
		return value
	}
	labels, _ := args[0].(map[string]any)
	for key, value := range labels {
		labels[key] = one(value)
	}
	return one(args[0]), nil
}

// elements takes null for none, and anything else that is no list for one.
func elements(_ expr.Meter, args []ref.Val) (ref.Val, error) {
	switch args[0].Type() {
	case types.ListType:
		return args[0], nil
	case types.NullType:
		args = nil
	}
	return types.NewRefValList(types.DefaultTypeAdapter, args), nil
}

func required(_ expr.Meter, args []ref.Val) (ref.Val, error) {
	if args[0] == types.NullValue {
		return nil, fmt.Errorf("no value for %v", args[1])
	}
	return args[0], nil
}

func orDefault(_ expr.Meter, args []ref.Val) (ref.Val, error) {
	if types.IsError(args[0]) || types.IsError(args[1]) {
		return args[1], nil
	}
	return args[0], nil
}
