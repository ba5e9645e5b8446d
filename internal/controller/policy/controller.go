// Package policy is the hub's controller for policies. It compiles a policy, selects members, rolls revisions out as
// PolicyAssignments, and sums their status up. It never talks to a member.
package policy

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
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

	kinds map[schema.GroupKind]*optional.Kind
	tally tally
}

type queue = workqueue.TypedRateLimitingInterface[v1.PolicyReference]

// Register adds the controller to a manager.
func (c *Controller) Register(ctx context.Context, manager ctrl.Manager) error {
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
		b.WatchesRawSource(optional.Source(kind, func(o client.Object) []v1.PolicyReference { return []v1.PolicyReference{ReferenceTo(o)} }))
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
		UpdateFunc: func(ctx context.Context, e event.UpdateEvent, q queue) { add(ctx, e.ObjectNew, q) },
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

// Reconcile brings a policy's assignments, revisions and status in line with its spec.
func (c *Controller) Reconcile(ctx context.Context, reference v1.PolicyReference) (ctrl.Result, error) {
	kind := c.kinds[schema.GroupKind{Group: reference.Group, Kind: reference.Kind}]
	if kind == nil {
		return ctrl.Result{}, nil
	}
	key := client.ObjectKey{Namespace: reference.Namespace, Name: reference.Name}
	object, err := kind.Get(ctx, key)
	if err != nil {
		return ctrl.Result{}, err
	}
	if object == nil {
		if object, err = kind.GetLive(ctx, key); object != nil || err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, c.abandon(ctx, reference, nil)
	}
	if object.GetDeletionTimestamp() == nil {
		if !controllerutil.ContainsFinalizer(object, v1.Finalizer) {
			return ctrl.Result{}, c.editFinalizers(ctx, object, controllerutil.AddFinalizer)
		}
	} else if leaving, err := kind.Leaving(ctx); err != nil {
		return ctrl.Result{}, err
	} else if leaving || !controllerutil.ContainsFinalizer(object, v1.Finalizer) {
		return ctrl.Result{}, c.abandon(ctx, reference, object)
	}
	return c.reconcile(ctx, reference, object)
}

func (c *Controller) reconcile(ctx context.Context, reference v1.PolicyReference, object *unstructured.Unstructured) (ctrl.Result, error) {
	policy, err := optional.Decode[v1.GeneratingPolicy](object)
	if err != nil {
		return ctrl.Result{}, err
	}
	var members v1.MemberClusterList
	var assignments v1.PolicyAssignmentList
	if err := errors.Join(
		c.Client.List(ctx, &members, client.UnsafeDisableDeepCopy),
		c.Client.List(ctx, &assignments, client.UnsafeDisableDeepCopy, client.MatchingFields{byPolicy: reference.String()}),
	); err != nil {
		return ctrl.Result{}, err
	}
	slices.SortFunc(members.Items, func(a, b v1.MemberCluster) int { return cmp.Compare(a.Name, b.Name) })

	checked, invalid := Check(policy, func() (*access.Revision, error) { return c.Revisions.Compile(reference, &policy.Spec) })
	if invalid == nil && (policy.DeletionTimestamp == nil || len(assignments.Items) > 0) {
		if err := c.Revisions.Save(ctx, reference, checked.Revision, policy.Generation); err != nil {
			return ctrl.Result{}, c.reportFailure(reference, policy, err)
		}
	}
	plan := makePlan(policy, checked, members.Items, assignments.Items, c.Now())
	if err := c.carryOut(ctx, plan); err != nil {
		return ctrl.Result{}, c.reportFailure(reference, policy, err)
	}
	if policy.DeletionTimestamp != nil && len(plan.slots) == 0 {
		return ctrl.Result{}, c.finish(ctx, reference, object)
	}
	next := summarize(policy, plan, invalid)
	c.tally.set(reference, &next)
	if !equality.Semantic.DeepEqual(next, policy.Status) {
		if err := status.Write(ctx, c.Client, object.GroupVersionKind(), object, next); err != nil {
			return ctrl.Result{}, status.IgnoreStale(err)
		}
		c.announce(reference, policy, next)
	}
	return ctrl.Result{RequeueAfter: plan.wait}, c.Revisions.Collect(ctx, reference, plan.revisionsInUse())
}

func (c *Controller) reportFailure(reference v1.PolicyReference, policy *v1.GeneratingPolicy, err error) error {
	c.Notices.Record(notice.OnPolicy(reference, policy.UID), corev1.EventTypeWarning, v1.ReasonRequestFailed, "on the hub: "+err.Error())
	return err
}

// announce records an Event for what is new in a status.
func (c *Controller) announce(reference v1.PolicyReference, policy *v1.GeneratingPolicy, next v1.PolicyStatus) {
	on := notice.OnPolicy(reference, policy.UID)
	before, now := status.Current(policy.Status.Conditions, policy, v1.ConditionReady), status.Current(next.Conditions, policy, v1.ConditionReady)
	switch {
	case before.Reason == now.Reason:
	case slices.Contains([]string{v1.ReasonInvalid, v1.ReasonRolloutHalted, v1.ReasonMemberNotReady, v1.ReasonTriggersDisagree}, now.Reason):
		c.Notices.Record(on, corev1.EventTypeWarning, now.Reason, now.Message)
	case now.Reason == v1.ReasonEnforced || now.Reason == v1.ReasonSuspended:
		c.Notices.Record(on, corev1.EventTypeNormal, now.Reason, now.Message)
	}
	if old := policy.Status.Rollout; next.Rollout != nil && (old == nil || old.Wave != next.Rollout.Wave || policy.Status.Revision != next.Revision) {
		c.Notices.Record(on, corev1.EventTypeNormal, v1.ReasonWaveBegun, "revision "+next.Revision+" goes to wave "+next.Rollout.Wave)
	}
}
