package policy

import (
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
	// overdue is when a write that has no answer is reported as failing. It goes on until writeTimeout.
	overdue      = 5 * time.Second
	writeTimeout = time.Minute
	writesAtOnce = 16

	firstRetry = 100 * time.Millisecond
	lastRetry  = 10 * time.Second
)

// errUnderWay is the outcome of a write that has neither ended nor become overdue.
var errUnderWay = errors.New("the write is under way")

// writes runs one policy's writes to the hub in the background, so that one which hangs holds up no other, and no other
// policy. Each pass asks for the writes that it needs. Writes of one name never overlap, and so land in order.
//
// Only the policy's Reconcile calls its methods.
type writes struct {
	// ctx is the lifetime of the controller.
	ctx    context.Context
	turns  chan struct{}
	byName map[string]*write
	// asked are the writes of this pass.
	asked map[string]bool
	// awaited are the first attempts that this pass has started. A retry is not waited for.
	awaited []chan struct{}
}

// write is the attempts at one change.
type write struct {
	name    string
	content string

	// mu guards the rest.
	mu      sync.Mutex
	running bool
	// sent is zero while the attempt waits for its turn.
	sent     time.Time
	err      error
	failures int
	retryAt  time.Time
	// late is true if a pass went on without this write's success, and so another must follow it.
	late bool
}

func newWrites(ctx context.Context) *writes {
	return &writes{ctx: ctx, turns: make(chan struct{}, writesAtOnce), byName: map[string]*write{}, asked: map[string]bool{}}
}

// start makes an attempt, unless one is under way or the same content has failed too recently. The name completes
// "cannot …".
func (ws *writes) start(name, content string, do func(context.Context) error) *write {
	w := ws.byName[name]
	if w == nil {
		w = &write{name: name}
		ws.byName[name] = w
	}
	ws.asked[name] = true
	w.mu.Lock()
	defer w.mu.Unlock()
	backingOff := w.content == content && time.Now().Before(w.retryAt)
	if w.running || backingOff {
		w.late = w.running
		return w
	}
	w.running, w.content, w.sent = true, content, time.Time{}
	done := make(chan struct{})
	if w.err == nil {
		ws.awaited = append(ws.awaited, done)
	}
	go func() {
		defer close(done)
		w.finish(ws.attempt(w, do))
	}()
	return w
}

func (ws *writes) attempt(w *write, do func(context.Context) error) error {
	ws.turns <- struct{}{}
	yield := sync.OnceFunc(func() { <-ws.turns })
	defer yield()
	defer time.AfterFunc(patience, yield).Stop()

	w.mu.Lock()
	w.sent = time.Now()
	w.mu.Unlock()
	ctx, cancel := context.WithTimeout(ws.ctx, writeTimeout)
	defer cancel()
	return do(ctx)
}

func (w *write) finish(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.running, w.err = false, err
	if err == nil {
		w.failures, w.retryAt = 0, time.Time{}
		return
	}
	w.retryAt = time.Now().Add(min(firstRetry<<min(w.failures, 10), lastRetry))
	w.failures++
}

// wait gives the writes that were just started a moment to end.
func (ws *writes) wait() {
	awaited := ws.awaited
	ws.awaited = nil
	timeout := time.After(patience)
	for _, done := range awaited {
		select {
		case <-done:
		case <-timeout:
			return
		}
	}
}

// do starts a write, waits a moment, and returns its outcome.
func (ws *writes) do(name, content string, do func(context.Context) error) error {
	w := ws.start(name, content, do)
	ws.wait()
	return w.outcome()
}

// outcome is nil if the write is done. A failure stands while it is retried, so that status does not flap.
func (w *write) outcome() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.late = w.running
	switch {
	case w.err != nil:
		return &writeError{w.name, w.err}
	case !w.running:
		return nil
	case !w.sent.IsZero() && time.Since(w.sent) >= overdue:
		return &writeError{w.name, fmt.Errorf("no answer within %s; check the API server and its admission webhooks", overdue)}
	}
	return errUnderWay
}

// busyWith reports whether a write whose name starts with prefix may yet land.
func (ws *writes) busyWith(prefix string) bool {
	for name, w := range ws.byName {
		w.mu.Lock()
		running := w.running
		w.mu.Unlock()
		if running && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// endPass forgets the writes that are done or no longer needed. It returns when to look at the others again, or 0.
func (ws *writes) endPass() (again time.Duration) {
	for name, w := range ws.byName {
		w.mu.Lock()
		switch {
		case w.running:
			again = sooner(again, patience/2)
		case w.err != nil && ws.asked[name]:
			again = sooner(again, max(time.Until(w.retryAt), firstRetry))
		default:
			delete(ws.byName, name)
			if w.late {
				again = sooner(again, firstRetry)
			}
		}
		w.mu.Unlock()
	}
	clear(ws.asked)
	ws.awaited = nil
	return again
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
