package downstream

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCompare(t *testing.T) {
	const (
		custom    = "apiVersion: example.com/v1, kind: Widget, "
		configMap = "apiVersion: v1, kind: ConfigMap, "
		policy    = "apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, "
		workload  = "apiVersion: apps/v1, kind: Deployment, "
		ingress   = "policyTypes: [Ingress]"
	)
	for name, c := range map[string]struct {
		kind, declared, stored string
		rules                  Rules
		want                   Likeness
	}{
		"the same":                     {configMap, "data: {a: b}", "data: {a: b}", Rules{}, Compliant},
		"another value":                {configMap, "data: {a: b}", "data: {a: c}", Rules{}, Different},
		"an added key":                 {configMap, "data: {a: b}", "data: {a: b, c: d}", Rules{}, Different},
		"an added key that is ignored": {configMap, "data: {a: b}", "data: {a: b, c: d}", Rules{ignored: parsePaths("/data/c")}, Compliant},
		"an added label":               {configMap, "metadata: {labels: {a: b}}", "metadata: {labels: {a: b, c: d}}", Rules{}, Compliant},
		"a missing label":              {configMap, "metadata: {labels: {a: b}}", "", Rules{}, Different},
		"a field of a newer server":    {configMap, "data: {a: b}", "data: {a: b}, novel: true", Rules{}, Undecided},
		"a known default":              {policy, "spec: {}", "spec: {podSelector: {}, " + ingress + "}", Rules{}, Compliant},
		"not that default":             {policy, "spec: {}", "spec: {policyTypes: [Egress]}", Rules{}, Different},
		"a rule that allows all":       {policy, "spec: {}", "spec: {ingress: [{}], " + ingress + "}", Rules{}, Different},
		"a rule that has lost its peers": {
			policy, "spec: {ingress: [{from: [{podSelector: {}}]}]}", "spec: {ingress: [{}], " + ingress + "}", Rules{}, Different,
		},
		"a selector of all namespaces": {
			policy, "spec: {ingress: [{from: [{podSelector: {}}]}]}", "spec: {ingress: [{from: [{podSelector: {}, namespaceSelector: {}}]}], " + ingress + "}", Rules{}, Different,
		},
		"what may be a default":        {workload, "spec: {}", "spec: {revisionHistoryLimit: 10}", Rules{}, Undecided},
		"that, beside a difference":    {workload, "spec: {paused: true}", "spec: {revisionHistoryLimit: 10}", Rules{}, Different},
		"a status":                     {custom, "a: 1", "a: 1, status: {b: 2}", Rules{}, Compliant},
		"a list in another order":      {custom, "l: [a, b]", "l: [b, a]", Rules{}, Different},
		"what may be another spelling": {custom, "a: 1024Mi", "a: 1Gi", Rules{}, Undecided},
	} {
		comparison := c.rules.compare(wanted(t, Marks{Owner: us}, c.kind+c.declared), object(t, c.kind+c.stored), nil)
		assert.Equal(t, c.want, comparison.Likeness, "%s: %s", name, comparison.Detail)
	}
}

func TestComparisonOfASecretNamesNoValue(t *testing.T) {
	const secret = "apiVersion: v1, kind: Secret, type: Opaque, "
	comparison := Rules{}.compare(wanted(t, Marks{Owner: us}, secret+"data: {hunter2: aGVsbG8=}"), object(t, secret+"data: {hunter2: d29ybGQ=}"), nil)
	assert.Equal(t, Different, comparison.Likeness)
	assert.NotRegexp(t, "hunter2|aGVsbG8|d29ybGQ", comparison.Detail)
}
