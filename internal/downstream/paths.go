package downstream

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// path leads to a field. In a list, a step is the index of a declared element, or "*" for every one.
type path []string

var unescape = strings.NewReplacer("~1", "/", "~0", "~")

// parsePaths reads JSON pointers.
func parsePaths(pointers ...string) []path {
	paths := make([]path, len(pointers))
	for i, pointer := range pointers {
		for step := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
			paths[i] = append(paths[i], unescape.Replace(step))
		}
	}
	return paths
}

// selects reports whether a step of a path stands for the element with this index.
func selects(step string, index int) bool { return step == "*" || step == strconv.Itoa(index) }

// carrying says what becomes of the field at the end of a path.
type carrying uint8

const (
	// takeLive makes the draft's as the live one is, present or not.
	takeLive carrying = iota
	// fillIn does that only if the draft has none, or a map that the live one completes.
	fillIn
	// fillInApplied is fillIn, but leaves out what an apply would not take away.
	fillInApplied
	// takeDraft makes the live one as the draft's is.
	takeDraft
)

// carry copies fields between a draft and the live object, and modifies the one that takes. Maps on the way are made as
// needed and dropped if that empties them; lists keep their length.
func carry(how carrying, paths []path, draft, live *unstructured.Unstructured) {
	if len(paths) == 0 {
		return
	}
	c := carrier{how: how, comparison: comparison{skipped: paths}}
	to, from, managed := draft.Object, live.Object, managersOf(live)
	if how == takeDraft {
		to, from = from, to
	}
	for _, p := range paths {
		c.along(p, place{shape: shapeOf(draft)}, to, from, managed)
	}
}

type carrier struct {
	comparison
	how carrying
}

// along returns to with the rest of a path carried.
func (c *carrier) along(p path, at place, to, from any, managed managers) any {
	if len(p) == 0 {
		return c.choose(at, to, from, managed)
	}
	if list, ok := to.([]any); ok {
		others, _ := from.([]any)
		c.alongList(p, at, list, others, managed.list())
		return list
	}
	fields, isMap := to.(map[string]any)
	if to != nil && !isMap {
		return to
	}
	others, _ := from.(map[string]any)
	old := fields[p[0]]
	value := c.along(p[1:], at.field(p[0]), old, others[p[0]], managed.field(p[0]))
	switch {
	case value != nil && fields == nil:
		return map[string]any{p[0]: value}
	case value != nil:
		fields[p[0]] = value
	case old != nil:
		delete(fields, p[0])
		if len(fields) == 0 && from == nil {
			return nil
		}
	}
	return to
}

func (c *carrier) alongList(p path, at place, to, from []any, managed listManagers) {
	draft, live := to, from
	if c.how == takeDraft {
		draft, live = from, to
	}
	for i, partner := range c.partners(at, draft, live, managed) {
		if partner == unpaired || !selects(p[0], i) {
			continue
		}
		toIndex, fromIndex := i, partner
		if c.how == takeDraft {
			toIndex, fromIndex = partner, i
		}
		to[toIndex] = c.along(p[1:], at.element(i), to[toIndex], from[fromIndex], managed.element(live[partner]))
	}
}

func (c *carrier) choose(at place, to, from any, managed managers) any {
	switch {
	case c.how == takeLive || c.how == takeDraft:
	case to != nil && !completes(at, to, from):
		return to
	case c.how == fillInApplied && to == nil && managed.setter() != byHub:
		return nil
	}
	return runtime.DeepCopyJSONValue(from)
}

// completes reports whether a live map holds all of a declared one, as a bound claimRef does the claim's name.
func completes(at place, declared, live any) bool {
	_, declaredMap := declared.(map[string]any)
	_, liveMap := live.(map[string]any)
	return declaredMap && liveMap && len(new(comparison).value(at, declared, live).fields) == 0
}
