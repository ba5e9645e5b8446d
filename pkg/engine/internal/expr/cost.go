package expr

import (
	"math"
	"strconv"
	"strings"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/google/cel-go/interpreter"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/plain"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/cellib"
)

// bytesPerUnit is how much text costs as much as one call or one element. It is cel-go's ratio.
const bytesPerUnit = 10

// price bounds the work of a call from its arguments. It may stop counting once it is past limit.
type price func(args []ref.Val, limit uint64) uint64

// passesValue holds the functions that do not look into their arguments.
var passesValue = map[string]bool{
	"dyn": true, "type": true, cellib.OrValue: true, "value": true, "hasValue": true, "first": true, "last": true,
	"optional.of": true, "optional.ofNonZeroValue": true,
}

// priceOf returns a function's price. Unless it is known to do less or more, a function pays for reading all of its
// arguments once.
func priceOf(function string) price {
	if passesValue[function] {
		return free
	}
	switch function {
	case "size":
		return shallow
	case rangeName, "slice", "reverse":
		return elements
	case operators.Add, mapInsert:
		// A comprehension grows its result with these, in place, so the left side must be free.
		return func(args []ref.Val, _ uint64) uint64 { return count(args[1]) }
	case operators.Equals, operators.NotEquals:
		return equality
	case operators.In:
		return membership
	case "startsWith", "endsWith":
		return func(args []ref.Val, _ uint64) uint64 { return textCost(args[1]) }
	case "indexOf", "lastIndexOf":
		return search
	case "distinct", "sets.contains", "sets.equivalent", "sets.intersects":
		return pairwise
	case "lists.range":
		return rangeSize
	case "split", "replace", "join":
		return pieces(function)
	case "matches", "find", "regex.extract":
		return matching
	case "findAll", "regex.extractAll", "regex.replace":
		return matchingAll
	case "json.unmarshal":
		return parsing("[,:", 4)
	case "yaml.parse":
		return parsing("[,:-?\n", 40)
	case "format":
		return formatting
	case "random", "random.random":
		return randomText
	case "quantity", "isQuantity":
		return quantity
	}
	return deep
}

// resultPriceOf returns what a function pays afterwards, for what its arguments did not show.
func resultPriceOf(function string) func(result ref.Val, limit uint64) uint64 {
	switch {
	case passesValue[function]:
		return nil
	case function == "yaml.parse", function == "x509.decode", function == "getQuery": // aliases, and lists from opaque values
		return func(result ref.Val, limit uint64) uint64 { return 10 * weigh(0, result, limit/10) }
	}
	return func(result ref.Val, _ uint64) uint64 { return textCost(result) }
}

// literalCost uses cel-go's prices, which follow what a list and a map take in memory.
func literalCost(literal interpreter.InterpretableConstructor) uint64 {
	cost := uint64(len(literal.InitVals()))
	if literal.Type() == types.ListType {
		return cost + common.ListCreateBaseCost
	}
	return cost + common.MapCreateBaseCost
}

func free([]ref.Val, uint64) uint64 { return 0 }

func shallow(args []ref.Val, _ uint64) (cost uint64) {
	for _, arg := range args {
		cost += textCost(arg)
	}
	return cost
}

func deep(args []ref.Val, limit uint64) (cost uint64) {
	for _, arg := range args {
		cost = weigh(cost, arg, limit)
	}
	return cost
}

// weigh adds the whole size of a value to cost.
func weigh(cost uint64, value ref.Val, limit uint64) uint64 {
	switch v := value.(type) {
	case *plain.Sealed:
		return weigh(cost, v.Peek(), limit)
	case *types.Optional:
		if v.HasValue() {
			return weigh(cost+1, v.GetValue(), limit)
		}
	case types.Double: // it may be written out in full
		_, bits := math.Frexp(float64(v))
		return cost + uint64(max(bits, -bits))/32
	case traits.Mapper:
		for keys := v.Iterator(); cost <= limit && keys.HasNext() == types.True; {
			key := keys.Next()
			cost = weigh(cost+1+textCost(key), v.Get(key), limit)
		}
	case traits.Lister:
		for it := v.Iterator(); cost <= limit && it.HasNext() == types.True; {
			cost = weigh(cost+1, it.Next(), limit)
		}
	}
	return cost + textCost(value)
}

