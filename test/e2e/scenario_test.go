package e2e

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// memberSources is the namespace that holds sources in a member.
const memberSources = "sources"

var names atomic.Int32

// uniqueName returns names of one length, so that none is a part of another.
func uniqueName() string { return fmt.Sprintf("t%04d", names.Add(1)) }

// scenario is one test's share of the fleet. Its ID names its policy and its namespace in each member, and is the
// value of the label "trigger" on its triggers.
//
// Unless a test says otherwise, the policy is synchronized and runs in the first member. Its triggers are ConfigMaps,
// and for each it generates the ConfigMap ID-OUTPUT, where OUTPUT is the trigger's data.output.
type scenario struct {
	t             *testing.T
	id            string
	policy        testbed.Ref
	origin        origin
	hub, one, two site
}

// begin starts a scenario that runs in parallel with others.
func begin(t *testing.T) *scenario {
	t.Helper()
	t.Parallel()
	return beginAlone(t)
}

// beginAlone starts a scenario that has the fleet to itself.
func beginAlone(t *testing.T) *scenario {
	t.Helper()
	require.NoError(t, fleet.Hub.Err())
	id := uniqueName()
	s := &scenario{
		t: t, id: id, policy: testbed.Policy(id), origin: fromData,
		hub: site{fleet.HubCluster.For(t), t, id, "hub"},
		one: site{fleet.Members[0].For(t), t, id, fleet.Members[0].Name},
		two: site{fleet.Members[1].For(t), t, id, fleet.Members[1].Name},
	}
	for _, member := range s.members() {
		member.put(testbed.Namespace(id))
	}
	t.Cleanup(s.explainFailure)
	return s
}

func (s *scenario) members() []site { return []site{s.one, s.two} }

func (s *scenario) explainFailure() {
	if !s.t.Failed() {
		return
	}
	var lines []string
	for line := range strings.Lines(fleet.Hub.Log()) {
		if strings.Contains(line, s.id) {
			lines = append(lines, line)
		}
	}
	s.t.Logf("the hub's last log lines on %s:\n%s", s.id, strings.Join(lines[max(0, len(lines)-10):], ""))
}

// putOnHub applies an object on the hub for as long as the test runs.
func (s *scenario) putOnHub(ref testbed.Ref, layers ...string) *testbed.Object {
	s.t.Helper()
	s.t.Cleanup(func() {
		assert.NoError(s.t, client.IgnoreNotFound(fleet.HubCluster.Delete(context.Background(), ref)))
	})
	return s.hub.put(ref, layers...)
}

// spec returns the usual policy with some changes to its spec, as a layer of an object.
func (s *scenario) spec(changes ...string) string {
	s.t.Helper()
	usual := []string{
		selecting(s.one.name), rule("configmaps", "CREATE", "UPDATE"), synchronized, s.origin.generate,
		`matchConstraints: {objectSelector: {matchLabels: {trigger: $ID}}}`, outputNamed(`object.data.output`),
	}
	return "spec: " + s.hub.merge(append(usual, changes...)...)
}

// submit applies the scenario's policy, and does not wait for the hub.
func (s *scenario) submit(changes ...string) {
	s.t.Helper()
	s.putOnHub(s.policy, s.spec(changes...))
}

// enforce applies the scenario's policy and waits until it is Ready. A later call replaces the earlier changes.
func (s *scenario) enforce(changes ...string) {
	s.t.Helper()
	s.submit(changes...)
	s.awaitPolicy(testbed.Ready)
}

func (s *scenario) awaitPolicy(checks ...testbed.Check) {
	s.t.Helper()
	s.hub.Await(s.policy, checks...)
}

// deletePolicy returns once the policy has left every member.
func (s *scenario) deletePolicy() {
	s.t.Helper()
	s.hub.Delete(s.policy)
	s.hub.AwaitGone(s.policy)
}

// assignment waits until the policy is assigned to a member, and names the PolicyAssignment.
func (s *scenario) assignment(member site) (found testbed.Ref) {
	s.t.Helper()
	testbed.Eventually(s.t, func() error {
		var all v1.PolicyAssignmentList
		if err := fleet.HubCluster.Client.List(s.t.Context(), &all); err != nil {
			return err
		}
		for _, a := range all.Items {
			if a.Spec.Policy.Name == s.policy.Name && a.Spec.Member == member.name {
				found = ref("fleetgen.io/v1/PolicyAssignment", "", a.Name)
				return nil
			}
		}
		return fmt.Errorf("%s is not assigned to %s", s.policy, member.name)
	})
	return found
}

// other returns a view of the scenario with a second policy.
func (s *scenario) other() *scenario {
	other := *s
	other.policy.Name += "-other"
	return &other
}

func (s *scenario) trigger(name string) testbed.Ref { return testbed.ConfigMap(s.id, name) }

func (s *scenario) output(name string) testbed.Ref { return testbed.ConfigMap(s.id, s.id+"-"+name) }

// addTrigger creates a trigger in the first member, and its source if the policy clones. Its output has the same name,
// and the value "first".
func (s *scenario) addTrigger(name string, layers ...string) *testbed.Object {
	s.t.Helper()
	s.addSource(name)
	return s.addTriggerIn(s.one, name, layers...)
}

func (s *scenario) addTriggerIn(member site, name string, layers ...string) *testbed.Object {
	s.t.Helper()
	usual := fmt.Sprintf(`{metadata: {labels: {trigger: $ID}}, data: {output: %q, value: first}}`, name)
	return member.put(s.trigger(name), append([]string{usual}, layers...)...)
}

// serve adds a trigger and returns its downstream.
func (s *scenario) serve(name string) *testbed.Object {
	s.t.Helper()
	s.addTrigger(name)
	return s.one.Await(s.output(name), hasValue("first"))
}

// restartHub kills the hub, calls meanwhile if it is set, and starts the hub again.
func restartHub(t *testing.T, meanwhile func()) {
	t.Helper()
	fleet.Hub.Kill()
	defer func() { require.NoError(t, fleet.Hub.Start()) }()
	if meanwhile != nil {
		meanwhile()
	}
}

// useFlags runs the hub with other flags for as long as the test runs.
func useFlags(t *testing.T, flags ...string) {
	t.Helper()
	restartWith := func(flags ...string) {
		assert.NoError(t, fleet.Hub.Stop())
		fleet.Hub.Flags = flags
		require.NoError(t, fleet.Hub.Start())
		// Until it serves, a SIGTERM may find no handler. The test's own context has ended by the time of a cleanup.
		require.NoError(t, testbed.Until(context.Background(), func() error {
			_, err := fleet.Hub.Metrics(context.Background())
			return err
		}))
	}
	t.Cleanup(func() { restartWith() })
	restartWith(flags...)
}

// awaitFullPass returns once the running hub has been over all the policy's triggers. After a restart, the policy's
// status does not show that until there is a new generation to report on.
func (s *scenario) awaitFullPass() {
	s.t.Helper()
	next := s.hub.Verify(s.policy).GetGeneration() + 1
	s.hub.edit(s.policy, fmt.Sprintf(`spec: {webhookConfiguration: {timeoutSeconds: %d}}`, next))
	s.awaitPolicy(testbed.Ready)
}
