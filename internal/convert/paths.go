package convert

import (
	"cmp"
	"fmt"
	"strings"
)

// conventions give the shapes of fields in Kubernetes objects, by name or by their parent's name and their own.
var conventions = map[string]struct{ shape, element shape }{
	"name":       {shape: text},
	"kind":       {shape: text},
	"apiVersion": {shape: text},

	"metadata.name":              {shape: word},
	"metadata.namespace":         {shape: word},
	"metadata.uid":               {shape: word},
	"metadata.creationTimestamp": {shape: text},
	"metadata.labels":            {mapping, word},
	"metadata.annotations":       {mapping, text},
	"metadata.ownerReferences":   {list, mapping},

	"request.name":      {shape: word},
	"request.namespace": {shape: word},
	"request.operation": {shape: word},
	"request.kind":      {mapping, word},
	"request.resource":  {mapping, word},

	"spec.replicas":        {shape: number},
	"spec.containers":      {list, mapping},
	"spec.initContainers":  {list, mapping},
	"selector.matchLabels": {mapping, word},
	"ConfigMap.data":       {mapping, text},
	"Secret.data":          {mapping, text},
	"List.items":           {list, mapping},
}

// get selects a field. As in Kyverno it is an error if that is missing, unless the caller allows for that.
func (e expr) get(key expr) expr {
	name, literal := key.asString()
	strict, lenient := fmt.Sprintf("[%v]", key), fmt.Sprintf("[?%v]", key)
	if literal && isIdentifier(name) {
		strict, lenient = "."+name, ".?"+name
	}
	selected := expr{code: e.within(atom) + strict, shape: e.element, field: name}
	if e.element == unknown {
		known := cmp.Or(conventions[e.field+"."+name], conventions[name])
		selected.shape, selected.element = known.shape, known.element
	}
	switch {
	case e.maybe != "":
		selected.maybe = e.maybe + strict
	case e.code == "request", name == "metadata" && (e.code == "object" || e.code == "oldObject"):
	default:
		selected.maybe = e.within(atom) + lenient
	}
	return selected
}

func (e expr) path(names ...string) expr {
	for _, name := range names {
		e = e.get(constant(name))
	}
	return e
}

// then applies a function to a value, and is missing if that is.
func (e expr) then(apply func(expr) expr) expr {
	result := apply(e)
	if e.maybe != "" && result.code != e.code {
		result.maybe = fmt.Sprintf("%s.optMap(found, %v)", e.maybe, apply(expr{code: "found", shape: e.shape, element: e.element}))
	}
	return result
}

// present tests that a path exists, or that another value is not null.
func (e expr) present() expr {
	switch {
	case e.maybe != "":
		return call(boolean, "%s.hasValue()", e.maybe)
	case e.shape == unknown:
		return compare(call(unknown, "dyn(%v)", e), "!=", constant(nil))
	}
	return constant(e.shape != null)
}

// orElse replaces a missing value.
func (e expr) orElse(fallback expr) expr {
	if e.maybe == "" {
		return e
	}
	result := call(unknown, "%s.orValue(%v)", e.maybe, fallback)
	switch {
	case e.shape == fallback.shape || e.shape == word && fallback.is(""):
		result.shape, result.element = e.shape, e.element
	case e.shape.isText() && fallback.shape.isText():
		result.shape = text
	}
	return result
}

func (e expr) orNull() expr { return e.orElse(constant(nil)) }

// truthy is false for what is missing, null, false or empty, as in JMESPath.
func (e expr) truthy() expr {
	const falsy = `null, false, "", [], {}`
	switch {
	case e.constant:
		return constant(!strings.Contains(", "+falsy+", ", ", "+e.code+", "))
	case e.shape == boolean:
		return e.orElse(no)
	case e.shape == number:
		return e.present()
	case e.shape.isText():
		return compare(e.orElse(constant("")), "!=", constant(""))
	}
	return not(compare(e.orNull(), "in", call(list, "[%s]", falsy)))
}

// otherwise is JMESPath's ||.
func (e expr) otherwise(fallback expr) expr {
	switch {
	case e.shape == boolean && fallback.shape == boolean:
		return or(e.truthy(), fallback.truthy())
	case e.shape.isText() && fallback.is(""), e.shape == list && fallback.is([]any{}), e.shape == mapping && fallback.is(map[string]any{}):
		return e.orElse(fallback)
	case e.shape == number && e.maybe != "" && fallback.constant:
		return e.orElse(fallback)
	}
	found := e
	found.maybe = ""
	result := either(e.truthy(), found, fallback)
	if fallback.maybe != "" && result.binding == choice {
		result.maybe = fmt.Sprintf("(%s ? optional.of(dyn(%v)) : %s)", e.truthy().within(disjunction), e, fallback.maybe)
	}
	return result
}
