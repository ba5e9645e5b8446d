package convert

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// generate translates a rule's generate field.
func (s *scope) generate(g generation) []v1.Generation {
	switch {
	case len(g.ForEach) > 0 && g.sources() > 0:
		s.refuse("it has both foreach and one of data, clone and cloneList")
	case len(g.ForEach) > 0:
		return each(g.ForEach, func(l loop) v1.Generation { return v1.Generation{Expression: s.loop(l).code} })
	case g.sources() == 0 || g.sources() == 1 && g.Data != nil:
		return []v1.Generation{{Template: s.template(s.object(g.target))}}
	}
	return []v1.Generation{{Expression: s.apply(g.target).code}}
}

func (t target) sources() (count int) {
	for _, set := range []bool{t.Data != nil, t.Clone != objectName{}, len(t.CloneList.Kinds) > 0} {
		if set {
			count++
		}
	}
	return count
}

func (s *scope) loop(l loop) expr {
	elements := asList(s.query(l.List, root))
	element, index := expr{code: "element", shape: elements.element}, expr{code: "elementIndex", shape: number}
	inner := s
	for name, value := range map[string]expr{"element": element, "element0": element, "elementIndex": index, "elementIndex0": index} {
		inner = inner.bind(name, func() expr { return value })
	}
	inner.inline = true
	inner = inner.with(l.Context)
	keep := and(element.present(), and(inner.preconditions(l.Preconditions)...))
	inner.inline = false // the context's entries have kept the scope that they were bound in
	body, iterators := either(keep, inner.apply(l.target), yes), element.code
	if strings.Contains(body.code, index.code) {
		iterators = index.code + ", " + iterators
	}
	return call(boolean, "%s.all(%s,\n  %s)", elements, iterators, strings.ReplaceAll(body.code, "\n", "\n  "))
}

// apply returns the call of generator.apply for a target.
func (s *scope) apply(t target) expr {
	var objects []expr
	namespace := s.text(t.Namespace)
	switch {
	case t.sources() > 1:
		return s.refuse("it has more than one of data, clone and cloneList")
	case t.Clone != objectName{}:
		objects = append(objects, s.clone(t))
	case len(t.CloneList.Kinds) > 0:
		for _, kind := range each(t.CloneList.Kinds, s.resolveOne) {
			resource := address(kind.GroupVersion().String(), kind.Resource)
			objects = append(objects, s.list(resource, s.text(t.CloneList.Namespace), t.CloneList.Selector, s.text))
		}
	default:
		object := s.object(t)
		metadata := object["metadata"].(map[string]any)
		if name, set := metadata["namespace"].(string); set {
			namespace = s.text(name)
		}
		delete(metadata, "namespace")
		objects = append(objects, s.value(object))
	}
	if t.Clone != (objectName{}) || len(t.CloneList.Kinds) > 0 {
		s.clones = true
	}
	s.checkTarget(namespace)
	if s.namespaced() && (s.isOwn(namespace) || namespace.is("")) {
		return call(boolean, "generator.apply(%v)", listOf(objects))
	}
	return call(boolean, "generator.apply(%v, %v)", namespace, listOf(objects))
}

func (s *scope) checkTarget(namespace expr) {
	if s.namespaced() && s.policy.Namespace != "" && namespace.constant && !namespace.is("") && !s.isOwn(namespace) {
		s.refuse("a namespaced policy generates only in its own namespace, and not in %v; make it a ClusterPolicy", namespace)
	}
}

