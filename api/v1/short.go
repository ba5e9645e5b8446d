package v1

import (
	"cmp"

	admissionv1 "k8s.io/api/admissionregistration/v1"
)

// This file says what eachNamespace stands for. Code must go by these methods, and not by the fields that they read.

var on, off = true, false

// Constraints returns the spec's matchConstraints, however they are written, or nil. The result must not be modified.
func (s *PolicySpec) Constraints() *admissionv1.MatchResources {
	if s.EachNamespace == nil {
		return s.MatchConstraints
	}
	return &admissionv1.MatchResources{
		ObjectSelector: s.EachNamespace,
		ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: admissionv1.RuleWithOperations{
			Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
			Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"namespaces"}},
		}}},
	}
}

// EffectiveEvaluation returns the spec's evaluation with the defaults that eachNamespace brings. The result must not be modified.
func (s *PolicySpec) EffectiveEvaluation() Evaluation {
	e := s.Evaluation
	if s.EachNamespace != nil {
		e.Synchronize.Enabled = cmp.Or(e.Synchronize.Enabled, &on)
		e.GenerateExisting.Enabled = cmp.Or(e.GenerateExisting.Enabled, &on)
		e.SkipBackgroundRequests = cmp.Or(e.SkipBackgroundRequests, &off)
	}
	return e
}

// Synchronizes reports whether the policy repairs, updates and prunes its downstreams.
func (s *PolicySpec) Synchronizes() bool { return s.EffectiveEvaluation().Synchronize.On() }
