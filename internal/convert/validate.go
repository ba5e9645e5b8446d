package convert

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/legacy/operator"
)

// This file has what Kyverno refuses of a policy's form. The translation refuses the rest as it meets it.

const longestName = 63

func (p *legacyPolicy) validate() error {
	switch {
	case p.Name == "" || len(p.Name) > longestName:
		return fmt.Errorf("its name must have 1 to %d characters", longestName)
	case p.Spec.Rules == nil:
		return errors.New("it has no spec.rules")
	case p.Kind != "Policy" && p.Namespace != "":
		return errors.New("a ClusterPolicy has no namespace")
	case !slices.Contains([]string{"", "All", "One"}, p.Spec.ApplyRules):
		return fmt.Errorf("applyRules is %q, and neither All nor One", p.Spec.ApplyRules)
	}
	seen := sets.New[string]()
	for _, r := range p.rules {
		if r.Name == "" || len(r.Name) > longestName || seen.Has(r.Name) {
			return fmt.Errorf("the rule name %q is empty, longer than %d characters, or used twice", r.Name, longestName)
		}
		seen.Insert(r.Name)
	}
	return nil
}

func (r *rule) validate() {
	validation, _ := r.Validate.(map[string]any)
	validation = maps.Clone(validation)
	delete(validation, "allowExistingViolations") // Kyverno's CRD adds it to an empty one
	if !isBlank(validation) || !isBlank(r.Mutate) || !isBlank(r.VerifyImages) {
		r.refuse("it has generate beside validate, mutate or verifyImages; give each a rule of its own")
	}
	r.checkMatch(r.Match)
	r.checkMatch(r.Exclude)
	for _, b := range r.Match.Any {
		if slices.ContainsFunc(r.Exclude.Any, func(other block) bool { return reflect.DeepEqual(b, other) }) {
			r.refuse("a block of its match is in its exclude too")
		}
	}
	r.checkContext(r.Context, false)
	r.checkConditions(r.Preconditions)
	if len(r.Generate.ForEach) > 0 && r.Generate.sources() > 0 {
		r.refuse("it has both foreach and one of data, clone and cloneList")
	}
	for _, l := range r.Generate.ForEach {
		r.checkContext(l.Context, true)
		r.checkConditions(l.Preconditions)
	}
}

func (r *rule) checkMatch(m match) {
	if anyText(withFloats(m), variable.MatchString) {
		r.refuse("a match or exclude cannot hold variables; use preconditions")
	}
	blocks, _ := r.blocks(m)
	for _, b := range blocks {
		resources := b.Resources
		switch {
		case resources.Name != "" && len(resources.Names) > 0:
			r.refuse("a block has both name and names")
		case slices.Contains(resources.Kinds, anything):
			r.refuse("a generate rule cannot name the kind *")
		case r.namespaced() && len(resources.Namespaces) > 0:
			r.refuse("a Policy cannot name namespaces; it sees only its own")
		}
		for _, operation := range resources.Operations {
			r.checkOperation(string(operation))
		}
		r.checkSelector(resources.Selector)
	}
}

// anyText reports whether some key or string in decoded JSON passes a test.
func anyText(value any, test func(string) bool) bool {
	switch v := value.(type) {
	case string:
		return test(v)
	case []any:
		return slices.ContainsFunc(v, func(element any) bool { return anyText(element, test) })
	case map[string]any:
		return slices.ContainsFunc(ordered(v), func(key string) bool { return test(key) || anyText(v[key], test) })
	}
	return false
}

func (r *rule) checkOperation(name string) {
	if operation := admissionv1.OperationType(name); !slices.Contains(operations, operation) && operation != admissionv1.Connect {
		r.refuse("%q is not one of the operations CREATE, UPDATE, DELETE and CONNECT", name)
	}
}

func (r *rule) checkSelector(selector *metav1.LabelSelector) {
	if selector == nil {
		return
	}
	tame := strings.NewReplacer("*", "x", "?", "x").Replace
	plain := &metav1.LabelSelector{MatchLabels: map[string]string{}, MatchExpressions: selector.MatchExpressions}
	for key, value := range selector.MatchLabels {
		plain.MatchLabels[tame(key)] = tame(value)
	}
	switch parsed, err := metav1.LabelSelectorAsSelector(plain); {
	case err != nil:
		r.refuse("a selector is not valid: %v", err)
	case parsed.Empty():
		r.refuse("a selector is empty; leave it out")
	}
}

