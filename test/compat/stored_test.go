package compat

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/discovery"

	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestWhatEachReleaseStoredIsTakenUpWithoutAWrite(t *testing.T) {
	if *record {
		recordSample(t)
	}
	releases, err := filepath.Glob("testdata/stored/*")
	require.NoError(t, err)
	require.NotEmpty(t, releases)
	for _, dir := range releases {
		t.Run(filepath.Base(dir), func(t *testing.T) { takeUp(t, dir) })
	}
}

func takeUp(t *testing.T, dir string) {
	fleet := testbed.NewFleet(t, testbed.FleetOptions{Members: 1, Unregistered: true, Metrics: true, Flags: []string{"--resync-period=1s"}})
	hub, member := fleet.HubCluster.For(t), fleet.Members[0].For(t)
	fleet.Hub.Kill()
	require.NoError(t, member.Cluster.Restore(t.Context(), load(t, dir+"/member.yaml")...))
	require.NoError(t, hub.Cluster.Restore(t.Context(), pointAt(t, fleet.Members[0], load(t, dir+"/hub.yaml"))...))
	password := member.Verify(testbed.Secret("shop", "password"))
	began := len(hub.Requests())
	require.NoError(t, fleet.Hub.Start())

	awaitIdle(t, fleet)
	assert.Empty(t, member.Requests().WriteAttempts())
	assert.Empty(t, hub.Requests()[began:].WriteAttempts().ButHeartbeats().Where(func(r testbed.Request) bool {
		return r.Name != "fleetgen-settings" && !strings.HasSuffix(r.Resource, "/status") // a later release may count more
	}))

	// Silence would also come of not knowing the objects at all.
	member.Delete(testbed.RefOf(password))
	member.Await(testbed.RefOf(password), testbed.Has("data: {password: "+testbed.Text(password, "data", "password")+"}"))
	hub.Patch(testbed.Secret(testbed.SourceNamespace, "registry"), `data: {token: bmV3}`)
	member.Await(testbed.Secret("shop", "registry"), testbed.Has(`data: {token: bmV3}`))
	member.Patch(testbed.Namespace("mail"), `metadata: {labels: {team: null}}`)
	member.AwaitGone(testbed.Secret("mail", "password"))
	member.AwaitGone(testbed.Secret("mail", "staged"))
	member.Await(testbed.Namespace("mail"), testbed.Has(`metadata: {labels: {patched: null}}`))
	_, err := testbed.RunHub("approve", "renamed", "--yes", "--kubeconfig", hub.Cluster.KubeconfigFile())
	require.NoError(t, err)
	member.AwaitGone(testbed.ConfigMap("shop", "before"))

	member.Verify(testbed.ConfigMap("default", "shared"))
	member.VerifyAbsent(testbed.ConfigMap("shop", "welcome"))
	member.Verify(testbed.ConfigMap("shop", "settings"), testbed.Has(`data: {owner: tenant}`))
	keep(t, "metrics", metricNames(t, fleet.Hub))
}

func load(t *testing.T, path string) []*testbed.Object {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	objects, err := testbed.Decode(string(text))
	require.NoError(t, err)
	return objects
}

// pointAt fills in what belongs to the API server that now stands for the member: its credentials and its version.
func pointAt(t *testing.T, member *testbed.Member, objects []*testbed.Object) []*testbed.Object {
	version, err := discovery.NewDiscoveryClientForConfigOrDie(member.Config(member.Token(testbed.AdminUser))).ServerVersion()
	require.NoError(t, err)
	for _, object := range objects {
		switch testbed.RefOf(object) {
		case testbed.Secret(testbed.HubNamespace, member.Name):
			object.Object["data"] = map[string]any{"kubeconfig": base64.StdEncoding.EncodeToString(member.HubKubeconfig())}
		case testbed.MemberCluster(member.Name):
			object.Object["status"].(map[string]any)["kubernetesVersion"] = version.GitVersion
		}
	}
	return objects
}

// awaitIdle waits until the hub has resynced each kind of downstream a few times, and has nothing queued.
func awaitIdle(t *testing.T, fleet *testbed.Fleet) {
	member := fleet.Members[0].For(t)
	testbed.Eventually(t, func() error {
		for _, resource := range []string{"configmaps", "secrets", "networkpolicies", "priorityclasses"} {
			if len(member.Requests().Verb("list").Resource(resource)) < 4 {
				return fmt.Errorf("%s have not been resynced", resource)
			}
		}
		metrics, err := fleet.Hub.Metrics(t.Context())
		if depth, known := metrics[`fleetgen_queue_depth{member="member-1"}`]; !known || depth > 0 {
			return fmt.Errorf("work is queued (scrape: %v)", err) //nolint:errorlint // it may be nil
		}
		return nil
	})
}

var (
	openLabels = regexp.MustCompile(`\b(member|shard|le|group|policy)="[^"]*"`)
	anyLabel   = regexp.MustCompile(`(\w+)="[^"]*"`)
)

func metricNames(t *testing.T, hub *testbed.Hub) (names []string) {
	metrics, err := hub.Metrics(t.Context())
	require.NoError(t, err)
	for series := range metrics {
		if strings.HasPrefix(series, "fleetgen_policy_status") { // which values occur depends on the moment
			series = anyLabel.ReplaceAllString(series, "$1")
		}
		if strings.HasPrefix(series, "fleetgen_") {
			names = append(names, openLabels.ReplaceAllString(series, "$1"))
		}
	}
	return names
}
