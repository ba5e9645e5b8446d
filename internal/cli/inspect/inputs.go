package inspect

import (
	"cmp"
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/controller/fleet"
	"github.com/fleetgen/fleetgen/internal/controller/pinned"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	loop "github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// latestPolicy is a policy as it is to be once all its rollouts have ended.
type latestPolicy struct {
	*v1.GeneratingPolicy
	// checked is its spec or, if that is not accepted, what stays in force. It is nil if there is neither, or with an err.
	checked *policy.Checked
	err     error
}

func (h *Hub) latestPolicies(ctx context.Context) (latest []latestPolicy) {
	for i := range h.Policies {
		checked, err := h.latest(ctx, &h.Policies[i])
		latest = append(latest, latestPolicy{&h.Policies[i], checked, err})
	}
	h.compiled = latest
	return latest
}

func (h *Hub) latest(ctx context.Context, p *v1.GeneratingPolicy) (*policy.Checked, error) {
	if status.Current(p.Status.Conditions, p, v1.ConditionAccepted).Reason != v1.ReasonInvalid {
		if checked, err := h.check(p); err == nil {
			return checked, nil
		}
	}
	if p.Status.Revision == "" {
		return nil, nil
	}
	revision, err := h.revisions.Load(ctx, policy.ReferenceTo(p), p.Status.Revision)
	selector, invalid := labels.Parse(p.Status.ClusterSelector)
	if err := cmp.Or(err, invalid); err != nil {
		return nil, err
	}
	return &policy.Checked{Revision: revision, Selector: selector}, nil
}

func (h *Hub) check(candidate *v1.GeneratingPolicy) (*policy.Checked, error) {
	others := make([]*v1.GeneratingPolicy, len(h.Policies))
	for i := range h.Policies {
		others[i] = &h.Policies[i]
	}
	return policy.Check(candidate, others, func() (*access.Revision, error) {
		return h.revisions.Compile(policy.ReferenceTo(candidate), &candidate.Spec)
	})
}

// asWanted returns the policies of a member, with the assignments that they are to have once all rollouts have ended.
func (h *Hub) asWanted(policies []latestPolicy, registered *v1.MemberCluster) (runs []*run) {
	// What is created in the second of a start counts as new, so a policy that is yet to start does so in the next.
	next := metav1.NewTime(h.connection.Clock().Now().Add(time.Second))
	for _, p := range policies {
		r := &run{policy: p.GeneratingPolicy, fault: health.Explain(p.err, false)}
		spec, prune := &r.assignment.Spec, h.trust.Prune.Fill(&p.Spec).Prune
		*spec = v1.PolicyAssignmentSpec{Policy: policy.ReferenceTo(p), Start: next, PolicyCreated: cmp.Or(p.CreationTimestamp, next)}
		if !p.CreationTimestamp.IsZero() {
			spec.Start = policy.Start(p.GeneratingPolicy, registered, next.Time)
		}
		if current := h.Assignment(spec.Policy, registered.Name); current != nil && current.IsFor(registered) {
			r.assignment = *current
		}
		spec.Budget = budget.Under(prune, &r.assignment)
		spec.Prune, spec.Suspend = &prune, p.Spec.Suspend
		switch {
		case p.checked != nil && policy.Selects(p.GeneratingPolicy, p.checked.Selector, registered):
			r.revision, spec.Sources, spec.Removal = p.checked.Revision, "", ""
		case spec.Revision == "":
			continue
		case spec.Removal != v1.RemovalOrphan || p.DeletionTimestamp == nil: // Only the assignment tells of --cascade=orphan.
			// A member that the policy leaves keeps its revision and its sources.
			spec.Removal = policy.Removal(p.GeneratingPolicy, registered)
		}
		runs = append(runs, r)
	}
	return runs
}

// asReceived returns the policies of a member as it runs them now, which a rollout or an outage may have left behind.
func (h *Hub) asReceived(registered *v1.MemberCluster) (runs []*run) {
	for i := range h.Policies {
		if a := h.received(&h.Policies[i], registered); a != nil && a.Spec.Revision != "" {
			runs = append(runs, &run{policy: &h.Policies[i], assignment: *a})
		}
	}
	return runs
}

// received returns a copy of a policy's assignment, or nil. A member that is down is handed no other revision or sources.
func (h *Hub) received(p *v1.GeneratingPolicy, registered *v1.MemberCluster) *v1.PolicyAssignment {
	a := h.Assignment(policy.ReferenceTo(p), registered.Name).DeepCopy()
	if a != nil && status.Health(registered).Status != metav1.ConditionTrue {
		a.Spec.Revision, a.Spec.Sources = a.Status.Revision, a.Status.Sources
	}
	return a
}

// ask marks a policy's run as asked, and returns it. It returns nil if the policy has none.
func ask(runs []*run, p *v1.GeneratingPolicy) *run {
	for _, r := range runs {
		if r.assignment.Spec.Policy == policy.ReferenceTo(p) {
			r.asked = true
			return r
		}
	}
	return nil
}

// makePlans gives each of a member's runs the plan that the controller would make of its assignment, or else a fault.
// assumed, unless it is nil, stands for the hub's sources where those are not staged.
func (h *Hub) makePlans(ctx context.Context, m *member, runs []*run, assumed access.HubSources) {
	base := access.View{Trust: h.trust, Hub: access.Connected(h.connection), Member: access.Connected(m.connection), RandomKey: h.randomKey, HubSources: assumed}
	inputs := fleet.Inputs{
		Member: m.MemberCluster, Version: m.Status.KubernetesVersion, Exceptions: h.exceptions,
		Pins: pinned.NewStore(h.client, h.settings.Namespace), Now: h.connection.Clock().Now(),
	}
	for _, r := range runs {
		inputs.Assignments = append(inputs.Assignments, r.assignment)
	}
	startAt := func(onHub time.Time, revision *access.Revision) metav1.Time {
		return loop.Start(base.Hub, base.Member, onHub, revision)
	}
	for _, r := range runs {
		a := &r.assignment
		var config loop.Config
		var err error
		if r.revision == nil {
			r.revision, err = h.revisions.Load(ctx, a.Spec.Policy, a.Spec.Revision)
		}
		if err == nil {
			config, _, err = inputs.Config(ctx, a, r.revision)
		}
		if r.fault = cmp.Or(r.fault, health.Explain(err, false)); r.fault == nil {
			r.Plan, r.suspended = loop.NewPlan(base, a.Spec.Policy, config), config.Suspended
			a.Status = fleet.Resumed(a.Status, a, m.MemberCluster, r.revision, startAt)
		}
	}
}

func (h *Hub) randomKey(ctx context.Context) ([]byte, error) {
	key, err := app.ReadRandomKey(ctx, h.client, h.settings.Namespace)
	if apierrors.IsNotFound(err) {
		return []byte("a key that the hub has yet to make"), nil
	}
	return key, err
}
