package template

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Locate turns a line and column of the expression into those of the template.
func (p *Placeholder) Locate(line, column int) (int, int) {
	return locate(p.template, p.scalar, p.offset+offsetOf(p.Expression, line, column))
}

func errorAt(line, column int, reason string) error {
	return fmt.Errorf("line %d, column %d: %s", line, column, reason)
}

func errorIn(node *yaml.Node, reason string) error { return errorAt(node.Line, node.Column, reason) }

// locate finds a byte of a scalar's value in the template. The parser gives only the scalar's start, and has taken
// out quotes, escapes and indentation, so this looks for each of the value's other characters in turn.
func locate(template string, scalar *yaml.Node, offset int) (line, column int) {
	at := offsetOf(template, scalar.Line, scalar.Column)
	next := at
	for i, r := range scalar.Value {
		if i > offset {
			break
		}
		if unicode.IsSpace(r) {
			continue
		}
		skipped := strings.IndexRune(template[next:], r)
		if skipped < 0 {
			return scalar.Line, scalar.Column
		}
		at = next + skipped
		_, size := utf8.DecodeRuneInString(template[at:])
		next = at + size
	}
	before := template[:at]
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
}

func offsetOf(text string, line, column int) int {
	for i, r := range text {
		switch {
		case line > 1 && r == '\n':
			line--
		case line > 1:
		case column > 1:
			column--
		default:
			return i
		}
	}
	return len(text)
}
