package faults

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

const maxStatus = 16 << 10

// repeat calls do n times, a few at once.
func repeat(t *testing.T, n int, do func(i int) error) {
	t.Helper()
	var group errgroup.Group
	group.SetLimit(4)
	for i := range n {
		group.Go(func() error { return do(i) })
	}
	require.NoError(t, group.Wait())
}

func size(t *testing.T, status any) int {
	t.Helper()
	text, err := json.Marshal(status)
	require.NoError(t, err)
	return len(text)
}

func TestMemberThatComesAndGoesLeavesNothingBehind(t *testing.T) {
	s := begin(t)
	m := s.prepare(east, "")
	s.enforce(func(spec *v1.PolicySpec) { spec.Evaluation.GenerateExisting = on })
	m.put("a", "first")
	visit := func(name string) {
		m = s.prepare(east, name) // at a new address
		m.register()
		m.Await(m.output("a"), testbed.Has(`metadata: {labels: {fleetgen.io/cluster: `+name+`}}`))
		m.unregister()
		awaitTrue(t, "its connections are closed", func() bool { return m.proxy.Connections() == 0 })
	}
	settled := func() testbed.Metrics {
		s.await(hasStatus("members: 0"))
		return s.metrics(s.Hub)
	}
	own := func(metrics testbed.Metrics) []string { // requests get a series for each new status code
		return slices.DeleteFunc(slices.Sorted(maps.Keys(metrics)), func(series string) bool {
			return strings.Contains(series, `host=""`)
		})
	}
	visit("first")
	before := settled()

	for _, name := range numbered("visitor", 20) {
		visit(name)
	}
	after := settled()
	assert.Equal(t, own(before), own(after))
	assert.Equal(t, before["fleetgen_cache_bytes"], after["fleetgen_cache_bytes"])
	testbed.Eventually(t, func() error {
		if began, now := before["go_goroutines"], s.metrics(s.Hub)["go_goroutines"]; began == 0 || now > began+5 {
			return fmt.Errorf("%v goroutines have become %v", began, now)
		}
		return nil
	})
}

// The simulator has 10,000 edits.
func TestBusyTriggerAddsNothingToTheHub(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("a")
	s.await(hasStatus("downstreams: 1"))

	m.proxy.Inject(testbed.Everything, testbed.Delay(50*time.Millisecond)) // a distant member: edits outrun the writes
	start := time.Now()
	for i := range 200 {
		require.NoError(t, east.Client.Update(t.Context(), &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: s.id, Name: "a", Labels: map[string]string{"trigger": s.id}},
			Data:       map[string]string{"value": strconv.Itoa(i)},
		}))
	}
	m.put("a", "last")
	m.Await(m.output("a"), hasValue("last"))
	s.await(testbed.Ready, hasStatus("triggers: 1, downstreams: 1"))

	created := s.hub.Requests().Where(since(start)).Writes().ButHeartbeats().Verb("create")
	assert.Equal(t, created.Resource("events"), created, "only Events are made")
	assert.Less(t, len(created), 20)
	assignments, err := s.HubCluster.Assignments(t.Context(), s.id)
	require.NoError(t, err)
	assert.Less(t, size(t, assignments[0].Status), maxStatus)
}

// The controller's own tests have 1,000 members.
func TestStatusOfManyFailingMembersIsSmallAndExact(t *testing.T) {
	const failing = 30
	s := begin(t)
	m := s.join(east, "healthy")
	s.enforce()
	closed, err := testbed.FreeAddress()
	require.NoError(t, err)
	kubeconfig := testbed.Endpoint{URL: "https://" + closed}.Kubeconfig("any")

	repeat(t, failing, func(i int) error { return s.Register(t.Context(), fmt.Sprint("failing-", i), kubeconfig, nil) })
	m.serve("a")
	policy := s.await(hasStatus("members: %d, readyMembers: 1, failedMembers: %d, triggers: 1, downstreams: 1", failing+1, failing))
	assert.Less(t, size(t, policy.Object["status"]), maxStatus)
}

func TestUnrelatedSecretsCostTheHubNoMemory(t *testing.T) {
	testbed.Long(t)
	const count, each = 5000, 16 << 10
	const peak = "go_memstats_heap_sys_bytes" // it never falls
	t.Setenv("GOGC", "100")                   // for the hub, whatever the tests run under
	s := newScenario(t)
	m := s.join(testbed.NewCluster(t, testbed.ClusterOptions{}), "crowded")
	s.enforce(generating("Secret", `"data": resource.get("v1", "secrets", object.metadata.namespace, object.metadata.name).data`))
	names := numbered("t", 12) // so many reads that they fold into a watcher of all Secrets
	serve := func(text string) {
		for _, name := range names {
			putSecret(m.Driver, s.id, name, text)
			m.put(name, "first")
			m.Await(testbed.Secret(s.id, name+"-out"), hasValue(encoded(text)))
		}
	}
	serve("first")
	before := s.metrics(s.Hub)[peak]
	require.Positive(t, before)

	repeat(t, count, func(i int) error {
		return m.Cluster.Client.Create(t.Context(), &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: s.id, Name: "unrelated-" + strconv.Itoa(i)},
			Data:       map[string][]byte{"value": make([]byte, each)},
		})
	})
	requests, watches := m.record(), m.proxy.OpenWatches()
	m.proxy.ExpireWatches()
	awaitTrue(t, "every watcher has listed again", func() bool { return len(requests().Verb("watch")) >= watches })
	serve("second")
	grown := s.metrics(s.Hub)[peak] - before
	t.Logf("%d MiB of Secrets grew the heap by %.0f MiB", count*each>>20, grown/(1<<20))
	assert.Less(t, grown, float64(count*each/4))
}
