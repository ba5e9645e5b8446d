package steer

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
)

// Answer stores a person's answer to a set of held deletions. It covers that set whatever has happened to the assignment
// since it was read, unless that has been made anew.
func Answer(ctx context.Context, hub client.Client, a *v1.PolicyAssignment, answer v1.PermitType, set *v1.HeldDeletions) error {
	if len(set.Filter) == 0 && !set.Leaving {
		return errors.New("the hub has yet to count these deletions since its upgrade; try again once it runs this version")
	}
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		var current v1.PolicyAssignment
		if err := hub.Get(ctx, client.ObjectKeyFromObject(a), &current); err != nil {
			return err
		}
		if current.UID != a.UID {
			return errors.New("the policy has started afresh in that member; look at `hub status` again")
		}
		next := current.DeepCopy()
		next.Spec.Budget = budget.WithPermit(current.Spec.Budget, answer, set)
		return hub.Patch(ctx, next, client.MergeFromWithOptions(&current, client.MergeFromWithOptimisticLock{}))
	})
}

// Orphan has a deleted policy release its objects, in every member.
func Orphan(ctx context.Context, hub client.Client, p *v1.GeneratingPolicy) error {
	const patch = `{"metadata": {"uid": %q}, "spec": {"evaluation": {"orphanDownstreamOnPolicyDelete": {"enabled": true}}}}`
	target := &metav1.PartialObjectMetadata{TypeMeta: p.TypeMeta, ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, Name: p.Name}}
	return client.IgnoreNotFound(hub.Patch(ctx, target, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, patch, p.UID))))
}
