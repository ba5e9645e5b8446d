package install

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"
	"sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// argoHealth runs the manual's health check on an object, as Argo CD would.
func (s *site) argoHealth(t *testing.T, policy *testbed.Object) string {
	manual, err := os.ReadFile(filepath.Join(s.root, "docs/guides/gitops.md"))
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)```yaml\n(# argocd-health.yaml.*?)```").FindSubmatch(manual)
	var settings map[string]map[string]string
	require.NoError(t, yaml.Unmarshal(block[1], &settings))
	state := lua.NewState()
	defer state.Close()
	state.SetGlobal("obj", inLua(state, policy.Object))
	kind := policy.GroupVersionKind()
	check := settings["data"]["resource.customizations.health."+kind.Group+"_"+kind.Kind]
	require.NotEmpty(t, check, kind)
	require.NoError(t, state.DoString(check))
	return state.GetField(state.Get(-1), "status").String()
}

func inLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch v := value.(type) {
	case string:
		return lua.LString(v)
	case int64:
		return lua.LNumber(v)
	case []any:
		for _, element := range v {
			table.Append(inLua(state, element))
		}
	case map[string]any:
		for key, field := range v {
			table.RawSetString(key, inLua(state, field))
		}
	}
	return table
}

func (s *site) healthInArgoCD(t *testing.T) {
	hub := s.cluster.For(t)
	s.applyNotes(t, notes("a", synchronized))
	policy := testbed.Policy("notes")
	assert.Equal(t, "Healthy", s.argoHealth(t, hub.Await(policy, testbed.Ready)))
	assert.Equal(t, "Progressing", s.argoHealth(t, hub.Apply(notes(`" + cluster.labels.none + "`, synchronized))))
	assert.Equal(t, "Degraded", s.argoHealth(t, hub.Await(policy, testbed.NotReady("EvaluationFailed"))))
	hub.Patch(policy, "spec: {suspend: true}")
	assert.Equal(t, "Suspended", s.argoHealth(t, hub.Await(policy, testbed.NotReady("Suspended"))))
	hub.Patch(policy, "spec: {suspend: false}")
}

// healthInKyvernosGroups needs the CRDs of both.
func (s *site) healthInKyvernosGroups(t *testing.T) {
	hub := s.cluster.For(t)
	policy := hub.Await(testbed.Ref{APIVersion: "policies.kyverno.io/v1", Kind: "GeneratingPolicy", Name: "notes"}, testbed.Ready,
		testbed.Has("status: {conditionStatus: {ready: true}}"))
	assert.Equal(t, "Healthy", s.argoHealth(t, policy))
	hub.Patch(testbed.RefOf(policy), "spec: {suspend: true}")
	hub.Await(testbed.RefOf(policy), testbed.Has("status: {conditionStatus: {ready: false}}"))
	hub.Patch(testbed.RefOf(policy), "spec: {suspend: false}")
	hub.Await(testbed.RefOf(policy), testbed.Ready)
	assert.Equal(t, "Healthy", s.argoHealth(t, hub.Verify(testbed.MemberCluster("east"))))

	for document, reason := range map[string]string{
		`{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: idle}, spec: {rules: [{name: r, validate: {deny: {}}}]}}`: v1.ReasonNotRun,
		`{apiVersion: fleetgen.io/v1, kind: PolicyException, metadata: {namespace: NAMESPACE, name: over},
		  spec: {policyRefs: [{kind: GeneratingPolicy, name: none}], expiresAt: "2020-01-01T00:00:00Z"}}`: v1.ReasonExpired,
	} {
		created := hub.Apply(strings.Replace(document, "NAMESPACE", testbed.HubNamespace, 1))
		assert.EqualValues(t, -1, testbed.Field(created, "status", "observedGeneration"), "kstatus waits for the hub")
		assert.Equal(t, "Progressing", s.argoHealth(t, created))
		assert.Equal(t, "Degraded", s.argoHealth(t, hub.Await(testbed.RefOf(created), testbed.Condition(v1.ConditionStalled, "True", reason))))
		hub.Delete(testbed.RefOf(created))
		hub.AwaitGone(testbed.RefOf(created))
	}
}
