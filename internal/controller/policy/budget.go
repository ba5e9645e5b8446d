package policy

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
)

// What a member has spent is stored in its assignment. That ends when the policy has left the member, though the
// deletions go on counting. So they are first entered in the policy's status, and only then is the assignment deleted.

// mostDeparted bounds those entries. Further assignments stay until there is room, or their deletions no longer count.
const mostDeparted = 200

// settle has package budget answer the deletions that members ask for, and puts its answers in the plan.
func (p *plan) settle(s situation) {
	departed, spentBy := p.departures(s), map[string]int{}
	for _, entry := range departed {
		spentBy[entry.Member] += int(entry.Count)
	}
	var slots []*slot
	var accounts []*budget.Account
	for _, slot := range p.slots {
		if slot.current != nil {
			slots, accounts = append(slots, slot), append(accounts, slot.account(spentBy[slot.member.Name]))
			delete(spentBy, slot.member.Name)
		}
	}
	spentElsewhere := 0
	for _, spent := range spentBy {
		spentElsewhere += spent
	}
	p.wait = sooner(p.wait, budget.Settle(s.prune, accounts, spentElsewhere, s.now))

	total := v1.PruneCount{Departed: departed[:min(len(departed), mostDeparted)]}
	awaitExpiry := func(spending v1.Spending) {
		if budget.Counts(spending, s.now) {
			p.wait = sooner(p.wait, spending.Time.Add(budget.Window).Sub(s.now))
		}
	}
	for _, entry := range departed {
		total.Count += entry.Count
		awaitExpiry(entry.Spending)
	}
	for i, slot := range slots {
		slot.wanted.Budget = accounts[i].Budget
		total.Count += budget.Spent(slot.wanted.Budget, s.now).Count
		for _, spending := range slot.wanted.Budget.Spent {
			awaitExpiry(spending)
		}
	}
	if total.Count > 0 {
		p.pruned = &total
	}
}

// departures returns what the assignments that are gone or obsolete have spent, beginning with what status has. It
// keeps the obsolete ones that status does not have yet.
func (p *plan) departures(s situation) (departed []v1.DepartedSpending) {
	if deleting(s.policy) && len(p.slots) == 0 { // Nobody is left to spend anything.
		return nil
	}
	running, recorded := sets.New[types.UID](), sets.New[types.UID]()
	for _, slot := range p.slots {
		if slot.current != nil {
			running.Insert(slot.current.UID)
		}
	}
	if stored := s.policy.Status.Pruned; stored != nil {
		for _, entry := range stored.Departed {
			if budget.Counts(entry.Spending, s.now) && !running.Has(entry.Assignment) {
				departed = append(departed, entry)
				recorded.Insert(entry.Assignment)
			}
		}
	}
	p.obsolete = slices.DeleteFunc(p.obsolete, func(a *v1.PolicyAssignment) bool {
		spent := budget.Spent(a.Spec.Budget, s.now)
		mustStay := a.Spec.PolicyUID == s.policy.UID && spent.Count > 0 && !recorded.Has(a.UID)
		if mustStay {
			departed = append(departed, v1.DepartedSpending{Spending: spent, Member: a.Spec.Member, Assignment: a.UID})
		}
		return mustStay
	})
	return departed
}

// account is for a slot that has an assignment.
func (s *slot) account(spentBefore int) *budget.Account {
	stored := s.current
	account := &budget.Account{
		Budget: s.wanted.Budget, Status: &stored.Status, Leaving: s.toldToLeave(), SpentBefore: spentBefore,
		Current: s.upToDate() && stored.Status.ObservedGeneration == stored.Generation,
	}
	isNew := stored.Status.Revision == "" || stored.Status.FirstPass
	switch {
	case isNew || s.away() || s.wanted.Suspend || s.report().Reason == v1.ReasonRemoved:
		account.Activity = budget.Absent
	case !account.Current || stored.Status.Surveying || s.handover != nil:
		account.Activity = budget.Busy
	default:
		account.Activity = budget.Idle
	}
	return account
}

// carryBudget gives a spec the budget of its assignment, under the latest prune rules.
func carryBudget(spec *v1.PolicyAssignmentSpec, stored *v1.PolicyAssignment, prune v1.Prune) {
	spec.Prune, spec.Budget = &prune, budget.Under(prune, stored)
	// An approval by ID becomes a permit once the member has said which objects that set has.
	switch held := stored.Status.Held; {
	case spec.Approved == "":
	case held != nil && held.ID == spec.Approved && len(held.Filter) > 0:
		spec.Budget, spec.Approved = budget.WithPermit(spec.Budget, v1.PermitApprove, held), ""
	case held == nil || held.ID != spec.Approved:
		spec.Approved = ""
	}
}

// CarryDeparture keeps an edit from bringing a policy back to a member that it is still to leave. One that was told to release
// its objects would take them back in order to delete them. One that has none left would make them again while it asked for
// a permit. Either gets the permit that `hub keep` would give it.
func CarryDeparture(spec *v1.PolicyAssignmentSpec, stored *v1.PolicyAssignment) {
	was, next := decide.Leaving(&stored.Spec), decide.Leaving(spec)
	hasLeft := was != "" && stored.Status.Downstreams+stored.Status.Patches == 0
	if was == v1.RemovalOrphan && next != v1.RemovalOrphan || hasLeft && next == "" {
		spec.Budget = budget.WithPermit(spec.Budget, v1.PermitKeep, &v1.HeldDeletions{ID: "departure", Leaving: true})
	}
}
