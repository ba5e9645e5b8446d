package fleet

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

const (
	// A status is gathered for gatherTime before it is stored, and stored at most once per saveSeparation.
	gatherTime     = 50 * time.Millisecond
	saveSeparation = 500 * time.Millisecond
	saveTimeout    = 30 * time.Second
)

// assignment joins a PolicyAssignment to the work that it stands for. It is that work's member.Host.
type assignment struct {
	fleet   *Fleet
	name    string
	uid     types.UID
	policy  *corev1.ObjectReference
	deleted atomic.Bool
	savedAt atomic.Int64

	// saving keeps writes in order, and guards stored. It is taken before mu.
	saving sync.Mutex
	stored v1.PolicyAssignmentStatus

	mu sync.Mutex
	// work is nil while the member has no usable connection. latest is then its last status.
	work   *member.Assignment
	latest v1.PolicyAssignmentStatus
}

func (f *Fleet) newAssignment(stored *v1.PolicyAssignment) *assignment {
	return &assignment{
		fleet: f, name: stored.Name, uid: stored.UID, policy: notice.OnPolicy(stored.Spec.Policy, stored.Spec.PolicyUID),
		stored: stored.Status, latest: stored.Status,
	}
}

func (a *assignment) run(loop *member.Loop, registered *v1.MemberCluster, stored *v1.PolicyAssignment, config member.Config) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.work != nil {
		a.work.Configure(config)
		return
	}
	if id := registered.Status.ClusterID; a.latest.ClusterID != id {
		start := stored.Spec.Start
		if a.latest.ClusterID != "" && start.Before(&registered.Status.RegisteredAt) { // another cluster is a new member
			start = registered.Status.RegisteredAt
		}
		a.latest = v1.PolicyAssignmentStatus{ClusterID: id, Ledger: v1.Ledger{Start: loop.Start(start.Time)}}
	}
	a.work = loop.Assign(stored.Spec.Policy, a.latest, config, a)
}

// lacks stops the work, whose revision cannot be had. One that is not in the cache may be about to arrive.
func (a *assignment) lacks(stored *v1.PolicyAssignment, err error) error {
	if apierrors.IsNotFound(err) && a.fleet.queue.NumRequeues(stored.Spec.Member) < 6 {
		return err
	}
	a.stop()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.latest = *a.latest.DeepCopy()
	a.latest.ObservedGeneration, a.latest.Problems = stored.Generation, nil
	status.Set(&a.latest.Conditions, stored, v1.ConditionReady, false, v1.ReasonInvalid, err.Error())
	a.Changed()
	return err
}

func (a *assignment) stop() {
	a.mu.Lock()
	work := a.work
	a.mu.Unlock()
	if work == nil {
		return
	}
	work.Stop()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.latest, _ = work.Status()
	a.work = nil
	a.fleet.statuses.Add(a)
}

// atWork is false for an assignment that may be nobody's any more, whose last status is not worth retrying for ever.
func (a *assignment) atWork() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.work != nil
}

func (a *assignment) Changed() {
	a.fleet.statuses.AddAfter(a, max(gatherTime, saveSeparation-time.Since(time.Unix(0, a.savedAt.Load()))))
}

func (a *assignment) Save(ctx context.Context) error {
	a.saving.Lock()
	defer a.saving.Unlock()
	a.mu.Lock()
	again := false
	if a.work != nil {
		a.latest, again = a.work.Status()
	}
	latest := a.latest
	a.mu.Unlock()
	if again {
		a.fleet.statuses.AddAfter(a, saveSeparation)
	}
	if a.deleted.Load() {
		return context.Canceled
	}
	if equality.Semantic.DeepEqual(latest, a.stored) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	a.savedAt.Store(time.Now().UnixNano())
	err := status.Write(ctx, a.fleet.Client, v1.GroupVersion.WithKind("PolicyAssignment"), &metav1.ObjectMeta{Name: a.name, UID: a.uid}, latest)
	if a.stored = latest; err != nil {
		a.stored = v1.PolicyAssignmentStatus{} // it may have been stored all the same
	}
	return request.Failed("patch", v1.GroupVersion.WithResource("policyassignments/status"), types.NamespacedName{Name: a.name}, err)
}

func (a *assignment) Event(eventType, reason, message string) {
	a.fleet.Notices.Record(a.policy, eventType, reason, message)
}

func (a *assignment) ExceptionFailed(name, message string) { a.fleet.Exceptions.Failed(name, message) }
