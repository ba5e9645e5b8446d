package triggers

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

const (
	// retryAllSeparation keeps triggers that heal one by one from each retrying all the others.
	retryAllSeparation = 5 * time.Second
	// exemptRetry is when an exempt trigger whose read failed is evaluated again. It has no problem that would see to that.
	exemptRetry = 30 * time.Second
)

// Run is a snapshot of a trigger, taken when a worker begins to serve it. It ends in Finish, Abandon or Dismiss.
type Run struct {
	Key downstream.Key
	UID types.UID
	// Origin is nil if the policy no longer has the trigger's kind.
	Origin   Origin
	History  decide.History
	Standing decide.Standing
	Seed     *access.Seed
	// Skipping is true if its last run found that the member lacks a kind.
	Skipping bool
	// Cause is all that has changed since the trigger's last success.
	Cause decide.Cause
	// Changed is when the first change came that this run serves. It is zero for a retry.
	Changed time.Time

	events  uint32
	retries uint64
}

// Begin starts a run. It reports false for a trigger that has been dismissed.
func (tb *Table) Begin(t *Trigger) (Run, bool) {
	if tb.find(t.Key()) != t {
		return Run{}, false
	}
	run := Run{
		Key: t.Key(), UID: t.uid, Origin: tb.origins.Of(t.Key()), History: t.past, Standing: t.Claimant.Standing, Seed: t.seed,
		Cause: t.unserved | t.cause, events: t.events, retries: tb.retries,
	}
	run.Skipping = t.trouble != nil && t.trouble.problem.LacksKind
	if t.queued.IsOpen() {
		run.Changed = time.Unix(0, t.changed)
	}
	t.unserved, t.cause = run.Cause, 0
	t.running, t.queued = t.queued, health.Ticket{}
	tb.stalled.Delete(t)
	return run, true
}

// Current reports whether a run is still of the object that has the trigger's name.
func (t *Trigger) Current(run Run) bool { return t.uid == run.UID }

// Evaluated records what a run has found. Its writes may follow.
func (tb *Table) Evaluated(t *Trigger, run Run, found *access.Assessment) {
	standing, state := found.Standing, found.Ledger
	t.running.Evaluated()
	t.Claimant.Standing, t.passedOver = standing, found.PassedOver
	t.older = found.Older
	t.exempt = found.ExemptBy != "" || slices.ContainsFunc(found.Objects, func(d engine.Desired) bool { return found.ExemptionOf(d) != "" })
	if standing != decide.Failing && standing != decide.ExemptAndFailing {
		t.lastKnown = standing
	}
	if standing == decide.Wanting {
		t.seed = found.Seed
	}
	if found.WorthRetrying {
		tb.flow.AddAfter(&t.task, queue.Backlog, exemptRetry)
	}
	if state == ledger.Pending {
		tb.hasNews = true
		t.due = cmp.Or(t.due, tb.Start())
	}
	if t.events == run.events {
		t.past.Ledger = state
	}
}

// Ending is how a run's writes went.
type Ending struct {
	// Problem is nil if all went well.
	Problem *health.Problem
	// LacksSource says that the problem is only that a source is missing.
	LacksSource bool
	// Writes are those that failed.
	Writes decide.Failures
	// Wrote is true if the trigger is the writer of some synchronized object.
	Wrote bool
	// OneShot is true if the policy does not synchronize.
	OneShot bool
}

// Finish ends a run that was Evaluated, and arranges a retry if it failed. It returns the problem that it had before.
func (tb *Table) Finish(t *Trigger, run Run, ending Ending) (before *health.Problem) {
	t.running.Close()
	if t.events == run.events {
		t.record(ending)
	}
	failures := 0
	if t.trouble != nil {
		before, failures = t.trouble.problem, t.trouble.failures
	}
	if ending.Problem == nil {
		tb.succeed(t, before)
		return before
	}
	t.trouble = &trouble{ending.Problem, ending.LacksSource, ending.Writes, failures + 1}
	tb.troubled[index.DigestOf(t.Key())] = t
	if ending.Problem.Retry != health.OnEvent {
		tb.flow.AddAfter(&t.task, queue.Backlog, ending.Problem.Delay(t.trouble.failures, len(tb.troubled)))
	}
	return before
}

// record brings a trigger's history up to date.
func (t *Trigger) record(ending Ending) {
	switch t.Claimant.Standing {
	case decide.Unmatched, decide.Ending:
		t.past.Generated = false
	case decide.Wanting:
		t.past.Generated = ending.Wrote
		// Serving a one-shot trigger again for a skipped kind would bring back the objects that someone has deleted.
		served := ending.Problem == nil || ending.OneShot && ending.Problem.ServedTheRest
		if served {
			t.past.Ledger = ledger.Served
		}
		if served && ending.OneShot {
			t.Claimant.Standing = decide.ServedOnce
		}
	}
}

func (tb *Table) succeed(t *Trigger, before *health.Problem) {
	t.trouble, t.unserved = nil, 0
	if t.Claimant.Standing == decide.ExemptAndFailing {
		tb.troubled[index.DigestOf(t.Key())] = t
	} else if len(tb.troubled) > 0 {
		delete(tb.troubled, index.DigestOf(t.Key()))
	}
	// What healed one trigger, such as a grant, has probably healed the others.
	if before != nil && before.Retry != health.OnEvent && time.Since(tb.retried) > retryAllSeparation {
		tb.RetryAll()
	}
}

// Abandon ends a run that could come to no result, and leaves its work due. The trigger runs again at the next Mark or
// RetryAll, or after a pause.
func (tb *Table) Abandon(t *Trigger, run Run, pause time.Duration) {
	if !t.queued.IsOpen() {
		t.queued = tb.agenda.Open(time.Now())
	}
	t.queued.Join(&t.running)
	t.running.Close()
	tb.stalled.Insert(t)
	if tb.retries != run.retries { // what it waits for may have come while it ran
		pause = 0
	}
	tb.flow.AddAfter(&t.task, queue.Backlog, pause)
}

// Dismiss forgets a trigger that its origin no longer has. departed says that it was served once, and still exists.
func (tb *Table) Dismiss(t *Trigger, departed bool) {
	if departed {
		tb.departed.Insert(t.uid)
	}
	t.running.Close()
	t.queued.Close()
	t.Claimant.Standing = decide.Unmatched
	delete(tb.all, index.DigestOf(t.Key()))
	delete(tb.troubled, index.DigestOf(t.Key()))
	tb.deferred.Delete(t)
}
