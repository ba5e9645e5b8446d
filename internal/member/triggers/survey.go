package triggers

import (
	"slices"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
)

// Producer is what the sweep must know of the trigger that a stray's marks name.
type Producer struct {
	// Standing is Unevaluated if there is no such trigger.
	Standing   decide.Standing
	Successors decide.Successors
	// Unfinished is the horizon of its own work.
	Unfinished health.Horizon
}

// Producer describes a trigger, as far as it concerns one of its strays.
func (tb *Table) Producer(trigger, stray downstream.Key) Producer {
	t := tb.find(trigger)
	if t == nil {
		return Producer{}
	}
	return Producer{t.Claimant.Standing, t.successorsOf(stray), t.unfinished()}
}

func (t *Trigger) successorsOf(stray downstream.Key) decide.Successors {
	switch {
	case t.trouble == nil || t.trouble.lacksSource:
		return decide.Written
	case len(t.trouble.writes) == 0:
		return decide.Unwritten
	}
	return t.trouble.writes.SuccessorsOf(stray)
}

// Others says whether some trigger may want an object that it has not been able to claim.
func (tb *Table) Others() (others decide.Others) {
	for _, t := range tb.troubled {
		hasClaimed := t.lastKnown == decide.Wanting || t.lastKnown == decide.Exempt
		lacksSource := t.trouble != nil && t.trouble.lacksSource
		failedInPart := t.trouble != nil && t.trouble.problem.Reason == v1.ReasonEvaluationFailed
		switch standing := t.Claimant.Standing; {
		case standing == decide.Wanting && failedInPart:
			others.Add(decide.Failing, false)
		case t.mayBeTakenUp():
			others.Add(decide.Failing, false)
		case lacksSource || !hasClaimed:
			others.Add(standing, len(t.Claimant.Claims()) == 0)
		}
	}
	return others
}

// mayBeTakenUp reports whether a failed request is all that keeps a trigger from finding the downstreams that it may have.
func (t *Trigger) mayBeTakenUp() bool {
	return t.Claimant.Standing == decide.NotTakenUp && t.trouble != nil && t.trouble.problem.Unanswered()
}

// AnyUntold reports whether some trigger that is not taken up fails to evaluate. A replaced policy's object may take it up.
func (tb *Table) AnyUntold() bool {
	for _, t := range tb.troubled {
		if t.trouble != nil && t.Claimant.Standing == decide.NotTakenUp {
			return true
		}
	}
	return false
}

// InStep reports whether two triggers have both been evaluated since the last change that concerns them.
func (tb *Table) InStep(a, b downstream.Key) bool {
	return !tb.find(a).behind() && !tb.find(b).behind()
}

func (t *Trigger) behind() bool { return t.cause != 0 || t.unserved != 0 && t.running.Unevaluated() }

func (t *Trigger) unfinished() health.Horizon { return t.running.Horizon().Earlier(t.queued.Horizon()) }

// Trouble is a trigger's problem.
type Trouble struct {
	Party   decide.Party
	Problem *health.Problem
}

// Troubles returns the problems of the triggers that are taken up, or may be.
func (tb *Table) Troubles() map[downstream.Key]Trouble {
	troubles := map[downstream.Key]Trouble{}
	for _, t := range tb.troubled {
		counts := t.Claimant.Standing.TakenUp() || t.mayBeTakenUp()
		if t.trouble != nil && counts {
			troubles[t.Key()] = tb.TroubleOf(t.Key(), t.trouble.problem)
		}
	}
	return troubles
}

// TroubleOf makes a Trouble of a trigger that is in the table.
func (tb *Table) TroubleOf(key downstream.Key, problem *health.Problem) Trouble {
	return Trouble{tb.find(key).Claimant.Party, problem}
}

// Counts returns how many triggers are taken up, exempt, and passed over.
func (tb *Table) Counts() (counts v1.Counts) {
	for _, t := range tb.all {
		if t.Claimant.Standing.TakenUp() {
			counts.Triggers++
		}
		if t.older {
			counts.OlderTriggers++
		}
		if t.exempt {
			counts.ExemptTriggers++
		}
		if t.passedOver {
			counts.SkippedTriggers++
		}
	}
	return counts
}

// Overdue counts the triggers with work that was due by some time, and returns the oldest of them.
func (tb *Table) Overdue(by time.Time) (count int, oldest downstream.Key) {
	var first *decide.Party
	for _, t := range tb.all {
		if t.unfinished().Passed(by) {
			continue
		}
		count++
		party := &t.Claimant.Party
		if first == nil || decide.Older(party, first) < 0 {
			first, oldest = party, party.Key
		}
	}
	return count, oldest
}

// AnyCovered reports whether the ledger's marks are all that is known of some trigger.
func (tb *Table) AnyCovered() bool {
	for _, t := range tb.all {
		if t.past.Ledger == ledger.Covered {
			return true
		}
	}
	return false
}

// AdvanceLedger returns the ledger that records the triggers. now is their cluster's time in Unix seconds. behind is true
// if a later call would record more.
func (tb *Table) AdvanceLedger(old v1.Ledger, now int64) (next v1.Ledger, behind bool) {
	if !tb.hasNews || tb.origins.loading() { // the triggers of an origin that is unread would drop out of the record
		return old, false
	}
	horizon := now - 1
	if len(tb.origins.Errs()) > 0 {
		horizon = 0
	}
	var items []ledger.Item
	for _, t := range tb.all {
		if slices.Contains([]ledger.State{ledger.Pending, ledger.Covered, ledger.Served}, t.past.Ledger) {
			items = append(items, ledger.Item{UID: t.uid, Due: t.due, Pending: t.past.Ledger == ledger.Pending})
		}
	}
	next, behind = ledger.Advance(old, items, horizon)
	return next, behind && horizon > 0
}

// Outage counts the claims of the triggers that cannot be evaluated while an API server is unwell.
func (tb *Table) Outage() (claims int32) {
	for _, t := range tb.troubled {
		if t.Claimant.Standing == decide.Failing && t.trouble != nil && t.trouble.problem.Transient {
			claims += int32(len(t.Claimant.Claims()))
		}
	}
	return claims
}
