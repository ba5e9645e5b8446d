package member

import (
	"maps"
	"slices"
	"time"
	"unique"

	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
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
	a  *Assignment
	id objectID
	// in is the kind, in the version in which the object is watched and written.
	in     unique.Handle[outputs.Kind]
	name   types.NamespacedName
	wishes decide.Wishes
	// strays are by the IDs of their patches, or under 0 for the whole object.
	strays map[uint64]*strays.Stray
	// task reconciles the object. It is nil until that has had to be queued.
	task *queue.Task

	// patches is nil for a claim on the whole object. Otherwise it has the wishes' bodies, by their IDs.
	patches map[uint64]*wantedPatch
	// body is that of the wish which counts for a whole object, from its evaluation until the object has been reconciled.
	body *body
	// written is the last write of the whole object, and memory what all of them have taught.
	written written
	memory  write.Memory
	// owned is the object that was last seen to be the policy's to prune.
	owned ownedObject
	// wished is true once the claim has had a wish.
	wished bool
	// exemptionInDoubt is true while a policy that protects has only wishes of an earlier plan, whose exceptions may have ended.
	exemptionInDoubt bool
}

type body struct {
	wish  decide.Wish
	order *write.Order
}

// written says what was last done for a whole object. It may have failed.
type written struct {
	decide.Wish
	// version is that of the object as the write has found or left it.
	version string
	// shared is true if the marks say that other triggers want it too, and yielded if it was left to another policy.
	shared, yielded bool
}

type ownedObject struct {
	uid types.UID
	// deleted is true once the hub has deleted it.
	deleted bool
}

func (c *claim) kind() outputs.Kind { return c.in.Value() }

func (c *claim) key() downstream.Key {
	return downstream.Key{Resource: c.kind().Resource.GroupResource(), Name: c.name}
}

func (c *claim) isForPatches() bool { return c.patches != nil }

// entry returns what the policy's own watcher shows of the object, or nil. No policy goes by another's watcher, which may
// have other rights.
func (c *claim) entry() *index.Entry { return c.a.outputs.Entry(c.kind(), c.name) }

// isProtected reports whether the whole object is marked as protected.
func (c *claim) isProtected() bool {
	entry := c.entry()
	return entry != nil && entry.Summary.Protected && !c.isForPatches()
}

