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

// included leaves out the selectors that are in matchConstraints.
func (m matcher) included() expr {
	blocks, all := m.blocks(m.Match)
	tests := each(blocks, func(b block) expr {
		if m.spec.MatchConstraints.ObjectSelector != nil {
			b.Resources.Selector = nil
		}
		if m.spec.MatchConstraints.NamespaceSelector != nil {
			b.Resources.NamespaceSelector = nil
		}
		if !all && len(b.Resources.Operations) == 0 && m.operation == admissionv1.Delete {
			return no
		}
		return m.block(b)
	})
	if all {
		return and(tests...)
	}
	return or(tests...)
}

func (m matcher) excluded() expr {
	blocks, all := m.blocks(m.Exclude)
	tests := each(blocks, func(b block) expr { return and(constant(!b.empty()), m.block(b)) })
	if all {
		return and(tests...)
	}
	return or(tests...)
}

func (m matcher) block(b block) expr {
	if len(b.Subjects)+len(b.Roles)+len(b.ClusterRoles) > 0 {
		return m.refuseRequester("subjects, roles or clusterRoles")
	}
	r, request, metadata := b.Resources, m.lookup("request"), m.trigger().path("metadata")
	for _, operation := range r.Operations {
		if !slices.Contains(operations, operation) && operation != admissionv1.Connect {
			m.refuse("%q is not one of the operations CREATE, UPDATE, DELETE and CONNECT", operation)
		}
	}
	tests := []expr{
		anyOf(r.Kinds, m.isKind),
		constant(len(r.Operations) == 0 || slices.Contains(r.Operations, m.operation)),
		m.hasAll(metadata.path("annotations"), r.Annotations),
		m.selects(metadata.path("labels"), r.Selector),
		m.selectsNamespace(r.NamespaceSelector),
	}
	if r.Name != "" {
		tests = append(tests, matchesAny(request.path("name"), []string{r.Name}))
	}
	if len(r.Names) > 0 {
		tests = append(tests, matchesAny(request.path("name"), r.Names))
	}
	if len(r.Namespaces) > 0 { // for a Namespace, request.namespace is its name
		tests = append(tests, matchesAny(request.path("namespace"), r.Namespaces))
	}
	return and(tests...)
}

func (m matcher) isKind(text string) expr {
	name := m.parseKind(text)
	is := func(field, wanted, actual string) expr {
		if wanted == anything || actual != anything {
			return constant(covers(wanted, actual))
		}
		return compare(m.lookup("request").path("kind", field), "==", constant(wanted))
	}
	return and(constant(covers(name.subresource, m.subresource)), is("kind", name.Kind, m.Kind), is("group", name.Group, m.Group))
}

// selectsNamespace, as in Kyverno, never selects a Namespace, and sees no labels for other cluster-scoped kinds.
func (m matcher) selectsNamespace(selector *metav1.LabelSelector) expr {
	if selector == nil {
		return yes
	}
	return and(not(m.isKind("Namespace")), m.selects(expr{code: "namespaceObject"}.path("metadata", "labels"), selector))
}

func (s *scope) selects(labels expr, selector *metav1.LabelSelector) expr {
	if selector == nil {
		return yes
	}
	return and(s.hasAll(labels, selector.MatchLabels), s.meets(labels, selector.MatchExpressions, func(s string) expr { return constant(s) }))
}

// hasAll tests labels or annotations against keys and values that may hold wildcards.
func (s *scope) hasAll(pairs expr, wanted map[string]string) expr {
	return and(each(slices.Sorted(maps.Keys(wanted)), func(name string) expr {
		key, pattern := constant(name), constant(wanted[name])
		switch value := pairs.get(key); {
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
		listed := compare(value.orNull(), "in", listOf(each(r.Values, translate)))
		if slices.ContainsFunc(append([]string{r.Key}, r.Values...), func(s string) bool { return hasWildcard(constant(s)) }) {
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
