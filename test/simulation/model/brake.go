package model

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// This file is "The brake" of docs/lifecycle.md.

// budgetWindow is the time within which counted deletions add up.
const budgetWindow = 10 * time.Minute

// spending is what the budget's property needs to know of a policy's past.
type spending struct {
	// deleted has the time of each counted deletion that nobody approved.
	deleted []time.Time
	// highestLimit is the highest that the policy has had while its brake was on.
	highestLimit int
	// approved and kept have the objects that a person has answered for. leaving is their answer to the policy's leaving.
	approved, kept map[types.UID]bool
	leaving        v1.PermitType
}

// counts reports whether the deletion of a downstream now is surely paid from the budget. The hub may still be acting on
// any state that the policy has had in the window.
func (a *assignment) counts(o *object) bool {
	unbraked := a.window.ever(func(p Policy) bool { return p.limit() == unlimited || p.Removal != "" && !p.brakesRemoval() })
	triggerGone := a.world.triggerOf(o) == nil && a.window.ever(func(p Policy) bool { return p.Removal == "" })
	return !unbraked && !triggerGone && !a.spending.approved[o.uid] && a.spending.leaving != v1.PermitApprove
}

// checkBudget is the property that no race excuses: in any 10 minutes, at most the limit plus what was approved.
func (a *assignment) checkBudget() error {
	s := &a.spending
	s.deleted = append(slices.DeleteFunc(s.deleted, func(at time.Time) bool { return time.Since(at) >= budgetWindow }), time.Now())
	if len(s.deleted) > s.highestLimit {
		return fmt.Errorf("%d deletions were counted in 10 minutes, under the limit %d", len(s.deleted), s.highestLimit)
	}
	return nil
}

// checkBrake judges the deletion of a downstream that is not wanted. Beside the budget it checks what one change to a
// quiet member must have held.
func (a *assignment) checkBrake(o *object) error {
	if !a.counts(o) {
		return nil
	}
	a.tally["counted deletions that passed"]++
	w := a.window
	switch {
	case w.mustHold[o.uid]:
		return fmt.Errorf("it is one of %d deletions that must be held whole", len(w.mustHold))
	case w.held[o.uid] && w.exact() && !w.limitRaised() && w.overLimit:
		return errors.New("it was held, and is not approved")
	}
	return a.checkBudget()
}

// predictHold works out which deletions the window's one input must have held.
func (a *assignment) predictHold() {
	w := a.window
	w.mustHold = nil
	if !w.exact() || a.Removal != "" {
		return
	}
	counted, sourceGone := map[types.UID]bool{}, false
	for o, fate := range a.outlook.fates {
		if fate == prune && a.counts(o) && w.sound[o.uid] {
			counted[o.uid] = true
			sourceGone = sourceGone || a.world.hubSourceGone(o)
		}
	}
	if sourceGone || len(counted) > a.limit() {
		w.mustHold = counted
	}
}

// answer enters what a person says of the deletions that are held at a quiet point.
func (a *assignment) answer(answer v1.PermitType) {
	a.window.noteAnswer()
	if a.status.Held.Leaving {
		a.spending.leaving = answer
		return
	}
	covered := a.spending.approved
	if answer == v1.PermitKeep {
		covered = a.spending.kept
	}
	for o, fate := range a.outlook.fates {
		if fate != keep || a.postponed(o) {
			covered[o.uid] = true
		}
	}
}

// checkHold judges a hold as it is stored. It must name nothing that has been wanted all along, and must have a reason.
func (a *assignment) checkHold(hold *v1.HeldDeletions) error {
	w := a.window
	if hold.Leaving {
		if !w.ever(func(p Policy) bool { return p.Asking || p.Removal != "" }) {
			return errors.New("holds its leaving, though it is to stay")
		}
		return nil
	}
	names, sourceGone := map[string]bool{}, false
	for _, s := range w.suspects {
		names[s.String()], sourceGone = true, sourceGone || s.hubSourceGone
	}
	for key := range w.tamperedWith { // the hub may have yet to see that a user has deleted it
		o := a.world.member[key]
		if o == nil || o.terminating {
			names[key.String()] = true
			sourceGone = sourceGone || slices.Contains(hold.Objects, key.String()) // Nothing tells any more where it came from.
		}
	}
	for _, name := range hold.Objects {
		if !names[name] {
			return fmt.Errorf("holds the deletion of %s, which is wanted", name)
		}
	}
	limit := w.lowestLimit()
	switch {
	case limit == unlimited:
		return errors.New("holds deletions though the brake is off")
	case len(w.suspects)+w.spent > limit, sourceGone, w.heldAtFirst, w.ever(func(p Policy) bool { return p.Asking }):
		return nil
	case len(a.status.InheritedKinds) > 0 && w.restarted: // The hub has stopped before it could store that it wants what it found.
		return nil
	}
	return fmt.Errorf("holds %q, though at most %d are due, %d are spent, and the limit is %d", hold.Objects, len(w.suspects), w.spent, limit)
}

// compareHeld requires the held set to be all that is left to prune, and nothing that is to be kept.
func (a *assignment) compareHeld(hold *v1.HeldDeletions) error {
	if a.window.answered && a.window.exact() && !a.window.restarted { // A restart forgets what a failing trigger wanted.
		return fmt.Errorf("still holds %q after a person has answered", hold.Objects)
	}
	if hold.Counting || hold.Leaving != (a.Asking || a.Removal != "") {
		return fmt.Errorf("reports %+v; the status says %s", *hold, a.describeStatus())
	}
	least, names := 0, map[string]bool{}
	for o, fate := range a.outlook.fates {
		if fate == prune && !a.brakable(o) {
			return fmt.Errorf("%s is left over, and its deletion is free; the status says %s", o.Key, a.describeStatus())
		}
		if a.Asking {
			fate = a.fateOnRemoval(o)
		}
		mayHaveGone := a.Asking && a.window.everPermitted
		if fate == prune && !mayHaveGone {
			least++
		}
		names[o.String()] = fate == prune || fate == either || !a.Asking && a.postponed(o)
	}
	unknown := slices.ContainsFunc(hold.Objects, func(name string) bool { return !names[name] })
	if count := int(hold.Count); unknown || count < max(least, 1) || count > len(names) {
		return fmt.Errorf("holds %d deletions, %q; want at least %d, of %v", hold.Count, hold.Objects, least, names)
	}
	return a.checkHold(hold)
}

// brakable reports whether the brake can have a say in a downstream's deletion now.
func (a *assignment) brakable(o *object) bool {
	if a.Removal != "" {
		return a.brakesRemoval()
	}
	return a.world.triggerOf(o) != nil || a.leftUnseen[o.marks.Trigger.UID] || o.marks.Shared && o.clonedFromHub()
}
