package manual

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// onPlayground are the pages that are followed on `make playground`. The other guides start from an empty hub.
var onPlayground = []string{"docs/tutorial.md", "docs/guides/on-call.md"}

func TestTutorialAndDrillOnThePlayground(t *testing.T) {
	t.Parallel()
	term := newTerminal(t)
	startPlayground(t, filepath.Join(term.dir, shellDir))
	for _, page := range onPlayground {
		term.follow(t, page)
	}
}

func startPlayground(t *testing.T, shell string) {
	program := filepath.Join(root(t), "bin", "demo")
	_, err := testbed.Go("build", "-o", program, "./test/demo")
	require.NoError(t, err)
	playground := exec.Command(program, "-playground", "-shell", shell)
	playground.Stderr = os.Stderr
	out, err := playground.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, playground.Start())
	t.Cleanup(func() {
		require.NoError(t, playground.Process.Signal(os.Interrupt))
		require.NoError(t, playground.Wait())
	})
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.Contains(lines.Text(), "source "+shell) {
			return
		}
	}
	require.Fail(t, "the playground ended before it said how to reach it")
}

// The guides run one after another on one fleet, whose members have only the rights that `hub join` and the guides grant.
func TestGuidesFromAnEmptyHub(t *testing.T) {
	t.Parallel()
	testbed.NeedControllerManager(t)
	flags := []string{"--source-kinds=tenants.example.com"} // no kubelet acts on the guide's `helm upgrade`
	fleet := testbed.NewFleet(t, testbed.FleetOptions{
		Members: 3, Unregistered: true, Flags: flags, ClusterOptions: testbed.ClusterOptions{ControllerManager: true},
	})
	members, spare := fleet.Members[:2], fleet.Members[2]
	spare.Name = "new-hub"
	term := newTerminal(t)
	_, err := fleet.WriteShell(filepath.Join(term.dir, shellDir))
	require.NoError(t, err)
	term.env = append(term.env, "CHART=charts/fleetgen", "PATH="+filepath.Dir(testbed.NeedTool(t, "helm"))+":"+os.Getenv("PATH"))
	printed, err := term.run(t.Context(), read(t, "test/manual/testdata/before-guides.sh"))
	require.NoError(t, err, printed)

	followed := slices.Clone(onPlayground)
	follow := func(guide string) {
		page := "docs/guides/" + guide + ".md"
		term.follow(t, page)
		followed = append(followed, page)
	}
	follow("baseline")
	follow("gitops")
	require.Empty(t, members[1].For(t).Requests().Resource("networkpolicies").Verb("delete"), "the rename was not in place")
	follow("pull-secrets")

	const byHand = `metadata: {labels: {tier: gold}, annotations: {owner: finance}}`
	fleet.HubCluster.For(t).Patch(testbed.MemberCluster("member-2"), byHand)
	before := contents(t, members)
	term.installed = func() {
		require.NoError(t, fleet.Hub.Close())
		fleet.Hub, err = testbed.NewHub(spare.Kubeconfig(spare.Token(testbed.HubUser)), flags...)
		require.NoError(t, err)
		require.NoError(t, fleet.Hub.Start())
	}
	follow("upgrade")
	for _, policy := range []string{"quota", "network-baseline", "pod-security", "pull-secret"} {
		spare.For(t).Await(testbed.Policy(policy), testbed.Ready, testbed.Has("status: {readyMembers: 2}"))
	}
	require.Contains(t, before, "regcred")
	require.Equal(t, before, contents(t, members), "the restored hub has changed more than marks")
	spare.For(t).Verify(testbed.MemberCluster("member-2"), testbed.Has(byHand))
	printed, err = term.run(t.Context(), "kubectl apply -f examples/quota.yaml")
	require.NoError(t, err, printed)

	follow("leaving-kyverno")
	follow("tenants")
	require.ElementsMatch(t, glob(t, "docs/tutorial.md", "docs/guides/*.md"), followed)
}

// contents returns the identity and the content of each object of the kinds that the guides write.
func contents(t *testing.T, members []*testbed.Member) string {
	var all strings.Builder
	for _, m := range members {
		listed, err := m.Kubectl("get", "namespaces,secrets,serviceaccounts,quota,networkpolicies", "-A", "-o",
			`jsonpath={range .items[*]}{.metadata.name} {.metadata.uid} {.spec} {.data} {.imagePullSecrets}{"\n"}{end}`)
		require.NoError(t, err)
		all.WriteString(listed)
	}
	return all.String()
}
