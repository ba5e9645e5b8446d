package triggers

import (
	"cmp"
	"slices"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Replan says that every trigger is to be evaluated again, by the next Scan that can read its origin.
func (tb *Table) Replan(newRevision bool, cause decide.Cause) {
	for _, t := range tb.all {
		t.cause |= cause
	}
	state := replanned
	if newRevision {
		state = revised
	}
	if len(tb.all) > 0 && tb.origins.Scanned() { // whatever was pending is in the table by now
		tb.inherited.Events.Pending, tb.inherited.Existing.Pending = nil, nil
	}
	for _, f := range tb.origins.kinds {
		f.scan = min(f.scan, state)
	}
}

// Scan queues all triggers of each current origin that has not been read since Replan, and those that have gone. Their
// work has been due for as long as the ticket's.
func (tb *Table) Scan(view *access.View, ticket *health.Ticket) {
	for _, f := range tb.origins.kinds {
		if f.scan != scanned && f.origin.Err() == nil {
			tb.scan(view, f, ticket)
		}
	}
	for _, t := range tb.all {
		f := tb.origins.kinds[t.Key().Resource]
		gone := f != nil && f.scan == scanned && !tb.origins.Has(t.Key())
		if f == nil || gone {
			tb.markWith(t, ticket)
		}
	}
}

// scan queues the oldest first, which lets the ledger's mark follow a backfill.
func (tb *Table) scan(view *access.View, f *followed, ticket *health.Ticket) {
	candidates := f.origin.All()
	slices.SortFunc(candidates, func(a, b Candidate) int {
		return decide.Older(&decide.Party{Key: a.Key, Created: a.Times.Created}, &decide.Party{Key: b.Key, Created: b.Times.Created})
	})
	for _, candidate := range candidates {
		t := tb.enter(view, candidate)
		if t == nil {
			continue
		}
		if f.scan != replanned && tb.due(view, candidate) == 0 {
			t.lapse(view)
		}
		tb.markWith(t, ticket)
	}
	f.scan = scanned
}

func (tb *Table) markWith(t *Trigger, ticket *health.Ticket) {
	tb.Mark(t, 0, queue.Backlog)
	t.queued.Join(ticket)
}

// lapse forgets why a trigger was taken up that is not due under a new revision. So that revision does what a restart
// would do, and what `hub diff` said. What was served once stays so.
func (t *Trigger) lapse(view *access.View) {
	t.past.Generated = false
	servedOnce := !view.Synchronized() && t.past.Ledger != ledger.PassedOver
	if t.past.Ledger != ledger.Pending && !servedOnce {
		t.past.Ledger, t.due = ledger.NotDue, 0
	}
}

// OnEvent notes what an event means for a trigger, and queues that.
func (tb *Table) OnEvent(view *access.View, origin Origin, e index.Event) {
	key := index.KeyOf(e)
	candidate, exists := origin.Find(e.Name)
	if exists {
		t := tb.enter(view, candidate)
		if t != nil && e.New != nil && e.New.UID == t.uid && tb.witnessed(view, t, e, operations(view, candidate)) {
			t.fallDue(cmp.Or(tb.due(view, candidate), tb.Start()))
		}
	}
	if t := tb.find(key); t != nil {
		tb.Mark(t, decide.TriggerChanged, queue.Urgent)
	}
}

// witnessed reports whether an event that the watch saw is one that the rules name. Timestamps may not show it.
func (tb *Table) witnessed(view *access.View, t *Trigger, e index.Event, named engine.Operations) bool {
	switch {
	case view.Revision.Spec.Evaluation.Admission.Off() || e.New.Summary.Terminating:
		return false
	case e.Old != nil:
		updated := named.Update && e.Old.Digest != e.New.Digest
		statusUpdated := named.Status && e.Old.StatusDigest != e.New.StatusDigest
		return updated || statusUpdated
	case t.past.Ledger == ledger.Served: // it has only come back into the selector
		return named.Update && e.Scope.Selector != ""
	case e.Scope.Selector == "":
		return named.Create
	case t.past.Ledger == ledger.Covered: // the mark passed it while it was outside the selector
		return true
	case e.New.Summary.Created < tb.Start():
		return named.Update
	}
	return named.Create
}

// enter brings a trigger in line with its candidate. It returns nil for an object that cannot be a trigger.
func (tb *Table) enter(view *access.View, candidate Candidate) *Trigger {
	t := tb.find(candidate.Key)
	if t == nil {
		if !possible(view, candidate) {
			return nil
		}
		t = &Trigger{}
		t.Claimant.Key, t.Dependent.Of = candidate.Key, t
		t.task.Run = func() { tb.serve(t) }
		tb.all[index.DigestOf(candidate.Key)] = t
	}
	due := tb.due(view, candidate)
	if t.uid != candidate.UID {
		t.Claimant.SetCreated(candidate.Times.Created)
		t.uid, t.due, t.past = candidate.UID, 0, decide.History{}
		t.events, t.seed = t.events+1, nil
		if tb.departed.Has(t.uid) {
			t.past.Ledger = ledger.Served
		}
	}
	if t.past.Ledger == ledger.NotDue {
		t.past.Ledger = ledger.Recall(&tb.inherited, t.uid, due)
		if t.past.Ledger == ledger.Pending {
			t.fallDue(cmp.Or(due, tb.Start()))
		}
	}
	// The ledger must list it under the time at which a restart will find it due, which a new revision can change.
	if due != 0 && due != t.due {
		tb.hasNews = tb.hasNews || t.due != 0 && t.past.Ledger == ledger.Served
		t.due = due
	}
	return t
}

func (t *Trigger) fallDue(due int64) {
	t.due, t.past.Ledger = due, ledger.Pending
	t.events++
}

func possible(view *access.View, candidate Candidate) bool {
	if candidate.Key == (downstream.Key{}) {
		return true
	}
	return ledger.Live(operations(view, candidate)) && view.Excluded(candidate.Key) == ""
}

func operations(view *access.View, candidate Candidate) engine.Operations {
	return view.Revision.Policy.Operations(candidate.Resource, candidate.Key.Name.Name)
}

func (tb *Table) due(view *access.View, candidate Candidate) int64 {
	if candidate.Key == (downstream.Key{}) {
		return tb.Start()
	}
	return ledger.Due(candidate.Times, operations(view, candidate), view.Revision.Spec.Evaluation, tb.Start())
}
