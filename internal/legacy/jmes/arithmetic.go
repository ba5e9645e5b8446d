package jmes

import (
	"errors"
	"math"
	"strconv"
	"time"

	"gopkg.in/inf.v0"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/fleetgen/fleetgen/internal/legacy/operator"
)

var (
	errSorts    = errors.New("the operands do not go together; a string is a quantity if it can be, and else a duration")
	errByZero   = errors.New("division by zero")
	errFraction = errors.New("an operand is not whole")
)

var arithmetic = map[string]function{
	"add":      binary(func(x, y any) (any, error) { return add(x, y, 1) }),
	"subtract": binary(func(x, y any) (any, error) { return add(x, y, -1) }),
	"multiply": binary(multiply),
	"divide":   binary(divide),
	"modulo":   binary(modulo),
	"sum": {"a", func(host Host, a arguments) (total any, err error) {
		list := a.list(0)
		if len(list) == 0 {
			return nil, errors.New("the array is empty")
		}
		total = list[0]
		for i := 1; i < len(list) && err == nil; i++ {
			total, err = binary(func(x, y any) (any, error) { return add(x, y, 1) }).run(host, arguments{total, list[i]})
		}
		return total, err
	}},
	"round": {"n n", func(_ Host, a arguments) (any, error) {
		if places := a.number(1); places < 0 || places != math.Trunc(places) {
			return nil, errors.New("the places must be whole, and not negative")
		}
		shift := math.Pow(10, a.number(1))
		if shifted := a.number(0) * shift; !math.IsInf(shifted, 0) && !math.IsNaN(shifted) {
			return math.Round(shifted) / shift, nil
		}
		return a[0], nil
	}},
}

// binary declares a function whose operands and result are each a float64, a resource.Quantity or a time.Duration.
func binary(run func(x, y any) (any, error)) function {
	return function{"sn sn", func(host Host, a arguments) (any, error) {
		host.Spend(20)
		result, err := run(operandOf(a[0]), operandOf(a[1]))
		switch result := result.(type) {
		case resource.Quantity:
			return result.String(), err
		case time.Duration:
			return result.String(), err
		case float64:
			return Copy(host, result) // which refuses an overflow
		}
		return nil, err
	}}
}

// operandOf returns nil for a value of no sort.
func operandOf(value any) any {
	if quantity, isQuantity := operator.Quantity(value); isQuantity {
		return quantity
	}
	text, _ := value.(string)
	if duration, err := time.ParseDuration(text); err == nil {
		return duration
	}
	if number, isNumber := value.(float64); isNumber {
		return number
	}
	return nil
}

func pair[X, Y any](x, y any) (first X, second Y, fits bool) {
	first, firstFits := x.(X)
	second, secondFits := y.(Y)
	return first, second, firstFits && secondFits
}

func decimal(number float64) *inf.Dec {
	d, _ := new(inf.Dec).SetString(strconv.FormatFloat(number, 'f', -1, 64)) // numbers are finite
	return d
}

func like(model resource.Quantity, value *inf.Dec) resource.Quantity {
	return *resource.NewDecimalQuantity(*value, model.Format)
}

func add(x, y any, sign float64) (any, error) {
	if a, b, fits := pair[float64, float64](x, y); fits {
		return a + sign*b, nil
	}
	if a, b, fits := pair[time.Duration, time.Duration](x, y); fits {
		return a + time.Duration(sign)*b, nil
	}
	if a, b, fits := pair[resource.Quantity, resource.Quantity](x, y); fits {
		return like(a, new(inf.Dec).Add(a.AsDec(), new(inf.Dec).Mul(b.AsDec(), decimal(sign)))), nil
	}
	return nil, errSorts
}

func multiply(x, y any) (any, error) {
	if _, isNumber := y.(float64); !isNumber {
		x, y = y, x
	}
	if a, b, fits := pair[float64, float64](x, y); fits {
		return a * b, nil
	}
	if a, b, fits := pair[time.Duration, float64](x, y); fits {
		return time.Duration(float64(a) * b), nil
	}
	if a, b, fits := pair[resource.Quantity, float64](x, y); fits {
		return like(a, new(inf.Dec).Mul(a.AsDec(), decimal(b))), nil
	}
	return nil, errSorts
}

func isZero(operand any) bool {
	quantity, isQuantity := operand.(resource.Quantity)
	return isQuantity && quantity.IsZero() || operand == 0.0 || operand == time.Duration(0)
}

func divide(x, y any) (any, error) {
	if isZero(y) {
		return nil, errByZero
	}
	if a, b, fits := pair[float64, float64](x, y); fits {
		return a / b, nil
	}
	if a, b, fits := pair[time.Duration, time.Duration](x, y); fits {
		return float64(a) / float64(b), nil
	}
	if a, b, fits := pair[time.Duration, float64](x, y); fits {
		return time.Duration(float64(a) / b), nil
	}
	if a, b, fits := pair[resource.Quantity, resource.Quantity](x, y); fits {
		return a.AsApproximateFloat64() / b.AsApproximateFloat64(), nil
	}
	if a, b, fits := pair[resource.Quantity, float64](x, y); fits {
		dividend, divisor := a.AsDec(), decimal(b)
		return like(a, new(inf.Dec).QuoRound(dividend, divisor, max(dividend.Scale(), divisor.Scale()), inf.RoundDown)), nil
	}
	return nil, errSorts
}

func modulo(x, y any) (any, error) {
	if isZero(y) {
		return nil, errByZero
	}
	if a, b, fits := pair[float64, float64](x, y); fits {
		if a != math.Trunc(a) || b != math.Trunc(b) {
			return nil, errFraction
		}
		return math.Mod(a, b), nil
	}
	if a, b, fits := pair[time.Duration, time.Duration](x, y); fits {
		return a % b, nil
	}
	if a, b, fits := pair[resource.Quantity, resource.Quantity](x, y); fits {
		if a.CmpInt64(a.Value()) != 0 || b.CmpInt64(b.Value()) != 0 {
			return nil, errFraction
		}
		return *resource.NewQuantity(a.Value()%b.Value(), a.Format), nil
	}
	return nil, errSorts
}
