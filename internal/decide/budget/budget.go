// Package budget is the brake's rule. In any 10 minutes a policy makes at most prune.limit counted deletions in one
// member, and prune.fleetLimit over all, plus those that a person has approved.
//
// A member makes no such deletion by itself. One deletion goes like this:
//
//  1. The member reports all that it would delete, in its assignment's status.
//  2. Settle answers in the assignment's spec, with a grant or a hold. A person answers a hold with a permit of their own.
//  3. The member deletes what its permits cover, and reports what is left of each.
//  4. Settle takes away a permit of which nothing is left. A grant is then entered as spent.
//
// A grant counts from the moment at which it is stored until 10 minutes after it has finished. So the limits hold
// however late a deletion is made. Everything here depends only on what is stored and on the present time, so neither
// the order of events nor a restart changes an answer.
//
// A change passes or is held whole, so the count waits until it is complete:
//
//   - for the objects that an outage keeps from being judged, if they could take it over the limit;
//   - over the fleet, for at most a minute until the reachable members have taken up the latest edit, and for 6 seconds
//     if the policy reads the hub.
//
// A member that is away blocks nothing, and is counted when it comes back.
package budget

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
)

const (
	// Window is how long a deletion counts against a limit.
	Window = 10 * time.Minute
	// resolution is what the time of a deletion is rounded up to. It bounds the number of entries.
	resolution = 5 * time.Second
)

// Demand is the deletions that ask to be paid from one budget.
type Demand struct {
	// Likely deletions are due, or seem to be and cannot be judged.
	Likely int
	// Undecided objects will be judged, at once or after an outage. Their deletions may turn out to be free.
	Undecided int
}

// DemandOf returns the Demand in a member's report.
func DemandOf(held *v1.HeldDeletions) Demand {
	return Demand{Likely: int(held.Count - held.Overwrites + held.Unreadable), Undecided: int(held.Undecided)}
}

// Verdict is the answer to a Demand.
type Verdict uint8

const (
	// Allow lets the deletions go ahead.
	Allow Verdict = iota
	// Wait puts the question off until more is known.
	Wait
	// Hold keeps them until a person has answered.
	Hold
)

// Check decides whether deletions fit in what is left of a limit. A limit of 0 is none.
//
// They pass or wait together: a bad edit must not delete its first 25 objects.
func Check(limit, spent int, demand Demand) Verdict {
	left := max(limit-spent, 0)
	switch {
	case limit == 0:
		return Allow
	case demand.Likely > left:
		return Hold
	case demand.Likely+demand.Undecided > left:
		return Wait
	}
	return Allow
}

// Spent returns how many deletions count against a budget now, and a time by which they will all have been made or
// granted.
func Spent(b v1.Budget, now time.Time) (total v1.Spending) {
	for _, spending := range b.Spent {
		if Counts(spending, now) {
			total.Count, total.Time = total.Count+spending.Count, spending.Time
		}
	}
	for _, permit := range b.Permits {
		if permit.Type == v1.PermitGrant && permit.Count > 0 {
			total.Count, total.Time = total.Count+permit.Count, roundUp(now)
		}
	}
	return total
}

// Counts reports whether deletions are still within the Window.
func Counts(spending v1.Spending, now time.Time) bool { return now.Sub(spending.Time.Time) < Window }

func roundUp(now time.Time) metav1.Time {
	return metav1.NewTime(now.Truncate(resolution).Add(resolution))
}

// withSpent adds deletions that have been made by now, and drops the entries that no longer count.
func withSpent(spent []v1.Spending, count int32, now time.Time) []v1.Spending {
	spent = slices.DeleteFunc(slices.Clone(spent), func(s v1.Spending) bool { return !Counts(s, now) })
	at, last := roundUp(now), len(spent)-1
	if last >= 0 && !spent[last].Time.Before(&at) {
		spent[last].Count += count
		return spent
	}
	return append(spent, v1.Spending{Count: count, Time: at})
}

// Answered reports whether a budget has a permit for exactly this set, or a person's permit to leave, which covers any.
func Answered(b v1.Budget, held *v1.HeldDeletions) bool {
	return slices.ContainsFunc(b.Permits, func(permit v1.Permit) bool {
		coversAll := permit.Leaving && permit.Type != v1.PermitGrant
		return coversAll || permit.ID == held.ID && permit.Leaving == held.Leaving
	})
}

// RemainderOf returns what is left of a permit. used is false if that is all of it.
func RemainderOf(remainders []v1.Remainder, id string) (left v1.Remainder, used bool) {
	for _, left := range remainders {
		if left.ID == id {
			return left, true
		}
	}
	return v1.Remainder{}, false
}

// Finished reports whether nothing is left to do under a permit.
func Finished(remainders []v1.Remainder, id string) bool {
	left, used := RemainderOf(remainders, id)
	return used && left.Count == 0
}

// WithPermit returns a budget with an answer to a set, in place of any earlier one.
func WithPermit(b v1.Budget, answer v1.PermitType, held *v1.HeldDeletions) v1.Budget {
	isEarlier := func(permit v1.Permit) bool { return permit.ID == held.ID && permit.Type != v1.PermitGrant }
	b.Permits = append(slices.DeleteFunc(slices.Clone(b.Permits), isEarlier),
		v1.Permit{ID: held.ID, Type: answer, Count: held.Count, Filter: held.Filter, Leaving: held.Leaving})
	return b
}

// Awaiting returns the deletions of an assignment that wait for a person, or nil.
func Awaiting(a *v1.PolicyAssignment) *v1.HeldDeletions {
	held := a.Status.Held
	if held == nil || held.Counting || held.Count == 0 || held.ID == a.Spec.Approved || Answered(a.Spec.Budget, held) {
		return nil
	}
	if held.Leaving && a.Spec.Removal == "" { // The policy is to stay after all, which a member that is away has yet to hear.
		return nil
	}
	return held
}

// Of returns an assignment's budget. One that 0.2.0 stored has no prune rules yet, and has its hold in its status alone.
func Of(a *v1.PolicyAssignment) v1.Budget {
	b, held := a.Spec.Budget, a.Status.Held
	if a.Spec.Prune != nil || held == nil || held.Counting {
		return b
	}
	for _, limit := range []v1.Limit{v1.LimitMember, v1.LimitFleet} {
		if strings.Contains(held.Cause, string(limit)) {
			b.Hold = v1.Hold{Limit: limit, Cause: held.Cause}
		}
	}
	return b
}

// Under returns an assignment's budget under new prune rules. Raising a limit has what is held counted again.
func Under(prune v1.Prune, a *v1.PolicyAssignment) v1.Budget {
	b := Of(a)
	if a.Spec.Prune != nil && raisesLimit(*a.Spec.Prune, prune) {
		b.Hold = v1.Hold{}
	}
	return b
}

func raisesLimit(from, to v1.Prune) bool {
	raised := func(from, to int) bool { return from > 0 && (to == 0 || to > from) }
	return raised(decide.PruneLimit(from), decide.PruneLimit(to)) || raised(decide.FleetLimit(from), decide.FleetLimit(to))
}
