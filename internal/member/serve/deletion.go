package serve

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Deletion is an object that left its origin, and whose deletion a rule names.
type Deletion struct {
	Origin   triggers.Origin
	Resource engine.Resource
	Key      downstream.Key
	UID      types.UID
	// Last is its final state. It is nil if the object went while its watch was broken.
	Last *unstructured.Unstructured
}

// ServeDeletion serves a DELETE rule.
func (w Worker) ServeDeletion(ctx context.Context, d Deletion) *health.Problem {
	if w.Plan.Removal != "" {
		return nil
	}
	exists, err := d.Origin.Exists(ctx, d.Key.Name, d.UID)
	if exists || err != nil {
		return health.Explain(err, false)
	}
	if d.Last == nil {
		w.Report.Event(corev1.EventTypeWarning, v1.ReasonDeletionMissed, d.Key,
			"it was deleted while its watch was broken, so its last state is not known and no DELETE rule has fired")
		return nil
	}
	e, err := w.Plan.View.Evaluate(ctx, access.Trigger{Resource: d.Resource, Object: d.Last, Deleted: true}, w.Source)
	w.Report.Exceptions(d.Key, e.ExceptionErrors, e.Sensitive)
	if err != nil {
		return health.Explain(err, e.Sensitive)
	}
	w.Cause = decide.TriggerChanged
	if problem := Worst(w.Write(ctx, &e, OneShotOrders(e.Objects))); problem != nil {
		return problem
	}
	problem := Incomplete(&e)
	if problem != nil && problem.ServedTheRest { // another try would bring back what someone has deleted
		return health.New(problem.Reason, health.OnEvent, problem.Message)
	}
	return problem
}

// OneShotOrders returns the orders for objects on which nobody has a claim.
func OneShotOrders(objects []engine.Desired) []Order {
	orders := make([]Order, len(objects))
	for i, desired := range objects {
		orders[i] = Order{Desired: desired}
	}
	return orders
}

// Incomplete returns a problem if a part of an evaluation failed or was skipped, or it waits for a source.
func Incomplete(e *access.Evaluation) *health.Problem {
	var waiting *health.Problem
	if e.WaitsFor != "" {
		waiting = health.Waiting(health.OnEvent, e.WaitsFor)
	}
	skipped := health.Explain(e.LacksKind, e.Sensitive)
	if skipped != nil {
		skipped.ServedTheRest = slices.ContainsFunc(e.Objects, func(desired engine.Desired) bool { return e.ExemptionOf(desired) == "" })
	}
	return health.Worst(skipped, health.Explain(e.Failed, e.Sensitive), waiting) // Failed may be that very skip
}
