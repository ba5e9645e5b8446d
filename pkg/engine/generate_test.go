package engine_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

func TestOutputsAreNormalized(t *testing.T) {
	result, err := new(world).evaluate(t, templating(t, `
apiVersion: v1
kind: Secret
metadata:
  name: a
  namespace: team
  uid: made-up
  generation: 3
  creationTimestamp: null
  labels: {keep: me, fleetgen.io/policy: forged, generate.kyverno.io/policy-name: old, unset: (( null ))}
  annotations: {fleetgen.io/owner: forged}
  finalizers: [example.com/keep]
  ownerReferences: [{apiVersion: v1, kind: Namespace, name: team, uid: (( object.metadata.uid ))}]
data: {a: b2xk, b: '(( b"kept" ))'}
stringData: {a: new}
status: {phase: Active}`))
	require.NoError(t, err)
	assert.Equal(t, []engine.Desired{{Resource: resourceOf("v1", "Secret", true), Object: object(`
apiVersion: v1
kind: Secret
metadata:
  name: a
  namespace: team
  labels: {keep: me, unset: ""}
  finalizers: [example.com/keep]
  ownerReferences: [{apiVersion: v1, kind: Namespace, name: team, uid: team-uid}]
data: {a: bmV3, b: a2VwdA==}`)}}, result.Objects)
	assert.True(t, result.Sensitive)
}

func TestNullIsEmptyInAMapOfStringsOrQuantitiesAndIsDroppedElsewhere(t *testing.T) {
	for text, want := range map[string]string{
		`kind: ConfigMap, data: {a: null, b: (( null ))}, immutable: null, binaryData: null`: `kind: ConfigMap, data: {a: "", b: ""}`,
		`kind: Secret, data: {a: null}, stringData: {b: null}`:                               `kind: Secret, data: {a: "", b: ""}`,
		`kind: Service, spec: {selector: {app: null}, type: null}`:                           `kind: Service, spec: {selector: {app: ""}}`,
		`kind: Service, spec: {newer: [{matchLabels: {a: null}, b: null}]}`:                  `kind: Service, spec: {newer: [{matchLabels: {a: ""}}]}`,
		`kind: PersistentVolumeClaim, spec: {resources: {limits: {storage: null}}}`:          `kind: PersistentVolumeClaim, spec: {resources: {limits: {storage: "0"}}}`,
	} {
		const identity = `{apiVersion: v1, metadata: {name: a, namespace: team}, `
		result, err := new(world).evaluate(t, templating(t, identity+text+"}"))
		require.NoError(t, err)
		assert.Equal(t, object(identity+want+"}"), result.Objects[0].Object)
	}
	result, err := new(world).evaluate(t, generating(t, patchOf(`"labels": {"a": null}`, ``)))
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"a": ""}, result.Objects[0].Object.GetLabels())
}

func TestOutputsArePlacedAndOrdered(t *testing.T) {
	result, err := new(world).evaluate(t, generating(t, `generator.Apply("team", [
		{"apiVersion": "example.com/v1", "kind": "Fox", "metadata": {"name": "f"}},
		{"items": [`+configMap(`"b", "namespace": "old", "ownerReferences": [{"uid": "1"}]`)+`, null, `+configMap(`"a"`)+`]},
		{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": "r:1", "namespace": "stray"}},
		{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "foxes.example.com"},
		 "spec": {"group": "example.com", "scope": "Namespaced", "names": {"kind": "Fox", "plural": "foxes"}, "versions": [{"name": "v1"}]}},
		`+configMap(`"a"`)+`,
		{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "n"}}])`))
	require.NoError(t, err)
	require.Equal(t, []string{
		"Namespace /n", "CustomResourceDefinition /foxes.example.com", "Fox team/f", "ConfigMap team/b", "ConfigMap team/a", "ClusterRole /r:1",
	}, namesOf(result))
	assert.Equal(t, "foxes", result.Objects[2].Resource.Resource)
	assert.Empty(t, result.Objects[3].Object.GetOwnerReferences(), "the owner is in another namespace")
	assert.NotEmpty(t, result.WaitsFor)
}

func TestSkipLeavesOutOnlyWhatNeedsTheMissingKind(t *testing.T) {
	spec := generating(t, `generator.apply("team", [{"apiVersion": "example.com/v1", "kind": "Fox", "metadata": {"name": "f"}}, `+configMap(`"a"`)+`])`)
	spec.OnKindMissing = v1.KindMissingSkip
	result, err := new(world).evaluate(t, spec)
	require.NoError(t, err)
	assert.Equal(t, []string{"ConfigMap team/a"}, namesOf(result))
	assert.ErrorIs(t, result.LacksKind, errUnknownKind)
	assert.True(t, result.SkippedKinds.Has("Fox"))
	assert.NoError(t, result.Failed, "all that the trigger wants is known")

	spec.Variables = []v1.Variable{{Name: "foxes", Expression: `resource.list("example.com/v1", "foxes", "team").items`}}
	spec.Generate = []v1.Generation{
		{Expression: `generator.apply("team", variables.foxes)`},
		{Expression: `(size(variables.foxes) > 0 || true) && generator.apply("team", [` + configMap(`"guessed"`) + `])`},
		{Expression: `generator.apply("team", [` + configMap(`"a"`) + `])`},
	}
	result, err = (&world{fail: func(context.Context, engine.Read) error { return errUnknownKind }}).evaluate(t, spec)
	require.NoError(t, err)
	assert.Equal(t, []string{"ConfigMap team/a"}, namesOf(result))
	assert.ErrorIs(t, result.Failed, errUnknownKind)
}

