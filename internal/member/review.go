package member

import (
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/strays"
)

const (
	// A review costs a look at all that is due. So reviews are at least quickReview apart, and slowReview amid a backlog that
	// has no strays.
	quickReview = 100 * time.Millisecond
	slowReview  = time.Second
	// fewStrays are queued before any backlog. More would hold up repairs.
	fewStrays = 16
)

// review derives from a policy's state all that does not belong to one trigger or object. It follows every task and event,
// and repeats while anything is due. So nothing has to be told that what it waits for has come.
type review struct {
	// timer is set for next, unless that is zero.
	timer      *time.Timer
	last, next time.Time
	// backlog is what the last review has found, and told what the Host last heard of.
	backlog queue.Horizons
	told    outline

	// evaluated has the triggers whose evaluations have ended since the strays were last judged, and unreviewed is the
	// horizon of those. They may have made work for some strays that seem to be at rest.
	evaluated  sets.Set[downstream.Key]
	unreviewed queue.Horizon
}

// noteEvaluation has the strays of a trigger inspected again.
func (a *Assignment) noteEvaluation(trigger downstream.Key, due queue.Horizon) {
	if r := &a.review; r.evaluated != nil {
		r.evaluated.Insert(trigger)
		r.unreviewed = r.unreviewed.Earlier(due)
	}
}

func (a *Assignment) reviewSoon() {
	separation := quickReview
	if len(a.claims.strays) == 0 && a.flow.Due() > 1 {
		separation = slowReview
	}
	a.reviewAt(a.review.last.Add(separation))
}

func (a *Assignment) reviewAt(at time.Time) {
	r := &a.review
	if !r.next.IsZero() && !r.next.After(at) || a.ctx.Err() != nil {
		return
	}
	r.next = at
	if r.timer == nil {
		r.timer = time.AfterFunc(time.Until(at), func() {
			a.loop.mu.Lock()
			defer a.loop.mu.Unlock()
			a.survive(a.doReview)
		})
	} else {
		r.timer.Reset(time.Until(at))
	}
}

func (a *Assignment) doReview() {
	r, p, now := &a.review, &a.pass, time.Now()
	r.last, r.next = now, now // What the review itself changes needs no other.
	b := a.backlog()
	if !p.evaluated && b.Unevaluated.Passed(p.began) {
		p.evaluated = true
		a.flow.Wake()
	}
	// A policy whose triggers fail can still ask to leave.
	looksAtStrays := a.mayPrune() || a.plan.Asking != "" && a.plan.InForce() && len(a.outputs.Errs()) == 0
	if looksAtStrays {
		a.findStrays(b)
		a.reviewStrays(b, now)
		b = a.backlog()
	}
	if p.closing == kindsOpen && a.mayPrune() && a.outputs.Scanned() && b.All.Passed(p.began) {
		a.endPass()
	}
	r.backlog, r.next = b, time.Time{}
	a.tellHost(b, now)

	switch {
	case a.config.Suspended:
	case looksAtStrays && !a.loop.unreachable && a.claims.anyStray(func(s *strays.Stray) bool { return !s.AtRest() || s.Judging() }):
		a.reviewAt(now.Add(quickReview))
	case !b.All.Clear() && b.All.Passed(now.Add(-decide.Patience)) && !b.All.Passed(now.Add(slowReview-decide.Patience)):
		a.reviewAt(time.Time(b.All).Add(decide.Patience)) // That is when the work falls overdue.
	case !b.All.Clear() || a.resuming(now) || a.claims.anyStray((*strays.Stray).Retrying):
		a.reviewAt(now.Add(slowReview))
	}
}

// mayPrune reports whether enough is known for anything to be removed.
func (a *Assignment) mayPrune() bool {
	return a.plan.InForce() && a.panicked == nil && (a.pass.evaluated || a.pass.ended) && a.watchesCurrent()
}

// findStrays goes through the kinds that have not been looked at under this plan, for objects that no trigger has claimed.
// It waits until the triggers have been evaluated, or every object would be a stray at first.
func (a *Assignment) findStrays(b queue.Horizons) {
	if !b.Unevaluated.Passed(a.pass.replanned) && a.plan.Asking == "" {
		return
	}
	due := queue.Now()
	if a.pass.closing == kindsOpen {
		due = queue.Horizon(a.pass.began)
	}
	for kind, names := range a.outputs.Unscanned(a.plan.Owns) {
		for _, name := range names {
			key := downstream.Key{Resource: kind.Resource.GroupResource(), Name: name}
			c := a.loop.table.open(a, key, kind)
			// An exempt object may have been left alone before the index could show that it is protected.
			mayUnprotect := c.written.Trigger == nil && c.isProtected()
			if a.preview.picks(key, "") && (len(c.wishes) == 0 || c.isForPatches() || a.config.Removal != "" || mayUnprotect) {
				if a.loop.table.decide(c.id, due); c.isProtected() {
					c.enqueue(queue.Backlog, due)
				}
				c.dropIfUnused()
			}
		}
	}
}

