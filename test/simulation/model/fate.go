package model

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// fate is what must become of a downstream once the hub has caught up.
type fate int

const (
	keep fate = iota
	// either may be kept or pruned.
	either
	// prune must be deleted, or held.
	prune
	release
)

// fateOf is the table at the top of docs/lifecycle.md.
func (a *assignment) fateOf(o *object, troubled map[Key]certainty) fate {
	if a.Removal != "" {
		return a.fateOnRemoval(o)
	}
	if len(a.guardsOf(o)) > 0 {
		return keep
	}
	trigger := a.outcomeOf(o.marks.Trigger.key())
	switch {
	case trigger != nil && trigger.uid == o.marks.Trigger.UID && troubled[trigger.Key] == yes && a.successorBlocked(trigger, o) && !a.world.hubSourceGone(o):
		return keep
	case !o.visible() || a.claims[o.Key] != nil:
		return either
	case a.Role.shares() && (len(troubled) > 0 || slices.ContainsFunc(a.outcomes, isExempt)):
		return either
	case trigger == nil:
		return prune
	case trigger.uid != o.marks.Trigger.UID && (trigger.state == exempt || trigger.state == ending || troubled[trigger.Key] != no):
		return either
	case troubled[trigger.Key] != no && !a.onlyWaits(trigger):
		return either
	}
	return prune
}

// postponed reports whether a downstream that nobody wants is kept only until some trigger's trouble ends. If it was
// held, it may stay so meanwhile.
func (a *assignment) postponed(o *object) bool {
	_, troubled := a.outlook.troubled[o.marks.Trigger.key()]
	surelyWanted := slices.ContainsFunc(a.claims[o.Key], func(claimant *outcome) bool { return claimant.takenUp == yes })
	return !surelyWanted && (troubled || a.Role.shares() && len(a.outlook.troubled) > 0)
}

// successorBlocked reports whether someone else has a name that a trigger alone wants, of a downstream's kind and in its namespace.
func (a *assignment) successorBlocked(trigger *outcome, stray *object) bool {
	for key := range trigger.wants {
		o := a.world.member[key]
		beside := key.Kind == stray.Kind && key.Namespace == stray.Namespace
		if beside && o != nil && !o.belongsTo(a.Role) && len(a.claims[key]) == 1 {
			return true
		}
	}
	return false
}

func isExempt(o *outcome) bool { return o.state == exempt }

// onlyWaits reports whether all that troubles a trigger is a missing source.
func (a *assignment) onlyWaits(trigger *outcome) bool {
	for key := range trigger.wants {
		if o := a.world.member[key]; o != nil && (!o.belongsTo(a.Role) || o.terminating) {
			return false
		}
	}
	return trigger.state == waiting
}

func (a *assignment) fateOnRemoval(o *object) fate {
	switch {
	case !o.visible() || a.Exempt != "" && !a.releases(o):
		return either
	case a.releases(o):
		return release
	}
	return prune
}

// releases reports whether a downstream outlives the policy.
func (p Policy) releases(o *object) bool {
	return p.Removal == v1.RemovalOrphan || p.Orphan || o.marks.Source != nil && !p.PruneClones
}

// guard is one trigger's reason to keep one downstream. One that stands all through a window forbids its deletion,
// however far behind the hub is.
type guard struct {
	object, trigger types.UID
	// waits sets apart the reason that hangs on a source, which the hub reads at another time than the trigger.
	waits bool
}

func (a *assignment) guardsOf(o *object) []guard {
	var guards []guard
	for _, t := range a.outcomes {
		_, wants := t.wants[o.Key]
		_, wanted := a.lastWanted[t.uid][o.Key]
		named := t.uid == o.marks.Trigger.UID
		switch {
		case wants && t.claims() && (t.takenUp == yes || named),
			named && (t.state == failed || t.state == exempt || t.state == ending),
			wants && t.state == exempt && o.marks.Shared,
			wanted && o.marks.Shared:
			guards = append(guards, guard{object: o.uid, trigger: t.uid})
		case named && t.state == waiting && o.marks.Source == nil:
			guards = append(guards, guard{object: o.uid, trigger: t.uid, waits: true})
		}
	}
	return guards
}
