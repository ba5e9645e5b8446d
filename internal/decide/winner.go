package decide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Party is a trigger, as one of those that may want an object.
type Party struct {
	Key downstream.Key
	// Created is in Unix seconds. It must not change while the party has a wish.
	Created  int64
	Standing Standing
}

// Older orders triggers by age. It depends on nothing that a restart forgets.
func Older(a, b *Party) int {
	return cmp.Or(
		cmp.Compare(a.Created, b.Created),
		cmp.Compare(a.Key.Name.Namespace, b.Key.Name.Namespace),
		cmp.Compare(a.Key.Name.Name, b.Key.Name.Name),
		cmp.Compare(a.Key.Resource.Resource, b.Key.Resource.Resource),
		cmp.Compare(a.Key.Resource.Group, b.Key.Resource.Group),
	)
}

// Wish is how one trigger wants one object, as of its last evaluation that succeeded.
type Wish struct {
	Party *Party
	// Content is the object's ContentOf, or 0 if that is not known.
	Content uint64
}

// ContentOf digests a desired object. It must be called before any marks are put on.
func ContentOf(desired engine.Desired) uint64 { return digest.Of(desired.Object.Object) }

// Wishes are those for one object, oldest trigger first.
type Wishes []Wish

// Find returns where a trigger's wish is, or would be.
func (ws Wishes) Find(party *Party) (at int, found bool) {
	return slices.BinarySearchFunc(ws, party, func(w Wish, party *Party) int { return Older(w.Party, party) })
}

// With adds a wish, or replaces that of its trigger. It modifies ws.
func (ws Wishes) With(wish Wish) Wishes {
	at, found := ws.Find(wish.Party)
	if !found {
		return slices.Insert(ws, at, wish)
	}
	ws[at] = wish
	return ws
}

// Without removes a trigger's wish. It modifies ws.
func (ws Wishes) Without(party *Party) Wishes {
	at, found := ws.Find(party)
	if !found {
		return ws
	}
	return slices.Delete(ws, at, at+1)
}

// Winner returns the wish that is to be written: that of the oldest trigger that is Wanting. There is none while an
// older one is Failing that last wanted something else, since that one may still be right.
func (ws Wishes) Winner() (winner Wish, found bool) {
	at := slices.IndexFunc(ws, func(w Wish) bool { return w.Party.Standing == Wanting })
	if at < 0 {
		return Wish{}, false
	}
	for _, older := range ws[:at] {
		if older.Party.Standing == Failing && older.Content != ws[at].Content {
			return Wish{}, false
		}
	}
	return ws[at], true
}

// Dissenters returns the triggers that want the object otherwise than its Winner does.
func (ws Wishes) Dissenters() (dissenters []*Party) {
	winner, found := ws.Winner()
	if !found {
		return nil
	}
	for _, w := range ws {
		if w.Party.Standing == Wanting && w.Content != winner.Content {
			dissenters = append(dissenters, w.Party)
		}
	}
	return dissenters
}

// Dissent is what is said of a trigger among the Dissenters.
func Dissent(object, winner downstream.Key) string {
	return fmt.Sprintf("wants %s otherwise than the older trigger %s, which wins", object, winner)
}
