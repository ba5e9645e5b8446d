package model

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// assignment is one policy, from its start in the member until it has left.
type assignment struct {
	// Policy is what is in effect, and told is what the hub was told.
	Policy
	told  Policy
	world world
	tally Tally
	// start is in Unix seconds.
	start int64

	// generation, budget and status are as they are stored.
	generation int64
	budget     v1.Budget
	status     v1.PolicyAssignmentStatus

	// outcomes and claims follow from what users have done. Both have the oldest trigger first.
	outcomes []*outcome
	claims   map[Key][]*outcome
	// outlook follows from those and the downstreams.
	outlook  outlook
	window   *window
	spending spending
	// wrongSince has the time since which the hub could have mended or reported each thing that is wrong.
	wrongSince map[flaw]time.Time

	// heardLate are the objects that changed just before the start. The hub may take that for a change after it.
	heardLate []Key
	// named has the triggers that a downstream has named since the start.
	named map[Key]bool
	// lastWanted has what a failing trigger wanted before, where the running hub is sure to know that.
	lastWanted map[types.UID]map[Key]content
	// leftUnseen has the triggers that were deleted while they were outside the selector, and so outside the hub's watch.
	leftUnseen map[types.UID]bool
	service    map[types.UID]service
}

func newAssignment(w world, policy Policy, tally Tally) *assignment {
	a := &assignment{
		Policy: policy, world: w, tally: tally, start: time.Now().Unix(), window: newWindow(policy), wrongSince: map[flaw]time.Time{},
		named: map[Key]bool{}, lastWanted: map[types.UID]map[Key]content{}, leftUnseen: map[types.UID]bool{}, service: map[types.UID]service{},
		spending: spending{approved: map[types.UID]bool{}, kept: map[types.UID]bool{}},
	}
	for _, o := range w.member {
		if o.belongsTo(a.Role) {
			a.named[o.marks.Trigger.key()] = true
		}
	}
	return a
}

// follow puts in effect what the hub was told, as far as the stored budget allows.
func (a *assignment) follow(c conditions) {
	next := a.told.inEffect(a.budget.Permits)
	if next.limit() != unlimited {
		a.spending.highestLimit = max(a.spending.highestLimit, next.limit())
	}
	a.window.notePolicy(a.Policy, next)
	a.Policy = next
	a.takeInput(c)
}

// noteTrigger enters a trigger's creation, change or deletion.
func (a *assignment) noteTrigger(old, next *object) {
	if old == nil {
		a.window.noteTrigger(next.Key)
		return
	}
	mayLookUnselected := !a.selects(old) || a.window.policyChanges > 0 || a.window.edited[old.Key]
	if next == nil && old.Kind == Order && mayLookUnselected {
		a.leftUnseen[old.uid] = true
	}
	last := a.outcomeOf(old.Key)
	if last != nil && last.state != failed {
		delete(a.lastWanted, old.uid)
		if a.window.inputs == 0 && !a.window.restarted && last.state == served && last.takenUp == yes {
			a.lastWanted[old.uid] = last.wants
		}
	}
	a.window.noteTrigger(old.Key)
}

// takeInput predicts anew, after something that was not the hub's doing.
func (a *assignment) takeInput(c conditions) {
	if !a.window.exact() {
		clear(a.lastWanted)
	}
	a.outcomes, a.claims = a.evaluateAll(a.world), map[Key][]*outcome{}
	for _, o := range a.outcomes {
		o.takenUp = a.takesUp(o)
		if o.state != failed {
			delete(a.lastWanted, o.uid)
		}
		if o.claims() {
			for key := range o.wants {
				a.claims[key] = append(a.claims[key], o)
			}
		}
	}
	a.review(c)
	a.predictHold()
}

// takeWrite follows a write by the hub, with which the wait for that object begins anew.
func (a *assignment) takeWrite(key Key, c conditions) {
	for flaw := range a.wrongSince {
		if flaw.Key == key {
			delete(a.wrongSince, flaw)
		}
	}
	if o := a.world.member[key]; o != nil {
		a.named[o.marks.Trigger.key()] = true
	}
	a.review(c)
}

func (a *assignment) review(c conditions) {
	if a.Role == Greeter {
		a.outlook = a.oneShotOutlook()
	} else {
		a.outlook = a.synchronizedOutlook()
	}
	a.followWindow(c)
	a.followWrongs(c)
}

// takesUp is "Which triggers a policy takes up" of docs/policies.md. One that is taken up for its downstreams stays so
// when they are gone, but only until a restart.
func (a *assignment) takesUp(o *outcome) certainty {
	switch {
	case a.GenerateExisting || o.created >= a.start || a.OnUpdate && o.changed >= a.start:
		return yes
	case (a.Role == Greeter || !a.named[o.Key]) && slices.Contains(a.heardLate, o.Key):
		return perhaps
	case a.Role == Greeter || !a.named[o.Key]:
		return no
	}
	for key := range o.wants {
		existing := a.world.member[key]
		if !a.Role.shares() && existing.belongsTo(a.Role) && existing.visible() {
			return yes
		}
	}
	return perhaps
}

func (a *assignment) outcomeOf(trigger Key) *outcome {
	for _, o := range a.outcomes {
		if o.Key == trigger {
			return o
		}
	}
	return nil
}
