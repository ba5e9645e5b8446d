package exception

import (
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/convert"
)

func TestLegacyExceptionWidensOnlyWhenItsRuleIsMergedWithAnother(t *testing.T) {
	policy := v1.PolicyReference{Group: v1.Group, Kind: v1.KindGeneratingPolicy, Name: "merged"}
	for name, test := range map[string]struct {
		rule     string
		replaces []string
		widens   bool
	}{
		"its rule":                       {"quota", []string{"old.quota.rule"}, false},
		"its rule and the rule's policy": {"quota", []string{"old", "old.quota.rule"}, false},
		"its rule and another":           {"quota", []string{"old.quota.rule", "old.limits.rule"}, true},
		"its rule and another policy":    {"quota", []string{"old.quota.rule", "other"}, true},
		"two rules that it both names":   {"*", []string{"old.quota.rule", "old.limits.rule"}, false},
		"none of its rules":              {"quota", []string{"old.limits.rule", "other"}, false},
	} {
		e := &Exception{rules: []convert.Excepted{{PolicyName: "old", RuleNames: []string{test.rule}}}}
		assert.Equal(t, test.widens, e.widensFor(policy, test.replaces), name)
	}
}
