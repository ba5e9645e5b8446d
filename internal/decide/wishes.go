package decide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Trigger is what the decision for an object must know of a trigger that wishes for it.
type Trigger struct {
	Key downstream.Key
	// Created is in Unix seconds. Wishes are sorted by it, so it must not change while the trigger has any.
	Created  int64
	Standing Standing
}

// Older orders triggers by age. It depends on nothing that a restart forgets.
func Older(a, b *Trigger) int {
	return cmp.Or(
		cmp.Compare(a.Created, b.Created),
		cmp.Compare(a.Key.Name.Namespace, b.Key.Name.Namespace),
		cmp.Compare(a.Key.Name.Name, b.Key.Name.Name),
		cmp.Compare(a.Key.Resource.Resource, b.Key.Resource.Resource),
		cmp.Compare(a.Key.Resource.Group, b.Key.Resource.Group),
	)
}

// Wish is how one trigger wants one object, as of its last evaluation that succeeded. It holds no body, so that it costs
// the same for any object. A trigger that is Wanting asks for the object to be written, unless the wish is Passive. One
// that is Exempt or Failing asks for it to be left as it is.
type Wish struct {
	Trigger *Trigger
	// Content is the ContentOf the desired object, or 0 if that is not known.
	Content uint64
	// Passive is true unless it asks for a write. A trigger that is Wanting has such a wish if an exception names this very
	// object, or if the part of the policy that wanted it has failed.
	Passive bool
	// Excepted is true if an exception names this very object.
	Excepted bool
}

// ContentOf digests a desired object, and must be called before any marks are put on. For a patch it returns the ID.
func ContentOf(desired engine.Desired) uint64 {
	if desired.Patch != 0 {
		return desired.Patch
	}
	return digest.Of(desired.Object.Object)
}

// IsDormant reports whether the wish is that of a trigger which is NotTakenUp. It asks for nothing until its object is the
// policy's, but makes that an heir.
func (w Wish) IsDormant() bool { return w.Trigger.Standing == NotTakenUp }

func (w Wish) isExempt() bool {
	return w.Excepted || w.Trigger.Standing == Exempt || w.Trigger.Standing == ExemptAndFailing
}

func (w Wish) asksForWrite() bool { return w.Trigger.Standing == Wanting && !w.Passive }

// Wishes are those of one policy for one object, the oldest trigger first.
type Wishes []Wish

// Of returns the wishes of one trigger. It has several only if it patches the object more than once.
func (ws Wishes) Of(trigger *Trigger) Wishes {
	from, to := ws.rangeOf(trigger)
	return ws[from:to]
}

// With replaces a trigger's wishes, and may be given none. It modifies ws.
func (ws Wishes) With(trigger *Trigger, wishes ...Wish) Wishes {
	from, to := ws.rangeOf(trigger)
	return slices.Replace(ws, from, to, wishes...)
}

func (ws Wishes) rangeOf(trigger *Trigger) (from, to int) {
	from, _ = slices.BinarySearchFunc(ws, trigger, func(w Wish, trigger *Trigger) int { return Older(w.Trigger, trigger) })
	to = from
	for to < len(ws) && Older(ws[to].Trigger, trigger) == 0 {
		to++
	}
	return from, to
}

// Winner returns the wish that counts for a whole object, which is that of the oldest trigger that is Wanting. There is
// none while an older trigger is Failing that last wanted something else, since that one may still be right.
func (ws Wishes) Winner() (winner Wish, found bool) {
	at := slices.IndexFunc(ws, func(w Wish) bool { return w.Trigger.Standing == Wanting })
	if at < 0 {
		return Wish{}, false
	}
	for _, older := range ws[:at] {
		if older.Trigger.Standing == Failing && older.Content != ws[at].Content {
			return Wish{}, false
		}
	}
	return ws[at], true
}

// Overruled returns the triggers that want a whole object otherwise than its Winner does.
func (ws Wishes) Overruled() (overruled []*Trigger) {
	winner, found := ws.Winner()
	for _, w := range ws {
		if found && w.Trigger.Standing == Wanting && w.Content != winner.Content {
			overruled = append(overruled, w.Trigger)
		}
	}
	return overruled
}

// Disagreement is what status says of a trigger that is Overruled.
func Disagreement(object, winner downstream.Key) string {
	return fmt.Sprintf("wants %s otherwise than the older trigger %s, which wins", object, winner)
}
