package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/legacy/operator"
)

// matcher is a policy's matchConstraints.
type matcher struct {
	rules, exclusions   []rule
	exact               bool
	objects, namespaces labels.Selector
}

type rule admissionv1.NamedRuleWithOperations

func compileMatcher(spec *v1.PolicySpec) (*matcher, error) {
	const path = "spec.matchConstraints"
	constraints := spec.Constraints().DeepCopy()
	if _, err := metav1.LabelSelectorAsSelector(spec.EachNamespace); err != nil {
		return nil, fmt.Errorf("spec.eachNamespace: %w", err)
	}
	switch {
	case spec.OncePerCluster == (constraints != nil), spec.EachNamespace != nil && spec.MatchConstraints != nil:
		return nil, errors.New("spec: set one of eachNamespace, matchConstraints and oncePerCluster")
	case spec.OncePerCluster:
		return nil, nil // A nil matcher matches no object.
	case len(constraints.ResourceRules) == 0:
		return nil, errors.New(path + ".resourceRules: needs at least one entry")
	}
	if combinations(constraints.ResourceRules)+combinations(constraints.ExcludeResourceRules) > maxCombinations {
		return nil, fmt.Errorf("%s: the rules name more than %d combinations of group, version and resource; use * or fewer", path, maxCombinations)
	}
	m := &matcher{}
	if policy := constraints.MatchPolicy; policy != nil {
		m.exact = *policy == admissionv1.Exact
		if !m.exact && *policy != admissionv1.Equivalent {
			return nil, fmt.Errorf("%s.matchPolicy: %q is neither Exact nor Equivalent", path, *policy)
		}
	}
	for i, r := range constraints.ResourceRules {
		if err := cmp.Or(rule(r).checkWatchable(), rule(r).check()); err != nil {
			return nil, fmt.Errorf("%s.resourceRules[%d].%w", path, i, err)
		}
		m.rules = append(m.rules, rule(r))
	}
	for i, r := range constraints.ExcludeResourceRules {
		if err := rule(r).check(); err != nil {
			return nil, fmt.Errorf("%s.excludeResourceRules[%d].%w", path, i, err)
		}
		m.exclusions = append(m.exclusions, rule(r))
	}
	var err error
	m.objects, err = parseSelector(constraints.ObjectSelector)
	if err != nil {
		return nil, fmt.Errorf("%s.objectSelector: %w", path, err)
	}
	m.namespaces, err = parseSelector(constraints.NamespaceSelector)
	if err != nil {
		return nil, fmt.Errorf("%s.namespaceSelector: %w", path, err)
	}
	return m, nil
}

// maxCombinations bounds what discovery is asked in each member.
const maxCombinations = 10_000

func combinations(rules []admissionv1.NamedRuleWithOperations) (count int) {
	for _, r := range rules {
		count += len(r.APIGroups) * len(r.APIVersions) * len(r.Resources)
	}
	return count
}

func parseSelector(selector *metav1.LabelSelector) (labels.Selector, error) {
	if selector == nil {
		return labels.Everything(), nil
	}
	return metav1.LabelSelectorAsSelector(selector)
}

// check and checkWatchable return errors that begin with the rule's field.
func (r rule) check() error {
	switch {
	case len(r.APIGroups) == 0:
		return errors.New(`apiGroups: needs at least one entry; the core group is ""`)
	case len(r.APIVersions) == 0 || slices.Contains(r.APIVersions, ""):
		return errors.New("apiVersions: needs at least one entry, and none may be empty")
	case len(r.Resources) == 0 || slices.Contains(r.Resources, ""):
		return errors.New("resources: needs at least one entry, and none may be empty")
	case len(r.Operations) == 0:
		return errors.New("operations: needs at least one entry")
	case r.Scope != nil && !slices.Contains([]admissionv1.ScopeType{admissionv1.ClusterScope, admissionv1.NamespacedScope, admissionv1.AllScopes}, *r.Scope):
		return fmt.Errorf("scope: %q is not one of Cluster, Namespaced and *", *r.Scope)
	}
	for i, operation := range r.Operations {
		switch operation {
		case admissionv1.Create, admissionv1.Update, admissionv1.Delete, admissionv1.Connect, admissionv1.OperationAll:
		default:
			return fmt.Errorf("operations[%d]: %q is not one of CREATE, UPDATE, DELETE and *", i, operation)
		}
	}
	return nil
}

