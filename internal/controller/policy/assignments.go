package policy

import (
	"context"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// carryOut writes the difference between the assignments and the plan. They have no owner references, since a
// foreground deletion would then remove them before they had done their work.
func (c *Controller) carryOut(ctx context.Context, p *plan) error {
	var group errgroup.Group
	group.SetLimit(16)
	for _, a := range p.obsolete {
		group.Go(func() error {
			return status.IgnoreStale(c.Client.Delete(ctx, a.DeepCopy(), client.Preconditions{UID: &a.UID, ResourceVersion: &a.ResourceVersion}))
		})
	}
	for _, s := range p.slots {
		switch {
		case s.current == nil:
			group.Go(func() error { return client.IgnoreAlreadyExists(c.Client.Create(ctx, newAssignment(s.wanted))) })
		case !s.upToDate():
			next := s.current.DeepCopy()
			next.Spec = s.wanted
			group.Go(func() error { return status.IgnoreStale(c.Client.Patch(ctx, next, client.MergeFrom(s.current))) })
		}
	}
	return group.Wait()
}

func newAssignment(spec v1.PolicyAssignmentSpec) *v1.PolicyAssignment {
	return &v1.PolicyAssignment{Spec: spec, ObjectMeta: metav1.ObjectMeta{
		Name: digest.Suffixed(spec.Policy.Name+"."+spec.Member, 120, spec.Policy.String(), spec.Member),
		Labels: map[string]string{
			v1.LabelPolicyKey: revision.PolicyKey(spec.Policy),
			v1.LabelPolicy:    downstream.LabelValue(spec.Policy.Name),
			v1.LabelCluster:   downstream.LabelValue(spec.Member),
		},
	}}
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

// finish lets a deleted policy go once it has left every member.
func (c *Controller) finish(ctx context.Context, reference v1.PolicyReference, policy *unstructured.Unstructured) error {
	if left, err := c.stored(ctx, reference); err != nil || len(left) > 0 {
		return err
	}
	return c.editFinalizers(ctx, policy, controllerutil.RemoveFinalizer)
}

// abandon removes all that the hub holds of a policy, and nothing in any member. The policy is nil if it is gone.
func (c *Controller) abandon(ctx context.Context, reference v1.PolicyReference, policy *unstructured.Unstructured) error {
	c.tally.set(reference, nil)
	left, err := c.stored(ctx, reference)
	if err != nil {
		return err
	}
	var p plan
	for i := range left {
		p.obsolete = append(p.obsolete, &left[i])
	}
	if err := c.carryOut(ctx, &p); err != nil {
		return err
	}
	if err := c.Revisions.Collect(ctx, reference, nil); err != nil || policy == nil {
		return err
	}
	return c.editFinalizers(ctx, policy, controllerutil.RemoveFinalizer)
}

func (c *Controller) editFinalizers(ctx context.Context, policy *unstructured.Unstructured, edit func(client.Object, string) bool) error {
	next := policy.DeepCopy()
	if !edit(next, v1.Finalizer) {
		return nil
	}
	return status.IgnoreStale(c.Client.Patch(ctx, next, client.MergeFromWithOptions(policy, client.MergeFromWithOptimisticLock{})))
}
