package member

import (
	"slices"
	"time"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/sources"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
)

// retryAll sets all that failed or waits going again. It follows a change in the health of any watcher.
func (a *Assignment) retryAll() {
	a.setUpSoon()
	a.triggers.RetryAll()
	a.flow.Wake()
	a.retried = time.Now()
	a.reviewSoon()
}

func (a *Assignment) onTrigger(origin *triggers.Origin, e index.Event) {
	if index.Immaterial(e) {
		return
	}
	a.handle(func() {
		switch {
		case a.triggers.OriginOf(index.KeyOf(e)) != origin: // It has been let go.
		case index.AboutHealth(e):
			a.retryAll()
		case e.New == nil:
			a.noteDeletion(origin, e)
			a.triggers.OnEvent(a.plan.View, origin, e)
		default:
			a.triggers.OnEvent(a.plan.View, origin, e)
		}
	})
}

func (a *Assignment) onSource(change sources.Change[*triggers.Trigger]) {
	if index.Immaterial(change.Event) {
		return
	}
	a.run(func() {
		if index.AboutHealth(change.Event) {
			a.retryAll()
			return
		}
		isStaged := change.Hub && a.config.Pins != nil && a.loop.hub.Trust.Reaches(change.Scope.Resource.GroupResource(), change.Name.Namespace)
		if isStaged { // The change comes with the member's wave.
			return
		}
		readers := change.Getters
		wasOwn, isOwn := change.Old == nil || index.Owned(change.Old, a.plan.Owner), change.New == nil || index.Owned(change.New, a.plan.Owner)
		if change.Hub || !wasOwn || !isOwn { // Lists leave the policy's own downstreams out.
			readers = append(readers, change.Listers...)
		}
		// To a trigger that reads what it writes, the change is drift or the echo of its own write. onOutput tells which.
		var author *decide.Trigger
		c := a.loop.table.find(a, index.KeyOf(change.Event), false)
		if c != nil && c.memory.Confirmed() && !change.Hub && change.Old != nil && change.New != nil {
			author = c.written.Trigger
		}
		now := queue.Now()
		for _, t := range readers {
			if &t.Trigger != author {
				a.triggers.Enqueue(t, decide.SourceChanged, queue.Backlog, now)
			}
		}
	})
}

func (a *Assignment) onOutputHealth(e index.Event) {
	if index.AboutHealth(e) {
		a.handle(a.retryAll)
	}
}

// onOutput takes any event in the member. Policies share their watchers, so it passes that only to those that have a claim
// on the object, or their marks in it.
func (l *Loop) onOutput(e index.Event) {
	key, kind := index.KeyOf(e), outputs.KindOfScope(e.Scope)
	l.mu.Lock()
	defer l.mu.Unlock()
	claims := l.table.claims[index.DigestOf(key)]
	for _, a := range l.assignments {
		hasClaim := slices.ContainsFunc(claims, func(c *claim) bool { return c.a == a && c.isForPatches() == kind.Patched })
		if (hasClaim || a.hasMarksIn(e.Old) || a.hasMarksIn(e.New)) && a.outputs.Has(e.Scope) {
			a.run(func() {
				if c := l.table.open(a, key, kind); c.kind() == kind {
					c.followOwner(e.Old)
					c.noteEvent(queue.Now())
				}
			})
		}
	}
}

// hasMarksIn reports whether an entry, which may be nil, is that of one of the policy's downstreams or has its patches.
func (a *Assignment) hasMarksIn(entry *index.Entry) bool {
	return index.Owned(entry, a.plan.Owner) || index.Prunable(entry, a.plan.Owns) || len(index.PatchIDs(entry, a.plan.Owns)) > 0
}
