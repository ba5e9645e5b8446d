// Package convert turns the generate rules of Kyverno's ClusterPolicy and Policy into GeneratingPolicies, for `hub convert`
// and for the hub, which runs them as they are.
//
// A rule becomes CEL (expr). That is plain where it means exactly the same, and elsewhere calls jmespath() and the legacy
// functions. Constants are folded as it is built, which shows which operations a rule can fire on. What Kyverno would refuse,
// or cannot be said faithfully, is a refusal, and a rule with any refusal gives no policy.
package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/internal/manifest/kinds"
)

// Naming says when a policy is named POLICY-RULE.
type Naming int

const (
	// ByRuleIfSeveral leaves the legacy policy's name to its only generate rule.
	ByRuleIfSeveral Naming = iota
	// ByRule gives names that no other rule changes.
	ByRule
)

// Output is what became of some documents.
type Output struct {
	// Objects are the exceptions and then the policies, so that applying them enforces nothing too early. All compile.
	Objects []*unstructured.Unstructured
	// Problems name what was not converted, and why.
	Problems []error
	// Warnings name what was passed over, and where a policy behaves otherwise than its rule did.
	Warnings []string

	rules []Rule
	// names are those of the rules' policies, as KIND/NAMESPACE/NAME.
	names sets.Set[string]
	// sole are the legacy policies' only generate rules, which ByRuleIfSeveral gives the name of the legacy policy.
	sole sets.Set[legacy.Rule]
}

const cutOver = "the new policies take over what Kyverno generated (adopt: Kyverno), but no other existing object; " +
	"first stop Kyverno's background controller, as docs/guides/leaving-kyverno.md says"

// Convert makes a policy of each generate rule, and an exception of each legacy one for those.
func Convert(ctx context.Context, documents []manifest.Document, discovery access.Discovery, naming Naming) *Output {
	out := &Output{names: sets.New[string](), sole: sets.New[legacy.Rule]()}
	var exceptions []manifest.Document
	for _, document := range documents {
		kind := document.Object.GroupVersionKind()
		other := fmt.Sprintf("%s of %s is not a ClusterPolicy or Policy of kyverno.io", kind.Kind, kind.GroupVersion())
		switch {
		case kind == kinds.Definition:
		case legacy.IsPolicy(kind):
			out.addPolicy(ctx, document, discovery, naming)
		case legacy.IsException(kind):
			exceptions = append(exceptions, document)
		case slices.ContainsFunc(objectsAt(document.Object.Object, "spec", "rules"), generates):
			out.Problems = append(out.Problems, fmt.Errorf("%s: it has generate rules, but %s", document.Origin, other))
		default:
			out.Warnings = append(out.Warnings, fmt.Sprintf("%s: passed over, since %s", document.Origin, other))
		}
	}
	for _, document := range exceptions {
		out.addException(ctx, document)
	}
	for _, r := range out.rules {
		out.Objects = append(out.Objects, Unstructured(r.Policy))
	}
	if len(out.rules) > 0 {
		out.Warnings = append(out.Warnings, cutOver)
	} else if len(out.Problems) == 0 {
		out.Problems = append(out.Problems, errors.New("the files hold no generate rule of a ClusterPolicy or Policy"))
	}
	return out
}

func (out *Output) addPolicy(ctx context.Context, document manifest.Document, discovery access.Discovery, naming Naming) {
	converted, err := Policy(ctx, document, discovery)
	if err == nil && len(converted.Unknown) > 0 {
		err = fmt.Errorf("%s: unknown field %q", document.Origin, converted.Unknown[0])
	}
	if err != nil {
		out.Problems = append(out.Problems, err)
		return
	}
	place := func(rule string) string {
		return fmt.Sprintf("%s: policy %s, rule %s", document.Origin, document.Object.GetName(), rule)
	}
	for _, name := range converted.NotRun {
		out.Warnings = append(out.Warnings, place(name)+": passed over, since it is no generate rule; keep it in Kyverno")
	}
	for _, r := range converted.Rules {
		err := r.Refusal
		if err == nil {
			err = out.name(r, naming == ByRule || len(converted.Rules) > 1)
		}
		if err != nil {
			out.Problems = append(out.Problems, fmt.Errorf("%s: not converted: %w", place(r.Name), err))
			continue
		}
		r.Policy.Labels, r.Policy.Annotations = portable(document.Object.GetLabels()), portable(document.Object.GetAnnotations())
		if e := r.Policy.Spec.Evaluation; (r.Clones || r.CloneLists) && e.Synchronize.On() && !e.OrphanDownstreamOnPolicyDelete.On() {
			r.Warnings = append(r.Warnings, "its clones stay when the policy is deleted; set spec.prune.clones to delete them too")
		}
		if len(converted.Rules) == 1 {
			out.sole.Insert(r.Rule)
		}
		out.rules = append(out.rules, r)
		out.Warnings = append(out.Warnings, each(r.Warnings, func(warning string) string { return place(r.Name) + ": " + warning })...)
	}
}

