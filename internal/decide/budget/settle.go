package budget

import (
	"fmt"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
)

const (
	// shortestWait lets the events of one command, such as a relabelling of many namespaces, be counted together. It is
	// longer than the half second between two writes of a status, so that a first report which was incomplete is replaced.
	shortestWait = 700 * time.Millisecond
	// hubWait is how long a member may take to show that a change on the hub concerns it.
	hubWait = decide.Patience + time.Second
	// longestWait is when members that are still busy stop holding up the others. They are counted when they come.
	longestWait = time.Minute
	// recount is how soon deletions that wait are looked at again.
	recount = 100 * time.Millisecond
)

// OverLimit is the hold for the limit of one member.
func OverLimit(limit, spent int) v1.Hold {
	return v1.Hold{Limit: v1.LimitMember, Cause: exceeds(v1.LimitMember, limit, spent)}
}

// OverFleetLimit is the hold for the limit over all members.
func OverFleetLimit(limit, spent int) v1.Hold {
	return v1.Hold{Limit: v1.LimitFleet, Cause: "over all members " + exceeds(v1.LimitFleet, limit, spent)}
}

func exceeds(name v1.Limit, limit, spent int) string {
	cause := fmt.Sprintf("they exceed %s (%d)", name, limit)
	if spent > 0 {
		cause += fmt.Sprintf(", with the %d that went before them in 10 minutes", spent)
	}
	return cause
}

// Activity says whether a member may yet add to a count over the fleet.
type Activity uint8

const (
	// Absent members are not waited for: they are unreachable, suspended, new, or have left.
	Absent Activity = iota
	// Busy members have yet to take up the latest change.
	Busy
	// Idle members seem to have done so.
	Idle
)

// Account is one member's part in a policy's budget.
type Account struct {
	// Budget is what is stored. Settle changes it to what is to be stored, and modifies none of its slices.
	Budget v1.Budget
	// Status is the member's last report. Current is true if that was made under this Budget and the present task.
	Status  *v1.PolicyAssignmentStatus
	Current bool
	// Leaving is true if the policy is to leave the member.
	Leaving  bool
	Activity Activity
	// SpentBefore is what earlier assignments in the same member have spent within the Window.
	SpentBefore int
}

// Settle brings the budgets of all of a policy's members up to date, and answers the deletions that wait to be counted.
// spentElsewhere is what members without an account have spent. It returns how soon to call it again, or 0.
//
// Each budget must be stored on condition that its assignment is still the version which was read. Then whoever reads
// the assignments finds each deletion either in a report or in a grant, however far behind they are.
func Settle(prune v1.Prune, accounts []*Account, spentElsewhere int, now time.Time) (again time.Duration) {
	f := fleet{limit: decide.FleetLimit(prune), spent: spentElsewhere}
	for _, a := range accounts {
		a.dropFinished(now)
		f.add(a, now)
	}
	for _, a := range accounts {
		if !a.asks() {
			continue
		}
		verdict, hold := a.check(decide.PruneLimit(prune), f, now)
		switch verdict {
		case Allow:
			a.Budget = WithPermit(a.Budget, v1.PermitGrant, a.Status.Held)
		case Hold:
			a.Budget.Hold = hold
			a.revokeLeaving()
		case Wait:
			again = recount
		}
	}
	return again
}

// pending returns the deletions that the member has reported and that have no permit, or nil.
func (a *Account) pending() *v1.HeldDeletions {
	if held := a.Status.Held; held != nil && !Answered(a.Budget, held) {
		return held
	}
	return nil
}

// asks reports whether the member waits for Settle's answer. If it asks again for a set whose permit it has finished, it
// must first see that permit go, or it would take the new one for finished too.
func (a *Account) asks() bool {
	held := a.pending()
	return a.Current && held != nil && held.Counting && !a.Budget.Hold.InForce() && !Finished(a.Status.Remainders, held.ID)
}

func (a *Account) spent(now time.Time) int { return a.SpentBefore + int(Spent(a.Budget, now).Count) }

