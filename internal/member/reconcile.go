package member

import (
	"cmp"
	"errors"
	"slices"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/write"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// withObject does some work on an object, once nobody else does. It does nothing if the assignment stops before that.
func (a *Assignment) withObject(id objectID, holder *claim, work func()) {
	busy := a.loop.table.busy
	for _, isBusy := busy[id]; isBusy; _, isBusy = busy[id] {
		if a.ctx.Err() != nil {
			return
		}
		a.loop.released.Wait()
	}
	busy[id] = occupation{holder: holder}
	defer func() {
		changed := busy[id].changed
		delete(busy, id)
		a.loop.released.Broadcast()
		if !changed.Clear() {
			holder.noteEvent(changed)
		} else if holder != nil {
			holder.dropIfUnused()
		}
	}()
	work()
}

// runTask reconciles the object, and then sees to the strays that a review has queued.
func (c *claim) runTask() {
	c.reconcile(c.a.flow.HorizonsOf(c.task).All)
	// The strays say for themselves since when they have been due, and a slow removal must not hold up the others.
	c.a.flow.Advance(c.task, queue.Other, queue.Horizon{})
	if len(c.strays) > 0 {
		c.a.withObject(c.id, c, c.removeStrays)
	}
}

// reconcile asks decide.ForObject what is to be done for the claim, and does that.
func (c *claim) reconcile(due queue.Horizon) {
	c.a.withObject(c.id, c, func() {
		claims, verdicts := c.a.loop.table.decide(c.id, due)
		at, offered := slices.Index(claims, c), c.body
		switch {
		case at < 0: // It has been dropped.
		case !c.a.plan.InForce():
			c.enqueue(queue.Backlog, due)
		default:
			plan := c.a.plan
			c.carryOut(verdicts[at], claims, verdicts, due)
			if verdicts[at].Unprotect && !c.exemptionInDoubt {
				c.unprotect(plan, due)
			} else {
				delete(c.a.claims.stillProtected, c)
			}
		}
		if c.body == offered {
			c.body = nil
		}
	})
}

func (c *claim) carryOut(verdict decide.Verdict, claims []*claim, verdicts []decide.Verdict, due queue.Horizon) {
	switch verdict.Step {
	case decide.Write, decide.Yield:
		if c.isForPatches() {
			c.yieldPatches(verdict)
		} else {
			c.writeWhole(verdict, due)
		}
		return
	case decide.Compare:
		if !c.isForPatches() {
			c.writeWhole(verdict, due)
			return
		}
		if c.needsMerge() && c.isListed(due) {
			c.comparePatches(due)
		}
	case decide.Merge:
		if c.needsMerge() && c.isListed(due) {
			c.merge(claims, verdicts, nil, due)
		}
	case decide.Recover:
		c.recover(due)
	case decide.Wait:
		c.wait(due)
	case decide.TakeUpTriggers:
		for _, wish := range c.wishes {
			c.a.triggers.TakeUp(wish.Trigger.Key)
		}
	}
	c.setWritten(written{})
}

// isListed has the claim wait if the index of its kind is still being read, since nothing can be decided from that.
func (c *claim) isListed(due queue.Horizon) bool {
	watcher := c.a.outputs.Watcher(c.kind())
	isListing := watcher != nil && errors.Is(watcher.Err(), watch.ErrListing)
	if isListing {
		c.setWritten(written{})
		c.wait(due)
	}
	return !isListing
}

// setWritten notes for which wish the whole object is written. An earlier trigger's problem with it ends.
func (c *claim) setWritten(next written) {
	if earlier := c.written.Trigger; earlier != nil && earlier != next.Trigger {
		c.a.noteWrite(earlier, c.key(), nil, write.Result{})
	}
	if c.written = next; next.Trigger == nil {
		delete(c.a.claims.compared, c)
	}
}

// writeWhole writes an object unless that is as wanted, or compares it. If there is no body at hand, it has the trigger
// evaluated again, which brings one.
func (c *claim) writeWhole(verdict decide.Verdict, due queue.Horizon) {
	a, last := c.a, c.written
	next := written{Wish: verdict.Wishes[0], version: index.Version(c.entry()), shared: len(c.wishes) > 1, yielded: verdict.Step == decide.Yield}
	hasBody := c.body != nil && c.body.wish == next.Wish && c.body.order.Plan == a.plan
	// The marks go on saying that an object is shared, so it needs no write when it stops being.
	isSame := last.Wish == next.Wish && last.yielded == next.yielded && (last.shared || !next.shared)
	switch t := a.triggers.Find(next.Trigger.Key); {
	case !hasBody && isSame && (next.yielded || verdict.Step == decide.Compare || c.isAsWritten()), !c.isListed(due):
		return
	case !hasBody && isSame: // A repair comes before any backlog.
		a.triggers.Enqueue(t, 0, queue.Urgent, due.Earlier(queue.Now()))
		return
	case !hasBody:
		a.triggers.Enqueue(t, 0, queue.Backlog, due.Earlier(queue.Now()))
		return
	}
	order := c.body.order
	order.Memory, order.Shared = c.memory, next.shared
	c.setWritten(next)
	if next.yielded {
		order.Result = order.Yield(verdict.Owner)
	} else {
		a.send(order)
	}
	c.commitWrite(order, due)
}

// send makes the requests for an order, and sets its Result.
func (a *Assignment) send(order *write.Order) {
	var result write.Result
	if err := a.attempt(func() error { result = order.Write(a.ctx); return nil }); err != nil {
		result = order.Failed(err)
	}
	order.Result = result
}

func (c *claim) commitWrite(order *write.Order, due queue.Horizon) {
	a, result := c.a, order.Result
	c.memory, c.written.version = result.Memory, cmp.Or(result.Version, c.written.version)
	if !writeAlike(order.Plan, a.plan) {
		c.memory.Writer = downstream.Memory{UID: result.Memory.Writer.UID}
	}
	if result.Problem.Pending() || result.Problem != nil && !order.Plan.InForce() {
		c.written.Content = 0
		c.wait(due)
		return
	}
	if slices.Contains(c.wishes, c.written.Wish) {
		a.noteWrite(c.written.Trigger, c.key(), order.Desired.Object, result)
	}
	if delete(a.claims.compared, c); order.Plan.Observes() && result.Problem == nil {
		a.claims.compared[c] = result.Comparison
	}
	if result.Refusal == decide.NameTaken && c.owned.uid != "" {
		c.owned = ownedObject{}
		a.loop.table.enqueueOthers(c) // They may have left the object to this repair.
	}

	entry, s := c.entry(), c.strays[0]
	switch {
	case index.Prunable(entry, a.plan.Owns) && result.Need != decide.Unwanted:
		c.setStray(0, entry.UID, result.Need, due).Outdate(due)
	case s == nil || s.Need == decide.IfLeaving:
	case result.Problem == nil || result.Effect == write.Updated || result.Problem.Reason == v1.ReasonImmutable:
		c.dropStray(0)
	}
}

// writeOnce carries out an order of a trigger that is served once, whatever other triggers wish.
func (a *Assignment) writeOnce(order *write.Order) {
	order.Result = order.Failed(health.ErrSuperseded)
	a.withObject(index.DigestOf(order.Key().Whole()), nil, func() { a.send(order) })
}

// recover looks for a whole object that is decide.Lost. If that fails, it is tried again in a while.
func (c *claim) recover(due queue.Horizon) {
	a, plan, kind, watcher, uid := c.a, c.a.plan, c.kind(), c.a.outputs.Watcher(c.kind()), c.owned.uid
	if err := a.attempt(func() error { return plan.Recover(a.ctx, watcher, kind, c.key(), uid) }); err != nil {
		a.report.Problem(downstream.Key{}, health.Explain(err, true))
		c.wait(due)
		return
	}
	c.owned = ownedObject{}
}
