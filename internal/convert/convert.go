// Package convert turns the generate rules of Kyverno's ClusterPolicy and Policy into GeneratingPolicies.
//
// JMESPath, wildcards and operators become CEL (expr). Constants are folded as it is built, which keeps it short and
// shows which operations a rule can fire on. What cannot be said faithfully is a refusal, and a rule with any refusal
// gives no policy.
package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/internal/manifest/kinds"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Output is what became of some documents.
type Output struct {
	// Policies all compile.
	Policies []*unstructured.Unstructured
	// Problems name what was not converted, and why.
	Problems []error
	// Warnings name what was passed over, and where a policy behaves otherwise than its rule did.
	Warnings []string
}

// Convert makes a policy of each generate rule.
func Convert(ctx context.Context, documents []manifest.Document, discovery access.Discovery) *Output {
	out := &Output{}
	for _, document := range documents {
		switch kind := document.Object.GroupVersionKind(); {
		case kind == kinds.Definition:
		case kind.Group == "kyverno.io" && (kind.Kind == "ClusterPolicy" || kind.Kind == "Policy"):
			out.addPolicy(ctx, document, discovery)
		case len(objectsAt(document.Object.Object, "spec", "rules")) > 0 && strings.Contains(marshal(document.Object.Object["spec"]), `"generate":`):
			out.Problems = append(out.Problems, fmt.Errorf("%s: it has generate rules, but %s of %s is not a ClusterPolicy or Policy of kyverno.io",
				document.Origin, kind.Kind, kind.GroupVersion()))
		case kind.Group == "kyverno.io" && kind.Kind == v1.KindPolicyException:
			out.Problems = append(out.Problems, fmt.Errorf("%s: the PolicyException %s is not converted, and until it is "+
				"written anew for %s it exempts nothing", document.Origin, document.Object.GetName(), v1.GroupVersion))
		default:
			out.Warnings = append(out.Warnings, fmt.Sprintf("%s: passed over, since %s of %s is not a ClusterPolicy or Policy of kyverno.io",
				document.Origin, kind.Kind, kind.GroupVersion()))
		}
	}
	if len(out.Policies) > 0 {
		out.Warnings = append(out.Warnings, "the new policies take over what Kyverno generated (adopt: Kyverno), but no other existing object; "+
			"set orphanDownstreamOnPolicyDelete on the old rules and delete those first")
	} else if len(out.Problems) == 0 {
		out.Problems = append(out.Problems, errors.New("the files hold no generate rule of a ClusterPolicy or Policy"))
	}
	return out
}

func (out *Output) addPolicy(ctx context.Context, document manifest.Document, discovery access.Discovery) {
	policy, err := decode(document)
	if err != nil {
		out.Problems = append(out.Problems, err)
		return
	}
	several := len(slices.DeleteFunc(slices.Clone(policy.Spec.Rules), func(r legacyRule) bool { return !r.generates() })) > 1
	for i, legacy := range policy.Spec.Rules {
		place := fmt.Sprintf("%s: policy %s, rule %s", document.Origin, policy.Name, legacy.Name)
		if !legacy.generates() {
			out.Warnings = append(out.Warnings, place+": passed over, since it is no generate rule; keep it in Kyverno")
			continue
		}
		r := &rule{ctx: ctx, kinds: discovery, policy: policy, legacyRule: legacy}
		if policy.Spec.ApplyRules == "One" && slices.ContainsFunc(policy.Spec.Rules[:i], legacyRule.generates) {
			r.refuse("with applyRules: One it fires only if no earlier rule does; say so in its exclude or preconditions")
		}
		converted := r.convert(r.policyName(several))
		if converted != nil && slices.ContainsFunc(out.Policies, func(p *unstructured.Unstructured) bool {
			return p.GetName() == converted.GetName() && p.GetNamespace() == converted.GetNamespace() && p.GetKind() == converted.GetKind()
		}) {
			r.refuse("an earlier rule has become the policy %s; rename one", converted.GetName())
		}
		if len(r.refusals) > 0 {
			out.Problems = append(out.Problems, fmt.Errorf("%s: not converted: %s", place, strings.Join(r.refusals, "; also, ")))
			continue
		}
		out.Policies = append(out.Policies, converted)
		out.Warnings = append(out.Warnings, each(r.warnings, func(warning string) string { return place + ": " + warning })...)
	}
}

// rule is the conversion of one generate rule.
type rule struct {
	legacyRule
	ctx    context.Context
	kinds  access.Discovery
	policy *legacyPolicy

	spec               v1.PolicySpec
	clones             bool
	refusals, warnings []string
}

// refuse returns a stand-in, so that the conversion goes on to find the other reasons too.
func (r *rule) refuse(format string, args ...any) expr {
	r.refusals = appendOnce(r.refusals, fmt.Sprintf(format, args...))
	return expr{code: "refused"}
}

