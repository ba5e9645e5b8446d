package inspect

import (
	"cmp"
	"context"
	"iter"
	"slices"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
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

// Inventory compares the members with the policies' latest specs and sources, and gives each member's Stock in turn.
func (h *Hub) Inventory(ctx context.Context, filter Filter) iter.Seq[Stock] {
	policies := h.latestPolicies(ctx)
	if filter.Policies == nil {
		filter.Policies = h.Policies
	}
	return inTurn(ctx, h.membersNamed(filter.Members), func(ctx context.Context, m *v1.MemberCluster) Stock {
		return h.stockOf(ctx, m, h.asWanted(policies, m), filter)
	})
}

// membersNamed returns all members if there are no names. It leaves out any second registration of a cluster.
func (h *Hub) membersNamed(names []string) []v1.MemberCluster {
	return slices.DeleteFunc(slices.Clone(h.Members), func(m v1.MemberCluster) bool {
		return len(names) > 0 && !slices.Contains(names, m.Name) || status.Health(&m).Reason == v1.ReasonDuplicate
	})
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

func (h *Hub) stockOf(ctx context.Context, registered *v1.MemberCluster, runs []*run, filter Filter) Stock {
	stock := Stock{Member: registered.Name}
	var asked []*run
	for i := range filter.Policies {
		if r := ask(runs, &filter.Policies[i]); r != nil {
			asked = append(asked, r)
		}
	}
	if len(asked) == 0 {
		return stock
	}
	m, err := h.connect(ctx, registered)
	if err != nil {
		stock.Items = []Item{{Member: registered.Name, State: Unknown, Detail: "cannot reach the member: " + describe(err, false)}}
		return stock
	}
	defer m.connection.Close()
	h.makePlans(ctx, m, runs, nil)
	(&pass{runs: runs, comparesOneShot: true, picks: func(f *finding) bool { return filter.admitsObject(f.item()) }}).look(ctx)
	for _, r := range asked {
		stock.Items, stock.Idle = append(stock.Items, h.itemsOf(r, registered, filter)...), stock.Idle+r.idle()
	}
	slices.SortStableFunc(stock.Items, func(a, b Item) int {
		return cmp.Or(cmp.Compare(a.Policy, b.Policy), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	return stock
}

func (h *Hub) itemsOf(r *run, registered *v1.MemberCluster, filter Filter) (items []Item) {
	add := func(i Item) {
		if i.Member, i.Policy = registered.Name, r.name(); i.Exception != "" {
			h.exempt(&i)
		}
		if filter.admits(i) {
			items = append(items, i)
		}
	}
	var excuse string
	if reasons, _ := h.standing(r.policy, registered); len(reasons) > 0 {
		excuse = " (policy: " + reasons[0] + ")"
	}
	for _, f := range r.findings {
		if i := f.item(); filter.admitsObject(i) {
			i.State, i.Detail = f.state(budget.Awaiting(&r.assignment), excuse)
			add(i)
		}
	}
	for _, t := range r.triggers {
		if i, found := r.unnamedItem(t); found {
			add(i)
		}
	}
	if r.fault != nil {
		add(Item{State: Unknown, Detail: r.fault.Message})
	}
	return items
}

// Problems finds every trigger's problem of a policy, in the members whose status has had to leave some out. Where that fails, the
// failure is among them.
func (h *Hub) Problems(ctx context.Context, p *v1.GeneratingPolicy, members []string) (problems []v1.Problem) {
	for found := range inTurn(ctx, h.membersNamed(members), func(ctx context.Context, registered *v1.MemberCluster) []v1.Problem {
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

func (h *Hub) problemsIn(ctx context.Context, p *v1.GeneratingPolicy, registered *v1.MemberCluster) (problems []v1.Problem, err error) {
	runs := h.asReceived(registered)
	r := ask(runs, p)
	m, err := h.connect(ctx, registered)
	if err != nil {
		return nil, err
	}
	defer m.connection.Close()
	if r == nil {
		return nil, nil
	}
	h.makePlans(ctx, m, runs, nil)
	(&pass{runs: runs, picks: func(f *finding) bool { return f.desired != nil }}).look(ctx)
	add := func(t *trigger, problem *health.Problem) {
		if problem != nil && !r.Skips(problem) {
			problems = append(problems, v1.Problem{Member: m.Name, Trigger: t.party.Key.String(), Reason: problem.Reason, Message: problem.Message})
		}
	}
	for _, t := range r.triggers {
		add(t, t.problem)
		add(t, t.overruled)
	}
	for _, f := range r.findings {
		if f.desired != nil {
			add(f.trigger, f.failure())
		}
	}
	if r.fault != nil {
		return problems, r.fault
	}
	return problems, nil
}
