package member

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/internal/member/write"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// removal is the step that inspects those of a claim's strays which a review has queued, judges them on what it has seen,
// and removes the ones that may go.
type removal struct {
	claim  *claim
	worker write.Worker
	// strays and orders are in the same order.
	strays []*strays.Stray
	orders []write.Removal
}

// removalStep returns nil if no stray of the claim is queued.
func (c *claim) removalStep() step {
	a := c.a
	r := &removal{claim: c, worker: a.worker()}
	for _, s := range c.strays {
		if s.Inquiry != nil {
			s.BeginInspection()
			needsEvidence := a.plan.Removal == "" && a.plan.View.Synchronized() && s.Need != decide.Departure && s.Stage != strays.Unevaluated
			r.strays, r.orders = append(r.strays, s), append(r.orders, write.Removal{Key: s.Key, NeedsEvidence: needsEvidence})
		}
	}
	if len(r.strays) == 0 {
		return nil
	}
	// The strays say for themselves since when they have been due, and a slow removal must not hold up the others.
	if !a.claims.due[c].waiting {
		delete(a.claims.due, c)
	}
	inquiry, uid, kind := r.strays[0].Inquiry, r.strays[0].UID, c.kind()
	return a.newStep(func() {
		var object *unstructured.Unstructured
		var err error
		if problem := a.report.Survive(func() { object, err = r.worker.Inspect(a.ctx, inquiry, kind, uid, r.orders) }); problem != nil {
			err = problem
		}
		var carryOut step
		a.locked(func() { carryOut = r.judge(object, err) })
		if carryOut != nil {
			carryOut()
			a.locked(r.commit)
		}
	})
}

// isCurrent reports whether a stray is still one, under the plan of its inspection.
func (r *removal) isCurrent(s *strays.Stray) bool {
	return r.claim.strays[s.Key.Patch] == s && r.worker.Plan.InForce()
}

// judge takes in the inspection, and keeps only the strays that are to be removed now. It returns the work of that, or nil.
func (r *removal) judge(object *unstructured.Unstructured, failure error) step {
	c, a := r.claim, r.claim.a
	claims, verdicts := a.loop.table.decide(c.id(), health.Horizon{})
	inspected, orders, judge := r.strays, r.orders, a.newJudge()
	r.strays, r.orders = nil, nil
	for i, s := range inspected {
		order, err := orders[i], cmp.Or(failure, orders[i].Err)
		if !r.isCurrent(s) {
			continue
		}
		if err == nil && order.Marks == nil { // It has gone, or is not the policy's to prune, though the index says so.
			s.Dismiss()
			continue
		}
		s.Inspected(order.Inspection, err)
		judge.judge(s, c)
		if err != nil || !s.MayGo() || !a.mayPrune() {
			r.conclude(s, err)
			continue
		}
		if order.Decision = s.Decision; order.Decision.Action == decide.HandOver && !r.findHeir(&order, claims, verdicts) {
			r.conclude(s, strays.ErrDoubt)
			continue
		}
		r.strays, r.orders = append(r.strays, s), append(r.orders, order)
	}
	switch kind := c.kind(); {
	case len(r.orders) == 0:
		return nil
	case c.isForPatches():
		return c.patchStep(claims, verdicts, r.orders, object)
	default:
		return func() {
			order := &r.orders[0]
			if problem := a.report.Survive(func() { order.Err = r.worker.Remove(a.ctx, kind, object, *order) }); problem != nil {
				order.Err = problem
			}
		}
	}
}

// findHeir completes the order for a hand-over. It reports false if the heir's trigger has just gone.
func (r *removal) findHeir(order *write.Removal, claims []*claim, verdicts []decide.Verdict) (found bool) {
	proposals := verdicts[slices.Index(claims, r.claim)].Proposals
	at := slices.IndexFunc(proposals, func(p decide.Proposal) bool { return p.Patch == order.Key.Patch })
	for _, heir := range claims {
		if &heir.a.plan.Policy != proposals[at].Heir || heir.isForPatches() != r.claim.isForPatches() {
			continue
		}
		wish, decided := heir.wishes.Winner()
		if !decided {
			wish = heir.wishes[0]
		}
		order.Heir = new(heir.a.worker())
		order.HeirTrigger, found = heir.a.triggers.Reference(wish.Trigger.Key)
	}
	return found
}

// commit enters how the removals have gone. The watch has the last word: until it shows that, the strays stay dismissed.
func (r *removal) commit() {
	for i, s := range r.strays {
		if r.orders[i].Err == nil && r.orders[i].Decision.Action == decide.Delete {
			r.claim.owned.deleted = true
		}
		switch err := r.orders[i].Err; {
		case !r.isCurrent(s):
		case err == nil:
			s.Dismiss()
		default:
			r.conclude(s, err)
		}
	}
}

func (r *removal) conclude(s *strays.Stray, err error) {
	a := r.claim.a
	if now, before := s.Conclude(err, len(a.claims.strays)); now != nil {
		a.report.Problem(downstream.Key{}, now, before)
	}
}

// recoveryStep returns the search for a whole object that is decide.Lost. If that fails, it is tried again with each review.
func (c *claim) recoveryStep() step {
	a, worker, kind, uid := c.a, c.a.worker(), c.kind(), c.owned.uid
	c.beginWrite()
	return a.newStep(func() {
		err := worker.Recover(a.ctx, kind, c.key, uid)
		a.locked(func() {
			c.endWrite()
			if err != nil {
				a.report.Problem(downstream.Key{}, health.Explain(err, true))
				c.wait()
				return
			}
			c.owned = ownedObject{}
		})
	})
}

// judge gathers the facts on which a policy's strays are judged. It is for one look, under the lock.
type judge struct {
	a         *Assignment
	now       time.Time
	others    decide.Others
	inherited sets.Set[outputs.Kind]
	// peers are by the kind that they may write.
	peers map[schema.GroupResource][]decide.Peer
}

func (a *Assignment) newJudge() *judge {
	others := a.triggers.Others()
	others.Failing = others.Failing || len(a.sources.Stale()) > 0 // An unseen change may make any trigger want more.
	return &judge{a: a, now: time.Now(), others: others, inherited: a.outputs.Inherited(), peers: map[schema.GroupResource][]decide.Peer{}}
}

func (j *judge) judge(s *strays.Stray, c *claim) {
	a := j.a
	s.Others, s.Inherited = j.others, s.Found && j.inherited.Has(c.kind())
	s.Trigger, s.Successors, s.Peers = decide.Unevaluated, decide.Written, decide.NoPeerWait
	if s.Marks != nil {
		if t := a.triggers.Find(s.Marks.Trigger.Key()); t != nil {
			s.Trigger, s.Successors = t.Standing, a.failures.successorsOf(t, s.Key)
		}
		for _, peer := range j.peersFor(s) {
			if wait := decide.WaitFor(peer, s.Appeared, j.now); wait > s.Peers {
				s.Peers, s.Successor = wait, peer.Name
			}
		}
	}
	s.Judge(a.plan, a.brake, a.review.unreviewed)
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
		due := other.unfinishedSince()
		peers = append(peers, decide.Peer{
			Name: words.PolicyName(p.Reference), Successor: successor, Began: other.pass.replanned, DueSince: time.Time(due),
			InPass: !due.Passed(other.pass.replanned) || j.a.config.Removal != "",
			Blind:  other.config.Suspended || faulty || other.triggers.Blind(),
		})
	}
	j.peers[s.Key.Resource] = peers
	return peers
}
