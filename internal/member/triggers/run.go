package triggers

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// ErrLedgerFull keeps a policy from serving a trigger that it could not record, and would serve again after each restart.
var ErrLedgerFull = fmt.Errorf("with synchronize off, a policy serves at most %d triggers that exist at one time in a member; "+
	"split it, or turn synchronize on", ledger.MaxEntries)

// Run is a snapshot of a trigger, taken when a worker begins to evaluate it.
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

	events uint32
	// served is its entry in the ledger if the run succeeds.
	served ledger.Entry
}

// Begin starts a run. It reports false for a trigger that has been dismissed.
func (tb *Table) Begin(view *access.View, t *Trigger) (Run, bool) {
	if tb.Find(t.Key) != t {
		return Run{}, false
	}
	origin := tb.OriginOf(t.Key)
	candidate, _ := origin.Find(t.Key.Name)
	state := t.past.state(view.Synchronized())
	return Run{
		Key: t.Key, UID: t.uid, Created: candidate.Times.Created, Origin: origin, State: state, Seed: t.seed, Cause: t.cause,
		WasServed: t.past.Entry != ledger.None, Settled: state == ledger.Served && t.Standing == decide.ServedOnce && len(t.troubles) == 0,
		LedgerFull: tb.full && t.past.Entry == ledger.None && !view.Synchronized(),
		events:     t.past.events, served: ledger.ServedAt(t.past.Due, tb.Start(), operations(view, candidate)),
	}, true
}

// Current reports whether a run is still of the object that has the trigger's name.
func (t *Trigger) Current(run Run) bool { return t.uid == run.UID }

// Evaluated records what a run has found. The writes for its objects may follow.
func (tb *Table) Evaluated(t *Trigger, found *access.Assessment) {
	t.Standing, t.passedOver, t.older = found.Standing, found.PassedOver, found.Older
	t.exempt = found.ExemptBy != "" || slices.ContainsFunc(found.Objects, func(d engine.Desired) bool { return found.ExemptionOf(d) != "" })
	if t.Standing != decide.Failing && t.Standing != decide.ExemptAndFailing {
		t.known = t.Standing == decide.Wanting || t.Standing == decide.Exempt
	}
	if t.Standing == decide.Wanting {
		t.seed = found.Seed
	}
	if t.past.Presumed && t.Standing != decide.ServedOnce {
		t.past.Entry = ledger.None
	}
	if t.Standing == decide.Wanting && t.past.Entry == ledger.None && t.past.Due == 0 {
		t.past.Entry = ledger.Pending // Its metadata does not show why it is taken up, and its objects may be deleted.
	}
	t.past.Presumed = false
	tb.dropUnwantedTroubles(t, found)
}

// Finish ends a run that was Evaluated. served says that the trigger has been given all that it wants.
func (tb *Table) Finish(t *Trigger, run Run, served, synchronized bool) {
	if served && tb.flow.HorizonsOf(&t.Task).Unevaluated.Clear() {
		t.cause = 0
	}
	switch {
	case !t.Current(run) || t.past.events != run.events: // The next run serves the later event.
	case t.Standing == decide.Wanting && served && !synchronized:
		t.past.Entry, t.past.witnessed, t.Standing = run.served, false, decide.ServedOnce
	case t.Standing == decide.Wanting && served:
		if t.past.Entry, t.past.witnessed = ledger.None, false; t.past.Due == 0 {
			t.past.Entry = ledger.Pending
		}
	case t.past.Entry == ledger.Pending && synchronized && (t.Standing == decide.Unmatched || t.Standing == decide.Ending):
		t.past.Entry = ledger.None
	}
}

// Dismiss forgets a trigger that its origin no longer has. One that may come back keeps its entry in the ledger.
func (tb *Table) Dismiss(t *Trigger, mayComeBack bool) {
	if mayComeBack && t.past.Entry != ledger.None {
		tb.absent[ledger.IDOf(t.uid)] = t.past.Entry
	}
	t.Standing = decide.Unmatched
	delete(tb.all, index.DigestOf(t.Key))
	delete(tb.troubled, index.DigestOf(t.Key))
}
