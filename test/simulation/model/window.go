package model

import (
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// window is what has happened to one policy since the hub was last known to have caught up with it. The hub may be
// acting on any state within it, and on the trigger of one moment together with the source of another.
type window struct {
	// inputs counts all that users did. Of those, sourceChanges, policyChanges and changesInDowntime are braked.
	inputs, sourceChanges, policyChanges, changesInDowntime int
	// policies has each state of the policy, the first being that at the window's beginning.
	policies []Policy
	// touched has the triggers that changed while the hub may have been watching.
	touched map[Key]bool
	// edited has those that changed at all.
	edited map[Key]bool
	// unmatched has the served triggers of a one-shot policy that did not match at some time.
	unmatched map[types.UID]bool
	// tamperedWith has the downstreams that a user changed or deleted, which the hub may still see as they were.
	tamperedWith map[Key]bool
	// downSinceQuiet is true while the hub is down, if it had nothing to do when it went.
	downSinceQuiet                        bool
	restarted, faulty, tampered, approved bool

	// steady has the guards that have stood all through.
	steady map[guard]bool
	// heldAtFirst is true if the status held deletions at the beginning.
	heldAtFirst bool
	// troubled is true if some trigger was not served in full at some time.
	troubled bool
	// suspects has the downstreams that the hub may have found unwanted.
	suspects map[types.UID]*suspect
	// past has what was known of each downstream at the beginning.
	past map[types.UID]past

	// mustHold has the deletions that the window's one input must have held.
	mustHold map[types.UID]bool
	// passed counts the deletions that were surely braked and not approved, and trickle those in an unbroken row.
	passed, trickle int
	lastPassed      time.Time
}

// suspect is a downstream that may be among held deletions.
type suspect struct {
	Key
	// brakable is false if its trigger was gone whenever it was unwanted.
	brakable      bool
	hubSourceGone bool
}

// past is how a downstream stood at a quiet point. One that was made later has the zero value.
type past int

const (
	// sound was wanted by a trigger that was served in full.
	sound past = iota + 1
	held
	// unclear was kept for some reason, and the hub may know of an earlier cause to brake its deletion.
	unclear
)

func newWindow(policy Policy) *window {
	return &window{
		policies: []Policy{policy}, touched: map[Key]bool{}, edited: map[Key]bool{}, unmatched: map[types.UID]bool{}, tamperedWith: map[Key]bool{},
		steady: map[guard]bool{}, suspects: map[types.UID]*suspect{}, past: map[types.UID]past{},
	}
}

// exact reports whether the hub can have seen only the state before one input, and that after it.
func (w *window) exact() bool { return w.inputs <= 1 }

func (w *window) noteTrigger(key Key) {
	w.inputs++
	w.edited[key] = true
	if w.downSinceQuiet {
		w.changesInDowntime++
	} else {
		w.touched[key] = true
	}
}

func (w *window) noteSource() {
	w.inputs++
	w.sourceChanges++
}

func (w *window) noteTampering(key Key, deletion bool) {
	w.tamperedWith[key] = true
	w.inputs++
	w.tampered = w.tampered || !deletion
}

func (w *window) noteApproval() {
	w.inputs++
	w.approved = true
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

// brakedChanges counts the inputs whose deletions are braked.
func (w *window) brakedChanges() int { return w.sourceChanges + w.policyChanges + w.changesInDowntime }

func (w *window) ever(is func(Policy) bool) bool { return slices.ContainsFunc(w.policies, is) }

// limits returns the lowest limit that was in force, and the highest. 0 is higher than any other.
func (w *window) limits() (lowest, highest int) {
	lowest = unlimited
	for _, p := range w.policies {
		lowest, highest = min(lowest, p.limit()), max(highest, p.limit())
	}
	return lowest, highest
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
		switch {
		case fate == prune:
			a.window.past[o.uid] = held
		case a.claims[o.Key] != nil && a.needOf(o.Key) == firm && o.visible():
			a.window.past[o.uid] = sound
		default:
			a.window.past[o.uid] = unclear
		}
	}
	a.window.heldAtFirst = a.status.Held != nil
	a.review(c)
}

// followWindow enters the present state in the window.
func (a *assignment) followWindow(c conditions) {
	w := a.window
	w.troubled = w.troubled || len(a.outlook.troubled) > 0
	w.faulty = w.faulty || c.faults > 0
	w.restarted = w.restarted || c.down
	standing := make(map[guard]bool, len(w.steady))
	for o, fate := range a.outlook.fates {
		guarded := false
		for _, guard := range a.guardsOf(o) {
			standing[guard] = true
			guarded = guarded || !guard.waits && w.steady[guard]
		}
		if fate != keep || !guarded && !w.exact() || a.postponed(o) {
			a.suspect(o)
		}
		if w.past[o.uid] == held && fate != prune || w.past[o.uid] == sound && !o.visible() {
			w.past[o.uid] = unclear
		}
	}
	maps.DeleteFunc(w.steady, func(g guard, _ bool) bool { return !standing[g] })
}

func (a *assignment) suspect(o *object) {
	s := a.window.suspects[o.uid]
	if s == nil {
		s = &suspect{Key: o.Key}
		a.window.suspects[o.uid] = s
	}
	s.brakable = s.brakable || a.brakable(o)
	s.hubSourceGone = s.hubSourceGone || a.world.hubSourceGone(o)
}

// brakable reports whether the brake can have a say in a downstream's deletion now.
func (a *assignment) brakable(o *object) bool {
	switch a.Removal {
	case "":
		return a.world.triggerOf(o) != nil || a.leftUnseen[o.marks.Trigger.UID] || o.marks.Shared && o.clonedFromHub()
	case v1.RemovalDeselected, v1.RemovalPolicyDeleted:
		return !a.unbraked()
	}
	return false
}
