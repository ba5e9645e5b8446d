package member

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// claim is a downstream that synchronized triggers want. While it stands the object is never pruned.
type claim struct {
	key      downstream.Key
	resource schema.GroupVersionResource
	// claimants are never empty, and the oldest comes first.
	claimants []claimant
	memory    downstream.Memory
	// stirred is true if the object has had an event since its trigger last ran.
	stirred bool
	contest *contest
}

type claimant struct {
	*trigger
	// wants digests the object as this trigger would have it, before any marks.
	wants uint64
}

func (c *claim) winner() *trigger { return c.claimants[0].trigger }

// setClaims makes objects all that a trigger claims. Its claims are then in the same order.
func (a *Assignment) setClaims(t *trigger, objects []engine.Desired) {
	old := t.claims
	t.claims = nil
	for _, desired := range objects {
		t.claims = append(t.claims, a.claim(t, desired))
	}
	if slices.Equal(old, t.claims) {
		return
	}
	kept := make(map[*claim]bool, len(t.claims))
	for _, c := range t.claims {
		kept[c] = true
	}
	for _, c := range old {
		if !kept[c] {
			a.unclaim(t, c)
		}
	}
}

func (a *Assignment) claim(t *trigger, desired engine.Desired) *claim {
	key := downstream.KeyOf(desired)
	c := a.claims[key]
	if c == nil {
		c = &claim{key: key}
		a.claims[key] = c
		delete(a.sweep.strays, key)
	}
	mine := claimant{t, digest.Of(desired.Object.Object)}
	at, found := slices.BinarySearchFunc(c.claimants, t, func(c claimant, t *trigger) int { return older(c.trigger, t) })
	if found {
		c.claimants[at] = mine
	} else {
		// It may be there under the age that it had before it was remade.
		c.claimants = slices.DeleteFunc(c.claimants, func(c claimant) bool { return c.trigger == t })
		at, _ = slices.BinarySearchFunc(c.claimants, t, func(c claimant, t *trigger) int { return older(c.trigger, t) })
		c.claimants = slices.Insert(c.claimants, at, mine)
		if c.winner() != t {
			a.mark(c.winner(), causeClaims)
		}
	}
	if c.winner() == t {
		c.resource = desired.Resource.GroupVersionResource
	}
	return c
}

func (a *Assignment) unclaim(t *trigger, c *claim) {
	won := c.winner() == t
	c.claimants = slices.DeleteFunc(c.claimants, func(c claimant) bool { return c.trigger == t })
	switch {
	case len(c.claimants) == 0:
		delete(a.claims, c.key)
		delete(a.sweep.strays, c.key)
		a.noteStray(c.resource, c.key.Name, t.blame)
	case won:
		a.mark(c.winner(), causeClaims)
	}
}

// takeDrift reports whether an event left any of a trigger's downstreams other than we last found it. The echo of our
// own write does not, and so causes no evaluation.
func (a *Assignment) takeDrift(t *trigger) (drifted bool) {
	for _, c := range t.claims {
		if c.stirred && c.winner() == t {
			e := a.entryOf(c.resource, c.key.Name)
			drifted = drifted || e == nil || e.Summary.terminating || e.Summary.content != c.memory.Live
			c.stirred = false
		}
	}
	return drifted
}

// dissenter returns a trigger that wants the object otherwise than its winner, or nil.
func (c *claim) dissenter() *trigger {
	for _, other := range c.claimants[1:] {
		if other.wants != c.claimants[0].wants {
			return other.trigger
		}
	}
	return nil
}
