package jmes

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/jmespath-community/go-jmespath/pkg/functions"
	"github.com/jmespath-community/go-jmespath/pkg/interpreter"

	"github.com/fleetgen/fleetgen/internal/legacy/operator"
)

// function is one of Kyverno's, or a standard one that the library has otherwise.
type function struct {
	// signature has a word for each argument, of the letters of the types that it may have: see letterOf.
	signature string
	run       func(Host, arguments) (any, error)
}

// arguments have been checked against a signature.
type arguments []any

func (a arguments) text(i int) string           { return operator.Text(a[i]) }
func (a arguments) number(i int) float64        { return a[i].(float64) }
func (a arguments) list(i int) []any            { return a[i].([]any) }
func (a arguments) fields(i int) map[string]any { return a[i].(map[string]any) }

// whole rounds towards zero, and stays within what an int has everywhere.
func (a arguments) whole(i int) int { return int(max(min(a.number(i), math.MaxInt32), -math.MaxInt32)) }

// pure declares a function that cannot fail.
func pure[T any](signature string, run func(arguments) T) function {
	return function{signature, func(_ Host, a arguments) (any, error) { return run(a), nil }}
}

func letterOf(value any) string {
	switch value.(type) {
	case string:
		return "s"
	case float64:
		return "n"
	case []any:
		return "a"
	case map[string]any:
		return "o"
	case bool:
		return "b"
	case nil:
		return "0"
	}
	return "&"
}

var typeNames = strings.NewReplacer("s", "a string", "n", "a number", "a", "an array", "o", "an object", "b", "a boolean", "0", "null", "&", "an &expression")

const anyValue = "snaob0"

var (
	ours = merged(collections, texts, arithmetic, times)

	standard = interpreter.NewFunctionCaller(slices.DeleteFunc(functions.GetDefaultFunctions(), func(f functions.FunctionEntry) bool {
		return !slices.Contains(strings.Fields("abs avg ceil ends_with floor join length map max max_by merge min min_by not_null "+
			"reverse sort sort_by starts_with to_array to_number type"), f.Name)
	})...)
	// shallow functions do not look into the elements of their arguments.
	shallow = strings.Fields("length map not_null to_array type lookup keys values items reverse")
)

func merged(tables ...map[string]function) map[string]function {
	all := map[string]function{}
	for _, table := range tables {
		maps.Copy(all, table)
	}
	return all
}

func (c caller) callNamed(name string, args []any) (result any, err error) {
	c.pay(name, args)
	if f, found := ours[name]; found {
		err = f.check(args)
		if err == nil {
			result, err = f.run(c, args)
		}
	} else {
		result, err = callStandard(name, args)
	}
	if number, isNumber := result.(float64); isNumber && name == "to_number" && (math.IsNaN(number) || math.IsInf(number, 0)) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s(): %w", name, err)
	}
	if text, isText := result.(string); isText {
		weigh(c, text)
	}
	return result, nil
}

func (c caller) pay(name string, args []any) {
	for _, arg := range args {
		list, _ := arg.([]any)
		fields, _ := arg.(map[string]any)
		switch {
		case name == "length" && letterOf(arg) != "s", name == "lookup":
		case slices.Contains(shallow, name) && letterOf(arg) != "s":
			c.Spend(uint64(len(list) + 4*len(fields)))
		default:
			weigh(c, arg)
		}
		if separator, isText := args[0].(string); name == "join" && isText {
			c.Spend(uint64(len(list) * len(separator) / 10))
		}
	}
}

func callStandard(name string, args []any) (any, error) {
	if name == "sort_by" && len(args) > 0 && letterOf(args[0]) == "a" { // the library sorts in place
		args[0] = slices.Clone(args[0].([]any))
	}
	result, err := standard.CallFunction(name, args)
	if err != nil && strings.HasPrefix(err.Error(), "invalid type for") { // which would print all of the argument
		return nil, errors.New("an argument is of the wrong type")
	}
	return result, err
}

func (f function) check(args []any) error {
	wanted := strings.Fields(f.signature)
	if len(args) != len(wanted) {
		return fmt.Errorf("takes %d arguments, not %d", len(wanted), len(args))
	}
	for i, arg := range args {
		if !strings.Contains(wanted[i], letterOf(arg)) {
			return fmt.Errorf("argument %d cannot be %s", i+1, typeNames.Replace(letterOf(arg)))
		}
	}
	return nil
}

var collections = map[string]function{
	"keys":      pure("o", func(a arguments) []any { return listOf(slices.Sorted(maps.Keys(a.fields(0)))) }),
	"values":    pure("o", func(a arguments) []any { return valuesOf(a.fields(0)) }),
	"to_string": pure(anyValue, func(a arguments) string { return a.text(0) }),
	"contains": pure("sa "+anyValue, func(a arguments) bool {
		if text, isText := a[0].(string); isText {
			return letterOf(a[1]) == "s" && strings.Contains(text, a.text(1))
		}
		return slices.ContainsFunc(a.list(0), func(element any) bool { return reflect.DeepEqual(element, a[1]) })
	}),
	"label_match": pure("o o", func(a arguments) bool {
		for key, value := range a.fields(0) {
			if other, found := a.fields(1)[key]; !found || !reflect.DeepEqual(value, other) {
				return false
			}
		}
		return true
	}),
	"lookup":            {"oa sn", lookup},
	"items":             {"oa s s", items},
	"object_from_lists": {"a a", objectFromLists},
}

func listOf(texts []string) []any {
	list := make([]any, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

func lookup(_ Host, a arguments) (any, error) {
	switch sorts := letterOf(a[0]) + letterOf(a[1]); {
	case sorts == "os":
		return a.fields(0)[a.text(1)], nil
	case sorts != "an" || a.number(1) != math.Trunc(a.number(1)):
		return nil, errors.New("an object takes a string, and an array a whole number")
	case a.whole(1) < 0 || a.whole(1) >= len(a.list(0)):
		return nil, nil
	}
	return a.list(0)[a.whole(1)], nil
}

func items(host Host, a arguments) (any, error) {
	all := []any{}
	add := func(key, value any) {
		host.Spend(30)
		all = append(all, map[string]any{a.text(1): key, a.text(2): value})
	}
	fields, _ := a[0].(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		add(key, fields[key])
	}
	list, _ := a[0].([]any)
	for i, element := range list {
		add(float64(i), element)
	}
	return all, nil
}

func objectFromLists(_ Host, a arguments) (any, error) {
	object, values := map[string]any{}, a.list(1)
	for i, key := range a.list(0) {
		if !strings.Contains("snb", letterOf(key)) {
			return nil, errors.New("key " + strconv.Itoa(i) + " is no scalar")
		}
		object[operator.Text(key)] = nil
		if i < len(values) {
			object[operator.Text(key)] = values[i]
		}
	}
	return object, nil
}
