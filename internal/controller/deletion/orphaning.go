package deletion

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
)

// historyLifetime is longer than the time between the cache's resyncs, each of which notes every policy again.
const historyLifetime = 24 * time.Hour

// history is what this process's watch has shown of a policy. It speaks for one that has no witnesses, or whose witness
// the collector did not know of yet.
type history struct {
	alive, deleted, orphanFinalizer bool
}

// Note must be given every version of a policy that the watch shows.
func (r *Records) Note(policy client.Object) {
	seen := r.historyOf(policy)
	if policy.GetDeletionTimestamp() == nil {
		seen.alive = true
	} else {
		seen.deleted = true
		seen.orphanFinalizer = seen.orphanFinalizer || slices.Contains(policy.GetFinalizers(), metav1.FinalizerOrphanDependents)
	}
	r.watched.Set(policy.GetUID(), seen, historyLifetime)
}

func (r *Records) historyOf(policy client.Object) history {
	stored, _ := r.watched.Get(policy.GetUID())
	seen, _ := stored.(history)
	return seen
}

// evidence is all that is known of how a policy was deleted.
type evidence struct {
	watched history
	// owned and unowned say which witnesses exist, and referenceLost that the policy no longer owns the first.
	owned, unowned, referenceLost bool
	// pruning is true if a hub has begun to delete the policy's objects, and so knew that it should.
	pruning bool
}

// request is what a deletion asked for the policy's objects.
type request int

const (
	unknown request = iota
	cascade
	orphan
)

func (e evidence) request() request {
	switch {
	case e.watched.orphanFinalizer, e.referenceLost:
		return orphan
	case e.owned, e.unowned, e.watched.alive, e.pruning:
		return cascade
	}
	return unknown
}

var errWatchBehind = errors.New("the watch has not shown the deletion yet")

// IgnoreWatchBehind returns nil for an error of Orphans that needs no retry, since the watch brings another pass.
func IgnoreWatchBehind(err error) error {
	if errors.Is(err, errWatchBehind) {
		return nil
	}
	return err
}

// Orphans reports whether a deleted policy is to leave its objects, because that was asked or because nothing tells that
// it was not. pruning says that a hub has already begun to delete them. After an error the caller must delete nothing.
func (r *Records) Orphans(ctx context.Context, reference v1.PolicyReference, policy client.Object, pruning bool) (bool, error) {
	e := evidence{watched: r.historyOf(policy), pruning: pruning}
	if !e.watched.deleted {
		return false, errWatchBehind
	}
	if e.request() == orphan {
		return true, nil
	}
	// The cache may have the policy without the finalizer, and yet the witness from before the collector came.
	owned, err := r.live(ctx, r.witnessKey(policy, ownedSuffix))
	var unowned *v1.PolicyRecord
	if err == nil && owned == nil {
		unowned, err = r.live(ctx, r.witnessKey(policy, unownedSuffix))
	}
	on := notice.OnPolicy(reference, policy.GetUID())
	if err != nil {
		err = fmt.Errorf("the deletion waits, since the PolicyRecord that tells whether it was asked to orphan cannot be read: %w", err)
		r.Notices.Record(on, corev1.EventTypeWarning, v1.ReasonRequestFailed, err.Error())
		return false, err
	}
	e.owned, e.unowned, e.referenceLost = owned != nil, unowned != nil, owned != nil && !isOwnedBy(owned, policy)
	if e.request() == unknown {
		r.Notices.Record(on, corev1.EventTypeWarning, v1.ReasonInputMissing, "the policy was deleted while no hub ran, and has no PolicyRecords "+
			"that tell whether that was with --cascade=orphan; its objects are released, and stay in the members")
	}
	return e.request() != cascade, nil
}
