package model

import (
	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// outlook is how the member differs from what a policy wants, and what the hub must do and say about it.
type outlook struct {
	// flaws are what the hub must mend, unless it is a deletion that is held.
	flaws []flaw
	// problems are what it must report. Each has its reason for a name.
	problems []flaw
	// doubtful is true if there may be further problems.
	doubtful bool
	// troubled has the triggers that are not served in full, and whether that surely keeps their strays.
	troubled map[Key]certainty
	// fates has each downstream that could be deleted: ours, not released and not terminating.
	fates map[*object]fate
}

// flaw is one thing that is wrong.
type flaw struct {
	Key
	what string
}

func (f flaw) String() string { return f.Key.String() + ": " + f.what }

const (
	isMissing    = "is missing"
	isStale      = "is not as wanted"
	isLeftOver   = "is left over"
	isUnreleased = "is not released"
)

// need is how far the model can tell what must be in a wanted place.
type need int

const (
	// firm must exist, and hold the winner's content.
	firm need = iota
	// loose may be missing, or hold anything.
	loose
	// frozen must not be written: its oldest trigger fails, and wanted it otherwise.
	frozen
)

func (a *assignment) synchronizedOutlook() outlook {
	look := outlook{troubled: map[Key]certainty{}, fates: map[*object]fate{}}
	for _, o := range a.outcomes {
		switch o.state {
		case failed:
			look.report(o.takenUp, o.Key, v1.ReasonEvaluationFailed)
			look.troubled[o.Key] = perhaps
		case waiting:
			look.report(o.takenUp, o.Key, v1.ReasonWaiting)
			look.troubled[o.Key] = perhaps
		}
	}
	for key, claimants := range a.claims {
		a.lookAtWanted(&look, key, claimants)
	}
	for _, o := range a.world.member {
		if !o.belongsTo(a.Role) || o.marks.Released || o.terminating {
			continue
		}
		look.fates[o] = a.fateOf(o, look.troubled)
		switch look.fates[o] {
		case prune:
			look.flaws = append(look.flaws, flaw{o.Key, isLeftOver})
		case release:
			look.flaws = append(look.flaws, flaw{o.Key, isUnreleased})
		}
	}
	return look
}

func (l *outlook) report(sure certainty, key Key, reason string) {
	switch sure {
	case yes:
		l.problems = append(l.problems, flaw{key, reason})
	case perhaps:
		l.doubtful = true
	}
}

func (a *assignment) lookAtWanted(look *outlook, key Key, claimants []*outcome) {
	o, winner, sure := a.world.member[key], claimants[0], perhaps
	if a.needOf(key) == firm {
		sure = yes
	}
	look.doubtful = look.doubtful || sure != yes
	for _, other := range claimants[1:] {
		if other.wants[key] != winner.wants[key] {
			look.report(min(sure, other.takenUp), key, v1.ReasonTriggersDisagree)
		}
	}
	trouble := func() {
		for _, claimant := range claimants {
			look.troubled[claimant.Key] = max(look.troubled[claimant.Key], perhaps)
		}
	}
	switch {
	case o == nil && sure == yes:
		look.flaws = append(look.flaws, flaw{key, isMissing})
	case o == nil:
	case o.lostMarks != nil && o.lostMarks.Policy == string(a.Role):
		look.doubtful = true // it is a conflict only if the hub has forgotten it
		trouble()
	case !o.belongsTo(a.Role):
		look.report(sure, key, v1.ReasonConflict)
		trouble()
		if sure == yes && len(claimants) == 1 {
			look.troubled[winner.Key] = yes
		}
	default:
		if sure == yes && !a.asWanted(o, claimants) {
			look.flaws = append(look.flaws, flaw{key, isStale})
		}
		if o.terminating {
			look.report(sure, key, v1.ReasonWaiting)
			trouble()
		}
	}
}

// needOf applies the rule that the oldest trigger wins to a place that some trigger claims.
func (a *assignment) needOf(key Key) need {
	wanted := a.claims[key][0].wants[key]
	for _, o := range a.outcomes {
		theirs, wants := o.wants[key]
		switch {
		case o.state == failed && a.Role.shares() && o.takenUp != no:
			before, known := a.lastWanted[o.uid]
			// A held object still names the trigger that gave it up. While that fails, the hub takes it to want the object.
			existing := a.world.member[key]
			_, stillWanted := before[key]
			if !known || !stillWanted && existing.belongsTo(a.Role) && existing.marks.Shared && existing.marks.Trigger.UID == o.uid {
				return loose
			}
			if theirs, wanted := before[key]; wanted && theirs != a.claims[key][0].wants[key] {
				return a.frozenUnlessYounger(key, o)
			}
		case !o.claims() || !wants:
		case theirs != wanted:
			return loose
		case o.takenUp == yes:
			return firm
		}
	}
	return loose
}

// frozenUnlessYounger is the need of a place that a failing trigger wanted otherwise.
func (a *assignment) frozenUnlessYounger(key Key, failing *outcome) need {
	for _, other := range a.claims[key] {
		if other.created <= failing.created || other.wants[key] == a.lastWanted[failing.uid][key] {
			return loose
		}
	}
	return frozen
}

// asWanted is "Drift" of docs/lifecycle.md.
func (a *assignment) asWanted(o *object, claimants []*outcome) bool {
	named := a.Role.shares()
	for _, claimant := range claimants {
		named = named || claimant.uid == o.marks.Trigger.UID
	}
	added := o.data[Added] != nil && !a.ServerSide
	return named && !added && o.visible() && !o.marks.Released && o.content() == claimants[0].wants[o.Key]
}

// Added is the data key, and the label, that a user adds to a downstream.
const Added = "added"
