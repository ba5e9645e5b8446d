// Package install tests the product as a user meets it: Helm installs the chart, the hub runs with the rendered
// arguments and only the chart's rights, and the commands do the rest.
package install

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// site is a hub cluster and two members, which a kubeconfig has as the contexts hub, east and west.
type site struct {
	root, kubeconfig string
	cluster          *testbed.Cluster
	east, west       *testbed.Cluster
	hub              *testbed.Hub
	values           []string
	// chart is what Helm is given. pull, if set, returns the program of the image that the chart names.
	chart []string
	pull  func(image string) string
}

func TestInstallUseUpgradeAndUninstall(t *testing.T) {
	testbed.NeedControllerManager(t)
	s := newSite(t)
	for _, step := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"install", s.install},
		{"join", s.join},
		{"main job", s.mainJob},
		{"webhook", s.webhook},
		{"check", s.check},
		{"status", s.status},
		{"health in Argo CD", s.healthInArgoCD},
		{"explain", s.explain},
		{"diff", s.diff},
		{"suspend and resume", s.suspend},
		{"approve", s.approve},
		{"stage a source", s.stageSource},
		{"metrics", s.metrics},
		{"leave", s.leave},
		{"join in other ways", s.rejoin},
		{"upgrade and uninstall", s.upgradeAndUninstall},
	} {
		if !t.Run(step.name, step.run) && slices.Contains([]string{"install", "join", "main job"}, step.name) {
			break
		}
	}
}

func newSite(t *testing.T) *site {
	root, err := testbed.Root()
	require.NoError(t, err)
	clusters, err := testbed.StartClusters(t.Context(), 3, testbed.ClusterOptions{ControllerManager: true, AdmissionPolicies: true})
	require.NoError(t, err)
	s := &site{chart: []string{"charts/fleetgen"}, root: root, kubeconfig: filepath.Join(t.TempDir(), "config"), cluster: clusters[0], east: clusters[1], west: clusters[2]}
	config := clientcmdapi.NewConfig()
	for i, name := range []string{"hub", "east", "west"} {
		t.Cleanup(clusters[i].Stop)
		config.Clusters[name] = &clientcmdapi.Cluster{Server: clusters[i].URL, CertificateAuthorityData: clusters[i].CA}
		config.AuthInfos[name] = &clientcmdapi.AuthInfo{Token: clusters[i].Token(testbed.AdminUser)}
		config.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	}
	config.CurrentContext = "hub"
	require.NoError(t, clientcmd.WriteToFile(*config, s.kubeconfig))
	t.Cleanup(func() {
		if s.hub != nil {
			if t.Failed() {
				t.Log(s.hub.Log())
			}
			require.NoError(t, s.hub.Close())
		}
	})
	return s
}

// exits runs a program, requires its exit code, and returns what it printed.
func (s *site) exits(t *testing.T, code int, stdin, program string, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Env = s.root, append(os.Environ(), "KUBECONFIG="+s.kubeconfig)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &out, &out
	if err := command.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err, "`make test` installs the programs")
	}
	require.Equal(t, code, command.ProcessState.ExitCode(), "%s\n%s", command, &out)
	return out.String()
}

func (s *site) command(t *testing.T, code int, stdin, line string) string {
	t.Helper()
	binary, err := testbed.HubBinary()
	require.NoError(t, err)
	out := s.exits(t, code, stdin, binary, strings.Fields(line)...)
	require.NotContains(t, out, "\x1b[", "colour is for terminals")
	return out
}

func (s *site) file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (s *site) helm(t *testing.T, args ...string) string {
	t.Helper()
	return s.exits(t, 0, "", filepath.Join(s.root, "bin", "helm"), append(args, "--namespace", testbed.HubNamespace)...)
}

