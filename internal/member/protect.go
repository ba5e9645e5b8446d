package member

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/write"
)

const (
	// A member is probed again after reprobeProtected if it has refused, and otherwise after reprobeUnprotected.
	reprobeProtected   = 15 * time.Second
	reprobeUnprotected = 3 * time.Second
	probeTimeout       = 10 * time.Second
)

// protection is what a loop has seen of the member's admission policy. The hub may not read that, so it asks again and again,
// once for all the policies that protect.
type protection struct {
	state protectionState
	// problem is nil if the member has refused the last probe.
	problem *health.Problem
}

type protectionState uint8

const (
	unneeded protectionState = iota
	probing
	probed
)

// needsProtection reports whether the policy is Ready only if the member refuses other people's changes.
func (a *Assignment) needsProtection() bool {
	return a.plan.Protects() && a.plan.Leaving == "" && !a.config.Suspended
}

// awaitsProbe reports whether the policy needs protection, and nothing is known of that yet.
func (a *Assignment) awaitsProbe() bool {
	return a.needsProtection() && a.loop.protection.state != probed
}

// unprotected returns why the policy lacks the protection that it needs, or nil.
func (a *Assignment) unprotected() *health.Problem {
	if !a.needsProtection() {
		return nil
	}
	return a.loop.protection.problem
}

// followProtection has the member probed from now on, if the policy needs that.
func (a *Assignment) followProtection() {
	if l := a.loop; a.needsProtection() && l.protection.state == unneeded {
		l.protection.state = probing
		go l.probeProtection()
	}
}

// probeProtection runs for as long as some policy needs protection.
func (l *Loop) probeProtection() {
	for {
		ctx, cancel := context.WithTimeout(l.ctx, probeTimeout)
		problem, pause := explainProbe(access.ProbeProtection(ctx, l.connection)), reprobeUnprotected
		if cancel(); l.ctx.Err() != nil || !l.noteProbe(problem) {
			return
		}
		if problem == nil {
			pause = reprobeProtected
		}
		select {
		case <-l.ctx.Done():
			return
		case <-time.After(wait.Jitter(pause, 0.1)):
		}
	}
}

func explainProbe(err error) *health.Problem {
	if err == nil {
		return nil
	}
	message := health.Explain(err, false).Message
	if !errors.Is(err, access.ErrUnprotected) {
		message = "cannot tell whether the member refuses other people's changes: " + message
	}
	return health.New(v1.ReasonUnprotected, health.WithBackoff, message)
}

// noteProbe enters the result of a probe, and reports whether another is needed.
func (l *Loop) noteProbe(problem *health.Problem) (needed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := l.protection
	if !slices.ContainsFunc(l.assignments, (*Assignment).needsProtection) {
		l.protection = protection{}
		return false
	}
	l.protection = protection{probed, problem}
	for _, a := range l.assignments {
		if !a.needsProtection() || before == l.protection {
			continue
		}
		if a.reviewSoon(); problem != nil {
			a.report.Problem(downstream.Key{}, problem, before.problem)
		}
	}
	return true
}

// unprotect takes the protection off the claim's object, as was decided under some plan. A failure is reported, and tried again.
func (c *claim) unprotect(plan *write.Plan, due queue.Horizon) {
	a, kind := c.a, c.kind()
	err := a.attempt(func() error { return plan.Unprotect(a.ctx, kind, c.key()) })
	c.memory.Writer = downstream.Memory{UID: c.memory.Writer.UID} // Protecting it again is no repair.
	switch problem, before := health.Explain(err, true), a.claims.stillProtected[c]; {
	case problem == nil:
		delete(a.claims.stillProtected, c)
	case problem.Pending() || apierrors.IsConflict(err):
		c.wait(due)
	default:
		problem = health.New(problem.Reason, health.WithBackoff, c.key().String()+" is still protected: "+problem.Message)
		a.report.Problem(downstream.Key{}, problem, before.problem)
		a.claims.stillProtected[c] = failure{problem, before.tries + 1}
		a.flow.AddAfter(c.ownTask(), queue.Backlog, health.Backoff(before.tries+1, len(a.claims.stillProtected)))
	}
}

// failure is the problem of the last of some tries in a row.
type failure struct {
	problem *health.Problem
	tries   int
}
