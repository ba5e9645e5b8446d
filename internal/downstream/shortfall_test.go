package downstream

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

func TestShortfall(t *testing.T) {
	const (
		custom    = "apiVersion: example.com/v1, kind: Widget, "
		configMap = "apiVersion: v1, kind: ConfigMap, "
		policy    = "apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, "
		workload  = "apiVersion: apps/v1, kind: Deployment, "
	)
	for name, c := range map[string]struct{ kind, declared, stored, lacks string }{
		"an added field":             {custom, "a: 1", "a: 1, b: 2", ""},
		"a missing field":            {custom, "a: {b: 1}", "", "a.b"},
		"another type":               {custom, "a: {b: 1}", "a: text", "a.b"},
		"null":                       {custom, "a: null", "", ""},
		"omitted empty values":       {custom, `a: {b: 0, c: "", d: false, e: [], f: {}}`, "", ""},
		"a defaulted zero":           {custom, "a: 0", "a: 5", ""},
		"false made true":            {custom, "a: false", "a: true", "a"},
		"other spellings":            {custom, "a: 1024Mi, b: 0.5, c: 1h, d: '2030-01-01T01:00:00.5+01:00'", "a: 1Gi, b: 500m, c: 1h0m0s, d: '2030-01-01T00:00:00Z'", ""},
		"another quantity":           {custom, "a: 1G", "a: 1Gi", "a"},
		"another number":             {custom, "a: 0.0005", "a: 0.001", "a"},
		"a vast exponent":            {custom, "a: '1e999999999'", "a: '1'", "a"},
		"text that looks numeric":    {configMap, "data: {a: '1.0'}", "data: {a: '1'}", "data.a"},
		"an empty value of a map":    {configMap, "data: {a: ''}", "", "data.a"},
		"an explicit zero":           {workload, "spec: {replicas: 0}", "spec: {replicas: 1}", "spec.replicas"},
		"elements added and moved":   {custom, "l: [a, b]", "l: [x, b, a]", ""},
		"a repeated element":         {custom, "l: [a, a]", "l: [a]", ""},
		"a missing element":          {custom, "l: [a, b]", "l: [b]", "l[0]"},
		"a changed, moved element":   {custom, "l: [{name: a, v: 1}]", "l: [{name: x, v: 1}, {name: a, v: 2}]", "l[0].v"},
		"an empty rule":              {policy, "spec: {egress: [{}]}", "spec: {}", "spec.egress[0]"},
		"an empty selector":          {policy, "spec: {egress: [{to: [{namespaceSelector: {}}]}]}", "spec: {egress: [{to: [{}]}]}", "spec.egress[0].to[0].namespaceSelector"},
		"a finalizer":                {custom, "metadata: {finalizers: [a/b]}", "metadata: {finalizers: [a/c]}", "metadata.finalizers[0]"},
		"what Kubernetes takes over": {"apiVersion: v1, kind: Pod, ", "spec: {tolerations: [{key: a}]}", "spec: {}", ""},
	} {
		want, stored := wanted(t, Marks{Owner: us}, c.kind+c.declared), object(t, c.kind+c.stored)
		want.Marks.put(stored)
		var lacks []string
		if c.lacks != "" {
			lacks = []string{c.lacks}
		}
		assert.Equal(t, lacks, Rules{}.shortfall(want, stored, nil).fields, name)
	}
}

func TestLongListsAreComparedInBoundedTime(t *testing.T) {
	const kind, length = "apiVersion: example.com/v1, kind: Widget", 30_000
	var declared, pruned, reversed []any
	for i := range int64(length) {
		declared = append(declared, map[string]any{"a": i + 1, "b": "unknown"})
		pruned = append(pruned, map[string]any{"a": i + 1})
		reversed = append(reversed, map[string]any{"a": length - i, "b": "unknown"})
	}
	want := wanted(t, Marks{Owner: us}, kind)
	stored := want.Object.DeepCopy()
	want.Object.Object["list"] = declared

	stored.Object["list"] = pruned // comparing each pair would outlast the test's timeout
	assert.Len(t, Rules{}.shortfall(want, stored, nil).fields, length)
	stored.Object["list"] = reversed
	assert.Empty(t, Rules{}.shortfall(want, stored, nil).fields)
}

func TestSensitiveReportNamesNothingThatThePolicyChose(t *testing.T) {
	incomplete := &IncompleteError{
		Key:    Key{Resource: schema.GroupResource{Resource: "secrets"}, Name: types.NamespacedName{Namespace: "a", Name: "b"}},
		Fields: []string{"data.MARKER", "metadata.labels.MARKER", "MARKER", "specMARKER"},
	}
	assert.Contains(t, incomplete.Error(), "secrets a/b does not hold MARKER, data.MARKER, ")
	assert.Contains(t, incomplete.Explain(true), "data[…], metadata.labels[…] as declared")
	assert.NotContains(t, incomplete.Explain(true), "MARKER")
}

func TestRecallVouchesForNothingInDoubt(t *testing.T) {
	want := wanted(t, Marks{Owner: us}, "apiVersion: v1, kind: ConfigMap")
	const other = 7
	for name, c := range map[string]struct {
		live     uint64
		memory   Memory
		asWanted bool
	}{
		"exactly as wanted":  {want.Content, Memory{}, true},
		"as last seen":       {other, Memory{Wanted: want.Content, Live: other}, true},
		"never seen":         {other, Memory{}, false},
		"wanted otherwise":   {other, Memory{Wanted: other, Live: other}, false},
		"without marks":      {0, Memory{Wanted: want.Content}, false},
		"to be looked at":    {want.Content, Memory{Wanted: want.Content}, false},
		"found incomplete":   {other, Memory{Wanted: want.Content, incomplete: other}, false},
		"nothing is vouched": {0, Memory{}, false},
	} {
		_, asWanted := NewWriter(nil, Rules{}).Recall(want, c.live, c.memory)
		assert.Equal(t, c.asWanted, asWanted, name)
	}
}
