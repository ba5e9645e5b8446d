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
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/source"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/deletion"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/pinned"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
)

const (
	byPolicy = "policy"
	// coalesce is how long news is gathered before a policy is looked at.
	coalesce = 100 * time.Millisecond
)

// Kinds are the kinds of policy, in both groups. All have the layout of v1.GeneratingPolicy.
var Kinds = []schema.GroupVersionKind{
	{Group: v1.Group, Version: "v1", Kind: v1.KindGeneratingPolicy},
	{Group: v1.Group, Version: "v1", Kind: v1.KindNamespacedGeneratingPolicy},
	{Group: v1.KyvernoGroup, Version: "v1", Kind: v1.KindGeneratingPolicy},
	{Group: v1.KyvernoGroup, Version: "v1", Kind: v1.KindNamespacedGeneratingPolicy},
}

// Follow returns the Kinds as a manager's cache has them.
func Follow(manager ctrl.Manager) (map[schema.GroupKind]*optional.Kind, error) {
	followed := map[schema.GroupKind]*optional.Kind{}
	for _, gvk := range Kinds {
		kind, err := optional.Follow(manager, gvk)
		if err != nil {
			return nil, err
		}
		followed[gvk.GroupKind()] = kind
	}
	return followed, nil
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
	Pins      *pinned.Store
	Records   *deletion.Records
	// Hub watches the sources that are staged.
	Hub     *member.Hub
	Kinds   map[schema.GroupKind]*optional.Kind
	Prune   decide.PruneDefaults
	Notices *notice.Recorder
	Now     func() time.Time
	// Exceptions may be nil.
	Exceptions Exceptions

	// ctx is the lifetime of writes, which may outlast the pass that began them.
	ctx context.Context
	// queue is set before the first pass.
	queue queue
	tally tally
	// memories holds a *memory for each v1.PolicyReference.
	memories sync.Map
}

type queue = workqueue.TypedRateLimitingInterface[v1.PolicyReference]

// Register adds the controller to a manager.
func (c *Controller) Register(ctx context.Context, manager ctrl.Manager) error {
	c.ctx = ctx
	err := manager.GetFieldIndexer().IndexField(ctx, &v1.PolicyAssignment{}, byPolicy, func(o client.Object) []string {
		return []string{o.(*v1.PolicyAssignment).Spec.Policy.String()}
	})
	if err != nil {
		return err
	}
	b := builder.TypedControllerManagedBy[v1.PolicyReference](manager).Named("policy").
		WithOptions(controller.TypedOptions[v1.PolicyReference]{MaxConcurrentReconciles: 4}).
		Watches(&v1.PolicyAssignment{}, (&assignmentNews{}).handler()).
		Watches(&appsv1.ControllerRevision{}, later(func(_ context.Context, o client.Object) []v1.PolicyReference {
			reference, _ := revision.PolicyOf(o) // the zero reference is passed over
			return []v1.PolicyReference{reference}
		})).
		Watches(&corev1.Secret{}, later(c.policyOfSecret)).
		Watches(&v1.MemberCluster{}, later(c.allPolicies)).
		WatchesRawSource(deletion.Source(c.Records, func(policy v1.PolicyReference) []v1.PolicyReference { return []v1.PolicyReference{policy} })).
		WatchesRawSource(source.TypedFunc[v1.PolicyReference](func(_ context.Context, q queue) error {
			c.queue = q
			return nil
		}))
	for _, kind := range c.Kinds {
		b.WatchesRawSource(optional.Source(kind, func(o client.Object) []v1.PolicyReference {
			c.Records.Note(o)
			if IsEdited(o) {
				return append(c.policiesThat(ctx, replacesAny), ReferenceTo(o)) // A cycle may have come or gone.
			}
			return []v1.PolicyReference{ReferenceTo(o)}
		}))
	}
	c.watchInputs(b)
	return errors.Join(b.Complete(c), manager.Add(&c.tally))
}

// IsEdited reports whether an event may be of more than a policy's status.
func IsEdited(policy client.Object) bool {
	observed, _, _ := unstructured.NestedInt64(policy.(*unstructured.Unstructured).Object, "status", "observedGeneration")
	return observed != policy.GetGeneration() || policy.GetDeletionTimestamp() != nil
}

// policyOfSecret finds whose record or staged sources a Secret holds, if any.
func (c *Controller) policyOfSecret(_ context.Context, secret client.Object) (found []v1.PolicyReference) {
	if reference, err := revision.PolicyOf(secret); err == nil {
		return []v1.PolicyReference{reference}
	}
	key := secret.GetLabels()[v1.LabelPolicyKey]
	if key == "" {
		return nil
	}
	for reference := range c.memories.Range {
		if revision.PolicyKey(reference.(v1.PolicyReference)) == key {
			found = append(found, reference.(v1.PolicyReference))
		}
	}
	return found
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

func (c *Controller) allPolicies(ctx context.Context, _ client.Object) []v1.PolicyReference {
	return c.policiesThat(ctx, anyPolicy)
}

func anyPolicy(*unstructured.Unstructured) bool { return true }

func (c *Controller) policiesThat(ctx context.Context, test func(*unstructured.Unstructured) bool) (found []v1.PolicyReference) {
	for _, kind := range c.Kinds {
		policies, _ := kind.List(ctx) // A kind that cannot be listed yet queues its policies once it can.
		for i := range policies {
			if test(&policies[i]) {
				found = append(found, ReferenceTo(&policies[i]))
			}
		}
	}
	return found
}
