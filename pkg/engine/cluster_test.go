package engine_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// seenBy returns the keys of the labels (a, b) and annotations (c, d) that a policy may read.
func seenBy(t *testing.T, spec *v1.PolicySpec, exceptions ...*engine.Exception) string {
	policy, err := engine.Compile(spec, engine.Options{})
	require.NoError(t, err)
	seen := policy.Sees(engine.Cluster{
		Name: "east", Labels: map[string]string{"a": "1", "b": "2"}, Annotations: map[string]string{"c": "3", "d": "4"},
	}, exceptions)
	require.Equal(t, "east", seen.Name)
	return strings.Join(append(slices.Sorted(maps.Keys(seen.Labels)), slices.Sorted(maps.Keys(seen.Annotations))...), "")
}

func TestAPolicySeesTheLabelsThatItMayRead(t *testing.T) {
	for expression, want := range map[string]string{
		`object.metadata.labels.a`:               "",
		`cluster.name`:                           "",
		`cluster.labels.c`:                       "",
		`cluster.labels.a`:                       "a",
		`.cluster.labels.a`:                      "a",
		`cluster.labels["b"]`:                    "b",
		`cluster.?labels[?"b"].orValue("")`:      "b",
		`has(cluster.labels.a)`:                  "a",
		`"d" in cluster.annotations`:             "d",
		`object.data[cluster.labels.a]`:          "a",
		`cluster.labels[object.metadata.name]`:   "ab",
		`cluster.labels["a" + ""]`:               "ab",
		`cluster.labels in [{"a": "1"}]`:         "ab",
		`has(cluster.labels)`:                    "ab",
		`size(cluster.annotations)`:              "cd",
		`cluster.labels.exists(key, key == "a")`: "ab",
		`[1].map(x, cluster.labels.b)`:           "b",
		`cluster.?labels.orValue({}).a`:          "ab",
		`cel.bind(c, cluster, c.labels.a)`:       "abcd",
		`dyn(cluster)[object.metadata.name]`:     "abcd",
		`(true ? cluster : cluster).labels.a`:    "abcd",
		`jmespath("a", cluster.labels)`:          "ab",
	} {
		assert.Equal(t, want, seenBy(t, computing(t, expression)), expression)
	}
}

func TestLabelsAreSeenFromEveryPlaceThatHoldsAnExpression(t *testing.T) {
	spec := templating(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: "(( cluster.labels.a ))"}}`)
	assert.Equal(t, "a", seenBy(t, spec))
	spec.MatchConditions = when(`cluster.annotations.c == ""`).MatchConditions
	assert.Equal(t, "ac", seenBy(t, spec))
	assert.Equal(t, "abc", seenBy(t, spec, exception(t, "x", `cluster.labels.b == ""`)))
}
