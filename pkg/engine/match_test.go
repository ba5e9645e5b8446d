package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/pkg/engine"
)

func TestOperations(t *testing.T) {
	type ops = engine.Operations
	apps := func(fields string) string { return `{apiGroups: [apps], apiVersions: [v1], ` + fields + `}` }
	all := apps(`resources: ["*/*"], operations: ["*", DELETE]`)
	twoVersions := apps(`resources: [deployments], operations: [CREATE]`) +
		`, {apiGroups: [apps], apiVersions: [v2], resources: [deployments], operations: [UPDATE]}`
	for _, c := range []struct {
		name, rules, more, object string
		want                      ops
	}{
		{"listed", apps(`resources: [deployments], operations: [CREATE, DELETE]`), "", "a", ops{Create: true, Delete: true}},
		{"star is not DELETE", apps(`resources: ["*"], operations: ["*"]`), "", "a", ops{Create: true, Update: true}},
		{"other resource", apps(`resources: [daemonsets], operations: ["*"]`), "", "a", ops{}},
		{"other group", `{apiGroups: [""], apiVersions: [v1], resources: ["*"], operations: ["*"]}`, "", "a", ops{}},
		{"unnamed version", `{apiGroups: [apps], apiVersions: [v2], resources: ["*"], operations: ["*"]}`, "", "a", ops{}},
		{"equivalent versions", twoVersions, "", "a", ops{Create: true, Update: true}},
		{"exact versions", twoVersions, "matchPolicy: Exact", "a", ops{Create: true}},
		{"status", apps(`resources: [deployments/status], operations: [CREATE, UPDATE]`), "", "a", ops{Status: true}},
		{"all subresources", apps(`resources: ["deployments/*"], operations: [UPDATE]`), "", "a", ops{Update: true, Status: true}},
		{"other scope", apps(`resources: ["*"], operations: ["*"], scope: Cluster`), "", "a", ops{}},
		{"named", apps(`resources: ["*"], operations: [CREATE], resourceNames: [a]`), "", "a", ops{Create: true}},
		{"not named", apps(`resources: ["*"], operations: [CREATE], resourceNames: [a]`), "", "b", ops{}},
		{"kind of a named object", apps(`resources: ["*"], operations: [CREATE], resourceNames: [a]`), "", "", ops{Create: true}},
		{"excluded operation", all, "excludeResourceRules: [" + apps(`resources: [deployments], operations: [UPDATE]`) + "]", "a", ops{Create: true, Delete: true, Status: true}},
		{"excluded name", all, "excludeResourceRules: [" + apps(`resources: ["*/*"], operations: ["*"], resourceNames: [a]`) + "]", "a", ops{}},
		{"kind of an excluded name", all, "excludeResourceRules: [" + apps(`resources: ["*/*"], operations: ["*"], resourceNames: [a]`) + "]", "", ops{Create: true, Update: true, Delete: true, Status: true}},
	} {
		t.Run(c.name, func(t *testing.T) {
			policy, err := engine.Compile(specOf(t, "matchConstraints: {resourceRules: ["+c.rules+"], "+c.more+"}"), engine.Options{})
			require.NoError(t, err)
			assert.Equal(t, c.want, policy.Operations(resourceOf("apps/v1", "Deployment", true), c.object))
		})
	}
}

