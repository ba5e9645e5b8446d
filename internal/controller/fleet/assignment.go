package fleet

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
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
	// saveAttempts bounds the writes of one Save that may meet a conflict.
	saveAttempts = 4
	// restartSeparation keeps two shards that share a member from restarting each other's work all the time.
	restartSeparation = 5 * time.Second
)

// tenure is what an assignment is to this process. It only ever moves forward.
type tenure int

const (
	// held is for one whose member this process runs.
	held tenure = iota
	// released is for one whose member it has let go. What was done until then may remain to be stored.
	released
	deleted
)

// assignment joins a PolicyAssignment to the work that it stands for. It is that work's member.Host.
//
// In a hand-over, two processes write one status. So each write is conditional on the version last seen, and whoever
// meets another's status keeps its ledger and kinds. The holder then has the last word on the rest; a process that has
// released the assignment leaves the rest as it finds it.
type assignment struct {
	fleet   *Fleet
	name    string
	uid     types.UID
	member  string
	policy  *corev1.ObjectReference
	savedAt atomic.Int64

	// saving keeps writes in order, and guards stored. It is taken before mu. It is a channel of one element, since it is
	// held during requests, and fake time stands still while anyone waits for a mutex.
	saving chan struct{}
	stored storedStatus

	mu     sync.Mutex
	tenure tenure
	// work is nil while the member has no usable connection. latest is then its last status.
	work   *member.Assignment
	latest v1.PolicyAssignmentStatus
	// sent is the fingerprint of the last status that this process wrote, or tried to, or began with.
	sent string
	// inherited, if not nil, has records of another process that the work lacks until it is restarted.
	inherited *v1.PolicyAssignmentStatus
	restarted time.Time
}

// storedStatus is what the API server is known to have.
type storedStatus struct {
	version string
	status  v1.PolicyAssignmentStatus
	// foreign is true if the last word in it is another process's.
	foreign bool
	// unsure is true after a write that failed, and may have been stored all the same.
	unsure bool
}

func fingerprint(status v1.PolicyAssignmentStatus) string { return digest.Stable(20, asStored(status)) }

func (f *Fleet) newAssignment(stored *v1.PolicyAssignment) *assignment {
	a := &assignment{
		fleet: f, name: stored.Name, uid: stored.UID, member: stored.Spec.Member,
		policy: notice.OnPolicy(stored.Spec.Policy, stored.Spec.PolicyUID),
		stored: storedStatus{version: stored.ResourceVersion, status: stored.Status},
		latest: stored.Status, sent: fingerprint(stored.Status),
		saving: make(chan struct{}, 1),
	}
	f.held.Store(a.uid, a)
	return a
}

// run starts the work, or gives it its latest Config.
func (a *assignment) run(loop *member.Loop, registered *v1.MemberCluster, stored *v1.PolicyAssignment, config member.Config) {
	if a.restartDue() {
		a.stop()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.work != nil {
		a.work.Configure(config)
		return
	}
	replaced := a.latest.ClusterID != "" && a.latest.ClusterID != registered.Status.ClusterID
	a.latest = Resumed(a.latest, stored, registered, config.Revision, loop.Start)
	if a.inherited != nil {
		a.latest, a.inherited, a.restarted = withRecordsOf(a.latest, *a.inherited), nil, time.Now()
	}
	a.work = loop.Assign(stored.Spec.Policy, a.latest, config, a)
	if replaced { // the old cluster's Ready must not stand while the work waits for room, and so tells nothing
		a.Changed()
	}
}

// restartDue reports whether the work is to start again now, from what it has inherited. If only later, it sees to that.
func (a *assignment) restartDue() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.inherited == nil {
		return false
	}
	if wait := restartSeparation - time.Since(a.restarted); wait > 0 {
		a.fleet.queue.AddAfter(a.member, wait)
		return false
	}
	return true
}

// lacks stops the work, whose revision or staged sources cannot be had. One that is not in the cache may be about to arrive.
func (a *assignment) lacks(stored *v1.PolicyAssignment, err error) error {
	if apierrors.IsNotFound(err) && a.fleet.queue.NumRequeues(a.member) < 6 {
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

// stop ends the work, and queues its last status.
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
	a.latest = work.Status()
	a.work = nil
	a.fleet.statuses.Add(a)
}

// end stops the assignment for good, as released or deleted.
func (a *assignment) end(as tenure) {
	a.mu.Lock()
	a.tenure = max(a.tenure, as)
	a.mu.Unlock()
	a.fleet.held.CompareAndDelete(a.uid, a)
	a.stop()
}

// worthRetrying reports whether to try again to store the status after so many failures.
func (a *assignment) worthRetrying(failures int) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.tenure == released {
		return failures < 10
	}
	return a.tenure == held
}

// saw takes a status from the watch, and has it corrected if it is not this process's own.
func (a *assignment) saw(status v1.PolicyAssignmentStatus) {
	seen := fingerprint(status)
	a.mu.Lock()
	defer a.mu.Unlock()
	if seen != a.sent {
		a.Changed()
	}
}

func (a *assignment) Changed() {
	a.fleet.statuses.AddAfter(a, max(gatherTime, saveSeparation-time.Since(time.Unix(0, a.savedAt.Load()))))
}