func (r *rule) warn(format string, args ...any) {
	r.warnings = appendOnce(r.warnings, fmt.Sprintf(format, args...))
}

func appendOnce(all []string, one string) []string {
	if slices.Contains(all, one) {
		return all
	}
	return append(all, one)
}

func (r *rule) namespaced() bool { return r.policy.Kind == "Policy" }

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func (r *rule) policyName(oneOfSeveral bool) string {
	if !oneOfSeveral {
		return r.policy.Name
	}
	suffix := strings.Trim(notInName.ReplaceAllString(strings.ToLower(r.Name), "-"), "-")
	return digest.Shorten(r.policy.Name+"-"+cmp.Or(suffix, digest.Stable(8, r.Name)), content.DNS1123SubdomainMaxLength)
}

// convert returns nil after a refusal.
func (r *rule) convert(name string) *unstructured.Unstructured {
	s := r.triggers().with(r.Context)
	r.spec.Generate = s.generate(r.Generate)
	for _, key := range slices.Sorted(maps.Keys(r.ReportProperties)) {
		value := s.text(r.ReportProperties[key]).asText()
		r.spec.AuditAnnotations = append(r.spec.AuditAnnotations, admissionv1.AuditAnnotation{Key: key, ValueExpression: value.code})
	}
	r.lifecycle()
	if len(r.refusals) > 0 {
		return nil
	}
	policy := &v1.GeneratingPolicy{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1.GroupVersion.String(), Kind: v1.KindGeneratingPolicy},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: portable(r.policy.Labels), Annotations: portable(r.policy.Annotations)},
		Spec:       r.spec,
	}
	if r.namespaced() {
		policy.Kind, policy.Namespace = v1.KindNamespacedGeneratingPolicy, r.policy.Namespace
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(policy)
	object := &unstructured.Unstructured{Object: fields}
	err = cmp.Or(err, check(object.DeepCopy()))
	if err != nil {
		r.refuse("the hub would refuse the result: %v", err)
		return nil
	}
	return object
}

func check(object *unstructured.Unstructured) error {
	object.SetNamespace(cmp.Or(object.GetNamespace(), metav1.NamespaceDefault))
	policy, err := manifest.Policy(manifest.Document{Object: object, Origin: object.GetKind()})
	if err == nil {
		_, err = engine.Compile(&policy.Spec, engine.Options{Namespace: policy.Namespace})
	}
	return err
}

// lifecycle sets when the policy runs, and warns of what the hub does otherwise than Kyverno.
func (r *rule) lifecycle() {
	g, legacy := r.Generate, r.policy.Spec
	toggle := func(on bool) (t v1.Toggle) {
		if on {
			t.Enabled = &on
		}
		return t
	}
	r.spec.Adopt, r.spec.UseServerSideApply = v1.AdoptKyverno, legacy.UseServerSideApply
	r.spec.Evaluation = v1.Evaluation{
		Synchronize:                    toggle(g.Synchronize),
		GenerateExisting:               toggle(*cmp.Or(g.GenerateExisting, new(legacy.GenerateExisting || legacy.GenerateExistingOnPolicyUpdate))),
		OrphanDownstreamOnPolicyDelete: toggle(g.OrphanDownstreamOnPolicyDelete),
	}
	if !*cmp.Or(legacy.Admission, new(true)) {
		r.spec.Evaluation.Admission.Enabled = legacy.Admission
	}
	if !*cmp.Or(r.SkipBackgroundRequests, new(true)) {
		r.spec.Evaluation.SkipBackgroundRequests = r.SkipBackgroundRequests
	}
	if r.clones && g.Synchronize && !g.OrphanDownstreamOnPolicyDelete {
		r.warn("its clones stay when the policy is deleted; set spec.prune.clones to delete them too")
	}
	if r.namespaced() {
		r.warn("it acts as the ServiceAccount fleetgen of its namespace, which each member must have and grant rights to")
	}
}

// bookkeeping matches the labels and annotations that describe the old object and not the policy.
var bookkeeping = regexp.MustCompile(`^(kubectl\.kubernetes\.io/|(meta\.)?helm\.sh/|argocd\.argoproj\.io/(tracking-id|instance)|` +
	`\w+\.toolkit\.fluxcd\.io/name|app\.kubernetes\.io/(managed-by|instance)|(pod-policies\.)?kyverno\.io/|policies\.kyverno\.io/minversion)`)

func portable(pairs map[string]string) map[string]string {
	pairs = maps.Clone(pairs)
	maps.DeleteFunc(pairs, func(key, _ string) bool { return bookkeeping.MatchString(key) })
	return pairs
}
