package template

import "strings"

const (
	opening = "(("
	closing = "))"
	escape  = `\((`
)

// segment is a run of text or a placeholder.
type segment struct {
	// text is literal text without its escapes, or a placeholder's trimmed expression.
	text        string
	placeholder bool
	// offset is where a placeholder's expression starts in the scalar.
	offset int
}

// scanError is a fault at a byte of a scalar.
type scanError struct {
	offset int
	reason string
}

// scan splits a scalar into text and placeholders.
func scan(s string) ([]segment, *scanError) {
	var segments []segment
	var text strings.Builder
	flush := func() {
		if text.Len() > 0 {
			segments = append(segments, segment{text: text.String()})
			text.Reset()
		}
	}
	for i := 0; i < len(s); {
		switch {
		case strings.HasPrefix(s[i:], escape):
			text.WriteString(opening)
			i += len(escape)
		case strings.HasPrefix(s[i:], opening):
			placeholder, end, err := scanPlaceholder(s, i)
			if err != nil {
				return nil, err
			}
			flush()
			segments, i = append(segments, placeholder), end
		default:
			text.WriteByte(s[i])
			i++
		}
	}
	flush()
	return segments, nil
}

// scanPlaceholder reads the placeholder that opens at start, and returns the offset after it.
func scanPlaceholder(s string, start int) (segment, int, *scanError) {
	first, depth := start+len(opening), 0
	for i := first; i < len(s); i++ {
		switch c := s[i]; {
		case c == '"' || c == '\'':
			end := closingQuote(s, i)
			if end < 0 {
				return segment{}, 0, &scanError{i, "a quote in a placeholder is not closed"}
			}
			i = end
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case c == ')' && !strings.HasPrefix(s[i:], closing):
			return segment{}, 0, &scanError{i, "a ) in a placeholder closes nothing"}
		case c == ')':
			expression := strings.TrimSpace(s[first:i])
			if expression == "" {
				return segment{}, 0, &scanError{start, "a placeholder is empty"}
			}
			offset := first + strings.Index(s[first:i], expression)
			return segment{text: expression, placeholder: true, offset: offset}, i + len(closing), nil
		}
	}
	return segment{}, 0, &scanError{start, `a placeholder is not closed; write \(( for literal text, and quote a value that holds " #"`}
}

func closingQuote(s string, open int) int {
	for i := open + 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[open]:
			return i
		}
	}
	return -1
}
