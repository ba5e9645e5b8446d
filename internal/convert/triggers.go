package convert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/pkg/clusters"
)

var operations = []admissionv1.OperationType{admissionv1.Create, admissionv1.Update, admissionv1.Delete}

// watched is a kind that a rule matches.
type watched struct {
	resolved
	subresource string
}

// event is one operation on one kind. A rule is translated for each apart, which shows the events that it never fires on.
type event struct {
	watched
	operation admissionv1.OperationType
}

// anyEvent leaves all tests of the kind to the evaluation.
var anyEvent = event{watched: watched{
	resolved:    resolved{Resource: clusters.Resource{GroupVersionResource: schema.GroupVersionResource{Group: anything}, Kind: anything}},
	subresource: anything,
}}

// firing is an event that a rule fires on if some conditions hold.
type firing struct {
	event
	conditions []admissionv1.MatchCondition
}

// triggers sets the resourceRules and matchConditions for the watchedKinds, and returns the scope of what is generated.
func (r *rule) triggers(kinds []watched) *scope {
	groups := each(kinds, func(kind watched) []watched { return []watched{kind} })
	if overlap(kinds) {
		groups = [][]watched{kinds}
	}
	var firings []firing
	for _, group := range groups {
		own := r.firings(group)
		firings = append(firings, own...)
		for _, kind := range group {
			r.watch(kind, each(own, func(f firing) admissionv1.OperationType { return f.operation }))
		}
	}
	all := &scope{rule: r, operations: []admissionv1.OperationType{}}
	for _, f := range firings {
		if !slices.Contains(all.operations, f.operation) {
			all.operations = append(all.operations, f.operation)
		}
	}
	r.spec.MatchConditions = merge(firings)
	if len(r.spec.MatchConstraints.ResourceRules) == 0 && len(kinds) > 0 {
		r.neverFires(kinds[0])
	}
	return all
}

// neverFires gives a policy that matches nothing, as the rule does in Kyverno.
func (r *rule) neverFires(kind watched) {
	if strings.Contains(marshal(r.Match), string(admissionv1.Connect)) {
		r.refuse("it matches only CONNECT, and a watch does not see connections; use CREATE, UPDATE or DELETE")
	}
	r.warn("it can never fire: a namespaceSelector matches no Namespace, and operations are CREATE and UPDATE unless listed")
	r.watch(kind, []admissionv1.OperationType{admissionv1.Update})
	r.spec.MatchConditions = []admissionv1.MatchCondition{{Name: "never", Expression: no.code}}
}

// overlap reports whether some object may be of two of the kinds, so that their events cannot be told apart by name.
func overlap(kinds []watched) bool {
	for i, a := range kinds {
		for _, b := range kinds[:i] {
			sameGroup := a.Group == b.Group || a.Group == anything || b.Group == anything
			if hasWildcard(a.Kind+b.Kind) || a.Kind == b.Kind && sameGroup {
				return true
			}
		}
	}
	return false
}

// watchedKinds returns the kinds in the match, and moves the selectors that hold for all of them into matchConstraints.
func (r *rule) watchedKinds() (kinds []watched) {
	r.spec.MatchConstraints = &admissionv1.MatchResources{}
	blocks, all := r.blocks(r.Match)
	for _, b := range blocks {
		if len(b.Resources.Kinds) == 0 && !all {
			r.refuse("a block of its match names no kinds")
		}
		for _, name := range each(b.Resources.Kinds, r.parseKind) {
			for _, resource := range r.resolve(name) {
				kinds = r.addKind(kinds, watched{resource, name.subresource})
			}
		}
	}
	if len(kinds) == 0 {
		if len(r.refusals) == 0 {
			r.refuse("its match names no kinds")
		}
		return nil
	}
	r.spec.MatchConstraints.ObjectSelector = shared(blocks, func(r resources) *metav1.LabelSelector { return r.Selector })
	if !slices.ContainsFunc(kinds, func(k watched) bool { return !k.certain || !k.Namespaced }) {
		r.spec.MatchConstraints.NamespaceSelector = shared(blocks, func(r resources) *metav1.LabelSelector { return r.NamespaceSelector })
	}
	return kinds
}

func (r *rule) addKind(kinds []watched, kind watched) []watched {
	switch {
	case !slices.Contains([]string{"", "status", anything}, kind.subresource):
		r.refuse("it matches %s/%s, and a watch does not see calls of a subresource; match %[1]s", kind.Kind, kind.subresource)
	case !kind.Watchable:
		r.refuse("it matches %s, which cannot be watched", kind.Kind)
	case r.namespaced() && kind.certain && !kind.Namespaced:
		r.refuse("a Policy cannot match %s, which is cluster-scoped; make it a ClusterPolicy", kind.Kind)
	case slices.Contains(kinds, kind):
		return kinds
	}
	return append(kinds, kind)
}

