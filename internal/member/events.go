package member

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/index"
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

func (a *Assignment) onTrigger(e index.Event) {
	a.handle(func() {
		origin, resource := a.origins.OfEvent(e)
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
		if change.Hub && a.config.Pins != nil { // it comes with the member's wave
			return
		}
		cause := decide.SourceChanged
		if change.Hub && change.New == nil {
			cause |= decide.HubSourceDeleted
		}
		readers := change.Getters
		if change.Hub || !a.oursThroughout(change.Event) { // lists leave the policy's own downstreams out
			readers = append(readers, change.Listers...)
		}
		author := a.authorOf(change)
		for _, t := range readers {
			if &t.Claimant.Party != author {
				a.triggers.Mark(t, cause, queue.Backlog)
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
		key, resource := index.KeyOf(e), e.Scope.Resource
		claim := a.claims.Get(key)
		switch {
		case a.outputs.Watcher(resource) == nil:
		case index.AboutHealth(e):
			a.retryAll()
		case claim != nil:
			if claim.Resource == resource && claim.Touch(a.outputs.Entry(resource, key.Name)) {
				a.triggers.Wake(claim.Winner(), queue.Urgent)
			}
		case index.Owned(e.Old, a.owner) || index.Owned(e.New, a.owner):
			a.noteUnclaimed(resource, key)
			a.advance()
		}
	})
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
	entry := a.outputs.Entry(resource, key.Name)
	if !index.Prunable(entry, a.owner) {
		return sweep.Target{}, false
	}
	return sweep.Target{Key: key, Resource: resource, UID: entry.UID}, true
}