func (s *site) install(t *testing.T) {
	addresses := make([]string, 3)
	for i := range addresses {
		var err error
		addresses[i], err = testbed.FreeAddress()
		require.NoError(t, err)
	}
	s.values = []string{
		"--set", "webhook.failurePolicy=Fail,webhook.url=https://" + addresses[0] + "/validate",
		"--set", fmt.Sprintf("extraArgs={--webhook-bind-address=%s,--metrics-bind-address=%s,--health-probe-bind-address=%s}", addresses[0], addresses[1], addresses[2]),
	}
	s.cluster.For(t).Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: fleetgen-system, labels: {pod-security.kubernetes.io/warn: restricted}}}`)
	require.NotContains(t, s.helm(t, slices.Concat([]string{"install", "fleetgen"}, s.chart, s.values)...), "PodSecurity")

	token, err := s.cluster.ServiceAccountToken(t.Context(), testbed.HubNamespace, "fleetgen-controller")
	require.NoError(t, err)
	s.hub, err = testbed.NewHub(s.cluster.Kubeconfig(token))
	require.NoError(t, err)
	s.hub.MetricsAddress = addresses[1]
	s.startHub(t)
	testbed.Eventually(t, func() error { return fetch(t.Context(), "http://"+addresses[2]+"/readyz") })
}

// startHub stands in for the kubelet.
func (s *site) startHub(t *testing.T) {
	var deployment appsv1.Deployment
	require.NoError(t, s.cluster.Client.Get(t.Context(), client.ObjectKey{Namespace: testbed.HubNamespace, Name: "fleetgen"}, &deployment))
	args := deployment.Spec.Template.Spec.Containers[0].Args
	require.Equal(t, "run", args[0])
	if s.pull != nil {
		s.hub.Program = s.pull(deployment.Spec.Template.Spec.Containers[0].Image)
	}
	s.hub.Flags = append([]string{"--leader-elect=true"}, args[1:]...) // the testbed turns off what is the default
	testbed.Eventually(t, func() error {
		_, err := s.cluster.Client.RESTMapper().KindFor(assignments)
		return err
	})
	require.NoError(t, s.hub.Start())
}

// useWhatTheUpgradeAdded tries the chart's rights for legacy rules and for hub triggers, with policies that generate nothing.
func (s *site) useWhatTheUpgradeAdded(t *testing.T) {
	const legacy = `{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: old}, spec: {rules: [{name: r,
		match: {resources: {kinds: [Namespace], names: [none]}}, generate: {apiVersion: v1, kind: ConfigMap, name: NAME, namespace: default}}]}}`
	hub := s.cluster.For(t)
	testbed.Eventually(t, func() error { return s.cluster.Apply(t.Context(), strings.Replace(legacy, "NAME", "a", 1)) })
	old := testbed.Ref{APIVersion: "kyverno.io/v1", Kind: "ClusterPolicy", Name: "old"}
	hub.Await(old, testbed.Ready)
	require.ErrorContains(t, s.cluster.Apply(t.Context(), strings.Replace(legacy, "NAME", `"{{ nowhere }}"`, 1)), "names no variable")
	hub.Delete(old)
	hub.AwaitGone(old)

	hub.Apply(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: none}`)
	hub.Await(testbed.RefOf(hub.Apply(`{apiVersion: fleetgen.io/v1, kind: GeneratingPolicy, metadata: {name: classes}, spec: {triggerSource: Hub,
		evaluation: {generateExisting: {enabled: true}}, generate: [{expression: "true"}],
		matchConstraints: {resourceRules: [{apiGroups: [storage.k8s.io], apiVersions: [v1], resources: [storageclasses], operations: [CREATE]}]}}}`)),
		testbed.Ready)
}

func (s *site) upgradeAndUninstall(t *testing.T) {
	east := s.east.For(t)
	before := east.Verify(pullSecret)
	writes := len(east.Requests().Writes())

	// The server is registered, and never started. All that follows must work all the same.
	address, err := testbed.FreeAddress()
	require.NoError(t, err)
	s.values = append(s.values, "--set", "server.enabled=true,server.externalName=localhost,server.port="+strings.TrimPrefix(address, "127.0.0.1:"))
	s.helm(t, append([]string{"upgrade", "fleetgen", "charts/fleetgen", "--set", "cacheSize=64Mi,crds.kyverno=true,crds.legacy=true,sourceKinds={storageclasses.storage.k8s.io},metrics.dashboard.enabled=true"}, s.values...)...)
	require.NoError(t, s.hub.Stop())
	s.startHub(t)
	require.Contains(t, s.hub.Flags, "--cache-size=64Mi")
	testbed.Eventually(t, func() error {
		return s.cluster.Apply(t.Context(), strings.Replace(notes("first", ""), "fleetgen.io/v1", "policies.kyverno.io/v1beta1", 1)+"  clusterSelector: {matchLabels: {no: such}}\n")
	})
	s.useWhatTheUpgradeAdded(t)
	s.healthInKyvernosGroups(t)
	s.command(t, 0, "", "status --check")
	require.Len(t, east.Requests().Writes(), writes)
	require.Empty(t, s.cluster.For(t).Requests().Where(func(r testbed.Request) bool { return r.Code == 403 }), "the chart's rights suffice")

	require.Contains(t, s.command(t, 1, "", "check"), "deletes no namespace of this cluster")
	registration := testbed.Ref{APIVersion: "apiregistration.k8s.io/v1", Kind: "APIService", Name: "v1.ask.fleetgen.io"}
	s.cluster.For(t).Verify(registration)

	s.helm(t, "uninstall", "fleetgen")
	s.cluster.For(t).AwaitGone(registration)
	s.hub.Kill()
	east.Verify(pullSecret, testbed.Unchanged(before))
	require.Len(t, east.Requests().Writes(), writes)
	s.cluster.For(t).Verify(testbed.Policy("pull-secret"))
	s.cluster.For(t).Verify(testbed.Secret(testbed.SourceNamespace, "regcred"))
}
