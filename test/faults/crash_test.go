package faults

import (
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestAllThatChangedWhileTheHubWasDeadConverges(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.putSource("source", "first")
	s.enforce(applying(output("ConfigMap", sameData) + ", " + hubSource("source")))
	m.serve("deleted", "drifted", "lost", "remade")
	clone := m.Await(testbed.Secret(s.id, "source"))

	s.crash(func() {
		m.put("added", "first")
		m.Delete(m.trigger("deleted"))
		m.Delete(m.trigger("remade"))
		m.put("remade", "second")
		m.Patch(m.output("drifted"), value("drifted"))
		m.Delete(m.output("lost"))
		s.putSource("source", "second")
	})
	m.awaitDownstreams("ConfigMap", "added-out", "drifted-out", "lost-out", "remade-out")
	m.Await(m.output("drifted"), hasValue("first"))
	m.Await(m.output("remade"), hasValue("second"))
	m.Await(testbed.RefOf(clone), hasValue(encoded("second")), testbed.SameAs(clone))

	s.crash(func() {
		m.Delete(m.trigger("added"))
		s.submit(generating("Secret", `"stringData": object.data`))
	})
	m.awaitDownstreams("Secret", "drifted-out", "lost-out", "remade-out")
	m.awaitDownstreams("ConfigMap")
	s.await(testbed.Ready, hasStatus("triggers: 3, downstreams: 3"))
}

func TestOneShotTriggersAreServedOnceThroughDowntime(t *testing.T) {
	t.Parallel()
	for name, skew := range map[string]time.Duration{"member ahead": 5 * time.Minute, "member behind": -5 * time.Minute} {
		t.Run(name, func(t *testing.T) {
			s := begin(t)
			m := s.prepare(east, "east")
			m.proxy.SkewClock(skew)
			m.put("earlier", "first")
			for range 4 { // the offset between two clocks is known only to a second or two
				testbed.NextSecond()
			}
			m.register()
			s.enforce(oneShot)
			deleted := serveAndRecord(m)
			for _, name := range deleted {
				m.Delete(m.output(name))
			}

			s.crash(func() { m.put("hub-down", "first") })
			m.Await(m.output("hub-down"))

			comeBack := m.leave()
			m.put("member-down", "first")
			s.crash(func() { m.put("both-down", "first") })
			comeBack()
			m.await(testbed.Ready)
			s.awaitNewPass(testbed.Ready)
			m.awaitDownstreams("ConfigMap", "both-down-out", "hub-down-out", "member-down-out")
		})
	}
}

// serveAndRecord has some triggers served, and waits until it has stored them all.
func serveAndRecord(m *member) []string {
	t := m.s.t
	old, recent := numbered("old", 5), numbered("recent", 5)
	m.serve(old...)
	testbed.NextSecond()
	m.serve(recent...)
	awaitTrue(t, "the ledger is stored", func() bool {
		assignments, err := m.s.HubCluster.Assignments(t.Context(), m.s.id)
		require.NoError(t, err)
		status := assignments[0].Status
		return int(status.Triggers) == len(old)+len(recent) && len(ledger.Decode(status.Ledger.Triggers)) == len(old)+len(recent)
	})
	return slices.Concat(old, recent)
}

func TestRestartOnAConvergedFleetStoresNothing(t *testing.T) {
	s := begin(t, "--resync-period=1s")
	members := []*member{s.join(east, "east"), s.join(west, "west")}
	s.putSource("source", "first")
	s.enforce(applying(output("ConfigMap", sameData) + ", " + hubSource("source") + ", " +
		output("Secret", `"stringData": {"password": random()}`) + ", " + output("Service", `"spec": {"ports": [{"port": 80}]}`)))
	for _, m := range members {
		m.serve("a", "b")
	}
	s.await(testbed.Ready, hasStatus("triggers: 4, downstreams: 14"))
	awaitResyncs := func() {
		for _, m := range members {
			requests := m.record()
			awaitTrue(t, "the hub has resynced twice", func() bool { return len(requests().Verb("list").Resource("services")) >= 3 })
		}
	}
	awaitResyncs()

	start := time.Now()
	s.crash(nothing)
	awaitResyncs()
	require.NoError(t, s.Hub.Stop())
	require.NoError(t, s.Hub.Start())
	awaitResyncs()
	assert.Empty(t, s.hub.Requests().Where(since(start)).WriteAttempts().ButHeartbeats())
	for _, m := range members {
		assert.Empty(t, m.requests().Where(since(start)).WriteAttempts())
	}
}

// The simulator has the lists that fail on a later page.
func TestRestartDeletesNothingWhileAListIsIncomplete(t *testing.T) {
	s := begin(t)
	m := s.join(west, "west")
	s.enforce(limited(0))
	m.serve("a", "b")
	triggerLists := func(r *http.Request) bool {
		return r.URL.Query().Get("labelSelector") == "trigger="+s.id && !testbed.Watches(r)
	}

	for _, test := range []struct {
		fault   testbed.Fault
		strikes int32
	}{
		{testbed.Delay(3 * time.Second), 1},
		{testbed.Fail(http.StatusInternalServerError), 2},
	} {
		var struck atomic.Int32
		var heal func()
		s.crash(func() { heal = m.proxy.Inject(triggerLists, counted(&struck, test.fault)) })
		awaitTrue(t, "the fault has struck", func() bool { return struck.Load() >= test.strikes })
		heal()
		s.awaitNewPass(testbed.Ready, hasStatus("downstreams: 2"))
	}
	assert.Empty(t, m.requests().Verb("delete", "update", "patch"))
}
