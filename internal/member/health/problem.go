// Package health has what the loop knows of its own state, and tells others: problems, and how long work has been due.
package health

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/access/stamp"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// maxMessage keeps status small whatever an API server or a policy says.
const maxMessage = 600

// ReasonRedacted is that of access.ErrRedacted. Only previews have it.
const ReasonRedacted = "Redacted"

// ErrSuperseded ends a step whose policy or trigger has changed. Whatever changed it has queued another.
var ErrSuperseded = errors.New("superseded")

// Retry says when to try again what has failed.
type Retry uint8

const (
	// OnEvent waits for an event, since a watch will tell when the obstacle has gone.
	OnEvent Retry = iota
	// WithBackoff tries soon, and then less often.
	WithBackoff
	// AfterPause tries once the problem's Pause is over.
	AfterPause
)

// Problem is an error in the form in which it may be shown. It is never modified.
type Problem struct {
	Reason, Message string
	Retry           Retry
	Pause           time.Duration
	// LacksKind is true if the member, not the hub, does not serve a kind.
	LacksKind bool
	// ServedTheRest is true if a trigger has been given objects, and lacks only what onKindMissing: Skip leaves out.
	ServedTheRest bool
	// Transient is true if a request failed without the API server objecting to it, as in an outage.
	Transient bool
}

// New returns a Problem whose message may be shown, but for its length.
func New(reason string, retry Retry, message string) *Problem {
	return &Problem{Reason: reason, Retry: retry, Message: Clip(message)}
}

// Paused returns a Problem that is retried after a pause.
func Paused(reason string, pause time.Duration, message string) *Problem {
	return &Problem{Reason: reason, Retry: AfterPause, Pause: pause, Message: Clip(message)}
}

// Waiting returns the Problem that something is yet to exist, or to go.
func Waiting(retry Retry, what string) *Problem {
	return New(v1.ReasonWaiting, retry, "waiting for "+what)
}

func (p *Problem) Error() string { return p.Message }

// Pending reports whether a problem, which may be nil, says only that a watch has yet to catch up. That is no failure.
func (p *Problem) Pending() bool { return p != nil && p.Reason == v1.ReasonProgressing }

// Unanswered reports whether a request failed or was refused, or time ran out. Then nothing is known of the result.
func (p *Problem) Unanswered() bool {
	return p.Retry == WithBackoff && slices.Contains([]string{v1.ReasonRequestFailed, v1.ReasonForbidden, v1.ReasonEvaluationFailed}, p.Reason)
}

// Lasts reports whether someone must act for a problem to end.
func (p *Problem) Lasts() bool {
	return !p.Transient && !p.Pending() && p.Reason != v1.ReasonWaiting && p.Reason != v1.ReasonContested
}

// IsNewsAfter reports whether a problem is worth telling of after another, which may be nil.
func (p *Problem) IsNewsAfter(before *Problem) bool {
	return before == nil || before.Reason != p.Reason || before.Transient != p.Transient
}

// Worse returns the one of two problems, which may be nil, that is to stand for both. One that is retried comes first. A
// missing kind, which the policy may allow, hides no other. The order of the two makes no difference.
func Worse(a, b *Problem) *Problem {
	rank := func(p *Problem) int {
		switch {
		case p.LacksKind:
			return 0
		case p.Retry == OnEvent:
			return 1
		case p.Pending():
			return 2
		}
		return 3
	}
	if a == nil || b != nil && cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(b.Message, a.Message)) < 0 {
		return b
	}
	return a
}

// Delay returns the time until the next try. failures counts those in a row, and failing all who are retrying too.
func (p *Problem) Delay(failures, failing int) time.Duration {
	if p.Retry == AfterPause {
		return p.Pause
	}
	return Backoff(failures, failing)
}

// Backoff doubles up to 10 s, or beyond so that any number of failing tasks retry about 20 times a second in all.
func Backoff(failures, failing int) time.Duration {
	ceiling := max(10*time.Second, time.Duration(failing)*50*time.Millisecond)
	return wait.Jitter(min(50*time.Millisecond<<min(failures, 20), ceiling), 0.25)
}

