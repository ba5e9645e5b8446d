package convert

import (
	"slices"
	"strings"

	"github.com/fleetgen/fleetgen/internal/legacy/jmes"
)

// query is JMESPath, with a slot for each variable that is pasted into it.
type query struct {
	source string
	pasted []expr
}

// parseWith reads a query with one text in each slot.
func (q query) parseWith(filling string) (jmes.Expression, error) {
	return jmes.Parse(q.source, slices.Repeat([]string{filling}, len(q.pasted))...)
}

// parse takes each pasted variable for null, or else for an index.
func (r *rule) parse(q query) (parsed jmes.Expression, ok bool) {
	parsed, err := q.parseWith("null")
	if err == nil {
		return parsed, true
	}
	parsed, asIndex := q.parseWith("0")
	if asIndex != nil {
		r.refuse("%q: %v", q.source, err)
	}
	return parsed, asIndex == nil
}

// on returns the call that searches a value.
func (q query) on(value expr) expr {
	if len(q.pasted) == 0 {
		return call(unknown, "jmespath(%v, %v)", constant(q.source), value)
	}
	return call(unknown, "jmespath(%v, %v, %v)", constant(q.source), value, listOf(q.pasted))
}

// narrow searches a value that is not the scope.
func (r *rule) narrow(q query, value expr) expr {
	r.parse(q)
	return q.on(value)
}

// variable translates a {{ }}. Like Kyverno it refuses one that can find nothing.
func (s *scope) variable(q query) expr {
	parsed, ok := s.parse(q)
	roots := parsed.Roots()
	known := slices.ContainsFunc(roots, func(root []string) bool { return len(root) == 0 || s.knows(root[0]) })
	if ok && len(roots) > 0 && !known && !parsed.Calls("") && !isLoopVariable(roots[0][0]) {
		return s.refuse(`{{ %s }} names no variable of the rule; if it is meant as text, write \{{`, q.source)
	}
	return s.search(q)
}

// search evaluates a query on all that is in scope. It is plain CEL where that means exactly the same.
func (s *scope) search(q query) expr {
	parsed, ok := s.parse(q)
	switch {
	case !ok:
		return refused
	case parsed.Calls("is_external_url"):
		return s.refuse("%v", jmes.ErrAsksDNS)
	case slices.Equal(parsed.PathOrElse(), []string{"request", "operation"}): // it is never empty
		return s.request("operation")
	}
	if len(q.pasted) == 0 {
		if plain, exact := s.plain(parsed.Path()); exact {
			return plain
		}
	}
	return q.on(s.searched(q, parsed))
}

// plain translates a path whose every step is known to be a map, so that CEL fails where JMESPath would.
func (s *scope) plain(path []string) (e expr, exact bool) {
	switch {
	case len(path) == 1 && path[0] != "request" && s.knows(path[0]):
		return s.lookup(path[0]), true
	case len(path) < 2 || path[0] != "request" || !slices.Contains(requestFields, path[1]):
		return expr{}, false
	case len(path) == 2:
		return s.request(path[1]), true
	}
	within := strings.Join(path[1:min(len(path), 4)], ".")
	isEntry := len(path) == 5 && (within == "object.metadata.labels" || within == "object.metadata.annotations")
	if isEntry || len(path) < 5 && slices.Contains(textFields, within) {
		return s.request(path[1]).path(path[2:]...).as(text), true
	}
	return expr{}, false
}

var textFields = strings.Fields("object.apiVersion object.kind object.metadata.name object.metadata.namespace object.metadata.uid " +
	"kind.group kind.version kind.kind userInfo.username")

// searched returns as much of the scope as a query can see. What it does not name is not evaluated, and so cannot fail.
func (s *scope) searched(q query, parsed jmes.Expression) expr {
	roots := parsed.Roots()
	other, err := q.parseWith("true")
	beginning := func(root []string) string {
		if len(root) > 1 && root[0] == "request" {
			return root[1]
		}
		return strings.Join(root[:min(len(root), 1)], "")
	}
	if err == nil && !slices.Equal(each(roots, beginning), each(other.Roots(), beginning)) {
		return s.refuse("in %q a variable stands for the beginning of a path; write that out", q.source)
	}
	names, request := map[string]expr{}, map[string]expr{}
	for _, root := range roots {
		switch {
		case len(root) == 0:
			return s.refuse("%q searches all variables at once; name the one that is meant", q.source)
		case root[0] == "request":
			s.addRequest(request, root[1:])
			names["request"] = fieldsOf(request)
		case s.knows(root[0]) || isLoopVariable(root[0]):
			names[root[0]] = s.lookup(root[0])
		}
	}
	return fieldsOf(names)
}

func (s *scope) addRequest(fields map[string]expr, path []string) {
	wanted := requestFields[:stateFields]
	if len(path) > 0 {
		wanted = path[:1]
	}
	for _, field := range wanted {
		if slices.Contains(requestFields, field) {
			fields[field] = s.request(field)
		}
	}
}

func fieldsOf(fields map[string]expr) expr {
	return mappingOf(fields, literal, func(e expr) expr { return e })
}
