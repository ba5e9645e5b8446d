package engine_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/pkg/engine"
)

var configMaps = resourceOf("v1", "ConfigMap", true).GroupVersionResource

func TestReadsAreRecordedAndMadeOnce(t *testing.T) {
	w := &world{
		member: objects(
			`{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: two, labels: {k: v, l: w}}}`,
			`{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: one, labels: {k: v, l: w}}}`,
			`{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: one, labels: {k: v, l: w}}}`,
			`{apiVersion: v1, kind: ConfigMap, metadata: {name: d, namespace: one}}`),
		hub: objects(`{apiVersion: v1, kind: ConfigMap, metadata: {name: h, namespace: one}}`),
	}
	result, err := w.evaluate(t, computing(t, `[
		resource.List("v1", "configmaps", "", {"l": "w", "k": "v"}).items.map(o, o.metadata.name).join(),
		resource.get("v1", "configmaps", "one", "h"),
		resource.Get(resource.toGVR("v1", "ConfigMap"), "one", "h"),
		hub.get("v1", "configmaps/status", "one", "h").metadata.name,
		size(hub.list("v1", "configmaps", "two").items.orValue([]))]`))

	assert.Equal(t, []any{"bca", nil, nil, "h", int64(0)}, computed(t, result, err))
	missing := engine.Read{Resource: configMaps, Namespace: "one", Name: "h"}
	assert.Equal(t, []engine.Read{
		{Resource: configMaps, Selector: "k=v,l=w"},
		missing,
		{Hub: true, Resource: configMaps, Namespace: "one", Name: "h", Subresource: "status"},
		{Hub: true, Resource: configMaps, Namespace: "two"},
	}, result.Reads)
	assert.Equal(t, []engine.Read{missing}, result.Missing)
	assert.Equal(t, 4, w.reads)
	assert.Empty(t, result.WaitsFor)
	assert.False(t, result.Sensitive)
}

func TestArgumentsCannotAlterAPathOrSelector(t *testing.T) {
	for expression, want := range map[string]string{
		`resource.get("v1", "configmaps", "a", "../secrets/b")`:   "is not a valid name",
		`resource.get("v1", "configmaps", "a", "..")`:             "is not a valid name",
		`resource.get("v1", "configmaps", "a", "b%2f")`:           "is not a valid name",
		`resource.get("v1", "configmaps", "a/secrets", "b")`:      "is not a valid namespace",
		`resource.get("../v1", "configmaps", "a", "b")`:           "is not an apiVersion",
		`resource.get("", "configmaps", "a", "b")`:                "is not an apiVersion",
		`resource.get("v1", "ConfigMap", "a", "b")`:               "is not the plural of a kind",
		`resource.get("v1", "services/proxy", "a", "b")`:          "only the subresources status and scale",
		`resource.list("v1", "pods/status", "a")`:                 "a subresource cannot be listed",
		`resource.list("v1", "configmaps", "a", {"k": "v,l!=w"})`: "is not a valid label",
		`resource.list("v1", "configmaps", "a", {"k": 1})`:        "labels must be a map of strings",
	} {
		w := &world{}
		_, err := w.evaluate(t, computing(t, expression))
		require.ErrorContains(t, err, want, expression)
		assert.Zero(t, w.reads, expression)
	}
}

func TestFailuresAreNeverAbsorbed(t *testing.T) {
	down := errors.New("down")
	const get = `resource.get('v1', 'configmaps', 'a', 'b') == null`
	for name, c := range map[string]struct {
		spec string
		want error
	}{
		"or":        {`generate: [{expression: "` + get + ` || true"}]`, down},
		"exists":    {`generate: [{expression: "[1, 2].exists(i, i == 2 || ` + get + `)"}]`, down},
		"variable":  {`{variables: [{name: a, expression: "` + get + `"}], generate: [{expression: "variables.a && false"}]}`, down},
		"condition": {`matchConditions: [{name: a, expression: "` + get + `"}, {name: b, expression: "false"}]`, down},
		"audit":     {`auditAnnotations: [{key: a, valueExpression: "string(` + get + ` || true)"}]`, down},
		"namespace": {`generate: [{expression: "namespaceObject == null || true"}]`, down},
		"seed":      {`generate: [{expression: "random() == '' || true"}]`, down},
		"kind":      {`generate: [{expression: "resource.toGVR('v1', 'A') == resource.toGVR('v1', 'B') || true"}]`, errUnknownKind},
	} {
		t.Run(name, func(t *testing.T) {
			in := (&world{fail: func(context.Context, engine.Read) error { return down }}).input(settings())
			in.Seed = func(context.Context) ([]byte, error) { return nil, down }
			_, err := evaluateWith(t, specOf(t, c.spec), engine.Options{}, in)
			require.ErrorIs(t, err, c.want)
			assert.ErrorContains(t, err, "spec.")
		})
	}
}

func TestAListWhoseKindCannotBeFoundFails(t *testing.T) {
	spec := specOf(t, `generate: [{expression: "size(resource.list('example.com/v1', 'widgets', 'a').items) == 0 || true"}]`)
	_, err := evaluateWith(t, spec, engine.Options{}, (&world{}).input(settings()))
	require.ErrorIs(t, err, errUnknownKind)
}

func TestAFailedEvaluationKeepsItsReadsAndNoObjects(t *testing.T) {
	result, err := new(world).evaluate(t, generating(t, `generator.apply("team", [`+configMap(`"a"`)+`, resource.get("v1", "configmaps", "a", "b")]) &&
		(generator.apply("team", [{}]) || true)`))
	require.ErrorContains(t, err, "line 2, column 19: generator.apply: element 0: apiVersion is missing")
	read := []engine.Read{{Resource: configMaps, Namespace: "a", Name: "b"}}
	assert.Equal(t, engine.Result{Reads: read, Missing: read, Lacks: []string{"configmaps a/b"}}, result)
}

func TestANamespacedPolicyStaysInItsNamespace(t *testing.T) {
	w, own := &world{}, engine.Options{Namespace: "team"}
	result, err := evaluateWith(t, generating(t, `generator.apply([`+configMap(`"a"`)+`, resource.get("v1", "configmaps", "x")]) &&
		generator.apply("team", [`+configMap(`"b"`)+`, resource.list("v1", "configmaps", {"k": "v"})])`), own, w.input(team()))
	require.NoError(t, err)
	assert.Equal(t, []string{"ConfigMap team/a", "ConfigMap team/b"}, namesOf(result))
	assert.Equal(t, []engine.Read{{Resource: configMaps, Namespace: "team", Name: "x"}, {Resource: configMaps, Namespace: "team", Selector: "k=v"}}, result.Reads)

	result, err = evaluateWith(t, templating(t, configMap(`"a"`)), own, w.input(team()))
	require.NoError(t, err)
	assert.Equal(t, []string{"ConfigMap team/a"}, namesOf(result))

	for _, expression := range []string{`generator.apply("ops", [` + configMap(`"a"`) + `])`, `resource.list("v1", "secrets", dyn("ops")) == null`} {
		_, err = evaluateWith(t, generating(t, expression), own, w.input(team()))
		require.ErrorContains(t, err, `namespace "ops" is out of reach`)
	}
	_, err = evaluateWith(t, templating(t, configMap(`"a", "namespace": "ops"`)), own, w.input(team()))
	require.ErrorContains(t, err, `namespace "ops" is out of reach`)
	_, err = evaluateWith(t, templating(t, `{apiVersion: v1, kind: Namespace, metadata: {name: team}}`), own, w.input(team()))
	require.ErrorContains(t, err, "cannot generate a cluster-scoped kind")
}
