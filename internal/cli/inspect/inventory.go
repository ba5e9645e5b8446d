package inspect

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/downstream"
	loop "github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// membersAtOnce bounds the connections, and the members whose results wait to be shown.
const membersAtOnce = 16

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
	return inTurn(ctx, h, filter.Members, func(ctx context.Context, m *v1.MemberCluster) Stock {
		if slices.Equal(filter.States, []State{Held}) { // An approval is of what the member's own revisions give up.
			return h.stockOf(ctx, m, h.asReceived(m), filter)
		}
		return h.stockOf(ctx, m, h.asWanted(policies, m), filter)
	})
}

// inTurn works on a few members at a time, and gives the results in the order of their names. With no names it takes all.
// It leaves out any second registration of a cluster.
func inTurn[R any](ctx context.Context, h *Hub, names []string, work func(context.Context, *v1.MemberCluster) R) iter.Seq[R] {
	members := slices.DeleteFunc(slices.Clone(h.Members), func(m v1.MemberCluster) bool {
		return len(names) > 0 && !slices.Contains(names, m.Name) || status.Health(&m).Reason == v1.ReasonDuplicate
	})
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
			end := h.Progress(next-len(begun), len(members))
			result := <-begun[0]
			if end(); !yield(result) {
				return
			}
		}
	}
}

func (h *Hub) stockOf(ctx context.Context, registered *v1.MemberCluster, runs []*run, filter Filter) Stock {
	stock := Stock{Member: registered.Name}
	var asked []*run
	for i := range filter.Policies {
		asked = append(asked, ask(runs, &filter.Policies[i])...)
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
	for _, r := range asked {
		if r.revision == nil {
			continue
		}
		// The objects of a policy that does not synchronize are compared as if it did. A member that still observes may allow no dry run.
		spec := *r.revision.Spec
		if spec.Evaluation.Synchronize.Enabled = new(true); r.assignment.Status.Mode == v1.ModeObserve {
			spec.Mode = v1.ModeObserve
		}
		r.revision = &access.Revision{Name: r.revision.Name, Spec: &spec, Policy: r.revision.Policy}
	}
	places := filter
	if fits(filter.Text, m.Name) || slices.ContainsFunc(asked, func(r *run) bool { return fits(filter.Text, r.name()) }) {
		places.Text = ""
	}
	h.preview(ctx, m, runs, loop.PreviewOptions{Picks: places.admitsPlace})
	for _, r := range asked {
		stock.Items, stock.Idle = append(stock.Items, h.itemsOf(ctx, r, m, filter)...), stock.Idle+r.idle()
	}
	slices.SortStableFunc(stock.Items, func(a, b Item) int {
		return cmp.Or(cmp.Compare(a.Policy, b.Policy), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	return stock
}

func (h *Hub) itemsOf(ctx context.Context, r *run, m *member, filter Filter) (items []Item) {
	add := func(i Item) {
		if i.Member, i.Policy = m.Name, r.name(); i.Exception != "" {
			h.exempt(&i)
		}
		if filter.admits(i) {
			items = append(items, i)
		}
	}
	excuse := h.excuse(r, m.MemberCluster)
	named := sets.New[downstream.Key]()
	for _, f := range r.findings(r.list(ctx, m)...) {
		if f.desired != nil && !r.policy.Spec.Synchronizes() {
			excuse = " (policy: it was generated once, and synchronize is off)"
		}
		if f.trigger.Trigger != nil {
			named.Insert(f.trigger.Key)
		}
		if f.desired != nil || f.marks != nil && len(r.Faults) == 0 { // What the unseen triggers want would pass for unwanted.
			i := f.item()
			i.State, i.Detail = f.state(budget.Awaiting(&r.assignment), r.View.Observes(), excuse)
			add(i)
		}
	}
	for _, t := range r.triggers() {
		if i, found := r.unnamedItem(t, named.Has(t.Key)); found {
			add(i)
		}
	}
	for _, fault := range r.Faults {
		add(Item{State: Unknown, Detail: fault.Message})
	}
	return items
}

// excuse says what keeps a policy from writing in a member, as the end of a sentence. It is empty if nothing does.
func (h *Hub) excuse(r *run, registered *v1.MemberCluster) string {
	if reasons, _ := h.standing(r.policy, registered); len(reasons) > 0 {
		return " (policy: " + reasons[0] + ")"
	}
	return ""
}

// Problems finds every trigger's problem of a policy, in the members whose status has had to leave some out. Where that fails, the
// failure is among them.
func (h *Hub) Problems(ctx context.Context, p *v1.GeneratingPolicy, members []string) (problems []v1.Problem) {
	for found := range inTurn(ctx, h, members, func(ctx context.Context, registered *v1.MemberCluster) []v1.Problem {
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
	m, err := h.connect(ctx, registered)
	if err != nil {
		return nil, err
	}
	defer m.connection.Close()
	runs := h.asReceived(registered)
	for _, r := range ask(runs, p) {
		h.preview(ctx, m, runs, loop.PreviewOptions{})
		for _, problem := range r.Problems {
			problem.Member = m.Name
			problems = append(problems, problem)
		}
		if len(r.Faults) > 0 {
			return problems, r.Faults[0]
		}
	}
	return problems, nil
}
