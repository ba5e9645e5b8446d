package member

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
)

const (
	// A repair that is undone within contestWindow adds to a streak. Ten such edits in a row, or fifty deletions, make
	// the object contested.
	contestWindow    = 5 * time.Second
	contestLimit     = 50
	editWeight       = 5
	deletionWeight   = 1
	maxContestPause  = time.Minute
	noticeSeparation = time.Minute
)

// contest follows the repairs of one downstream. A nil contest has had none.
type contest struct {
	streak   int
	repaired time.Time
	// undone is true if the latest repair has been counted as undone.
	undone  bool
	rival   string
	noticed time.Time
}

// hold is called when a repair may be due. It returns a problem if the repair must wait.
func (c *contest) hold(key downstream.Key, live *unstructured.Unstructured, now time.Time) error {
	if c == nil {
		return nil
	}
	if !c.undone {
		c.undone = true
		switch {
		case now.Sub(c.repaired) > contestWindow:
			c.streak = 0
		case live == nil:
			c.streak, c.rival = c.streak+deletionWeight, "a client that deletes it"
		default:
			c.streak, c.rival = c.streak+editWeight, downstream.LastEditor(live)
		}
	}
	pause := min(time.Second<<min(max(c.streak-contestLimit, 0)/editWeight, 10), maxContestPause)
	return c.until(key, c.repaired.Add(pause), now)
}

// lingering keeps reporting a contest until a repair has lasted.
func (c *contest) lingering(key downstream.Key, now time.Time) error {
	if c == nil {
		return nil
	}
	return c.until(key, c.repaired.Add(contestWindow), now)
}

func (c *contest) until(key downstream.Key, end, now time.Time) error {
	if c.streak < contestLimit || !now.Before(end) {
		return nil
	}
	return &problem{
		reason: v1.ReasonContested, transient: true, retryIn: end.Sub(now),
		message: clip(fmt.Sprintf("%s keeps undoing the repair of %s, so repairs are slowed; stop it, or list its fields in ignoreFields", c.rival, key)),
	}
}

// repaired records a repair, and tells the member's users why their change vanished.
func (r *run) repaired(c *claim, outcome downstream.Outcome) error {
	metrics.Repairs.Inc()
	now := time.Now()
	if c.contest == nil {
		c.contest = &contest{}
	}
	c.contest.repaired, c.contest.undone = now, false
	if now.Sub(c.contest.noticed) > noticeSeparation && r.loop.notices.Allow() {
		c.contest.noticed = now
		go r.leaveNotice(c.key, outcome)
	}
	return c.contest.lingering(c.key, now)
}

// leaveNotice runs beside the queue, so that the next repair does not wait for it.
func (r *run) leaveNotice(key downstream.Key, outcome downstream.Outcome) {
	object, what := outcome.After, "Recreated after a deletion"
	if outcome.Before != nil {
		what = "Reverted a change by " + downstream.LastEditor(outcome.Before)
	}
	now := metav1.NewTime(r.Member.Clock().Now())
	notice := &corev1.Event{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Event"},
		ObjectMeta: metav1.ObjectMeta{GenerateName: "fleetgen-repair-", Namespace: object.GetNamespace()},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID(),
		},
		Type: corev1.EventTypeNormal, Reason: v1.ReasonRepaired, Source: corev1.EventSource{Component: v1.ManagedBy},
		FirstTimestamp: now, LastTimestamp: now, Count: 1,
		Message: clip(fmt.Sprintf("%s: %s %s of hub %s keeps this object in sync. To keep a change, ask for a PolicyException.",
			what, r.Policy.Kind, r.Policy.Name, r.Trust.HubName)),
	}
	if notice.Namespace == "" {
		notice.Namespace = metav1.NamespaceDefault
	}
	events := corev1.SchemeGroupVersion.WithResource("events")
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(notice)
	if err == nil {
		_, err = r.Member.Dynamic("").Resource(events).Namespace(notice.Namespace).
			Create(r.ctx, &unstructured.Unstructured{Object: fields}, metav1.CreateOptions{FieldManager: v1.ManagedBy})
	}
	if problem := explain(request.Failed("create", events, downstream.NameOf(notice), err), false); problem != nil && r.ctx.Err() == nil {
		r.host.Event(corev1.EventTypeWarning, problem.reason,
			v1.Problem{Member: r.Cluster.Name, Message: "repaired " + key.String() + " but left no Event: " + problem.message}.String())
	}
}
