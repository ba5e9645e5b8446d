package fleet

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// reportHealth stores the member's status, and reports whether its connection may be used.
//
// It may not until the cache shows the cluster's ID on this member. Of two members that store the same ID, the later
// then always sees the earlier, in whichever shards they are.
func (r *runner) reportHealth(ctx context.Context, registered *v1.MemberCluster, state clusters.State) (usable bool, err error) {
	next := registered.Status.DeepCopy()
	next.ObservedGeneration, next.Requester = registered.Generation, r.mayHaveStamps(registered)
	failure, credentials := state.Err, cmp.Or(r.refused, state.CredentialsErr)
	if state.Connection == nil {
		failure = cmp.Or(r.refused, failure)
	} else {
		next.KubernetesVersion = cmp.Or(state.Version, next.KubernetesVersion)
		r.identify(next, registered, string(state.Connection.ID()))
	}
	firstAttempt := state.Connection == nil && errors.Is(failure, clusters.ErrConnecting)
	if firstAttempt && len(next.Conditions) > 0 {
		return false, nil // after a restart, the last word stands until there is a new one
	}
	first, err := r.firstRegistration(ctx, registered, next)
	if err != nil {
		return false, err
	}
	reason, message := describe(failure)
	if first != r.name {
		reason, message = v1.ReasonDuplicate, "this cluster is already registered as "+first
	}
	status.Set(&next.Conditions, registered, v1.ConditionReady, reason == v1.ReasonConnected, reason, message)
	if credentials != nil || failure == nil { // a cluster that does not answer says nothing of the credentials
		why, detail := describe(credentials)
		status.Set(&next.Conditions, registered, v1.ConditionCredentialsValid, credentials == nil, why, detail)
	}
	r.ready.Store(reason == v1.ReasonConnected)
	usable = state.Connection != nil && state.Version != "" && first == r.name && registered.Status.ClusterID == next.ClusterID

	// Shard 0 would only mark the member again, for as long as it hears no heartbeat.
	if status.Health(registered).Reason == v1.ReasonShardDown && !r.fleet.Heart.Beating() {
		r.fleet.queue.AddAfter(r.name, time.Second)
		return usable, nil
	}
	if equality.Semantic.DeepEqual(next, &registered.Status) {
		return usable, nil
	}
	if err := status.Write(ctx, r.fleet.Client, v1.GroupVersion.WithKind("MemberCluster"), registered, next); err != nil {
		return usable, status.IgnoreStale(err)
	}
	r.announce(registered, next)
	return usable, nil
}

func (r *runner) identify(next *v1.MemberClusterStatus, registered *v1.MemberCluster, id string) {
	if next.ClusterID == id {
		return
	}
	at := registration.Since(registered)
	if r.secretChanged.After(at) {
		at = r.secretChanged
	}
	if next.ClusterID != "" && !at.After(next.RegisteredAt.Time) { // another cluster answers to the same Secret
		at = r.fleet.Now()
	}
	next.ClusterID, next.RegisteredAt = id, metav1.NewTime(at).Rfc3339Copy()
}

// firstRegistration names the member that stands for this one's cluster: the earliest or, within one second, the one
// that is already at work.
func (r *runner) firstRegistration(ctx context.Context, registered *v1.MemberCluster, next *v1.MemberClusterStatus) (string, error) {
	var same v1.MemberClusterList
	if err := r.fleet.Client.List(ctx, &same, client.MatchingFields{byClusterID: next.ClusterID}); err != nil {
		return "", err
	}
	type candidate struct {
		at, idle int64
		name     string
	}
	rank := func(member *v1.MemberCluster, at metav1.Time) candidate {
		c := candidate{at: at.Unix(), name: member.Name}
		ready := meta.FindStatusCondition(member.Status.Conditions, v1.ConditionReady)
		if member.Status.ClusterID != next.ClusterID || ready == nil || ready.Reason == v1.ReasonDuplicate {
			c.idle = 1
		}
		return c
	}
	candidates := []candidate{rank(registered, next.RegisteredAt)}
	for i := range same.Items {
		if other := &same.Items[i]; other.Name != r.name {
			candidates = append(candidates, rank(other, other.Status.RegisteredAt))
		}
	}
	return slices.MinFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.idle, b.idle), cmp.Compare(a.name, b.name))
	}).name, nil
}

func describe(err error) (reason, message string) {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused.reason, err.Error()
	}
	switch failed := request.Cause(err); {
	case err == nil:
		return v1.ReasonConnected, "the cluster answers"
	case errors.Is(err, clusters.ErrConnecting):
		return v1.ReasonConnecting, "trying the credentials"
	case apierrors.IsUnauthorized(err):
		return v1.ReasonUnauthorized, "the cluster rejects the credentials; they may have expired or been revoked"
	case failed == nil:
		return v1.ReasonUnreachable, err.Error()
	case apierrors.IsForbidden(err):
		return v1.ReasonForbidden, failed.Explain(false)
	default:
		return v1.ReasonUnreachable, failed.Explain(false)
	}
}

// announce records an Event for each condition whose reason has changed.
func (r *runner) announce(registered *v1.MemberCluster, next *v1.MemberClusterStatus) {
	for _, now := range next.Conditions {
		before := meta.FindStatusCondition(registered.Status.Conditions, now.Type)
		unchanged := before != nil && before.Reason == now.Reason
		switch {
		case unchanged, now.Reason == v1.ReasonConnecting:
		case now.Status == metav1.ConditionFalse:
			r.fleet.Notices.Record(notice.OnMember(registered), corev1.EventTypeWarning, now.Reason, now.Message)
			return
		case now.Type == v1.ConditionReady:
			ctrl.LoggerFrom(r.fleet.ctx).Info("Member is ready", "member", r.name, "version", next.KubernetesVersion)
		}
	}
}
