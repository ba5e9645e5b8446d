package convert

import (
	"encoding/json"
	"slices"

	"github.com/fleetgen/fleetgen/internal/legacy/operator"
)

// preconditions tries any before all, each in order and only until decided. CEL's && and || would let a later
// condition outweigh the error of an earlier one, and an error must delete nothing.
func (s *scope) preconditions(p preconditions) expr {
	some := yes
	if p.Any != nil { // One that is given and empty never holds.
		some = firstOf(each(p.Any, s.precondition))
	}
	return inOrder(append([]expr{some}, each(p.All, s.precondition)...)...)
}

// inOrder holds if all tests do. One that never holds decides, since the rule then does not fire on the event at all.
func inOrder(tests ...expr) expr {
	result := yes
	for _, test := range slices.Backward(tests) {
		switch {
		case test.is(false):
			return no
		case result.is(true):
			result = test
		default:
			result = either(test, result, no)
		}
	}
	return result
}

// firstOf holds if some test does.
func firstOf(tests []expr) expr {
	result := no
	for _, test := range slices.Backward(tests) {
		if result.is(false) {
			result = test
		} else {
			result = either(test, yes, result)
		}
	}
	return result
}

func (s *scope) precondition(p precondition) expr {
	key, value := s.document(p.Key), s.document(p.Value)
	if key.constant && value.constant {
		return constant(operator.Holds(withFloats(key.value), p.Operator, withFloats(value.value)))
	}
	return call(boolean, "legacy.holds(%v, %v, %v)", key, constant(p.Operator), value)
}

func withFloats(value any) (converted any) {
	_ = json.Unmarshal([]byte(marshal(value)), &converted) // it has just been encoded
	return converted
}

// anyOf is true of an empty list, which in Kyverno sets no condition.
func anyOf[T any](all []T, test func(T) expr) expr {
	if len(all) == 0 {
		return yes
	}
	return or(each(all, test)...)
}
