package model

import (
	"errors"
	"slices"
)

// service is how far a one-shot policy has come with a trigger.
type service int

const (
	unserved service = iota
	// inDoubt may be taken for served or not: the answer may have been lost, or the ledger not yet stored.
	inDoubt
	// done was served by a quiet point, and must never be again.
	done
)

func (a *assignment) oneShotOutlook() outlook {
	var look outlook
	a.doubtUnmatched()
	for key, claimants := range a.claims {
		trigger := claimants[0]
		if a.service[trigger.uid] != unserved {
			continue
		}
		// docs/guarantees.md: an object that comes to match only during downtime may be taken for served.
		mayBeMissed := a.window.restarted && a.window.edited[trigger.Key] && trigger.changed != 0
		if a.world.member[key] != nil || a.window.tamperedWith[key] || mayBeMissed || trigger.takenUp == perhaps {
			a.service[trigger.uid] = inDoubt
		} else {
			look.flaws = append(look.flaws, flaw{key, isMissing})
		}
	}
	return look
}

// doubtUnmatched is a limit in docs/guarantees.md: the ledger lists only triggers that match, so a restart forgets that
// another was served.
func (a *assignment) doubtUnmatched() {
	for uid, service := range a.service {
		matches := slices.ContainsFunc(a.outcomes, func(o *outcome) bool { return o.uid == uid && o.claims() })
		if !matches {
			a.window.unmatched[uid] = true
		}
		if a.window.restarted && a.window.unmatched[uid] {
			a.service[uid] = min(service, inDoubt)
		}
	}
}

// settleService is called at a quiet point. A trigger that matches then has been served, at the first try or a later one.
func (a *assignment) settleService() {
	for _, claimants := range a.claims {
		if claimants[0].takenUp == yes {
			a.service[claimants[0].uid] = done
		}
	}
}

func (a *assignment) checkOneShot(old, next *object) error {
	if old != nil {
		return errors.New("a one-shot policy leaves what exists alone")
	}
	trigger := next.marks.Trigger.UID
	if a.service[trigger] == done {
		return errors.New("its trigger was served before")
	}
	a.service[trigger] = inDoubt
	a.tally["one-shot services"]++
	return a.checkContent(nil, next)
}
