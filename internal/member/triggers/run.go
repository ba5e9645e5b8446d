package triggers

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// exemptRetry is when an exempt trigger whose read failed is evaluated again. It has no problem that would see to that.
const exemptRetry = 30 * time.Second

// ErrLedgerFull keeps a policy from serving a trigger that it could not record, and would serve again after each restart.
var ErrLedgerFull = fmt.Errorf("with synchronize off, a policy serves at most %d triggers that exist at one time in a member; "+
	"split it, or turn synchronize on", ledger.MaxEntries)

// Run is a snapshot of a trigger, taken when a worker begins to evaluate it. It ends in Finish, Abandon or Dismiss.
type Run struct {
	Key downstream.Key
	UID types.UID
	// Created is when the object with that UID was.
	Created int64
	// Origin is nil if the policy no longer has the trigger's kind.
	Origin *Origin
	State  ledger.State
	Seed   *access.Seed
	// WasServed is true if it has an entry in the ledger, and Settled if nothing is left that another evaluation could tell.
	WasServed, Settled bool
	// LedgerFull is true if its service could not be recorded.
	LedgerFull bool
	Cause      decide.Cause
	// Since is when the first change came that this run serves. For a retry it is when the run began.
	Since   health.Horizon
	IsRetry bool

	events  uint32
	retries uint64
	// served is its entry in the ledger if the run succeeds.
	served ledger.Entry
}

// Begin starts a run. It reports false for a trigger that has been dismissed.
func (tb *Table) Begin(view *access.View, t *Trigger) (Run, bool) {
	if tb.Find(t.Key) != t {
		return Run{}, false
	}
	candidate, _ := tb.origins.Find(t.Key)
	queued := tb.due[t].queued
	run := Run{
		Key: t.Key, UID: t.uid, Origin: tb.origins.Of(t.Key), State: t.past.state(view.Synchronized()), Seed: t.seed,
		LedgerFull: tb.full && t.past.Entry == ledger.None && !view.Synchronized(), Cause: t.cause,
		Since: queued.Earlier(health.Now()), IsRetry: queued.Clear(),
		events: t.past.events, retries: tb.retries, served: ledger.ServedAt(t.past.Due, tb.Start(), operations(view, candidate)),
	}
	run.Created, run.WasServed = candidate.Times.Created, t.past.Entry != ledger.None
	run.Settled = run.State == ledger.Served && t.Standing == decide.ServedOnce && t.trouble == nil
	tb.due[t] = work{running: queued}
	tb.stalled.Delete(t)
	return run, true
}

// Current reports whether a run is still of the object that has the trigger's name.
func (t *Trigger) Current(run Run) bool { return t.uid == run.UID }

// Evaluated records what a run has found. The writes for its objects may follow.
func (tb *Table) Evaluated(t *Trigger, run Run, found *access.Assessment) {
	tb.due[t] = work{queued: tb.due[t].queued, running: run.Since, evaluated: true}
	t.Standing, t.passedOver, t.older = found.Standing, found.PassedOver, found.Older
	t.exempt = found.ExemptBy != "" || slices.ContainsFunc(found.Objects, func(d engine.Desired) bool { return found.ExemptionOf(d) != "" })
	if t.Standing != decide.Failing && t.Standing != decide.ExemptAndFailing {
		t.known = t.Standing == decide.Wanting || t.Standing == decide.Exempt
	}
	if t.Standing == decide.Wanting {
		t.seed, t.past.generated = found.Seed, true
	}
	if t.past.Presumed && t.Standing != decide.ServedOnce {
		t.past.Entry = ledger.None
	}
	t.past.Presumed = false
	if found.WorthRetrying {
		tb.RetryAfter(t, exemptRetry)
	}
}

// SetProblem says how a run has gone, and arranges a retry if it failed. lacksSource says that the problem, which may be
// nil, is only that a source is missing. It returns the problem that the trigger had before.
func (tb *Table) SetProblem(t *Trigger, problem *health.Problem, lacksSource bool) (before *health.Problem) {
	failures, digest := 0, index.DigestOf(t.Key)
	if t.trouble != nil {
		before, failures = t.trouble.problem, t.trouble.failures
	}
	t.trouble = nil
	delete(tb.troubled, digest)
	if problem != nil || t.Standing == decide.ExemptAndFailing {
		tb.troubled[digest] = t
	}
	if problem != nil {
		t.trouble = &trouble{problem, lacksSource, failures + 1}
	}
	if problem != nil && problem.Retry != health.OnEvent {
		tb.RetryAfter(t, problem.Delay(failures+1, len(tb.troubled)))
	}
	return before
}

// Finish ends a run that was Evaluated. served says that the trigger has been given all that it wants.
func (tb *Table) Finish(t *Trigger, run Run, served, synchronized bool) {
	tb.endRun(t, health.Horizon{})
	if served && tb.due[t].queued.Clear() {
		t.cause = 0
	}
	switch {
	case !t.Current(run) || t.past.events != run.events: // The next run serves the later event.
	case t.Standing == decide.Unmatched || t.Standing == decide.Ending:
		t.past.generated = false
	case t.Standing == decide.Wanting && served:
		t.past.Entry, t.past.witnessed = ledger.None, false // A synchronized policy stores no entry, and so may remember none.
		if !synchronized {
			t.past.Entry, t.Standing = run.served, decide.ServedOnce
		}
	}
}

// Abandon ends a run that could come to no result, and leaves its work due. The trigger runs again at the next Enqueue or
// RetryAll, or after a pause.
func (tb *Table) Abandon(t *Trigger, run Run, pause time.Duration) {
	tb.endRun(t, run.Since)
	tb.stalled.Insert(t)
	if tb.retries != run.retries { // What it waits for may have come while it ran.
		pause = 0
	}
	tb.RetryAfter(t, pause)
}

// endRun leaves any change due that came during the run, together with what the run has left undone.
func (tb *Table) endRun(t *Trigger, undone health.Horizon) {
	if queued := tb.due[t].queued.Earlier(undone); !queued.Clear() {
		tb.due[t] = work{queued: queued}
		return
	}
	delete(tb.due, t)
}

// Dismiss forgets a trigger that its origin no longer has. One that may come back keeps its entry in the ledger.
func (tb *Table) Dismiss(t *Trigger, mayComeBack bool) {
	if mayComeBack && t.past.Entry != ledger.None {
		tb.absent[ledger.IDOf(t.uid)] = t.past.Entry
	}
	t.Standing = decide.Unmatched
	delete(tb.due, t)
	delete(tb.all, index.DigestOf(t.Key))
	delete(tb.troubled, index.DigestOf(t.Key))
}
