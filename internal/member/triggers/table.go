// Package triggers knows each object that may be a trigger of one policy in one member: where it comes from, whether it
// is due, and how its last evaluation ended. It queues those that need one.
//
// Nothing here blocks or is safe for concurrent use, but for an Origin.
package triggers

import (
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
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

	task queue.Task
	uid  types.UID
	past past
	// seed is that of its last evaluation that wanted something.
	seed *access.Seed
	// trouble is nil if its last evaluation succeeded.
	trouble *trouble
	// cause is all that has changed since its last evaluation that succeeded. It is for the audit log.
	cause decide.Cause
	// known is true if its wishes are known from an evaluation that succeeded, even if the latest has failed.
	known bool
	// These say in which of the status's counts it is.
	passedOver, older, exempt bool
}

// trouble is how a trigger's last evaluation failed.
type trouble struct {
	problem *health.Problem
	// lacksSource is true if it has made all that it could, and only waits for a source.
	lacksSource bool
	failures    int
}

// work says since when a trigger has needed attention. A retry counts only once it has entered wishes: until then its
// problem is reported.
type work struct {
	// queued is for a change that awaits an evaluation, and running for the one that is being served.
	queued, running health.Horizon
	// evaluated is true once the running evaluation has entered its wishes.
	evaluated bool
}

// Table has every object in the scopes of a policy's origins, whether it matches or not.
type Table struct {
	origins  *Origins
	flow     *queue.Flow
	evaluate func(*Trigger)

	// Both are by the index.DigestOf their keys. troubled are those with trouble, and those that are ExemptAndFailing.
	all, troubled map[uint64]*Trigger
	due           map[*Trigger]work
	// stalled triggers wait for a watcher's first list. retries counts the calls of RetryAll.
	stalled sets.Set[*Trigger]
	retries uint64

	// stored is the ledger without its Triggers. absent has those of its entries whose triggers are not in the table.
	stored v1.Ledger
	absent ledger.Record
	// full is true if the ledger had no room left when it was last stored.
	full bool
}

// NewTable returns an empty Table, whose triggers the flow hands to evaluate.
func NewTable(origins *Origins, flow *queue.Flow, stored v1.Ledger, evaluate func(*Trigger)) *Table {
	absent := ledger.Decode(stored.Triggers)
	stored.Triggers = nil
	return &Table{
		origins: origins, flow: flow, evaluate: evaluate, stored: stored, absent: absent, full: len(absent) >= ledger.MaxEntries,
		all: map[uint64]*Trigger{}, troubled: map[uint64]*Trigger{}, due: map[*Trigger]work{}, stalled: sets.New[*Trigger](),
	}
}

// Find returns the trigger in a place, or nil.
func (tb *Table) Find(key downstream.Key) *Trigger { return tb.all[index.DigestOf(key)] }

// Enqueue has a trigger evaluated. The cause is empty if nothing has changed what it wants. It does nothing for a trigger
// that is nil, or has been dismissed.
func (tb *Table) Enqueue(t *Trigger, cause decide.Cause, priority queue.Priority, since health.Horizon) {
	if t == nil || tb.Find(t.Key) != t {
		return
	}
	w := tb.due[t]
	w.queued = w.queued.Earlier(since)
	t.cause, tb.due[t] = t.cause|cause, w
	tb.flow.Add(&t.task, priority)
}

// EnqueueAfter is Enqueue for an evaluation that is due already, and is of no use for a moment.
func (tb *Table) EnqueueAfter(t *Trigger, pause time.Duration, since health.Horizon) {
	if t != nil {
		w := tb.due[t]
		w.queued = w.queued.Earlier(since)
		tb.due[t] = w
		tb.flow.AddAfter(&t.task, queue.Urgent, pause)
	}
}

// RetryAfter has a trigger, which may be nil, evaluated again in a while. That is no work which counts as due.
func (tb *Table) RetryAfter(t *Trigger, wait time.Duration) {
	if t != nil {
		tb.flow.AddAfter(&t.task, queue.Backlog, wait)
	}
}

// Refresh has every trigger evaluated again, though nothing is known to have changed.
func (tb *Table) Refresh() {
	for _, t := range tb.all {
		tb.flow.Add(&t.task, queue.Backlog)
	}
}

// RetryAll queues each trigger that waits for a watcher or for its next try.
func (tb *Table) RetryAll() {
	tb.retries++
	for t := range tb.stalled {
		tb.flow.Add(&t.task, queue.Backlog)
	}
	for _, t := range tb.troubled {
		if t.trouble != nil && t.trouble.problem.Retry != health.OnEvent {
			t.trouble.failures = 0
			tb.flow.Add(&t.task, queue.Backlog)
		}
	}
}

// TakeUp has the policy act for a trigger that was found to have a downstream, or to want one.
func (tb *Table) TakeUp(key downstream.Key) {
	if t := tb.Find(key); t != nil && !t.past.generated {
		t.past.generated = true
		t.past.events++
		tb.Enqueue(t, 0, queue.Backlog, health.Now())
	}
}

// FailingWriter is given the index.DigestOf the trigger that a downstream names. It returns that trigger if its evaluation
// fails, and otherwise nil. One that failed before it could find its downstreams is taken up by this one.
func (tb *Table) FailingWriter(digest uint64) *Trigger {
	t := tb.troubled[digest]
	if t != nil && t.Standing == decide.NotTakenUp {
		t.Standing = decide.Failing
		tb.TakeUp(t.Key)
	}
	if t == nil || t.Standing != decide.Failing {
		return nil
	}
	return t
}

// Reference returns what the marks of a downstream are to say of a trigger. That may have gone since its last evaluation,
// as while the policy is suspended.
func (tb *Table) Reference(key downstream.Key) (reference downstream.Reference, found bool) {
	t, origin := tb.Find(key), tb.origins.Of(key)
	if t == nil || origin == nil {
		return reference, false
	}
	reference = downstream.Refer(origin.Resource.GroupVersionResource, key.Name, t.uid)
	if tb.origins.onHub {
		reference.Hub, reference.Created = true, t.Created
	}
	return reference, true
}
