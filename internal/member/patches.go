package member

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/write"
)

// outdatedPause is how long the trigger of an outdated patch waits, unless an event comes first. The watcher that it is
// read from may be behind that of the patched object, and would give the same result again.
const outdatedPause = 100 * time.Millisecond

// wantedPatch is the body of a wish for a patch. It is merged only while the plan of its evaluation is in force.
type wantedPatch struct {
	write.Patch
	trigger *decide.Trigger
	state   patchState
	// stamp is the patch.Stamp of the object as the last merge has found or left it.
	stamp uint64
	// comparison is the last that a policy which observes has made. It is zero until then.
	comparison downstream.Comparison
}

type patchState uint8

const (
	// unmerged patches need a merge, whatever the object is like.
	unmerged patchState = iota
	// inPlace patches need none until the object changes. Nor do compared and failed ones, or until their triggers are evaluated again.
	inPlace
	compared
	failed
	// heldBack patches wait to be written together with the withdrawal of their trigger's earlier patch.
	heldBack
	// superseded patches are left to a successor. They need a merge once that no longer patches the object.
	superseded
	// outranked patches have lost a field to an older one. That may go with no write, if it had found the field in place.
	outranked
	// outdated patches were computed from what the object's owner has changed since. They wait for another evaluation.
	outdated
)

// keepPatch enters the body that an evaluation has found for one of the claim's wishes.
func (c *claim) keepPatch(wish decide.Wish, order *write.Order) {
	p := &wantedPatch{Patch: order.AsPatch(), trigger: wish.Trigger}
	if last := c.patches[wish.Content]; last != nil && order.Plan.Observes() {
		p.comparison = last.comparison
	} else if last != nil {
		p.WasInPlace, p.Contest, p.stamp = last.WasInPlace, last.Contest, last.stamp
		if last.state == inPlace {
			p.state = inPlace
		}
	}
	c.patches[wish.Content] = p
}

// mergeable returns the patches that may be written, the oldest trigger first.
func (c *claim) mergeable() (found []*wantedPatch) {
	for _, wish := range c.wishes {
		if p := c.patches[wish.Content]; p != nil && p.Plan == c.a.plan && p.state != outdated {
			found = append(found, p)
		}
	}
	return found
}

// awaitsWithdrawal reports whether some patch of the policy may be about to be withdrawn from the object, beside those
// of some removals that are under way. If that is put off or held, an edited patch is written without it.
func (c *claim) awaitsWithdrawal(underWay ...*write.Removal) bool {
	for id, s := range c.strays {
		if !s.AtRest() && !slices.ContainsFunc(underWay, func(r *write.Removal) bool { return r.Plan == c.a.plan && r.Key.Patch == id }) {
			return true
		}
	}
	return false
}

// hasPatchHeldBackInVain reports whether some patch waits for a withdrawal that is not coming.
func (c *claim) hasPatchHeldBackInVain() bool {
	return slices.ContainsFunc(c.mergeable(), func(p *wantedPatch) bool { return p.state == heldBack }) && !c.awaitsWithdrawal()
}

// needsMerge reports false if all of the claim's patches are as the last merge has left them.
func (c *claim) needsMerge() bool {
	stamp := index.Stamp(c.entry())
	isBehind := func(p *wantedPatch) bool {
		return p.state == unmerged || p.state == superseded || p.state == outranked || p.stamp != stamp
	}
	return slices.ContainsFunc(c.mergeable(), isBehind) || c.hasPatchHeldBackInVain()
}

// yieldPatches reports the patches that are left to a successor. It makes no request.
func (c *claim) yieldPatches(verdict decide.Verdict) {
	for _, p := range c.mergeable() {
		if p.state != superseded {
			p.state, p.WasInPlace = superseded, false
			c.a.noteWrite(p.trigger, p.Body.Key, p.Body.Fields, write.Result{Problem: write.Superseded(c.key(), verdict.Owner), Refusal: decide.Superseded})
		}
	}
}

// writesWith reports whether two claims' patches can be written with one request.
func (c *claim) writesWith(other *claim) bool {
	return c.isForPatches() && other.kind() == c.kind() && other.a.plan.InForce() && other.a.plan.View.User() == c.a.plan.View.User()
}

// merge makes one write with the patches of all policies that act as this claim's does, and with some removals.
func (c *claim) merge(claims []*claim, verdicts []decide.Verdict, removals []*write.Removal, due queue.Horizon) {
	var orders []*write.PatchOrder
	var commits []func(after *unstructured.Unstructured)
	for i, other := range claims {
		if verdicts[i].Step != decide.Merge || !c.writesWith(other) {
			continue
		}
		defer other.a.beginWork()()
		alone, before := !other.awaitsWithdrawal(removals...), index.Stamp(other.entry())
		for _, p := range other.mergeable() {
			order := &write.PatchOrder{Patch: p.Patch, Alone: alone}
			orders, commits = append(orders, order), append(commits, func(after *unstructured.Unstructured) { other.commitMerge(p, order, before, after, due) })
		}
	}
	plan, kind := c.a.plan, c.kind()
	var after *unstructured.Unstructured
	err := c.a.attempt(func() (err error) {
		after, err = plan.Patches(c.a.ctx, kind, c.name, orders, removals)
		return err
	})
	for _, r := range removals {
		r.Err = cmp.Or(err, r.Err)
	}
	for i, order := range orders {
		order.Problem = cmp.Or(order.Problem, health.Explain(err, order.Sensitive))
		commits[i](after)
	}
}

// commitMerge enters what has come of one patch. stamp is that of the object before. after is nil if the object is missing,
// or the write has failed.
func (c *claim) commitMerge(p *wantedPatch, order *write.PatchOrder, stamp uint64, after *unstructured.Unstructured, due queue.Horizon) {
	latest := c.patches[p.Body.Key.Patch]
	if latest != nil {
		latest.WasInPlace, latest.Contest = order.WasInPlace, order.Contest
	}
	switch {
	case latest != p: // A later evaluation has replaced it, or given it up.
		return
	case order.Problem.Pending():
		p.state = unmerged
		c.wait(due)
		return
	case order.Outdated:
		p.state = outdated
		c.a.flow.Stall(&c.a.triggers.Find(p.trigger.Key).Task, due, outdatedPause)
		return
	case order.HeldBack && !order.Alone:
		p.state = heldBack
	case order.Outranked:
		p.state = outranked
	case order.HeldBack || order.Problem != nil || after == nil:
		p.state = failed
	default:
		p.state = inPlace
	}
	if p.stamp = stamp; after != nil {
		p.stamp = patch.Stamp(after)
	}
	if p.state != heldBack { // That says nothing of whether an earlier refusal is over.
		c.a.noteWrite(p.trigger, p.Body.Key, p.Body.Fields, write.Result{Problem: order.Problem})
	}
}
