package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

func patchOf(metadata, fields string) string {
	return `generator.patch("team", [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", ` + metadata + `}, ` + fields + `}])`
}

func TestPatchesOfOneObjectBecomeOne(t *testing.T) {
	result, err := new(world).evaluate(t, generating(t, patchOf(`"finalizers": ["a/x"]`, `"data": {"x": "1"}`)+"&&"+patchOf(`"finalizers": ["a/z"]`, `"data": {"z": "2"}`)))
	require.NoError(t, err)
	require.Len(t, result.Objects, 1)
	assert.Equal(t, object(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: team, finalizers: [a/x, a/z]}, data: {x: "1", z: "2"}}`), result.Objects[0].Object)

	spec := templating(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: team, finalizers: [a/x, a/z]}, data: {x: "1", z: "2"}}`)
	spec.Generate[0].Patch = true
	fromTemplate, err := new(world).evaluate(t, spec)
	require.NoError(t, err)
	assert.Equal(t, result.Objects, fromTemplate.Objects)
	assert.NotZero(t, result.Objects[0].Patch)
}

func TestPatchThatCouldNotDoWhatItSaysIsRefused(t *testing.T) {
	for want, expression := range map[string]string{
		"status cannot be patched":   patchOf(``, `"status": {"a": "b"}`),
		"the hub's own marks":        patchOf(`"annotations": {"fleetgen.io/owner": "x"}`, ``),
		"managed-by":                 patchOf(`"labels": {"app.kubernetes.io/managed-by": "fleetgen"}`, ``),
		"generateName":               patchOf(`"generateName": "x"`, ``),
		"no null":                    patchOf(``, `"data": null`),
		"at most 1000 fields":        patchOf(``, `"list": lists.range(1000)`),
		"whole object that was":      `generator.patch("", [object])`,
		"another value":              patchOf(``, `"data": {"a": "1"}`) + "&&" + patchOf(``, `"data": {"a": "2"}`),
		"both generates and patches": patchOf(``, ``) + `&& generator.apply("team", [` + configMap(`"a"`) + `])`,
	} {
		_, err := new(world).evaluate(t, generating(t, expression))
		assert.ErrorContains(t, err, want)
	}
}

func TestMisplacedSettingsDoNotCompile(t *testing.T) {
	spec := generating(t, "true")
	spec.TriggerSource = v1.TriggerSourceHub
	_, err := engine.Compile(spec, engine.Options{Namespace: "team"})
	require.ErrorContains(t, err, "cannot read the hub")
	spec.Generate[0].Patch = true
	_, err = engine.Compile(spec, engine.Options{})
	require.ErrorContains(t, err, "call generator.patch")
	spec.MatchConstraints, spec.OncePerCluster = nil, true
	_, err = engine.Compile(spec, engine.Options{})
	require.ErrorContains(t, err, "oncePerCluster")
}
