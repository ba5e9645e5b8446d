// Package tenant leaves Events in a member, for the people who see only their own namespace there.
package tenant

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/health"
)

const (
	// Notices are sent at a pace that a backlog of writes does not feel. Beyond mostWaiting they are dropped.
	perSecond, burst = 20, 50
	mostWaiting      = 2000
	sendTimeout      = 10 * time.Second
)

var events = corev1.SchemeGroupVersion.WithResource("events")

// Notice is an Event that is yet to be left.
type Notice struct {
	About                 corev1.ObjectReference
	Type, Reason, Message string
	// Failed is told if it could not be left.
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

	mu sync.Mutex
	// waiting begins with the notice that is being sent. A goroutine runs while it is not empty.
	waiting []Notice
}

// NewOutbox returns an Outbox that lasts as long as ctx.
func NewOutbox(ctx context.Context, member access.Cluster) *Outbox {
	return &Outbox{ctx: ctx, member: member, pace: rate.NewLimiter(perSecond, burst)}
}

// Leave never blocks.
func (o *Outbox) Leave(report health.Reporter, notice Notice) {
	if notice.Failed == nil { // as in a namespace that is going
		notice.Failed = func(err error) { report.Log.V(1).Info("Left no Event", "reason", health.Explain(err, false).Message) }
	}
	notice.Message = health.Clip(notice.Message)
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.waiting) == mostWaiting {
		return
	}
	o.waiting = append(o.waiting, notice)
	if len(o.waiting) == 1 {
		go o.drain(report, notice)
	}
}

func (o *Outbox) drain(report health.Reporter, notice Notice) {
	for more := true; more && o.pace.Wait(o.ctx) == nil; notice, more = o.next() {
		_ = report.Survive(func() { // logged, and no step depends on it
			if err := o.send(notice); err != nil && o.ctx.Err() == nil {
				notice.Failed(err)
			}
		})
	}
}

// next drops the notice that has been sent.
func (o *Outbox) next() (notice Notice, more bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.waiting = o.waiting[1:]
	if len(o.waiting) == 0 {
		o.waiting = nil
		return Notice{}, false
	}
	return o.waiting[0], true
}

func (o *Outbox) send(notice Notice) error {
	now := metav1.NewTime(o.member.Clock().Now())
	event := &corev1.Event{
		TypeMeta:       metav1.TypeMeta{APIVersion: "v1", Kind: "Event"},
		ObjectMeta:     metav1.ObjectMeta{GenerateName: "fleetgen-", Namespace: cmp.Or(notice.About.Namespace, metav1.NamespaceDefault)},
		InvolvedObject: notice.About, Type: notice.Type, Reason: notice.Reason, Message: notice.Message,
		Source: corev1.EventSource{Component: v1.ManagedBy}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(event)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(o.ctx, sendTimeout)
	defer cancel()
	_, err = o.member.Dynamic("").Resource(events).Namespace(event.Namespace).
		Create(ctx, &unstructured.Unstructured{Object: fields}, metav1.CreateOptions{FieldManager: v1.ManagedBy})
	return request.Failed("create", events, downstream.NameOf(event), err)
}
