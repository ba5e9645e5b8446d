package member

import (
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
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
	// resumed is when the claims that wait were last queued.
	resumed time.Time
	// backlog is what the last review has found, and told what the Host last heard of.
	backlog backlog
	told    outline

	// evaluations counts the runs that have ended. evaluatedAt has that count for each trigger that has lately had one.
	evaluations uint64
	evaluatedAt map[downstream.Key]uint64
	// unreviewed is the horizon of the evaluations that have ended since the strays were last judged. They may have made
	// work for some that seem to be at rest.
	unreviewed health.Horizon
}

// noteEvaluation has the strays of a trigger inspected again.
func (r *review) noteEvaluation(trigger downstream.Key, due health.Horizon) {
	r.evaluations++
	if r.evaluatedAt != nil {
		r.evaluatedAt[trigger], r.unreviewed = r.evaluations, r.unreviewed.Earlier(due)
	}
}

func (a *Assignment) reviewSoon() {
	separation := quickReview
	if len(a.claims.strays) == 0 && !a.triggers.Idle() {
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
		r.timer = time.AfterFunc(time.Until(at), func() { a.notePanic(a.report.Survive(func() { a.locked(a.doReview) })) })
	} else {
		r.timer.Reset(time.Until(at))
	}
}

func (a *Assignment) doReview() {
	if a.ctx.Err() != nil {
		return
	}
	r, p, now := &a.review, &a.pass, time.Now()
	r.last, r.next = now, now // What the review itself changes needs no other.
	b := a.backlog()
	justEvaluated := !p.evaluated && b.unevaluated.Passed(p.began)
	if justEvaluated || now.Sub(r.resumed) >= slowReview && a.plan.InForce() {
		p.evaluated, r.resumed = p.evaluated || justEvaluated, now
		a.claims.resumeWaiting()
	}
	if !a.isLoading() {
		a.loop.checkTurn()
	}
	// A policy whose triggers fail can still ask to leave.
	looksAtStrays := a.mayPrune() || a.plan.Asking != "" && a.plan.InForce() && len(a.outputs.Errs()) == 0
	if looksAtStrays {
		a.findStrays(b)
		a.reviewStrays(b, now)
		b = a.backlog()
	}
	if p.closing == kindsOpen && a.mayPrune() && a.outputs.Scanned() && b.all.Passed(p.began) {
		a.endPass()
	}
	r.backlog, r.next = b, time.Time{}
	a.tellHost(b, now)

	switch {
	case a.config.Suspended:
	case looksAtStrays && !a.loop.unreachable && a.claims.anyStray(func(s *strays.Stray) bool { return !s.AtRest() || s.Judging(a.plan) }):
		a.reviewAt(now.Add(quickReview))
	case !b.all.Clear() && b.all.Passed(now.Add(-decide.Patience)) && !b.all.Passed(now.Add(slowReview-decide.Patience)):
		a.reviewAt(time.Time(b.all).Add(decide.Patience)) // That is when the work falls overdue.
	case !b.all.Clear() || a.resuming(now) || a.claims.anyStray(func(s *strays.Stray) bool { return s.Retrying(a.plan) }):
		a.reviewAt(now.Add(slowReview))
	}
}

// mayPrune reports whether enough is known for anything to be removed.
func (a *Assignment) mayPrune() bool {
	return a.plan.InForce() && a.tasks.panicked == nil && (a.pass.evaluated || a.pass.ended) && a.watchesCurrent()
}

// findStrays goes through the kinds that have not been looked at under this plan, for objects that no trigger has claimed.
// It waits until the triggers have been evaluated, or every object would be a stray at first.
func (a *Assignment) findStrays(b backlog) {
	if !b.unevaluated.Passed(a.pass.replanned) && a.plan.Asking == "" {
		return
	}
	due := health.Now()
	if a.pass.closing == kindsOpen {
		due = health.Horizon(a.pass.began)
	}
	for kind, names := range a.outputs.Unscanned(a.plan.Owns) {
		for _, name := range names {
			c := a.loop.table.open(a, downstream.Key{Resource: kind.Resource.GroupResource(), Name: name}, kind)
			if len(c.wishes) == 0 || c.isForPatches() || a.config.Removal != "" {
				a.loop.table.decide(c.id(), due)
				c.dropIfUnused()
			}
		}
	}
}

