package triggers

import (
	"slices"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Replan says that every trigger is to be evaluated again, by the next Scan that can read its origin.
//
// A new revision forgets the events that are not in the ledger. So it does what a restart would do, and what `hub diff` said.
func (tb *Table) Replan(newRevision bool, cause decide.Cause) {
	for _, t := range tb.all {
		t.cause |= cause
		if newRevision {
			t.past.witnessed = t.past.witnessed && (t.Standing.TakenUp() || !tb.flow.HorizonsOf(&t.Task).All.Clear())
		}
	}
	for _, origin := range tb.origins {
		origin.scanned = false
	}
}

// Scan queues all triggers of each current origin that has not been read since Replan, and those that have gone. It
// queues the oldest first, since those win where several want one object. producers, as in package outputs, count as served.
func (tb *Table) Scan(view *access.View, since queue.Horizon, producers map[uint64]int64) {
	for _, origin := range tb.origins {
		if origin.scanned || origin.err() != nil {
			continue
		}
		candidates := origin.all()
		slices.SortFunc(candidates, func(a, b Candidate) int {
			return decide.Older(&decide.Trigger{Key: a.Key, Created: a.Times.Created}, &decide.Trigger{Key: b.Key, Created: b.Times.Created})
		})
		for _, candidate := range candidates {
			t := tb.enter(view, candidate)
			if made, produced := producers[index.DigestOf(candidate.Key)]; produced && t != nil {
				t.past.Past = t.past.WithObject(candidate.inLedger(view), made, tb.Start())
			}
			tb.Enqueue(t, 0, queue.Backlog, since)
		}
		origin.scanned = true
	}
	for _, t := range tb.all {
		origin := tb.OriginOf(t.Key)
		if _, found := origin.Find(t.Key.Name); origin == nil || origin.scanned && !found {
			tb.Enqueue(t, 0, queue.Backlog, since)
		}
	}
}

// OnEvent notes what an event means for a trigger, and queues that.
func (tb *Table) OnEvent(view *access.View, origin *Origin, e index.Event) {
	if candidate, exists := origin.Find(e.Name); exists {
		t := tb.enter(view, candidate)
		if t != nil && e.New != nil && e.New.UID == t.uid && tb.isNamed(view, t, e, operations(view, candidate)) {
			t.past.witnessed = true
			t.past.events++
		}
	}
	tb.Enqueue(tb.Find(index.KeyOf(e)), decide.TriggerChanged, queue.Urgent, queue.Now())
}

// isNamed reports whether an event that the watch saw is one that the rules name.
func (tb *Table) isNamed(view *access.View, t *Trigger, e index.Event, named engine.Operations) bool {
	switch {
	case view.Revision.Spec.Evaluation.Admission.Off() || e.New.Summary.Terminating:
		return false
	case e.Old != nil:
		updated := named.Update && e.Old.Digest != e.New.Digest && !index.ByPatch(e)
		statusUpdated := named.Status && e.Old.StatusDigest != e.New.StatusDigest
		return updated || statusUpdated
	case t.past.Entry >= ledger.Final: // It was served, and has only come back into the selector.
		return named.Update && e.Scope.Selector != ""
	case e.Scope.Selector != "" && e.New.Summary.Created < tb.Start():
		return named.Update
	}
	return named.Create
}

// enter brings a trigger in line with its candidate. It returns nil for an object that cannot be a trigger.
func (tb *Table) enter(view *access.View, candidate Candidate) *Trigger {
	t, seen := tb.Find(candidate.Key), candidate.inLedger(view)
	if t == nil && !seen.IsCluster && (!ledger.Live(seen.Operations) || view.Triggers().Excluded(candidate.Key) != "") {
		return nil
	}
	if t == nil {
		t = &Trigger{Trigger: decide.Trigger{Key: candidate.Key, Created: candidate.Times.Created}}
		t.Dependent.Of, t.Task.Run = t, func() { tb.evaluate(t) }
		tb.all[index.DigestOf(candidate.Key)] = t
	}
	if t.uid != candidate.UID {
		t.uid, t.seed, t.past = candidate.UID, nil, tb.recall(view, seen)
	} else {
		t.past.Past = t.past.Updated(seen, view.Revision.Spec.EffectiveEvaluation(), tb.Start())
	}
	return t
}

// inLedger returns the candidate as a policy's ledger sees it.
func (c Candidate) inLedger(view *access.View) ledger.Trigger {
	return ledger.Trigger{UID: c.UID, IsCluster: c.Key == downstream.Key{}, Times: c.Times, Operations: operations(view, c)}
}

func operations(view *access.View, candidate Candidate) engine.Operations {
	if candidate.Key == (downstream.Key{}) {
		return engine.Operations{}
	}
	return view.Revision.Policy.Operations(candidate.Resource, candidate.Key.Name.Name)
}
