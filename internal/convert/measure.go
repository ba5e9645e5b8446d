package convert

import (
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
)

// scale is a way to read a text as something that can be compared.
type scale struct {
	// text spells a value for the scale.
	text func(expr) expr
	// fits says whether a literal is on the scale, and test is the same in CEL.
	fits func(string) bool
	test string
	// comparison takes a text, an operator and a text.
	comparison string
}

const durationPattern = `^-?([0-9]*[.]?[0-9]+(ns|us|ms|s|m|h))+$`

var (
	// durations take a number for seconds.
	durations = scale{
		text: func(e expr) expr { return either(e.has(text), e.as(text), concat([]expr{e.as(number), constant("s")})) },
		fits: regexp.MustCompile(durationPattern).MatchString, test: `%s.matches("` + durationPattern + `")`,
		comparison: "duration(%v) %s duration(%v)",
	}
	quantities = scale{
		text: expr.asText, fits: isQuantity, test: "isQuantity(%v)", comparison: "quantity(%v).compareTo(quantity(%[3]v)) %[2]s 0",
	}
	versions = scale{
		text: expr.asText, fits: regexp.MustCompile(`^\d+\.\d+\.\d+([-+][-+.0-9A-Za-z]+)?$`).MatchString, test: "isSemver(%v)",
		comparison: "semver(%v).compareTo(semver(%[3]v)) %[2]s 0",
	}

	numeral = regexp.MustCompile(`^[-+]?\.?\d`)
)

func isQuantity(literal string) bool {
	_, err := resource.ParseQuantity(literal)
	return err == nil && numeral.MatchString(literal)
}

func (s scale) holds(e expr) expr {
	if literal, known := e.asString(); known {
		return constant(s.fits(literal))
	}
	return call(boolean, s.test, e)
}

// measure compares two values as numbers, or else on the first scale that fits both.
func measure(key expr, operator string, value, otherwise expr, scales ...scale) expr {
	numbers := and(key.has(number), value.has(number))
	for _, s := range slices.Backward(scales) {
		a, b := s.text(key), s.text(value)
		compared := call(boolean, s.comparison, a, operator, b)
		compared.binding = relation
		otherwise = either(and(s.holds(a), s.holds(b)), compared, otherwise)
	}
	return either(numbers, compare(key, operator, value), otherwise)
}
