package operator

import (
	"cmp"
	"regexp"
	"strconv"
	"time"

	"github.com/blang/semver/v4"
	"k8s.io/apimachinery/pkg/api/resource"
)

// scale orders two values, if both fit it.
type scale func(a, b any) (order int, fits bool)

func compare(a, b any, scales ...scale) (order int, fits bool) {
	for _, s := range scales {
		if order, fits := s(a, b); fits {
			return order, true
		}
	}
	return 0, false
}

func on[T any](a, b any, read func(any) (T, bool), order func(T, T) int) (int, bool) {
	x, firstFits := read(a)
	y, secondFits := read(b)
	if !firstFits || !secondFits {
		return 0, false
	}
	return order(x, y), true
}

// byDuration needs one side to be written as a duration.
func byDuration(a, b any) (int, bool) {
	_, firstIsNumber := a.(float64)
	_, secondIsNumber := b.(float64)
	if firstIsNumber && secondIsNumber || a == "0" || b == "0" {
		return 0, false
	}
	return bySeconds(a, b)
}

// byDigitsAndDuration counts in seconds a key that is a number in text. Kyverno does not do so for a value.
func byDigitsAndDuration(key, value any) (int, bool) {
	text, _ := key.(string)
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, false
	}
	return byDuration(seconds, value)
}

func bySeconds(a, b any) (int, bool) {
	return on(a, b, func(value any) (float64, bool) {
		text, _ := value.(string)
		if duration, err := time.ParseDuration(text); err == nil {
			return duration.Seconds(), true
		}
		seconds, isNumber := value.(float64)
		return seconds, isNumber
	}, cmp.Compare)
}

func byQuantity(a, b any) (int, bool) {
	return on(a, b, Quantity, func(x, y resource.Quantity) int { return x.Cmp(y) })
}

func byNumber(a, b any) (int, bool) {
	return on(a, b, func(value any) (float64, bool) {
		if text, isText := value.(string); isText {
			number, err := strconv.ParseFloat(text, 64)
			return number, err == nil
		}
		number, isNumber := value.(float64)
		return number, isNumber
	}, cmp.Compare)
}

func byVersion(a, b any) (int, bool) {
	return on(a, b, func(value any) (semver.Version, bool) {
		text, _ := value.(string)
		version, err := semver.Parse(text)
		return version, err == nil
	}, semver.Version.Compare)
}

// vast is an exponent that arithmetic would take long to write out.
var vast = regexp.MustCompile(`[eE][-+]?\d{4}`)

// Quantity reads a text as one, if it is of ordinary size.
func Quantity(value any) (resource.Quantity, bool) {
	text, _ := value.(string)
	if len(text) > 100 || vast.MatchString(text) {
		return resource.Quantity{}, false
	}
	quantity, err := resource.ParseQuantity(text)
	return quantity, err == nil
}
