package convert

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// shape is what is known of a value's type. The more is known, the shorter the CEL that treats it as Kyverno would.
type shape int

const (
	unknown shape = iota
	null
	boolean
	number
	text
	list
	mapping
)

// binding says how tightly an expression holds together, and so where it needs parentheses.
type binding int

const (
	atom binding = iota
	sum
	relation
	conjunction
	disjunction
	choice
)

// expr is a CEL expression. Formatted with %v it is as it stands, and with %s it is fit to be an operand.
type expr struct {
	code    string
	binding binding
	shape   shape
	// maybe, for a path that can be missing, is the same as a CEL optional.
	maybe string
	// value is that of a constant.
	value    any
	constant bool
	// parts are the pieces of text with variables in it.
	parts []expr
}

// Format implements fmt.Formatter.
func (e expr) Format(out fmt.State, verb rune) {
	if verb == 's' {
		fmt.Fprint(out, e.within(atom))
	} else {
		fmt.Fprint(out, e.code)
	}
}

func (e expr) within(loosest binding) string {
	if e.binding > loosest {
		return "(" + e.code + ")"
	}
	return e.code
}

func (e expr) is(value any) bool { return e.constant && e.code == constant(value).code }

func (e expr) asString() (string, bool) {
	s, ok := e.value.(string)
	return s, ok
}

func call(result shape, format string, args ...any) expr {
	return expr{code: fmt.Sprintf(format, args...), shape: result}
}

func compare(a expr, operator string, b expr) expr {
	return expr{code: a.within(sum) + " " + operator + " " + b.within(sum), binding: relation, shape: boolean}
}

var yes, no = constant(true), constant(false)

// constant spells a decoded JSON value.
func constant(value any) expr {
	var e expr
	switch v := value.(type) {
	case nil:
		e = expr{code: "null", shape: null}
	case bool:
		e = expr{code: strconv.FormatBool(v), shape: boolean}
	case string:
		e = expr{code: strconv.Quote(v), shape: text}
	case []any:
		e = listOf(each(v, constant))
	case map[string]any:
		e = mappingOf(v, literal, constant)
	default:
		e = expr{code: marshal(v), shape: number}
	}
	e.value, e.constant = value, true
	return e
}

func literal(text string) expr { return constant(text) }

func marshal(value any) string {
	encoded, _ := json.Marshal(value) // it was decoded from JSON
	return string(encoded)
}

func each[From, To any](all []From, convert func(From) To) []To {
	converted := make([]To, len(all))
	for i, one := range all {
		converted[i] = convert(one)
	}
	return converted
}

func listOf(elements []expr) expr {
	e := expr{code: enclose("[", each(elements, func(e expr) string { return e.code }), "]"), shape: list}
	if !slices.ContainsFunc(elements, func(e expr) bool { return !e.constant }) {
		e.value, e.constant = each(elements, func(e expr) any { return e.value }), true
	}
	return e
}

func mappingOf[V any](fields map[string]V, key func(string) expr, value func(V) expr) expr {
	entries := each(ordered(fields), func(name string) string { return fmt.Sprintf("%s: %v", key(name).within(sum), value(fields[name])) })
	return expr{code: enclose("{", entries, "}"), shape: mapping}
}

// enclose gives each entry a line of its own if they are too long for one.
func enclose(open string, entries []string, end string) string {
	if line := strings.Join(entries, ", "); len(line) <= 80 && !strings.Contains(line, "\n") || len(entries) == 1 {
		return open + line + end
	}
	return open + strings.ReplaceAll("\n"+strings.Join(entries, ",\n"), "\n", "\n  ") + "\n" + end
}

func and(terms ...expr) expr { return connect(terms, " && ", conjunction, yes, no) }
func or(terms ...expr) expr  { return connect(terms, " || ", disjunction, no, yes) }

func connect(terms []expr, operator string, b binding, neutral, decisive expr) expr {
	var kept []expr
	for _, term := range terms {
		if term.code == decisive.code {
			return decisive
		}
		if term.code != neutral.code && !slices.ContainsFunc(kept, func(e expr) bool { return e.code == term.code }) {
			kept = append(kept, term)
		}
	}
	if len(kept) < 2 {
		return append(kept, neutral)[0]
	}
	operands := each(kept, func(e expr) string {
		if e.binding == b {
			return e.code
		}
		return e.within(relation)
	})
	return expr{code: strings.Join(operands, operator), binding: b, shape: boolean}
}

func not(e expr) expr {
	if e.constant {
		return constant(!e.is(true))
	}
	return call(boolean, "!%s", e)
}

// either is CEL's conditional.
func either(condition, then, otherwise expr) expr {
	switch {
	case condition.is(true):
		return then
	case condition.is(false):
		return otherwise
	}
	e := expr{binding: choice}
	switch {
	case then.shape == otherwise.shape && then.shape != list && then.shape != mapping:
		e.shape = then.shape
	case then.shape == otherwise.shape:
		e.shape, then = then.shape, call(unknown, "dyn(%v)", then)
	default: // the checker wants one type
		then = call(unknown, "dyn(%v)", then)
	}
	e.code = fmt.Sprintf("%s ? %s : %v", condition.within(disjunction), then.within(disjunction), otherwise)
	return e
}

// as is an expression that is known to have a shape.
func (e expr) as(s shape) expr {
	if e.shape == unknown {
		e.shape = s
	}
	return e
}

// asText is a string as it is, and anything else as JSON.
func (e expr) asText() expr {
	switch {
	case e.shape == text:
		return e
	case e.constant:
		return constant(marshal(e.value))
	}
	return call(text, "legacy.text(%v)", e)
}

// concat joins parts as text.
func concat(parts []expr) expr {
	var merged []expr
	for _, part := range parts {
		if part.constant {
			part = part.asText()
		}
		if last := len(merged) - 1; last >= 0 && merged[last].constant && part.constant {
			merged[last] = constant(merged[last].value.(string) + part.value.(string))
		} else if !part.is("") {
			merged = append(merged, part)
		}
	}
	if len(merged) < 2 {
		return append(merged, constant(""))[0].asText()
	}
	operands := each(merged, func(e expr) string { return e.asText().within(sum) })
	return expr{code: strings.Join(operands, " + "), binding: sum, shape: text, parts: merged}
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func isIdentifier(name string) bool {
	return identifier.MatchString(name) && !slices.Contains([]string{"in", "true", "false", "null"}, name)
}