// name gives a rule's policy its name. Where an earlier rule has that, a digest is added.
func (out *Output) name(r Rule, byRule bool) error {
	if slices.ContainsFunc(out.rules, func(other Rule) bool { return other.Rule == r.Rule }) {
		return errors.New("the files have it twice")
	}
	name := r.Rule.Policy
	if byRule {
		name = digest.Shorten(name+"-"+cmp.Or(legacy.Slug(r.Name), digest.Stable(8, r.Name)), content.DNS1123SubdomainMaxLength)
		r.Policy.Spec.Replaces = []string{r.Rule.Policy}
	}
	if out.names.Has(r.qualified(name)) {
		name += "-" + digest.Stable(8, r.Rule.Policy+"/"+r.Name)
		out.Warnings = append(out.Warnings, fmt.Sprintf("policy %s, rule %s: it is named %s, since an earlier rule has the shorter name; "+
			"keep that name, or rename the rule", r.Rule.Policy, r.Name, name))
	}
	r.Policy.Name = name
	out.names.Insert(r.qualified(name))
	return nil
}

// qualified returns a name with the kind and namespace of the rule's policy.
func (r Rule) qualified(name string) string { return r.Policy.Kind + "/" + r.Namespace + "/" + name }

// referencesTo returns what an exception for a rule must name. An earlier conversion may have given a sole rule the name of its
// legacy policy. That policy runs until it is deleted, and would overwrite what is exempt if the exception dropped it.
func (out *Output) referencesTo(r Rule) []v1.ExceptedPolicy {
	references := []v1.ExceptedPolicy{{Name: r.Policy.Name, Kind: r.Policy.Kind}}
	if out.sole.Has(r.Rule) && !out.names.Has(r.qualified(r.Rule.Policy)) {
		references = append(references, v1.ExceptedPolicy{Name: r.Rule.Policy, Kind: r.Policy.Kind})
	}
	return references
}

// addException makes one exception for the ClusterPolicies that a legacy one names, and one for each namespace of the Policies,
// since policyRefs have none.
func (out *Output) addException(ctx context.Context, document manifest.Document) {
	whole, excepted, err := Exception(ctx, document)
	if err != nil {
		out.Problems = append(out.Problems, err)
		return
	}
	references := map[string][]v1.ExceptedPolicy{}
	for _, r := range out.rules {
		if slices.ContainsFunc(excepted, func(e Excepted) bool { return e.Covers(r.Rule) }) {
			references[r.Namespace] = append(references[r.Namespace], out.referencesTo(r)...)
		}
	}
	if len(references) == 0 {
		out.Problems = append(out.Problems, fmt.Errorf("%s: the PolicyException %s is not converted, and exempts nothing: "+
			"no generate rule that it names is in the files", document.Origin, whole.Name))
	}
	for _, namespace := range slices.Sorted(maps.Keys(references)) {
		part := whole.DeepCopy()
		part.APIVersion, part.Spec.PolicyRefs = v1.GroupVersion.String(), references[namespace]
		if namespace != "" {
			part.Name += "." + namespace
			within := admissionv1.MatchCondition{Name: "namespace", Expression: wildcard(call(text, "request.namespace"), namespace).code}
			part.Spec.MatchConditions = slices.Insert(part.Spec.MatchConditions, 0, within)
		}
		out.Objects = append(out.Objects, Unstructured(part))
	}
}
