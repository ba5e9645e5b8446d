package member

import (
	"iter"
	"slices"
	"unique"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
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
	// busy has the objects that are being reconciled.
	busy map[objectID]occupation
}

type occupation struct {
	// holder is nil for the write of a trigger that is served once.
	holder *claim
	// changed is when the first event for the holder came meanwhile.
	changed queue.Horizon
}

func newTable() table {
	return table{claims: map[objectID][]*claim{}, busy: map[objectID]occupation{}}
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
		c = &claim{a: a, id: index.DigestOf(key), in: unique.Make(kind), name: key.Name}
		if kind.Patched {
			c.patches = map[uint64]*wantedPatch{}
		}
		t.claims[c.id] = append(t.claims[c.id], c)
	}
	// A claim follows its kind to another version once the old one is no longer watched.
	if len(c.wishes) == 0 && c.kind() != kind && a.outputs.Watcher(c.kind()) == nil {
		c.in = unique.Make(kind)
	}
	return c
}

// drop takes a claim out of the table. It leaves the old slice as it is, since a caller may be going through that.
func (t table) drop(c *claim) {
	t.claims[c.id] = slices.DeleteFunc(slices.Clone(t.claims[c.id]), func(other *claim) bool { return other == c })
	if len(t.claims[c.id]) == 0 {
		delete(t.claims, c.id)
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

// enqueueOthers has an object reconciled for all claims but one.
func (t table) enqueueOthers(but *claim) {
	for _, c := range t.claims[but.id] {
		if c != but {
			c.enqueue(queue.Backlog, queue.Now())
		}
	}
}

// patchesGivenUp returns those in an object that their policies no longer want. A policy that is asking to leave also
// counts on no other that is.
func (t table) patchesGivenUp(id objectID, asking bool) (found []patch.Withdrawal) {
	for _, c := range t.claims[id] {
		for patchID, s := range c.strays {
			if s.Need == decide.Unwanted || s.Need == decide.IfLeaving && asking {
				found = append(found, patch.Withdrawal{Owner: c.a.plan.Owner.Value(), ID: patchID})
			}
		}
	}
	return found
}

// dropClaimsOf is for an assignment that has stopped. Whatever else wants its objects gets another look.
func (t table) dropClaimsOf(a *Assignment) {
	for c := range t.claimsOf(a) {
		t.drop(c)
		t.enqueueOthers(c)
	}
}

// decide returns the claims on an object, with the verdict on each. It brings their strays in line with that. due is for
// those that are new.
func (t table) decide(id objectID, due queue.Horizon) ([]*claim, []decide.Verdict) {
	claims := t.claims[id]
	facts, entries := make([]decide.Claim, len(claims)), make([]*index.Entry, len(claims))
	for i, c := range claims {
		entries[i] = c.entry()
		c.followOwner(entries[i])
		facts[i] = c.facts(entries[i])
	}
	verdicts := decide.ForObject(facts)
	for i, c := range claims {
		c.followProposals(entries[i], verdicts[i].Proposals, due)
	}
	return claims, verdicts
}

// policyClaims has those of one policy's claims that are out of the ordinary, so that nobody need search the table.
type policyClaims struct {
	// shared are those with several wishes for a whole object, and patched those for patches.
	shared, patched sets.Set[*claim]
	strays          map[*strays.Stray]*claim
	// compared has the whole objects that a policy which observes wants, and stillProtected those that could not be unprotected.
	compared       map[*claim]downstream.Comparison
	stillProtected map[*claim]failure
}

func newPolicyClaims() policyClaims {
	return policyClaims{
		shared: sets.New[*claim](), patched: sets.New[*claim](), strays: map[*strays.Stray]*claim{},
		compared: map[*claim]downstream.Comparison{}, stillProtected: map[*claim]failure{},
	}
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
