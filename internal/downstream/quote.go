package downstream

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
)

// shortestQuote keeps chance from counting as a quotation.
const shortestQuote = 4

// QuotesFormer reports whether a text has a value, or a word of one, that a live object holds and the wanted one does not.
// Nobody can tell any more whether that came from a Secret.
func QuotesFormer(text string, live *unstructured.Unstructured, wanted *Wanted) bool {
	for word := range wordsOf(live).Difference(wordsOf(wanted.Object)) {
		if len(word) >= shortestQuote && strings.Contains(text, word) {
			return true
		}
	}
	return false
}

func wordsOf(object *unstructured.Unstructured) sets.Set[string] {
	words := sets.New[string]()
	for field, value := range object.Object {
		if field != "metadata" {
			collectWords(words, value)
		}
	}
	collectWords(words, stringMap(object, "labels"))
	collectWords(words, stringMap(object, "annotations"))
	return words
}

func collectWords(words sets.Set[string], value any) {
	switch value := value.(type) {
	case string:
		words.Insert(strings.Fields(value)...)
	case []any:
		for _, element := range value {
			collectWords(words, element)
		}
	case map[string]any:
		for _, element := range value {
			collectWords(words, element)
		}
	}
}
