package jmes

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/jmespath-community/go-jmespath/pkg/interpreter"
	"github.com/jmespath-community/go-jmespath/pkg/parsing"
)

// Host is the evaluation that a search is part of. Its costs are CEL's.
type Host interface {
	// Spend does not return once the cost or the time is used up.
	Spend(cost uint64)
	// SpendAs pays what a CEL function costs for some arguments.
	SpendAs(function string, args ...string)
	// Call runs one of CEL's random, time.now, yaml.parse and x509.decode. It returns JSON, and the time as text.
	Call(function string, args ...string) (any, error)
}

// Search evaluates the expression on a value from Copy.
func (e Expression) Search(host Host, value any) (any, error) {
	tree := prepare(e.tree, true)
	host.Spend(10 * size(tree))
	return interpreter.NewInterpreter(value, caller{host}, nil).Execute(tree, value)
}

// These are called from prepared trees. No expression can spell their names.
const (
	strictField = "@field"
	listOnly    = "@list"
	valuesOnly  = "@values"
	payEach     = "@each"
	payFlat     = "@flat"
	payWhole    = "@whole"
)

func call(function string, args ...parsing.ASTNode) parsing.ASTNode {
	return parsing.ASTNode{NodeType: parsing.ASTFunctionExpression, Value: function, Children: args}
}

func literal(value any) parsing.ASTNode {
	return parsing.ASTNode{NodeType: parsing.ASTLiteral, Value: value}
}

var current = parsing.ASTNode{NodeType: parsing.ASTCurrentNode}

// prepare returns a copy of a tree to be run. outermost is true if nothing stands between it and the result.
func prepare(n parsing.ASTNode, outermost bool) parsing.ASTNode {
	isChain := outermost && (n.NodeType == parsing.ASTSubexpression || n.NodeType == parsing.ASTIndexExpression) && !projects(n)
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = prepare(child, isChain || outermost && n.NodeType == parsing.ASTAndExpression && i == 1)
	}
	switch n.NodeType {
	case parsing.ASTField:
		if outermost {
			return call(strictField, current, literal(n.Value))
		}
	case parsing.ASTMultiSelectList, parsing.ASTMultiSelectHash: // of null, these are null
		return parsing.ASTNode{NodeType: parsing.ASTSubexpression, Children: []parsing.ASTNode{current, n}}
	case parsing.ASTIndexExpression:
		if n.Children[1].NodeType == parsing.ASTSlice {
			n.Children[0] = call(listOnly, n.Children[0])
		}
	case parsing.ASTValueProjection:
		n.NodeType, n.Children[0] = parsing.ASTProjection, call(valuesOnly, n.Children[0])
		n.Children[0] = call(payEach, n.Children[0], literal(size(n.Children[1])))
	case parsing.ASTProjection, parsing.ASTFilterProjection:
		n.Children[0] = call(payEach, n.Children[0], literal(size(n.Children[1:]...)))
	case parsing.ASTExpRef:
		n.Children[0] = parsing.ASTNode{NodeType: parsing.ASTPipe, Children: []parsing.ASTNode{call(payEach, current, literal(size(n)), literal(nil)), n.Children[0]}}
	case parsing.ASTFlatten:
		n.Children[0] = call(payFlat, n.Children[0])
	case parsing.ASTComparator:
		n.Children[1] = call(payWhole, n.Children[1])
	}
	return n
}

// projects reports whether a chain has a projection in it, before which a missing key is null.
func projects(n parsing.ASTNode) bool {
	switch n.NodeType {
	case parsing.ASTProjection, parsing.ASTFilterProjection, parsing.ASTValueProjection:
		return true
	case parsing.ASTSubexpression, parsing.ASTIndexExpression:
		return slices.ContainsFunc(n.Children, projects)
	}
	return false
}

// size counts nodes, with those that build a list or a map as ten.
func size(nodes ...parsing.ASTNode) (total uint64) {
	for _, n := range nodes {
		total += 1 + size(n.Children...)
		if n.NodeType == parsing.ASTMultiSelectList || n.NodeType == parsing.ASTMultiSelectHash {
			total += 10
		}
	}
	return total
}

// caller is the interpreter's FunctionCaller.
type caller struct{ Host }

func (c caller) CallFunction(name string, args []any) (any, error) {
	if name[0] != '@' {
		return c.callNamed(name, args)
	}
	fields, isMap := args[0].(map[string]any)
	list, isList := args[0].([]any)
	switch name {
	case strictField:
		value, found := fields[args[1].(string)]
		if isMap && !found {
			return nil, fmt.Errorf("no such key: %s", args[1])
		}
		return value, nil
	case listOnly:
		c.Spend(uint64(len(list)))
		if !isList {
			return nil, nil
		}
	case valuesOnly:
		c.Spend(4 * uint64(len(fields)))
		if !isMap {
			return nil, nil
		}
		return valuesOf(fields), nil
	case payEach:
		if len(args) > 2 { // it is one element
			list = nil
		}
		c.Spend(uint64(1+len(list)) * args[1].(uint64))
	case payFlat:
		for _, element := range list {
			inner, _ := element.([]any)
			c.Spend(uint64(1 + len(inner)))
		}
	case payWhole:
		weigh(c, args[0])
	}
	return args[0], nil
}

func valuesOf(fields map[string]any) []any {
	values := []any{}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		values = append(values, fields[key])
	}
	return values
}

// weigh pays for a value as it goes, since a small expression can make one that shares its parts without end.
func weigh(host Host, value any) {
	switch value := value.(type) {
	case string:
		host.Spend(uint64(len(value) / 10))
	case []any:
		host.Spend(uint64(len(value)))
		for _, element := range value {
			weigh(host, element)
		}
	case map[string]any:
		for key, field := range value {
			host.Spend(uint64(1 + len(key)/10))
			weigh(host, field)
		}
	}
}

// Copy pays for a JSON value, and returns it as a new tree in which every number is a float64.
func Copy(host Host, value any) (copied any, err error) {
	switch value := value.(type) {
	case nil, bool:
		return value, nil
	case int64:
		return float64(value), nil
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, errors.New("a number is not finite")
		}
		return value, nil
	case string:
		host.Spend(uint64(len(value) / 100))
		return value, nil
	case []any:
		host.Spend(uint64(2 + len(value)))
		list := make([]any, len(value))
		for i := 0; i < len(value) && err == nil; i++ {
			list[i], err = Copy(host, value[i])
		}
		return list, err
	case map[string]any:
		host.Spend(uint64(10 + 2*len(value)))
		fields := make(map[string]any, len(value))
		for key, field := range value {
			fields[key], err = Copy(host, field)
			if err != nil {
				return nil, err
			}
		}
		return fields, nil
	}
	return nil, errors.New("the value is no JSON, such as an &expression")
}
