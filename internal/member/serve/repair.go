package serve

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/claims"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
)

// noticeSeparation is the least time between two Events on one object.
const noticeSeparation = time.Minute

// Notices limits the Events that are left in one member.
type Notices struct{ limiter *rate.Limiter }

// NewNotices returns Notices that allow a burst, and then one a second.
func NewNotices() *Notices { return &Notices{rate.NewLimiter(1, 25)} }

// repaired counts a repair, and tells the member's users why their change vanished.
func (w Worker) repaired(ctx context.Context, t target, outcome downstream.Outcome) *claims.Contest {
	metrics.Repairs.Inc()
	now := time.Now()
	contest := t.Memory.Contest.Repaired(now)
	if now.Sub(contest.Announced) > noticeSeparation && w.Notices.limiter.Allow() {
		contest.Announced = now
		// It runs beside the queue, so that the next repair does not wait for it.
		go func() {
			_ = w.Report.Survive(func() { w.leaveNotice(ctx, t.key(), outcome) }) // logged, and no step depends on it
		}()
	}
	return contest
}

func (w Worker) leaveNotice(ctx context.Context, key downstream.Key, outcome downstream.Outcome) {
	notice, events := w.notice(outcome), corev1.SchemeGroupVersion.WithResource("events")
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(notice)
	if err == nil {
		_, err = w.Plan.View.Member.Dynamic("").Resource(events).Namespace(notice.Namespace).
			Create(ctx, &unstructured.Unstructured{Object: fields}, metav1.CreateOptions{FieldManager: v1.ManagedBy})
	}
	if err == nil || ctx.Err() != nil {
		return
	}
	problem := health.Explain(request.Failed("create", events, downstream.NameOf(notice), err), false)
	w.Report.Event(corev1.EventTypeWarning, problem.Reason, downstream.Key{}, "repaired "+key.String()+" but left no Event: "+problem.Message)
}

func (w Worker) notice(outcome downstream.Outcome) *corev1.Event {
	view, object, what := w.Plan.View, outcome.After, "Recreated after a deletion"
	if outcome.Before != nil {
		what = "Reverted a change by " + downstream.LastEditor(outcome.Before)
	}
	now := metav1.NewTime(view.Member.Clock().Now())
	notice := &corev1.Event{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Event"},
		ObjectMeta: metav1.ObjectMeta{GenerateName: "fleetgen-repair-", Namespace: object.GetNamespace()},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID(),
		},
		Type: corev1.EventTypeNormal, Reason: v1.ReasonRepaired, Source: corev1.EventSource{Component: v1.ManagedBy},
		FirstTimestamp: now, LastTimestamp: now, Count: 1,
		Message: health.Clip(fmt.Sprintf("%s: %s %s of hub %s keeps this object in sync. To keep a change, ask for a PolicyException.",
			what, view.Policy.Kind, view.Policy.Name, view.Trust.HubName)),
	}
	if notice.Namespace == "" {
		notice.Namespace = metav1.NamespaceDefault
	}
	return notice
}
