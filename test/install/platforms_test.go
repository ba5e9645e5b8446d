package install

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"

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

	assert.Contains(t, render(), "--webhook-bind-address=:10250")
	assert.Equal(t, render(), render("--kube-version=v1.34.1-gke.1000"), "Argo CD does not pass the suffix on")
	assert.Contains(t, render("--set=webhook.port=8443"), "containerPort: 8443")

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
	testbed.Long(t)
	helm, s := testbed.NeedTool(t, "helm3"), offline(t)
	cluster := testbed.NewCluster(t, testbed.ClusterOptions{})
	s.kubeconfig = cluster.KubeconfigFile()
	cluster.For(t).Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: theirs}}`)
	values := "--set=sources.namespaces={ours,theirs},webhook.enabled=false,crds.install=false"
	for _, command := range []string{"install fleetgen charts/fleetgen " + values, "upgrade fleetgen charts/fleetgen " + values, "rollback fleetgen 1", "rollback fleetgen 2"} {
		s.exits(t, 0, "", helm, strings.Fields(command)...)
	}
	cluster.For(t).Verify(testbed.Namespace("theirs"), testbed.Has("metadata: {annotations: null}"))
	cluster.For(t).Verify(testbed.Namespace("ours"))
}

// rendered returns the objects of a kind as Argo CD renders them, with no cluster.
func (s *site) rendered(t *testing.T, kind, values string) []*testbed.Object {
	t.Helper()
	objects, err := testbed.Decode(s.helm(t, "template", "fleetgen", "charts/fleetgen", "--kube-version=1.34.0", "--set=crds.install=false,"+values))
	require.NoError(t, err)
	return slices.DeleteFunc(objects, func(object *testbed.Object) bool { return object.GetKind() != kind })
}

func TestChartWithNoClusterClaimsOnlyItsOwnNamespace(t *testing.T) {
	namespaces := offline(t).rendered(t, "Namespace", "sources.namespaces={theirs,fleetgen-sources,kube-public}")
	require.Len(t, namespaces, 1)
	assert.Equal(t, "fleetgen-sources", namespaces[0].GetName())
}

// TestLoginPluginComesOutOfAnImageWithNothingElse runs each init container's command with a folder for its image.
func TestLoginPluginComesOutOfAnImageWithNothingElse(t *testing.T) {
	s, volume, pluginImage, hubImage := offline(t), t.TempDir(), t.TempDir(), t.TempDir()
	program, err := testbed.HubBinary()
	require.NoError(t, err)
	require.NoError(t, os.Symlink(program, filepath.Join(hubImage, "hub")))
	require.NoError(t, os.Symlink(testbed.NeedTool(t, "echo"), filepath.Join(pluginImage, "plugin")))

	var deployment appsv1.Deployment
	rendered := s.rendered(t, "Deployment", "loginPlugins[0].name=echo,loginPlugins[0].image=scratch,loginPlugins[0].path=/plugin")[0]
	require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(rendered.Object, &deployment))
	for _, container := range deployment.Spec.Template.Spec.InitContainers {
		image := hubImage
		if container.Image == "scratch" {
			image = pluginImage
		}
		words := slices.Clone(container.Command)
		for i, word := range words {
			if inVolume, found := strings.CutPrefix(word, "/plugins/"); found {
				words[i] = filepath.Join(volume, inVolume)
			} else if i == 0 || filepath.IsAbs(word) {
				words[i] = filepath.Join(image, word)
			}
		}
		s.exits(t, 0, "", words[0], words[1:]...)
	}
	assert.Equal(t, "token\n", s.exits(t, 0, "", filepath.Join(volume, "echo"), "token"))
}

func TestLeaseIsRenewedWhileTheHubsOtherWritesAreStuck(t *testing.T) {
	testbed.Long(t)
	const stuckWrites = 100
	s := offline(t)
	cluster := testbed.NewCluster(t, testbed.ClusterOptions{Flags: map[string]string{"max-requests-inflight": "20", "max-mutating-requests-inflight": "10"}})
	s.kubeconfig = cluster.KubeconfigFile()
	s.helm(t, "install", "fleetgen", "charts/fleetgen", "--create-namespace", "--set=webhook.enabled=false,crds.install=false")
	token, err := cluster.ServiceAccountToken(t.Context(), testbed.HubNamespace, "fleetgen-controller")
	require.NoError(t, err)
	hub := kubernetes.NewForConfigOrDie(cluster.Config(token))
	leases := hub.CoordinationV1().Leases(testbed.HubNamespace)
	lease, err := leases.Create(t.Context(), &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: "leader"}}, metav1.CreateOptions{})
	require.NoError(t, err)

	var writing sync.WaitGroup
	var stuck, ended atomic.Int32
	released := make(chan struct{})
	defer writing.Wait()
	defer close(released)
	cluster.For(t).Mutate("default", func(*testbed.Object, bool) { stuck.Add(1); <-released })
	for range stuckWrites {
		writing.Go(func() {
			defer ended.Add(1)
			_, _ = hub.CoreV1().Events("default").Create(t.Context(), &corev1.Event{ObjectMeta: metav1.ObjectMeta{GenerateName: "e"}}, metav1.CreateOptions{})
		})
	}
	testbed.Eventually(t, func() error {
		queues, err := cluster.Kubectl("get", "--raw", "/debug/api_priority_and_fairness/dump_requests")
		if waiting := strings.Count(queues, "workload-low"); err == nil && waiting < stuckWrites {
			return fmt.Errorf("%d writes have arrived", waiting)
		}
		return err
	})
	require.Less(t, stuck.Load(), int32(stuckWrites), "some wait for a seat")
	_, err = leases.Update(t.Context(), lease, metav1.UpdateOptions{})
	require.NoError(t, err)
	assert.Zero(t, ended.Load(), "the renewal waited for no write")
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

func TestCISaysWhatTheMachineLacks(t *testing.T) {
	s, path := offline(t), t.TempDir()
	for _, program := range []string{"bash", "dirname"} {
		require.NoError(t, os.Symlink(testbed.NeedTool(t, program), filepath.Join(path, program)))
	}
	out := s.exits(t, 1, "", "env", "PATH="+path, "CC=", ".ci/run")
	assert.Contains(t, out, "Missing gcc: the race detector")
	assert.Contains(t, out, "Missing micromamba")
}
