package operator_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/fleetgen/fleetgen/internal/legacy/operator"
)

// Each line is a key, an operator, a value for which it holds, and one for which it does not.
const conditions = `
[api-2, Equals, "a?i*", "api"]
["a*", Equals, "a*", "ab"]
[false, Equals, false, "false"]
[7, Equals, "7.0", "seven"]
["7", Equals, "7000m", 7]
["7", NotEquals, "*", "7"]
[2h, Equals, 7200, "121m"]
["0", NotEquals, "0s", "0"]
[{a: [1]}, Equals, {a: [1]}, {a: ["1"]}]
["11", GreaterThan, "2", "11"]
[512Mi, LessThan, 1Gi, 0.5Gi]
[45, LessThanOrEquals, 45s, 44s]
[2.10.1, GreaterThanOrEquals, 2.9.0, v2.9.0]
[2m, DurationGreaterThan, 119, 120]
[30, DurationLessThan, 1m, later]
[db-1, AnyIn, [x, "db-?"], null]
["db-*", AnyIn, [db-1], [web]]
[[1, true], AllIn, ["1", "true"], [1]]
[[], AllNotIn, [a], {}]
[[a, b], AnyNotIn, '["a"]', '["a", "b"]']
[3Gi, AnyIn, 1Gi-3Gi, 1Gi-2Gi]
[[2, 9], AllNotIn, 3-8, 3-9]
[[ab], NotIn, ["a*"], [ab]]
[4, NotIn, 1-5, [4]]
[web-1, AnyIn, '["web-1"]', '["web-*"]']
[web-1, AllNotIn, '["web-*"]', "web-*"]
["web-*", In, '["web-*"]', '["web-1"]']
["web-*", AnyNotIn, web-1, [web-1]]
[[web-1], AnyIn, '["web-*"]', '["db-*"]']
["600", LessThan, 1h, 10s]
["0", LessThanOrEquals, 0s, -1s]
["7200.5", GreaterThan, 2h, 3h]
[1h, GreaterThan, 600, "600"]`

func TestConditions(t *testing.T) {
	for line := range strings.Lines(strings.TrimSpace(conditions)) {
		var c []any
		require.NoError(t, yaml.Unmarshal([]byte(line), &c))
		name := c[1].(string)
		require.True(t, operator.Known(name))
		assert.True(t, operator.Holds(c[0], name, c[2]), line)
		assert.False(t, operator.Holds(c[0], name, c[3]), line)
		assert.False(t, operator.Holds(nil, name, c[2]), "a null key: %s", line)
	}
	assert.False(t, operator.Known("equals"))
}