// reviewStrays judges every stray on what is known, queues those that need an inspection, and has the brake count them.
func (a *Assignment) reviewStrays(b queue.Horizons, now time.Time) {
	r, judge := &a.review, a.newJudge()
	r.unreviewed = r.unreviewed.Earlier(b.Unwritten) // A run that is under way has changed the facts too.
	var all, queued []*strays.Stray
	unsettled := sets.New[outputs.Kind]()
	for s, c := range a.claims.openStrays() {
		switch {
		case b.Unwritten.Passed(s.Appeared):
			s.Stage = strays.Finished
		case b.Unevaluated.Passed(s.Appeared):
			s.Stage = max(s.Stage, strays.Unwritten)
		}
		judge.judge(s, c)
		if s.Marks == nil && len(r.evaluated) > 0 || s.Marks != nil && r.evaluated.Has(s.Marks.Trigger.Key()) {
			s.TriggerEvaluated(r.unreviewed)
		}
		if s.NeedsInspection(&a.plan.Policy, now) {
			queued = append(queued, s)
		}
		if c.hasPatchHeldBackInVain() || s.IsExempt() && c.isProtected() && a.plan.Leaving == "" && a.claims.stillProtected[c].problem == nil {
			c.enqueue(queue.Backlog, queue.Now())
		}
		if s.Found && s.Need != decide.IfLeaving {
			unsettled.Insert(c.kind())
		}
		all = append(all, s)
	}
	if r.unreviewed, r.evaluated = (queue.Horizon{}), nil; len(all) > 0 {
		r.evaluated = sets.New[downstream.Key]()
	}

	// Those that are queued together share an inquiry, which evaluates each of their triggers once.
	inquiry, priority := a.plan.View.Inquire(), queue.Urgent
	if len(queued) > fewStrays {
		priority = queue.Backlog
	}
	for _, s := range queued {
		s.Queue(inquiry)
		a.claims.strays[s].enqueue(priority, queue.Horizon{})
	}

	knowsAll := a.outputs.Scanned() && b.Unwritten.Passed(a.pass.replanned)
	switch {
	case a.plan.Asking != "":
		a.brake.Count(&a.plan.Policy, all, 0, false)
	case knowsAll:
		a.brake.Count(&a.plan.Policy, all, a.triggers.Outage(), a.plan.Leaving == "" && a.readsHub())
	}
	if b.Unevaluated.Passed(a.pass.replanned) && !a.plan.Observes() { // One that observes deals with nothing that it has found.
		a.outputs.Settle(unsettled)
	}
}

// outline is the little of a status that is worth storing even amid a backlog.
type outline struct {
	generation                  int64
	progress                    decide.Progress
	overdue, resuming, troubled bool
	suspended, counted          bool
	faults, hubSources          int
	held                        *v1.HeldDeletions
}

// tellHost says that the status may have changed. Amid a backlog there is mostly progress to tell, of which the whole
// process tells only a little, unless the ledger is all that keeps a trigger from being served twice.
func (a *Assignment) tellHost(b queue.Horizons, now time.Time) {
	if a.pass.admitted.IsZero() && len(a.status.Conditions) == 0 { // It has yet to begin, and has nothing to take back.
		return
	}
	next := outline{
		generation: a.config.Generation, progress: a.progress(b), overdue: !b.All.Passed(now.Add(-decide.Patience)), resuming: a.resuming(now),
		troubled: a.triggers.Troubled() > 0 || a.unprotected() != nil, suspended: a.config.Suspended, counted: a.brake.Counted(),
		faults: len(a.faults()), held: a.brake.Report(),
	}
	if a.config.Pins != nil { // A trigger may wait for a source that the hub knows of only from status.
		next.hubSources = len(a.sources.OnHub())
	}
	amidBacklog := !b.Unwritten.Clear() && a.plan.Synchronized() && !a.config.Suspended
	if !amidBacklog || next != a.review.told || !next.resuming && a.loop.hub.progress.Allow() {
		a.review.told = next
		a.host.Changed()
	}
}
