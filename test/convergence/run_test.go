package convergence

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgen/fleetgen/test/testbed"
)

const roundLength = 25

// run is one seed's test.
type run struct {
	model
	testbed.Fleet
	t      *testing.T
	random *rand.Rand
	sites  map[string]*site
	// edited holds the policies that were changed in this round, of which the hub may not know yet.
	edited          map[string]bool
	round, previous round
	// tenures say when each name has been that of a trigger, a source or a foreign object.
	tenures map[key][]tenure
	// verdicts say what the brake must do about an operation by itself, and are nil after many.
	verdicts map[placement]*verdict

	history                                      []string
	serial                                       int
	operations, faults, writes, deletions, holds int
}

// site is a member's cluster, and the proxy through which the hub reaches it.
type site struct {
	testbed.Driver
	proxy *testbed.Proxy
	// audited counts the requests that have been checked.
	audited int
}

// newRun empties the clusters, and starts a hub with the greeter and both members.
func newRun(t *testing.T, seed uint64, hubCluster *testbed.Cluster, clusters []*testbed.Cluster) *run {
	r := &run{
		model: model{
			policies: map[string]policy{}, triggers: map[key]trigger{}, sources: map[key]string{},
			foreign: map[key]bool{}, stripped: map[key]bool{}, greetings: map[key]*greeting{},
		},
		Fleet: testbed.Fleet{HubCluster: hubCluster}, t: t, random: rand.New(rand.NewPCG(seed, 0)),
		sites: map[string]*site{}, edited: map[string]bool{}, tenures: map[key][]tenure{},
	}
	require.NoError(t, hubCluster.ClearHub(t.Context()))
	for i, name := range members {
		r.sites[name] = newSite(t, clusters[i])
		require.NoError(t, r.Register(t.Context(), name, r.sites[name].proxy.Kubeconfig(clusters[i].Token(testbed.HubUser)), nil))
	}
	flags := []string{"--verbose", "--resync-period=5s"}
	if seed%2 == 0 {
		flags = append(flags, "--cache-size=4Ki")
	}
	var err error
	r.Hub, err = testbed.NewHub(hubCluster.Kubeconfig(hubCluster.Token(testbed.HubUser)), flags...)
	require.NoError(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the last steps:\n%s\nthe hub's log ends:\n%s", tail(r.history, 3*roundLength), tail(strings.Split(r.Hub.Log(), "\n"), 60))
			t.Logf("to run this seed again: go test ./test/convergence -seed %d -seeds 1 -operations %d", seed, *operations)
		}
		assert.NoError(t, r.Hub.Close())
	})
	require.NoError(t, r.Hub.Start())
	for _, name := range []string{greeter, copier, lister, fetcher} {
		r.putPolicy(name, policy{kind: configMap})
	}
	r.converge()
	return r
}

func newSite(t *testing.T, cluster *testbed.Cluster) *site {
	for _, namespace := range append(slices.Clone(namespaces), sources) {
		require.NoError(t, cluster.ApplyObjects(t.Context(), testbed.Namespace(namespace).Object()))
		for _, kind := range []client.Object{&corev1.ConfigMap{}, &corev1.Secret{}} {
			require.NoError(t, cluster.Client.DeleteAllOf(t.Context(), kind, client.InNamespace(namespace)))
		}
	}
	proxy, err := testbed.StartProxy(cluster.Endpoint)
	require.NoError(t, err)
	t.Cleanup(proxy.Stop)
	return &site{cluster.For(t), proxy, len(cluster.For(t).Requests())}
}

// playRound makes changes, some of them during a fault, and checks the result. Then it makes two by themselves.
func (r *run) playRound() {
	r.edited, r.previous, r.round = map[string]bool{}, r.round, newRound(r.claims())
	begins := r.random.IntN(roundLength / 2)
	ends := begins + 1 + r.random.IntN(roundLength-begins-1)
	var heal func()
	for step := range roundLength {
		if step == begins {
			heal = r.strike()
		}
		r.operate()
		r.round.follow(r.claims())
		// The hub meets some changes one by one, and others in a heap.
		time.Sleep(time.Duration(r.random.IntN(3)*r.random.IntN(15)) * time.Millisecond)
		if step == ends {
			heal()
			r.note("the fault ends")
		}
	}
	r.converge()
	if r.random.IntN(2) == 0 {
		r.playAlone((*run).putTrigger, braked)
	} else {
		r.playAlone((*run).deleteTrigger, unbraked)
	}
	r.playAlone(pick(r, (*run).changeKind, (*run).changeKind, (*run).deleteSource, (*run).deleteHubSource, (*run).editPolicy), braked)
}

func (r *run) note(format string, args ...any) {
	r.history = append(r.history, time.Now().Format("15:04:05.000 ")+fmt.Sprintf(format, args...))
}

func pick[T any](r *run, choices ...T) T { return choices[r.random.IntN(len(choices))] }

func tail(lines []string, n int) string { return strings.Join(lines[max(0, len(lines)-n):], "\n") }
