package triggers

import (
	"maps"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
)

// past is what decides whether a trigger is to be served.
type past struct {
	ledger.Past
	// events counts what has made it due, so that an evaluation can tell whether it has served the latest.
	events uint32
	// witnessed is true from an event that the watch has seen until that is served. The metadata may not show it.
	witnessed bool
}

func (p past) state(synchronized bool) ledger.State {
	if p.witnessed {
		return ledger.Unserved
	}
	return p.State(synchronized)
}

// Start returns when the policy started in the member, in Unix seconds.
func (tb *Table) Start() int64 { return tb.stored.Start.Unix() }

// recall returns the past of an object that is new in the table, and takes its entry from those that are absent.
func (tb *Table) recall(view *access.View, t ledger.Trigger) past {
	var recorded ledger.Entry
	if len(tb.absent) > 0 {
		id := ledger.IDOf(t.UID)
		recorded = tb.absent[id]
		delete(tb.absent, id)
	}
	return past{Past: ledger.Recall(&tb.stored, recorded, t, view.Revision.Spec.EffectiveEvaluation())}
}

// Ledger returns what is to be stored. loaded says that every trigger has been evaluated, after which the marks of an
// earlier release have nothing more to tell.
func (tb *Table) Ledger(synchronized, loaded bool) v1.Ledger {
	if loaded && tb.origins != nil && len(tb.Errs()) == 0 {
		tb.stored.Events, tb.stored.Existing = v1.Mark{}, v1.Mark{}
	}
	record := maps.Clone(tb.absent)
	for _, t := range tb.all {
		isUnseen := t.past.witnessed && t.past.State(synchronized) != ledger.Unserved
		switch {
		case isUnseen && (t.Standing == decide.Wanting || t.Standing == decide.Failing), t.past.Entry == ledger.Pending:
			record[ledger.IDOf(t.uid)] = ledger.Pending
		case t.past.Entry != ledger.None && !t.past.Presumed && !synchronized:
			record[ledger.IDOf(t.uid)] = t.past.Entry
		}
	}
	if synchronized && len(record) > ledger.MaxEntries { // Their objects still take them up.
		clear(record)
	}
	next := tb.stored
	next.Triggers, tb.full = record.Encode(), len(record) >= ledger.MaxEntries
	return next
}

// Inherit takes in the ledger of a policy that this one replaces. It reports whether that has moved the start.
func (tb *Table) Inherit(predecessor v1.Ledger) (moved bool) {
	record := ledger.Decode(predecessor.Triggers)
	for _, t := range tb.all {
		id := ledger.IDOf(t.uid)
		t.past.Entry = t.past.Entry.With(record[id])
		delete(record, id)
	}
	for id, entry := range record {
		tb.absent[id] = tb.absent[id].With(entry)
	}
	moved = predecessor.Start.Before(&tb.stored.Start)
	if moved {
		tb.stored.Start = predecessor.Start
	}
	return moved
}

// Absent returns the triggers that are in the ledger and not in the table. They may have been deleted, or only have left
// a selector.
func (tb *Table) Absent() sets.Set[ledger.ID] { return sets.KeySet(tb.absent) }

// Forget takes those out of the ledger that were Absent before a list began, and are not in that list.
func (tb *Table) Forget(absent sets.Set[ledger.ID], listed []types.UID) {
	for _, uid := range listed {
		absent.Delete(ledger.IDOf(uid))
	}
	maps.DeleteFunc(tb.absent, func(id ledger.ID, _ ledger.Entry) bool { return absent.Has(id) })
}
