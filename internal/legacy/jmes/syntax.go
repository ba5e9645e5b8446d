// Package jmes evaluates JMESPath as Kyverno's legacy rules have it: the standard language with one type of number,
// Kyverno's functions, and an error for a key that the outermost chain of fields lacks.
//
// The library implements a superset and knows no limits. So its syntax tree is checked, and calls are put into it that
// mend the differences and pay for the work.
package jmes

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jmespath-community/go-jmespath/pkg/parsing"
)

const longestExpression = 16 << 10

// Expression is a parsed one. It is never modified.
type Expression struct{ tree parsing.ASTNode }

// Slot returns the text that stands for the nth pasted value in an expression.
func Slot(n int) string { return "{{" + strconv.Itoa(n) + "}}" }

var (
	slot = regexp.MustCompile(`\{\{\d+\}\}`)
	// token finds what a slot may lie in. Only a quote is escaped in a raw string.
	token = regexp.MustCompile("(?s)'(?:\\\\'|[^'])*'|\"(?:\\\\.|[^\"\\\\])*\"|`(?:\\\\.|[^`\\\\])*`|" + slot.String())
	// barePath is all that may be pasted outside quotes.
	barePath = regexp.MustCompile(`^(?:[\w.\[\]-]|"[^"\\]*")*$`)
)

// Slots counts those of an expression.
func Slots(source string) int { return strings.Count(source, "{{") }

// Parse reads an expression, with texts in its slots. Each stays text: within quotes it cannot end them, and outside it may
// be only a path or a number.
func Parse(source string, pasted ...string) (e Expression, err error) {
	source = token.ReplaceAllStringFunc(source, func(found string) string {
		filled, failure := fillToken(found, pasted)
		err = errors.Join(err, failure)
		return filled
	})
	if len(source) > longestExpression+len(strings.Join(pasted, "")) {
		return e, errors.New("the expression is longer than 16 KiB")
	}
	if err == nil {
		e.tree, err = parse(source)
	}
	if err == nil && anyNode(e.tree, isExtension) {
		err = errors.New(`JMESPath has no arithmetic, let or $; put a name with "-" in double quotes`)
	}
	return e, err
}

func fillToken(found string, pasted []string) (filled string, err error) {
	fill := func(text string, escape func(string) string) string {
		return slot.ReplaceAllStringFunc(text, func(mark string) string {
			n, _ := strconv.Atoi(strings.Trim(mark, "{}"))
			if n >= len(pasted) {
				return mark
			}
			return escape(pasted[n])
		})
	}
	same := func(text string) string { return text }
	inBackticks := strings.NewReplacer("`", "\\`").Replace
	switch found[0] {
	case '\'': // the library reads backslashes in it otherwise
		return "`" + inBackticks(quote(fill(strings.ReplaceAll(found[1:len(found)-1], `\'`, "'"), same))) + "`", nil
	case '"':
		return fill(found, func(text string) string { return strings.TrimSuffix(quote(text)[1:], `"`) }), nil
	case '`':
		return fill(found, func(text string) string { return strings.ReplaceAll(text, "`", `\u0060`) }), nil
	}
	filled = fill(found, same)
	if !barePath.MatchString(filled) || len(filled) > 1024 {
		return "", errors.New("a variable outside quotes must give a name, a path or a number")
	}
	return filled, nil
}

func parse(source string) (tree parsing.ASTNode, err error) {
	defer func() {
		if recover() != nil { // the parser reads past the end of some text that ends too soon
			err = errors.New("the expression is incomplete")
		}
	}()
	tree, err = parsing.NewParser().Parse(source)
	if err != nil {
		return tree, fmt.Errorf("not JMESPath: %w", err)
	}
	return tree, nil
}

func anyNode(n parsing.ASTNode, test func(parsing.ASTNode) bool) bool {
	return test(n) || slices.ContainsFunc(n.Children, func(child parsing.ASTNode) bool { return anyNode(child, test) })
}

func isExtension(n parsing.ASTNode) bool {
	switch n.NodeType {
	case parsing.ASTArithmeticExpression, parsing.ASTArithmeticUnaryExpression, parsing.ASTRootNode, parsing.ASTEmpty,
		parsing.ASTLetExpression, parsing.ASTVariable, parsing.ASTBinding:
		return true
	}
	return false
}

// Calls reports whether the expression calls the function of a name or, if that is empty, any.
func (e Expression) Calls(name string) bool {
	return anyNode(e.tree, func(n parsing.ASTNode) bool {
		return n.NodeType == parsing.ASTFunctionExpression && (name == "" || n.Value == name)
	})
}

// Path returns the names of an expression that is nothing but fields, or nil.
func (e Expression) Path() []string {
	if path, whole := pathOf(e.tree); whole {
		return path
	}
	return nil
}

// PathOrElse is Path for the left side of `PATH || 'text'`.
func (e Expression) PathOrElse() []string {
	if e.tree.NodeType != parsing.ASTOrExpression || e.tree.Children[1].NodeType != parsing.ASTLiteral {
		return nil
	}
	return Expression{e.tree.Children[0]}.Path()
}

func pathOf(n parsing.ASTNode) (path []string, whole bool) {
	switch n.NodeType {
	case parsing.ASTField:
		return []string{n.Value.(string)}, true
	case parsing.ASTSubexpression:
		left, leftIsWhole := pathOf(n.Children[0])
		right, rightIsWhole := pathOf(n.Children[1])
		return append(left, right...), leftIsWhole && rightIsWhole
	}
	return nil, false
}

// Roots returns the beginnings of the paths into the searched value. An empty one stands for all of it.
func (e Expression) Roots() [][]string { return rootsOf(e.tree) }

func rootsOf(n parsing.ASTNode) (roots [][]string) {
	switch n.NodeType {
	case parsing.ASTField:
		return [][]string{{n.Value.(string)}}
	case parsing.ASTCurrentNode, parsing.ASTIdentity:
		return [][]string{{}}
	case parsing.ASTExpRef:
		return nil
	case parsing.ASTSubexpression, parsing.ASTPipe:
		left, whole := pathOf(n.Children[0])
		if !whole && n.Children[0].NodeType != parsing.ASTCurrentNode {
			return rootsOf(n.Children[0])
		}
		for _, right := range rootsOf(n.Children[1]) {
			roots = append(roots, slices.Concat(left, right))
		}
		if len(roots) == 0 {
			return [][]string{left}
		}
		return roots
	case parsing.ASTIndexExpression, parsing.ASTProjection, parsing.ASTFilterProjection, parsing.ASTValueProjection:
		return rootsOf(n.Children[0])
	}
	for _, child := range n.Children {
		roots = append(roots, rootsOf(child)...)
	}
	return roots
}