// followOwner keeps c.owned in line with the index. It leaves that as it is if the object or its marks have vanished.
func (c *claim) followOwner(entry *index.Entry) {
	switch {
	case c.a.plan.Observes(): // It would put nothing back.
		c.owned = ownedObject{}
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
	facts := decide.Claim{Policy: &p.Policy, Wishes: c.wishes, Patches: c.isForPatches()}
	switch {
	case c.isForPatches():
		facts.Recorded = index.PatchIDs(entry, p.Owns)
	case index.Prunable(entry, p.Owns):
		facts.Ownership, facts.Protected, facts.Exempt = decide.Owned, entry.Summary.Protected, c.strays[0].IsExempt()
	case c.owned.uid != "" && !c.owned.deleted && p.InForce():
		facts.Ownership = decide.Lost
	case entry == nil:
	case entry.UID == c.memory.Writer.UID:
		facts.Ownership = decide.Tampered
	case index.Prunable(entry, func(index.Owner) bool { return true }):
		facts.Ownership = decide.OwnedByOther
	}
	if entry != nil && entry.Summary.Owner != (index.Owner{}) && slices.ContainsFunc(c.wishes, decide.Wish.IsDormant) {
		facts.TakesUp = decide.WrittenBy(p.Spec, p.View.Owner(), &downstream.Marks{Owner: entry.Summary.Owner.Value(), OneShot: entry.Summary.OneShot})
	}
	if index.Owned(entry, p.Owner) && !c.a.pass.evaluated {
		winner, found := c.wishes.Winner()
		facts.Outdated = entry.Summary.Shared
		facts.Early = !c.memory.Confirmed() && (entry.Summary.Shared || found && entry.Summary.Trigger != index.DigestOf(winner.Trigger.Key))
	}
	return facts
}

// setWishes replaces those of one trigger. That may change what other policies are to do with the object.
func (c *claim) setWishes(t *decide.Trigger, wishes decide.Wishes) {
	if slices.Equal(c.wishes.Of(t), wishes) {
		return
	}
	for _, old := range c.wishes.Of(t) {
		if !slices.Contains(wishes, decide.Wish{Trigger: t, Content: old.Content}) {
			delete(c.patches, old.Content)
		}
	}
	c.wishes, c.wished = c.wishes.With(t, wishes...), c.wished || len(wishes) > 0
	c.a.loop.table.enqueueOthers(c)
	switch claims := &c.a.claims; {
	case c.isForPatches():
		claims.patched.Insert(c)
	case len(c.wishes) > 1:
		claims.shared.Insert(c)
	default:
		claims.shared.Delete(c)
	}
}

// offer gives the claim the body of a wish that asks for a write. That of a whole object is kept only if the wish counts.
func (c *claim) offer(wish decide.Wish, order *write.Order) {
	switch winner, _ := c.wishes.Winner(); {
	case c.isForPatches():
		c.keepPatch(wish, order)
	case winner == wish:
		c.body = &body{wish, order}
	default:
		c.a.noteWrite(wish.Trigger, c.key(), nil, write.Result{})
		return
	}
	c.in = unique.Make(outputs.KindOf(order.Desired))
}

func (c *claim) ownTask() *queue.Task {
	if c.task == nil {
		c.task = c.a.newTask(queue.Write, c.runTask)
	}
	return c.task
}

// enqueue has the object reconciled.
func (c *claim) enqueue(priority queue.Priority, due queue.Horizon) {
	c.a.flow.Add(c.ownTask(), priority, due)
}

// wait has it reconciled again once a watcher has listed or every trigger is evaluated, and otherwise in a while.
func (c *claim) wait(due queue.Horizon) { c.a.flow.Stall(c.ownTask(), due, time.Second) }

// noteEvent queues the object for an event, unless that is only the echo of a write. Amid a write nobody can tell yet.
func (c *claim) noteEvent(due queue.Horizon) {
	if busy := c.a.loop.table.busy[c.id]; busy.holder == c {
		c.a.loop.table.busy[c.id] = occupation{c, busy.changed.Earlier(due)}
		return
	}
	if len(c.strays) == 0 && c.a.plan.Asking == "" && len(c.wishes) == 1 && c.written.Wish == c.wishes[0] && c.isAsWritten() {
		return
	}
	for _, s := range c.strays {
		s.Outdate(due)
	}
	c.enqueue(queue.Urgent, due)
}

// isAsWritten reports whether the index shows the whole object as the last write has left it.
func (c *claim) isAsWritten() bool {
	entry := c.entry()
	return index.Version(entry) == c.written.version ||
		entry != nil && c.memory.Confirmed() && !entry.Summary.Terminating && entry.Summary.Content == c.memory.Writer.Live
}

// followProposals makes the strays those that the verdict proposes, beside one that a write has asked for.
func (c *claim) followProposals(entry *index.Entry, proposals []decide.Proposal, due queue.Horizon) {
	if len(proposals)+len(c.strays) == 0 {
		return
	}
	unproposed := maps.Clone(c.strays)
	isInTheWay := func(s *strays.Stray) bool {
		needsWrite := s.Need == decide.Replacement || s.Need == decide.Emptying
		return needsWrite && len(c.wishes) > 0 && c.a.plan.Leaving == "" && !c.a.plan.Observes() &&
			index.Prunable(entry, c.a.plan.Owns) && entry.UID == s.UID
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
func (c *claim) setStray(patch uint64, uid types.UID, need decide.Need, due queue.Horizon) *strays.Stray {
	if s := c.strays[patch]; s != nil && s.Need == need && s.UID == uid {
		return s
	}
	c.dropStray(patch)
	s := strays.New(downstream.Key{Resource: c.key().Resource, Name: c.name, Patch: patch}, uid, need, due)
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
	if len(c.wishes)+len(c.strays) > 0 || c.a.loop.table.busy[c.id].holder == c {
		return
	}
	entry, mayBeLost := c.entry(), c.owned.uid != "" && !c.owned.deleted
	if !mayBeLost && !index.Prunable(entry, c.a.plan.Owns) && len(index.PatchIDs(entry, c.a.plan.Owns)) == 0 {
		c.a.claims.patched.Delete(c)
		delete(c.a.claims.compared, c)
		delete(c.a.claims.stillProtected, c)
		c.a.loop.table.drop(c)
	}
}
