package engine_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

func when(condition string) *v1.PolicyExceptionSpec {
	return &v1.PolicyExceptionSpec{MatchConditions: []admissionv1.MatchCondition{{Name: "c", Expression: condition}}}
}

func exception(t *testing.T, name, condition string, values ...string) *engine.Exception {
	t.Helper()
	spec := when(condition)
	spec.AllowedValues = values
	compiled, err := engine.CompileException(name, spec, engine.Limits{Cost: 1000})
	require.NoError(t, err)
	return compiled
}

func TestAFullExceptionStopsThePolicy(t *testing.T) {
	in := new(world).input(team())
	in.Exceptions = []*engine.Exception{exception(t, "other", "false"), exception(t, "ours", `object.metadata.name == "team"`)}
	result, err := evaluateWith(t, computing(t, "object.nope"), engine.Options{}, in)
	require.NoError(t, err)
	assert.Equal(t, engine.Result{ExemptBy: "ours"}, result)
}

func TestPartialAndBrokenExceptionsDoNot(t *testing.T) {
	images, err := engine.CompileException("images", &v1.PolicyExceptionSpec{Images: []string{"redis"}}, engine.Limits{})
	require.NoError(t, err)
	in := new(world).input(team())
	in.Exceptions = []*engine.Exception{
		exception(t, "a", "true", "a"), exception(t, "b", "false", "b"), exception(t, "c", "true", "c"), images,
		exception(t, "broken", "object.nope"), exception(t, "costly", "size(lists.range(5000)) > 0"),
	}
	result, err := evaluateWith(t, computing(t, "exceptions.allowedValues + exceptions.allowedImages"), engine.Options{}, in)
	assert.Equal(t, []any{"a", "c", "redis"}, computed(t, result, err))
	require.Len(t, result.ExceptionErrors, 2)
	require.EqualError(t, result.ExceptionErrors["broken"], "spec.matchConditions[0].expression: line 1, column 7: no such key: nope")
	require.ErrorContains(t, result.ExceptionErrors["costly"], "--max-cel-cost")
}

func TestAnExceptionReadsWithinThePolicysReach(t *testing.T) {
	for _, c := range []struct{ read, namespace, want string }{
		{`resource.get("v1", "configmaps", "ops", "a")`, "", ""},
		{`resource.get("v1", "configmaps", "ops", "a")`, "team", "is out of reach"},
		{`resource.get("v1", "configmaps", "team", "a")`, "team", ""},
		{`resource.get("v1", "configmaps", "a")`, "team", ""},
		{`resource.get("v1", "configmaps", "a")`, "", "and then a namespace"},
		{`hub.get("v1", "configmaps", "team", "a")`, "team", "cannot read the hub"},
	} {
		in := new(world).input(team())
		in.Exceptions = []*engine.Exception{exception(t, "x", c.read+" == null")}
		result, err := evaluateWith(t, specOf(t, ""), engine.Options{Namespace: c.namespace}, in)
		require.NoError(t, err)
		if c.want == "" {
			assert.Equal(t, "x", result.ExemptBy, c)
			continue
		}
		require.ErrorContains(t, result.ExceptionErrors["x"], c.want, c)
		assert.Empty(t, result.Reads, c)
	}
}

func TestAnExceptionsFailedReadFailsTheEvaluation(t *testing.T) {
	down := errors.New("down")
	in := (&world{fail: func(context.Context, engine.Read) error { return down }}).input(team())
	in.Exceptions = []*engine.Exception{exception(t, "x", `resource.get("v1", "configmaps", "a", "b") != null`)}
	_, err := evaluateWith(t, specOf(t, ""), engine.Options{}, in)
	require.ErrorIs(t, err, down)
	assert.ErrorContains(t, err, "exception x: spec.matchConditions[0].expression")
}

func TestCompileExceptionRefuses(t *testing.T) {
	for condition, want := range map[string]string{
		`generator.apply("a", [])`:        "an exception cannot generate",
		`"a" in exceptions.allowedValues`: "an exception cannot read exceptions",
		`has(request.userInfo)`:           "undefined field 'userInfo'",
		`1 +`:                             "spec.matchConditions[0].expression: line 1, column 4: Syntax error",
	} {
		_, err := engine.CompileException("x", when(condition), engine.Limits{})
		assert.ErrorContains(t, err, want)
	}
}
