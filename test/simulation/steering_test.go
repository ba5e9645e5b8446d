package simulation

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/model"
)

// The operations in this file are those of whoever runs the hub.

func (r *run) newSpec(role model.Role) model.Spec {
	return model.Spec{
		Role: role, Kind: pick(r, model.ConfigMap, model.Gadget), Most: mostCopies,
		WideSelector: r.chance(2), WideCondition: r.chance(2), FromHub: r.fromHub && role == model.Lister,
		GenerateExisting: !r.chance(4), OnUpdate: r.chance(2) && role != model.Greeter, ServerSide: r.chance(3) && role != model.Greeter,
		Orphan: r.chance(8), PruneClones: !r.chance(3), Limit: r.someLimit(),
		Always: r.chance(8), BrakeDeletion: r.chance(2), Counted: r.chance(3), Staged: r.chance(2) && (role == model.Fetcher || role == model.Lister),
	}
}

func (r *run) someLimit() int { return pick(r, 0, 1, 1, 2, 2, 3, 3, 4, 6, 25) }

func (r *run) setPolicy(policy model.Policy) {
	r.history.note("set %+v", policy)
	r.changes++
	r.model.SetPolicy(policy)
	r.store(policy)
}

func (r *run) store(policy model.Policy) {
	spec := specOf(policy)
	if policy.Staged && policy.Removal == "" {
		spec.Pins = r.pins()
	}
	r.process.Set(string(policy.Role), spec)
}

// pins returns all that is on the hub now, under a name that changes with it.
func (r *run) pins() *access.Pins {
	secrets, name := memory.Secrets.GroupVersionResource, "sources"
	var objects []access.Pinned
	for _, object := range r.hub.Objects(memory.Secrets) {
		objects, name = append(objects, access.PinnedAs(secrets, object)), name+"-"+object.GetResourceVersion()
	}
	return access.NewPins(name, "", []v1.SourceScope{
		{GroupVersionResource: metav1.GroupVersionResource(secrets), Namespace: model.Sources},
		{GroupVersionResource: metav1.GroupVersionResource(secrets), Namespace: model.Vault},
	}, objects)
}

// rollOutSources follows each change of the hub's objects.
func (r *run) rollOutSources() {
	for _, role := range r.roles {
		if policy, exists := r.model.Policy(role); exists && policy.Staged {
			r.store(policy)
		}
	}
}

// steer changes a policy, or makes it anew if it has left the member. It draws the same numbers in either case.
func (r *run) steer(change func(*model.Policy)) {
	role := pick(r, r.roles...)
	anew := model.Policy{Spec: r.newSpec(role)}
	old, exists := r.model.Policy(role)
	if !exists {
		old = anew
	}
	next := old
	change(&next)
	switch {
	case !exists:
		r.setPolicy(anew)
	case next == old:
	case old.Removal != v1.RemovalPolicyDeleted || next.Suspended != old.Suspended:
		r.setPolicy(next)
	}
}

func (r *run) editPolicy() {
	field, most, limit, kind := r.random.IntN(10), 1+r.random.IntN(mostCopies), r.someLimit(), pick(r, model.ConfigMap, model.Gadget)
	r.steer(func(p *model.Policy) {
		switch {
		case field < 2:
			p.WideSelector = !p.WideSelector
		case field < 4:
			p.WideCondition = !p.WideCondition
		case field < 6:
			p.Most = most
		case field == 6:
			p.Limit = limit
		case field == 7:
			p.Kind = kind
		case field == 8:
			p.Version = 1 - p.Version
		default:
			p.ServerSide = !p.ServerSide && p.Role != model.Greeter
		}
	})
}

func (r *run) toggleException() {
	order, namespace, grant := pick(r, orderNames...), pick(r, namespaces...), r.chance(2)
	r.steer(func(p *model.Policy) {
		switch {
		case !grant:
			p.Exempt = ""
		case p.Role.TriggerKind() == model.Order:
			p.Exempt = order
		default:
			p.Exempt = namespace
		}
	})
}

func (r *run) suspend() { r.steer(func(p *model.Policy) { p.Suspended = true }) }

// removePolicy deletes a policy, or deselects the member.
func (r *run) removePolicy() {
	removal := pick(r, v1.RemovalDeselected, v1.RemovalDeselected, v1.RemovalPolicyDeleted)
	r.steer(func(p *model.Policy) {
		p.Removal = removal
		if p.Orphan || p.Role == model.Greeter {
			p.Removal = v1.RemovalOrphan
		}
	})
}

// restorePolicy resumes a policy, and selects the member again.
func (r *run) restorePolicy() {
	r.steer(func(p *model.Policy) {
		p.Suspended = false
		if p.Removal != v1.RemovalPolicyDeleted {
			p.Removal = ""
		}
	})
}

// answer approves or keeps what is held. It is only called at a quiet point, where the model has just agreed with the
// hold. Now and then it answers for another set, which must have no effect.
func (r *run) answer() {
	mistaken, answer := r.chance(6), pick(r, v1.PermitApprove, v1.PermitApprove, v1.PermitApprove, v1.PermitKeep)
	for _, role := range r.roles {
		record := r.process.Stored(string(role))
		if record == nil || record.Status.Held == nil || record.Status.Held.Counting || record.Suspended {
			continue
		}
		if mistaken {
			r.history.note("approve another set of %s", role)
			stranger := budget.NewFilter([]budget.Fingerprint{budget.FingerprintOf("another")})
			r.process.Answer(string(role), v1.PermitApprove, &v1.HeldDeletions{ID: "another", Count: 1000, Filter: stranger})
			continue
		}
		r.history.note("%s for %s", answer, role)
		r.model.Answer(role, answer)
		r.process.Answer(string(role), answer, record.Status.Held)
	}
}
