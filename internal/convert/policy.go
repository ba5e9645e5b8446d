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
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Conversion is what became of one legacy policy.
type Conversion struct {
	// Rules are its generate rules, and NotRun names the others.
	Rules  []Rule
	NotRun []string
	// Unknown are the fields of its spec that are none of Kyverno's, and were passed over.
	Unknown []string
}

// Rule is what became of one generate rule.
type Rule struct {
	legacy.Rule
	// Policy compiles. It is nil if there is a Refusal.
	Policy   *v1.GeneratingPolicy
	Refusal  error
	Warnings []string
	// Clones is true if it has a clone, and CloneLists if it has a cloneList.
	Clones, CloneLists bool
}

// Policy converts each generate rule of a ClusterPolicy or Policy to the policy by which the hub runs it. It fails for what is
// wrong with the policy as a whole.
func Policy(ctx context.Context, document manifest.Document, discovery access.Discovery) (Conversion, error) {
	policy, err := decode(document)
	if err != nil {
		return Conversion{}, err
	}
	selector, err := clusterSelector(policy.Annotations)
	mode, modeErr := modeOf(policy.Annotations)
	err = cmp.Or(policy.validate(), err, modeErr)
	if err != nil {
		return Conversion{}, fmt.Errorf("%s: policy %s: not converted: %w", document.Origin, policy.Name, err)
	}
	out := Conversion{Unknown: policy.unknown}
	var earlier []legacyRule
	for _, old := range policy.rules {
		if !old.generates {
			out.NotRun = append(out.NotRun, old.Name)
			continue
		}
		r := &rule{ctx: ctx, kinds: discovery, policy: policy, legacyRule: old, earlier: earlier}
		r.spec.ClusterSelector, r.spec.Mode = selector.DeepCopy(), mode
		out.Rules = append(out.Rules, r.convert())
		if policy.Spec.ApplyRules == "One" {
			earlier = append(earlier, old)
		}
	}
	return out, nil
}

// modeOf reads the annotation by which a legacy policy chooses its mode.
func modeOf(annotations map[string]string) (v1.Mode, error) {
	text, set := annotations[v1.AnnotationMode]
	if set && !slices.Contains([]v1.Mode{v1.ModeObserve, v1.ModeRepair, v1.ModeProtect}, v1.Mode(text)) {
		return "", fmt.Errorf("the annotation %s is %q, and not Observe, Repair or Protect", v1.AnnotationMode, text)
	}
	return v1.Mode(text), nil
}

// clusterSelector reads the annotation by which a legacy object picks its members.
func clusterSelector(annotations map[string]string) (*v1.ClusterSelector, error) {
	text, set := annotations[v1.AnnotationClusterSelector]
	if !set {
		return nil, nil
	}
	var selector v1.ClusterSelector
	parsed, err := metav1.ParseToLabelSelector(withoutNotEquals(text))
	if err == nil {
		err = decodeJSON(marshal(parsed), &selector)
	}
	if err != nil {
		return nil, fmt.Errorf("the annotation %s is not a label selector, such as env=prod: %w", v1.AnnotationClusterSelector, err)
	}
	return &selector, nil
}

// rule is the conversion of one generate rule.
type rule struct {
	legacyRule
	ctx    context.Context
	kinds  access.Discovery
	policy *legacyPolicy
	// earlier are the rules that keep it from firing by firing themselves.
	earlier []legacyRule

	spec               v1.PolicySpec
	clones, cloneLists bool
	// referred counts the bytes that its references stand for.
	referred           int
	refusals, warnings []string
}

// refused stands in for what cannot be translated, so that the conversion goes on to find the other reasons too.
var refused = expr{code: "refused"}

// mostReasons is how many refusals are kept.
const mostReasons = 10

func (r *rule) refuse(format string, args ...any) expr {
	if len(r.refusals) < mostReasons {
		r.refusals = appendOnce(r.refusals, fmt.Sprintf(format, args...))
	}
	return refused
}

