package member

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/internal/member/write"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// claim is all that ties one policy to the whole of an object, or to its patches. It lasts for as long as the policy
// wishes for something there, or has something to remove.
type claim struct {
	a   *Assignment
	key downstream.Key
	// version is that of the kind in which the object is watched and written.
	version string
	// wishes and dormant are as in a decide.Claim.
	wishes, dormant decide.Wishes
	// strays are by the IDs of their patches, or under 0 for the whole object.
	strays map[uint64]*strays.Stray
	// task reconciles the object. It is nil until that has had to be queued.
	task *queue.Task

	// patches is nil for a claim on the whole object. Otherwise it has the wishes' bodies, by their IDs.
	patches map[uint64]*wantedPatch
	// written is the wish for which the whole object was last written, and how says whether that still holds.
	written decide.Wish
	memory  write.Memory
	how     writeState
	// owned is the object that was last seen to be the policy's to prune.
	owned ownedObject
	// offers counts the evaluations that are on their way here with a body.
	offers int32
	// wished is true once the claim has had a wish.
	wished bool
}

type ownedObject struct {
	uid types.UID
	// deleted is true once the hub has deleted it.
	deleted bool
}

// writeState says what was last done for a wish.
type writeState uint8

const (
	// unwritten wishes have had no write since their evaluation.
	unwritten writeState = iota
	// writtenAlone and writtenShared wishes have had one, with marks that say whether other triggers want the object too.
	// It may have failed.
	writtenAlone
	writtenShared
	// yielded wishes were left to another policy.
	yielded
)

func (c *claim) id() objectID { return index.DigestOf(c.key) }

func (c *claim) isForPatches() bool { return c.patches != nil }

func (c *claim) kind() outputs.Kind {
	return outputs.Kind{Resource: c.key.Resource.WithVersion(c.version), Patched: c.isForPatches()}
}

// entry returns what the policy's own watcher shows of the object, or nil. No policy goes by another's watcher, which may
// have other rights.
func (c *claim) entry() *index.Entry { return c.a.outputs.Entry(c.kind(), c.key.Name) }

// followOwner keeps c.owned in line with the index. It leaves that as it is if the object or its marks have vanished.
func (c *claim) followOwner(entry *index.Entry) {
	switch {
	case c.isForPatches() || entry == nil:
	case entry.UID == c.owned.uid && (entry.Summary.Owner == index.Owner{} || index.Prunable(entry, c.a.plan.Owns)):
	case index.Prunable(entry, c.a.plan.Owns):
		c.owned = ownedObject{uid: entry.UID}
	default:
		c.owned = ownedObject{}
	}
}

func (c *claim) facts(entry *index.Entry) decide.Claim {
	p := c.a.plan
	facts := decide.Claim{Policy: &p.Policy, Wishes: c.wishes, Dormant: c.dormant, Patches: c.isForPatches()}
	switch {
	case c.isForPatches():
		facts.Recorded = index.PatchIDs(entry, p.Owns)
	case index.Prunable(entry, p.Owns):
		facts.Ownership = decide.Owned
	case c.owned.uid != "" && !c.owned.deleted && p.InForce():
		facts.Ownership = decide.Lost
	case entry == nil:
	case entry.UID == c.memory.Writer.UID:
		facts.Ownership = decide.Tampered
	case index.Prunable(entry, func(index.Owner) bool { return true }):
		facts.Ownership = decide.OwnedByOther
	}
	if len(c.dormant) > 0 && entry != nil && entry.Summary.Owner != (index.Owner{}) {
		facts.TakesUp = decide.WrittenBy(p.Spec, p.View.Owner(), &downstream.Marks{Owner: entry.Summary.Owner.Value(), OneShot: entry.Summary.OneShot})
	}
	if index.Owned(entry, p.Owner) && !c.memory.Confirmed() && !c.a.pass.evaluated {
		winner, found := c.wishes.Winner()
		facts.Early = found && (entry.Summary.Shared || entry.Summary.Trigger != index.DigestOf(winner.Trigger.Key))
	}
	return facts
}

// setWishes replaces those of one trigger, and forgets how the writes have gone for any that it no longer has.
func (c *claim) setWishes(t *decide.Trigger, wishes, dormant decide.Wishes) {
	for _, old := range c.wishes.Of(t) {
		stays := slices.ContainsFunc(wishes, func(w decide.Wish) bool { return !w.Passive && (!c.isForPatches() || w.Content == old.Content) })
		if stays && t.Standing == decide.Wanting {
			continue
		}
		c.a.failures.clear(t, c.keyOf(old))
		delete(c.patches, old.Content)
	}
	c.wishes, c.dormant = c.wishes.With(t, wishes...), c.dormant.With(t, dormant...)
	c.wished = c.wished || len(wishes) > 0
	if c.written.Trigger == t {
		c.how = unwritten
	}
	switch claims := &c.a.claims; {
	case c.isForPatches():
		claims.patched.Insert(c)
	case len(c.wishes) > 1:
		claims.shared.Insert(c)
	default:
		claims.shared.Delete(c)
	}
}

