package faults

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestRepairsThatKeepBeingUndoneSlowDownAndNameTheRival(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce()
	m.serve("a")
	undo := func(times int) {
		for range times {
			m.Patch(m.output("a"), value("theirs"))
			m.Await(m.output("a"), hasValue("first"))
		}
	}
	undo(10)
	s.hub.Verify(s.policy, testbed.Ready)

	start := time.Now()
	undo(3)
	assert.Greater(t, time.Since(start), 6*time.Second, "the pauses are of 1, 2 and 4 s")
	s.await(testbed.Problem(v1.ReasonContested, "kubectl-edit", "a-out", "ignoreFields"))
	m.serve("b")
	s.await(testbed.Ready)
}
