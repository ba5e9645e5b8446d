package convert

import (
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// blocks returns the blocks of a match or an exclude, and whether all must hold or any.
func (r *rule) blocks(m match) (blocks []block, all bool) {
	switch bare := !m.empty(); {
	case len(m.Any) > 0 && len(m.All) > 0, len(m.Any)+len(m.All) > 0 && bare:
		r.refuse("a match or exclude has more than one of any, all and resources")
	case len(m.All) > 0:
		return m.All, true
	case bare:
		return []block{m.block}, false
	}
	return m.Any, false
}

func (b block) empty() bool { return equality.Semantic.DeepEqual(b, block{}) }

// matcher tests blocks for one event. All that depends only on its kind and operation is decided at once.
type matcher struct {
	*scope
	event
}

// any tests all blocks of a match, or any.
func (m matcher) any(of match) expr {
	blocks, all := m.blocks(of)
	tests := each(blocks, func(b block) expr { return and(constant(!b.empty()), m.block(b)) })
	if all {
		return and(tests...)
	}
	return or(tests...)
}

// included is any for a rule's match, in which a block must name DELETE to see it.
func (m matcher) included(of match) expr {
	blocks, all := m.blocks(of)
	namesDelete := func(b block) bool { return slices.Contains(b.Resources.Operations, admissionv1.Delete) }
	switch {
	case m.operation != admissionv1.Delete:
	case all:
		return and(constant(slices.ContainsFunc(blocks, namesDelete)), m.any(of))
	default:
		of = match{Any: slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return !namesDelete(b) })}
	}
	return m.any(of)
}

// block asks after the requester last, who need not be known if the rest does not fit.
func (m matcher) block(b block) expr {
	r, metadata := b.Resources, m.trigger().path("metadata")
	tests := []expr{
		anyOf(r.Kinds, m.isKind),
		anyOf(r.Operations, func(operation admissionv1.OperationType) expr {
			return wildcard(m.requestOperation(), string(operation))
		}),
		hasAll(metadata.path("annotations"), r.Annotations),
		m.selectsNamespace(r.NamespaceSelector),
	}
	if r.Selector != nil && !m.inConstraints(r.Selector) {
		tests = append(tests, m.selects(metadata.path("labels"), r.Selector))
	}
	if r.Name != "" {
		tests = append(tests, wildcard(m.request("name"), r.Name))
	}
	if len(r.Names) > 0 {
		tests = append(tests, matchesAny(m.request("name"), r.Names))
	}
	if len(r.Namespaces) > 0 { // for a Namespace, request.namespace is its name
		tests = append(tests, matchesAny(m.request("namespace"), r.Namespaces))
	}
	return and(append(tests, m.madeBy(b))...)
}

// inConstraints reports whether every trigger is known to pass a selector of labels.
func (m matcher) inConstraints(selector *metav1.LabelSelector) bool {
	return m.spec.MatchConstraints != nil && equality.Semantic.DeepEqual(selector, m.spec.MatchConstraints.ObjectSelector)
}

func (m matcher) isKind(text string) expr {
	name := m.parseKind(text)
	is := func(field, wanted, actual string) expr {
		if hasWildcard(actual) {
			return wildcard(expr{code: "request.kind." + field}, wanted)
		}
		return wildcard(constant(actual), wanted)
	}
	sameCall := name.subresource == m.subresource || name.subresource == anything || m.subresource == anything
	return and(constant(sameCall), is("kind", name.Kind, m.Kind), is("group", name.Group, m.Group))
}

// selectsNamespace, as in Kyverno, never selects a Namespace, and sees no labels for other cluster-scoped kinds.
func (m matcher) selectsNamespace(selector *metav1.LabelSelector) expr {
	if selector == nil || m.spec.MatchConstraints != nil && equality.Semantic.DeepEqual(selector, m.spec.MatchConstraints.NamespaceSelector) {
		return yes
	}
	return and(not(m.isKind("Namespace")), m.selects(expr{code: "namespaceObject"}.path("metadata", "labels"), selector))
}

func (s *scope) selects(labels expr, selector *metav1.LabelSelector) expr {
	return and(hasAll(labels, selector.MatchLabels), s.meets(labels, selector.MatchExpressions, literal))
}

// hasAll tests labels or annotations against keys and values that may hold wildcards.
func hasAll(pairs expr, wanted map[string]string) expr {
	return and(each(slices.Sorted(maps.Keys(wanted)), func(key string) expr {
		pattern := wanted[key]
		switch value := pairs.path(key); {
		case hasWildcard(key):
			test := and(wildcard(expr{code: "k"}, key), wildcard(expr{code: "v"}, pattern))
			return call(boolean, "%s.exists(k, v, %v)", pairs.orElse(constant(map[string]any{})), test)
		case wildcard(constant(""), pattern).is(true):
			return and(value.present(), wildcard(value, pattern))
		default:
			return wildcard(value.orElse(constant("")), pattern)
		}
	})...)
}

func (s *scope) meets(labels expr, requirements []metav1.LabelSelectorRequirement, translate func(string) expr) expr {
	return and(each(requirements, func(r metav1.LabelSelectorRequirement) expr {
		value := labels.get(translate(r.Key))
		listed := compare(value.orElse(constant(nil)), "in", listOf(each(r.Values, translate)))
		if slices.ContainsFunc(append([]string{r.Key}, r.Values...), func(s string) bool { return hasWildcard(variable.ReplaceAllString(s, "")) }) {
			return s.refuse("matchExpressions cannot hold wildcards")
		}
		switch r.Operator {
		case metav1.LabelSelectorOpIn:
			return listed
		case metav1.LabelSelectorOpNotIn:
			return not(listed)
		case metav1.LabelSelectorOpExists:
			return value.present()
		case metav1.LabelSelectorOpDoesNotExist:
			return not(value.present())
		}
		return s.refuse("%q is not an operator of a label selector", r.Operator)
	})...)
}

// shared returns the selector that all blocks have, if Kubernetes reads it as Kyverno does.
func shared(blocks []block, of func(resources) *metav1.LabelSelector) *metav1.LabelSelector {
	first := of(blocks[0].Resources)
	selector, err := metav1.LabelSelectorAsSelector(first) // it refuses wildcards
	if err != nil || selector.String() == labels.Everything().String() ||
		slices.ContainsFunc(blocks, func(b block) bool { return !equality.Semantic.DeepEqual(of(b.Resources), first) }) {
		return nil
	}
	return first
}
