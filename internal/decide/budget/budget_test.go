package budget

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

var (
	now    = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	limits = v1.Prune{Limit: new(int32(25)), FleetLimit: new(int32(40))}
)

func TestCheck(t *testing.T) {
	for name, c := range map[string]struct {
		spent  int
		demand Demand
		want   Verdict
	}{
		"at the limit":                  {0, Demand{Likely: 25}, Allow},
		"past it":                       {0, Demand{Likely: 26}, Hold},
		"with those that went before":   {25, Demand{Likely: 1}, Hold},
		"with those yet to be judged":   {0, Demand{Likely: 20, Undecided: 6}, Wait},
		"though those would not matter": {0, Demand{Likely: 20, Undecided: 5}, Allow},
	} {
		assert.Equal(t, c.want, Check(25, c.spent, c.demand), name)
		assert.Equal(t, Allow, Check(0, c.spent, c.demand), "a limit of 0 is none: %s", name)
	}
}

// asking is a member that has waited a second for an answer on some deletions.
func asking(count int32, changes ...func(*Account)) *Account {
	held := &v1.HeldDeletions{ID: fmt.Sprint("set of ", count), Count: count, Counting: true, Since: metav1.NewMicroTime(now.Add(-time.Second))}
	a := &Account{Status: &v1.PolicyAssignmentStatus{Held: held}, Current: true, Activity: Idle}
	for _, change := range changes {
		change(a)
	}
	return a
}

func quiet(activity Activity) *Account {
	return &Account{Status: &v1.PolicyAssignmentStatus{}, Current: true, Activity: activity}
}

func spent(count int32, ago time.Duration) func(*Account) {
	return func(a *Account) { a.Budget.Spent = []v1.Spending{{Count: count, Time: metav1.NewTime(now.Add(-ago))}} }
}

func waited(length time.Duration) func(*Account) {
	return func(a *Account) { a.Status.Held.Since = metav1.NewMicroTime(now.Add(-length)) }
}

func heldFor(hold v1.Hold) func(*Account) {
	return func(a *Account) { a.Budget.Hold, a.Status.Held.Counting = hold, false }
}

func away(a *Account)     { a.Activity = Absent }
func readsHub(a *Account) { a.Status.Held.ReadsHub = true }
func outdated(a *Account) { a.Current = false }
func approved(a *Account) { a.Budget = WithPermit(a.Budget, v1.PermitApprove, a.Status.Held) }
func granted(a *Account)  { a.Budget = WithPermit(a.Budget, v1.PermitGrant, a.Status.Held) }

func answerTo(a *Account) string {
	switch {
	case a.Budget.Hold.Limit == v1.LimitFleet:
		return "fleet"
	case a.Budget.Hold.Limit == v1.LimitMember:
		return "member"
	case len(a.Budget.Permits) > 0:
		return string(a.Budget.Permits[len(a.Budget.Permits)-1].Type)
	}
	return "-"
}

func TestSettle(t *testing.T) {
	overFleet, overMember := heldFor(OverFleetLimit(40, 0)), heldFor(OverLimit(25, 0))
	for name, c := range map[string]struct {
		accounts []*Account
		want     string
	}{
		"within both limits":                 {[]*Account{asking(20), asking(20)}, "[Grant Grant]"},
		"over the fleet's, it is held whole": {[]*Account{asking(20), asking(21)}, "[fleet fleet]"},
		"over one member's":                  {[]*Account{asking(26), asking(1)}, "[member Grant]"},
		"with what was spent there":          {[]*Account{asking(6, spent(20, 9*time.Minute))}, "[member]"},
		"or by an earlier assignment":        {[]*Account{asking(6, func(a *Account) { a.SpentBefore = 20 })}, "[member]"},
		"or elsewhere":                       {[]*Account{asking(1, spent(20, time.Minute)), asking(20)}, "[fleet fleet]"},
		"but not long ago":                   {[]*Account{asking(25, spent(25, Window))}, "[Grant]"},
		"an open grant counts, once":         {[]*Account{asking(20, granted), asking(20)}, "[Grant Grant]"},
		"and leaves no more":                 {[]*Account{asking(20, granted), asking(21)}, "[Grant fleet]"},
		"an approval does not count":         {[]*Account{asking(100, approved), asking(25)}, "[Approve Grant]"},
		"an outdated report still counts":    {[]*Account{asking(20, outdated), asking(21)}, "[- fleet]"},
		"a hold that has shrunk stays":       {[]*Account{asking(1, overMember)}, "[member]"},
		"others join one over the fleet":     {[]*Account{asking(1, overFleet), asking(1)}, "[fleet fleet]"},
		"unless it has been approved":        {[]*Account{asking(1, overFleet, approved), asking(1)}, "[fleet Grant]"},
		"or its member is away":              {[]*Account{asking(50, overFleet, away), asking(1)}, "[fleet Grant]"},
		"a hold ends with its last object":   {[]*Account{asking(1, overMember, func(a *Account) { a.Status.Held = nil })}, "[-]"},
		"one command's events are gathered":  {[]*Account{asking(1, waited(0))}, "[-]"},
		"a busy member is waited for":        {[]*Account{asking(1, waited(30*time.Second)), quiet(Busy)}, "[- -]"},
		"but not for ever":                   {[]*Account{asking(1, waited(time.Minute)), quiet(Busy)}, "[Grant -]"},
		"and not to hold":                    {[]*Account{asking(25), asking(25), quiet(Busy)}, "[fleet fleet -]"},
		"an idle or absent one is not":       {[]*Account{asking(1), quiet(Idle), quiet(Absent)}, "[Grant - -]"},
		"unless the policy reads the hub":    {[]*Account{asking(1, readsHub), quiet(Idle)}, "[- -]"},
		"and then for a few seconds":         {[]*Account{asking(1, readsHub, waited(hubWait)), quiet(Idle)}, "[Grant -]"},
		"leaving with nothing always fits":   {[]*Account{asking(0), asking(50, overFleet)}, "[Grant fleet]"},
	} {
		Settle(limits, c.accounts, 0, now)
		var got []string
		for _, a := range c.accounts {
			got = append(got, answerTo(a))
		}
		assert.Equal(t, c.want, fmt.Sprint(got), name)
	}
}

