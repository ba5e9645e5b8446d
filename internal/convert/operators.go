package convert

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// preconditions returns tests that must all hold.
func (s *scope) preconditions(p preconditions) []expr {
	return append(each(p.All, s.precondition), anyOf(p.Any, s.precondition))
}

// anyOf is true of an empty list, which in Kyverno sets no condition.
func anyOf[T any](all []T, test func(T) expr) expr {
	if len(all) == 0 {
		return yes
	}
	return or(each(all, test)...)
}

var orderings = map[string]string{"greaterthan": ">", "greaterthanorequals": ">=", "lessthan": "<", "lessthanorequals": "<="}

func (s *scope) precondition(p precondition) expr {
	key, value := s.value(p.Key), s.value(p.Value)
	switch operator := strings.ToLower(p.Operator); operator {
	case "equal", "equals":
		return equals(key, value)
	case "notequal", "notequals":
		return not(equals(key, value))
	case "anyin":
		return quantify(key, "exists", func(key expr) expr { return among(key, value) })
	case "in", "allin":
		return quantify(key, "all", func(key expr) expr { return among(key, value) })
	case "notin", "anynotin":
		return quantify(key, "exists", func(key expr) expr { return not(among(key, value)) })
	case "allnotin":
		return quantify(key, "all", func(key expr) expr { return not(among(key, value)) })
	default:
		if ordering := orderings[strings.TrimPrefix(operator, "duration")]; ordering != "" {
			if strings.HasPrefix(operator, "duration") {
				return measure(key, ordering, value, no, durations)
			}
			return measure(key, ordering, value, no, durations, quantities, versions)
		}
	}
	return s.refuse("%q is not an operator of preconditions", p.Operator)
}

func equals(key, value expr) expr {
	texts, plain := and(key.has(text), value.has(text)), comparison(key, "==", value)
	switch {
	case texts.is(false) && key.shape != number:
		return plain
	case hasWildcard(value) && value.constant:
		return and(texts, wildcard(key.as(text), value))
	case hasWildcard(value):
		plain = either(texts, wildcard(key.as(text), value.as(text)), plain)
	}
	if !value.constant && !key.constant && (key.shape == word || value.shape == word) {
		return plain
	}
	return measure(key, "==", value, plain, durations, quantities)
}

// quantify tests a key or, if it is a list, any or all of its elements.
func quantify(key expr, macro string, test func(expr) expr) expr {
	if key.shape != list && key.shape != unknown {
		return test(key.asText())
	}
	if elements, known := key.value.([]any); known {
		tests := each(elements, func(element any) expr { return test(constant(element).asText()) })
		if macro == "all" {
			return and(tests...)
		}
		return or(tests...)
	}
	return call(boolean, "%s.%s(key, %v)", asList(key), macro, test(expr{code: "key", shape: key.element}.asText()))
}

var span = regexp.MustCompile(`^([-+]?\d+(?:\.\d+)?[A-Za-z]*)(!?)-([-+]?\d+(?:\.\d+)?[A-Za-z]*)$`)

// among tests a text against a list of patterns, one pattern, a list in JSON, or a range such as 1-10.
func among(key, value expr) expr {
	literal, _ := value.asString()
	if ends := span.FindStringSubmatch(literal); ends != nil {
		inside := and(measure(key, ">=", constant(ends[1]), no, durations, quantities), measure(key, "<=", constant(ends[3]), no, durations, quantities))
		if ends[2] == "!" {
			inside = not(inside)
		}
		return or(comparison(key, "==", value), inside)
	}
	var elements []any
	switch {
	case json.Unmarshal([]byte(literal), &elements) == nil:
		value = constant(elements)
	case value.shape == word, value.constant, value.shape == list:
		value = asList(value)
	default:
		encoded := and(value.has(text), call(boolean, `%s.startsWith("[")`, value))
		value = either(encoded, call(unknown, "json.unmarshal(%v)", value), asList(value))
	}
	// As in Kyverno, a literal key may be the pattern.
	keyIsPattern := key.constant && hasWildcard(key)
	if elements, known := value.value.([]any); known && !keyIsPattern {
		return matchesAny(key, each(elements, func(element any) string { return constant(element).asText().value.(string) }))
	}
	element := expr{code: "value", shape: value.element}.asText()
	test := wildcard(key, element)
	if keyIsPattern {
		test = or(test, wildcard(element, key))
	}
	return call(boolean, "%s.exists(value, %v)", value, test)
}

func hasWildcard(pattern expr) bool {
	literal, known := pattern.asString()
	return known && strings.ContainsAny(literal, "*?") || !pattern.constant && pattern.shape != word
}

func matchesAny(subject expr, patterns []string) expr {
	var exact, tests []expr
	for _, pattern := range each(patterns, func(s string) expr { return constant(s) }) {
		if hasWildcard(pattern) || subject.constant || len(patterns) == 1 {
			tests = append(tests, wildcard(subject, pattern))
		} else {
			exact = append(exact, pattern)
		}
	}
	if len(exact) > 0 {
		tests = slices.Insert(tests, 0, compare(subject, "in", listOf(exact)))
	}
	return or(tests...)
}

// wildcard matches a text against a pattern in which * is any text and ? any character.
func wildcard(subject, pattern expr) expr {
	literal, known := pattern.asString()
	if !hasWildcard(pattern) {
		return comparison(subject, "==", pattern)
	}
	if !known {
		return call(boolean, `%s.matches(r"(?s)^\Q" + %s.replace("\\", r"\E\\\Q").replace("*", r"\E.*\Q").replace("?", r"\E.\Q") + r"\E$")`, subject, pattern)
	}
	expression := "(?s)^" + strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(literal)) + "$"
	if s, known := subject.asString(); known {
		return constant(regexp.MustCompile(expression).MatchString(s))
	}
	switch fixed := strings.Trim(literal, "*"); {
	case fixed == "":
		return yes
	case literal == "?*":
		return compare(subject, "!=", constant(""))
	case strings.ContainsAny(fixed, "*?"):
		return call(boolean, "%s.matches(%v)", subject, constant(expression))
	case literal == fixed+"*":
		return call(boolean, "%s.startsWith(%v)", subject, constant(fixed))
	case literal == "*"+fixed:
		return call(boolean, "%s.endsWith(%v)", subject, constant(fixed))
	default:
		return call(boolean, "%s.contains(%v)", subject, constant(fixed))
	}
}
