package inspect

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/plan"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// run is one policy in one member.
type run struct {
	policy     *v1.GeneratingPolicy
	assignment v1.PolicyAssignment
	// revision is nil until it is loaded, unless it is another than the assignment names.
	revision *access.Revision
	// asked is true if the command is about this policy. Others count only where they have a say in its objects.
	asked bool
	// Plan is nil if the fault has kept it from being made.
	*plan.Plan
	suspended bool
	// fault is what hides some of its triggers or objects. skipped is such a problem that the policy allows.
	fault, skipped *health.Problem

	// The pass sets the rest.
	listings listings
	kinds    []outputs.Kind
	live     *access.Live
	inquiry  *access.Inquiry
	brake    *strays.Brake
	record   ledger.Record
	// triggers have the oldest first. The findings follow their order, and end with those that no trigger wants.
	triggers []*trigger
	findings []*finding
	others   decide.Others
}

func (r *run) name() string { return words.PolicyName(r.assignment.Spec.Policy) }

// trigger is what a policy makes of one.
type trigger struct {
	access.Assessment
	object access.Trigger
	party  *decide.Trigger
	// problem is that of its evaluation, and overruled that of a wish which an older trigger's has won over.
	problem, overruled *health.Problem
	// hasObject is true if it is NotTakenUp, and the policy turns out to own an object that it wants or that names it.
	hasObject bool
	// findings are those of the objects that it wants, or that name it in their marks.
	findings []*finding
}

// fails reports whether it may want more than its Objects, for another reason than a missing source.
func (t *trigger) fails() bool {
	return t.Standing == decide.Failing || t.Standing == decide.Wanting && t.Failed != nil
}

// evaluate lists the kinds that the policy has written and, unless it is leaving, assesses all its triggers.
func (r *run) evaluate(ctx context.Context) error {
	status, spec := &r.assignment.Status, &r.assignment.Spec
	r.record, r.live, r.inquiry = ledger.Decode(status.Ledger.Triggers), r.View.Live(), r.View.Inquire()
	r.brake = strays.NewBrake(health.Reporter{}, r.Reference, status, spec.Budget, spec.Removal)
	for _, kind := range outputs.KindsIn(status) {
		if err := r.list(ctx, kind).err; err != nil {
			return err
		}
	}
	if r.Leaving != "" {
		return nil
	}
	objects, err := r.listTriggers(ctx)
	producers := r.producers(ctx)
	for _, object := range objects {
		r.triggers = append(r.triggers, r.assess(ctx, object, r.recall(object, producers)))
	}
	return err
}

// listTriggers returns all objects that may be triggers, the oldest first, and what keeps others from being seen.
func (r *run) listTriggers(ctx context.Context) (found []access.Trigger, err error) {
	if r.Spec.OncePerCluster {
		return []access.Trigger{{}}, nil
	}
	kinds := r.View.Triggers().Kinds(ctx)
	for _, resource := range kinds.Resources {
		for _, scope := range r.View.Triggers().Scopes(resource) {
			options := metav1.ListOptions{LabelSelector: scope.Selector}
			objects, err := request.List(ctx, r.View.Triggers().Cluster.Dynamic(scope.User), scope.Resource, scope.Namespace, options)
			if err != nil {
				return nil, err
			}
			for _, object := range objects {
				found = append(found, access.Trigger{Resource: resource, Object: object})
			}
		}
	}
	slices.SortFunc(found, access.Older)
	return found, errors.Join(kinds.Problems...)
}

// producers returns the triggers that the policy's objects name, each with the time at which the latest of those was made.
func (r *run) producers(ctx context.Context) map[downstream.Key]int64 {
	producers := map[downstream.Key]int64{}
	for _, kind := range r.kinds {
		for _, s := range r.list(ctx, kind).marked {
			if key := s.marks.Trigger.Key(); r.owns(s) && (!kind.Patched || r.View.Synchronized()) {
				producers[key] = max(producers[key], s.object.GetCreationTimestamp().Unix())
			}
		}
	}
	return producers
}

// recall reads the ledger for a trigger.
func (r *run) recall(object access.Trigger, producers map[downstream.Key]int64) ledger.State {
	candidate := triggers.Candidate{UID: r.View.Member.ID()}
	if object.Object != nil {
		candidate = triggers.Candidate{Key: object.Key(), Resource: object.Resource, UID: object.Object.GetUID(), Times: edits.TimesOf(object.Object)}
	}
	stored, seen := &r.assignment.Status.Ledger, candidate.InLedger(r.View)
	past := ledger.Recall(stored, r.record[ledger.IDOf(seen.UID)], seen, r.Spec.Evaluation)
	switch made, produced := producers[object.Key()]; {
	case produced && r.View.Synchronized():
		return ledger.Unserved
	case produced:
		past = past.WithObject(seen, made, stored.Start.Unix())
	}
	return past.State(r.View.Synchronized())
}

func (r *run) assess(ctx context.Context, object access.Trigger, state ledger.State) *trigger {
	ours := func(ctx context.Context, desired engine.Desired) (*unstructured.Unstructured, error) {
		listed := r.list(ctx, kindOf(desired))
		return listed.objects[downstream.NameOf(desired.Object)], listed.err
	}
	found, err := r.View.Assess(ctx, object, access.Past{State: state, Ours: ours}, r.live)
	// The hub would ask again, and might then find the trigger to have downstreams.
	if found.Standing == decide.NotTakenUp && request.Cause(err) != nil {
		found.Standing = decide.Failing
	}
	t := &trigger{Assessment: found, object: object, party: object.WithStanding(found.Standing)}
	switch t.Standing {
	case decide.Failing:
		t.problem = health.Explain(err, t.Sensitive)
	case decide.Wanting:
		t.problem = health.Incomplete(&t.Evaluation)
	}
	return t
}

func kindOf(desired engine.Desired) outputs.Kind {
	return outputs.KindOf(desired.Resource.GroupVersionResource, downstream.KeyOf(desired))
}
