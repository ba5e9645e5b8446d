package member

import (
	"slices"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/write"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// writeWishes puts what the evaluation has found in the table, and reconciles the objects concerned: first those that are
// wanted, and then those that have been given up. It returns the orders for all that was to be written.
func (e *evaluation) writeWishes(due queue.Horizon) (orders []*write.Order) {
	a, t, synchronized := e.a, &e.trigger.Trigger, e.plan.Synchronized()
	concerned := e.replaceWishes()
	for i, desired := range e.found.Objects {
		if !e.writes(desired) || t.Standing != decide.Wanting {
			continue
		}
		a.followStatus(desired)
		order := &write.Order{Plan: e.plan, Evaluation: &e.found.Evaluation, Desired: desired, Cause: e.run.Cause, Source: e.reader}
		if orders = append(orders, order); synchronized {
			a.loop.table.find(a, order.Key().Whole(), desired.Patch != 0).offer(decide.Wish{Trigger: t, Content: e.contents[i]}, order)
		} else if a.writeOnce(order); !order.Result.Problem.Pending() {
			a.noteWrite(t, order.Key(), desired.Object, order.Result)
		}
	}
	for _, c := range concerned {
		if _, isBusy := a.loop.table.busy[c.id]; !isBusy || c.body != nil && c.body.wish.Trigger == t {
			c.reconcile(due)
		} else {
			c.enqueue(queue.Backlog, due)
		}
	}
	return orders
}

func (e *evaluation) writes(desired engine.Desired) bool {
	return e.found.Writes(desired) && e.a.preview.picks(downstream.KeyOf(desired), desired.Resource.Kind)
}

// replaceWishes puts the trigger's wishes in place of its earlier ones, and returns the claims that have had either.
func (e *evaluation) replaceWishes() []*claim {
	a, t := e.a, e.trigger
	concerned, wishes := e.newWishes()
	// Nothing is given up on doubt: a trigger that fails, even in part, still keeps what it last wanted.
	inDoubt := t.Standing == decide.Failing || t.Standing == decide.ExemptAndFailing || t.Standing == decide.Wanting && e.found.Failed != nil
	for _, id := range t.Objects {
		for _, c := range a.loop.table.claims[id] {
			if _, found := wishes[c]; !found && c.a == a {
				concerned, wishes[c] = append(concerned, c), nil
			}
			for _, old := range c.wishes.Of(&t.Trigger) {
				isReplaced := slices.ContainsFunc(wishes[c], func(w decide.Wish) bool { return !c.isForPatches() || w.Content == old.Content })
				if old.Passive = true; inDoubt && !isReplaced && c.a == a {
					wishes[c] = append(wishes[c], old)
				}
			}
		}
	}
	if e.presence == present && t.Created != e.run.Created { // It was made anew, and so moves in the order of age.
		for _, c := range concerned {
			c.setWishes(&t.Trigger, nil)
		}
		t.Created = e.run.Created
	}
	t.Objects = t.Objects[:0]
	for _, c := range concerned {
		if c.setWishes(&t.Trigger, wishes[c]); len(wishes[c]) > 0 {
			t.Objects = append(t.Objects, c.id)
		}
		c.exemptionInDoubt = false
		c.presumeFailingWriter()
	}
	return concerned
}

// newWishes returns the claims on the objects that the evaluation has found, in order, and the wishes for each.
func (e *evaluation) newWishes() (concerned []*claim, wishes map[*claim]decide.Wishes) {
	a, t := e.a, e.trigger
	wishes = make(map[*claim]decide.Wishes, len(e.found.Objects))
	isDormant := t.Standing == decide.NotTakenUp && a.plan.Synchronized() && !t.Fails()
	for i, desired := range e.found.Objects {
		// Only the record of its own patch takes a trigger up, so no wish for a patch is dormant.
		if t.Standing != decide.Wanting && t.Standing != decide.Exempt && (!isDormant || desired.Patch != 0) {
			continue
		}
		c := a.loop.table.open(a, downstream.KeyOf(desired).Whole(), outputs.KindOf(desired))
		if wishes[c] == nil {
			concerned = append(concerned, c)
		}
		wishes[c] = append(wishes[c], decide.Wish{Trigger: &t.Trigger, Content: e.contents[i], Passive: !e.writes(desired), Excepted: e.found.ExemptionOf(desired) != ""})
	}
	return concerned, wishes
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
		c.setWishes(&writer.Trigger, decide.Wishes{{Trigger: &writer.Trigger, Passive: true}})
		writer.Objects = append(writer.Objects, c.id)
	}
}
