package inspect

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/cli/inspect/redact"
	"github.com/fleetgen/fleetgen/internal/controller/fleet"
	"github.com/fleetgen/fleetgen/internal/controller/pinned"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/decide"
	loop "github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/write"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// run is one policy in one member.
type run struct {
	policy     *v1.GeneratingPolicy
	assignment v1.PolicyAssignment
	// revision is nil until it is loaded, unless it is another than the assignment names.
	revision *access.Revision
	// fault is what keeps the policy from being run.
	fault *health.Problem
	// asked is true if the command is about this policy. It is then run even if it is suspended, unless paused says
	// that it is to do nothing.
	asked, paused bool
	// redacted is the member, if Secrets' values have been kept from the run.
	redacted *redact.Cluster
	// Preview is set once it has run, or could not. It has no View in that case.
	*loop.Preview
}

func (r *run) name() string { return words.PolicyName(r.assignment.Spec.Policy) }

// ask marks the runs of some policies as asked, and returns them in that order.
func ask(runs []*run, policies ...*v1.GeneratingPolicy) (asked []*run) {
	for _, p := range policies {
		if at := slices.IndexFunc(runs, func(r *run) bool { return r.assignment.Spec.Policy == policy.ReferenceTo(p) }); at >= 0 && !runs[at].asked {
			runs[at].asked, asked = true, append(asked, runs[at])
		}
	}
	return asked
}

// preview runs the asked policies in a member. If an object would change hands or go, the others have a say, so it is
// done again with all.
func (h *Hub) preview(ctx context.Context, m *member, runs []*run, options loop.PreviewOptions) {
	inputs := fleet.Inputs{
		Member: m.MemberCluster, Version: m.Status.KubernetesVersion, Exceptions: h.exceptions,
		Pins: pinned.NewStore(h.client, h.settings.Namespace), Now: h.connection.Clock().Now(),
	}
	for _, r := range runs {
		inputs.Assignments = append(inputs.Assignments, r.assignment)
	}
	asked := slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return !r.asked })
	for _, some := range [][]*run{asked, runs} {
		var previews []*loop.Preview
		for _, r := range some {
			r.Preview = &loop.Preview{Policy: r.assignment.Spec.Policy, PreviewOptions: options}
			if fault := cmp.Or(r.fault, health.Explain(h.configure(ctx, m, r, inputs), false)); fault != nil {
				r.Faults = []*health.Problem{fault}
			} else {
				previews = append(previews, r.Preview)
			}
		}
		h.loops.Preview(ctx, m.cluster, previews)
		showAsNew(asked, some)
		if len(some) == len(runs) || !slices.ContainsFunc(asked, (*run).concernsOthers) {
			return
		}
	}
}

// showAsNew is for the objects that the member lacks, and that a policy which nobody asked about was quicker to make. An
// asked policy that then takes one over counts as creating it, whichever came first.
func showAsNew(asked, all []*run) {
	made := sets.New[types.UID]()
	for _, r := range all {
		for _, change := range r.Changes {
			if !r.asked && change.Before == nil {
				made.Insert(change.After.GetUID())
			}
		}
	}
	for _, r := range asked {
		for i, change := range r.Changes {
			if change.Removal == nil && change.Key.Patch == 0 && change.Before != nil && made.Has(change.Before.GetUID()) {
				r.Changes[i].Before = nil
			}
		}
	}
}

// configure tells a run's Preview all that the controller would tell its loop.
func (h *Hub) configure(ctx context.Context, m *member, r *run, inputs fleet.Inputs) (err error) {
	a := &r.assignment
	if r.revision == nil {
		r.revision, err = h.revisions.Load(ctx, a.Spec.Policy, a.Spec.Revision)
	}
	if err == nil {
		r.Config, _, err = inputs.Config(ctx, a, r.revision)
	}
	if h.redactor != nil {
		r.Config.Pins, r.redacted = h.redactor.Pins(r.Config.Pins), m.redacted
	}
	if err == nil {
		r.Config.Suspended = r.Config.Suspended && !r.asked || r.paused
		r.Status = fleet.Resumed(a.Status, a, m.MemberCluster, r.revision, func(onHub time.Time, revision *access.Revision) metav1.Time {
			return loop.Start(h.connection.Clock(), m.connection.Clock(), onHub, revision)
		})
	}
	return err
}

// concernsOthers reports whether other policies may change the outcome: one may want what this gives up, give up what
// this wants, or have a start for this to go on from.
func (r *run) concernsOthers() bool {
	removes := slices.ContainsFunc(r.Changes, func(c write.Change) bool { return c.Removal != nil })
	conflicts := slices.ContainsFunc(r.Problems, func(p v1.Problem) bool { return p.Reason == v1.ReasonConflict })
	return removes || conflicts || len(r.Strays)+len(r.policy.Spec.Replaces) > 0
}

// triggers returns those that the policy still has, the oldest first.
func (r *run) triggers() []loop.Evaluated {
	all := slices.SortedFunc(maps.Values(r.Triggers), func(a, b loop.Evaluated) int { return decide.Older(&a.Trigger.Trigger, &b.Trigger.Trigger) })
	return slices.DeleteFunc(all, func(t loop.Evaluated) bool {
		return t.Standing == decide.Unmatched && t.Found.Standing != decide.Unmatched
	})
}

// idle counts the triggers that match, and are not taken up.
func (r *run) idle() int {
	return len(slices.DeleteFunc(r.triggers(), func(t loop.Evaluated) bool { return t.Standing != decide.NotTakenUp || t.Counts() }))
}

// problemOf returns what status would say of a trigger's evaluation, or nil.
func (r *run) problemOf(t loop.Evaluated) *health.Problem {
	if !t.Counts() || r.skips(t.Problem()) {
		return nil
	}
	return t.Problem()
}

func (r *run) skips(problem *health.Problem) bool {
	return problem != nil && problem.LacksKind && r.revision.Spec.OnKindMissing == v1.KindMissingSkip
}
