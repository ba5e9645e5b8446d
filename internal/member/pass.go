package member

import (
	"errors"
	"slices"
	"time"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/strays"
)

// pass follows the work that a start, a new revision or a resumption calls for. The policy is not Ready until that is done.
type pass struct {
	// assigned is when the assignment began, and admitted when the loop's turn came for it, or zero.
	assigned, admitted time.Time
	// began is when the latest pass did, and replanned when the present plan came into force.
	began, replanned time.Time
	// recovered is when the policy's last problem ended. The work that this had held up was due for longer than it shows.
	// wasTroubled is true if the last status had any.
	recovered   time.Time
	wasTroubled bool
	// evaluated is true once every trigger has been evaluated in this pass, and ended once some pass has ended.
	evaluated, ended bool

	// task ends the pass, by closeKinds. problem is why its last try has failed, and failures counts those in a row.
	task     *queue.Task
	closing  closingState
	problem  *health.Problem
	failures int
}

type closingState uint8

const (
	kindsOpen closingState = iota
	kindsClosing
	kindsClosed
)

// restart must follow the queueing of its work, since a pass waits only for what was due when it began.
func (p *pass) restart() {
	p.began, p.evaluated, p.closing, p.problem, p.failures = time.Now(), false, kindsOpen, nil, 0
}

// backlog says since when the policy's work has been due, that on its strays too.
func (a *Assignment) backlog() queue.Horizons {
	b := a.flow.Horizons()
	b.Add(queue.Other, a.review.unreviewed)
	for s := range a.claims.strays {
		if !s.AtRest() {
			b.Add(queue.Other, s.Due)
		}
	}
	return b
}

// unfinishedSince is the backlog's unwritten horizon, or an earlier one. It is cheap however long the backlog is.
func (a *Assignment) unfinishedSince() queue.Horizon {
	if !a.review.backlog.Unwritten.Clear() {
		return a.review.backlog.Unwritten
	}
	return a.flow.Horizons().Unwritten
}

// progress says how far the pass has come, given the backlog.
func (a *Assignment) progress(b queue.Horizons) decide.Progress {
	p := &a.pass
	isLeaving := a.plan.Leaving != "" && (!b.All.Clear() || a.claims.anyStray(func(*strays.Stray) bool { return true }))
	switch {
	case !b.Unwritten.Passed(p.began):
		return decide.Evaluating
	case p.closing != kindsClosed || !b.All.Passed(p.began) || !b.All.Passed(p.recovered) || isLeaving:
		return decide.Sweeping
	}
	return decide.Steady
}

// isLoading reports whether the assignment is on its way to having evaluated every trigger for the first time.
func (a *Assignment) isLoading() bool {
	return !a.pass.evaluated && !a.pass.ended && !a.config.Suspended && len(a.setup.faults) == 0
}

// finishedKinds are all of a policy that is leaving, and otherwise those in which it neither has nor wants anything.
func (a *Assignment) finishedKinds() []outputs.Kind {
	if a.plan.Leaving != "" {
		return a.outputs.Recorded()
	}
	if !a.plan.Synchronized() {
		return nil
	}
	return a.unused(a.outputs.Recorded())
}

// unused returns those of some kinds in which the policy has no claim. It modifies the slice.
func (a *Assignment) unused(kinds []outputs.Kind) []outputs.Kind {
	for c := range a.loop.table.claimsOf(a) {
		if kinds = slices.DeleteFunc(kinds, func(kind outputs.Kind) bool { return kind == c.kind() }); len(kinds) == 0 {
			break
		}
	}
	return kinds
}

// endPass is called once all the work of the pass is done.
func (a *Assignment) endPass() {
	if len(a.finishedKinds()) == 0 {
		a.pass.closing, a.pass.ended = kindsClosed, true
		return
	}
	a.pass.closing = kindsClosing
	a.flow.Add(a.pass.task, queue.Urgent, queue.Horizon{})
}

// closeKinds takes a last live look at the kinds that the policy is done with, and stops watching those that are empty.
func (a *Assignment) closeKinds() {
	plan, finished, began := a.plan, a.finishedKinds(), a.pass.began
	var empty []outputs.Kind
	var err error
	a.unlocked(func() { empty, err = plan.CatchUp(a.ctx, finished) })
	p, before := &a.pass, a.pass.problem
	switch {
	case p.closing != kindsClosing || began != p.began: // Another pass has begun.
	case !plan.InForce():
		p.closing = kindsOpen
	case err == nil:
		p.closing, p.ended, p.problem, p.recovered = kindsClosed, true, nil, time.Now()
		for _, kind := range a.unused(empty) {
			if a.plan.Synchronized() {
				a.outputs.Drop(kind)
			}
		}
	default:
		p.failures, p.problem = p.failures+1, nil
		if !errors.Is(err, strays.ErrDoubt) {
			p.problem = health.Explain(err, false)
			a.report.Problem(downstream.Key{}, p.problem, before)
		}
		a.flow.AddAfter(p.task, queue.Urgent, health.Backoff(p.failures, 0))
	}
}
