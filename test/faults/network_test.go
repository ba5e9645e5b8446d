package faults

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// counted counts the requests that a fault strikes.
func counted(count *atomic.Int32, fault testbed.Fault) testbed.Fault {
	return func(ctx context.Context) *metav1.Status {
		count.Add(1)
		return fault(ctx)
	}
}

func creates(r *http.Request) bool { return r.Method == http.MethodPost }

// awaitWatches waits until the usual policy watches its triggers and its downstreams.
func (m *member) awaitWatches() {
	m.s.t.Helper()
	awaitTrue(m.s.t, "both watches are open", func() bool { return m.proxy.OpenWatches() == 2 })
}

func TestChangesArriveThoughTheirEventsAreLost(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		resync        string
		before, after func(*testbed.Proxy)
	}{
		"expired": {"1h", (*testbed.Proxy).SilenceWatches, (*testbed.Proxy).ExpireWatches},
		"dropped": {"2s", func(p *testbed.Proxy) { p.DropWatchEvents() }, func(*testbed.Proxy) {}},
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t, "--resync-period="+test.resync)
			m := s.join(east, "east")
			s.enforce()
			m.serve("changed", "deleted", "drifted", "lost")
			m.awaitWatches()

			test.before(m.proxy)
			m.put("added", "first")
			m.put("changed", "second")
			m.Delete(m.trigger("deleted"))
			m.Patch(m.output("drifted"), value("drifted"))
			m.Delete(m.output("lost"))
			test.after(m.proxy)

			m.awaitDownstreams("ConfigMap", "added-out", "changed-out", "drifted-out", "lost-out")
			m.Await(m.output("changed"), hasValue("second"))
			m.Await(m.output("drifted"), hasValue("first"))
		})
	}
}

func TestDownstreamThatTheHubNeverHeardOfIsPruned(t *testing.T) {
	t.Parallel()
	for name, drop := range map[string]func(*scenario){
		"policy deleted": func(s *scenario) {
			s.hub.Delete(s.policy)
			s.hub.AwaitGone(s.policy)
		},
		"kind changed": func(s *scenario) { s.enforce(generating("Secret", `"stringData": object.data`)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t)
			m := s.join(east, "east")
			s.enforce()

			var held atomic.Int32
			release := m.proxy.Inject(creates, counted(&held, testbed.Hang))
			m.put("a", "first")
			awaitTrue(t, "the create is under way", func() bool { return held.Load() > 0 })
			m.proxy.SilenceWatches()
			m.proxy.LoseAnswers(func(r *http.Request) bool { return creates(r) && strings.HasSuffix(r.URL.Path, "/configmaps") })
			release()
			m.Await(m.output("a"))

			drop(s)
			m.VerifyAbsent(m.output("a"))
		})
	}
}

func TestHungMembersDoNotSlowAHealthyOne(t *testing.T) {
	const hung = 20 // more than any pool of workers in the hub
	s := newScenario(t)
	healthy := s.join(east, "healthy")
	var proxies []*testbed.Proxy
	for _, name := range numbered("hung", hung) {
		m := s.prepare(west, name)
		m.proxy.PoseAs(name)
		m.register()
		m.await(testbed.Ready)
		proxies = append(proxies, m.proxy)
	}
	s.enforce()

	var waiting atomic.Int32
	for i, name := range numbered("never-answered", hung) {
		t.Cleanup(proxies[i].Inject(testbed.Everything, counted(&waiting, testbed.Hang)))
		require.NoError(t, s.Register(t.Context(), name, proxies[i].Kubeconfig("any"), nil))
	}
	s.prepare(west, "").put("stuck", "first")
	awaitTrue(t, "a connection and a trigger hang in each", func() bool { return waiting.Load() >= 2*hung })

	start := time.Now()
	healthy.serve("a")
	s.submit(generating("ConfigMap", `"data": {"value": "second"}`))
	healthy.Await(healthy.output("a"), hasValue("second"))
	healthy.Delete(healthy.trigger("a"))
	healthy.AwaitGone(healthy.output("a"))
	assert.Less(t, time.Since(start), 4*time.Second, "the shortest deadline of a request is 5 s")
}

func TestMemberConvergesSoonAfterALongOutage(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("deleted", "drifted")

	var probes atomic.Int32
	healProbes := m.proxy.Inject(testbed.Probes, counted(&probes, testbed.Fail(http.StatusServiceUnavailable)))
	healRest := m.leave()
	m.put("added", "first")
	m.Delete(m.trigger("deleted"))
	m.Patch(m.output("drifted"), value("drifted"))
	s.await(testbed.Problem(v1.ReasonMemberNotReady, "east"))
	// After the sixth failed probe the pause is at its longest, and has just begun.
	awaitTrue(t, "the backoff has peaked", func() bool { return probes.Load() >= 6 })

	healProbes()
	healRest()
	start := time.Now()
	m.awaitDownstreams("ConfigMap", "added-out", "drifted-out")
	m.Await(m.output("drifted"), hasValue("first"))
	assert.Less(t, time.Since(start), 20*time.Second)
	s.await(testbed.Ready)
}

func TestRetryAfterIsHonoured(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()

	var throttled atomic.Int32
	heal := m.proxy.Inject(creates, counted(&throttled, testbed.Throttle(2)))
	start := time.Now()
	m.put("a", "first")
	awaitTrue(t, "the create is tried a third time", func() bool { return throttled.Load() >= 3 })
	assert.GreaterOrEqual(t, time.Since(start), 4*time.Second)
	heal()
	m.Await(m.output("a"))
}

func TestRandomServerErrorsCauseNoDuplicateAndNoDelete(t *testing.T) {
	s := begin(t, "--cache-size=0", "--resync-period=3s")
	m := s.join(east, "east")
	heal := m.proxy.Inject(testbed.Sometimes(0.15), testbed.Fail(http.StatusInternalServerError))
	s.submit()
	names := numbered("t", 30)
	m.serve(names...)
	for _, name := range names {
		m.put(name, "second")
	}
	for _, name := range names {
		m.Await(m.output(name), hasValue("second"))
	}
	heal()
	s.await(testbed.Ready, hasStatus("triggers: 30, downstreams: 30"))

	writes := m.requests().Resource("configmaps").Writes()
	assert.Len(t, writes.Verb("create"), len(names))
	assert.Len(t, writes.Verb("update"), len(names))
	assert.Empty(t, writes.Verb("delete"))
}