func TestBadOutputs(t *testing.T) {
	for args, want := range map[string]string{
		`"", [` + configMap(`"a"`) + `]`:                         `spec.generate[0].expression: ConfigMap "a": the kind is namespaced, and no namespace is given`,
		`"(( a ))", [` + configMap(`"a"`) + `]`:                  "needs `interpolate: cel`",
		`"A/b", [` + configMap(`"a"`) + `]`:                      `"A/b" is not a valid namespace`,
		`"n", [` + configMap(`"a/b"`) + `]`:                      `"a/b" is not a valid name`,
		`"n", [` + configMap(`""`) + `]`:                         "element 0: metadata.name is missing",
		`"n", [` + configMap(`1`) + `]`:                          "metadata.name must be a string, not a number",
		`"n", [` + configMap(`null, "generateName": "a-"`) + `]`: "metadata.generateName is not supported, because",
		`"n", [` + configMap(`"a", "labels": {"k": true}`) + `]`: `metadata.labels["k"] must be a string, not a bool`,
		`"n", [` + configMap(`"a", "annotations": []`) + `]`:     "metadata.annotations must be a map, not a list",
		`"n", [` + configMap(`"a", "finalizers": "f"`) + `]`:     "metadata.finalizers must be a list of strings",
		`"n", [{"apiVersion": "v1"}]`:                            "kind is missing",
		`"n", [{"items": [1]}]`:                                  "element 0: item 0: want an object, not a number",
		`"n", object`:                                            "want a list of objects, not a map",

		`"n", [{"apiVersion": "v1", "kind": "Fox", "metadata": {"name": "a"}}]`:          `Fox "a": unknown kind Fox`,
		`"n", [` + configMap(`"a"`) + `, ` + configMap(`"a", "labels": {"k": ""}`) + `]`: "already generated it with other content",
	} {
		_, err := new(world).evaluate(t, generating(t, "generator.apply("+args+")"))
		assert.ErrorContains(t, err, want, args)
	}
}

func TestTemplateDocuments(t *testing.T) {
	result, err := new(world).evaluate(t, templating(t, `
(( resource.get("v1", "configmaps", "a", "missing") ))
---
kind: List
metadata: {namespace: outer}
items: [`+configMap(`"a", "namespace": "inner"`)+`]`))
	require.NoError(t, err)
	assert.Equal(t, []string{"ConfigMap outer/a"}, namesOf(result))
	assert.NotEmpty(t, result.WaitsFor)

	for value, want := range map[string]string{
		"a: b\nc: (( object.nope ))":        "line 2, column 13: no such key: nope",
		"a: b\nc: (( optional.none() ))":    "line 2, column 7: an optional is empty; give a default with orValue()",
		"a: b\nc: x(( object ))":            "line 2, column 8: a placeholder within text must give a string, a number or a bool, not a map",
		"(( null ))\n---\nkind: A":          "document 2: apiVersion is missing",
		"metadata: {namespace: (( 1 + 1))}": "document 1: metadata.namespace must be a string, not a number",
	} {
		_, err := new(world).evaluate(t, templating(t, value))
		assert.EqualError(t, err, "spec.generate[0].template.value: "+want)
	}
}

func TestTriggerTextStaysAValue(t *testing.T) {
	const hostile = "x\"\n---\nkind: ClusterRole # (( 1 / 0 )) \\(( '*a {b: c}"
	trigger := settings()
	trigger.Object["data"] = map[string]any{"a": hostile}
	spec := templating(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: b}, value: [(( object.data.a )), <(( object.data.a ))>]}`)
	result, err := evaluateWith(t, spec, engine.Options{}, new(world).input(trigger))
	assert.Equal(t, []any{hostile, "<" + hostile + ">"}, computed(t, result, err))
}

func TestNullThatWouldWidenASelectorOrARuleIsAnError(t *testing.T) {
	const network, role = "apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, ", "apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, "
	evaluate := func(text string, adopt v1.AdoptMode) error {
		spec := templating(t, `{metadata: {name: a, namespace: team, creationTimestamp: null, annotations: }, `+text+"}")
		spec.Adopt, spec.OnKindMissing = adopt, v1.KindMissingSkip
		_, err := new(world).evaluate(t, spec)
		return err
	}
	for text, field := range map[string]string{
		network + `spec: {ingress: [{from: [{namespaceSelector: {matchLabels: (( null ))}}]}]}`: "spec.ingress[0].from[0].namespaceSelector.matchLabels",
		network + `spec: {ingress: [{from: null, ports: [{port: 80}]}]}`:                        "spec.ingress[0].from",
		network + `spec: {ingress: [{form: null}]}`:                                             "spec.ingress[0].form",
		network + `spec: {egress: [null]}`:                                                      "spec.egress[0]",
		network + `spec: {podSelector: {matchLabels: null}, ingress: [{}]}`:                     "spec.podSelector.matchLabels",
		role + `rules: [{verbs: [get], resourceNames: null}]`:                                   "rules[0].resourceNames",
		role + `aggregationRule: {clusterRoleSelectors: [{matchExpressions: null}]}`:            "aggregationRule.clusterRoleSelectors[0].matchExpressions",
	} {
		assert.ErrorContains(t, evaluate(text, ""), field+" is null")
		assert.NoError(t, evaluate(text, v1.AdoptKyverno), text)
	}
	for _, text := range []string{
		network + `spec: {podSelector: {matchLabels: }, ingress: }`,
		network + `spec: {egress: null, ingress: [{from: [{podSelector: {matchLabels: {a: null}, matchExpressions: null}}]}]}`,
		`apiVersion: apps/v1, kind: Deployment, spec: {template: {metadata: {creationTimestamp: null}, spec: {containers: [{resources: {limits: }}]}}}`,
	} {
		assert.NoError(t, evaluate(text, ""), text)
	}
}