func TestGrantCountsUntilTenMinutesAfterItHasFinished(t *testing.T) {
	a := asking(25)
	Settle(limits, []*Account{a}, 0, now)
	finished := now.Add(time.Hour)
	require.EqualValues(t, 25, Spent(a.Budget, finished).Count)

	a.Status = &v1.PolicyAssignmentStatus{Remainders: []v1.Remainder{{ID: a.Status.Held.ID}}}
	Settle(limits, []*Account{a}, 0, finished)
	assert.Empty(t, a.Budget.Permits)
	assert.EqualValues(t, 25, Spent(a.Budget, finished.Add(Window)).Count)
	assert.Zero(t, Spent(a.Budget, finished.Add(Window+resolution)).Count)
}

func TestSetThatIsAskedForAgainIsGrantedOnceItsOldPermitHasGone(t *testing.T) {
	a := asking(5, granted)
	a.Status.Remainders = []v1.Remainder{{ID: a.Status.Held.ID}}
	Settle(limits, []*Account{a}, 0, now)
	require.Empty(t, a.Budget.Permits)

	a.Status.Remainders = nil
	Settle(limits, []*Account{a}, 0, now)
	assert.Equal(t, "Grant", answerTo(a))
	assert.EqualValues(t, 10, Spent(a.Budget, now).Count)
}

func TestPermissionToLeaveEndsWhenThePolicyIsToStay(t *testing.T) {
	a := quiet(Idle)
	a.Budget.Permits = []v1.Permit{{ID: "a", Type: v1.PermitApprove, Leaving: true}, {ID: "b", Type: v1.PermitGrant, Count: 3, Filter: []byte{255}, Leaving: true}}
	Settle(limits, []*Account{a}, 0, now)
	assert.Equal(t, []v1.Permit{{ID: "b", Type: v1.PermitGrant, Count: 3}}, a.Budget.Permits, "the grant counts on, and covers no object")
}

func TestHoldOfTheSecondReleaseIsKeptUntilALimitIsRaised(t *testing.T) {
	for cause, kept := range map[string]bool{
		"they exceed prune.limit (25)": true, "the change exceeds prune.fleetLimit over all members": true, "a source on the hub is gone": false,
	} {
		a := &v1.PolicyAssignment{Status: v1.PolicyAssignmentStatus{Held: &v1.HeldDeletions{Count: 1, Cause: cause}}}
		a.Spec.Budget = Under(limits, a)
		a.Spec.Prune = &limits
		assert.Equal(t, kept, Under(limits, a).Hold.Cause == cause, cause)
		assert.Empty(t, Under(v1.Prune{Limit: new(int32(26)), FleetLimit: limits.FleetLimit}, a).Hold, cause)
	}
}

func TestFilterHasItsObjectsAndFewOthers(t *testing.T) {
	for _, size := range []int{0, 1, 30, 30_000} {
		var objects []Fingerprint
		for i := range size {
			objects = append(objects, FingerprintOf(fmt.Sprint("held", i)))
		}
		filter, strangers := NewFilter(objects), 0
		for _, object := range objects {
			require.True(t, object.In(filter))
		}
		for i := range 20_000 {
			if FingerprintOf(fmt.Sprint("other", i)).In(filter) {
				strangers++
			}
		}
		assert.LessOrEqual(t, strangers, 2, "among %d", size)
	}
	assert.Len(t, NewFilter(make([]Fingerprint, 100_000)), longestFilter)
}

func TestHeldLeavingAwaitsNobodyOnceThePolicyIsToStay(t *testing.T) {
	a := &v1.PolicyAssignment{Spec: v1.PolicyAssignmentSpec{Removal: v1.RemovalDeselected}}
	a.Status.Held = &v1.HeldDeletions{ID: "set", Count: 30, Leaving: true}
	assert.Same(t, a.Status.Held, Awaiting(a))
	a.Spec.Removal = ""
	assert.Nil(t, Awaiting(a))
}
