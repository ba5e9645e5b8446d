// Package fleet runs the members of one shard. For each MemberCluster it keeps a connection and a work loop, hands the
// loop that member's PolicyAssignments, and stores what both report.
package fleet

import (
	"context"
	"errors"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/exception"
	"github.com/fleetgen/fleetgen/internal/controller/pinned"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/controller/shard"
	"github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// Cache indexes.
const (
	bySecret    = "secret"
	byClusterID = "clusterID"
	byMember    = "member"
)

// Fleet is the controller for members. Its key is a member's name, so that all that concerns one member happens in turn.
type Fleet struct {
	Client      client.Client
	Live        client.Reader
	Hub         *member.Hub
	Trust       *access.Trust
	Credentials clusters.Credentials
	Revisions   *revision.Store
	Pins        *pinned.Store
	Exceptions  *exception.Controller
	Notices     *notice.Recorder
	Shard       shard.Shard
	Heart       *shard.Heart
	Now         func() time.Time

	// ctx is the lifetime of all members.
	ctx      context.Context
	queue    workqueue.TypedRateLimitingInterface[string]
	statuses workqueue.TypedRateLimitingInterface[*assignment]
	// held has the *assignment for the UID of each PolicyAssignment of this process's members.
	held sync.Map

	// working is held for reading by each Reconcile, so that stopping can wait for them.
	working sync.RWMutex
	mu      sync.Mutex
	runners map[string]*runner
}

// Register adds the controller to a manager.
func (f *Fleet) Register(ctx context.Context, m ctrl.Manager) error {
	var stop context.CancelFunc
	f.ctx, stop = context.WithCancel(context.WithoutCancel(ctx))
	f.runners = map[string]*runner{}
	f.statuses = workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[*assignment](100*time.Millisecond, 10*time.Second))
	index := m.GetFieldIndexer()
	b := builder.TypedControllerManagedBy[string](m).Named("member").
		WithOptions(controller.TypedOptions[string]{
			MaxConcurrentReconciles: 8, RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[string](20*time.Millisecond, 10*time.Second),
		}).
		WatchesRawSource(source.TypedFunc[string](func(_ context.Context, queue workqueue.TypedRateLimitingInterface[string]) error {
			f.queue = queue
			f.Exceptions.OnChange(func() {
				for _, name := range f.names(f.ctx) {
					queue.Add(name)
				}
			})
			return nil
		})).
		Watches(&v1.MemberCluster{}, handler.TypedEnqueueRequestsFromMapFunc(func(ctx context.Context, o client.Object) []string {
			f.Exceptions.Barrier()
			return append(f.names(ctx, client.MatchingFields{byClusterID: o.(*v1.MemberCluster).Status.ClusterID}), o.GetName())
		})).
		Watches(&corev1.Secret{}, handler.TypedEnqueueRequestsFromMapFunc(func(ctx context.Context, o client.Object) []string {
			if key := o.GetLabels()[v1.LabelPolicyKey]; key != "" {
				return f.membersOfPolicy(ctx, key)
			}
			return f.names(ctx, client.MatchingFields{bySecret: client.ObjectKeyFromObject(o).String()})
		})).
		Watches(&v1.PolicyAssignment{}, handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, o client.Object) []string {
			f.Exceptions.Barrier()
			return []string{o.(*v1.PolicyAssignment).Spec.Member}
		}), builder.WithPredicates(predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, replaced))).
		Watches(&v1.PolicyAssignment{}, handler.TypedFuncs[client.Object, string]{UpdateFunc: f.onStatus})
	return errors.Join(
		index.IndexField(ctx, &v1.MemberCluster{}, bySecret, func(o client.Object) []string {
			return []string{SecretOf(o.(*v1.MemberCluster), f.Trust.HubNamespace).String()}
		}),
		index.IndexField(ctx, &v1.MemberCluster{}, byClusterID, func(o client.Object) []string {
			if id := o.(*v1.MemberCluster).Status.ClusterID; id != "" {
				return []string{id}
			}
			return nil
		}),
		index.IndexField(ctx, &v1.PolicyAssignment{}, byMember, func(o client.Object) []string {
			return []string{o.(*v1.PolicyAssignment).Spec.Member}
		}),
		b.Complete(f),
		m.Add(manager.RunnableFunc(func(ctx context.Context) error { return f.run(ctx, stop) })),
	)
}

