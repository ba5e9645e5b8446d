package convert

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/fleetgen/fleetgen/internal/legacy/jmes"
)

// variable finds the innermost {{ }}, as Kyverno does.
var variable = regexp.MustCompile(`\\?\{\{(?:\{[^{}]*\}|[^{}])*\}\}`)

// deepestNesting bounds the passes over a text.
const deepestNesting = 16

// splice is a text whose variables have been translated, and replaced by tokens. A token is an identifier, so it
// passes through the parsers of URLs and selectors.
type splice struct {
	*scope
	text   string
	mark   string
	values []expr
}

var markLike = regexp.MustCompile(`qz+`)

func (s *scope) splice(source string) *splice {
	p := &splice{scope: s, text: source, mark: "qzz"}
	for _, found := range markLike.FindAllString(source, -1) {
		if len(found) >= len(p.mark) {
			p.mark = found + "z"
		}
	}
	for depth := 0; variable.MatchString(p.text); depth++ {
		if depth == deepestNesting {
			s.refuse("its variables are nested more than %d deep", deepestNesting)
			break
		}
		p.text = variable.ReplaceAllStringFunc(p.text, func(found string) string {
			if literal, escaped := strings.CutPrefix(found, `\`); escaped {
				p.values = append(p.values, p.join(literal))
			} else {
				p.values = append(p.values, p.variable(p.query(strings.TrimPrefix(found[2:len(found)-2], "-"))))
			}
			return fmt.Sprint(p.mark, len(p.values)-1, "x")
		})
	}
	return p
}

// cut returns the texts between a piece's tokens, and the tokens' values.
func (p *splice) cut(piece string) (texts []string, values []expr) {
	texts = strings.Split(piece, p.mark)
	for i := 1; i < len(texts); i++ {
		digits, rest, _ := strings.Cut(texts[i], "x")
		n, err := strconv.Atoi(digits)
		if err != nil || n < 0 || n >= len(p.values) {
			return []string{"", ""}, []expr{p.refuse("an escape in a variable cannot be read; write the character itself")}
		}
		texts[i], values = rest, append(values, p.values[n])
	}
	return texts, values
}

// join puts the variables back into a piece of the text. One that is all of the piece keeps its type.
func (p *splice) join(piece string) expr {
	texts, values := p.cut(piece)
	if len(values) == 1 && texts[0]+texts[1] == "" {
		return values[0]
	}
	parts := []expr{constant(texts[0])}
	for i, value := range values {
		parts = append(parts, value, constant(texts[i+1]))
	}
	return concat(parts)
}

// query reads a piece of the text as JMESPath, into which the variables are to be pasted.
func (p *splice) query(piece string) query {
	texts, values := p.cut(strings.TrimSpace(piece))
	for i := range values {
		texts[i] += jmes.Slot(i)
	}
	return query{source: strings.Join(texts, ""), pasted: values}
}

// query reads a field that holds JMESPath without braces.
func (s *scope) query(source string) query {
	p := s.splice(source)
	return p.query(p.text)
}

// text translates a string that may hold variables.
func (s *scope) text(source string) expr {
	p := s.splice(source)
	return p.join(p.text)
}

// document is value for one whose references have yet to be resolved.
func (s *scope) document(value any) expr { return s.value(s.dereference(value, value, "")) }

// value translates decoded JSON whose keys and strings may hold variables. What is translated already stays.
func (s *scope) value(value any) expr {
	switch v := value.(type) {
	case expr:
		return v
	case string:
		return s.text(v)
	case []any:
		return listOf(each(v, s.value))
	case map[string]any:
		if len(v) > 0 {
			return mappingOf(v, s.text, s.value)
		}
	}
	return constant(value)
}
