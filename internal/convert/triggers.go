package convert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgen/fleetgen/pkg/clusters"
)

var operations = []admissionv1.OperationType{admissionv1.Create, admissionv1.Update, admissionv1.Delete}

// watched is a kind that a rule matches.
type watched struct {
	clusters.Resource
	subresource string
}

// event is one operation on one kind. A rule is translated for each apart, which shows the events that it never fires on.
type event struct {
	watched
	operation admissionv1.OperationType
}

// firing is an event that a rule fires on if some conditions hold.
type firing struct {
	event
	conditions []admissionv1.MatchCondition
}

// triggers sets matchConstraints and matchConditions, and returns the scope of what is generated.
func (r *rule) triggers() *scope {
	all := &scope{rule: r}
	r.spec.MatchConstraints = &admissionv1.MatchResources{}
	kinds := r.watchedKinds()
	var firings []firing
	for _, kind := range kinds {
		own := r.firings(kind)
		firings = append(firings, own...)
		if len(own) == 0 {
			r.warn("it never fires for %s, which is left out", kind.Kind)
			continue
		}
		r.watch(kind, each(own, func(f firing) admissionv1.OperationType { return f.operation }))
	}
	if len(firings) == 0 && len(r.refusals) == 0 {
		r.refuse("it can never fire: a namespaceSelector matches no Namespace, and operations are CREATE and UPDATE unless listed")
	}
	for _, f := range firings {
		if !slices.Contains(all.operations, f.operation) {
			all.operations = append(all.operations, f.operation)
		}
	}
	if len(kinds) == 1 {
		all.kind = kinds[0].Kind
	}
	r.spec.MatchConditions = merge(firings)
	return all
}

// watchedKinds returns the kinds in the match, and moves the selectors that hold for all of them into matchConstraints.
func (r *rule) watchedKinds() (kinds []watched) {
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
	if !slices.ContainsFunc(kinds, func(k watched) bool { return !k.Namespaced }) {
		r.spec.MatchConstraints.NamespaceSelector = shared(blocks, func(r resources) *metav1.LabelSelector { return r.NamespaceSelector })
	}
	return kinds
}

func (r *rule) addKind(kinds []watched, kind watched) []watched {
	switch {
	case kind.subresource != "" && kind.subresource != "status":
		r.refuse("it matches %s/%s, and a watch does not see calls of a subresource", kind.Kind, kind.subresource)
	case kind.Kind == anything:
		r.warn("for the kind *, the hub needs the right to watch every kind, and --max-trigger-kinds to allow as many")
	case !kind.Watchable:
		r.refuse("it matches %s, which cannot be watched", kind.Kind)
	case r.namespaced() && !kind.Namespaced:
		r.refuse("a Policy cannot match %s, which is cluster-scoped; make it a ClusterPolicy", kind.Kind)
	}
	for _, other := range kinds {
		same := other.GroupResource() == kind.GroupResource()
		if same && other.subresource == kind.subresource {
			return kinds
		}
		if same || other.Kind == anything || kind.Kind == anything {
			r.refuse("its kinds overlap, as with * and Pod or Pod and Pod/status; give each a rule of its own")
		}
	}
	return append(kinds, kind)
}

var usesOldObject = regexp.MustCompile(`\boldObject\b`)

func (r *rule) firings(kind watched) (firings []firing) {
	blocks, _ := r.blocks(r.Match)
	namesDelete := slices.ContainsFunc(blocks, func(b block) bool { return slices.Contains(b.Resources.Operations, admissionv1.Delete) })
	for _, operation := range operations {
		if operation == admissionv1.Delete && !namesDelete || kind.subresource != "" && operation != admissionv1.Update {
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
			r.refuse("its conditions for creating and for updating a %s differ, but %s; give each operation a rule of its own", kind.Kind, onlyState)
		}
	}
	return firings
}

func (r *rule) firing(e event) (f firing, possible bool) {
	f.event, possible = e, true
	add := func(name string, test expr) {
		possible = possible && !test.is(false)
		if !test.constant {
			f.conditions = append(f.conditions, admissionv1.MatchCondition{Name: name, Expression: test.code})
		}
	}
	s := (&scope{rule: r, operations: []admissionv1.OperationType{e.operation}, kind: e.Kind, inline: true}).with(r.Context)
	add("match", matcher{s, e}.included())
	add("exclude", not(matcher{s, e}.excluded()))
	for i, test := range s.preconditions(r.Preconditions) {
		add(fmt.Sprint("precondition-", i+1), test)
	}
	f.conditions = slices.Concat(f.conditions, r.CELPreconditions, r.policy.Spec.WebhookConfiguration.MatchConditions)
	for _, c := range f.conditions {
		if possible {
			r.checkOldObject(c.Expression, e.operation)
		}
	}
	return f, possible
}

func (r *rule) checkOldObject(code string, operation admissionv1.OperationType) {
	if operation != admissionv1.Delete && usesOldObject.MatchString(code) {
		r.refuse("it reads request.oldObject on a creation or an update, but %s", onlyState)
	}
}

func (r *rule) watch(kind watched, operations []admissionv1.OperationType) {
	var added admissionv1.NamedRuleWithOperations
	added.APIGroups, added.APIVersions, added.Operations = []string{kind.Group}, []string{kind.Version}, operations
	added.Resources = []string{strings.TrimSuffix(kind.Resource.Resource+"/"+kind.subresource, "/")}
	if kind.Kind == anything && r.namespaced() {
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
