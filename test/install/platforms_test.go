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

	"github.com/fleetgen/fleetgen/test/testbed"
)

func offline(t *testing.T) *site {
	root, err := testbed.Root()
	require.NoError(t, err)
	return &site{root: root}
}

func TestChartFitsEachPlatform(t *testing.T) {
	s := offline(t)
	render := func(args ...string) string {
		return s.helm(t, append([]string{"template", "fleetgen", "charts/fleetgen", "--kube-version=1.34.0", "-s", "templates/deployment.yaml"}, args...)...)
	}
	plugin := "--set=loginPlugins[0].name=a,loginPlugins[0].image=a,loginPlugins[0].path=/a"
	assert.NotContains(t, render(), "runAsUser")
	assert.NotContains(t, render(plugin, "--api-versions=security.openshift.io/v1"), "runAsUser")
	assert.Contains(t, render(plugin), "runAsUser", "a plugin's image may be root's")

	assert.Contains(t, render(), "--webhook-bind-address=:9443")
	assert.Contains(t, render("--kube-version=v1.34.1-gke.1000"), "--webhook-bind-address=:10250")
	assert.Contains(t, render("--kube-version=v1.34.1-gke.1000", "--set=webhook.port=8443"), "containerPort: 8443")

	for limit, want := range map[string]string{"1Gi": "966367641", "1.5G": "1350000000", "2000000000": "1800000000"} {
		assert.Contains(t, render("--set=resources.limits.memory="+limit), `GOMEMLIMIT, value: "`+want+`"`)
	}
	logins := render("--set=cloudLogin.eksServers={*.eks.amazonaws.com},cloudLogin.eksRoles={a,b},discovery.clusterProfileNamespaces={fleet}," +
		"discovery.clusterProfileProviders[0].name=p")
	for _, want := range []string{"--eks-servers=*.eks.amazonaws.com", "--eks-roles=a,b", "--discover-cluster-profiles=fleet", `{"providers":[{"name":"p"}]}`} {
		assert.Contains(t, logins, want)
	}
	assert.NotContains(t, logins, "--gke-servers")
}

func TestHelm3RollsBack(t *testing.T) {
	helm, s := testbed.NeedTool(t, "helm3"), offline(t)
	cluster := testbed.NewCluster(t, testbed.ClusterOptions{})
	s.kubeconfig = cluster.KubeconfigFile()
	cluster.For(t).Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: theirs}}`)
	values := "--set=sources.namespaces={ours,theirs},webhook.enabled=false,crds.install=false"
	for _, command := range []string{"install fleetgen charts/fleetgen " + values, "upgrade fleetgen charts/fleetgen " + values, "rollback fleetgen 1", "rollback fleetgen 2"} {
		s.exits(t, 0, "", helm, strings.Fields(command)...)
	}
	cluster.For(t).Verify(testbed.Namespace("theirs"), testbed.Has("metadata: {annotations: null}"))
}

func TestEachAlertFiresWhenItShould(t *testing.T) {
	s := offline(t)
	s.exits(t, 0, "", testbed.NeedTool(t, "promtool"), "test", "rules", "test/install/testdata/alerts.yaml")
	rules, rulesErr := os.ReadFile(filepath.Join(s.root, "charts/fleetgen/files/alerts.yaml"))
	tests, err := os.ReadFile("testdata/alerts.yaml")
	require.NoError(t, err)
	require.NoError(t, rulesErr)
	for _, alert := range regexp.MustCompile(`alert: (\w+)`).FindAllStringSubmatch(string(rules), -1) {
		assert.Contains(t, string(tests), `alertname="`+alert[1]+`"`)
	}
}

// argoHealth runs the manual's health check on a policy, as Argo CD would.
func (s *site) argoHealth(t *testing.T, policy *testbed.Object) string {
	manual, err := os.ReadFile(filepath.Join(s.root, "docs/guides/gitops.md"))
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)```yaml\n(# argocd-health.yaml.*?)```").FindSubmatch(manual)
	var settings map[string]map[string]string
	require.NoError(t, yaml.Unmarshal(block[1], &settings))
	state := lua.NewState()
	defer state.Close()
	state.SetGlobal("obj", inLua(state, policy.Object))
	require.NoError(t, state.DoString(settings["data"]["resource.customizations.health.fleetgen.io_GeneratingPolicy"]))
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

func TestCISaysWhatTheMachineLacks(t *testing.T) {
	s, path := offline(t), t.TempDir()
	for _, program := range []string{"bash", "dirname"} {
		require.NoError(t, os.Symlink(testbed.NeedTool(t, program), filepath.Join(path, program)))
	}
	out := s.exits(t, 1, "", "env", "PATH="+path, "CC=", ".ci/run")
	assert.Contains(t, out, "Missing gcc: the race detector")
	assert.Contains(t, out, "Missing micromamba")
}
