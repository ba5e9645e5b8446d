// Package ledger decides which triggers are due, and records which of them a policy has served.
//
// A trigger falls due at a time that its own metadata shows, so a restart can work that out again. A Record has what that
// does not show: the triggers that are taken up for another reason and, without synchronize, all that have been served.
package ledger

import (
	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Due returns the time of the latest event for which a policy that began at start takes up an object, or 0. For an
// object taken up only because it existed, that is its creation.
func Due(times edits.Times, operations engine.Operations, evaluation v1.Evaluation, start int64) (due int64) {
	if !evaluation.Admission.Off() {
		if operations.Create {
			due = times.Created
		}
		if operations.Update && times.Changed > times.Created {
			due = times.Changed
		}
		if operations.Status {
			due = max(due, times.StatusChanged)
		}
	}
	// An object from the second of the start counts as new, unless new ones do not count.
	existed := times.Created < start || evaluation.Admission.Off() && times.Created == start
	switch {
	case due >= start:
		return due
	case evaluation.GenerateExisting.On() && Live(operations) && existed:
		return min(times.Created, start-1)
	}
	return 0
}

// Live reports whether the operations match an object that exists.
func Live(operations engine.Operations) bool {
	return operations.Create || operations.Update || operations.Status
}

// State says where a trigger stands with its latest event.
type State uint8

const (
	// NotDue is for a trigger that has had no event that the policy acts on.
	NotDue State = iota
	// Unserved is for one that is served if it matches. A synchronized policy does that again and again.
	Unserved
	// Served is for one that has had its objects from a policy that does not synchronize.
	Served
)

// Entry is what is known of the service of one trigger. Any value but those below is the time, in Unix seconds, of the
// latest event that was served. This is a stored format.
type Entry uint32

const (
	// None is for a trigger that has never been served.
	None Entry = iota
	// Pending is for one that is to be served for a reason which its metadata does not show. A synchronized policy keeps that
	// for as long as the trigger matches.
	Pending
	// Final is for one that was served under rules which name no later event.
	Final
)

// ServedAt returns the entry of a trigger that has just been served. due is its Due time.
func ServedAt(due, start int64, operations engine.Operations) Entry {
	if !operations.Update && !operations.Status {
		return Final
	}
	return Entry(max(due, start-1, int64(Final)+1))
}

// Under returns the entry under a policy's present rules. Changes of a trigger that came before the rules named any do not
// have it served again.
func (e Entry) Under(due, start int64, operations engine.Operations) Entry {
	if e == Final {
		return ServedAt(due, start, operations)
	}
	return e
}

// State returns that of a trigger with this entry and a Due time.
func (e Entry) State(due int64, synchronized bool) State {
	served := e == Final || e > Final && int64(e) >= due
	switch {
	case served && !synchronized:
		return Served
	case due != 0 || e == Pending:
		return Unserved
	}
	return NotDue
}
