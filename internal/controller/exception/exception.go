// Package exception compiles PolicyExceptions, reports on them, and tells which are in force for a policy in a member.
package exception

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/convert"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Exception is a PolicyException that compiles.
type Exception struct {
	// Name is how results speak of it.
	Name string

	spec v1.PolicyExceptionSpec
	// dropped are no longer among its policyRefs, and count as if they were.
	dropped []droppedName
	// rules stand in for policyRefs in a legacy one.
	rules    []convert.Excepted
	selector labels.Selector
	compiled *engine.Exception
}

// Compile checks an exception. Unless namespaces has "*", it must be in one of them.
func Compile(exception *v1.PolicyException, namespaces []string, limits engine.Limits) (*Exception, error) {
	if !slices.Contains(namespaces, exception.Namespace) && !slices.Contains(namespaces, "*") {
		return nil, fmt.Errorf("namespace %s is not among the hub's --exception-namespaces (%s)", exception.Namespace, strings.Join(namespaces, ", "))
	}
	selector, err := exception.Spec.ClusterSelector.Selector()
	if err != nil {
		return nil, fmt.Errorf("spec.clusterSelector: %w", err)
	}
	compiled, err := engine.CompileException(NameOf(exception), &exception.Spec, limits)
	if err != nil {
		return nil, err
	}
	return &Exception{Name: NameOf(exception), spec: exception.Spec, selector: selector, compiled: compiled}, nil
}

// CompileStored is Compile for an exception of any group, as the API server has it.
func CompileStored(ctx context.Context, object *unstructured.Unstructured, namespaces []string, limits engine.Limits) (*Exception, error) {
	if legacy.IsException(object.GroupVersionKind()) {
		return CompileLegacy(ctx, manifest.Document{Object: object, Origin: object.GetKind()}, namespaces, limits)
	}
	typed, err := optional.Decode[v1.PolicyException](object)
	if err != nil {
		return nil, err
	}
	return Compile(typed, namespaces, limits)
}

// CompileLegacy is Compile for one of kyverno.io.
func CompileLegacy(ctx context.Context, document manifest.Document, namespaces []string, limits engine.Limits) (*Exception, error) {
	converted, rules, err := convert.Exception(ctx, document)
	if err != nil {
		return nil, err
	}
	e, err := Compile(converted, namespaces, limits)
	if err != nil {
		return nil, err
	}
	e.rules = rules
	return e, nil
}

// Expiry is zero for an exception that never ends.
func (e *Exception) Expiry() time.Time {
	if e.spec.ExpiresAt == nil {
		return time.Time{}
	}
	return e.spec.ExpiresAt.UTC()
}

// Names reports whether the exception is for a policy.
func (e *Exception) Names(policy v1.PolicyReference) bool {
	if e.rules == nil {
		return slices.Contains(e.spec.PolicyRefs, exceptedAs(policy)) || slices.ContainsFunc(e.dropped, func(d droppedName) bool { return d.covers(policy) })
	}
	rule, isRule := legacy.RuleOf(policy)
	return isRule && slices.ContainsFunc(e.rules, func(excepted convert.Excepted) bool { return excepted.Covers(rule) })
}

func exceptedAs(policy v1.PolicyReference) v1.ExceptedPolicy {
	return v1.ExceptedPolicy{Name: policy.Name, Kind: policy.Kind}
}

// Covers reports whether the exception names a policy, or one that it replaces.
func (e *Exception) Covers(policy v1.PolicyReference, replaces []string) bool {
	return e.Names(policy) || slices.ContainsFunc(formerNames(policy, replaces), e.Names)
}

// formerNames returns the policies that one replaces, since it is the same policy. The hub has a legacy rule replace
// whichever rules have left its policy. No author has said that those are the same, so it gets none of their exceptions.
func formerNames(policy v1.PolicyReference, replaces []string) (former []v1.PolicyReference) {
	if _, isRule := legacy.RuleOf(policy); isRule {
		return nil
	}
	for _, name := range replaces {
		policy.Name = name
		former = append(former, policy)
	}
	return former
}

