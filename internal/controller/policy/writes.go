package policy

import (
	"cmp"

	"k8s.io/client-go/util/workqueue"

	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

const (
	// patience is how long a pass waits for its writes, and how long a write keeps another from starting.
	patience = time.Second
	// overdue is when a write that has no answer is reported as failing.
	overdue = 5 * time.Second
	// writeTimeout is when it is given up. That is longer than the API server lets admission take.
	writeTimeout = 35 * time.Second
	writesAtOnce = 16

	firstRetry = 100 * time.Millisecond
	lastRetry  = 10 * time.Second
)

var (
	// errUnderWay is the outcome of a write that has neither ended nor become overdue.
	errUnderWay = errors.New("the write is under way")
	errNoAnswer = fmt.Errorf("no answer within %s; check the API server and its admission webhooks", overdue)
)

// write is one change to the hub's cluster.
type write struct {
	// name completes "cannot …". Writes of one name never overlap, and so land in order.
	name string
	// content tells a retry, which backs off, from a new change, which does not.
	content string
	send    func(context.Context) error
}

// writer sends one policy's writes in the background. If a pass sent them itself, one that hangs would hold up the policy's
// other members, and a worker. Nothing is queued here: each pass asks for the writes that it still needs, and the writer
// has the controller's queue bring another pass whenever an outcome changes or a retry is due.
type writer struct {
	// ctx is the lifetime of the controller.
	ctx      context.Context
	passIn   func(time.Duration)
	inFlight chan struct{}
	backoff  workqueue.TypedRateLimiter[string]

	// mu guards byName and all that it points to.
	mu     sync.Mutex
	byName map[string]*attempt
}

// attempt is the latest at the writes of one name.
type attempt struct {
	content string
	running bool
	// err stands while the write is retried, so that status does not flap.
	err     error
	retryAt time.Time
	// asked is true if the present pass wants the write, and late if a pass has gone on without its outcome.
	asked, late bool
}

func newWriter(ctx context.Context, passIn func(time.Duration)) *writer {
	return &writer{
		ctx: ctx, passIn: passIn, inFlight: make(chan struct{}, writesAtOnce), byName: map[string]*attempt{},
		backoff: workqueue.NewTypedItemExponentialFailureRateLimiter[string](firstRetry, lastRetry),
	}
}

// do is doAll for one write.
func (w *writer) do(name, content string, send func(context.Context) error) error {
	return w.doAll([]write{{name, content, send}})[0]
}

// doAll starts writes, and waits a moment for those that are no retries. It returns the outcome of each: nil, errUnderWay
// or a *writeError.
func (w *writer) doAll(writes []write) (outcomes []error) {
	var awaited []<-chan struct{}
	for _, next := range writes {
		if ended := w.start(next); ended != nil {
			awaited = append(awaited, ended)
		}
	}
	moment, cancel := context.WithTimeout(w.ctx, patience)
	defer cancel()
	for _, ended := range awaited {
		select {
		case <-ended:
		case <-moment.Done():
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, next := range writes {
		a := w.byName[next.name]
		a.late = a.running
		switch {
		case a.err != nil:
			outcomes = append(outcomes, &writeError{next.name, a.err})
		case a.running || a.content != next.content:
			outcomes = append(outcomes, errUnderWay)
		default:
			outcomes = append(outcomes, nil)
		}
	}
	return outcomes
}

// start sends a write, unless one of its name is under way or it is too soon for a retry. If it is worth waiting for, start
// returns a channel that is closed at its end.
func (w *writer) start(next write) <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	a := cmp.Or(w.byName[next.name], &attempt{})
	w.byName[next.name], a.asked, a.late = a, true, a.running
	if a.running {
		return nil
	}
	if a.content == next.content && time.Now().Before(a.retryAt) {
		w.passIn(time.Until(a.retryAt))
		return nil
	}
	a.running, a.content = true, next.content
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		w.finish(next.name, a, w.send(next, a))
	}()
	if a.err != nil {
		return nil
	}
	return ended
}

func (w *writer) send(next write, a *attempt) error {
	w.inFlight <- struct{}{}
	release := sync.OnceFunc(func() { <-w.inFlight })
	defer release()
	defer time.AfterFunc(patience, release).Stop()
	defer time.AfterFunc(overdue, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if a.running && a.err == nil {
			a.err = errNoAnswer
			w.passIn(0)
		}
	}).Stop()
	ctx, cancel := context.WithTimeout(w.ctx, writeTimeout)
	defer cancel()
	return next.send(ctx)
}

func (w *writer) finish(name string, a *attempt, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	a.running, a.err, a.retryAt = false, err, time.Time{}
	if err != nil {
		a.retryAt = time.Now().Add(w.backoff.When(name))
	}
	if err != nil || a.late {
		w.passIn(max(time.Until(a.retryAt), coalesce))
	}
}

// busyWith reports whether a write whose name starts with prefix may yet land.
func (w *writer) busyWith(prefix string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for name, a := range w.byName {
		if a.running && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// endPass forgets the writes that are done or no longer needed, and reports whether that leaves none.
func (w *writer) endPass() (idle bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for name, a := range w.byName {
		if !a.running && (a.err == nil || !a.asked) {
			delete(w.byName, name)
			w.backoff.Forget(name)
		}
		a.asked = false
	}
	return len(w.byName) == 0
}

// sooner takes 0 for never.
func sooner(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}

// writeError is a write that the hub's cluster refused, or does not answer.
type writeError struct {
	name string
	err  error
}

func (e *writeError) Error() string {
	cause := e.err.Error()
	if permission := (&request.Error{Err: e.err}).Permission(); permission != "" {
		cause = permission
	}
	if transport, ok := errors.AsType[*url.Error](e.err); ok {
		cause = transport.Err.Error()
	}
	return fmt.Sprintf("on the hub: cannot %s: %s", e.name, cause)
}

func (e *writeError) Unwrap() error { return e.err }

func (e *writeError) problem() v1.Problem {
	reason := v1.ReasonRequestFailed
	if (&request.Error{Err: e.err}).Permission() != "" {
		reason = v1.ReasonForbidden
	}
	return v1.Problem{Reason: reason, Message: words.Clip(e.Error(), maxMemberMessage)}
}

// failure returns nil for a write that is done, or merely under way.
func failure(outcome error) *writeError {
	failed, _ := errors.AsType[*writeError](outcome)
	return failed
}
