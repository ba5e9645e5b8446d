// Package policy is the hub's controller for policies. It compiles a policy, selects members, rolls revisions out as
// PolicyAssignments, and sums their status up. It never talks to a member.
package policy

import (
	"context"
	"errors"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
)

const (
	byPolicy = "policy"
	// coalesce is how long news from members is gathered before a policy is looked at.
	coalesce = 100 * time.Millisecond
)

// Kinds are the kinds of policy, in both groups. All have the layout of v1.GeneratingPolicy.
var Kinds = []schema.GroupVersionKind{
	{Group: v1.Group, Version: "v1", Kind: v1.KindGeneratingPolicy},
	{Group: v1.Group, Version: "v1", Kind: v1.KindNamespacedGeneratingPolicy},
	{Group: v1.KyvernoGroup, Version: "v1", Kind: v1.KindGeneratingPolicy},
	{Group: v1.KyvernoGroup, Version: "v1", Kind: v1.KindNamespacedGeneratingPolicy},
}

// ReferenceTo names a policy of any of the Kinds.
func ReferenceTo(policy client.Object) v1.PolicyReference {
	kind := policy.GetObjectKind().GroupVersionKind()
	return v1.PolicyReference{Group: kind.Group, Kind: kind.Kind, Namespace: policy.GetNamespace(), Name: policy.GetName()}
}

// Controller reconciles policies.
type Controller struct {
	Client    client.Client
	Live      client.Reader
	Revisions *revision.Store
	Notices   *notice.Recorder
	Now       func() time.Time

	// ctx is the lifetime of writes, which may outlast the pass that began them.
	ctx   context.Context
	kinds map[schema.GroupKind]*optional.Kind
	tally tally
	// memories holds a *memory for each v1.PolicyReference.
	memories sync.Map
	// deletions says, by UID, whether a policy's deletion orphans. predecessors holds starts by v1.PolicyReference.
	deletions, predecessors *cache.Expiring
}

type queue = workqueue.TypedRateLimitingInterface[v1.PolicyReference]

// Register adds the controller to a manager.
func (c *Controller) Register(ctx context.Context, manager ctrl.Manager) error {
	c.ctx, c.deletions, c.predecessors = ctx, cache.NewExpiring(), cache.NewExpiring()
	err := manager.GetFieldIndexer().IndexField(ctx, &v1.PolicyAssignment{}, byPolicy, func(o client.Object) []string {
		return []string{o.(*v1.PolicyAssignment).Spec.Policy.String()}
	})
	if err != nil {
		return err
	}
	b := builder.TypedControllerManagedBy[v1.PolicyReference](manager).Named("policy").
		WithOptions(controller.TypedOptions[v1.PolicyReference]{MaxConcurrentReconciles: 4}).
		Watches(&v1.PolicyAssignment{}, later(func(_ context.Context, o client.Object) []v1.PolicyReference {
			return []v1.PolicyReference{o.(*v1.PolicyAssignment).Spec.Policy}
		})).
		Watches(&appsv1.ControllerRevision{}, later(func(_ context.Context, o client.Object) []v1.PolicyReference {
			reference, _ := revision.PolicyOf(o) // the zero reference is passed over
			return []v1.PolicyReference{reference}
		})).
		Watches(&v1.MemberCluster{}, later(c.allPolicies))
	c.kinds = map[schema.GroupKind]*optional.Kind{}
	for _, gvk := range Kinds {
		kind, err := optional.Follow(manager, gvk)
		if err != nil {
			return err
		}
		c.kinds[gvk.GroupKind()] = kind
		b.WatchesRawSource(optional.Source(kind, func(o client.Object) []v1.PolicyReference {
			c.noteDeletion(o)
			return []v1.PolicyReference{ReferenceTo(o)}
		}))
	}
	return errors.Join(b.Complete(c), manager.Add(&c.tally))
}

func later(policies func(context.Context, client.Object) []v1.PolicyReference) handler.TypedEventHandler[client.Object, v1.PolicyReference] {
	add := func(ctx context.Context, object client.Object, q queue) {
		for _, policy := range policies(ctx, object) {
			q.AddAfter(policy, coalesce)
		}
	}
	return handler.TypedFuncs[client.Object, v1.PolicyReference]{
		CreateFunc: func(ctx context.Context, e event.CreateEvent, q queue) { add(ctx, e.Object, q) },
		UpdateFunc: func(ctx context.Context, e event.UpdateEvent, q queue) {
			if e.ObjectOld.GetAnnotations()[v1.AnnotationPolicy] != e.ObjectNew.GetAnnotations()[v1.AnnotationPolicy] {
				add(ctx, e.ObjectOld, q) // an altered revision no longer names its policy
			}
			add(ctx, e.ObjectNew, q)
		},
		DeleteFunc: func(ctx context.Context, e event.DeleteEvent, q queue) { add(ctx, e.Object, q) },
	}
}

func (c *Controller) allPolicies(ctx context.Context, _ client.Object) (all []v1.PolicyReference) {
	for _, kind := range c.kinds {
		policies, _ := kind.List(ctx) // a kind that cannot be listed yet queues its policies once it can
		for i := range policies {
			all = append(all, ReferenceTo(&policies[i]))
		}
	}
	return all
}
