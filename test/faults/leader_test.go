package faults

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestStandbyTakesOverFromAStoppedOrKilledLeader(t *testing.T) {
	testbed.Long(t)
	const lease = 15 * time.Second
	s := begin(t, "--leader-elect=true")
	m := s.join(east, "east")
	s.enforce()
	first, second := s.Hub, s.startHub("--leader-elect=true")
	s.metrics(second)
	m.serve("a")
	assert.NotContains(t, s.metrics(second), `fleetgen_member_ready{member="east"}`, "a standby connects to no member")

	start := time.Now()
	require.NoError(t, first.Stop())
	m.serve("b")
	assert.Less(t, time.Since(start), lease*2/3, "a leader that stops gives up its lease")

	s.metrics(s.startHub("--leader-elect=true"))
	start = time.Now()
	second.Kill()
	m.serve("c")
	assert.Greater(t, time.Since(start), lease/2, "a standby waits for the lease to end")
	assert.Less(t, time.Since(start), 2*lease)

	m.Delete(m.trigger("a"))
	m.awaitDownstreams("ConfigMap", "b-out", "c-out")
	assert.Len(t, m.requests().Verb("create", "update").WriteAttempts().ButEvents(), 3)
}
