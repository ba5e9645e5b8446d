package downstream

import (
	"encoding/base64"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/pkg/engine"
)

// movesRandom reports whether the order of the calls would give a field another random value than it has in live, whose
// marks name the calls that were drawn before.
func (w *Wanted) movesRandom(before []engine.Draw, live *unstructured.Unstructured) bool {
	if engine.Moved(before, w.Marks.Draws) {
		return true
	}
	all := slices.Concat(before, w.Marks.Draws)
	for draw, value := range w.draws {
		goesByOrder := slices.ContainsFunc(all, func(other engine.Draw) bool { return other != draw && other.Call() == draw.Call() })
		if goesByOrder && changesFields(value, textsOf(live), textsOf(w.Object)) {
			return true
		}
	}
	return false
}

// changesFields reports whether a value passes from one field to another. A field that is only renamed does not count.
func changesFields(value string, before, after texts) bool {
	held, holds := before.holding(value), after.holding(value)
	left, entered := held.Difference(holds), holds.Difference(held)
	if left.Len() == 0 || entered.Len() == 0 {
		return false
	}
	return sets.KeySet(after).HasAny(left.UnsortedList()...) || sets.KeySet(before).HasAny(entered.UnsortedList()...)
}

// texts are an object's strings, by their paths. An element of a list goes by its name, since its position may change.
// Those without a name share a path.
type texts map[string][]string

func textsOf(object *unstructured.Unstructured) texts {
	found := texts{}
	for key, value := range object.Object {
		if key != "status" {
			found.add(key, value)
		}
	}
	if isSecret(object) {
		data, _ := object.Object["data"].(map[string]any)
		for key, value := range data {
			encoded, _ := value.(string)
			raw, _ := base64.StdEncoding.DecodeString(encoded)
			found.add("data/"+key, string(raw))
		}
	}
	return found
}

func (t texts) add(at string, value any) {
	switch value := value.(type) {
	case string:
		t[at] = append(t[at], value)
	case []any:
		for _, element := range value {
			t.add(at+"/"+elementName(element), element)
		}
	case map[string]any:
		for key, field := range value {
			t.add(at+"/"+key, field)
		}
	}
}

// holding returns the paths of the strings that contain a value.
func (t texts) holding(value string) sets.Set[string] {
	paths := sets.New[string]()
	for at, all := range t {
		if slices.ContainsFunc(all, func(text string) bool { return strings.Contains(text, value) }) {
			paths.Insert(at)
		}
	}
	return paths
}
