// Package operator decides the conditions of Kyverno's legacy rules. Keys and values are decoded JSON, with every number a
// float64. Types that do not fit give false, and so does a null key under any operator.
package operator

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

var orderings = map[string][]int{
	"GreaterThan": {1}, "GreaterThanOrEquals": {0, 1}, "LessThan": {-1}, "LessThanOrEquals": {-1, 0},
}

// Known reports whether a name is that of an operator.
func Known(operator string) bool {
	others := []string{"Equal", "Equals", "NotEqual", "NotEquals", "In", "NotIn", "AnyIn", "AllIn", "AnyNotIn", "AllNotIn"}
	return orderings[strings.TrimPrefix(operator, "Duration")] != nil || slices.Contains(others, operator)
}

// Holds decides one condition.
func Holds(key any, operator string, value any) bool {
	if key == nil {
		return false
	}
	if wanted := orderings[strings.TrimPrefix(operator, "Duration")]; wanted != nil {
		scales := []scale{byDuration, byQuantity, byNumber, byDigitsAndDuration, byVersion}
		if strings.HasPrefix(operator, "Duration") {
			scales = []scale{bySeconds}
		}
		order, comparable := compare(key, value, scales...)
		return comparable && slices.Contains(wanted, order)
	}
	switch operator {
	case "Equal", "Equals":
		return equals(key, value)
	case "NotEqual", "NotEquals":
		return !equals(key, value)
	}
	return isAmong(key, operator, value)
}

// Cost bounds the work of Holds, in CEL's units. Each element of one side may be matched with each of the other's, and a * may
// make that take the product of their lengths.
func Cost(key, value any) uint64 {
	keys, values := Text(key), Text(value)
	pairs := func(list, other string) uint64 { return uint64(1+strings.Count(list, ",")) * uint64(len(other)) }
	cost := 10 + (pairs(keys, values)+pairs(values, keys))/10
	if strings.Contains(keys+values, "*") {
		cost += uint64(len(keys)) * uint64(len(values)) / 50
	}
	return cost
}

func equals(key, value any) bool {
	pattern, isText := value.(string)
	switch key := key.(type) {
	case float64:
		number, err := strconv.ParseFloat(pattern, 64)
		return key == value || err == nil && key == number
	case string:
		if order, comparable := byDuration(key, value); comparable {
			return order == 0
		}
		if _, isQuantity := Quantity(key); isQuantity {
			order, comparable := byQuantity(key, value)
			return comparable && order == 0
		}
		return isText && Glob(pattern, key)
	}
	return reflect.DeepEqual(key, value)
}

// Glob matches all of a text against a pattern in which * is any run of characters, and ? one.
func Glob(pattern, text string) bool {
	wanted, have := []rune(pattern), []rune(text)
	at, star, resume := 0, -1, 0
	for i := 0; i < len(have); {
		switch {
		case at < len(wanted) && wanted[at] == '*':
			at, star, resume = at+1, at, i
		case at < len(wanted) && (wanted[at] == '?' || wanted[at] == have[i]):
			at, i = at+1, i+1
		case star >= 0: // the last * takes one more character
			resume++
			at, i = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(string(wanted[at:]), "*") == ""
}
