package member

import (
	"cmp"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/internal/member/write"
)

// removal is one stray on its way through an inspection, and perhaps on to being removed.
type removal struct {
	*write.Removal
	claim *claim
	stray *strays.Stray
}

// removeStrays inspects the strays that a review has queued, judges them on what it has seen, and removes the ones that may
// go. Withdrawals that await a retry are tried along with those, even other policies', since a patch may be written, or
// the object be valid, only once all are done.
func (c *claim) removeStrays() {
	a := c.a
	isQueued := func(s *strays.Stray) bool { return s.Inquiry != nil }
	anyIsQueued := slices.ContainsFunc(slices.Collect(maps.Values(c.strays)), isQueued)
	removals := c.inspect(func(s *strays.Stray) bool { return isQueued(s) || anyIsQueued && s.AwaitsRetry() })
	for _, other := range a.loop.table.claims[c.id] {
		if len(removals) > 0 && other != c && c.writesWith(other) {
			defer other.a.beginWork()()
			removals = append(removals, other.inspect((*strays.Stray).AwaitsRetry)...)
		}
	}
	claims, verdicts := a.loop.table.decide(c.id, queue.Horizon{})
	removals = slices.DeleteFunc(removals, func(r removal) bool { return !r.mayGo(claims, verdicts) })
	var orders []*write.Removal
	for _, r := range removals {
		orders = append(orders, r.Removal)
	}
	switch kind := c.kind(); {
	case len(orders) == 0:
	case c.isForPatches():
		c.merge(claims, verdicts, orders, queue.Horizon{})
	default:
		orders[0].Err = a.attempt(func() error { return orders[0].Remove(a.ctx, kind) })
	}
	for _, r := range removals {
		r.commit()
	}
}

// inspect looks at some of the claim's strays by live reads.
func (c *claim) inspect(picks func(*strays.Stray) bool) (removals []removal) {
	a, plan, watcher := c.a, c.a.plan, c.a.outputs.Watcher(c.kind())
	inquiry := a.plan.View.Inquire()
	var orders []*write.Removal
	for _, s := range c.strays {
		if picks(s) && a.plan.InForce() {
			order := &write.Removal{Plan: plan, Key: s.Key, UID: s.UID, Need: s.Need, NeedsEvidence: s.NeedsEvidence(&a.plan.Policy)}
			inquiry, orders, removals = cmp.Or(s.Inquiry, inquiry), append(orders, order), append(removals, removal{order, c, s})
		}
	}
	if len(orders) == 0 {
		return nil
	}
	givenUp := a.loop.table.patchesGivenUp(c.id, plan.Asking != "")
	err := a.attempt(func() error { return plan.Inspect(a.ctx, inquiry, watcher, orders, givenUp) })
	for _, order := range orders {
		order.Err = cmp.Or(err, order.Err)
	}
	return removals
}

// isCurrent reports whether the stray is still one, under the plan of its inspection.
func (r removal) isCurrent() bool {
	return r.claim.strays[r.Key.Patch] == r.stray && r.Plan.InForce()
}

// mayGo judges the stray on its inspection. If it is not to be removed now, that ends the try.
func (r removal) mayGo(claims []*claim, verdicts []decide.Verdict) bool {
	a, s := r.claim.a, r.stray
	if !r.isCurrent() {
		return false
	}
	if r.Err == nil && r.Marks == nil { // It has gone, or is not the policy's to prune, though the index says so.
		s.Dismiss()
		return false
	}
	s.Inspected(r.Inspection, r.Err)
	a.newJudge().judge(s, r.claim)
	r.Decision = s.Decision
	if r.Decision.Action == decide.HandOver && !r.findHeir(claims, verdicts) {
		r.Err = cmp.Or(r.Err, strays.ErrDoubt)
	}
	if r.Err != nil || !s.MayGo() || !a.mayPrune() {
		r.conclude()
		return false
	}
	return true
}

// findHeir completes the order for a hand-over. It reports false if the heir has just lost the kind of its trigger.
func (r removal) findHeir(claims []*claim, verdicts []decide.Verdict) (found bool) {
	proposals := verdicts[slices.Index(claims, r.claim)].Proposals
	proposal := proposals[slices.IndexFunc(proposals, func(p decide.Proposal) bool { return p.Patch == r.Key.Patch })]
	heir := claims[slices.IndexFunc(claims, func(c *claim) bool {
		return &c.a.plan.Policy == proposal.Heir && c.isForPatches() == r.claim.isForPatches()
	})]
	wish, _ := heir.wishes.Winner()
	r.Heir = heir.a.plan
	r.HeirTrigger, found = heir.a.triggers.Reference(cmp.Or(wish, heir.wishes[0]).Trigger.Key)
	return found
}

// commit enters how the removal has gone. The watch has the last word: until it shows that, the stray stays dismissed.
func (r removal) commit() {
	if r.Err == nil && r.Decision.Action == decide.Delete {
		r.claim.owned.deleted = true
	}
	switch {
	case !r.isCurrent():
	case r.Err == nil:
		r.stray.Dismiss()
	default:
		r.conclude()
	}
}

func (r removal) conclude() {
	a, err := r.claim.a, r.Err
	if apierrors.IsConflict(err) || request.Gone(err, r.Key.Name.Name) { // It has changed since its inspection.
		err = strays.ErrDoubt
	}
	if now, before := r.stray.Conclude(err, len(a.claims.strays)); now != nil {
		a.report.Problem(downstream.Key{}, now, before)
	}
}
