// Package triggers knows each object that may be a trigger of one policy in one member: where it comes from, whether it
// is due, and how its last run ended. It queues those that need a run.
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
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/claims"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/sources"
)

// Trigger is the state of one object that may be a trigger.
type Trigger struct {
	// Claimant belongs to the claims, but for its Key, age and Standing. Dependent belongs to the sources.
	Claimant  claims.Claimant
	Dependent sources.Dependent[*Trigger]

	task queue.Task
	uid  types.UID

	// due is when its latest event happened, and events counts them, so that a run can tell if it served the latest.
	due    int64
	events uint32
	past   decide.History
	// lastKnown is its standing after the last evaluation that succeeded.
	lastKnown decide.Standing
	// passedOver is as in its last access.Evaluation.
	passedOver bool
	// older is true if it matches a policy that does not synchronize, and was there before that.
	older bool
	// exempt is true if that found an exception for it, or for one of its objects.
	exempt bool
	// seed is that of its last evaluation that wanted something.
	seed *access.Seed

	// cause has come since its latest run began, and unserved before that but since its last success.
	cause, unserved decide.Cause
	// queued is open while a change awaits a run, and running while that is under way. A retry needs no ticket: its
	// problem is reported.
	queued, running health.Ticket
	// changed is when queued was opened, in Unix nanoseconds.
	changed int64

	// trouble is nil if its last run succeeded.
	trouble *trouble
}

// trouble is how a trigger's last run failed.
type trouble struct {
	problem *health.Problem
	// lacksSource is true if all that it could make was written, and it only waits for a source.
	lacksSource bool
	// writes is empty unless it was evaluated, and these failed.
	writes   decide.Failures
	failures int
}

// Key returns where the trigger is.
func (t *Trigger) Key() downstream.Key { return t.Claimant.Key }

// Table has every object in the scopes of a policy's origins, whether it matches or not.
type Table struct {
	origins *Origins
	flow    *queue.Flow
	agenda  *health.Agenda
	serve   func(*Trigger)

	// Both are by the index.DigestOf their keys. troubled are those with trouble, and those that are ExemptAndFailing.
	all, troubled map[uint64]*Trigger
	// stalled wait for a watcher's first list, and deferred until every trigger has been evaluated once.
	stalled, deferred sets.Set[*Trigger]
	// retries counts the calls of RetryAll, and retried is the time of the last.
	retries uint64
	retried time.Time

	// inherited is the ledger as it was at the beginning: what earlier processes served.
	inherited v1.Ledger
	// departed are served one-shot triggers that left an origin's selector, and may come back.
	departed sets.Set[types.UID]
	// hasNews is false until a trigger that the ledger does not cover has matched. A restart finds pending all that do
	// not match, until it has looked, and that is not worth storing.
	hasNews bool
}

// NewTable returns an empty Table, whose triggers the flow hands to serve.
func NewTable(origins *Origins, flow *queue.Flow, agenda *health.Agenda, inherited v1.Ledger, serve func(*Trigger)) *Table {
	return &Table{
		origins: origins, flow: flow, agenda: agenda, serve: serve, inherited: inherited,
		all: map[uint64]*Trigger{}, troubled: map[uint64]*Trigger{},
		stalled: sets.New[*Trigger](), deferred: sets.New[*Trigger](), departed: sets.New[types.UID](),
	}
}

// find returns the trigger in a place, or nil.
func (tb *Table) find(key downstream.Key) *Trigger { return tb.all[index.DigestOf(key)] }

// Start returns when the policy started in the member, in Unix seconds.
func (tb *Table) Start() int64 { return tb.inherited.Start.Unix() }

// Mark queues a trigger. The cause is empty if nothing has changed what it wants.
func (tb *Table) Mark(t *Trigger, cause decide.Cause, priority queue.Priority) {
	if tb.find(t.Key()) != t {
		return
	}
	t.cause |= cause
	if !t.queued.IsOpen() {
		now := time.Now()
		t.queued, t.changed = tb.agenda.Open(now), now.UnixNano()
	}
	tb.flow.Add(&t.task, priority)
}

// Wake queues the trigger that is to write an object. The party may be nil.
func (tb *Table) Wake(party *decide.Party, priority queue.Priority) {
	if party != nil {
		tb.Mark(tb.find(party.Key), 0, priority)
	}
}

// WakeSince is Wake for work that has been due for some time, though nobody could tell.
func (tb *Table) WakeSince(party *decide.Party, due time.Time) {
	if party == nil {
		return
	}
	t, ticket := tb.find(party.Key), tb.agenda.Open(due)
	defer ticket.Close()
	tb.Mark(t, 0, queue.Urgent)
	t.queued.Join(&ticket)
}

// TakeUp queues a trigger that was found to have a downstream.
func (tb *Table) TakeUp(key downstream.Key) {
	if t := tb.find(key); t != nil && !t.past.Generated {
		t.past.Generated = true
		t.events++
		tb.Mark(t, 0, queue.Backlog)
	}
}

// FailingWriter is given the index.DigestOf the trigger that a downstream names. It returns that trigger if its evaluation
// fails, and otherwise nil. One that failed before it could find its downstreams is taken up by this one.
func (tb *Table) FailingWriter(digest uint64) *Trigger {
	t := tb.troubled[digest]
	if t == nil {
		return nil
	}
	if t.Claimant.Standing == decide.NotTakenUp {
		t.Claimant.Standing = decide.Failing
		tb.TakeUp(t.Key())
	}
	if t.Claimant.Standing != decide.Failing {
		return nil
	}
	return t
}

// RetryAll queues each trigger that waits for a watcher or for its next try.
func (tb *Table) RetryAll() {
	tb.retries++
	tb.retried = time.Now()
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

// Defer has a trigger queued again by ResumeDeferred.
func (tb *Table) Defer(t *Trigger) { tb.deferred.Insert(t) }

// ResumeDeferred queues the triggers that were deferred.
func (tb *Table) ResumeDeferred() {
	for t := range tb.deferred {
		tb.Mark(t, 0, queue.Backlog)
	}
	clear(tb.deferred)
}