func (r *rule) refusal() error {
	if len(r.refusals) == 0 {
		return nil
	}
	return errors.New(strings.Join(r.refusals, "; also, "))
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

func (r *rule) namespaced() bool { return r.policy.Kind == legacy.Policy.Kind }

func (r *rule) convert() Rule {
	out := Rule{Rule: legacy.Rule{Namespace: r.policy.Namespace, Policy: r.policy.Name, Name: r.Name}, Refusal: r.unreadable}
	if r.unreadable == nil {
		r.validate()
		out.Refusal = r.refusal()
	}
	if out.Refusal != nil {
		return out
	}
	r.translate()
	policy := &v1.GeneratingPolicy{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1.GroupVersion.String(), Kind: v1.KindGeneratingPolicy},
		ObjectMeta: metav1.ObjectMeta{Name: out.Reference().Name, Namespace: r.policy.Namespace},
		Spec:       r.spec,
	}
	if r.namespaced() {
		policy.Kind = v1.KindNamespacedGeneratingPolicy
	}
	if len(r.refusals) == 0 {
		r.check(policy)
	}
	out.Refusal, out.Warnings, out.Clones, out.CloneLists = r.refusal(), r.warnings, r.clones, r.cloneLists
	if out.Refusal == nil {
		out.Policy = policy
	}
	return out
}

func (r *rule) translate() {
	kinds := r.watchedKinds()
	s := r.triggers(kinds).with(r.Context)
	r.spec.Generate = s.generate(r.Generate)
	for _, key := range slices.Sorted(maps.Keys(r.ReportProperties)) {
		value := s.text(r.ReportProperties[key]).asText()
		r.spec.AuditAnnotations = append(r.spec.AuditAnnotations, admissionv1.AuditAnnotation{Key: key, ValueExpression: value.code})
	}
	r.lifecycle()
	if r.Generate.Synchronize {
		r.spec.Evaluation.OrphanDownstreamOnTriggerDelete = r.outlivedKinds(kinds)
	}
}

func (r *rule) check(policy *v1.GeneratingPolicy) {
	object := Unstructured(policy)
	object.SetNamespace(cmp.Or(object.GetNamespace(), metav1.NamespaceDefault))
	stored, err := manifest.Policy(manifest.Document{Object: object, Origin: object.GetKind()})
	if err == nil {
		_, err = engine.Compile(&stored.Spec, engine.Options{Namespace: stored.Namespace})
	}
	if err != nil {
		r.refuse("the hub would refuse the result: %v", err)
	}
}

// Unstructured returns a policy or an exception as it is printed.
func Unstructured(object runtime.Object) *unstructured.Unstructured {
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(object) // they hold nothing that has no JSON form
	return &unstructured.Unstructured{Object: fields}
}

// lifecycle sets when the policy runs.
func (r *rule) lifecycle() {
	g, old := r.Generate, r.policy.Spec
	toggle := func(on bool) (t v1.Toggle) {
		if on {
			t.Enabled = &on
		}
		return t
	}
	r.spec.Adopt, r.spec.UseServerSideApply = v1.AdoptKyverno, old.UseServerSideApply
	r.spec.Evaluation = v1.Evaluation{
		Synchronize:                    toggle(g.Synchronize),
		GenerateExisting:               toggle(*cmp.Or(g.GenerateExisting, new(old.GenerateExisting || old.GenerateExistingOnPolicyUpdate))),
		OrphanDownstreamOnPolicyDelete: toggle(g.OrphanDownstreamOnPolicyDelete),
	}
	if !*cmp.Or(old.Admission, new(true)) {
		r.spec.Evaluation.Admission.Enabled = old.Admission
	}
	if !*cmp.Or(r.SkipBackgroundRequests, new(true)) {
		r.spec.Evaluation.SkipBackgroundRequests = r.SkipBackgroundRequests
	}
	if mode := r.spec.Mode; mode != "" && mode != v1.ModeRepair && !g.Synchronize {
		r.refuse("the annotation %s: %s needs generate.synchronize: true", v1.AnnotationMode, mode)
	}
	if r.namespaced() {
		r.warn("it acts as the ServiceAccount fleetgen of its namespace, which each member must have and grant rights to")
	}
}

// bookkeeping matches the labels and annotations that describe the old object and not the policy.
var bookkeeping = regexp.MustCompile(`^(kubectl\.kubernetes\.io/|(meta\.)?helm\.sh/|argocd\.argoproj\.io/(tracking-id|instance)|fleetgen\.io/|` +
	`\w+\.toolkit\.fluxcd\.io/name|app\.kubernetes\.io/(managed-by|instance)|(pod-policies\.)?kyverno\.io/|policies\.kyverno\.io/minversion)`)

func portable(pairs map[string]string) map[string]string {
	pairs = maps.Clone(pairs)
	maps.DeleteFunc(pairs, func(key, _ string) bool { return bookkeeping.MatchString(key) })
	return pairs
}
