package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/pkg/engine"
)

func TestJMESPathRunsOnAnyValue(t *testing.T) {
	for _, holds := range []string{
		`jmespath("metadata.labels.tier", object) == "gold"`,
		`jmespath("labels.env", cluster) == "prod"`,
		`type(jmespath("divide(a, b)", {"a": 6, "b": 2.0})) == int`,
		`jmespath("[9]", [1]) == null`,
		`jmespath("a.\"{{0}}\"", {"a": {"x\" || b": 1}, "b": 2}, ["x\" || b"]) == 1`,
		`jmespath("to_upper('{{0}}')", {}, ["a') || x"]) == "A') || X"`,
		`jmespath("random('[a-z]{8}')", {}).size() == 8`,
		`legacy.orDefault(jmespath("missing", {}), 1) == 1`,
		`legacy.elements(null) == [] && legacy.elements("a") == ["a"]`,
		`legacy.label({"n": 3, "s": "x"}) == {"n": "3", "s": "x"}`,
	} {
		result, err := new(world).evaluate(t, generating(t, holds+` ? true : 1 / 0 == 0`))
		require.NoError(t, err, holds)
		assert.Empty(t, result.Skipped)
	}
}

func TestJMESPathPaysForItsWork(t *testing.T) {
	doubling := strings.Repeat("[@, @] | ", 60)
	for name, search := range map[string]string{
		"a shared result":  doubling + "@",
		"text":             strings.Repeat("join('', [@, @]) | ", 60) + "@",
		"a comparison":     doubling + "@ == @",
		"flattening":       strings.Repeat("[@, @][] | ", 60) + "length(@)",
		"a nested mapping": doubling + strings.Repeat("map(&", 50) + "length(@)" + strings.Repeat(", @)", 50),
	} {
		_, err := evaluateWith(t, generating(t, `legacy.orDefault(jmespath("`+search+`", "ab"), 1) == 1`), patient, new(world).input(team()))
		assert.ErrorContains(t, err, "--max-cel-cost", name)
	}
}

func TestAnAttemptThatFailsIsReportedAndStopsNothing(t *testing.T) {
	for _, attempt := range []string{
		`generator.apply("team", [` + configMap(`string(size(name) / size(name)) + name`) + `])`,
		`generator.apply("team", [` + configMap(`name`) + `])`,
		`generator.apply(name, [` + configMap(`"x"`) + `])`,
	} {
		result, err := new(world).evaluate(t, generating(t, `["a", "", "c"].all(name, legacy.attempt(`+attempt+`))`))
		require.NoError(t, err)
		assert.Len(t, result.Objects, 2)
		assert.ErrorContains(t, result.Failed, "spec.generate[0].expression")
	}
}

func TestLegacyErrorsQuoteNoSecret(t *testing.T) {
	w := &world{member: objects(`{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: team}, data: {k: aHVudGVyMg}}`)}
	for _, use := range []string{`jmespath("time_utc(@)", VALUE) == 1`, `jmespath("{{0}}", {}, [VALUE]) == 1`, `legacy.holds(1, VALUE, 1)`, `legacy.required(null, VALUE)`} {
		use = strings.Replace(use, "VALUE", `resource.get("v1", "secrets", "team", "s").data.k`, 1)
		result, err := w.evaluate(t, generating(t, "legacy.attempt("+use+")"))
		require.NoError(t, err)
		require.Error(t, result.Failed, use)
		assert.NotContains(t, result.Failed.Error(), "aHVudGVyMg")
	}
}

func TestAnUnknownRequesterIsNeverTakenForNone(t *testing.T) {
	unknown := errors.New("not stamped")
	for _, expression := range []string{
		`legacy.orDefault(request.userInfo.username, "") == ""`, `legacy.attempt("a" in request.userInfo.groups)`, `request.userInfo.uid == "" || true`,
	} {
		in := new(world).input(team())
		in.Requester = func(context.Context) (engine.User, error) { return engine.User{}, unknown }
		_, err := evaluateWith(t, generating(t, expression), engine.Options{}, in)
		assert.ErrorIs(t, err, unknown, expression)
	}
}
