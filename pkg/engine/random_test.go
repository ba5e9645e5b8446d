package engine_test

import (
	"context"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

const randomTemplate = `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: b}, value: [&r (( random() )), *r, (( random() ))]}`

// These values are stored in members. If they change, every generated password does.
func TestRandomIsAStoredFormat(t *testing.T) {
	for _, c := range []struct {
		spec *v1.PolicySpec
		want []any
	}{
		{computing(t, `[random(), random.random(), random("[A-F]{4}")]`), []any{"10daljfa", "5ff96h03", "AECA"}},
		{templating(t, randomTemplate), []any{"tyuwwvy4", "tyuwwvy4", "z81diiop"}},
		{generating(t, `generator.apply("a", [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "value": [random()]}])`), []any{"ll8vg375"}},
	} {
		result, err := new(world).evaluate(t, c.spec)
		assert.Equal(t, c.want, computed(t, result, err))
		assert.True(t, result.Random)
	}
}

func TestRandomSurvivesUnrelatedEdits(t *testing.T) {
	for _, spec := range []*v1.PolicySpec{computing(t, "random()"), templating(t, randomTemplate)} {
		result, err := new(world).evaluate(t, spec)
		before := computed(t, result, err)

		spec.Variables = append([]v1.Variable{{Name: "other", Expression: "random()"}}, spec.Variables...)
		spec.Generate = append([]v1.Generation{{Expression: "variables.other != random()"}}, spec.Generate...)
		result, err = new(world).evaluate(t, spec)
		assert.Equal(t, before, computed(t, result, err))
	}
}

func TestTheSeedIsFetchedOnlyForRandom(t *testing.T) {
	calls, in := 0, new(world).input(team())
	in.Seed = func(context.Context) ([]byte, error) {
		calls++
		return []byte("another"), nil
	}
	result, err := evaluateWith(t, computing(t, `true ? "" : random()`), engine.Options{}, in)
	require.NoError(t, err)
	assert.False(t, result.Random)
	assert.Zero(t, calls)

	result, err = evaluateWith(t, computing(t, `[random(), random()]`), engine.Options{}, in)
	assert.NotContains(t, computed(t, result, err), "10daljfa")
	assert.Equal(t, 1, calls)

	in.Seed = nil
	_, err = evaluateWith(t, computing(t, `random()`), engine.Options{}, in)
	assert.ErrorContains(t, err, "there is no seed")
}

func TestDrawsTellWhetherACallHasMoved(t *testing.T) {
	secrets := func(names, pattern string) string {
		return `generator.apply("team", ` + names + `.map(n, {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": n},
			"stringData": {"url": "db://" + random("` + pattern + `")}}))`
	}
	drawsOfB := func(expressions ...string) []engine.Draw {
		spec := specOf(t, "")
		spec.Generate = nil
		for _, expression := range expressions {
			spec.Generate = append(spec.Generate, v1.Generation{Expression: expression})
		}
		result, err := new(world).evaluate(t, spec)
		require.NoError(t, err)
		return slices.Sorted(maps.Keys(result.Objects[slices.Index(namesOf(result), "Secret team/b")].Draws))
	}
	usual := secrets(`["a", "b"]`, "[a-z]{9}")
	before := drawsOfB(usual)
	assert.True(t, engine.Moved(before, drawsOfB("true", usual)), "an entry is added before it")
	assert.True(t, engine.Moved(before, drawsOfB(secrets(`["b"]`, "[a-z]{9}"))), "it would get the password of a")
	assert.False(t, engine.Moved(before, drawsOfB(secrets(`["a", "b", "c"]`, "[a-z]{9}"), "true")), "more follows it")
	assert.False(t, engine.Moved(before, drawsOfB(secrets(`["a", "b"]`, "[a-z]{20}"))), "another pattern is asked for")
}
