package member

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/claims"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/sources"
	"github.com/fleetgen/fleetgen/internal/member/sweep"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
)

// retryAll follows a change in any watcher's health: it sets all that failed going again.
func (a *Assignment) retryAll() {
	a.setUpSoon()
	a.triggers.RetryAll()
	a.retryDeletions()
	a.status.changed()
}

func (a *Assignment) onTrigger(e index.Event, onHub bool) {
	a.handle(func() {
		origin, resource := a.origins.OfEvent(e, onHub)
		switch {
		case origin == nil || index.Immaterial(e):
		case index.AboutHealth(e):
			a.retryAll()
		case e.New == nil:
			a.noteDeletion(origin, resource, e)
			a.triggers.OnEvent(a.plan.View, origin, e)
		default:
			a.triggers.OnEvent(a.plan.View, origin, e)
		}
	})
}

func (a *Assignment) onSource(change sources.Change[*triggers.Trigger]) {
	a.handle(func() {
		if index.AboutHealth(change.Event) {
			a.retryAll()
			return
		}
		if change.Hub && a.config.Pins != nil && a.loop.hub.trust.Reaches(change.Scope.Resource.GroupResource(), change.Name.Namespace) { // it comes with the member's wave
			return
		}
		readers := change.Getters
		if change.Hub || !a.oursThroughout(change.Event) { // lists leave the policy's own downstreams out
			readers = append(readers, change.Listers...)
		}
		author := a.authorOf(change)
		for _, t := range readers {
			if &t.Claimant.Party != author {
				a.triggers.Mark(t, decide.SourceChanged, queue.Backlog)
			}
		}
	})
}

func (a *Assignment) oursThroughout(e index.Event) bool {
	before, after := e.Old == nil || index.Owned(e.Old, a.owner), e.New == nil || index.Owned(e.New, a.owner)
	return before && after
}

// authorOf returns the trigger that writes the source that has changed, or nil. To that trigger the change is drift, or
// the echo of its own write, and onOutput tells which.
func (a *Assignment) authorOf(change sources.Change[*triggers.Trigger]) *decide.Party {
	claim := a.claims.Get(index.KeyOf(change.Event))
	if change.Hub || change.Old == nil || change.New == nil || claim == nil || !claim.Confirmed() {
		return nil
	}
	return claim.Winner()
}

func (a *Assignment) onOutput(e index.Event) {
	a.handle(func() {
		key, resource, kind := index.KeyOf(e), e.Scope.Resource, outputs.KindOfScope(e.Scope)
		claim, ours := a.claims.Get(key), index.Owned(e.Old, a.owner) || index.Owned(e.New, a.owner)
		anothers := claim == nil && !ours && !kind.Patched && !index.AboutHealth(e) // most are, where policies are many
		if a.departure != nil && !anothers {
			a.sweepSoon()
		}
		switch {
		case anothers || a.outputs.Watcher(kind) == nil:
		case index.AboutHealth(e):
			a.retryAll()
		case kind.Patched:
			a.onPatched(e)
		case claim != nil:
			a.touch(claim, resource)
		default:
			a.noteUnclaimed(resource, key)
			a.advance()
		}
	})
}

func (a *Assignment) touch(claim *claims.Claim, resource schema.GroupVersionResource) {
	if claim.Resource() == resource && claim.Touch(a.outputs.Entry(resource, claim.Key)) {
		a.triggers.Wake(claim.Winner(), queue.Urgent)
	}
}

// onPatched is onOutput for each patch that is wanted in an object, or is in it.
func (a *Assignment) onPatched(e index.Event) {
	key := index.KeyOf(e)
	for claim := range a.claims.PatchesOf(key) {
		a.touch(claim, e.Scope.Resource)
	}
	for _, id := range append(index.PatchIDs(e.Old, a.owner), index.PatchIDs(e.New, a.owner)...) {
		key.Patch = id
		if a.claims.Get(key) == nil {
			a.noteUnclaimed(e.Scope.Resource, key)
			a.advance()
		}
	}
}

// noteUnclaimed brings the strays in line with the index, for an object on which there is no claim.
func (a *Assignment) noteUnclaimed(resource schema.GroupVersionResource, key downstream.Key) {
	if target, found := a.prunable(resource, key); found {
		a.strays.Seen(target)
	} else {
		a.strays.Forget(key)
	}
}

// prunable returns the object in a place, if the index has one there that the policy may delete.
func (a *Assignment) prunable(resource schema.GroupVersionResource, key downstream.Key) (sweep.Target, bool) {
	entry := a.outputs.Entry(resource, key)
	if !index.Prunable(entry, a.owner) {
		return sweep.Target{}, false
	}
	return sweep.Target{Key: key, Resource: resource, UID: entry.UID}, true
}
