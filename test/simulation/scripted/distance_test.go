package scripted

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

const roundTrip = 100 * time.Millisecond

// farMember is a roundTrip away, and works on one write at a time.
type farMember struct {
	mu sync.Mutex
	// each is how long a write takes it. It answers 429 while more than room are under way, unless that is 0.
	each time.Duration
	room int
	// ends are those of the writes under way, and most is how many there have been at once.
	ends          []time.Time
	most, refused int
}

func (m *farMember) treat(r memory.Request) memory.Treatment {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	if !r.Writes() || r.Resource != memory.Secrets.GroupVersionResource {
		return memory.Treatment{Outward: roundTrip / 2, Back: roundTrip / 2}
	}
	for len(m.ends) > 0 && !m.ends[0].After(now) {
		m.ends = m.ends[1:]
	}
	if m.room > 0 && len(m.ends) >= m.room {
		m.refused++
		return memory.Treatment{Outward: roundTrip, Refusal: apierrors.NewTooManyRequests("busy", 1)}
	}
	begins := now.Add(roundTrip)
	if len(m.ends) > 0 && m.ends[len(m.ends)-1].After(begins) {
		begins = m.ends[len(m.ends)-1]
	}
	m.ends = append(m.ends, begins.Add(m.each))
	m.most = max(m.most, len(m.ends))
	return memory.Treatment{Outward: begins.Add(m.each).Sub(now) - roundTrip/2, Back: roundTrip / 2}
}

// become changes the member, and returns the most writes at once and the refusals since the last call.
func (m *farMember) become(each time.Duration, room int) (most, refused int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	most, refused = m.most, m.refused
	m.each, m.room, m.most, m.refused = each, room, 0, 0
	return most, refused
}

// backfill has a policy begin to serve many triggers in a far member that takes 1,000 writes a second.
func backfill(s *scenario, triggers int) *farMember {
	s.addTriggers("policy", numbered(triggers)...)
	far := &farMember{each: time.Millisecond}
	s.inject(far.treat)
	time.Sleep(30 * time.Minute) // The hub has to forget that the member was near.
	s.set("policy", specOf("policy", "true", 0, func(spec *v1.PolicySpec) { spec.Evaluation.GenerateExisting.Enabled = new(true) }))
	return far
}

func (s *scenario) awaitOutputs(count int) {
	s.t.Helper()
	for began := time.Now(); len(s.member.Objects(memory.Secrets)) < count; time.Sleep(roundTrip) {
		require.Less(s.t, time.Since(began), time.Minute)
	}
}

func TestAFarMemberIsKeptBusyAndARepairPassesItsBackfill(t *testing.T) {
	play(t, func(s *scenario) {
		far := backfill(s, 2000)
		s.awaitOutputs(600)
		require.True(t, s.member.Remove(memory.Secrets, namespace, "t0000"))
		time.Sleep(4 * roundTrip)
		outputs := s.member.Objects(memory.Secrets)
		require.Equal(t, "t0000", outputs[0].GetName())
		require.Less(t, len(outputs), 1500, "the backfill is under way")

		time.Sleep(1500 * time.Millisecond)
		s.requireOutputs(numbered(2000)...)
		most, _ := far.become(0, 0)
		require.InDelta(t, 150, most, 50, "it takes 100 at once without slowing down")
	})
}

func TestAMemberThatSlowsDownGetsFewerWritesAtOnce(t *testing.T) {
	play(t, func(s *scenario) {
		far := backfill(s, 2000)
		s.awaitOutputs(600)
		most, _ := far.become(50*time.Millisecond, 0)
		require.Greater(t, most, 100)
		s.awaitOutputs(1200)
		far.become(50*time.Millisecond, 0)
		time.Sleep(10 * time.Second)
		most, _ = far.become(time.Millisecond, 0)
		require.InDelta(t, clusters.FirstWindow, most, 8)

		s.awaitOutputs(2000)
		most, _ = far.become(0, 0)
		require.Greater(t, most, 100, "it has recovered")
	})
}

func TestAMemberThatAnswers429GetsFewerWritesAtOnce(t *testing.T) {
	play(t, func(s *scenario) {
		far := backfill(s, 2000)
		s.awaitOutputs(600)
		far.become(time.Millisecond, 5)
		time.Sleep(30 * time.Second)
		before := len(s.member.Objects(memory.Secrets))
		far.become(time.Millisecond, 5)
		time.Sleep(10 * time.Second)
		_, refused := far.become(time.Millisecond, 0)
		written := len(s.member.Objects(memory.Secrets)) - before
		require.Greater(t, written, 100)
		require.Less(t, refused, written/5)
		s.awaitOutputs(2000)
	})
}
