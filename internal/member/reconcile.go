package member

import (
	"errors"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/write"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// offer is what an evaluation brings to the reconciliation of one of its objects.
type offer struct {
	object     objectID
	assignment *Assignment
	// claim is nil unless the order has a body that may be written, for that claim's wish.
	claim  *claim
	wish   decide.Wish
	worker write.Worker
	order  write.Order
	// once is true if the trigger is served only once. Its object is then written whatever other triggers wish.
	once bool
	// result is set if the body was written.
	result write.Result
}

// step is some work on an object, with its commit. It is called without the lock.
type step func()

// reconciliation is one run of the reconciler of objects.
type reconciliation struct {
	loop   *Loop
	object objectID
	// offer is nil unless there is a body that has yet to be used.
	offer *offer
}

// reconcile takes steps for one object until decide.ForObject asks for no more. The offer may be nil.
//
// Only one runs for an object at a time. Another that comes meanwhile has nothing to add unless it brings a body, since
// the first looks at the table again after each step.
func (l *Loop) reconcile(object objectID, o *offer) {
	r := &reconciliation{loop: l, object: object}
	if o != nil && (o.claim != nil || o.once) {
		r.offer = o
	}
	occupied := r.occupy()
	if !occupied {
		return
	}
	defer func() { // After a panic the object is still occupied.
		if occupied {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.vacate(object)
		}
	}()
	for next := r.nextStep(); next != nil; next = r.nextStep() {
		next()
	}
	occupied = false
}

// occupy makes the object this run's. If it is another's, occupy waits only for the sake of a body, and else reports false.
func (r *reconciliation) occupy() bool {
	l := r.loop
	l.mu.Lock()
	defer l.mu.Unlock()
	for done := l.table.busy[r.object]; done != nil; done = l.table.busy[r.object] {
		if r.offer == nil {
			return false
		}
		l.mu.Unlock()
		<-done
		l.mu.Lock()
	}
	l.table.busy[r.object] = make(chan struct{})
	if r.offer != nil && !r.offer.once {
		r.offer.claim.offers--
		r.offer.claim.setDue(health.Now())
	}
	return true
}

func (l *Loop) vacate(object objectID) {
	close(l.table.busy[object])
	delete(l.table.busy, object)
}

// nextStep is the snapshot. If nothing is left to do, it vacates the object and returns nil.
func (r *reconciliation) nextStep() step {
	r.loop.mu.Lock()
	defer r.loop.mu.Unlock()
	if o := r.offer; o != nil && o.once {
		r.offer = nil
		return o.writeOnce()
	}
	claims, verdicts := r.loop.table.decide(r.object, health.Horizon{})
	for i, c := range claims {
		if next := r.stepFor(c, verdicts[i], claims, verdicts); next != nil {
			return next
		}
	}
	for _, c := range claims {
		if work, isDue := c.a.claims.due[c]; isDue && !work.waiting {
			delete(c.a.claims.due, c)
			c.a.reviewSoon()
		}
		c.dropIfUnused()
	}
	r.loop.vacate(r.object)
	return nil
}

// stepFor returns what is to be done for one claim, or nil.
func (r *reconciliation) stepFor(c *claim, verdict decide.Verdict, claims []*claim, verdicts []decide.Verdict) step {
	a := c.a
	work, isDue := a.claims.due[c]
	switch {
	case !a.plan.InForce():
		if isDue {
			c.wait()
		}
		return nil
	case work.waiting:
		return nil
	}
	var next step
	switch verdict.Step {
	case decide.Write, decide.Yield:
		if c.isForPatches() {
			c.yieldPatches(verdict)
		} else {
			next = r.writeStep(c, verdict)
		}
	case decide.Merge:
		next = c.mergeStep(verdict, claims, verdicts)
	case decide.Recover:
		next = c.recoveryStep()
	case decide.Wait:
		c.wait()
	case decide.TakeUpTriggers:
		for _, wish := range verdict.Wishes {
			a.triggers.TakeUp(wish.Trigger.Key)
		}
	case decide.Leave:
		c.setWritten(decide.Wish{}, unwritten)
	}
	if next == nil {
		next = c.removalStep(claims)
	}
	return next
}

// wait leaves a claim due, until a review or an event queues it again.
func (c *claim) wait() {
	work := c.a.claims.due[c]
	work.since, work.waiting = work.since.Earlier(health.Now()), true
	c.a.claims.due[c] = work
}

// isListing reports whether the index of the claim's kind is still being read, so that nothing can be decided from it.
func (c *claim) isListing() bool {
	watcher := c.a.outputs.Watcher(c.kind())
	return watcher != nil && errors.Is(watcher.Err(), watch.ErrListing)
}

// setWritten notes for which wish the whole object is written. An earlier trigger's problem with it ends.
func (c *claim) setWritten(wish decide.Wish, how writeState) {
	if earlier := c.written.Trigger; earlier != nil && earlier != wish.Trigger {
		c.a.failures.clear(earlier, c.key)
	}
	c.written, c.how = wish, how
}

// writeStep returns the write of a whole object, or nil if that is as wanted. If there is no body at hand, it has the
// trigger evaluated again, which brings one.
func (r *reconciliation) writeStep(c *claim, verdict decide.Verdict) step {
	a, o, wish, how := c.a, r.offer, verdict.Wishes[0], writtenAlone
	work := a.claims.due[c]
	if verdict.Step == decide.Yield {
		how = yielded
	} else if len(c.wishes) > 1 {
		how = writtenShared
	}
	// The marks go on saying that an object is shared, so it needs no write when it stops being.
	isWritten := c.written == wish && (c.how == how || c.how == writtenShared && how == writtenAlone)
	switch {
	case isWritten && (work.changed.Clear() || how == yielded || c.isAsWritten()):
		return nil
	case c.isListing():
		c.wait()
		return nil
	case o == nil || o.claim != c || o.wish != wish || o.worker.Plan != a.plan:
		c.how = unwritten
		if c.offers == 0 {
			a.triggers.Enqueue(a.triggers.Find(wish.Trigger.Key), 0, work.priority(), work.since.Earlier(health.Now()))
			a.reviewSoon()
		}
		return nil
	}
	r.offer = nil
	c.setWritten(wish, how)
	c.beginWrite()
	obstacles, reader := a.failures.newObstacles(wish.Trigger)
	o.order.Memory, o.order.Shared, o.order.Source = c.memory, how == writtenShared, reader
	return a.newStep(func() {
		if how == yielded {
			o.result = o.worker.Yield(o.order, verdict.Owner)
		} else {
			o.result = o.worker.Object(a.ctx, o.order)
		}
		a.locked(func() { c.commitWrite(o, obstacles) })
	})
}

// beginWrite and endWrite surround a request for the claim. Afterwards it is due only for what has happened meanwhile.
func (c *claim) beginWrite() {
	c.a.claims.due[c] = claimWork{since: c.a.claims.due[c].since.Earlier(health.Now())}
}

func (c *claim) endWrite() {
	work := c.a.claims.due[c]
	work.since = work.changed.Earlier(health.Now())
	c.a.claims.due[c] = work
}

func (c *claim) commitWrite(o *offer, found *obstacles) {
	a, result, since := c.a, o.result, c.a.claims.due[c].since
	c.memory = result.Memory
	if !writeAlike(o.worker.Plan, a.plan) {
		c.memory.Writer = downstream.Memory{UID: result.Memory.Writer.UID}
	}
	if result.Problem.Pending() || result.Problem != nil && !o.worker.Plan.InForce() {
		a.sources.Forget(found)
		c.how = unwritten
		c.wait()
		return
	}
	a.failures.enter(o.wish.Trigger, c.key, o.order.Desired.Object, result, found)
	c.endWrite()
	if result.Refusal == decide.NameTaken {
		c.owned = ownedObject{}
	}

	entry, s := c.entry(), c.strays[0]
	isOwn := index.Prunable(entry, a.plan.Owns)
	switch {
	case isOwn && result.Effect == write.NeedsReplacing:
		c.setStray(0, entry.UID, decide.Replacement, since).Outdate(since)
	case isOwn && result.Effect == write.NeedsEmptying:
		c.setStray(0, entry.UID, decide.Emptying, since).Outdate(since)
	case s == nil || s.Need == decide.IfLeaving:
	case result.Problem == nil || result.Effect == write.Updated || result.Problem.Reason == v1.ReasonImmutable:
		c.dropStray(0)
	}
}

// writeOnce returns the write for a trigger that is served once. That of a DELETE rule has no claim, and has a source already.
func (o *offer) writeOnce() step {
	a, found := o.assignment, (*obstacles)(nil)
	if o.claim != nil {
		found, o.order.Source = a.failures.newObstacles(o.wish.Trigger)
	}
	return a.newStep(func() {
		o.result = o.worker.Once(a.ctx, o.order)
		a.locked(func() {
			switch {
			case found == nil:
			case o.result.Problem.Pending():
				a.sources.Forget(found)
			default:
				a.failures.enter(o.wish.Trigger, downstream.KeyOf(o.order.Desired), o.order.Desired.Object, o.result, found)
			}
		})
	})
}

// newStep counts some work as the assignment's from now on, whichever policy's task carries it out.
func (a *Assignment) newStep(work step) step {
	a.tasks.running++
	return func() {
		defer a.locked(a.endWork)
		work()
	}
}

// priority is that of an evaluation which brings the body for a write. A repair comes before any backlog.
func (w claimWork) priority() queue.Priority {
	if w.changed.Clear() {
		return queue.Backlog
	}
	return queue.Urgent
}
