package health

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/telemetry/audit"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// Recorder keeps what a Reporter tells. Its methods must not block.
type Recorder interface {
	// Event records an Event on the policy.
	Event(eventType, reason, message string)
	// ExceptionFailed reports an exception that could not be evaluated.
	ExceptionFailed(name, message string)
}

// Reporter tells what happens to one policy in one member. It is safe for concurrent use.
type Reporter struct {
	Recorder Recorder
	Member   string
	Log      logr.Logger
	Counters metrics.Policy
	// Audit is nil unless there is an audit log.
	Audit *audit.Log
}

// Record completes an entry of the audit log, and writes it. A log that cannot be written stops no policy.
func (r Reporter) Record(view *access.View, entry audit.Entry) {
	entry.Policy, entry.Revision, entry.Member = words.PolicyName(view.Policy), view.Revision.Name, r.Member
	if err := r.Audit.Record(entry); err != nil {
		r.Log.Error(err, "Cannot write the audit log", "action", entry.Action, "object", entry.Object)
	}
}

// Event records an Event. The trigger is zero if it concerns none, or the cluster.
func (r Reporter) Event(eventType, reason string, trigger downstream.Key, message string) {
	about := v1.Problem{Member: r.Member, Message: message}
	if trigger != (downstream.Key{}) {
		about.Trigger = trigger.String()
	}
	r.Recorder.Event(eventType, reason, about.String())
}

// Problem counts a failure, and tells of it unless one with the same reason is known.
func (r Reporter) Problem(trigger downstream.Key, now *Problem, known ...*Problem) {
	if now.Reason != v1.ReasonWaiting {
		metrics.Errors.WithLabelValues(now.Reason).Inc()
	}
	if !slices.ContainsFunc(known, func(p *Problem) bool { return p != nil && p.Reason == now.Reason }) {
		r.Event(corev1.EventTypeWarning, now.Reason, trigger, now.Message)
	}
}

// Exceptions tells of those that could not be evaluated for a trigger.
func (r Reporter) Exceptions(trigger downstream.Key, failures map[string]error, sensitive bool) {
	for name, err := range failures {
		problem := v1.Problem{Member: r.Member, Trigger: trigger.String(), Message: Explain(err, sensitive).Message}
		r.Recorder.ExceptionFailed(name, problem.String())
	}
}

// Survive calls step, and returns a Problem if that panics.
func (r Reporter) Survive(step func()) (problem *Problem) {
	defer func() {
		value := recover()
		if value == nil {
			return
		}
		// Any value but the runtime's own may hold a Secret's.
		what := fmt.Sprintf("a value of type %T", value)
		if err, ok := value.(runtime.Error); ok {
			what = err.Error()
		}
		problem = New(v1.ReasonInternalError, WithBackoff, "the hub panicked with "+what+"; it tries again. Please report this, with the stack from its log")
		r.Log.Error(problem, "Observed a panic", "stack", string(debug.Stack()))
	}()
	step()
	return nil
}
