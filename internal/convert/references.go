package convert

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// reference finds $(path), escaped or not.
var reference = regexp.MustCompile(`\\?\$\([^\s)]+\)`)

// dereference returns a copy of the value at a path in a tree, with each $(path) replaced by what that field holds.
func (r *rule) dereference(tree, value any, at string) any {
	switch v := value.(type) {
	case map[string]any:
		fields := map[string]any{}
		for key, field := range v {
			fields[key] = r.dereference(tree, field, at+"/"+strings.ReplaceAll(key, "/", "~1"))
		}
		return fields
	case []any:
		elements := make([]any, len(v))
		for i, element := range v {
			elements[i] = r.dereference(tree, element, fmt.Sprint(at, "/", i))
		}
		return elements
	case string:
		return reference.ReplaceAllStringFunc(v, func(found string) string {
			if literal, escaped := strings.CutPrefix(found, `\`); escaped {
				return literal
			}
			return r.referent(tree, at, found)
		})
	}
	return value
}

// mostReferred bounds the text that a rule's references stand for.
const mostReferred = 1 << 20

func (r *rule) referent(tree any, from, reference string) string {
	wanted := reference[2 : len(reference)-1]
	if !path.IsAbs(wanted) {
		wanted = path.Join("/", from, wanted)
	}
	for step := range strings.SplitSeq(wanted[1:], "/") {
		fields, _ := tree.(map[string]any)
		elements, _ := tree.([]any)
		tree = fields[strings.ReplaceAll(step, "~1", "/")]
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(elements) {
			tree = elements[i]
		}
	}
	found, isText := tree.(string)
	r.referred += len(found)
	switch {
	case !isText:
		r.refuse(`%s in %s names no field that holds a string; if it is meant as text, write \%[1]s`, reference, path.Join("/", from))
	case r.referred > mostReferred:
		r.refuse("its $(…) references stand for more than 1 MiB")
		return ""
	}
	return found
}

// withoutReferences returns a target in which they are resolved.
func (r *rule) withoutReferences(t target) (resolved target) {
	var tree any
	err := decodeJSON(marshal(t), &tree)
	if err == nil {
		err = decodeJSON(marshal(r.dereference(tree, tree, "")), &resolved)
	}
	if err != nil {
		r.refuse("%v", err)
	}
	return resolved
}
