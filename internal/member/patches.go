package member

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/plan"
	"github.com/fleetgen/fleetgen/internal/member/write"
)

// outdatedPause is how long the trigger of an outdated patch waits, unless an event comes first. The watcher that it is
// read from may be behind that of the patched object, and would give the same result again.
const outdatedPause = 100 * time.Millisecond

// wantedPatch is the body of a wish for a patch.
type wantedPatch struct {
	write.Patch
	// plan is that of its evaluation. It is merged only while that is in force.
	plan  *plan.Plan
	state patchState
	// stamp is the patch.Stamp of the object as the last merge has left it.
	stamp uint64
}

type patchState uint8

const (
	// unmerged patches need a merge, whatever the object is like.
	unmerged patchState = iota
	// inPlace patches need none until the object changes. Nor do failed ones, or until their triggers are evaluated again.
	inPlace
	failed
	// heldBack patches wait to be written together with the withdrawal of their trigger's earlier patch.
	heldBack
	// superseded patches are left to a successor. They need a merge once that no longer patches the object.
	superseded
)

// keepPatch enters the body that an evaluation has found for one of the claim's wishes.
func (c *claim) keepPatch(next write.Patch) {
	p := &wantedPatch{Patch: next, plan: c.a.plan}
	if last := c.patches[next.Body.Key.Patch]; last != nil {
		p.WasInPlace, p.Contest, p.stamp = last.WasInPlace, last.Contest, last.stamp
		if last.state == inPlace && last.stamp == index.Stamp(c.entry()) {
			p.state = inPlace
		}
	}
	c.patches[next.Body.Key.Patch] = p
}

// awaitsWithdrawal reports whether some patch of the policy may be about to be withdrawn from the object. If that is put
// off or held, an edited patch is written without it.
func (c *claim) awaitsWithdrawal() bool {
	for _, s := range c.strays {
		if !s.AtRest() {
			return true
		}
	}
	return false
}

// hasPatchHeldBackInVain reports whether some patch waits for a withdrawal that is not coming.
func (c *claim) hasPatchHeldBackInVain() bool {
	for _, p := range c.patches {
		if p.state == heldBack && p.plan == c.a.plan {
			return !c.awaitsWithdrawal()
		}
	}
	return false
}

// mergeStep returns the write of the object's patches, or nil if all of this claim's are in place.
func (c *claim) mergeStep(verdict decide.Verdict, claims []*claim, verdicts []decide.Verdict) step {
	changed, stamp := !c.a.claims.due[c].changed.Clear(), index.Stamp(c.entry())
	needsMerge := func(wish decide.Wish) bool {
		p := c.patches[wish.Content]
		return p != nil && p.plan == c.a.plan && (p.state == unmerged || p.state == superseded || changed && p.stamp != stamp)
	}
	switch {
	case !slices.ContainsFunc(verdict.Wishes, needsMerge) && !c.hasPatchHeldBackInVain():
		return nil
	case c.isListing():
		c.wait()
		return nil
	}
	return c.patchStep(claims, verdicts, nil, nil)
}

// yieldPatches reports the patches that are left to a successor. It makes no request.
func (c *claim) yieldPatches(verdict decide.Verdict) {
	for _, wish := range verdict.Wishes {
		if p := c.patches[wish.Content]; p != nil && p.state != superseded {
			p.state, p.WasInPlace = superseded, false
			found, _ := c.a.failures.newObstacles(wish.Trigger)
			result := write.Result{Problem: write.Superseded(c.key, verdict.Owner), Refusal: decide.Superseded}
			c.a.failures.enter(wish.Trigger, p.Body.Key, p.Body.Fields, result, found)
		}
	}
}

// merge is one patch on its way through a write.
type merge struct {
	claim     *claim
	wish      decide.Wish
	patch     *wantedPatch
	order     *write.PatchOrder
	obstacles *obstacles
}

// writesWith reports whether two claims' patches can be written with one request.
func (c *claim) writesWith(other *claim) bool {
	return c.isForPatches() && other.kind() == c.kind() && other.a.plan.InForce() && other.a.plan.View.User() == c.a.plan.View.User()
}

// patchStep returns one write with the patches of all policies that act as this claim's does, and with some removals.
// inspected is the object on which those were judged.
func (c *claim) patchStep(claims []*claim, verdicts []decide.Verdict, removals []*write.StrayOrder, inspected *unstructured.Unstructured) step {
	var merges []merge
	var orders []*write.PatchOrder
	var writers []*claim
	for i, other := range claims {
		a := other.a
		if verdicts[i].Step != decide.Merge || !c.writesWith(other) {
			continue
		}
		writers = append(writers, other)
		other.beginWrite()
		alone := !other.awaitsWithdrawal()
		for _, wish := range verdicts[i].Wishes {
			if p := other.patches[wish.Content]; p != nil && p.plan == a.plan {
				found, reader := a.failures.newObstacles(wish.Trigger)
				order := &write.PatchOrder{Patch: p.Patch, Worker: a.worker(), Source: reader, Alone: alone}
				merges, orders = append(merges, merge{other, wish, p, order, found}), append(orders, order)
			}
		}
	}
	worker, kind := c.a.worker(), c.kind()
	next := c.a.newStep(func() {
		after := worker.Patches(c.a.ctx, kind, c.key.Name, orders, removals, inspected)
		c.a.locked(func() {
			for _, m := range merges {
				m.commit(after)
			}
			for _, writer := range writers {
				if !writer.a.claims.due[writer].waiting {
					writer.endWrite()
				}
			}
		})
	})
	for _, writer := range writers {
		next = writer.a.newStep(next)
	}
	return next
}

// commit enters what has come of a merge. after is nil if the object is missing, or the write has failed.
func (m merge) commit(after *unstructured.Unstructured) {
	c, a, order := m.claim, m.claim.a, m.order
	p := c.patches[m.wish.Content]
	if p != nil {
		p.WasInPlace, p.Contest = order.WasInPlace, order.Contest
	}
	if p != m.patch || order.Problem.Pending() || order.Outdated {
		a.sources.Forget(m.obstacles)
	}
	switch {
	case p != m.patch: // A later evaluation has replaced it, or given it up.
		return
	case order.Problem.Pending():
		p.state = unmerged
		c.wait()
		return
	case order.Outdated: // Its owner has changed what it was computed from, which is the new base.
		p.plan, p.state = nil, unmerged
		a.triggers.EnqueueAfter(a.triggers.Find(m.wish.Trigger.Key), outdatedPause, a.claims.due[c].since.Earlier(health.Now()))
		return
	case order.HeldBack && !order.Alone:
		p.state = heldBack
	case order.HeldBack || order.Problem != nil || after == nil:
		p.state = failed
	default:
		p.state = inPlace
	}
	if p.stamp = 0; after != nil {
		p.stamp = patch.Stamp(after)
	}
	a.failures.enter(m.wish.Trigger, order.Body.Key, order.Body.Fields, write.Result{Problem: order.Problem}, m.obstacles)
}
