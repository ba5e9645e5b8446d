package legacy_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/api/validate/content"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/legacy"
)

func TestEachRuleHasAPolicyOfItsOwn(t *testing.T) {
	assert.Equal(t, "quota.make-it.rule", legacy.Rule{Policy: "quota", Name: "make-it"}.Reference().Name)
	assert.Equal(t, "quota.a-b.412042", legacy.Rule{Policy: "quota", Name: "A B"}.Reference().Name)
	for _, policy := range []string{"a", "a.b.rule", strings.Repeat("p", 63)} {
		for _, name := range []string{"b", "rule", "61", "b.c", "B", "ü", "-", strings.Repeat("Ab ", 21)} {
			rule := legacy.Rule{Namespace: "shop", Policy: policy, Name: name}
			assert.Empty(t, content.IsDNS1123Subdomain(rule.Reference().Name))
			back, named := legacy.RuleOf(rule.Reference())
			assert.True(t, named)
			assert.Equal(t, rule, back)
		}
	}
	for _, name := range []string{"a", "a.rule", "a.b.c", "a.b.62"} {
		_, named := legacy.RuleOf(v1.PolicyReference{Group: v1.Group, Kind: v1.KindGeneratingPolicy, Name: name})
		assert.False(t, named, name)
	}
}
