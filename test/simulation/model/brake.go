package model

import (
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// This file is "The brake" of docs/lifecycle.md, as two bounds: what must be held, and what may be. After one input to
// a policy whose triggers are all served they are the same.

// trickleGap is a little less than the 5 seconds within which deletions that sources cause are counted together.
const trickleGap = 4500 * time.Millisecond

// mustBrake reports whether nothing but a braked change can have made a downstream unwanted, and nobody has approved.
func (a *assignment) mustBrake(o *object) bool {
	w, first := a.window, a.window.policies[0]
	_, highest := w.limits()
	switch past := w.past[o.uid]; {
	case past != sound && past != held, highest == unlimited:
		return false
	case past == held && (w.approved || w.ever(func(p Policy) bool { return p.Removal != first.Removal })):
		return false
	case w.ever(func(p Policy) bool { return p.Exempt != first.Exempt || p.unbraked() }):
		return false
	case w.touched[o.marks.Trigger.key()] || a.Role.shares() && len(w.touched) > 0:
		return false
	}
	return a.world.triggerOf(o) != nil || !w.ever(func(p Policy) bool { return p.Removal == "" })
}

// predictHold works out which deletions the window's one input must have held.
func (a *assignment) predictHold() {
	w := a.window
	w.mustHold = nil
	if !w.exact() {
		return
	}
	braked, toFollow, regardless := map[types.UID]bool{}, 0, false
	for o, fate := range a.outlook.fates {
		if fate == prune && a.mustBrake(o) {
			braked[o.uid] = true
			regardless = regardless || a.Removal == "" && a.needsApproval(o) || w.past[o.uid] == held && !w.limitRaised()
		} else if fate == keep && a.mayFollow(o) {
			toFollow++
		}
	}
	if regardless || len(braked)+toFollow > a.limit() {
		w.mustHold = braked
	}
}

// needsApproval reports whether a deletion that must be braked is due to a source that vanished from the hub.
func (a *assignment) needsApproval(o *object) bool {
	return a.world.hubSourceGone(o) && a.window.brakedChanges() == a.window.sourceChanges
}

// mayFollow reports whether a downstream that is kept may yet be deleted for the window's one change, once its trigger
// no longer fails or waits.
func (a *assignment) mayFollow(o *object) bool {
	trigger := a.outcomeOf(o.marks.Trigger.key())
	if trigger == nil || a.Role.shares() || !o.visible() || a.Spec == a.window.policies[0].Spec {
		return false
	}
	dropped := a.window.past[o.uid] == sound && a.claims[o.Key] == nil
	return trigger.state == failed || trigger.state == waiting && dropped
}

// checkBrake judges the deletion of a downstream that is not wanted.
func (a *assignment) checkBrake(o *object) error {
	w := a.window
	if !a.mustBrake(o) {
		return nil
	}
	a.tally["braked deletions that passed"]++
	if time.Since(w.lastPassed) > trickleGap {
		w.trickle = 0
	}
	w.passed, w.trickle, w.lastPassed = w.passed+1, w.trickle+1, time.Now()
	_, limit := w.limits()
	onlySources := w.inputs == w.sourceChanges && !w.restarted
	switch {
	case w.past[o.uid] == held && !w.limitRaised():
		return errors.New("it was held, and is not approved")
	case a.Removal == "" && a.needsApproval(o):
		return errors.New("its source on the hub is gone, so it must be held")
	case w.mustHold[o.uid]:
		return fmt.Errorf("it is one of %d deletions that must be held under the limit %d", len(w.mustHold), limit)
	case w.passed > limit*w.brakedChanges():
		return fmt.Errorf("%d braked deletions have passed for %d changes, under the limit %d", w.passed, w.brakedChanges(), limit)
	case onlySources && w.trickle > limit:
		return fmt.Errorf("%d deletions for sources have passed in a row, under the limit %d", w.trickle, limit)
	}
	return nil
}

// mayBrake reports whether the hub can have a reason to count a suspect's deletion. It has none if all that happened
// is that triggers changed while it watched.
func (w *window) mayBrake(uid types.UID) bool {
	if s := w.suspects[uid]; s == nil || !s.brakable {
		return false
	}
	earlierCause := w.past[uid] == held || w.past[uid] == unclear
	return earlierCause || w.brakedChanges() > 0 || w.restarted || w.faulty || w.tampered || w.troubled
}

// staysHeld reports whether a deletion may still be shown as held, as it is not judged anew until some trouble ends.
func (a *assignment) staysHeld(o *object) bool { return a.window.heldAtFirst && a.postponed(o) }

// checkHold judges a hold as it is stored.
func (a *assignment) checkHold(hold *v1.HeldDeletions) error {
	w := a.window
	names, count, hubSourceGone, leftFromEarlier := map[string]bool{}, 0, false, false
	for uid, s := range w.suspects {
		if w.mayBrake(uid) {
			names[s.String()] = true
			hubSourceGone = hubSourceGone || s.hubSourceGone
			leftFromEarlier = leftFromEarlier || w.past[uid] == unclear
			count++
		}
	}
	for o := range a.outlook.fates {
		names[o.String()] = names[o.String()] || a.staysHeld(o)
	}
	for key := range w.tamperedWith { // the hub may have yet to see that a user has deleted it
		names[key.String()] = names[key.String()] || a.world.member[key] == nil
	}
	for _, name := range hold.Objects {
		if !names[name] {
			return fmt.Errorf("holds the deletion of %s, which is wanted or is not braked", name)
		}
	}
	if !w.exact() {
		count = len(w.suspects) // the hub counts those that it has yet to judge
	}
	limit, _ := w.limits()
	countedAnew := w.exact() && (w.limitRaised() || w.approved && !w.restarted)
	switch {
	case limit == unlimited:
		return errors.New("holds deletions though the brake is off")
	case count > limit, hubSourceGone, w.heldAtFirst && !countedAnew:
	case leftFromEarlier: // it counts with the deletions that its cause has had
	case w.troubled || w.faulty: // what failing triggers may yet drop counts too
	default:
		return fmt.Errorf("holds %q, though at most %d are braked and the limit is %d", hold.Objects, count, limit)
	}
	return nil
}