// replaced admits what a relist shows as an update, though the object was deleted and made anew.
var replaced = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool { return e.ObjectOld.GetUID() != e.ObjectNew.GetUID() }}

// onStatus lets the holder of an assignment see what others write in its status.
func (f *Fleet) onStatus(_ context.Context, e event.UpdateEvent, _ workqueue.TypedRateLimitingInterface[string]) {
	if a, held := f.held.Load(e.ObjectNew.GetUID()); held {
		a.(*assignment).saw(e.ObjectNew.(*v1.PolicyAssignment).Status)
	}
}

func (f *Fleet) names(ctx context.Context, filter ...client.ListOption) (names []string) {
	var members v1.MemberClusterList
	if err := f.Client.List(ctx, &members, append(filter, client.UnsafeDisableDeepCopy)...); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot list members")
	}
	for i := range members.Items {
		names = append(names, members.Items[i].Name)
	}
	return names
}

func (f *Fleet) membersOfPolicy(ctx context.Context, key string) (names []string) {
	var assignments v1.PolicyAssignmentList
	if err := f.Client.List(ctx, &assignments, client.MatchingLabels{v1.LabelPolicyKey: key}, client.UnsafeDisableDeepCopy); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot list assignments")
	}
	for i := range assignments.Items {
		names = append(names, assignments.Items[i].Spec.Member)
	}
	return names
}

// Reconcile starts, updates or stops all that the shard runs for one member.
func (f *Fleet) Reconcile(ctx context.Context, name string) (ctrl.Result, error) {
	f.working.RLock()
	defer f.working.RUnlock()
	if ctx.Err() != nil {
		return ctrl.Result{}, nil
	}
	registered := &v1.MemberCluster{}
	if err := f.Client.Get(ctx, client.ObjectKey{Name: name}, registered); apierrors.IsNotFound(err) {
		registered = nil
	} else if err != nil {
		return ctrl.Result{}, err
	}
	wanted := registered != nil && registered.DeletionTimestamp == nil && f.Shard.Has(registered)

	f.mu.Lock()
	r := f.runners[name]
	f.mu.Unlock()
	current := r != nil && wanted && r.uid == registered.UID
	if r != nil && !current {
		r.release()
		f.setRunner(name, nil)
		r = nil
	}
	if !wanted {
		return ctrl.Result{}, nil
	}
	if r == nil {
		r = &runner{fleet: f, name: name, uid: registered.UID, assignments: map[types.UID]*assignment{}}
		f.setRunner(name, r)
	}
	return r.reconcile(ctx, registered)
}

func (f *Fleet) setRunner(name string, r *runner) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if r == nil {
		delete(f.runners, name)
	} else {
		f.runners[name] = r
	}
}

// statusWriters bounds the status writes in flight to the hub.
const statusWriters = 16

// run stores assignments' status until ctx ends. It then stops every member and stores what each had done by then.
func (f *Fleet) run(ctx context.Context, stop context.CancelFunc) error {
	defer stop()
	if err := metrics.Registry.Register(f); err != nil { // only now, so that a standby has no such series
		return err
	}
	ctrl.LoggerFrom(f.ctx).Info("Serving members", "shard", f.Shard.Index, "shards", f.Shard.Count)
	var writers sync.WaitGroup
	for range statusWriters {
		writers.Go(func() {
			for f.storeNext() {
			}
		})
	}
	<-ctx.Done()
	f.working.Lock()
	defer f.working.Unlock()
	for _, r := range f.runners {
		r.release()
	}
	defer time.AfterFunc(finalSaves, stop).Stop()
	f.statuses.ShutDown()
	writers.Wait()
	return nil
}

// finalSaves is how long a stopping hub spends on storing status.
const finalSaves = 5 * time.Second

func (f *Fleet) storeNext() bool {
	a, ended := f.statuses.Get()
	if ended {
		return false
	}
	defer f.statuses.Done(a)
	err, failures := a.Save(f.ctx), f.statuses.NumRequeues(a)
	if err == nil || !a.worthRetrying(failures) {
		f.statuses.Forget(a)
		return true
	}
	if failures == 3 { // not yet at the first, which may be a deletion that the cache will show
		ctrl.LoggerFrom(f.ctx).Error(err, "Cannot store status; retrying", "assignment", a.name)
	}
	f.statuses.AddRateLimited(a)
	return true
}
