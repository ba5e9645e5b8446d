package faults

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// proxyHubCluster restarts the hub so that it reaches its own cluster through a proxy.
func (s *scenario) proxyHubCluster() *testbed.Proxy {
	s.t.Helper()
	proxy, err := testbed.StartProxy(s.HubCluster.Endpoint)
	require.NoError(s.t, err)
	s.t.Cleanup(func() {
		s.Hub.Kill()
		proxy.Stop()
	})
	kubeconfig := filepath.Join(s.t.TempDir(), "kubeconfig")
	require.NoError(s.t, os.WriteFile(kubeconfig, proxy.Kubeconfig(s.HubCluster.Token(testbed.HubUser)), 0o600))
	s.crash(func() { s.Hub.Flags = append(s.Hub.Flags, "--kubeconfig="+kubeconfig) })
	return proxy
}

// cloningAllSources generates the usual output, and a clone of each Secret among the hub's sources.
func cloningAllSources(spec *v1.PolicySpec) {
	spec.Generate = append(spec.Generate, v1.Generation{Expression: fmt.Sprintf(
		`generator.apply(object.metadata.namespace, [hub.list("v1", "secrets", %q)])`, testbed.SourceNamespace)})
}

// enforceBesideACloner enforces the usual policy, and another that clones the hub's sources. Only the first can be
// evaluated while the hub's cluster is away.
func (s *scenario) enforceBesideACloner() {
	s.t.Helper()
	s.putSource("rotated", "first")
	s.enforce()
	cloner := *s
	cloner.policy = testbed.Policy(s.id + "-clones")
	cloner.enforce(func(spec *v1.PolicySpec) { spec.Generate = nil }, cloningAllSources)
}

// A leader goes on repairing for as long as its Lease lasts, and then exits. Its successor catches up.
func TestOutageOfTheHubsOwnClusterEndsTheLeaderAndLosesNothing(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	proxy := s.proxyHubCluster()
	s.crash(func() { s.Hub.Flags = append(s.Hub.Flags, "--leader-elect=true") })
	m := s.join(east, "east")
	s.enforceBesideACloner()
	m.serve("deleted", "drifted")
	clone := m.Await(testbed.Secret(s.id, "rotated"))
	s.await(testbed.Ready, hasStatus("downstreams: 2"))

	heal := proxy.Cut()
	m.Patch(m.output("drifted"), value("drifted"))
	m.Await(m.output("drifted"), hasValue("first"))
	awaitTrue(t, "the hub has exited", func() bool { return s.Hub.Err() != nil })
	require.ErrorContains(t, s.Hub.Err(), "leader election lost")
	m.Verify(testbed.RefOf(clone), hasValue(encoded("first")), testbed.SameAs(clone))
	assert.Empty(t, m.requests().Verb("delete"))

	s.putSource("rotated", "second")
	s.putSource("added", "first")
	m.put("added", "first")
	m.Delete(m.trigger("deleted"))
	m.Patch(m.output("drifted"), value("drifted"))
	s.crash(heal)
	m.awaitDownstreams("ConfigMap", "added-out", "drifted-out")
	m.Await(m.output("drifted"), hasValue("first"))
	m.awaitDownstreams("Secret", "added", "rotated")
	m.Await(testbed.RefOf(clone), hasValue(encoded("second")), testbed.SameAs(clone))
	s.awaitNewPass(testbed.Ready, hasStatus("triggers: 2"))
	assert.Empty(t, m.requests().Resource("secrets").Verb("delete"))
}

func TestWithoutElectionMembersAreKeptInSyncWhileTheHubsOwnClusterIsAway(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	proxy := s.proxyHubCluster()
	m := s.join(east, "east")
	s.enforceBesideACloner()
	m.serve("deleted", "drifted")
	clone := m.Await(testbed.Secret(s.id, "rotated"))
	s.await(testbed.Ready, hasStatus("downstreams: 2"))

	heal := proxy.Cut()
	s.putSource("rotated", "second")
	m.serve("added")
	awaitTrue(t, "the outage has outlasted the client's retries", func() bool { return strings.Contains(s.Hub.Log(), "Cannot leave a heartbeat") })
	m.Delete(m.trigger("deleted"))
	m.Patch(m.output("drifted"), value("drifted"))
	m.serve("last")
	m.awaitDownstreams("ConfigMap", "added-out", "drifted-out", "last-out")
	m.Await(m.output("drifted"), hasValue("first"))

	heal()
	m.Await(testbed.RefOf(clone), hasValue(encoded("second")), testbed.SameAs(clone))
	s.await(testbed.Ready, hasStatus("triggers: 3"))
	assert.Empty(t, m.requests().Resource("secrets").Verb("delete"))
}

func TestUnreadableSourcesAreNotTakenForNone(t *testing.T) {
	s := begin(t)
	proxy := s.proxyHubCluster()
	m := s.join(east, "east")
	s.putSource("rotated", "first")
	s.enforce(cloningAllSources, limited(0))
	m.serve("a")
	clone := m.Await(testbed.Secret(s.id, "rotated"))
	s.await(testbed.Ready, hasStatus("downstreams: 2"))

	var heal func()
	s.crash(func() {
		sources := func(r *http.Request) bool { return strings.Contains(r.URL.Path, "/"+testbed.SourceNamespace+"/") }
		heal = proxy.Inject(sources, testbed.Fail(http.StatusInternalServerError))
		s.putSource("rotated", "second")
		s.putSource("added", "first")
	})
	s.await(hasStatus("failedTriggers: 1"))
	m.Verify(testbed.RefOf(clone), testbed.Unchanged(clone))

	heal()
	m.awaitDownstreams("Secret", "added", "rotated")
	m.Await(testbed.RefOf(clone), hasValue(encoded("second")), testbed.SameAs(clone))
	s.await(testbed.Ready)
}
