package member

import (
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/plan"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

const (
	// rediscoverMissing is how soon a kind that a policy names is noticed, and rediscoverOpen one that fits a wildcard,
	// or the loss of a stamp.
	rediscoverMissing = 5 * time.Second
	rediscoverOpen    = 15 * time.Second
)

// refreshPeriod is how long it is until everything is evaluated again, so that a wake-up which was lost heals.
func refreshPeriod() time.Duration { return wait.Jitter(50*time.Minute, 0.4) }

// setup keeps the watchers of triggers and outputs in line with the plan and the member's kinds.
type setup struct {
	task, refresh *queue.Task
	// due is set while some trigger may be unknown, which keeps any stray from being judged.
	due health.Horizon
	// undiscovered is what discovery could not tell at the last run, and faults all that was reported then.
	undiscovered, faults []*health.Problem
}

// discovery is the result of setup's work.
type discovery struct {
	kinds    access.TriggerKinds
	moves    outputs.Moves
	movesErr error
	// stampsErr is nil unless the policy needs the requester, and the member does not record that.
	stampsErr error
}

// setUpSoon needs no lock.
func (a *Assignment) setUpSoon() { a.flow.Add(a.setup.task, queue.Urgent) }

func (a *Assignment) setUp() {
	var p *plan.Plan
	a.locked(func() { p = a.plan })
	var found discovery
	if p.Leaving == "" {
		found.kinds = p.View.Triggers().Kinds(a.ctx)
	}
	if p.Leaving == "" && p.View.Requesters().Needed() && p.InForce() {
		found.stampsErr = p.View.Requesters().Record(a.ctx, found.kinds.Resources)
	}
	found.moves, found.movesErr = a.outputs.FindMoves(a.ctx)
	a.locked(func() { a.commitSetup(p, found) })
}

func (a *Assignment) commitSetup(p *plan.Plan, found discovery) {
	if !p.InForce() {
		a.setUpSoon()
		return
	}
	if p.Leaving == "" {
		a.origins.Follow(p.View, found.kinds)
	}
	a.outputs.Watch(found.moves)
	a.setup.due = a.setup.due.Earlier(health.Now())
	// A policy that has stopped synchronizing kept no record, so only its objects tell which triggers it has served.
	isListing := func(err error) bool { return errors.Is(err, watch.ErrListing) }
	if p.View.Synchronized() {
		a.triggers.Scan(p.View, a.setup.due, nil)
	} else if !slices.ContainsFunc(a.outputs.Errs(), isListing) {
		a.triggers.Scan(p.View, a.setup.due, a.outputs.Producers())
	}
	if found.kinds.Sufficient() && found.movesErr == nil && a.origins.Scanned() && a.watchesCurrent() {
		a.setup.due = health.Horizon{}
	}

	a.setup.undiscovered = explainAll(append(found.kinds.Problems, found.movesErr, found.stampsErr))
	known := a.setup.faults
	a.setup.faults = slices.DeleteFunc(a.faults(), (*health.Problem).Pending)
	for _, fault := range a.setup.faults {
		if !p.Skips(fault) {
			a.report.Problem(downstream.Key{}, fault, known...)
		}
	}
	switch {
	case errors.Is(found.stampsErr, access.ErrStampPending):
		a.flow.AddAfter(a.setup.task, queue.Urgent, time.Second)
	case len(a.setup.faults) > 0:
		a.flow.AddAfter(a.setup.task, queue.Urgent, rediscoverMissing)
	case found.kinds.Open || p.View.Requesters().Needed():
		a.flow.AddAfter(a.setup.task, queue.Urgent, rediscoverOpen)
	}
}

// refresh has everything evaluated and looked at again, as a backlog that does not count against Ready. It also takes
// the triggers out of the ledger that were deleted out of sight.
func (a *Assignment) refresh() {
	var view *access.View
	var absent sets.Set[ledger.ID]
	a.locked(func() {
		a.flow.AddAfter(a.setup.refresh, queue.Backlog, refreshPeriod())
		a.triggers.Refresh()
		a.outputs.Rescan()
		for s := range a.claims.strays {
			s.Outdate(health.Now())
		}
		if a.pass.evaluated && a.plan.Leaving == "" {
			view, absent = a.plan.View, a.triggers.Absent()
		}
	})
	if len(absent) == 0 {
		return
	}
	existing, err := view.Triggers().UIDs(a.ctx)
	if err != nil { // The entries stay until the next time.
		return
	}
	for _, uid := range existing {
		absent.Delete(ledger.IDOf(uid))
	}
	a.locked(func() { a.triggers.Forget(absent) })
}

// watchesCurrent reports whether the indexes of triggers and downstreams are all complete.
func (a *Assignment) watchesCurrent() bool {
	return len(a.origins.Errs()) == 0 && len(a.outputs.Errs()) == 0
}

// faults are what keeps the policy from seeing all that it must. A list under way is one only once a pass has been served.
func (a *Assignment) faults() []*health.Problem {
	faults := explainAll(slices.Concat(a.origins.Errs(), a.outputs.Errs(), a.sources.Stale()))
	if !a.review.backlog.unwritten.Passed(a.pass.began) || !a.pass.evaluated {
		faults = slices.DeleteFunc(faults, (*health.Problem).Pending)
	}
	return append(faults, a.setup.undiscovered...)
}

func explainAll(errs []error) (problems []*health.Problem) {
	for _, err := range errs {
		if err != nil {
			problems = append(problems, health.Explain(err, false))
		}
	}
	return problems
}
