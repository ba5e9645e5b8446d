package model

import (
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// window is what has happened to one policy since the hub was last known to have caught up with it. The hub may be
// acting on any state within it, and on the trigger of one moment together with the source of another.
type window struct {
	// inputs counts all that users did, and policyChanges those to the policy.
	inputs, policyChanges int
	// policies has each state of the policy, the first being that at the window's beginning.
	policies []Policy
	// edited has the triggers that changed.
	edited map[Key]bool
	// claimed has the places that some trigger has wanted.
	claimed map[Key]bool
	// unmatched has the served triggers of a one-shot policy that did not match at some time.
	unmatched map[types.UID]bool
	// tamperedWith has the downstreams that a user changed or deleted, which the hub may still see as they were.
	tamperedWith      map[Key]bool
	restarted, faulty bool
	// answered is true if a person has approved or kept what was held.
	answered bool

	// steady has the guards that have stood all through.
	steady map[guard]bool
	// heldAtFirst is true if the status held deletions at the beginning, and overLimit if it did so for their number.
	heldAtFirst, overLimit bool
	// held has the downstreams that were surely among them, and sound those that were wanted by a trigger served in full.
	held, sound map[types.UID]bool
	// suspects has the downstreams that the hub may have found unwanted.
	suspects map[types.UID]*suspect
	// mustHold has the deletions that the window's one input must have held.
	mustHold map[types.UID]bool
	// spent is the most that the stored budget has counted against the limit. everPermitted is true if it had a permit.
	spent         int
	everPermitted bool
}

// suspect is a downstream that may be among held deletions.
type suspect struct {
	Key
	hubSourceGone bool
}

func newWindow(policy Policy) *window {
	return &window{
		policies: []Policy{policy}, edited: map[Key]bool{}, unmatched: map[types.UID]bool{}, tamperedWith: map[Key]bool{},
		claimed: map[Key]bool{},
		steady:  map[guard]bool{}, suspects: map[types.UID]*suspect{}, held: map[types.UID]bool{}, sound: map[types.UID]bool{},
	}
}

// exact reports whether the hub can have seen only the state before one input, and that after it.
func (w *window) exact() bool { return w.inputs <= 1 }

func (w *window) noteTrigger(key Key) {
	w.inputs++
	w.edited[key] = true
}

func (w *window) noteTampering(key Key) {
	w.tamperedWith[key] = true
	w.inputs++
}

func (w *window) noteAnswer() {
	w.inputs++
	w.answered = true
}

// notePolicy takes suspension for no input: it only puts off the others.
func (w *window) notePolicy(old, next Policy) {
	w.policies = append(w.policies, next)
	old.Suspended = next.Suspended
	if old != next {
		w.inputs++
		w.policyChanges++
	}
}

func (w *window) ever(is func(Policy) bool) bool { return slices.ContainsFunc(w.policies, is) }

// lowestLimit is that of all the states of the policy.
func (w *window) lowestLimit() int {
	lowest := unlimited
	for _, p := range w.policies {
		lowest = min(lowest, p.limit())
	}
	return lowest
}

const unlimited = 1 << 20

func (s Spec) limit() int {
	if s.Always {
		return 0
	}
	if s.Limit == 0 {
		return unlimited
	}
	return s.Limit
}

// limitRaised reports whether the hub was asked to count a held set again.
func (w *window) limitRaised() bool {
	for i, p := range w.policies[1:] {
		if p.limit() > w.policies[i].limit() {
			return true
		}
	}
	return false
}

// beginWindow is called at a quiet point.
func (a *assignment) beginWindow(c conditions) {
	a.window = newWindow(a.Policy)
	for o, fate := range a.outlook.fates {
		for _, guard := range a.guardsOf(o) {
			a.window.steady[guard] = true
		}
		a.window.held[o.uid] = fate == prune
		a.window.sound[o.uid] = a.claims[o.Key] != nil && a.needOf(o.Key) == firm && o.visible() && len(a.budget.Permits) == 0
	}
	a.window.heldAtFirst = a.status.Held != nil
	a.window.overLimit = a.window.heldAtFirst && strings.Contains(a.status.Held.Cause, "exceed")
	a.noteBudget(a.budget)
	a.review(c)
}

// followWindow enters the present state in the window.
func (a *assignment) followWindow(c conditions) {
	w := a.window
	w.faulty = w.faulty || c.faults > 0
	w.restarted = w.restarted || c.down
	for key := range a.claims {
		w.claimed[key] = true
	}
	standing := make(map[guard]bool, len(w.steady))
	for o, fate := range a.outlook.fates {
		guarded := false
		for _, guard := range a.guardsOf(o) {
			standing[guard] = true
			guarded = guarded || !guard.waits && w.steady[guard]
		}
		if fate != keep || !guarded && !w.exact() || a.postponed(o) || a.Asking { // A policy that asks to leave holds all that it has.
			a.suspect(o)
		}
		w.held[o.uid] = w.held[o.uid] && fate == prune
		w.sound[o.uid] = w.sound[o.uid] && o.visible()
	}
	maps.DeleteFunc(w.steady, func(g guard, _ bool) bool { return !standing[g] })
}

func (a *assignment) suspect(o *object) {
	s := a.window.suspects[o.uid]
	if s == nil {
		s = &suspect{Key: o.Key}
		a.window.suspects[o.uid] = s
	}
	s.hubSourceGone = s.hubSourceGone || a.world.hubSourceGone(o) || a.window.faulty && o.clonedFromHub() // It may be unreadable.
}

// noteBudget enters the budget as it is stored. It only tells why a hold may be needed, and never excuses a deletion.
func (a *assignment) noteBudget(budget v1.Budget) {
	a.budget = budget
	spent := 0
	for _, spending := range budget.Spent {
		if time.Since(spending.Time.Time) < budgetWindow {
			spent += int(spending.Count)
		}
	}
	for _, permit := range budget.Permits {
		if permit.Type == v1.PermitGrant {
			spent += int(permit.Count)
		}
	}
	a.window.spent = max(a.window.spent, spent)
	a.window.everPermitted = a.window.everPermitted || len(budget.Permits) > 0
}