func (r *rule) checkContext(context []contextEntry, inLoop bool) {
	for _, e := range context {
		sources := count(e.Variable != nil, e.ConfigMap != nil, e.APICall != nil, e.GlobalReference != nil, e.ImageRegistry != nil)
		switch {
		case e.Name == "" || !inLoop && slices.Contains(slices.Concat(givenVariables, loopVariables[:2]), e.Name):
			r.refuse("a context entry cannot have the name %q", e.Name)
		case sources != 1:
			r.refuse("context %s must have exactly one of variable, configMap, apiCall, globalReference and imageRegistry", e.Name)
		case e.Variable != nil && e.Variable.JMESPath == "" && (e.Variable.Value == nil || e.Variable.Default != nil):
			r.refuse("context %s needs a value or a jmesPath, and a jmesPath if it has a default", e.Name)
		case e.ConfigMap != nil && (e.ConfigMap.Name == "" || e.ConfigMap.Namespace == "" && !inLoop):
			r.refuse("context %s needs the name and the namespace of its ConfigMap", e.Name)
		case e.Variable != nil:
			r.checkSyntax(e.Variable.JMESPath, e.Variable.Value, e.Variable.Default)
		case e.APICall != nil:
			r.checkSyntax(e.APICall.JMESPath, e.APICall.URLPath)
		}
	}
}

// checkSyntax reads the JMESPath of an entry that may never be used.
func (r *rule) checkSyntax(path string, values ...any) {
	strip := func(source string) bool {
		for range deepestNesting {
			source = variable.ReplaceAllStringFunc(source, func(found string) string {
				if !strings.HasPrefix(found, `\`) {
					r.parse(query{source: strings.TrimPrefix(found[2:len(found)-2], "-")})
				}
				return "null"
			})
		}
		return false
	}
	anyText(values, strip)
	if path != "" && !variable.MatchString(path) {
		r.parse(query{source: path})
	}
}

func count(tests ...bool) int {
	return len(slices.DeleteFunc(tests, func(holds bool) bool { return !holds }))
}

func (r *rule) checkConditions(p preconditions) {
	for _, c := range slices.Concat(p.Any, p.All) {
		key, _ := c.Key.(string)
		switch {
		case c.Key == nil || c.Value == nil:
			r.refuse("a condition lacks its key or its value")
		case !operator.Known(c.Operator):
			r.refuse("%q is not an operator of conditions", c.Operator)
		case strings.ReplaceAll(key, " ", "") == "{{request.operation}}":
			anyText(c.Value, func(operation string) bool {
				if !variable.MatchString(operation) {
					r.checkOperation(operation)
				}
				return false
			})
		}
	}
}

var anchor = regexp.MustCompile(`^\s*[+=<^X]?\(.+\)\s*$`)

func hasAnchor(value any) bool {
	switch v := value.(type) {
	case []any:
		return slices.ContainsFunc(v, hasAnchor)
	case map[string]any:
		return slices.ContainsFunc(ordered(v), func(key string) bool { return anchor.MatchString(key) || hasAnchor(v[key]) })
	}
	return false
}

func (r *rule) checkTarget(t target) {
	switch {
	case t.sources() > 1:
		r.refuse("it has more than one of data, clone and cloneList")
	case len(t.CloneList.Kinds) > 0:
		r.checkCloneList(t)
	case t.APIVersion == "" || t.Kind == "" || t.Name == "":
		r.refuse("what it generates needs an apiVersion, a kind and a name")
	case hasAnchor(t.Data):
		r.refuse("a key in its data is an anchor, such as (name), which only validate and mutate rules may have")
	case t.Clone != objectName{} && t.Clone.Name == "":
		r.refuse("a clone needs the name of its source")
	default:
		if known, found := r.certain(t.APIVersion, t.Kind); found {
			r.checkScope(t.Kind, known.Namespaced, t.Namespace)
		}
	}
	r.checkOwn(t.Namespace)
	if t.Clone.Name != "" {
		r.checkOwn(t.Clone.Namespace)
	}
}

func (r *rule) checkCloneList(t target) {
	for _, name := range t.CloneList.Kinds {
		for _, known := range r.resolve(r.parseKind(name)) {
			if known.certain {
				r.checkScope(name, known.Namespaced, t.CloneList.Namespace)
			}
			if known.certain && known.Namespaced { // For the other kinds the target's namespace has no effect.
				r.checkScope(name, true, t.Namespace)
			}
		}
	}
	if anyText(withFloats(t.CloneList.Selector), func(s string) bool { return hasWildcard(variable.ReplaceAllString(s, "")) }) {
		r.refuse("a cloneList's selector cannot hold wildcards")
	}
	r.checkOwn(t.CloneList.Namespace)
}

func (r *rule) checkScope(kind string, namespaced bool, namespace string) {
	switch {
	case namespaced && namespace == "":
		r.refuse("%s is namespaced, and no namespace is given", kind)
	case !namespaced && r.namespaced():
		r.refuse("a Policy cannot generate or read %s, which is cluster-scoped; make it a ClusterPolicy", kind)
	case !namespaced && namespace != "":
		r.refuse("%s is cluster-scoped, and a namespace is given", kind)
	}
}

// checkOwn takes any name for that of a Policy whose file leaves its namespace to kubectl.
func (r *rule) checkOwn(namespace string) {
	literal := namespace != "" && !variable.MatchString(namespace)
	if r.namespaced() && (!literal || r.policy.Namespace != "" && namespace != r.policy.Namespace) {
		r.refuse("a Policy generates and clones only in its own namespace, written out, and not in %q; make it a ClusterPolicy", namespace)
	}
}