// reviewStrays judges every stray on what is known, queues those that need an inspection, and has the brake count them.
func (a *Assignment) reviewStrays(b backlog, now time.Time) {
	r, judge := &a.review, a.newJudge()
	r.unreviewed = r.unreviewed.Earlier(b.unwritten) // A run that is under way has changed the facts too.
	var all, queued []*strays.Stray
	unsettled, inspecting := sets.New[outputs.Kind](), false
	for s, c := range a.claims.openStrays() {
		switch {
		case b.unwritten.Passed(s.Appeared):
			s.Stage = strays.Finished
		case b.unevaluated.Passed(s.Appeared):
			s.Stage = max(s.Stage, strays.Unwritten)
		}
		judge.judge(s, c)
		if s.Marks != nil && s.Inquiry == nil && r.evaluatedAt[s.Marks.Trigger.Key()] > s.AsOf {
			s.AsOf = r.evaluations
			s.TriggerEvaluated(r.unreviewed)
		}
		if s.NeedsInspection(a.plan, now) {
			queued = append(queued, s)
		}
		if c.hasPatchHeldBackInVain() {
			c.enqueue(queue.Backlog, health.Now())
		}
		if s.Found && s.Need != decide.IfLeaving {
			unsettled.Insert(c.kind())
		}
		all, inspecting = append(all, s), inspecting || s.Inquiry != nil
	}
	r.unreviewed = health.Horizon{}
	if !inspecting {
		r.evaluatedAt = nil
	}
	if r.evaluatedAt == nil && len(all) > 0 {
		r.evaluatedAt = map[downstream.Key]uint64{}
	}

	// Those that are queued together share an inquiry, which evaluates each of their triggers once.
	inquiry, priority := a.plan.View.Inquire(), queue.Urgent
	if len(queued) > fewStrays {
		priority = queue.Backlog
	}
	for _, s := range queued {
		s.Inquiry, s.AsOf = inquiry, r.evaluations
		a.claims.strays[s].schedule(priority)
	}

	knowsAll := a.outputs.Scanned() && b.unwritten.Passed(a.pass.replanned)
	switch {
	case a.plan.Asking != "":
		a.brake.Count(a.plan, all, 0, false)
	case knowsAll:
		a.brake.Count(a.plan, all, a.triggers.Outage(), a.plan.Leaving == "" && a.readsHub())
	}
	for kind := range judge.inherited.Difference(unsettled) {
		if b.unevaluated.Passed(a.pass.replanned) {
			a.outputs.Settle(kind)
		}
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
func (a *Assignment) tellHost(b backlog, now time.Time) {
	if a.pass.admitted.IsZero() && len(a.status.Conditions) == 0 { // It has yet to begin, and has nothing to take back.
		return
	}
	next := outline{
		generation: a.config.Generation, progress: a.progress(b), overdue: !b.all.Passed(now.Add(-decide.Patience)), resuming: a.resuming(now),
		troubled: a.triggers.Troubled()+len(a.failures.byTrigger) > 0, suspended: a.config.Suspended, counted: a.brake.Counted(),
		faults: len(a.faults()), held: a.brake.Report(),
	}
	if a.config.Pins != nil { // A trigger may wait for a source that the hub knows of only from status.
		next.hubSources = len(a.sources.OnHub())
	}
	amidBacklog := !b.unwritten.Clear() && a.plan.View.Synchronized() && !a.config.Suspended
	if !amidBacklog || next != a.review.told || !next.resuming && a.loop.hub.progress.Allow() {
		a.review.told = next
		a.host.Changed()
	}
}