// keyOf returns that of the object or the patch that a wish is for.
func (c *claim) keyOf(wish decide.Wish) downstream.Key {
	key := c.key
	if c.isForPatches() {
		key.Patch = wish.Content
	}
	return key
}

// setDue notes that the object must be reconciled. The caller sees to that.
func (c *claim) setDue(since health.Horizon) {
	work := c.a.claims.due[c]
	work.since, work.waiting = work.since.Earlier(since), false
	c.a.claims.due[c] = work
}

// enqueue has the object reconciled. If that is under way, it goes round once more.
func (c *claim) enqueue(priority queue.Priority, since health.Horizon) {
	c.setDue(since)
	c.schedule(priority)
}

// schedule is enqueue for work that does not make the claim due.
func (c *claim) schedule(priority queue.Priority) {
	if c.a.loop.table.busy[c.id()] != nil {
		return
	}
	if c.task == nil {
		c.task = c.a.newTask(func() { c.a.loop.reconcile(c.id(), nil) })
	}
	c.a.flow.Add(c.task, priority)
}

// noteEvent queues the object for an event, unless that is only the echo of a write.
func (c *claim) noteEvent() {
	_, isDue := c.a.claims.due[c]
	if !isDue && len(c.strays) == 0 && c.a.plan.Asking == "" && len(c.wishes) > 0 && !c.isForPatches() && c.isAsWritten() {
		return
	}
	now := health.Now()
	for _, s := range c.strays {
		s.Outdate(now)
	}
	c.enqueue(queue.Urgent, now)
	work := c.a.claims.due[c]
	work.changed = work.changed.Earlier(now)
	c.a.claims.due[c] = work
}

// isAsWritten reports whether the index shows the whole object as the last write has left it.
func (c *claim) isAsWritten() bool {
	entry := c.entry()
	if entry == nil || c.how == unwritten {
		return false
	}
	if failed := c.a.failures.get(c.written.Trigger, c.key); failed != nil && failed.version == entry.ResourceVersion {
		return true
	}
	return c.memory.Confirmed() && !entry.Summary.Terminating && entry.Summary.Content == c.memory.Writer.Live
}

// followProposals makes the strays those that the verdict proposes, beside one that a write has asked for.
func (c *claim) followProposals(entry *index.Entry, proposals []decide.Proposal, due health.Horizon) {
	if len(proposals)+len(c.strays) == 0 {
		return
	}
	unproposed := maps.Clone(c.strays)
	isInTheWay := func(s *strays.Stray) bool {
		needsWrite := s.Need == decide.Replacement || s.Need == decide.Emptying
		return needsWrite && len(c.wishes) > 0 && c.a.plan.Leaving == "" && index.Prunable(entry, c.a.plan.Owns) && entry.UID == s.UID
	}
	for _, proposal := range proposals {
		s := c.strays[proposal.Patch]
		if s == nil || !isInTheWay(s) {
			s = c.setStray(proposal.Patch, entry.UID, proposal.Need, due)
		}
		var heir string
		if proposal.Heir != nil {
			heir = words.PolicyName(proposal.Heir.Reference)
		}
		if heir != s.Heir {
			s.Heir = heir
			c.a.reviewSoon()
		}
		delete(unproposed, proposal.Patch)
	}
	for id, s := range unproposed {
		if !isInTheWay(s) {
			c.dropStray(id)
		}
	}
}

// setStray returns the stray for the whole object or a patch, which is a new one unless it had that very need.
func (c *claim) setStray(patch uint64, uid types.UID, need decide.Need, due health.Horizon) *strays.Stray {
	if s := c.strays[patch]; s != nil && s.Need == need && s.UID == uid {
		return s
	}
	c.dropStray(patch)
	s := strays.New(downstream.Key{Resource: c.key.Resource, Name: c.key.Name, Patch: patch}, uid, need, due)
	s.Found = !c.wished
	if c.strays == nil {
		c.strays = map[uint64]*strays.Stray{}
	}
	c.strays[patch], c.a.claims.strays[s] = s, c
	c.a.reviewSoon()
	return s
}

func (c *claim) dropStray(patch uint64) {
	if s := c.strays[patch]; s != nil {
		delete(c.strays, patch)
		delete(c.a.claims.strays, s)
		c.a.reviewSoon()
	}
}

// dropIfUnused takes a claim out of the table that no longer ties its policy to anything.
func (c *claim) dropIfUnused() {
	if _, isDue := c.a.claims.due[c]; !isDue && len(c.wishes)+len(c.dormant)+len(c.strays) == 0 {
		c.a.claims.patched.Delete(c)
		c.a.loop.table.drop(c)
	}
}
