package convert

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
)

var (
	// variable finds the innermost {{ }}, as Kyverno does.
	variable = regexp.MustCompile(`\\?\{\{(?:\{[^{}]*\}|[^{}])*\}\}`)
	// reference finds $(./path), and any $( ) that is escaped.
	reference = regexp.MustCompile(`\\\$\([^ ()]+\)|\$\([./][^ ()]*\)`)
)

// splice is a text whose variables have been translated, and replaced by tokens. A token is an identifier, so it
// passes through the parsers of JMESPath, URLs and selectors.
type splice struct {
	*scope
	text   string
	mark   string
	values []expr
}

func (s *scope) splice(source string) *splice {
	p := &splice{scope: s, text: source, mark: "q"}
	for strings.Contains(source, p.mark) || len(p.mark) < 3 {
		p.mark += "z"
	}
	for variable.MatchString(p.text) {
		p.text = variable.ReplaceAllStringFunc(p.text, func(found string) string {
			if literal, escaped := strings.CutPrefix(found, `\`); escaped {
				p.values = append(p.values, p.join(literal))
			} else {
				p.values = append(p.values, p.query(strings.TrimPrefix(found[2:len(found)-2], "-"), root))
			}
			return p.token(len(p.values) - 1)
		})
	}
	return p
}

func (p *splice) token(i int) string { return fmt.Sprint(p.mark, i, "x") }

// join puts the variables back into a piece of the text. One that is all of the piece keeps its type.
func (p *splice) join(piece string) expr {
	first, rest, found := strings.Cut(piece, p.mark)
	parts := []expr{constant(first)}
	for found {
		var digits, literal string
		digits, rest, _ = strings.Cut(rest, "x")
		i, err := strconv.Atoi(digits)
		if err != nil || i < 0 || i >= len(p.values) {
			return p.refuse("an escape in a variable cannot be read; write the character itself")
		}
		if piece == p.token(i) {
			return p.values[i]
		}
		literal, rest, found = strings.Cut(rest, p.mark)
		parts = append(parts, p.values[i], constant(literal))
	}
	return concat(parts)
}

// query translates JMESPath that may hold tokens.
func (p *splice) query(source string, current expr) expr {
	source = strings.TrimSpace(source)
	for i, value := range p.values {
		if source == p.token(i) && !value.shape.isText() {
			return value
		}
		// Between backticks a variable's text is read as JSON.
		source = strings.ReplaceAll(source, "`"+p.token(i)+"`", "parse_json('"+p.token(i)+"')")
	}
	tree, err := parseJMESPath(source)
	if err != nil {
		return p.refuse("%q is not JMESPath: %v", regexp.MustCompile(p.mark+`\d+x`).ReplaceAllString(source, "{{…}}"), err)
	}
	return query{splice: p}.translate(tree, current)
}

// query translates a field that holds JMESPath without braces.
func (s *scope) query(source string, current expr) expr {
	p := s.splice(source)
	return p.query(p.text, current)
}

// text translates a string that may hold variables.
func (s *scope) text(source string) expr {
	p := s.splice(source)
	return p.join(p.text)
}

// value translates decoded JSON whose keys and strings may hold variables.
func (s *scope) value(value any) expr { return walk(value, s.text) }

func walk(value any, translate func(string) expr) expr {
	within := func(value any) expr { return walk(value, translate) }
	switch v := value.(type) {
	case string:
		return translate(v)
	case []any:
		return listOf(each(v, within))
	case map[string]any:
		if len(v) > 0 {
			return mappingOf(v, func(key string) expr { return translate(key).asText() }, within)
		}
	}
	return constant(value)
}

// dereference returns a copy of the value at a path in a tree, with each $(./path) replaced by what that field holds.
func (s *scope) dereference(tree, value any, at string) any {
	switch v := value.(type) {
	case map[string]any:
		fields := map[string]any{}
		for key, field := range v {
			fields[key] = s.dereference(tree, field, at+"/"+strings.ReplaceAll(key, "/", "~1"))
		}
		return fields
	case []any:
		elements := make([]any, len(v))
		for i, element := range v {
			elements[i] = s.dereference(tree, element, fmt.Sprint(at, "/", i))
		}
		return elements
	case string:
		if v != "" && v[0] == '$' && reference.FindString(v) == v {
			return s.referent(tree, at, v)
		}
		return reference.ReplaceAllStringFunc(v, func(found string) string {
			if literal, escaped := strings.CutPrefix(found, `\`); escaped {
				return literal
			}
			return constant(s.referent(tree, at, found)).asText().value.(string)
		})
	}
	return value
}

func (s *scope) referent(tree any, from, reference string) any {
	relative := reference[2 : len(reference)-1]
	for step := range strings.SplitSeq(path.Join(from, relative)[1:], "/") {
		fields, _ := tree.(map[string]any)
		elements, _ := tree.([]any)
		tree = fields[step]
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(elements) {
			tree = elements[i]
		}
	}
	if tree == nil || path.IsAbs(relative) {
		s.refuse("%s in %s names no field of the object; write the value in its place", reference, from)
	}
	return tree
}
