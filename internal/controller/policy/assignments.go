package policy

import (
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// writeAssignment begins the name of each write that creates or changes an assignment.
const writeAssignment = "write PolicyAssignment "

// assign writes the assignments that differ from the plan, and notes in each slot a write that failed. New ones are made
// only if mayCreate.
func (c *Controller) assign(m *memory, p *plan, mayCreate bool) {
	var slots []*slot
	var writes []write
	for _, s := range p.slots {
		if s.upToDate() || s.current == nil && !mayCreate {
			continue
		}
		current, wanted := s.current, s.wanted
		content, _ := json.Marshal(wanted) // API types always encode.
		send := func(ctx context.Context) error { return c.put(ctx, current, wanted) }
		slots, writes = append(slots, s), append(writes, write{writeAssignment + assignmentName(wanted.Policy, wanted.Member), string(content), send})
	}
	for i, outcome := range m.writes.doAll(writes) {
		slots[i].unwritten = failure(outcome)
	}
}

// put sets no owner reference, since a foreground deletion would then remove an assignment before it had
// done its work.
func (c *Controller) put(ctx context.Context, current *v1.PolicyAssignment, wanted v1.PolicyAssignmentSpec) error {
	if current == nil {
		return client.IgnoreAlreadyExists(c.Client.Create(ctx, &v1.PolicyAssignment{Spec: wanted, ObjectMeta: metav1.ObjectMeta{
			Name: assignmentName(wanted.Policy, wanted.Member),
			Labels: map[string]string{
				v1.LabelPolicyKey: revision.PolicyKey(wanted.Policy),
				v1.LabelPolicy:    downstream.LabelValue(wanted.Policy.Name),
				v1.LabelCluster:   downstream.LabelValue(wanted.Member),
			},
		}}))
	}
	next := current.DeepCopy()
	next.Spec = wanted
	patch := client.MergeFrom(current)
	if !sameBudget(current.Spec.Budget, wanted.Budget) { // It answers that very report, and must lose no permit of a person's.
		patch = client.MergeFromWithOptions(current, client.MergeFromWithOptimisticLock{})
	}
	return status.IgnoreStale(c.Client.Patch(ctx, next, patch))
}

func assignmentName(policy v1.PolicyReference, member string) string {
	return digest.Suffixed(policy.Name+"."+member, 120, policy.String(), member)
}

// unassign deletes assignments, and returns the outcomes.
func (c *Controller) unassign(m *memory, obsolete []*v1.PolicyAssignment) []error {
	var writes []write
	for _, a := range obsolete {
		writes = append(writes, write{"delete PolicyAssignment " + a.Name, string(a.UID), func(ctx context.Context) error {
			err := c.Client.Delete(ctx, a.DeepCopy(), client.Preconditions{UID: &a.UID, ResourceVersion: &a.ResourceVersion})
			if err == nil {
				c.tellOfLeftovers(a)
			}
			return status.IgnoreStale(err)
		}})
	}
	return m.writes.doAll(writes)
}

// stored asks the API server for a policy's assignments, which the cache may not all have yet. Their CRD may be gone.
func (c *Controller) stored(ctx context.Context, reference v1.PolicyReference) ([]v1.PolicyAssignment, error) {
	var list v1.PolicyAssignmentList
	err := c.Live.List(ctx, &list, client.MatchingLabels{v1.LabelPolicyKey: revision.PolicyKey(reference)})
	if meta.IsNoMatchError(err) {
		return nil, nil
	}
	return list.Items, client.IgnoreNotFound(err)
}
