package faults

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestAllMissingRightsAreNamedAtOnceAndTheLeastRoleSuffices(t *testing.T) {
	s := begin(t)
	m := s.prepare(east, "east")
	m.Apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: ` + s.id + `},
		rules: [{apiGroups: [""], resources: [namespaces, configmaps], verbs: [get, list, watch]}]}`)
	m.useAccount("least", s.id)
	m.register()
	policy := strings.ReplaceAll(`---
{apiVersion: fleetgen.io/v1, kind: GeneratingPolicy, metadata: {name: ID}, spec: {evaluation: {synchronize: {enabled: true}},
  matchConstraints: {objectSelector: {matchLabels: {trigger: ID}}, resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]},
  variables: [{name: sources, expression: 'resource.list("v1", "secrets", "ID-store").items.filter(s, s.type == "Opaque")'}],
  generate: [{expression: 'generator.apply("ID", variables.sources)'},
    {expression: 'generator.patch("ID", [{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "hub", "labels": {"a": "b"}}}])'},
    {template: {value: "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {namespace: ID, name: out},
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}}"}}]}}`, "ID", s.id)
	m.Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: ` + s.id + `-store}}`)
	putSecret(m.Driver, s.id+"-store", "out", "first")
	s.hub.Apply(policy)
	m.put("a", "first")
	s.await(testbed.NotReady(v1.ReasonForbidden, "[secrets], verbs: [get, list, watch, create, update, delete]",
		"[serviceaccounts], verbs: [get, list, watch, update]", "[rolebindings]", `["view"], verbs: [bind]`))

	file := filepath.Join(t.TempDir(), "policy.yaml")
	require.NoError(t, os.WriteFile(file, []byte(policy), 0o600))
	role, err := testbed.RunHub("rbac", "-f", file, "--name", s.id)
	require.NoError(t, err)
	m.Apply(role)
	s.await(testbed.Ready, hasStatus("downstreams: 2, patches: 1"))
	later := m.record()
	clone := testbed.Secret(s.id, "out")
	m.Patch(clone, value(encoded("drifted")))
	m.Await(clone, hasValue(encoded("first")))
	m.Delete(m.trigger("a"))
	m.AwaitGone(clone)
	s.await(testbed.Ready, hasStatus("downstreams: 0, patches: null"))
	assert.Empty(t, later().Where(func(r testbed.Request) bool { return r.Code == 403 }))
}