// Explain is the only way from an error to status, Events and logs. sensitive says that it may echo a Secret.
func Explain(err error, sensitive bool) *Problem {
	if err == nil {
		return nil
	}
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	failed := request.Cause(err)
	_, conflict := errors.AsType[*downstream.ConflictError](err)
	_, immutable := errors.AsType[*downstream.ImmutableError](err)
	incomplete, _ := errors.AsType[*downstream.IncompleteError](err)
	_, unknownField := errors.AsType[*downstream.UnknownFieldError](err)
	switch {
	case errors.Is(err, watch.ErrListing), errors.Is(err, ErrSuperseded):
		return Paused(v1.ReasonProgressing, 5*time.Second, err.Error()) // an event should come first
	case failed != nil && failed.Permission() != "":
		return New(v1.ReasonForbidden, WithBackoff, censorLike(err, failed, sensitive))
	case failed != nil:
		problem := New(v1.ReasonRequestFailed, WithBackoff, censorLike(err, failed, sensitive))
		problem.Transient = !apierrors.IsForbidden(failed.Err) && !apierrors.IsInvalid(failed.Err) && !apierrors.IsBadRequest(failed.Err)
		return problem
	case errors.Is(err, access.ErrRedacted):
		return New(ReasonRedacted, OnEvent, access.ErrRedacted.Error())
	case errors.Is(err, access.ErrNotOpened):
		return New(v1.ReasonForbidden, OnEvent, err.Error())
	case errors.Is(err, access.ErrNotOptedIn):
		return New(v1.ReasonForbidden, WithBackoff, err.Error())
	case errors.Is(err, access.ErrStampPending):
		return Paused(v1.ReasonProgressing, time.Second, err.Error())
	case errors.Is(err, stamp.ErrUnknown):
		return Paused(v1.ReasonRequesterUnknown, wait.Jitter(5*time.Minute, 1), err.Error())
	case conflict:
		return New(v1.ReasonConflict, OnEvent, err.Error())
	case unknownField: // no event tells that a CRD has been upgraded
		return New(v1.ReasonUnknownField, WithBackoff, err.Error())
	case incomplete != nil:
		return New(v1.ReasonIncomplete, WithBackoff, incomplete.Explain(sensitive))
	case immutable:
		return New(v1.ReasonImmutable, OnEvent, err.Error())
	case errors.Is(err, downstream.ErrRandomChanged), errors.Is(err, downstream.ErrRandomMoved):
		return New(v1.ReasonRandomChanged, WithBackoff, err.Error())
	case errors.Is(err, clusters.ErrUndescribed):
		return Waiting(WithBackoff, "the member to publish the kind's schema")
	case errors.Is(err, clusters.ErrNotServed):
		return &Problem{Reason: v1.ReasonKindMissing, Retry: WithBackoff, Message: Clip(err.Error()), LacksKind: !errors.Is(err, access.ErrOnHub)}
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, clusters.ErrOtherCluster):
		return New(v1.ReasonEvaluationFailed, WithBackoff, err.Error())
	}
	// The same input will most likely fail again.
	return Paused(v1.ReasonEvaluationFailed, wait.Jitter(5*time.Minute, 1), err.Error())
}

// Incomplete returns a problem if a part of an evaluation failed or was skipped, or it waits for a source.
func Incomplete(e *access.Evaluation) *Problem {
	skipped, failed := Explain(e.LacksKind, e.Sensitive), Explain(e.Failed, e.Sensitive)
	if skipped != nil {
		skipped.ServedTheRest = slices.ContainsFunc(e.Objects, func(desired engine.Desired) bool { return e.ExemptionOf(desired) == "" })
	}
	switch {
	case failed != nil && !errors.Is(e.Failed, e.LacksKind):
		return failed
	case e.WaitsFor != "" && skipped != nil: // No event tells when a kind has come.
		return Waiting(WithBackoff, e.WaitsFor)
	case e.WaitsFor != "":
		return Waiting(OnEvent, e.WaitsFor)
	}
	return skipped
}

// censorLike explains a failed request without the names that the engine took out of its own error for it.
func censorLike(err error, failed *request.Error, sensitive bool) string {
	message := failed.Explain(sensitive)
	for _, name := range []string{failed.Object.Name, failed.Object.Namespace, failed.Resource.Resource} {
		if !strings.Contains(err.Error(), name) {
			message = strings.ReplaceAll(message, name, "(withheld)")
		}
	}
	if errors.Is(err, access.ErrOnHub) {
		return access.ErrOnHub.Error() + ": " + message
	}
	return message
}

// Clip cuts a message to the length that status allows.
func Clip(message string) string { return words.Clip(message, maxMessage) }
