package member

import (
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/strays"
)

// objectID is the index.DigestOf an object's key.
type objectID = uint64

// table has the wishes of all policies in a member, by object.
type table struct {
	claims map[objectID][]*claim
	// busy has the objects that are being reconciled. Each channel is closed when that ends.
	busy map[objectID]chan struct{}
}

func newTable() table {
	return table{claims: map[objectID][]*claim{}, busy: map[objectID]chan struct{}{}}
}

// find returns a policy's claim on the whole of an object, or on its patches. It returns nil if there is none.
func (t table) find(a *Assignment, key downstream.Key, patches bool) *claim {
	for _, c := range t.claims[index.DigestOf(key)] {
		if c.a == a && c.isForPatches() == patches {
			return c
		}
	}
	return nil
}

// open is find, but makes the claim if need be. Reconciling its object drops it again unless it is of some use by then.
func (t table) open(a *Assignment, key downstream.Key, kind outputs.Kind) *claim {
	c := t.find(a, key, kind.Patched)
	if c == nil {
		c = &claim{a: a, key: key, version: kind.Resource.Version}
		if kind.Patched {
			c.patches = map[uint64]*wantedPatch{}
		}
		t.claims[c.id()] = append(t.claims[c.id()], c)
	}
	// A claim follows its kind to another version once the old one is no longer watched.
	if len(c.wishes) == 0 && c.kind() != kind && a.outputs.Watcher(c.kind()) == nil {
		c.version = kind.Resource.Version
	}
	return c
}

// drop takes a claim out of the table. It leaves the old slice as it is, since a caller may be going through that.
func (t table) drop(c *claim) {
	id := c.id()
	t.claims[id] = slices.DeleteFunc(slices.Clone(t.claims[id]), func(other *claim) bool { return other == c })
	if len(t.claims[id]) == 0 {
		delete(t.claims, id)
	}
}

func (t table) claimsOf(a *Assignment) iter.Seq[*claim] {
	return func(yield func(*claim) bool) {
		for _, claims := range t.claims {
			for _, c := range claims {
				if c.a == a && !yield(c) {
					return
				}
			}
		}
	}
}

// enqueueAll has an object reconciled for every claim on it.
func (t table) enqueueAll(id objectID) {
	for _, c := range t.claims[id] {
		c.enqueue(queue.Backlog, health.Now())
	}
}

// dropClaimsOf is for an assignment that has stopped. Whatever else wants its objects gets another look.
func (t table) dropClaimsOf(a *Assignment) {
	for c := range t.claimsOf(a) {
		t.drop(c)
		t.enqueueAll(c.id())
	}
}

// decide returns the claims on an object, with the verdict on each. It brings their strays in line with that. due is for
// those that are new, unless their claims have been due for longer.
func (t table) decide(id objectID, due health.Horizon) ([]*claim, []decide.Verdict) {
	claims := t.claims[id]
	facts, entries := make([]decide.Claim, len(claims)), make([]*index.Entry, len(claims))
	for i, c := range claims {
		entries[i] = c.entry()
		c.followOwner(entries[i])
		facts[i] = c.facts(entries[i])
	}
	verdicts := decide.ForObject(facts)
	for i, c := range claims {
		c.followProposals(entries[i], verdicts[i].Proposals, due.Earlier(c.a.claims.due[c].since))
	}
	return claims, verdicts
}

// policyClaims has those of one policy's claims that are out of the ordinary, so that nobody need search the table.
type policyClaims struct {
	// due has the claims whose objects need to be reconciled, or are being.
	due map[*claim]claimWork
	// shared are those with several wishes for a whole object, and patched those for patches.
	shared, patched sets.Set[*claim]
	strays          map[*strays.Stray]*claim
}

// claimWork says since when a claim has needed attention.
type claimWork struct {
	since health.Horizon
	// changed is when the first event on the object came since its last write began. It is clear if none has.
	changed health.Horizon
	// waiting is true if nothing can be done until a watcher has listed, every trigger is evaluated, or the policy resumes.
	waiting bool
}

func newPolicyClaims() policyClaims {
	return policyClaims{due: map[*claim]claimWork{}, shared: sets.New[*claim](), patched: sets.New[*claim](), strays: map[*strays.Stray]*claim{}}
}

// openStrays returns the strays that have not been dismissed, with their claims.
func (p policyClaims) openStrays() iter.Seq2[*strays.Stray, *claim] {
	return func(yield func(*strays.Stray, *claim) bool) {
		for s, c := range p.strays {
			if !s.Dismissed() && !yield(s, c) {
				return
			}
		}
	}
}

// anyStray reports whether some stray that has not been dismissed passes a test.
func (p policyClaims) anyStray(test func(*strays.Stray) bool) bool {
	for s := range p.openStrays() {
		if test(s) {
			return true
		}
	}
	return false
}

// resumeWaiting queues the claims that wait. Those that still cannot go on find that out without a request.
func (p policyClaims) resumeWaiting() {
	for c, work := range p.due {
		if work.waiting {
			c.enqueue(queue.Backlog, work.since)
		}
	}
}
