package convert

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/jmespath/go-jmespath"
)

// node is a jmespath.ASTNode, whose fields only reflection can read.
type node struct{ tree reflect.Value }

func parseJMESPath(source string) (n node, err error) {
	defer func() {
		if recover() != nil { // the parser panics on some text that ends too soon
			err = errors.New("it is incomplete")
		}
	}()
	tree, err := jmespath.NewParser().Parse(source)
	return node{reflect.ValueOf(tree)}, err
}

func (n node) kind() int64 { return n.tree.FieldByName("nodeType").Int() }
func (n node) value() any  { return plain(n.tree.FieldByName("value")) }

func (n node) children() (children []node) {
	all := n.tree.FieldByName("children")
	for i := range all.Len() {
		children = append(children, node{all.Index(i)})
	}
	return children
}

func plain(v reflect.Value) any {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		return plain(v.Elem())
	case reflect.Bool:
		return v.Bool()
	case reflect.Int:
		return v.Int()
	case reflect.Float64:
		return v.Float()
	case reflect.String:
		return v.String()
	case reflect.Slice:
		elements := make([]any, v.Len())
		for i := range elements {
			elements[i] = plain(v.Index(i))
		}
		return elements
	case reflect.Map:
		fields := map[string]any{}
		for _, key := range v.MapKeys() {
			fields[key.String()] = plain(v.MapIndex(key))
		}
		return fields
	}
	return nil
}

// comparator spells the operator of a comparison, which the parser gives as a number of its own.
func (n node) comparator() string {
	for operator := range strings.FieldsSeq("== != < <= > >=") {
		if sample, _ := parseJMESPath("a" + operator + "b"); sample.value() == n.value() {
			return operator
		}
	}
	return ""
}

// query translates one JMESPath expression.
type query struct {
	*splice
	// depth counts the projections around the node at hand.
	depth int
}

// root is the current node outside all paths, whose fields are the variables.
var root = expr{}

func (q query) translate(n node, current expr) expr {
	e := q.node(n, current)
	if len(e.code) > 1<<16 {
		return q.refuse("an expression grows beyond 64 KiB as CEL; simplify it")
	}
	return e
}

func (q query) node(n node, current expr) expr {
	children := n.children()
	child := func(i int) expr { return q.translate(children[i], current) }
	switch n.kind() {
	case int64(jmespath.ASTCurrentNode), int64(jmespath.ASTIdentity):
		if current.code == root.code {
			return q.refuse("@, which stands for all variables at once, has no equivalent")
		}
		return current
	case int64(jmespath.ASTLiteral):
		return walk(n.value(), q.join)
	case int64(jmespath.ASTField):
		return q.field(current, q.join(n.value().(string)))
	case int64(jmespath.ASTSubexpression), int64(jmespath.ASTIndexExpression), int64(jmespath.ASTPipe):
		return q.translate(children[1], child(0))
	case int64(jmespath.ASTIndex):
		if index := n.value().(int64); index < 0 {
			return current.then(func(l expr) expr { return call(list, "%s.reverse()", l).of(l.element) }).get(constant(-index - 1))
		}
		return current.get(constant(n.value()))
	case int64(jmespath.ASTSlice):
		return q.slice(current, n.value().([]any))
	case int64(jmespath.ASTFlatten):
		return child(0).then(flatten)
	case int64(jmespath.ASTProjection), int64(jmespath.ASTFilterProjection):
		return q.project(child(0), children[1:])
	case int64(jmespath.ASTValueProjection):
		return q.project(child(0).then(values), children[1:])
	case int64(jmespath.ASTMultiSelectList):
		return listOf(each(children, func(n node) expr { return q.translate(n, current).orNull() }))
	case int64(jmespath.ASTMultiSelectHash):
		fields := map[string]node{}
		for _, pair := range children {
			fields[pair.value().(string)] = pair.children()[0]
		}
		return mappingOf(fields, q.join, func(n node) expr { return q.translate(n, current).orNull() })
	case int64(jmespath.ASTOrExpression):
		return child(0).otherwise(child(1))
	case int64(jmespath.ASTAndExpression):
		left, right := child(0), child(1)
		if left.shape == boolean && right.shape == boolean {
			return and(left.truthy(), right.truthy())
		}
		return either(left.truthy(), right.orNull(), left.orNull())
	case int64(jmespath.ASTNotExpression):
		return not(child(0).truthy())
	case int64(jmespath.ASTComparator):
		return comparison(child(0).orNull(), n.comparator(), child(1).orNull())
	case int64(jmespath.ASTFunctionExpression):
		return q.function(n.value().(string), each(children, func(n node) expr { return q.translate(n, current) }))
	}
	return q.refuse("a function that takes an &expression, such as sort_by, is not translated")
}

func (q query) field(of, key expr) expr {
	name, literal := key.asString()
	switch {
	case of.code != root.code && of.code != "request":
		return of.get(key.asText())
	case !literal:
		return q.refuse("a variable whose name is computed has no equivalent")
	case of.code == "request":
		return q.request(name)
	}
	return q.lookup(name)
}

func comparison(a expr, operator string, b expr) expr {
	switch {
	case operator != "==" && operator != "!=":
		if both := and(a.has(number), b.has(number)); !both.is(false) {
			return and(both, compare(a, operator, b))
		}
		return no
	case a.constant && b.constant:
		return constant((a.code == b.code) == (operator == "=="))
	case a.shape != unknown && b.shape != unknown && !a.has(b.shape).is(true):
		a = call(unknown, "dyn(%v)", a)
	}
	return compare(a, operator, b)
}

func flatten(l expr) expr {
	if l.element != unknown && l.element != list {
		return l
	}
	return call(list, "%s.flatten()", l)
}

func values(m expr) expr { return call(list, "%s.transformList(k, v, v)", m).of(m.element) }

// project maps a list with the first node, after filtering it with the second if there is one. Nulls are left out.
func (q query) project(over expr, nodes []node) expr {
	q.depth++
	item := expr{code: strings.TrimSuffix(fmt.Sprint("item", q.depth), "1"), shape: over.element}
	value, keep := q.translate(nodes[0], item), yes
	if len(nodes) > 1 {
		keep = q.translate(nodes[1], item).truthy()
	}
	if value.code != item.code {
		keep = and(keep, value.present())
	}
	return over.then(func(l expr) expr {
		if !keep.is(true) {
			l = call(list, "%s.filter(%v, %v)", l, item, keep)
		}
		if value.code != item.code {
			l = call(list, "%s.map(%v, %v)", l, item, value)
		}
		return l.as(list).of(value.shape)
	})
}

func (q query) slice(over expr, bounds []any) expr {
	if bounds[2] != nil && bounds[2] != int64(1) {
		return q.refuse("a slice with a step is not translated")
	}
	return over.then(func(l expr) expr {
		keep := yes
		for i, operator := range []string{">=", "<"} {
			if bound, set := bounds[i].(int64); set && bound < 0 {
				keep = and(keep, compare(expr{code: "i"}, operator, call(number, "size(%v) - %d", l, -bound)))
			} else if set {
				keep = and(keep, compare(expr{code: "i"}, operator, constant(bound)))
			}
		}
		return call(list, "%s.transformList(i, v, %v, v)", l, keep).of(l.element)
	})
}
