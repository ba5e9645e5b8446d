package seeing

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fleetgen/fleetgen/internal/cli/ask"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// server is `hub serve` with the chart's arguments and only the chart's rights.
type server struct {
	*testbed.Hub
	address string
}

// installRoles applies the chart's roles for people until the test ends. With a server it also starts that.
func installRoles(t *testing.T, withServer bool) (s server) {
	root, err := testbed.Root()
	require.NoError(t, err)
	s.address, err = testbed.FreeAddress()
	require.NoError(t, err)
	args := []string{"template", "fleetgen", filepath.Join(root, "charts", "fleetgen"), "--kube-version=1.34.0", "-n", testbed.HubNamespace, "-s", "templates/people.yaml"}
	if withServer {
		args = append(args, "-s", "templates/server.yaml", "--set", "sourceKinds={priorityclasses.scheduling.k8s.io},"+
			"server.enabled=true,server.externalName=localhost,server.port="+strings.TrimPrefix(s.address, "127.0.0.1:"))
	}
	rendered, err := exec.CommandContext(t.Context(), filepath.Join(root, "bin", "helm"), args...).CombinedOutput()
	require.NoError(t, err, "%s", rendered)
	objects, err := testbed.Decode(string(rendered))
	require.NoError(t, err)
	var deployment appsv1.Deployment
	for _, object := range objects {
		require.NoError(t, fleet.HubCluster.ApplyObjects(t.Context(), object))
		t.Cleanup(func() { require.NoError(t, fleet.HubCluster.Remove(context.Background(), testbed.RefOf(object))) })
		if object.GetKind() == "Deployment" {
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &deployment))
		}
	}
	if !withServer {
		return s
	}
	pod := deployment.Spec.Template.Spec
	token, err := fleet.HubCluster.ServiceAccountToken(t.Context(), testbed.HubNamespace, pod.ServiceAccountName)
	require.NoError(t, err)
	require.Equal(t, "serve", pod.Containers[0].Args[0])
	s.Hub, err = testbed.NewHub(fleet.HubCluster.Kubeconfig(token), slices.Concat(pod.Containers[0].Args[1:], []string{"--bind-address=" + s.address})...)
	require.NoError(t, err)
	s.Serves = true
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	s.start(t)
	return s
}

func (s server) start(t *testing.T) {
	require.NoError(t, s.Start())
	testbed.Eventually(t, func() error {
		if err := ask.Probe(t.Context(), fleet.HubCluster.Config(admin().token)); err != nil {
			registration, _ := fleet.HubCluster.Await(t.Context(), testbed.Ref{APIVersion: "apiregistration.k8s.io/v1", Kind: "APIService", Name: "v1.ask.fleetgen.io"})
			return fmt.Errorf("%w\n%v\n%.2000s", err, registration.Object["status"], s.Log())
		}
		return nil
	})
}

// person is an account that has one ClusterRole, and no other right.
type person struct{ token, kubeconfig string }

func personWith(t *testing.T, role string) (p person) {
	apply(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: person-`+role+`},
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: `+role+`}, subjects: [{kind: ServiceAccount, namespace: default, name: `+role+`}]}`)
	token, err := fleet.HubCluster.ServiceAccountToken(t.Context(), "default", role)
	require.NoError(t, err)
	p = person{token, filepath.Join(t.TempDir(), "kubeconfig")}
	require.NoError(t, os.WriteFile(p.kubeconfig, fleet.HubCluster.Kubeconfig(token), 0o600))
	testbed.Eventually(t, func() error { return p.command(t, "status").Run() })
	return p
}

func admin() person {
	return person{fleet.HubCluster.Token(testbed.AdminUser), fleet.HubCluster.KubeconfigFile()}
}

func (p person) command(t *testing.T, line string) *exec.Cmd {
	binary, err := testbed.HubBinary()
	require.NoError(t, err)
	return exec.CommandContext(t.Context(), binary, append(strings.Fields(line), "--kubeconfig", p.kubeconfig)...)
}

// runs requires a command's exit code, and returns its standard output and then its standard error.
func (p person) runs(t *testing.T, code int, line string, stdin ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := p.command(t, line)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(strings.Join(stdin, "\n---\n")), &stdout, &stderr
	_ = command.Run()
	require.Equal(t, code, command.ProcessState.ExitCode(), "%s\n%s\n%s%s", line, stdin, &stdout, &stderr)
	return stdout.String() + stderr.String()
}

func TestWithoutAServerARefusalSaysHowToTurnItOn(t *testing.T) {
	installRoles(t, false)
	viewer := personWith(t, "fleetgen-viewer")
	require.Contains(t, viewer.runs(t, 0, "status -o yaml"), "state: Running")
	require.Contains(t, viewer.runs(t, 0, "rollout history pod-quota"), "current")
	require.Contains(t, viewer.runs(t, 1, "inventory"), "server.enabled")
	require.Contains(t, viewer.runs(t, 2, "diff --delete pod-quota"), "server.enabled")
	require.Contains(t, admin().runs(t, 1, "inventory --via server"), "server.enabled")
}

func TestAGroupThatMayNotBeListedIsPassedOver(t *testing.T) {
	for name, further := range map[string]string{"no-crds": "", "crds": `{apiGroups: [apiextensions.k8s.io], resources: ["*"], verbs: [get]}`} {
		apply(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: `+name+`},
			rules: [{apiGroups: [fleetgen.io], resources: ["*"], verbs: [list]}, `+further+`]}`)
		printed := personWith(t, name).runs(t, 0, "status")
		require.Contains(t, printed, "pod-quota")
		require.Contains(t, printed, "Note: ClusterPolicy.kyverno.io is passed over")
	}
}
