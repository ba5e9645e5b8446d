package member

import (
	"slices"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/write"
)

// replaceWishes puts what the evaluation has found in the table, in place of the trigger's earlier wishes. It returns an
// offer for each object concerned: first for those that are wanted, and then for those that have been given up.
func (e *evaluation) replaceWishes() []*offer {
	a, t := e.a, e.trigger
	offers, concerned, wishes := e.newWishes()
	// Nothing is given up on doubt: a trigger that fails, even in part, still keeps what it last wanted.
	inDoubt := t.Standing == decide.Failing || t.Standing == decide.ExemptAndFailing || t.Standing == decide.Wanting && e.found.Failed != nil
	for _, id := range t.Objects {
		for _, c := range a.loop.table.claims[id] {
			if c.a != a {
				continue
			}
			if _, found := wishes[c]; !found {
				concerned, wishes[c], offers = append(concerned, c), nil, append(offers, &offer{object: id})
			}
			for _, old := range c.wishes.Of(&t.Trigger) {
				isReplaced := slices.ContainsFunc(wishes[c], func(w decide.Wish) bool { return c.keyOf(w) == c.keyOf(old) })
				if inDoubt && !isReplaced {
					old.Passive = true
					wishes[c] = append(wishes[c], old)
				}
			}
		}
	}
	if e.presence == present && t.Created != e.run.Created { // It was made anew, and so moves in the order of age.
		for _, c := range concerned {
			c.setWishes(&t.Trigger, nil, nil)
		}
		t.Created = e.run.Created
	}

	t.Objects = t.Objects[:0]
	for _, c := range concerned {
		if t.Standing == decide.NotTakenUp {
			c.setWishes(&t.Trigger, nil, wishes[c])
		} else {
			c.setWishes(&t.Trigger, wishes[c], nil)
		}
		if len(wishes[c]) > 0 {
			t.Objects = append(t.Objects, c.id())
		}
		c.setDue(e.run.Since)
		c.presumeFailingWriter()
	}
	for _, offer := range offers {
		e.complete(offer)
	}
	return offers
}

// newWishes returns an offer for each object that the evaluation has found, their claims in order, and the wishes for each.
func (e *evaluation) newWishes() (offers []*offer, concerned []*claim, wishes map[*claim]decide.Wishes) {
	a, t := e.a, e.trigger
	wishes = make(map[*claim]decide.Wishes, len(e.found.Objects))
	isDormant := t.Standing == decide.NotTakenUp && a.plan.View.Synchronized() && e.problem == nil
	if t.Standing != decide.Wanting && t.Standing != decide.Exempt && !isDormant {
		return nil, nil, wishes
	}
	for i, desired := range e.found.Objects {
		if isDormant && desired.Patch != 0 { // Only the record of its own patch takes a trigger up.
			continue
		}
		c := a.loop.table.open(a, downstream.KeyOf(desired).Whole(), kindOf(desired))
		if wishes[c] == nil {
			concerned = append(concerned, c)
		}
		wish := decide.Wish{Trigger: &t.Trigger, Content: e.contents[i], Passive: e.found.ExemptionOf(desired) != ""}
		wishes[c] = append(wishes[c], wish)
		order := write.Order{Evaluation: &e.found.Evaluation, Desired: desired, Cause: e.run.Cause}
		offers = append(offers, &offer{object: c.id(), assignment: a, claim: c, wish: wish, worker: e.worker, order: order})
	}
	return offers, concerned, wishes
}

// complete leaves an offer its body only if that may be written. The body of a synchronized patch goes into the table.
func (e *evaluation) complete(o *offer) {
	c := o.claim
	if c == nil {
		return
	}
	winner, _ := c.wishes.Winner()
	switch {
	case e.trigger.Standing != decide.Wanting || o.wish.Passive:
		o.claim = nil
	case !e.worker.Plan.View.Synchronized():
		c.version, o.once = o.order.Desired.Resource.Version, true
	case c.isForPatches():
		c.version, o.claim = o.order.Desired.Resource.Version, nil
		c.keepPatch(write.NewPatch(e.worker.Plan, o.order.Evaluation, o.order.Desired, o.order.Cause))
	case winner == o.wish:
		c.version = o.order.Desired.Resource.Version
		c.offers++
	default:
		o.claim = nil
	}
}

// presumeFailingWriter takes the trigger that wrote a shared object to want it still, if that has been failing since the restart.
func (c *claim) presumeFailingWriter() {
	if c.memory.Confirmed() || c.a.triggers.Troubled() == 0 || len(c.wishes) == 0 {
		return
	}
	entry := c.entry()
	if !index.Owned(entry, c.a.plan.Owner) || !entry.Summary.Shared || c.isForPatches() {
		return
	}
	if writer := c.a.triggers.FailingWriter(entry.Summary.Trigger); writer != nil && len(c.wishes.Of(&writer.Trigger)) == 0 {
		c.setWishes(&writer.Trigger, decide.Wishes{{Trigger: &writer.Trigger, Passive: true}}, nil)
		writer.Objects = append(writer.Objects, c.id())
	}
}
