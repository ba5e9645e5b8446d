package convert

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fleetgen/fleetgen/internal/legacy/operator"
)

func hasWildcard(pattern string) bool { return strings.ContainsAny(pattern, "*?") }

func matchesAny(subject expr, patterns []string) expr {
	var exact, tests []expr
	for _, pattern := range patterns {
		if hasWildcard(pattern) || len(patterns) == 1 {
			tests = append(tests, wildcard(subject, pattern))
		} else {
			exact = append(exact, constant(pattern))
		}
	}
	if len(exact) > 0 {
		tests = slices.Insert(tests, 0, compare(subject, "in", listOf(exact)))
	}
	return or(tests...)
}

// wildcard matches a text against a pattern in which * is any text and ? any character.
func wildcard(subject expr, pattern string) expr {
	if known, isConstant := subject.asString(); isConstant {
		return constant(operator.Glob(pattern, known))
	}
	switch fixed := strings.Trim(pattern, "*"); {
	case !hasWildcard(pattern):
		return compare(subject, "==", constant(pattern))
	case fixed == "":
		return yes
	case pattern == "?*":
		return compare(subject, "!=", constant(""))
	case hasWildcard(fixed):
		expression := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
		return call(boolean, "%s.matches(%v)", subject, constant("(?s)^"+expression+"$"))
	case !strings.HasPrefix(pattern, "*"):
		return call(boolean, "%s.startsWith(%v)", subject, constant(fixed))
	case !strings.HasSuffix(pattern, "*"):
		return call(boolean, "%s.endsWith(%v)", subject, constant(fixed))
	default:
		return call(boolean, "%s.contains(%v)", subject, constant(fixed))
	}
}
