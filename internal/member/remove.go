package member

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/internal/member/write"
)

// removal is one claim's part in the step that inspects the strays which a review has queued, judges them on what it has
// seen, and removes the ones that may go.
type removal struct {
	claim   *claim
	worker  write.Worker
	inquiry *access.Inquiry
	// strays and orders are in the same order.
	strays []*strays.Stray
	orders []*write.StrayOrder
	// object is what the inspection has seen, unless that has ended in a failure.
	object  *unstructured.Unstructured
	failure error
}

// removalStep returns nil if no stray of the claim is queued. The withdrawals of other policies that have been refused
// are tried along with this one's, since an object may be valid only once both are done.
func (c *claim) removalStep(claims []*claim) step {
	a, own := c.a, c.newRemoval(func(s *strays.Stray) bool { return s.Inquiry != nil })
	if len(own.strays) == 0 {
		return nil
	}
	// The strays say for themselves since when they have been due, and a slow removal must not hold up the others.
	if !a.claims.due[c].waiting {
		delete(a.claims.due, c)
	}
	removals, kind := []*removal{own}, c.kind()
	next := a.newStep(func() {
		for _, r := range removals {
			r.inspect(kind)
		}
		var carryOut step
		a.locked(func() { carryOut = c.judgeAll(removals) })
		if carryOut == nil {
			return
		}
		carryOut()
		for _, r := range removals {
			a.locked(r.commit)
		}
	})
	for _, other := range claims {
		if other == c || !c.writesWith(other) {
			continue
		}
		if r := other.newRemoval((*strays.Stray).WasRefused); len(r.strays) > 0 {
			removals, next = append(removals, r), other.a.newStep(next)
		}
	}
	return next
}

// newRemoval begins the inspection of some of a claim's strays.
func (c *claim) newRemoval(picks func(*strays.Stray) bool) *removal {
	r, p := &removal{claim: c, worker: c.a.worker()}, c.a.plan
	for _, s := range c.strays {
		if !picks(s) {
			continue
		}
		s.BeginInspection(p)
		needsEvidence := p.Leaving == "" && p.View.Synchronized() && s.Need != decide.IfLeaving && s.Stage != strays.Unevaluated
		order := &write.StrayOrder{Key: s.Key, Worker: r.worker, NeedsEvidence: needsEvidence}
		r.inquiry, r.strays, r.orders = s.Inquiry, append(r.strays, s), append(r.orders, order)
	}
	return r
}

func (r *removal) inspect(kind outputs.Kind) {
	a := r.claim.a
	if problem := a.report.Survive(func() { r.object, r.failure = r.worker.Inspect(a.ctx, r.inquiry, kind, r.strays[0].UID, r.orders) }); problem != nil {
		r.failure = problem
	}
}

// isCurrent reports whether a stray is still one, under the plan of its inspection.
func (r *removal) isCurrent(s *strays.Stray) bool {
	return r.claim.strays[s.Key.Patch] == s && r.worker.Plan.InForce()
}

// judgeAll takes in the inspections of the claim's object, and returns the work of removing what may go now, or nil. That
// is conditional on the earliest version that any of those was judged on.
func (c *claim) judgeAll(removals []*removal) step {
	claims, verdicts := c.a.loop.table.decide(c.id(), health.Horizon{})
	var orders []*write.StrayOrder
	var object *unstructured.Unstructured
	for _, r := range removals {
		if r.judge(claims, verdicts); len(r.orders) > 0 {
			orders, object = append(orders, r.orders...), cmp.Or(object, r.object)
		}
	}
	switch a, kind := c.a, c.kind(); {
	case len(orders) == 0:
		return nil
	case c.isForPatches():
		return c.patchStep(claims, verdicts, orders, object)
	default:
		return func() {
			order := orders[0]
			if problem := a.report.Survive(func() { order.Err = order.Worker.Remove(a.ctx, kind, object, order) }); problem != nil {
				order.Err = problem
			}
		}
	}
}

// judge keeps only the strays that are to be removed now.
func (r *removal) judge(claims []*claim, verdicts []decide.Verdict) {
	c, a := r.claim, r.claim.a
	inspected, orders, judge := r.strays, r.orders, a.newJudge()
	r.strays, r.orders = nil, nil
	for i, s := range inspected {
		order, err := orders[i], cmp.Or(r.failure, orders[i].Err)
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
		if order.Decision = s.Decision; order.Decision.Action == decide.HandOver && !r.findHeir(order, claims, verdicts) {
			r.conclude(s, strays.ErrDoubt)
			continue
		}
		r.strays, r.orders = append(r.strays, s), append(r.orders, order)
	}
}

// findHeir completes the order for a hand-over. It reports false if the heir has just lost the kind of its trigger.
func (r *removal) findHeir(order *write.StrayOrder, claims []*claim, verdicts []decide.Verdict) (found bool) {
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
