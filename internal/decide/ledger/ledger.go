// Package ledger decides which objects a policy takes up, and records in bounded space which of them it has served.
//
// Every trigger falls due at a time that its own metadata shows, so a restart can work it out again. A mark then says
// that all due before some time were served. The mark trails the last few served triggers, which are listed instead:
// it moves on the evidence of later events, never merely because time passed while a watch may have been silent.
package ledger

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

const (
	maxPending = 100
	maxServed  = 32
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

// Item is a trigger that was served or is pending.
type Item struct {
	UID     types.UID
	Due     int64
	Pending bool
}

func pendingToken(uid types.UID) string { return digest.Stable(10, string(uid)) }

func (i Item) servedToken() string {
	return digest.Stable(10, string(i.UID), strconv.FormatInt(i.Due, 10))
}

// State says where a trigger stands with its latest event.
type State uint8

const (
	// NotDue is for one that has had no event that the policy acts on.
	NotDue State = iota
	// Pending is for one that is yet to be served.
	Pending
	// PassedOver is for one that did not match, or was exempt, and is served if that changes. No ledger records it.
	PassedOver
	// Covered is for one that a mark has passed. It was served if it matched the ledger's revision.
	Covered
	// Served is for one that has had its objects.
	Served
)

// Recall returns what a ledger says of a trigger that is Due at a time.
func Recall(ledger *v1.Ledger, uid types.UID, due int64) State {
	mark := &ledger.Events
	if due < ledger.Start.Unix() {
		mark = &ledger.Existing
	}
	switch {
	case pending(ledger, uid):
		return Pending
	case due == 0:
		return NotDue
	case due < mark.ServedBefore.Unix():
		return Covered
	case len(mark.Served) > 0 && slices.Contains(mark.Served, Item{UID: uid, Due: due}.servedToken()):
		return Served
	}
	return Pending
}

func pending(ledger *v1.Ledger, uid types.UID) bool {
	if len(ledger.Events.Pending)+len(ledger.Existing.Pending) == 0 {
		return false
	}
	token := pendingToken(uid)
	return slices.Contains(ledger.Events.Pending, token) || slices.Contains(ledger.Existing.Pending, token)
}

// Advance returns the ledger that records items, which it reorders. No mark is moved past horizon, the time up to which
// the caller believes that it has seen every event. behind is true if that left served triggers unrecorded.
func Advance(old v1.Ledger, items []Item, horizon int64) (ledger v1.Ledger, behind bool) {
	slices.SortFunc(items, func(a, b Item) int { return cmp.Or(cmp.Compare(a.Due, b.Due), cmp.Compare(a.UID, b.UID)) })
	existing, _ := slices.BinarySearchFunc(items, old.Start.Unix(), func(i Item, start int64) int { return cmp.Compare(i.Due, start) })
	ledger.Start, ledger.Revision = old.Start, old.Revision
	var existingBehind bool
	ledger.Existing, existingBehind = advance(old.Existing, items[:existing], horizon)
	ledger.Events, behind = advance(old.Events, items[existing:], horizon)
	return ledger, behind || existingBehind
}

func advance(old v1.Mark, items []Item, horizon int64) (mark v1.Mark, behind bool) {
	before := old.ServedBefore.Unix()
	served := slices.DeleteFunc(slices.Clone(items), func(i Item) bool { return i.Pending })
	if len(served) > maxServed {
		wanted := served[len(served)-maxServed-1].Due + 1
		behind = wanted > max(before, horizon)
		before = max(before, min(wanted, horizon))
	}
	for _, item := range items {
		if item.Pending && len(mark.Pending) == maxPending {
			before = min(before, item.Due) // serving twice is better than never
			break
		}
		if item.Pending {
			mark.Pending = append(mark.Pending, pendingToken(item.UID))
		}
	}
	for _, item := range served {
		if item.Due >= before {
			mark.Served = append(mark.Served, item.servedToken())
		}
	}
	mark.Served = fit(mark.Served, old.Served)
	if before > 0 {
		mark.ServedBefore = metav1.NewTime(time.Unix(before, 0))
	}
	return mark, behind
}

// fit returns as many tokens of served triggers as a mark may list. A new one must not push out one that is on record.
func fit(tokens, recorded []string) []string {
	if len(tokens) <= maxServed {
		return tokens
	}
	var kept, added []string
	for _, token := range tokens {
		if slices.Contains(recorded, token) {
			kept = append(kept, token)
		} else {
			added = append(added, token)
		}
	}
	return slices.Clone(append(kept, added...)[:maxServed])
}