func TestSkippedSaysWhy(t *testing.T) {
	constraints := func(more string) string {
		return `matchConstraints: {resourceRules: [{apiGroups: ["*"], apiVersions: [v1], resources: ["*"], operations: [UPDATE]}], ` + more + `}`
	}
	role := object(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: team}}`)
	w := &world{member: objects(`{apiVersion: v1, kind: Namespace, metadata: {name: team, labels: {tier: gold}}}`)}
	deleted := w.input(settings())
	deleted.Deleted = true
	for _, c := range []struct {
		name, spec, namespace string
		in                    engine.Input
		want                  string
	}{
		{"deletion", constraints(""), "", deleted, "no resource rule matches the object's deletion, or an exclusion does"},
		{"object selector", constraints(`objectSelector: {matchLabels: {a: b}}`), "", w.input(settings()), `the object's labels do not match the objectSelector "a=b"`},
		{"namespace selector", constraints(`namespaceSelector: {matchLabels: {tier: tin}}`), "", w.input(settings()), `the labels of namespace "team" do not match the namespaceSelector "tier=tin"`},
		{"selected namespace", constraints(`namespaceSelector: {matchLabels: {tier: gold}}`), "", w.input(settings()), ""},
		{"a Namespace's own labels", constraints(`namespaceSelector: {matchLabels: {tier: gold}}`), "", new(world).input(team()), ""},
		{"cluster-scoped kinds pass", constraints(`namespaceSelector: {matchLabels: {tier: tin}}`), "", w.input(role), ""},
		{"false outweighs an error", `matchConditions: [{name: broken, expression: object.nope}, {name: opt-in, expression: "false"}]`, "", w.input(team()), `match condition "opt-in" is false`},
		{"own namespace", "", "team", w.input(settings()), ""},
		{"own Namespace", "", "team", w.input(team()), ""},
		{"other namespace", "", "ops", w.input(settings()), `the object is outside the policy's namespace "ops"`},
		{"cluster-scoped from a namespace", "", "team", w.input(role), `the object is outside the policy's namespace "team"`},
		{"once per cluster", "oncePerCluster: true", "team", w.input(nil), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			result, err := evaluateWith(t, specOf(t, c.spec), engine.Options{Namespace: c.namespace}, c.in)
			require.NoError(t, err)
			assert.Equal(t, c.want, result.Skipped)
		})
	}
}

func TestNamespaceIsReadOnlyWhenUsed(t *testing.T) {
	w := &world{member: append(objects(), team())}
	result, err := evaluateWith(t, computing(t, `true ? "unused" : namespaceObject.kind`), engine.Options{}, w.input(settings()))
	assert.Equal(t, "unused", computed(t, result, err))
	assert.Zero(t, w.namespaceReads)

	spec := computing(t, `namespaceObject.metadata.name + namespaceObject.metadata.labels.tier`)
	result, err = evaluateWith(t, spec, engine.Options{}, w.input(settings()))
	assert.Equal(t, "teamgold", computed(t, result, err))
	assert.Equal(t, 1, w.namespaceReads)

	_, err = evaluateWith(t, generating(t, `namespaceObject.kind == "" || true`), engine.Options{}, new(world).input(settings()))
	assert.ErrorContains(t, err, `read the trigger's namespace "team": it does not exist`)
}

func TestRequestFollowsTheRuleAndTheState(t *testing.T) {
	for _, c := range []struct {
		rule    string
		deleted bool
		want    []any
	}{
		{`resources: [configmaps], operations: [UPDATE, CREATE]`, false, []any{"CREATE", "", "ConfigMap", "none"}},
		{`resources: [configmaps], operations: [UPDATE]`, false, []any{"UPDATE", "", "ConfigMap", "none"}},
		{`resources: [configmaps/status], operations: [UPDATE]`, false, []any{"UPDATE", "status", "ConfigMap", "none"}},
		{`resources: [configmaps], operations: [CREATE]`, true, []any{"DELETE", "", "none", "ConfigMap"}},
	} {
		spec := computing(t, `[request.operation, request.subResource, object.?kind.orValue("none"), oldObject.?kind.orValue("none")]`)
		spec.MatchConstraints = specOf(t, `matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], `+c.rule+
			`}, {apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [DELETE]}]}`).MatchConstraints
		in := new(world).input(settings())
		in.Deleted = c.deleted
		result, err := evaluateWith(t, spec, engine.Options{}, in)
		assert.Equal(t, c.want, computed(t, result, err), c.rule)
	}
}
