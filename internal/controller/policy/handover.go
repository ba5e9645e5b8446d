package policy

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// In a member, what one policy gives up passes in place to a peer that wants it. That works only if the peer already runs
// there, and a successor takes over the ledger only of a policy that is still assigned. So a policy stays for a while before
// it is told to leave.

const (
	// deletionGrace lets a rename from Git work in either order.
	deletionGrace = 10 * time.Second
	// longestPeerWait limits the wait for a peer that does not replace the policy.
	longestPeerWait = 30 * time.Second
	// peerPoll is how often a policy that waits for a peer looks again.
	peerPoll = 500 * time.Millisecond
)

// handover is why a policy is not yet told to leave a member.
type handover struct {
	// waitingFor completes "waiting for".
	waitingFor string
	// since is when the wait for peers began. It is zero if it has not.
	since time.Time
	// again is how soon to decide again.
	again time.Duration
}

// handsOver reports false for a policy that was asked to orphan its objects, as by `hub keep`. That waits for no other.
// One that would have deleted nothing anyway always counts as orphaning, and still waits for a successor.
func (s situation) handsOver() bool {
	evaluation := s.policy.Spec.Evaluation
	deletesNothing := !s.policy.Spec.Synchronizes() || s.policy.Spec.Mode == v1.ModeObserve
	return !evaluation.OrphanDownstreamOnPolicyDelete.On() && (!s.orphaning || deletesNothing)
}

// awaitHandover returns nil if a policy that is to leave a member may now be told to.
//
// The wait for peers counts from when this process began it. After an outage the peers have had no chance to start, so a
// limit that had run out meanwhile would delete objects which they want.
func (s situation) awaitHandover(slot *slot) *handover {
	if deleting(s.policy) && !slot.member.Spec.Drain {
		// The stored time is rounded down to a whole second.
		if left := s.policy.DeletionTimestamp.Add(deletionGrace + time.Second).Sub(s.now); left > 0 {
			return &handover{waitingFor: "10 seconds to pass, in case another policy takes its objects over", again: left}
		}
	}
	member, since := slot.member, cmp.Or(s.waitingSince[slot.current.UID], s.now)
	awaitedPeers, err := s.awaitedPeers()
	if err != nil {
		return &handover{waitingFor: "the other policies to be read: " + err.Error(), again: peerPoll}
	}
	deletes := slot.wanted.Removal != v1.RemovalOrphan && hasWritten(slot.current)
	for _, h := range awaitedPeers {
		if !h.successor && (!deletes || s.now.Sub(since) >= longestPeerWait) {
			break
		}
		reference := ReferenceTo(h.policy)
		if Selects(h.policy, h.selector, member) && h.isAwaited(s.assignmentOf(reference, member.Name)) {
			waitingFor := "policy " + words.PolicyName(reference) + " to run in member " + member.Name + ", where it may take objects over"
			return &handover{waitingFor: waitingFor, since: since, again: peerPoll}
		}
	}
	return nil
}

// isAwaited decides for a member that the peer selects, given its assignment there, which may be nil.
func (h awaitedPeer) isAwaited(a *v1.PolicyAssignment) bool {
	if a == nil || a.Spec.PolicyUID != h.policy.UID || a.Spec.Removal != "" || a.Status.Revision != a.Spec.Revision {
		return true
	}
	if a.Spec.Revision == h.revision {
		return false
	}
	rollout := h.policy.Status.Rollout
	waitsForPerson := h.policy.Status.ObservedGeneration == h.policy.Generation && rollout != nil && (rollout.Gate != "" || rollout.Halted)
	return h.successor || !waitsForPerson
}

// waitingSince returns when each wait for peers began. One that is over stays until its assignment shows that, or it would
// begin again.
func (p *plan) waitingSince(s situation) map[types.UID]time.Time {
	since := map[types.UID]time.Time{}
	for _, slot := range p.slots {
		switch {
		case slot.handover != nil:
			since[slot.current.UID] = slot.handover.since
		case slot.toldToLeave() && slot.current.Spec.Removal == "":
			since[slot.current.UID] = s.waitingSince[slot.current.UID]
		}
	}
	return since
}
