// Package compat checks that the hub opens what each release stored.
package compat

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/discovery"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/test/testbed"
)

var record = flag.Bool("record", false, "first record a sample for the chart's appVersion, unless it has one")

var stamping = testbed.ClusterOptions{AdmissionPolicies: true}

func TestWhatEachReleaseStoredIsTakenUpAsItIs(t *testing.T) {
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
	stored := load(t, dir+"/member.yaml")
	hasModes := slices.ContainsFunc(stored, func(object *testbed.Object) bool { return testbed.RefOf(object) == dial })
	if hasModes && !testbed.HasAdmissionPolicies() {
		t.Skip("the sample has the requester, which needs Kubernetes 1.34")
	}
	fleet := testbed.NewFleet(t, testbed.FleetOptions{ClusterOptions: stamping, Members: 1, Unregistered: true, Metrics: true, Flags: []string{"--resync-period=1s"}})
	hub, member := fleet.HubCluster.For(t), fleet.Members[0].For(t)
	fleet.Hub.Kill()
	inMember := restore(t, member, stored)
	onHub := restore(t, hub, pointAt(t, fleet.Members[0], load(t, dir+"/hub.yaml")))
	password := member.Verify(testbed.Secret("shop", "password"))
	began := len(hub.Requests())
	require.NoError(t, fleet.Hub.Start())

	awaitIdle(t, fleet)
	verifyOnlyMarksChanged(t, member, inMember)
	verifyOnlyRecordsAdded(t, hub, onHub, hub.Requests()[began:])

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
	if hasModes {
		verifyModes(t, hub, member)
	}
}

// restore puts objects into a cluster, and returns them as its API server then serves them.
func restore(t *testing.T, cluster testbed.Driver, objects []*testbed.Object) (served []*testbed.Object) {
	require.NoError(t, cluster.Cluster.Restore(t.Context(), objects...))
	for _, object := range objects {
		served = append(served, cluster.Verify(testbed.RefOf(object)))
	}
	return served
}

// verifyOnlyMarksChanged allows the hub one write to each downstream, which must change its marks and nothing else.
func verifyOnlyMarksChanged(t *testing.T, member testbed.Driver, stored []*testbed.Object) {
	writes := member.Requests().WriteAttempts()
	for _, before := range stored {
		after := member.Verify(testbed.RefOf(before), testbed.SameAs(before))
		assert.False(t, downstream.Overwrites(before, after), "%s was overwritten", testbed.RefOf(before))
		correction := slices.IndexFunc(writes, func(r testbed.Request) bool { return isFor(r, before) })
		if correction >= 0 && !maps.Equal(before.GetAnnotations(), after.GetAnnotations()) {
			writes = slices.Delete(writes, correction, correction+1)
		}
	}
	assert.Empty(t, writes, "these writes corrected no marks")
}

// verifyOnlyRecordsAdded allows the hub to write status, its settings and new objects, and to add fields to assignments.
func verifyOnlyRecordsAdded(t *testing.T, hub testbed.Driver, stored []*testbed.Object, requests testbed.Requests) {
	assert.Empty(t, requests.WriteAttempts().Where(func(r testbed.Request) bool {
		isStored := slices.ContainsFunc(stored, func(object *testbed.Object) bool { return isFor(r, object) })
		// The copy of the exceptions has the UID of their CRD, which is made anew here.
		return isStored && r.Name != "fleetgen-settings" && r.Name != "fleetgen-exceptions" && r.Resource != "policyassignments" && r.Resource != "memberclusters"
	}))
	assert.Empty(t, requests.Verb("delete", "deletecollection"))
	assert.Empty(t, requests.WriteAttempts().Resource("controllerrevisions"), "the same spec must give the same revision")
	for _, before := range stored {
		if before.GetKind() == "MemberCluster" {
			assert.Equal(t, before.GetLabels(), hub.Verify(testbed.RefOf(before)).GetLabels())
		}
		if before.GetKind() == "PolicyAssignment" || before.GetKind() == "MemberCluster" {
			spec, err := json.Marshal(before.Object["spec"])
			require.NoError(t, err)
			hub.Verify(testbed.RefOf(before), testbed.SameAs(before), testbed.Has("spec: "+string(spec)))
		}
	}
}

// isFor reports whether a request is for the object itself, and not for its status.
func isFor(r testbed.Request, object *testbed.Object) bool {
	resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
	inNamespace := r.Namespace == object.GetNamespace() || r.Resource == "namespaces"
	return r.Resource == resource.Resource && r.Name == object.GetName() && inNamespace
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
