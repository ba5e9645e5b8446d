package member

import (
	"errors"
	"time"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/plan"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/sweep"
)

// aftermath is how long after its last trigger was served new work still counts as part of a pass. Beyond that a busy
// source would never let one end.
const aftermath = time.Second

// pass follows the work that a start, a new revision, a resumption or the end of a problem calls for.
type pass struct {
	progress decide.Progress
	// began is when it did, and served when it came to Sweeping.
	began, served time.Time
	// surveyed is true once every trigger has been evaluated since it began.
	surveyed bool
	// problem is why it could not end at the last try, and failures counts the tries in a row.
	problem  *health.Problem
	failures int
	// previous is the view that the ledger's marks speak of, for as long as that is an earlier one.
	previous *access.View

	// assigned is when the assignment began. loaded is true once every trigger has been evaluated since, and ended once
	// some pass has.
	assigned      time.Time
	loaded, ended bool
}

// beginPass follows the opening of the tickets that the pass is to wait for.
func (a *Assignment) beginPass() {
	a.pass.progress, a.pass.began, a.pass.problem, a.pass.failures = decide.Evaluating, time.Now(), nil, 0
	a.pass.surveyed = false
}

// catchUp follows the end of a problem. The work that it held up has been due for longer than its tickets show, so the
// policy is Ready only once that is done.
func (a *Assignment) catchUp(now time.Time) {
	nothingLeft := a.unfinished().Clear() && a.strays.Len() == 0
	if a.pass.progress == decide.Evaluating || nothingLeft {
		return
	}
	a.pass.progress, a.pass.served = decide.Sweeping, now
	a.sweepSoon()
}

// unfinished is the horizon of all the assignment's work.
func (a *Assignment) unfinished() health.Horizon {
	strays, _ := a.strays.Unfinished()
	return a.agenda.Unfinished().Earlier(strays)
}

// advance follows each commit that may have ended a wait, and starts what was waiting.
func (a *Assignment) advance() {
	p := &a.pass
	if !p.loaded && a.agenda.Unevaluated().Passed(p.assigned) {
		p.loaded = true
		a.sweepSoon()
	}
	if !p.surveyed && a.agenda.Unevaluated().Passed(p.began) {
		p.surveyed = true
		a.triggers.ResumeDeferred()
	}
	if p.progress == decide.Evaluating && p.loaded && a.agenda.Unfinished().Passed(p.began) {
		p.progress, p.served = decide.Sweeping, time.Now()
		a.status.changed()
	}
	if p.progress == decide.Sweeping || a.strays.Len() > 0 || a.departure != nil || !a.brake.Idle() {
		a.sweepSoon()
	}
	a.tellProgress()
	a.setAlarm()
}

// endPass ends a pass if nothing is left of it, even after a live look at the kinds that the policy is done with.
func (a *Assignment) endPass(worker sweep.Worker) {
	finished, over := a.finishedKinds(worker.Plan)
	if !over {
		return
	}
	var empty []outputs.Kind
	for _, resource := range finished {
		isEmpty, err := worker.CatchUp(a.ctx, resource)
		if err != nil {
			a.failPass(worker.Plan, err)
			return
		}
		if isEmpty {
			empty = append(empty, resource)
		}
	}
	a.commitPass(worker.Plan, empty)
}

func (a *Assignment) passOver(p *plan.Plan) bool {
	if a.pass.progress != decide.Sweeping || !a.maySweep(p) || !a.outputs.Scanned() {
		return false
	}
	return a.unfinished().Passed(a.pass.served.Add(aftermath))
}

// finishedKinds are all of a policy that is leaving, and otherwise those in which it neither has nor wants anything.
func (a *Assignment) finishedKinds(p *plan.Plan) (finished []outputs.Kind, over bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.passOver(p) {
		return nil, false
	}
	if p.Removal == "" && !p.View.Synchronized() {
		return nil, true
	}
	inUse := a.claims.Resources().Union(a.strays.Resources())
	for _, kind := range a.outputs.Recorded() {
		if p.Removal != "" || !inUse.Has(kind) {
			finished = append(finished, kind)
		}
	}
	return finished, true
}

func (a *Assignment) commitPass(p *plan.Plan, empty []outputs.Kind) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.passOver(p) {
		return
	}
	a.pass.progress, a.pass.ended, a.pass.problem = decide.Steady, true, nil
	if p.View.Synchronized() && len(empty) > 0 {
		inUse := a.claims.Resources().Union(a.strays.Resources())
		for _, resource := range empty {
			if !inUse.Has(resource) {
				a.outputs.Drop(resource)
			}
		}
	}
	a.status.changed()
}

func (a *Assignment) failPass(p *plan.Plan, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !p.InForce() {
		return
	}
	before := a.pass.problem
	a.pass.problem = nil
	if !errors.Is(err, sweep.ErrDoubt) {
		a.pass.problem = health.Explain(err, false)
		a.report.Problem(downstream.Key{}, a.pass.problem, before)
	}
	a.pass.failures++
	a.flow.AddAfter(&a.sweeper.task, queue.Urgent, health.Backoff(a.pass.failures, 0))
	a.status.changed()
}
