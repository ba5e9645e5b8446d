package member

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// maxMessage keeps status small whatever an API server or a policy says.
const maxMessage = 600

// problem is an error in the form in which it may be shown.
type problem struct {
	reason, message string
	// transient problems are retried, after retryIn if that is set. The others wait for an event.
	transient bool
	retryIn   time.Duration
	retryAt   time.Time
	// incomplete is true if the trigger was evaluated, but not all that it wants was written.
	incomplete bool
}

func (p *problem) Error() string { return p.message }

// listing is true while a watcher that the trigger needs has not ended its first list, which is no failure.
func (p *problem) listing() bool { return p != nil && p.reason == v1.ReasonProgressing }

func waiting(what string) *problem {
	return &problem{reason: v1.ReasonWaiting, message: clip("waiting for " + what)}
}

// explain is the only way from an error to status, Events and logs. sensitive says that it may echo a Secret.
func explain(err error, sensitive bool) *problem {
	if err == nil {
		return nil
	}
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	p := &problem{reason: v1.ReasonEvaluationFailed, message: err.Error()}
	_, conflict := errors.AsType[*downstream.ConflictError](err)
	_, immutable := errors.AsType[*downstream.ImmutableError](err)
	switch failed := request.Cause(err); {
	case errors.Is(err, watch.ErrListing):
		p.reason, p.transient, p.retryIn = v1.ReasonProgressing, true, 5*time.Second // the end of the list is an event
	case failed != nil:
		p.reason, p.message, p.transient = v1.ReasonRequestFailed, censorLike(err, failed, failed.Explain(sensitive)), true
		if failed.Permission() != "" {
			p.reason = v1.ReasonForbidden
		}
	case conflict:
		p.reason = v1.ReasonConflict
	case immutable:
		p.reason = v1.ReasonImmutable
	case errors.Is(err, downstream.ErrRandomChanged):
		p.reason, p.transient = v1.ReasonRandomChanged, true
	case errors.Is(err, clusters.ErrNotServed):
		p.reason, p.transient = v1.ReasonKindMissing, true
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, clusters.ErrOtherCluster):
		p.transient = true
	default:
		p.transient, p.retryIn = true, wait.Jitter(5*time.Minute, 1) // the same input will most likely fail again
	}
	p.message = clip(p.message)
	return p
}

// censorLike takes out of a message the names that the engine took out of its error for the same request.
func censorLike(err error, failed *request.Error, message string) string {
	for _, name := range []string{failed.Object.Name, failed.Object.Namespace, failed.Resource.Resource} {
		if !strings.Contains(err.Error(), name) {
			message = strings.ReplaceAll(message, name, "(withheld)")
		}
	}
	return message
}

func clip(message string) string { return words.Clip(message, maxMessage) }

// backoff doubles up to 10 s, or beyond so that any number of failing triggers retry about 20 times a second in all.
func backoff(failures, failing int) time.Duration {
	ceiling := max(10*time.Second, time.Duration(failing)*50*time.Millisecond)
	return wait.Jitter(min(50*time.Millisecond<<min(failures, 20), ceiling), 0.25)
}

// report counts a failure, and tells of it unless one with the same reason is known.
func (a *Assignment) report(trigger downstream.Key, now *problem, known ...*problem) {
	if now.reason != v1.ReasonWaiting {
		metrics.Errors.WithLabelValues(now.reason).Inc()
	}
	if !slices.ContainsFunc(known, func(p *problem) bool { return p != nil && p.reason == now.reason }) {
		a.event(corev1.EventTypeWarning, now.reason, trigger, now.message)
	}
}
