// Package notice records Events on the hub, at a rate that does not depend on the size of the fleet.
package notice

import (
	"context"
	"time"

	"github.com/go-logr/logr"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/record"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

const (
	// Each object gets a burst of Events for each reason, and then one per refill.
	burst      = 10
	refill     = time.Minute
	maxMessage = 1000
)

// Recorder records Events.
type Recorder struct {
	recorder record.EventRecorder
	log      logr.Logger
	limiters *lru.Cache[subject, *rate.Limiter]
}

type subject struct {
	uid    types.UID
	reason string
}

// NewRecorder returns a Recorder that lasts as long as ctx.
func NewRecorder(ctx context.Context, events corev1client.EventsGetter) *Recorder {
	// client-go's own limit is per object, so that a run of successes would crowd out the one failure.
	broadcaster := record.NewBroadcaster(record.WithContext(ctx), record.WithCorrelatorOptions(record.CorrelatorOptions{BurstSize: 1000, QPS: 10}))
	broadcaster.StartRecordingToSink(&corev1client.EventSinkImpl{Interface: events.Events("")})
	limiters, _ := lru.New[subject, *rate.Limiter](4096) // fails only on a size below 1
	return &Recorder{broadcaster.NewRecorder(scheme.Scheme, corev1.EventSource{Component: v1.ManagedBy}), logr.FromContextOrDiscard(ctx), limiters}
}

// Record records an Event unless the object has had too many for that reason. A warning is logged too, as an error. It never blocks.
func (r *Recorder) Record(object *corev1.ObjectReference, eventType, reason, message string) {
	key := subject{object.UID, reason}
	limiter, known := r.limiters.Get(key)
	if !known {
		limiter = rate.NewLimiter(rate.Every(refill), burst)
		r.limiters.Add(key, limiter)
	}
	if !limiter.Allow() {
		return
	}
	message = words.Clip(message, maxMessage)
	if eventType == corev1.EventTypeWarning {
		r.log.Error(nil, message, "reason", reason, "kind", object.Kind, "name", object.Name)
	}
	r.recorder.Event(object, eventType, reason, message)
}

// OnPolicy refers to a policy.
func OnPolicy(policy v1.PolicyReference, uid types.UID) *corev1.ObjectReference {
	return &corev1.ObjectReference{APIVersion: policy.Group + "/v1", Kind: policy.Kind, Namespace: policy.Namespace, Name: policy.Name, UID: uid}
}

// OnMember refers to a member.
func OnMember(member *v1.MemberCluster) *corev1.ObjectReference {
	return &corev1.ObjectReference{APIVersion: v1.GroupVersion.String(), Kind: "MemberCluster", Name: member.Name, UID: member.UID}
}
