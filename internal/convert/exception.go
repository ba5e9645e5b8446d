package convert

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/legacy/operator"
	"github.com/fleetgen/fleetgen/internal/manifest"
)

type legacyException struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Exceptions  []Excepted    `json:"exceptions"`
		Match       match         `json:"match"`
		Conditions  preconditions `json:"conditions"`
		Background  *bool         `json:"background"`
		PodSecurity unread        `json:"podSecurity"`
	} `json:"spec"`
	Status unread `json:"status"`
}

// Excepted names the rules that a legacy exception is for.
type Excepted struct {
	// PolicyName is a ClusterPolicy's name, or NAMESPACE/NAME of a Policy.
	PolicyName string `json:"policyName"`
	// RuleNames may hold wildcards.
	RuleNames []string `json:"ruleNames"`
}

// Covers reports whether a rule is among them.
func (e Excepted) Covers(rule legacy.Rule) bool {
	named := func(pattern string) bool { return operator.Glob(pattern, rule.Name) }
	return e.PolicyName == strings.TrimPrefix(rule.Namespace+"/"+rule.Policy, "/") && slices.ContainsFunc(e.RuleNames, named)
}

// Exception translates a legacy PolicyException. The result has no policyRefs: it is for the rules that are returned.
func Exception(ctx context.Context, document manifest.Document) (*v1.PolicyException, []Excepted, error) {
	old, err := manifest.Decode[legacyException](document)
	if err != nil {
		return nil, nil, err
	}
	r := &rule{ctx: ctx, policy: &legacyPolicy{Spec: legacySpec{Background: old.Spec.Background}}}
	r.checkConditions(old.Spec.Conditions)
	blocks, _ := r.blocks(old.Spec.Match)
	if len(old.Spec.Exceptions) == 0 || len(blocks) == 0 || slices.ContainsFunc(blocks, block.empty) {
		r.refuse("it needs exceptions, and a match whose blocks are not empty")
	}
	if len(old.Spec.Conditions.Any) == 0 { // Unlike a rule's, an exception's empty list sets no condition.
		old.Spec.Conditions.Any = nil
	}
	s := &scope{rule: r, locals: new([]v1.Variable)}
	test := inOrder(matcher{scope: s, event: anyEvent}.any(old.Spec.Match), s.preconditions(old.Spec.Conditions))
	r.checkOldObjectOfException(old.Spec.Conditions)
	selector, err := clusterSelector(old.Annotations)
	err = errors.Join(err, r.refusal())
	if err != nil {
		return nil, nil, fmt.Errorf("%s: exception %s: not converted: %w", document.Origin, old.Name, err)
	}
	return &v1.PolicyException{
		TypeMeta:   old.TypeMeta,
		ObjectMeta: metav1.ObjectMeta{Name: old.Name, Namespace: old.Namespace, Labels: portable(old.Labels), Annotations: portable(old.Annotations)},
		Spec:       v1.PolicyExceptionSpec{ClusterSelector: selector, MatchConditions: []admissionv1.MatchCondition{{Name: "match", Expression: test.code}}},
	}, old.Spec.Exceptions, nil
}

func (r *rule) checkOldObjectOfException(conditions preconditions) {
	if strings.Contains(marshal(conditions), "request.oldObject") {
		r.refuseOldObject()
	}
}
