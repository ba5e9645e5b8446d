package policy

import (
	"context"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

const (
	gatherPerAssignment = 250 * time.Microsecond
	longestGather       = 2 * time.Second
)

// assignmentNews queues the policy of each assignment that changes. A look at a policy goes over all of its members, and a
// busy fleet has news without pause. So the more assignments the hub has, the longer their news is gathered.
// The news that an assignment has stopped being Ready, or asks for deletions, waits only for the shortest time.
type assignmentNews struct{ assignments atomic.Int64 }

func gatherTime(assignments int64) time.Duration {
	return min(max(time.Duration(assignments)*gatherPerAssignment, coalesce), longestGather)
}

func (n *assignmentNews) handler() handler.TypedEventHandler[client.Object, v1.PolicyReference] {
	note := func(assignment client.Object, added int64, q queue) {
		q.AddAfter(assignment.(*v1.PolicyAssignment).Spec.Policy, gatherTime(n.assignments.Add(added)))
	}
	return handler.TypedFuncs[client.Object, v1.PolicyReference]{
		CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { note(e.Object, 1, q) },
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) {
			before, now := e.ObjectOld.(*v1.PolicyAssignment), e.ObjectNew.(*v1.PolicyAssignment)
			if saysReady(before) && !saysReady(now) || before.Status.Held == nil && now.Status.Held != nil {
				q.AddAfter(now.Spec.Policy, coalesce)
			}
			note(now, 0, q)
		},
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { note(e.Object, -1, q) },
	}
}

func saysReady(a *v1.PolicyAssignment) bool {
	return meta.IsStatusConditionTrue(a.Status.Conditions, v1.ConditionReady)
}