// object returns the object that a target's data describes, with its variables still in it.
func (s *scope) object(t target) map[string]any {
	tree := map[string]any{"apiVersion": t.APIVersion, "kind": t.Kind, "name": t.Name, "namespace": t.Namespace, "data": t.Data}
	object := s.dereference(tree, t.Data, "/data").(map[string]any)
	metadata, isMap := object["metadata"].(map[string]any)
	if !isMap {
		metadata = map[string]any{}
		if object["metadata"] != nil {
			s.refuse("data.metadata is not a mapping; write out its labels and annotations")
		}
	}
	first := func(values ...any) any {
		return cmp.Or(slices.DeleteFunc(values, func(v any) bool { s, _ := v.(string); return s == "" })...)
	}
	object["metadata"], object["kind"], object["apiVersion"] = metadata, first(object["kind"], t.Kind), first(t.APIVersion, object["apiVersion"])
	metadata["name"], metadata["namespace"] = first(t.Name, metadata["name"]), first(t.Namespace, metadata["namespace"])
	maps.DeleteFunc(metadata, func(_ string, value any) bool { return value == nil })
	switch kind, _ := object["kind"].(string); {
	case kind == "" || metadata["name"] == nil:
		s.refuse("what it generates needs a kind and a name")
	case object["apiVersion"] == nil:
		object["apiVersion"] = s.resolveOne(kind).GroupVersion().String()
	}
	s.checkTarget(s.text(t.Namespace))
	return object
}

func (s *scope) clone(t target) expr {
	kind, apiVersion, name := s.text(t.Kind), s.text(t.APIVersion), s.text(t.Clone.Name)
	if t.Kind == "" || t.Clone.Name == "" {
		return s.refuse("a clone needs a kind, and the name of its source")
	}
	// Where the plural is not known for certain, the member finds it.
	resource := call(unknown, "resource.toGVR(%v, %v)", apiVersion, kind)
	if t.APIVersion == "" {
		found := s.resolveOne(t.Kind)
		resource = address(found.GroupVersion().String(), found.Resource)
	} else if plural := s.plural(t.APIVersion, t.Kind); plural != "" {
		resource = address(t.APIVersion, plural)
	}
	source := s.read("get", resource, s.text(t.Clone.Namespace), name)
	if t.Name == "" || s.text(t.Name).code == name.code {
		return source
	}
	// The renamed copy keeps uid and resourceVersion, and so is still a clone. A missing source stays null.
	return call(unknown, "cel.bind(source, %v,\n"+
		`  source == null ? source : dyn(source.transformMap(field, content, field != "metadata" ? content :`+"\n"+
		`    dyn(content.transformMap(entry, old, entry == "name" ? dyn(%v) : old)))))`, source, s.text(t.Name))
}

// template writes an object as YAML with placeholders.
func (s *scope) template(object map[string]any) *v1.Template {
	value, err := Marshal(s.placeholders(object))
	if err != nil {
		s.refuse("%v", err)
	}
	return &v1.Template{Interpolate: v1.InterpolateCEL, Value: string(value)}
}

func (s *scope) placeholders(value any) any {
	switch v := value.(type) {
	case string:
		return interpolated(s.text(v))
	case []any:
		return each(v, s.placeholders)
	case map[string]any:
		fields := map[string]any{}
		for _, key := range ordered(v) {
			// A template's keys cannot be computed, so their mapping is.
			if strings.Contains(key, "{{") || strings.Contains(key, "((") || key == "<<" {
				return interpolated(s.value(v))
			}
			fields[key] = s.placeholders(v[key])
		}
		return fields
	}
	return value
}

func interpolated(e expr) string {
	escape := strings.NewReplacer("((", `\((`).Replace
	if literal, is := e.asString(); is {
		return escape(literal)
	}
	if e.parts == nil {
		return "(( " + e.code + " ))"
	}
	var out strings.Builder
	for i, part := range e.parts {
		literal, is := part.asString()
		switch safe := strings.TrimRight(literal, `(\`); {
		case !is && part.shape == number, !is && part.shape == boolean:
			out.WriteString(interpolated(part))
		case !is:
			out.WriteString(interpolated(part.asText()))
		case safe != literal && i < len(e.parts)-1: // these would join the (( that follows
			out.WriteString(escape(safe) + "(( " + constant(literal[len(safe):]).code + " ))")
		default:
			out.WriteString(escape(literal))
		}
	}
	return out.String()
}
