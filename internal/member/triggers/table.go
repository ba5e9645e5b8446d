// Package triggers knows each object that may be a trigger of one policy in one member: where it comes from, whether it
// is due, and how its last evaluation ended. It queues those that need one.
//
// Nothing here blocks or is safe for concurrent use, but for an Origin.
package triggers

import (
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/sources"
)

// Trigger is the state of one object that may be a trigger.
type Trigger struct {
	// The embedded Trigger is what its wishes refer to.
	decide.Trigger
	// Objects has the index.DigestOf each object that it has a wish for. It belongs to the table of wishes.
	Objects []uint64
	// Dependent belongs to the sources.
	Dependent sources.Dependent[*Trigger]

	Task queue.Task

	uid  types.UID
	past past
	// seed is that of its last evaluation that wanted something.
	seed *access.Seed
	// troubles are by the object or patch that could not be written for it. That of its evaluation has the zero key.
	troubles map[downstream.Key]Trouble
	// cause is all that has changed since its last evaluation that succeeded. It is for the audit log.
	cause decide.Cause
	// known is true if its wishes are known from an evaluation that succeeded, even if the latest has failed.
	known bool
	// These say in which of the status's counts it is.
	passedOver, older, exempt bool
}

// Table has every object in the scopes of a policy's origins, whether it matches or not.
type Table struct {
	origins  map[place]*Origin
	flow     *queue.Flow
	evaluate func(*Trigger)

	// Both are by the index.DigestOf their keys. troubled are those with any troubles.
	all, troubled map[uint64]*Trigger

	// stored is the ledger without its Triggers. absent has those of its entries whose triggers are not in the table.
	stored v1.Ledger
	absent ledger.Record
	// full is true if the ledger had no room left when it was last stored.
	full bool
}

// NewTable returns an empty Table, whose triggers the flow hands to evaluate. The caller must Close it.
func NewTable(flow *queue.Flow, stored v1.Ledger, evaluate func(*Trigger)) *Table {
	absent := ledger.Decode(stored.Triggers)
	stored.Triggers = nil
	return &Table{
		flow: flow, evaluate: evaluate, stored: stored, absent: absent, full: len(absent) >= ledger.MaxEntries,
		all: map[uint64]*Trigger{}, troubled: map[uint64]*Trigger{},
	}
}

// Find returns the trigger in a place, or nil.
func (tb *Table) Find(key downstream.Key) *Trigger { return tb.all[index.DigestOf(key)] }

// Enqueue has a trigger evaluated. The cause is empty if nothing has changed what it wants. It does nothing for a trigger
// that is nil.
func (tb *Table) Enqueue(t *Trigger, cause decide.Cause, priority queue.Priority, due queue.Horizon) {
	if t != nil {
		t.cause |= cause
		tb.flow.Add(&t.Task, priority, due)
	}
}

// Refresh has every trigger evaluated again, though nothing is known to have changed.
func (tb *Table) Refresh() {
	for _, t := range tb.all {
		tb.flow.Add(&t.Task, queue.Backlog, queue.Horizon{})
	}
}

// TakeUp has the policy act for a trigger that was found to have a downstream, or to want one.
func (tb *Table) TakeUp(key downstream.Key) {
	if t := tb.Find(key); t != nil && t.Standing == decide.NotTakenUp && t.past.Entry != ledger.Pending {
		t.past.Entry = ledger.Pending
		t.past.events++
		tb.Enqueue(t, 0, queue.Backlog, queue.Now())
	}
}

// Reference returns what the marks of a downstream are to say of a trigger. That may have gone since its last evaluation,
// as while the policy is suspended.
func (tb *Table) Reference(key downstream.Key) (reference downstream.Reference, found bool) {
	t, origin := tb.Find(key), tb.OriginOf(key)
	if t == nil || origin == nil {
		return reference, false
	}
	reference = downstream.Refer(origin.Resource.GroupVersionResource, key.Name, t.uid)
	if origin.onHub {
		reference.Hub, reference.Created = true, t.Created
	}
	return reference, true
}
