package inspect

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// membersAtOnce bounds the connections, and the members whose results wait to be shown.
const membersAtOnce = 8

// Stock is what one member has, and lacks.
type Stock struct {
	Member string
	Items  []Item
	// Idle counts the triggers that match, but are older than their policy and so get nothing.
	Idle int
}

// wantedPolicy is a policy as it is to be in every member once all rollouts have ended.
type wantedPolicy struct {
	*v1.GeneratingPolicy
	checked *policy.Checked
	err     error
}

// Inventory compares the members with the policies' latest specs and sources, and gives each member's Stock in turn.
func (h *Hub) Inventory(ctx context.Context, filter Filter) iter.Seq[Stock] {
	policies := filter.Policies
	if policies == nil {
		policies = h.Policies
	}
	var wanted []wantedPolicy
	for i := range policies {
		checked, err := h.latest(ctx, &policies[i])
		wanted = append(wanted, wantedPolicy{&policies[i], checked, err})
	}
	members := slices.DeleteFunc(slices.Clone(h.Members), func(m v1.MemberCluster) bool {
		asked := len(filter.Members) == 0 || slices.Contains(filter.Members, m.Name)
		return !asked || status.Health(&m).Reason == v1.ReasonDuplicate
	})
	return inTurn(ctx, members, func(ctx context.Context, m *v1.MemberCluster) Stock { return h.stockOf(ctx, m, wanted, filter) })
}

// inTurn works on a few members at a time, and gives the results in the order of their names.
func inTurn[R any](ctx context.Context, members []v1.MemberCluster, work func(context.Context, *v1.MemberCluster) R) iter.Seq[R] {
	slices.SortFunc(members, func(a, b v1.MemberCluster) int { return cmp.Compare(a.Name, b.Name) })
	return func(yield func(R) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var begun []chan R
		for next := 0; next < len(members) || len(begun) > 0; begun = begun[1:] {
			for ; next < len(members) && len(begun) < membersAtOnce; next++ {
				member, result := &members[next], make(chan R, 1)
				begun = append(begun, result)
				go func() { result <- work(ctx, member) }()
			}
			if !yield(<-begun[0]) {
				return
			}
		}
	}
}

// latest returns a policy's spec or, if that is not accepted, what stays in force. That is nil if it never had any.
func (h *Hub) latest(ctx context.Context, p *v1.GeneratingPolicy) (*policy.Checked, error) {
	if status.Current(p.Status.Conditions, p, v1.ConditionAccepted).Reason != v1.ReasonInvalid {
		if checked, err := h.check(p); err == nil {
			return checked, nil
		}
	}
	return h.inForce(ctx, p)
}

// inForce returns nil for a policy that has never been accepted.
func (h *Hub) inForce(ctx context.Context, p *v1.GeneratingPolicy) (*policy.Checked, error) {
	if p.Status.Revision == "" {
		return nil, nil
	}
	revision, err := h.revisions.Load(ctx, policy.ReferenceTo(p), p.Status.Revision)
	if err != nil {
		return nil, err
	}
	selector, err := labels.Parse(p.Status.ClusterSelector)
	return &policy.Checked{Revision: revision, Selector: selector}, err
}

func (h *Hub) stockOf(ctx context.Context, registered *v1.MemberCluster, policies []wantedPolicy, filter Filter) Stock {
	stock := Stock{Member: registered.Name}
	unknown := func(policyName, why string) {
		stock.Items = append(stock.Items, Item{Member: registered.Name, Policy: policyName, State: Unknown, Detail: why})
	}
	policies = slices.DeleteFunc(slices.Clone(policies), func(p wantedPolicy) bool {
		selected := p.err == nil && p.checked != nil && policy.Selects(p.GeneratingPolicy, p.checked.Selector, registered)
		return !selected && h.Assignment(policy.ReferenceTo(p), registered.Name) == nil
	})
	if len(policies) == 0 {
		return stock
	}
	m, err := h.connect(ctx, registered)
	if err != nil {
		unknown("", "cannot reach the member: "+describe(err, false))
		return stock
	}
	defer m.connection.Close()
	for _, p := range policies {
		reference, err := policy.ReferenceTo(p), p.err
		if err == nil && p.checked != nil {
			prospect := h.prospect(ctx, m, reference, p.checked.Revision)
			if !policy.Selects(p.GeneratingPolicy, p.checked.Selector, registered) && !asksToLeave(h.Assignment(reference, m.Name)) {
				prospect.Removal = policy.Removal(p.GeneratingPolicy, registered)
			}
			count := h.newCount(m, p.GeneratingPolicy, filter)
			err = count.take(ctx, prospect)
			stock.Items, stock.Idle = append(stock.Items, count.items...), stock.Idle+count.idle
		}
		if err != nil {
			unknown(words.PolicyName(reference), describe(err, false))
		}
	}
	slices.SortStableFunc(stock.Items, func(a, b Item) int {
		return cmp.Or(cmp.Compare(a.Policy, b.Policy), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	return stock
}

// asksToLeave reports whether a policy waits for a permit to leave a member. It is enforced there meanwhile.
func asksToLeave(a *v1.PolicyAssignment) bool {
	return a != nil && a.Spec.Removal != "" && decide.Leaving(&a.Spec) == ""
}

func (h *Hub) newCount(m *member, p *v1.GeneratingPolicy, filter Filter) *count {
	reference := policy.ReferenceTo(p)
	c := &count{filter: filter, blank: Item{Member: m.Name, Policy: words.PolicyName(reference)}, expiries: map[string]time.Time{}}
	for _, e := range h.exceptions {
		c.expiries[e.Name] = e.Expiry()
	}
	assignment := h.Assignment(reference, m.Name)
	if assignment != nil {
		c.held = budget.Awaiting(assignment)
	}
	if reasons, _ := standing(p, m.MemberCluster, assignment); len(reasons) > 0 {
		c.excuse = fmt.Sprintf(" (policy: %s)", reasons[0])
	}
	return c
}

// Problems finds every trigger's problem of a policy, in the members whose status has had to leave some out. Where that fails, the
// failure is among them.
func (h *Hub) Problems(ctx context.Context, p *v1.GeneratingPolicy, members []string) (problems []v1.Problem) {
	asked := slices.DeleteFunc(slices.Clone(h.Members), func(m v1.MemberCluster) bool { return !slices.Contains(members, m.Name) })
	for found := range inTurn(ctx, asked, func(ctx context.Context, registered *v1.MemberCluster) []v1.Problem {
		found, err := h.problemsIn(ctx, p, registered)
		if err != nil {
			found = append(found, v1.Problem{Member: registered.Name, Reason: "NotListed", Message: "its other problems cannot be listed from here: " + describe(err, false)})
		}
		return found
	}) {
		problems = append(problems, found...)
	}
	return problems
}

func (h *Hub) problemsIn(ctx context.Context, p *v1.GeneratingPolicy, registered *v1.MemberCluster) ([]v1.Problem, error) {
	m, err := h.connect(ctx, registered)
	if err != nil {
		return nil, err
	}
	defer m.connection.Close()
	prospect, err := h.running(ctx, m, h.Assignment(policy.ReferenceTo(p), m.Name))
	if err != nil {
		return nil, err
	}
	count := h.newCount(m, p, Filter{})
	err = count.take(ctx, prospect)
	return count.problems, err
}
