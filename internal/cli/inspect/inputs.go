package inspect

import (
	"cmp"
	"context"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/controller/deletion"
	"github.com/fleetgen/fleetgen/internal/controller/exception"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// latestPolicy is a policy as it is to be once all its rollouts have ended.
type latestPolicy struct {
	*v1.GeneratingPolicy
	// checked is its spec or, if that is not accepted, what stays in force. It is nil if there is neither, or with an err.
	checked *policy.Checked
	// starts are those of the deleted policies that it goes on from.
	starts deletion.Starts
	err    error
}

func (h *Hub) latestPolicies(ctx context.Context) (latest []latestPolicy) {
	for i := range h.Policies {
		p := latestPolicy{GeneratingPolicy: &h.Policies[i]}
		p.checked, p.err = h.latest(ctx, p.GeneratingPolicy)
		if p.Generation != p.Status.ObservedGeneration || len(p.Status.Conditions) == 0 { // Otherwise it has its assignments.
			records := &deletion.Records{Live: h.client, Namespace: h.settings.Namespace}
			p.starts, _ = records.InheritedStarts(ctx, policy.ReferenceTo(p), p.Spec.Replaces, policy.Written(p.GeneratingPolicy)) // Not everyone may read them.
		}
		latest = append(latest, p)
	}
	h.compiled = latest
	return latest
}

func (h *Hub) latest(ctx context.Context, p *v1.GeneratingPolicy) (*policy.Checked, error) {
	if status.Current(p.Status.Conditions, p, v1.ConditionAccepted).Reason != v1.ReasonInvalid {
		if checked, err := h.check(ctx, p); err == nil {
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

// check finds what the controller would find wrong with a spec.
func (h *Hub) check(ctx context.Context, candidate *v1.GeneratingPolicy) (*policy.Checked, error) {
	reference, others := policy.ReferenceTo(candidate), h.unchanged(nil)
	checked, err := policy.Check(candidate, others, func() (*access.Revision, error) { return h.revisions.Compile(reference, &candidate.Spec) })
	if err != nil || checked.Revision.Name == candidate.Status.Revision {
		return checked, err
	}
	replacedInForce, err := h.revisions.Replaced(ctx, reference, candidate.Status.Revision)
	if err != nil {
		return nil, err
	}
	dropped := policy.DroppedNames(candidate, replacedInForce, others)
	return checked, exception.CheckLapse(h.exceptions, reference, candidate.Spec.Replaces, dropped, h.connection.Clock().Now())
}

// asWanted returns the policies of a member, with the assignments that they are to have once all rollouts have ended.
func (h *Hub) asWanted(policies []latestPolicy, registered *v1.MemberCluster) (runs []*run) {
	for _, p := range policies {
		r := &run{policy: p.GeneratingPolicy, fault: health.Explain(p.err, false)}
		spec, prune := &r.assignment.Spec, h.trust.Prune.Fill(&p.Spec).Prune
		*spec = v1.PolicyAssignmentSpec{
			Policy: policy.ReferenceTo(p), PolicyCreated: p.CreationTimestamp, Start: policy.Start(p.GeneratingPolicy, registered, h.nextSecond().Time, p.starts),
		}
		current := h.Assignment(spec.Policy, registered.Name)
		if current != nil && current.IsFor(registered) {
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
			policy.CarryDeparture(spec, current)
		}
		runs = append(runs, r)
	}
	return runs
}

// nextSecond is when all that is assumed happens. What is created in the second of a start would count as new.
func (h *Hub) nextSecond() metav1.Time {
	return metav1.NewTime(h.connection.Clock().Now().Add(time.Second))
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

// randomKey returns what reads the hub's key, once.
func (h *Hub) randomKey(ctx context.Context) func(context.Context) ([]byte, error) {
	read := sync.OnceValues(func() ([]byte, error) {
		key, err := app.ReadRandomKey(ctx, h.client, h.settings.Namespace)
		if apierrors.IsNotFound(err) {
			return []byte("a key that the hub has yet to make"), nil
		}
		return key, err
	})
	return func(context.Context) ([]byte, error) { return read() }
}