// dropFinished takes out of a budget the permits and the hold that have ended.
func (a *Account) dropFinished(now time.Time) {
	held := a.pending()
	waitsForPerson := a.Current && held != nil && !held.Counting
	if !a.Leaving || waitsForPerson {
		a.revokeLeaving()
	}
	if !a.Current {
		return
	}
	var open []v1.Permit
	for _, permit := range a.Budget.Permits {
		switch {
		case !Finished(a.Status.Remainders, permit.ID):
			open = append(open, permit)
		case permit.Type == v1.PermitGrant && permit.Count > 0:
			a.Budget.Spent = withSpent(a.Budget.Spent, permit.Count, now)
		}
	}
	a.Budget.Permits = open
	// A hold ends only when nothing is left of it. Neither time nor a set that has shrunk ends it.
	nothingLeft := a.Status.Held == nil || a.Status.Held.Count == 0
	if nothingLeft && !a.Status.Surveying {
		a.Budget.Hold = v1.Hold{}
	}
}

// revokeLeaving takes back the permission to leave the member. A grant goes on counting, since some of it may have been used.
// It covers nothing more, or what has been deleted and is made again could be deleted a second time for free.
func (a *Account) revokeLeaving() {
	var permits []v1.Permit
	for _, permit := range a.Budget.Permits {
		switch {
		case !permit.Leaving:
			permits = append(permits, permit)
		case permit.Type == v1.PermitGrant:
			permits = append(permits, v1.Permit{ID: permit.ID, Type: permit.Type, Count: permit.Count})
		}
	}
	a.Budget.Permits = permits
}

// check answers a member that asks. The hold is zero unless the verdict is Hold.
func (a *Account) check(limit int, f fleet, now time.Time) (Verdict, v1.Hold) {
	held, spent := a.Status.Held, a.spent(now)
	inMember, overFleet := Check(limit, spent, DemandOf(held)), f.check(now)
	switch {
	case held.Count == 0: // The policy leaves the member, and deletes nothing there.
		return Allow, v1.Hold{}
	case inMember == Hold:
		return Hold, OverLimit(limit, spent)
	case overFleet == Hold:
		return Hold, OverFleetLimit(f.limit, f.spent)
	case inMember == Wait || overFleet == Wait || now.Sub(held.Since.Time) < shortestWait:
		return Wait, v1.Hold{}
	}
	return Allow, v1.Hold{}
}

// fleet is the sum of a policy's accounts.
type fleet struct {
	limit, spent int
	demand       Demand
	// held is true while some member's deletions are held for this limit. Later ones join them.
	held bool
	// busy is true if some member is Busy, and silent is true if one is Idle and has reported no deletions.
	busy, silent bool
	// since is when the first of the members that ask began to wait, and readsHub is as in their reports.
	since    time.Time
	readsHub bool
}

func (f *fleet) add(a *Account, now time.Time) {
	f.spent += a.spent(now)
	f.busy = f.busy || a.Activity == Busy
	held := a.pending()
	if held == nil {
		f.silent = f.silent || a.Activity == Idle
		return
	}
	// Nothing can end what is held in a member that is away, so it must not hold up the others.
	if a.Activity == Absent && (!held.Counting || a.Budget.Hold.InForce()) {
		return
	}
	demand := DemandOf(held)
	f.demand.Likely += demand.Likely
	if a.Activity != Absent {
		f.demand.Undecided += demand.Undecided
	}
	f.held = f.held || a.Budget.Hold.Limit == v1.LimitFleet
	if a.asks() && (f.since.IsZero() || held.Since.Time.Before(f.since)) {
		f.since, f.readsHub = held.Since.Time, held.ReadsHub
	}
}

// check waits for the members that may be about to add to the count, so that a change which is over the limit is held whole.
func (f fleet) check(now time.Time) Verdict {
	verdict, waited := Check(f.limit, f.spent, f.demand), now.Sub(f.since)
	switch {
	case f.limit == 0:
		return Allow
	case f.held || verdict == Hold:
		return Hold
	case waited >= longestWait:
		return Allow
	case f.busy, f.readsHub && f.silent && waited < hubWait:
		return Wait
	}
	return verdict
}