// firings returns those of one kind, or of several that overlap.
func (r *rule) firings(kinds []watched) (firings []firing) {
	kind := kinds[0]
	if len(kinds) > 1 {
		kind = anyEvent.watched
	}
	for _, operation := range operations {
		if kind.subresource == "status" && operation != admissionv1.Update {
			continue
		}
		if f, possible := r.firing(event{kind, operation}); possible {
			firings = append(firings, f)
		}
	}
	if len(firings) > 1 && firings[1].operation == admissionv1.Update {
		asks := slices.ContainsFunc(firings[0].conditions, func(c admissionv1.MatchCondition) bool {
			return strings.Contains(c.Expression, "request.operation")
		})
		if asks || !slices.Equal(firings[0].conditions, firings[1].conditions) {
			r.refuse("its conditions for creating and for updating a %s differ, but %s; give each operation a rule of its own", kinds[0].Kind, onlyState)
		}
	}
	return firings
}

var usesOldObject = regexp.MustCompile(`\boldObject\b`)

func (r *rule) firing(e event) (f firing, possible bool) {
	m := matcher{&scope{rule: r, operations: []admissionv1.OperationType{e.operation}}, e}
	names := []string{"match", "exclude", "preconditions"}
	tests := m.tests(r.legacyRule)
	for i, other := range r.earlier {
		if other.unreadable != nil {
			r.refuse("with applyRules: One it depends on the rule %s, which cannot be read", other.Name)
		}
		names, tests = append(names, fmt.Sprint("not-rule-", i+1)), append(tests, not(inOrder(m.tests(other)...)))
	}
	if inOrder(tests...).is(false) {
		return f, false
	}
	f.event = e
	for i, test := range tests {
		if !test.constant {
			f.conditions = append(f.conditions, admissionv1.MatchCondition{Name: names[i], Expression: test.code})
		}
	}
	f.conditions = slices.Concat(f.conditions, r.CELPreconditions, r.policy.Spec.WebhookConfiguration.MatchConditions)
	for _, c := range f.conditions {
		if e.operation != admissionv1.Delete && usesOldObject.MatchString(c.Expression) {
			r.refuseOldObject()
		}
	}
	return f, true
}

// tests returns those of a rule's match, its exclude and its preconditions.
func (m matcher) tests(of legacyRule) []expr {
	preconditions := m.local(of.Context, func(s *scope) expr { return s.preconditions(of.Preconditions) })
	return []expr{m.included(of.Match), not(m.any(of.Exclude)), preconditions}
}

func (r *rule) watch(kind watched, operations []admissionv1.OperationType) {
	if len(operations) == 0 {
		r.warn("it never fires for %s", kind.Kind)
		return
	}
	var added admissionv1.NamedRuleWithOperations
	added.APIGroups, added.APIVersions, added.Operations = []string{kind.Group}, []string{kind.Version}, operations
	added.Resources = []string{strings.TrimSuffix(kind.GroupResource().Resource+"/"+kind.subresource, "/")}
	if !kind.certain && r.namespaced() {
		added.Scope = new(admissionv1.NamespacedScope)
	}
	rules := &r.spec.MatchConstraints.ResourceRules
	for i, other := range *rules {
		if other.APIGroups[0] == kind.Group && other.APIVersions[0] == kind.Version && slices.Equal(other.Operations, operations) {
			(*rules)[i].Resources = append(other.Resources, added.Resources...)
			return
		}
	}
	*rules = append(*rules, added)
}

// merge makes one list of the conditions of all firings. One that only some have applies only to their events.
func merge(firings []firing) (merged []admissionv1.MatchCondition) {
	var seen []admissionv1.MatchCondition
	for _, f := range firings {
		for _, condition := range f.conditions {
			if slices.Contains(seen, condition) {
				continue
			}
			seen = append(seen, condition)
			var with, without []event
			for _, other := range firings {
				if slices.Contains(other.conditions, condition) {
					with = append(with, other.event)
				} else {
					without = append(without, other.event)
				}
			}
			if len(without) > 0 {
				applies := or(each(with, func(e event) expr { return e.distinctFrom(without) })...)
				condition.Expression = either(applies, expr{code: condition.Expression, binding: choice}, yes).code
			}
			for n, name := 2, condition.Name; slices.ContainsFunc(merged, func(c admissionv1.MatchCondition) bool { return c.Name == condition.Name }); n++ {
				condition.Name = fmt.Sprint(name, ".", n)
			}
			merged = append(merged, condition)
		}
	}
	return merged
}

// distinctFrom returns a test that holds for an event and for none of some others.
func (e event) distinctFrom(others []event) expr {
	is := func(path, value string) expr { return compare(expr{code: path}, "==", constant(value)) }
	return and(each(others, func(other event) expr {
		switch {
		case e.Kind != other.Kind:
			return is("request.kind.kind", e.Kind)
		case e.Group != other.Group:
			return is("request.kind.group", e.Group)
		case e.operation == admissionv1.Delete:
			return is("request.operation", "DELETE")
		}
		return compare(expr{code: "request.operation"}, "!=", constant("DELETE"))
	})...)
}
