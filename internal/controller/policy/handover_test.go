package policy

import (
	"k8s.io/apimachinery/pkg/types"

	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
)

func deletedFor(age time.Duration) func(*situation) {
	return func(s *situation) { s.policy.DeletionTimestamp = new(metav1.NewTime(s.now.Add(-age))) }
}

func waitedInB(wait time.Duration) func(*situation) {
	return func(s *situation) { s.waitingSince = map[types.UID]time.Time{s.assignments[1].UID: s.now.Add(-wait)} }
}

// peer is another policy, with its assignment in every member. As it is made, it has none.
type peer struct {
	policy     *v1.GeneratingPolicy
	assignment *v1.PolicyAssignment
}

func withPeer(changes ...func(*peer)) func(*situation) {
	return func(s *situation) {
		p := &peer{policy: &v1.GeneratingPolicy{ObjectMeta: metav1.ObjectMeta{Name: "peer", UID: "peer"}}}
		for _, change := range changes {
			change(p)
		}
		s.awaitedPeers = func() ([]awaitedPeer, error) { return awaitedPeers(s.policy, []*v1.GeneratingPolicy{p.policy}), nil }
		s.assignmentOf = func(v1.PolicyReference, string) *v1.PolicyAssignment { return p.assignment }
	}
}

func (p *peer) run(name string) {
	p.assignment = &v1.PolicyAssignment{Spec: v1.PolicyAssignmentSpec{PolicyUID: "peer", Revision: name}, Status: v1.PolicyAssignmentStatus{Revision: name}}
}

func TestWhenAPolicyIsToldToLeave(t *testing.T) {
	successor := func(p *peer) { p.policy.Spec.Replaces = []string{"p"} }
	suspended := func(p *peer) { p.policy.Spec.Suspend = true }
	running := func(p *peer) { p.run(revision.Name(ReferenceTo(p.policy), &p.policy.Spec)) }
	behind := func(p *peer) { p.run("earlier") }
	starting := func(p *peer) { p.assignment.Status.Revision = "" }
	gated := func(p *peer) { p.policy.Status.Rollout = &v1.RolloutStatus{Gate: "wave/prod"} }
	elsewhere := func(p *peer) {
		p.policy.Spec.ClusterSelector = &v1.ClusterSelector{MatchLabels: map[string]v1.LabelValue{"name": "a"}}
	}
	invalid := func(p *peer) {
		p.policy.Status.Conditions = []metav1.Condition{{Type: v1.ConditionAccepted, Reason: v1.ReasonInvalid}}
	}
	oneShot := func(s *situation) { s.policy.Spec.Evaluation.Synchronize.Enabled = new(false) }
	const leaves, grace, forPeer = "", "10 seconds", "policy peer to run in member b"
	for name, c := range map[string]struct {
		changes changes
		waits   string
	}{
		"just deleted":                              {changes{deletedFor(0)}, grace},
		"the stored time may be a second early":     {changes{deletedFor(10900 * time.Millisecond)}, grace},
		"the grace is over":                         {changes{deletedFor(11 * time.Second)}, leaves},
		"it orphans":                                {changes{deletedFor(0), orphaning, withPeer(successor)}, leaves},
		"it serves once":                            {changes{deletedFor(time.Minute), oneShot, withPeer()}, leaves},
		"it serves once, and has a successor":       {changes{deletedFor(time.Minute), oneShot, withPeer(successor)}, forPeer},
		"it was deleted with --cascade=orphan":      {changes{deletedFor(0), func(s *situation) { s.orphaning = true }, withPeer(successor)}, leaves},
		"it has written nothing":                    {changes{deletedFor(time.Minute), bUnwritten, withPeer()}, leaves},
		"that, but it has a successor":              {changes{deletedFor(time.Minute), bUnwritten, withPeer(successor)}, forPeer},
		"a deselection has no grace":                {changes{onlyA}, leaves},
		"a peer is new":                             {changes{onlyA, withPeer()}, forPeer},
		"a peer is new after an outage":             {changes{deletedFor(time.Hour), withPeer()}, forPeer},
		"a peer has yet to report":                  {changes{onlyA, withPeer(running, starting)}, forPeer},
		"a peer has yet to get its edit":            {changes{onlyA, withPeer(behind), waitedInB(29 * time.Second)}, forPeer},
		"a peer takes too long":                     {changes{onlyA, withPeer(behind), waitedInB(30 * time.Second)}, leaves},
		"a peer runs":                               {changes{onlyA, withPeer(running)}, leaves},
		"a peer is for other members":               {changes{onlyA, withPeer(elsewhere)}, leaves},
		"a peer is suspended":                       {changes{onlyA, withPeer(suspended)}, leaves},
		"a peer is invalid":                         {changes{onlyA, withPeer(invalid)}, leaves},
		"a peer waits for a promotion":              {changes{onlyA, withPeer(behind, gated)}, leaves},
		"such a peer is about to join":              {changes{onlyA, withPeer(gated)}, forPeer},
		"a successor runs":                          {changes{onlyA, withPeer(successor, running)}, leaves},
		"a successor is invalid, however long":      {changes{onlyA, withPeer(successor, invalid), waitedInB(time.Hour)}, forPeer},
		"a successor waits for a promotion as long": {changes{onlyA, withPeer(successor, behind, gated), waitedInB(time.Hour)}, forPeer},
	} {
		t.Run(name, func(t *testing.T) {
			p := makePlan(converged(c.changes...))
			b := p.slots[1]
			require.Equal(t, c.waits == leaves, b.toldToLeave())
			if c.waits != leaves {
				require.Contains(t, b.handover.waitingFor, c.waits)
				require.Positive(t, p.wait)
			}
		})
	}
}

func TestMemberThatWaitsToBeLeftGetsNoEditThatIsNotMeantForIt(t *testing.T) {
	b := makePlan(converged(edited, onlyA, withPeer())).slots[1]
	require.False(t, b.toldToLeave())
	require.Equal(t, "r1", b.wanted.Revision)
}

func TestWaitForAPeerEndsOnceThoughTheCacheLags(t *testing.T) {
	s := converged(onlyA, withPeer())
	for second := range 40 {
		p := makePlan(s)
		s.waitingSince = p.waitingSince(s)
		require.Equal(t, second >= 30, p.slots[1].toldToLeave(), second)
		s.now = s.now.Add(time.Second)
	}
}