func elements(args []ref.Val, _ uint64) uint64 { return count(args[0]) }

func equality(args []ref.Val, limit uint64) uint64 {
	if args[0].Type() != args[1].Type() || count(args[0]) != count(args[1]) {
		return 0
	}
	return deep(args[1:], limit)
}

func membership(args []ref.Val, limit uint64) uint64 {
	if _, ok := args[1].(traits.Mapper); ok {
		return textCost(args[0])
	}
	return product(count(args[1]), 1+deep(args[:1], limit))
}

func search(args []ref.Val, limit uint64) uint64 {
	return product(count(args[0])+textCost(args[0]), 1+deep(args[1:2], limit))
}

func pairwise(args []ref.Val, limit uint64) uint64 {
	return product(1+count(args[0]), deep(args[len(args)-1:], limit))
}

func rangeSize(args []ref.Val, _ uint64) uint64 {
	size, _ := args[0].(types.Int)
	return uint64(max(size, 0))
}

// pieces prices the functions whose results can be far larger than their arguments.
func pieces(function string) price {
	return func(args []ref.Val, limit uint64) uint64 {
		cost, last := deep(args, limit), args[len(args)-1]
		if function == "join" {
			return cost + product(count(args[0]), uint64(len(textOf(last))))/bytesPerUnit
		}
		places := uint64(max(strings.Count(textOf(args[0]), textOf(args[1])), 0))
		if function == "split" {
			return cost + places
		}
		return cost + product(places, uint64(len(textOf(args[2]))))/bytesPerUnit
	}
}

// parsing prices text by the values that it can hold, which take far more memory than their spelling. In YAML each takes
// several forms on the way.
func parsing(punctuation string, perValue uint64) price {
	return func(args []ref.Val, _ uint64) uint64 {
		text := textOf(args[0])
		if data, ok := args[0].(types.Bytes); ok {
			text = string(data)
		}
		values := 8 * strings.Count(text, "{")
		for _, mark := range punctuation {
			values += strings.Count(text, string(mark))
		}
		return 5*textCost(args[0]) + perValue*uint64(values)
	}
}

// formatting allows for each clause being a number with a hundred decimals.
func formatting(args []ref.Val, limit uint64) uint64 {
	return deep(args, limit) + 10*uint64(strings.Count(textOf(args[0]), "%."))
}

func randomText(args []ref.Val, limit uint64) uint64 {
	if len(args) == 0 {
		return 0
	}
	return shallow(args, limit) + costToParse(textOf(args[0]))
}

// quantity prices an exponent, which arithmetic writes out in full.
func quantity(args []ref.Val, _ uint64) uint64 {
	text := textOf(args[0])
	digits := uint64(len(text))
	if at := strings.LastIndexAny(text, "eE"); at >= 0 {
		exponent, _ := strconv.ParseUint(strings.TrimLeft(text[at+1:], "+-"), 10, 32)
		digits += exponent
	}
	return product(digits, digits) / 100
}

// product saturates at a cost beyond any budget, to which others can still be added.
func product(a, b uint64) uint64 {
	const most = math.MaxUint64 / 4
	if b != 0 && a > most/b {
		return most
	}
	return a * b
}

func count(value ref.Val) uint64 {
	switch value.(type) {
	case traits.Lister, traits.Mapper:
		size, _ := value.(traits.Sizer).Size().(types.Int)
		return uint64(max(size, 0))
	}
	return 0
}

func textCost(value ref.Val) uint64 {
	if data, ok := value.(types.Bytes); ok {
		return uint64(len(data)) / bytesPerUnit
	}
	return uint64(len(textOf(value))) / bytesPerUnit
}

func textOf(value ref.Val) string {
	text, _ := value.(types.String)
	return string(text)
}
