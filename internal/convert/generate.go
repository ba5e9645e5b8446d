package convert

import (
	"maps"
	"strings"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// generate translates a rule's generate field.
func (s *scope) generate(g generation) []v1.Generation {
	if len(g.ForEach) > 0 {
		return each(g.ForEach, func(l loop) v1.Generation {
			all := s.loop(l)
			if len(g.ForEach) > 1 {
				all = attempt(all)
			}
			return v1.Generation{Expression: all.code}
		})
	}
	t := s.checked(g.target)
	if t.copies() || !t.writtenOut() {
		return []v1.Generation{{Expression: s.apply(t).code}}
	}
	return []v1.Generation{{Template: s.template(s.object(t))}}
}

func (r *rule) checked(t target) target {
	t = r.withoutReferences(t)
	r.checkTarget(t)
	return t
}

func (t target) sources() int {
	return count(t.Data != nil, t.Clone != objectName{}, len(t.CloneList.Kinds) > 0)
}

func (t target) copies() bool { return t.Clone != objectName{} || len(t.CloneList.Kinds) > 0 }

// writtenOut is false if all of the data, or all of its metadata, is one variable.
func (t target) writtenOut() bool {
	isMap := func(value any) bool {
		_, is := value.(map[string]any)
		return is || value == nil
	}
	data, _ := t.Data.(map[string]any)
	return isMap(t.Data) && isMap(data["metadata"])
}

// attempt lets the evaluation go on after a failure, which is reported.
func attempt(e expr) expr { return call(boolean, "legacy.attempt(%v)", e) }

func (s *scope) loop(l loop) expr {
	elements := call(list, "legacy.elements(%v)", s.search(query{source: strings.TrimSpace(l.List)}))
	element, index := expr{code: "element"}, call(number, "elementIndex")
	for name, value := range map[string]expr{"element": element, "element0": element, "elementIndex": index, "elementIndex0": index} {
		s = s.bind(name, func() expr { return value })
	}
	s.inLoop = true
	body := s.local(l.Context, func(inner *scope) expr {
		return either(inner.preconditions(l.Preconditions), inner.apply(s.checked(l.target)), yes)
	})
	return call(boolean, "%s.all(elementIndex, element, element == null ||\n  %s)", elements, strings.ReplaceAll(attempt(body).code, "\n", "\n  "))
}

// apply returns the call of generator.apply for a target.
func (s *scope) apply(t target) expr {
	var objects []expr
	namespace := s.text(t.Namespace)
	switch {
	case t.Clone != objectName{}:
		s.clones = true
		objects = append(objects, s.clone(t))
	case len(t.CloneList.Kinds) > 0:
		s.cloneLists = true
		for _, resource := range each(t.CloneList.Kinds, s.listed) {
			objects = append(objects, s.list(resource, s.text(t.CloneList.Namespace), t.CloneList.Selector, s.text, filteredItems))
		}
	case !t.writtenOut():
		objects = append(objects, s.computed(t))
	default:
		object := s.object(t)
		metadata := object["metadata"].(map[string]any)
		if name, set := metadata["namespace"].(string); set {
			namespace = s.text(name)
		}
		delete(metadata, "namespace")
		objects = append(objects, s.value(object))
	}
	if s.namespaced() && s.isOwn(namespace) {
		return call(boolean, "generator.apply(%v)", listOf(objects))
	}
	return call(boolean, "generator.apply(%v, %v)", namespace, listOf(objects))
}

// object returns the object that a target's data describes, with its variables still in it. The outer fields win, but for the kind.
func (s *scope) object(t target) map[string]any {
	data, _ := t.Data.(map[string]any)
	given, _ := data["metadata"].(map[string]any)
	object, metadata := map[string]any{}, map[string]any{}
	maps.Copy(object, data)
	maps.Copy(metadata, given)
	object["apiVersion"], object["metadata"], metadata["name"] = t.APIVersion, metadata, t.Name
	if kind, _ := object["kind"].(string); kind == "" {
		object["kind"] = t.Kind
	}
	if t.Namespace != "" {
		metadata["namespace"] = t.Namespace
	}
	maps.DeleteFunc(metadata, func(_ string, value any) bool { return value == nil })
	if labels, set := metadata["labels"]; set {
		metadata["labels"] = s.labels(labels)
	}
	return object
}

// labels writes numbers and bools among them as text.
func (s *scope) labels(labels any) any {
	label := func(value any) expr {
		switch e := s.value(value); {
		case e.shape == number, e.shape == boolean:
			return e.asText()
		case e.shape == text, e.constant:
			return e
		default:
			return call(unknown, "legacy.label(%v)", e)
		}
	}
	fields, isMap := labels.(map[string]any)
	if !isMap {
		return label(labels)
	}
	fields = maps.Clone(fields)
	for _, key := range ordered(fields) {
		fields[key] = label(fields[key])
	}
	return fields
}

// computed is object for a target that is not writtenOut.
func (s *scope) computed(t target) expr {
	const merge = "merge({kind: kind}, data, {apiVersion: apiVersion, metadata: merge(data.metadata || `{}`, {name: name})})"
	return query{source: merge}.on(s.value(map[string]any{"apiVersion": t.APIVersion, "kind": t.Kind, "name": t.Name, "data": t.Data}))
}

func (s *scope) clone(t target) expr {
	name := s.text(t.Clone.Name)
	source := s.read("get", s.resourceOf(t.APIVersion, t.Kind), s.text(t.Clone.Namespace), name)
	if s.text(t.Name).code == name.code {
		return source
	}
	// The renamed copy keeps uid and resourceVersion, and so is still a clone. A missing source stays null.
	return call(unknown, "cel.bind(source, %v,\n"+
		`  source == null ? source : dyn(source.transformMap(field, content, field != "metadata" ? content :`+"\n"+
		`    dyn(content.transformMap(entry, old, entry == "name" ? dyn(%v) : old)))))`, source, s.text(t.Name))
}
