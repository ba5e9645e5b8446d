package member

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// judge gathers the facts on which a policy's strays are judged. It is for one look, under the lock.
type judge struct {
	a      *Assignment
	now    time.Time
	others decide.Others
	// peers are by the kind that they may write.
	peers map[schema.GroupResource][]decide.Peer
}

func (a *Assignment) newJudge() *judge {
	others, _ := a.triggers.Others()
	others.Failing = others.Failing || len(a.sources.Stale()) > 0 // An unseen change may make any trigger want more.
	return &judge{a: a, now: time.Now(), others: others, peers: map[schema.GroupResource][]decide.Peer{}}
}

func (j *judge) judge(s *strays.Stray, c *claim) {
	a := j.a
	leftByPredecessor := s.Marks != nil && s.Marks.Policy != a.plan.View.Owner().Policy
	s.Others, s.Inherited = j.others, s.Found && (leftByPredecessor || a.outputs.Inherited(c.kind()))
	s.Trigger, s.Substitutes, s.Peers = decide.Unevaluated, decide.Written, decide.NoPeerWait
	if s.Marks != nil {
		if t := a.triggers.Find(s.Marks.Trigger.Key()); t != nil {
			s.Trigger, s.Substitutes = t.Standing, t.SubstitutesFor(s.Key)
		}
		for _, peer := range j.peersFor(s) {
			if wait := decide.WaitFor(peer, s.Appeared, j.now); wait > s.Peers && peer.Name != s.Heir {
				s.Peers, s.Successor = wait, peer.Name
			}
		}
	}
	s.Judge(&a.plan.Policy, a.brake, a.review.unreviewed)
	if s.Decision.Action == decide.TakeUpTrigger {
		a.triggers.TakeUp(s.Marks.Trigger.Key())
	}
}

// peersFor returns the other policies that could come to want a stray.
func (j *judge) peersFor(s *strays.Stray) []decide.Peer {
	peers, known := j.peers[s.Key.Resource]
	if known {
		return peers
	}
	for _, other := range j.a.loop.assignments {
		p, successor := other.plan, other.plan.Replaces(&j.a.plan.Policy)
		if !p.IsPeerOf(&j.a.plan.Policy) || other.config.Removal != "" || !successor && !p.View.Revision.Policy.MayWrite(s.Marks.Kind(), s.Key.Resource.Resource) {
			continue
		}
		faulty := slices.ContainsFunc(other.setup.faults, func(fault *health.Problem) bool { return !p.Skips(fault) })
		// A peer whose other triggers are still being evaluated is worth the wait, though one has failed.
		_, failing := other.triggers.Others()
		due := other.unfinishedSince()
		peers = append(peers, decide.Peer{
			Name: words.PolicyName(p.Reference), Successor: successor, Began: other.pass.replanned, DueSince: time.Time(due),
			InPass: !due.Passed(other.pass.replanned) || j.a.config.Removal != "",
			Blind:  other.config.Suspended || faulty || failing && successor,
		})
	}
	j.peers[s.Key.Resource] = peers
	return peers
}
