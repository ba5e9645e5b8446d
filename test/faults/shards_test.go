package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// status runs `hub status`.
func (s *scenario) status(args ...string) (string, error) {
	return s.try(append([]string{"status"}, args...)...)
}

// awaitFailingCheck returns what `hub status --check` prints once it fails.
func (s *scenario) awaitFailingCheck() string {
	s.t.Helper()
	for deadline := time.Now().Add(testbed.Patience); time.Now().Before(deadline); testbed.NextSecond() { // each try is a process
		out, err := s.status("--check")
		if err != nil {
			return out
		}
	}
	require.Fail(s.t, "`hub status --check` still passes")
	return ""
}

// pin registers the member in a shard.
func (m *member) pin(shard int) {
	m.s.t.Helper()
	require.NoError(m.s.t, m.s.Register(m.s.t.Context(), m.name, m.proxy.Kubeconfig(m.token), map[string]string{v1.LabelShard: fmt.Sprint(shard)}))
}

func TestMembersOfAShardThatIsDownAreNotReady(t *testing.T) {
	testbed.Long(t)
	s := begin(t, "--shards=2")
	served, orphan := s.prepare(east, "east"), s.prepare(west, "west")
	served.pin(0)
	orphan.pin(1)
	s.submit()
	s.await(testbed.NotReady(v1.ReasonMemberNotReady, "member west", "shard 1 has never"), hasStatus("readyMembers: 1"))

	second := s.startHub("--shards=2", "--shard=1")
	s.await(testbed.Ready)
	steady := s.hub.Verify(testbed.MemberCluster("east"))
	s.crash(nothing)
	second.Kill()
	_, err := s.status("--check")
	require.NoError(t, err, "a restart has time to finish")

	assert.Contains(t, s.awaitFailingCheck(), v1.ReasonShardDown)
	orphan.await(testbed.NotReady(v1.ReasonShardDown, "shard 1 has left no heartbeat"))
	s.await(testbed.NotReady(v1.ReasonMemberNotReady, "member west"))
	s.hub.Verify(testbed.RefOf(steady), testbed.Unchanged(steady))

	// The Lease of a shard that is no longer wanted stays, and means nothing.
	s.crash(func() { s.Hub.Flags = append(s.Hub.Flags, "--shards=1") })
	s.await(testbed.Ready)
	_, err = s.status("--check")
	require.NoError(t, err)
}

func TestCheckFailsOnceNoHubRuns(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	s.Hub.Kill()
	lease := testbed.Ref{APIVersion: "coordination.k8s.io/v1", Kind: "Lease", Namespace: s.id, Name: "fleetgen-heartbeat-0"}
	require.NoError(t, s.HubCluster.ClearHub(t.Context()))
	_, err := s.status("--check")
	require.NoError(t, err, "version 0.1 leaves no Lease without leader election")

	require.NoError(t, s.HubCluster.ApplyObjects(t.Context(), testbed.Namespace(s.id).Object()))
	hub := s.startHub("--namespace=" + s.id)
	s.enforce()
	s.hub.Await(lease)
	out, err := s.status("--check", "-o", "yaml")
	require.NoError(t, err)
	assert.Contains(t, out, "state: Running")

	hub.Kill()
	assert.Contains(t, s.awaitFailingCheck(), "The hub is not running in "+s.id)

	token, err := s.HubCluster.ServiceAccountToken(t.Context(), s.id, "viewer")
	require.NoError(t, err)
	s.hub.Apply(fmt.Sprintf(`
		{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %[1]s},
		 rules: [{apiGroups: [fleetgen.io], resources: ["*"], verbs: [list]}]}
		---
		{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %[1]s},
		 subjects: [{kind: ServiceAccount, namespace: %[1]s, name: viewer}],
		 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]s}}`, s.id))
	viewer := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(viewer, s.HubCluster.Kubeconfig(token), 0o600))
	testbed.Eventually(t, func() error {
		out, err = s.status("--check", "-o", "yaml", "--kubeconfig="+viewer)
		return err
	})
	assert.Contains(t, out, "you may not get Leases")

	// All that version 0.1 leaves is its election Lease. The time in it is by the hub's clock, and does not count.
	election := s.hub.Apply(fmt.Sprintf(`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: %s, name: fleetgen-shard-0},
		spec: {holderIdentity: old, renewTime: "2001-01-01T00:00:00.000000Z"}}`, s.id))
	_, err = s.status("--check", "--hub-namespace="+s.id)
	require.NoError(t, err)
	s.hub.Delete(testbed.RefOf(election))
	s.hub.Delete(lease)
}

func TestShardThatLostAMemberDoesNotHaveTheLastWord(t *testing.T) {
	s := begin(t, "--shards=2")
	proxy := s.proxyHubCluster()
	s.startHub("--shards=2", "--shard=1")
	m := s.prepare(east, "east")
	m.pin(0)
	s.enforce(oneShot)
	m.serve("a")
	assignment := m.assignment()
	first := s.hub.Await(assignment, testbed.Ready, hasStatus("triggers: 1"))

	// Shard 0 serves a trigger, and the status that tells of it arrives only after shard 1 has moved on.
	var held atomic.Int32
	heal := proxy.Inject(statusOf("policyassignments"), counted(&held, testbed.Hang))
	m.serve("b")
	awaitTrue(t, "a write is held", func() bool { return held.Load() > 0 })
	m.pin(1)
	s.submit(oneShot, applying(output("ConfigMap", sameData)+", "+output("Secret", `"stringData": object.data`)))
	// A trigger is served once, so it must come after the edit has reached the member.
	s.hub.Await(assignment, hasStatus("observedGeneration: %d", first.GetGeneration()+1))
	m.serve("c")
	m.Await(testbed.Secret(s.id, "c-out"))
	latest := []testbed.Check{testbed.Ready, hasStatus("triggers: 3, kinds: [{resource: configmaps}, {resource: secrets}]")}
	s.hub.Await(assignment, latest...)

	start := time.Now()
	heal()
	awaitTrue(t, "the held write has arrived", func() bool {
		return len(s.hub.Requests().Where(since(start)).Resource("policyassignments/status")) > 0
	})
	require.NoError(t, s.Hub.Stop())
	s.hub.Verify(assignment, latest...)
}

func TestOwnerKeepsWhatAnotherShardRecordedLate(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce(generating("Secret", `"stringData": object.data`))
	m.put("a", "first")
	stray := m.Await(testbed.Secret(s.id, "a-out"))
	s.enforce()
	m.awaitDownstreams("Secret")
	assignment := m.assignment()
	s.hub.Await(assignment, testbed.Ready)

	// An outgoing shard, still on the first revision, records a kind and writes an object of it.
	s.submit(suspending)
	s.hub.Await(assignment, testbed.NotReady(v1.ReasonSuspended))
	stray.SetUID("")
	stray.SetResourceVersion("")
	require.NoError(t, m.Cluster.Client.Create(t.Context(), stray))
	s.hub.PatchStatus(assignment, `status: {conditions: null, kinds: [{group: "", version: v1, resource: secrets}]}`)
	s.hub.Await(assignment, testbed.NotReady(v1.ReasonSuspended), hasStatus("kinds: [{resource: configmaps}, {resource: secrets}]"))
	s.enforce()
	m.awaitDownstreams("Secret")
}
