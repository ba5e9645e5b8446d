// Package tenant leaves Events in a member, for the people who see only their own namespace there.
package tenant

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/health"
)

const (
	// Notices are sent slowly enough not to delay a backlog of writes. Beyond mostWaiting they are dropped.
	perSecond, burst = 20, 50
	mostWaiting      = 2000
	sendTimeout      = 10 * time.Second
)

// Notice is an Event that is yet to be left.
type Notice struct {
	About                 corev1.ObjectReference
	Type, Reason, Message string
	// Failed, if set, is called if the Event could not be created.
	Failed func(error)
}

// Refer refers to an object, which need not exist.
func Refer(object *unstructured.Unstructured) corev1.ObjectReference {
	return corev1.ObjectReference{
		APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID(),
	}
}

// Author names a policy to people who cannot see the hub.
func Author(view *access.View) string {
	return fmt.Sprintf("%s %s of hub %s", view.Policy.Kind, view.Policy.Name, view.Trust.HubName)
}

// Outbox sends the notices for one member, beside its queue, so that no write waits for one. It is safe for concurrent use.
type Outbox struct {
	ctx    context.Context
	member access.Cluster
	pace   *rate.Limiter
}

// NewOutbox returns an Outbox that lasts as long as ctx.
func NewOutbox(ctx context.Context, member access.Cluster) *Outbox {
	return &Outbox{ctx: ctx, member: member, pace: rate.NewLimiter(perSecond, burst)}
}

// Leave has a notice sent when the pace allows. It never blocks. A nil Outbox sends nothing.
func (o *Outbox) Leave(report health.Reporter, notice Notice) {
	if o == nil || o.pace.Tokens() <= -mostWaiting { // Each notice that waits has borrowed one token.
		return
	}
	if notice.Failed == nil { // A failure is usual in a namespace that is being deleted.
		notice.Failed = func(err error) { report.Log.V(1).Info("Left no Event", "reason", health.Explain(err, false).Message) }
	}
	notice.Message = health.Clip(notice.Message)
	time.AfterFunc(o.pace.Reserve().Delay(), func() {
		_ = report.Survive(func() { // A panic is logged, and no step depends on it.
			if err := o.send(notice); err != nil && o.ctx.Err() == nil {
				notice.Failed(err)
			}
		})
	})
}

func (o *Outbox) send(notice Notice) error {
	now := metav1.NewTime(o.member.Clock().Now())
	event := &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{GenerateName: "fleetgen-", Namespace: cmp.Or(notice.About.Namespace, metav1.NamespaceDefault)},
		InvolvedObject: notice.About, Type: notice.Type, Reason: notice.Reason, Message: notice.Message,
		Source: corev1.EventSource{Component: v1.ManagedBy}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}
	ctx, cancel := context.WithTimeout(o.ctx, sendTimeout)
	defer cancel()
	return request.Create(ctx, o.member.Dynamic(""), event, metav1.CreateOptions{FieldManager: v1.ManagedBy})
}