func (r rule) checkWatchable() error {
	if i := slices.Index(r.Operations, admissionv1.Connect); i >= 0 {
		return fmt.Errorf("operations[%d]: CONNECT is not supported: a watch does not see connections; "+
			"use CREATE, UPDATE or DELETE, or an admission policy in the member", i)
	}
	for i, resource := range r.Resources {
		if parent, sub, found := strings.Cut(resource, "/"); found && sub != "status" && sub != "*" {
			return fmt.Errorf("resources[%d]: %s is not supported: a watch does not see calls of a subresource; "+
				"match %s or %s/status", i, resource, parent, parent)
		}
	}
	return nil
}

func (m *matcher) namesDelete() bool {
	return m != nil && slices.ContainsFunc(m.rules, func(r rule) bool { return slices.Contains(r.Operations, admissionv1.Delete) })
}

// Operations returns the events on an object that the policy's rules name and its exclusions do not. With an empty
// name it returns those that hold for some object of the kind.
//
// A version that no rule names has none. For one that some rule names, the rules for the kind's other versions count
// too, unless matchPolicy is Exact, so that one watch serves them all.
func (p *Policy) Operations(resource Resource, name string) Operations {
	m := p.match
	if m == nil || !p.reaches(resource, name) || !slices.ContainsFunc(m.rules, func(r rule) bool { return r.covers(resource, true) }) {
		return Operations{}
	}
	var named, excluded events
	for _, r := range m.rules {
		if r.covers(resource, m.exact) && (name == "" || r.names(name)) {
			named |= r.events(resource, eventCreate|eventUpdate|eventStatus)
		}
	}
	for _, r := range m.exclusions {
		if r.covers(resource, m.exact) && r.names(name) {
			excluded |= r.events(resource, eventCreate|eventUpdate|eventStatus|eventDelete)
		}
	}
	left := named &^ excluded
	return Operations{
		Create: left&eventCreate != 0, Update: left&eventUpdate != 0, Delete: left&eventDelete != 0, Status: left&eventStatus != 0,
	}
}

// reaches rules out the cluster-scoped objects that a namespaced policy cannot see.
func (p *Policy) reaches(resource Resource, name string) bool {
	return p.namespace == "" || resource.Namespaced || isNamespace(resource) && (name == "" || name == p.namespace)
}

func isNamespace(resource Resource) bool {
	return resource.GroupResource() == namespaces.GroupResource()
}

type events uint8

const (
	eventCreate events = 1 << iota
	eventUpdate
	eventDelete
	eventStatus
)

func (r rule) covers(resource Resource, byVersion bool) bool {
	if r.Scope != nil && *r.Scope != admissionv1.AllScopes && (*r.Scope == admissionv1.NamespacedScope) != resource.Namespaced {
		return false
	}
	return lists(r.APIGroups, resource.Group) && (!byVersion || lists(r.APIVersions, resource.Version)) &&
		r.possible(resource) != 0
}

func (r rule) names(name string) bool {
	return len(r.ResourceNames) == 0 || name != "" && slices.Contains(r.ResourceNames, name)
}

func lists(patterns []string, value string) bool {
	return slices.Contains(patterns, value) || slices.Contains(patterns, "*")
}

// KindPrefix begins an entry of a rule's resources that names a kind, or a pattern of kinds, in place of a plural.
const KindPrefix = "kind="

// NamedBy reports whether an entry of a rule's resources, without its subresource, stands for the resource.
func (r Resource) NamedBy(name string) bool {
	if pattern, byKind := strings.CutPrefix(name, KindPrefix); byKind {
		return operator.Glob(pattern, r.Kind)
	}
	return name == r.Resource || name == "*"
}

// possible returns the events on a resource that the rule's resources allow. As in admission, "x/*" includes x.
func (r rule) possible(resource Resource) (possible events) {
	for _, name := range r.Resources {
		parent, sub, _ := strings.Cut(name, "/")
		if !resource.NamedBy(parent) {
			continue
		}
		if sub == "" || sub == "*" {
			possible |= eventCreate | eventUpdate | eventDelete
		}
		if sub == "status" || sub == "*" {
			possible |= eventStatus
		}
	}
	return possible
}

// events returns those that the rule names on a resource, given what the operation "*" stands for.
func (r rule) events(resource Resource, all events) (listed events) {
	for _, operation := range r.Operations {
		switch operation {
		case admissionv1.Create:
			listed |= eventCreate
		case admissionv1.Update:
			listed |= eventUpdate | eventStatus
		case admissionv1.Delete:
			listed |= eventDelete
		case admissionv1.OperationAll:
			listed |= all
		case admissionv1.Connect:
		}
	}
	return listed & r.possible(resource)
}