var errDeleted = errors.New("the assignment is gone")

func (a *assignment) Save(ctx context.Context) error {
	a.saving <- struct{}{}
	defer func() { <-a.saving }()
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	if a.nothingToAdd() {
		return nil
	}
	a.readCache(ctx)
	err := a.write(ctx)
	for attempt := 1; apierrors.IsConflict(err) && attempt < saveAttempts; attempt++ {
		err = a.readLive(ctx)
		if err == nil {
			err = a.write(ctx)
		}
	}
	return request.Failed("patch", v1.GroupVersion.WithResource("policyassignments/status"), types.NamespacedName{Name: a.name}, err)
}

// nothingToAdd reports whether the assignment was released with all of its work stored. The caller holds a.saving.
func (a *assignment) nothingToAdd() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	ownAndSure := !a.stored.foreign && !a.stored.unsure
	return a.tenure == released && a.work == nil && ownAndSure && asStored(a.latest) == asStored(a.stored.status)
}

// readCache spares a conflict for each change of the spec. The caller holds a.saving.
func (a *assignment) readCache(ctx context.Context) {
	var cached v1.PolicyAssignment
	if a.fleet.Client.Get(ctx, client.ObjectKey{Name: a.name}, &cached, client.UnsafeDisableDeepCopy) != nil || cached.UID != a.uid {
		return
	}
	if order, err := resourceversion.CompareResourceVersion(cached.ResourceVersion, a.stored.version); err == nil && order > 0 {
		a.learn(&cached)
	}
}

// readLive lists, since the hub may not get assignments. The caller holds a.saving.
func (a *assignment) readLive(ctx context.Context) error {
	var list v1.PolicyAssignmentList
	if err := a.fleet.Live.List(ctx, &list, client.MatchingFields{"metadata.name": a.name}); err != nil {
		return err
	}
	if len(list.Items) == 0 || list.Items[0].UID != a.uid {
		return errDeleted
	}
	a.learn(&list.Items[0])
	return nil
}

// learn takes a later version of the assignment. The caller holds a.saving.
func (a *assignment) learn(object *v1.PolicyAssignment) {
	found := *object.Status.DeepCopy()
	a.stored.version, a.stored.unsure = object.ResourceVersion, false
	if asStored(found) == asStored(a.stored.status) {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.stored.status = found
	if fingerprint(found) == a.sent { // a write whose answer was lost
		return
	}
	a.stored.foreign = true
	if a.tenure != held {
		return
	}
	if a.latest.ClusterID == "" { // no work has begun, so there is nothing to add it to
		a.latest = found
		return
	}
	if a.inherited != nil {
		found = withRecordsOf(found, *a.inherited)
	}
	a.inherited = &found
}

// write stores what this process has to add to a.stored. The caller holds a.saving.
func (a *assignment) write(ctx context.Context) error {
	tenure, err := a.standing(ctx)
	if err != nil {
		return err
	}
	if tenure == deleted {
		return context.Canceled
	}
	next := a.compose(tenure)
	if !a.stored.unsure && asStored(next) == asStored(a.stored.status) {
		return nil
	}
	a.savedAt.Store(time.Now().UnixNano())
	known := &metav1.ObjectMeta{Name: a.name, ResourceVersion: a.stored.version}
	version, err := status.Replace(ctx, a.fleet.Client, v1.GroupVersion.WithKind("PolicyAssignment"), known, next)
	a.stored.unsure = err != nil
	if err == nil {
		a.stored = storedStatus{version: version, status: next, foreign: a.stored.foreign && tenure != held}
	}
	return err
}

// standing is the tenure to write under. Before it overrules another process, it asks the API server whose the member
// is, since the cache may have yet to show that it has moved. The caller holds a.saving.
func (a *assignment) standing(ctx context.Context) (tenure, error) {
	a.mu.Lock()
	believed := a.tenure
	a.mu.Unlock()
	if believed != held || !a.stored.foreign {
		return believed, nil
	}
	var members v1.MemberClusterList
	if err := a.fleet.Live.List(ctx, &members, client.MatchingFields{"metadata.name": a.member}); err != nil {
		return believed, err
	}
	if len(members.Items) == 1 && a.fleet.Shard.Has(&members.Items[0]) {
		return held, nil
	}
	return released, nil
}

// compose returns the status to store. The caller holds a.saving.
func (a *assignment) compose(tenure tenure) v1.PolicyAssignmentStatus {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.work != nil {
		a.latest = a.work.Status()
	}
	next := a.latest
	if a.inherited != nil {
		next = withRecordsOf(a.latest, *a.inherited)
		if a.work != nil && asStored(next) == asStored(a.latest) {
			a.inherited = nil // the work knows it all
		} else if a.work != nil {
			a.fleet.queue.Add(a.member)
		}
	}
	switch {
	case a.stored.foreign && tenure == held:
		next = withTimesOf(next, a.stored.status)
	case a.stored.foreign:
		next = withRecordsOf(a.stored.status, next)
	}
	a.sent = fingerprint(next)
	return next
}

func (a *assignment) Event(eventType, reason, message string) {
	a.fleet.Notices.Record(a.policy, eventType, reason, message)
}

func (a *assignment) ExceptionFailed(name, message string) { a.fleet.Exceptions.Failed(name, message) }