// widensFor reports whether a policy merges several, and the exception would pass from some of them to the objects of all.
func (e *Exception) widensFor(policy v1.PolicyReference, replaces []string) bool {
	if len(e.spec.Downstreams) > 0 || e.Names(policy) || !e.Covers(policy, replaces) {
		return false
	}
	merged := formerNames(policy, replaces)
	// `hub convert` has a policy replace a rule and that rule's legacy policy, which are one and the same.
	for _, former := range slices.Clone(merged) {
		if rule, isRule := legacy.RuleOf(former); isRule {
			merged = slices.DeleteFunc(merged, func(other v1.PolicyReference) bool { return other.Name == rule.Policy })
		}
	}
	return slices.ContainsFunc(merged, func(former v1.PolicyReference) bool { return !e.Names(former) })
}

// CheckLapse fails if an exception would end only because a policy no longer stands for some former names. Nobody has asked
// for that, and what it covers would be overwritten.
func CheckLapse(all []*Exception, policy v1.PolicyReference, replaces, dropped []string, now time.Time) error {
	for _, e := range all {
		for _, former := range formerNames(policy, dropped) {
			if e.Names(former) && !e.Covers(policy, replaces) && !e.hasExpired(now) {
				return fmt.Errorf("spec.replaces: exception %s names %s, for which this policy would no longer stand, so what it covers would be overwritten; "+
					"%sadd %s to its policyRefs, or delete it", e.Name, former.Name, e.firstStep(), policy.Name)
			}
		}
	}
	return nil
}

// firstStep begins the advice to edit an exception. A legacy one has no policyRefs or downstreams.
func (e *Exception) firstStep() string {
	if e.rules != nil {
		return "put what `hub convert` makes of it in its place, and then "
	}
	return ""
}

func (e *Exception) hasExpired(now time.Time) bool {
	return !e.Expiry().IsZero() && !e.Expiry().After(now)
}

// unknown returns what the exception names that is none of some policies, and whether that is all that it names.
func (e *Exception) unknown(policies []v1.PolicyReference) (names []string, all bool) {
	for _, reference := range e.spec.PolicyRefs {
		if !slices.ContainsFunc(policies, (&Exception{spec: v1.PolicyExceptionSpec{PolicyRefs: []v1.ExceptedPolicy{reference}}}).Names) {
			names = append(names, reference.Kind+" "+reference.Name)
		}
	}
	for i, excepted := range e.rules {
		if !slices.ContainsFunc(policies, (&Exception{rules: e.rules[i : i+1]}).Names) {
			names = append(names, fmt.Sprintf("generate rule %q in policy %s", excepted.RuleNames, excepted.PolicyName))
		}
	}
	return names, len(names) == len(e.spec.PolicyRefs)+len(e.rules)
}

// IdleValidations is said of an exception that has spec.validations.
const IdleValidations = "spec.validations has no effect on what is generated, so the exception holds whether they pass or not"

// NameOf tells exceptions of all groups apart.
func NameOf(exception client.Object) string {
	name := exception.GetNamespace() + "/" + exception.GetName()
	if group := exception.GetObjectKind().GroupVersionKind().Group; group == v1.KyvernoGroup || group == legacy.Group {
		name += " (" + group + ")"
	}
	return name
}

// InForce picks the exceptions for a policy in a member. left is the time until the first of them expires, or 0.
func InForce(all []*Exception, policy v1.PolicyReference, replaces []string, member labels.Set, now time.Time) (inForce []*engine.Exception, left time.Duration) {
	for _, e := range all {
		if !e.Covers(policy, replaces) || !e.selector.Matches(member) {
			continue
		}
		if expiry := e.spec.ExpiresAt; expiry != nil {
			remaining := expiry.Sub(now)
			if remaining <= 0 {
				continue
			}
			if left == 0 || remaining < left {
				left = remaining
			}
		}
		inForce = append(inForce, e.compiled)
	}
	return inForce, left
}
