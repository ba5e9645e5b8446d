package faults

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

var scenarios atomic.Int32

// scenario is one test's hub. Its ID names the hub, the policy and a namespace in each member.
//
// Unless a test says otherwise, the policy is synchronized and runs in every member. Its triggers are the ConfigMaps
// labelled trigger=ID, and for each it generates the ConfigMap NAME-out with the same data.
type scenario struct {
	testbed.Fleet
	t      *testing.T
	id     string
	hub    testbed.Driver
	policy testbed.Ref
}

// begin starts a scenario that runs in parallel with others.
func begin(t *testing.T, flags ...string) *scenario {
	t.Helper()
	t.Parallel()
	return newScenario(t, flags...)
}

func newScenario(t *testing.T, flags ...string) *scenario {
	t.Helper()
	id, cluster := fmt.Sprintf("t%04d", scenarios.Add(1)), borrowHubCluster(t)
	s := &scenario{Fleet: testbed.Fleet{HubCluster: cluster}, t: t, id: id, hub: cluster.For(t), policy: testbed.Policy(id)}
	s.Hub = s.startHub(flags...)
	return s
}

// startHub starts a process on the scenario's hub cluster.
func (s *scenario) startHub(flags ...string) *testbed.Hub {
	s.t.Helper()
	hub, err := testbed.NewHub(s.HubCluster.Kubeconfig(s.HubCluster.Token(testbed.HubUser)), append(flags, "--hub-name="+s.id)...)
	require.NoError(s.t, err)
	s.t.Cleanup(func() {
		if lines := strings.Split(hub.Log(), "\n"); s.t.Failed() {
			s.t.Logf("the hub's log ends:\n%s", strings.Join(lines[max(0, len(lines)-15):], "\n"))
		}
		assert.NoError(s.t, hub.Close())
	})
	hub.MetricsAddress, err = testbed.FreeAddress()
	require.NoError(s.t, err)
	require.NoError(s.t, hub.Start())
	return hub
}

// crash kills the hub with SIGKILL, calls meanwhile, and starts the hub again.
func (s *scenario) crash(meanwhile func()) {
	s.t.Helper()
	s.Hub.Kill()
	meanwhile()
	require.NoError(s.t, s.Hub.Start())
}

func nothing() {}

// submit applies the usual policy with some changes, and does not wait for the hub.
func (s *scenario) submit(changes ...change) {
	s.t.Helper()
	s.submitAs(s.policy, changes...)
}

// submitAs is submit for a policy of another name.
func (s *scenario) submitAs(policy testbed.Ref, changes ...change) {
	s.t.Helper()
	require.NoError(s.t, s.HubCluster.PutPolicy(s.t.Context(), policy.Name, s.spec(changes...)))
}

// spec returns that of the usual policy with some changes.
func (s *scenario) spec(changes ...change) v1.PolicySpec {
	spec := v1.PolicySpec{
		MatchConstraints: testbed.Matching("", "configmaps", "trigger", s.id),
		Evaluation:       v1.Evaluation{Synchronize: on},
	}
	for _, change := range append([]change{generating("ConfigMap", sameData)}, changes...) {
		change(&spec)
	}
	return spec
}

// enforce submits the policy and waits until it is Ready.
func (s *scenario) enforce(changes ...change) {
	s.t.Helper()
	s.submit(changes...)
	s.await(testbed.Ready)
}

// await waits until the policy passes the checks.
func (s *scenario) await(checks ...testbed.Check) *testbed.Object {
	s.t.Helper()
	return s.hub.Await(s.policy, checks...)
}

// awaitNewPass has the running hub go over all triggers, and waits until the policy passes the checks. After a restart,
// the status is that of the earlier process until there is a new generation to report on.
func (s *scenario) awaitNewPass(checks ...testbed.Check) {
	s.t.Helper()
	next := s.hub.Verify(s.policy).GetGeneration() + 1
	s.hub.Patch(s.policy, fmt.Sprintf(`spec: {webhookConfiguration: {timeoutSeconds: %d}}`, next))
	s.await(checks...)
}

// try runs a command of the hub program, and returns what it printed.
func (s *scenario) try(args ...string) (string, error) {
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--kubeconfig=") }) {
		args = append(args, "--kubeconfig="+s.HubCluster.KubeconfigFile())
	}
	return testbed.RunHub(args...)
}

// command is try for one that must succeed.
func (s *scenario) command(args ...string) string {
	s.t.Helper()
	out, err := s.try(args...)
	require.NoError(s.t, err, out)
	return out
}

// refuses requires that a command fails for a reason, and leaves the policy as it was.
func (s *scenario) refuses(reason string, args ...string) {
	s.t.Helper()
	before := s.hub.Verify(s.policy)
	_, err := s.try(args...)
	require.ErrorContains(s.t, err, reason)
	after := s.hub.Verify(s.policy)
	require.Equal(s.t, before.GetGeneration(), after.GetGeneration())
	require.Equal(s.t, before.GetAnnotations(), after.GetAnnotations())
}

// metrics scrapes a hub, once it serves.
func (s *scenario) metrics(hub *testbed.Hub) (metrics testbed.Metrics) {
	s.t.Helper()
	testbed.Eventually(s.t, func() (err error) {
		metrics, err = hub.Metrics(s.t.Context())
		return err
	})
	return metrics
}

// putSource applies a Secret that policies may read on the hub.
func (s *scenario) putSource(name, text string) testbed.Ref {
	s.t.Helper()
	return putSecret(s.hub, testbed.SourceNamespace, name, text)
}

// awaitTrue waits for a condition, which what describes.
func awaitTrue(t *testing.T, what string, holds func() bool) {
	t.Helper()
	testbed.Eventually(t, func() error {
		if !holds() {
			return fmt.Errorf("still waiting until %s", what)
		}
		return nil
	})
}
