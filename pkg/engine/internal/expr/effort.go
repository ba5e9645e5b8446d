package expr

import (
	"errors"
	"strings"

	"github.com/google/cel-go/common/ast"
)

// Compilation cannot be interrupted, so each of its stages is paid for beforehand. A unit of effort is about a microsecond.
const (
	maxEffort = 1_000_000

	effortPerExpression = 50
	effortPerToken      = 14
	bytesPerEffort      = 8
	// The checker copies all that it has inferred for each overload that it tries.
	callPairsPerEffort = 4
	namesPerEffort     = 4
)

var errTooLarge = errors.New("the policy's expressions are too large to compile; " +
	"move constant data into a template or a ConfigMap, split long expressions into variables, or split the policy")

func (c *Compiler) spend(effort int) error {
	c.effort += effort
	if c.effort > maxEffort {
		return errTooLarge
	}
	return nil
}

// effortToParse counts punctuation and words. What lies between a pair of plain quotes is one token.
func effortToParse(text string) int {
	tokens, rest := 0, text
	for rest != "" {
		length := tokenLength(rest)
		if length == unended { // there is no telling how the lexer recovers
			tokens += len(rest)
			break
		}
		if rest[0] > ' ' {
			tokens++
		}
		rest = rest[length:]
	}
	return effortPerExpression + tokens*effortPerToken + len(text)/bytesPerEffort
}

func tokenLength(text string) int {
	for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
		if strings.HasPrefix(text, quote) {
			return quotedLength(text, 0, quote, true)
		}
		if len(text) > 1 && (text[0] == 'r' || text[0] == 'R') && strings.HasPrefix(text[1:], quote) {
			return quotedLength(text, 1, quote, false)
		}
	}
	if strings.HasPrefix(text, "//") {
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	}
	word := len(text) - len(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"))
	if word == 2 && strings.EqualFold(text[:2], "br") { // the prefix of raw bytes
		return 1
	}
	return max(word, 1)
}

const unended = -1

// quotedLength returns the length of a string literal, whose quote comes after a prefix.
func quotedLength(text string, prefix int, quote string, escapes bool) int {
	for i := prefix + len(quote); i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], quote):
			return i + len(quote)
		case text[i] == '\\' && escapes:
			i++
		case text[i] == '\n' && len(quote) == 1:
			return unended
		}
	}
	return unended
}

func effortToCheck(root ast.Expr) int {
	inferences, nodes := 0, 0
	ast.PreOrderVisit(root, ast.NewExprVisitor(func(e ast.Expr) {
		nodes++
		empty := e.Kind() == ast.ListKind && e.AsList().Size() == 0 || e.Kind() == ast.MapKind && e.AsMap().Size() == 0
		if empty || e.Kind() == ast.CallKind {
			inferences++
		}
	}))
	return inferences * (inferences + nodes/8) / callPairsPerEffort
}
