package operator

import (
	"encoding/json"
	"regexp"
	"slices"
)

// Text returns a string as it is, and anything else as compact JSON.
func Text(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	encoded, _ := json.Marshal(value) // it was decoded from JSON
	return string(encoded)
}

func textsOf(value any) (texts []string, fits bool) {
	switch value := value.(type) {
	case nil, map[string]any:
		return nil, false
	case []any:
		for _, element := range value {
			texts = append(texts, Text(element))
		}
		return texts, true
	}
	return []string{Text(value)}, true
}

func isAmong(key any, operator string, value any) bool {
	keys, keyFits := textsOf(key)
	values, valueFits := textsOf(value)
	if !keyFits || !valueFits {
		return false
	}
	text, valueIsText := value.(string)
	var listed []string
	if json.Unmarshal([]byte(text), &listed) == nil && listed != nil {
		values = listed
	}
	_, keyIsList := key.([]any)
	old := operator == "In" || operator == "NotIn"
	in := func(key string) bool {
		switch {
		case old && keyIsList:
			return slices.Contains(values, key)
		case valueIsText && !keyIsList: // Only the text as a whole is a glob.
			return Glob(text, key) || slices.Contains(listed, key) || !old && inRange(key, text)
		}
		matches := func(value string) bool { return Glob(value, key) || Glob(key, value) }
		return slices.ContainsFunc(values, matches) || !old && inRange(key, text)
	}
	some, notAll := slices.ContainsFunc(keys, in), slices.ContainsFunc(keys, func(key string) bool { return !in(key) })
	switch operator {
	case "AnyIn":
		return some
	case "AllIn", "In":
		return !notAll
	case "AnyNotIn", "NotIn":
		return notAll
	}
	return operator == "AllNotIn" && !some
}

var span = regexp.MustCompile(`^([-+]?\d+(?:\.\d+)?[A-Za-z]*)(!?)-([-+]?\d+(?:\.\d+)?[A-Za-z]*)$`)

// inRange is for such as 1-10, and for 1!-10, which is all outside that.
func inRange(key, text string) bool {
	ends := span.FindStringSubmatch(text)
	if ends == nil {
		return false
	}
	toLowest, lowestFits := compare(key, ends[1], bySeconds, byQuantity)
	toHighest, highestFits := compare(key, ends[3], bySeconds, byQuantity)
	inside := toLowest >= 0 && toHighest <= 0
	return lowestFits && highestFits && inside == (ends[2] == "")
}
