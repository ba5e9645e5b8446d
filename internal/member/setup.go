package member

import (
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

const (
	// rediscoverMissing is how soon a kind that a policy names is noticed, and rediscoverOpen one that fits a wildcard,
	// the loss of a stamp, or a change of a status subresource.
	rediscoverMissing = 5 * time.Second
	rediscoverOpen    = 15 * time.Second
)

// refreshPeriod is how long it is until everything is evaluated again, so that a wake-up which was lost heals.
func refreshPeriod() time.Duration { return wait.Jitter(50*time.Minute, 0.4) }

// setup keeps the watchers of triggers and outputs in line with the plan and the member's kinds.
type setup struct {
	// task stays due while some trigger may be unknown, which keeps any stray from being judged.
	task, refresh *queue.Task
	// undiscovered is what discovery could not tell at the last run, and faults all that was reported then.
	undiscovered, faults []*health.Problem
	// withStatus are the custom kinds to whose objects the policy gives a status, as its evaluations have seen them. Whether
	// that is written depends on the kind's CRD, and no event tells when that changes.
	withStatus []engine.Resource
}

func (a *Assignment) setUpSoon() { a.flow.Add(a.setup.task, queue.Urgent, queue.Horizon{}) }

// followStatus has the kind of an object looked at again and again, if what is to be written depends on its CRD.
func (a *Assignment) followStatus(desired engine.Desired) {
	if desired.HasStatus && a.plan.Synchronized() && !slices.Contains(a.setup.withStatus, desired.Resource) {
		a.setup.withStatus = append(a.setup.withStatus, desired.Resource)
		a.setUpSoon()
	}
}

func (a *Assignment) setUp() {
	p, due, withStatus := a.plan, a.flow.HorizonsOf(a.setup.task).All, a.setup.withStatus
	var reshaped bool
	var kinds access.TriggerKinds
	var movesErr, stampsErr, shapesErr error
	a.unlocked(func() {
		if p.Leaving == "" {
			kinds = p.View.Triggers().Kinds(a.ctx)
		}
		if p.Leaving == "" && p.View.Requesters().Needed() && p.InForce() && !p.Observes() {
			stampsErr = p.View.Requesters().Record(a.ctx, kinds.Resources)
		}
		movesErr = a.outputs.Watch(a.ctx)
		reshaped, shapesErr = access.StatusHasMoved(a.ctx, p.View.Member, withStatus)
	})
	if reshaped && p.InForce() {
		a.replan(false, decide.SourceChanged)
	}
	due = due.Earlier(queue.Now())
	if !p.InForce() {
		a.flow.Stall(a.setup.task, due, 0)
		return
	}
	if p.Leaving == "" {
		a.triggers.Follow(p.View, kinds, a.loop.watchesOf(p.View.HubTriggers()), a.onTrigger)
	}
	// A policy that has stopped synchronizing kept no record, so only its objects tell which triggers it has served.
	isListing := func(err error) bool { return errors.Is(err, watch.ErrListing) }
	if p.View.Synchronized() {
		a.triggers.Scan(p.View, due, nil)
	} else if !slices.ContainsFunc(a.outputs.Errs(), isListing) {
		a.triggers.Scan(p.View, due, a.outputs.Producers())
	}
	if !kinds.Sufficient() || movesErr != nil || !a.triggers.Scanned() || !a.watchesCurrent() {
		a.flow.Stall(a.setup.task, due, rediscoverMissing)
	}

	a.setup.undiscovered = explainAll(append(kinds.Problems, movesErr, stampsErr, shapesErr))
	known := a.setup.faults
	a.setup.faults = slices.DeleteFunc(a.faults(), (*health.Problem).Pending)
	for _, fault := range a.setup.faults {
		if !p.Skips(fault) {
			a.report.Problem(downstream.Key{}, fault, known...)
		}
	}
	switch {
	case errors.Is(stampsErr, access.ErrStampPending):
		a.flow.AddAfter(a.setup.task, queue.Urgent, time.Second)
	case len(a.setup.faults) > 0:
		a.flow.AddAfter(a.setup.task, queue.Urgent, rediscoverMissing)
	case kinds.Open || p.View.Requesters().Needed() || len(withStatus) > 0:
		a.flow.AddAfter(a.setup.task, queue.Urgent, rediscoverOpen)
	}
}

// refresh has everything evaluated and looked at again, as a backlog that does not count against Ready. It also takes
// the triggers out of the ledger that were deleted out of sight.
func (a *Assignment) refresh() {
	a.flow.AddAfter(a.setup.refresh, queue.Backlog, refreshPeriod())
	a.triggers.Refresh()
	a.outputs.Rescan()
	for s := range a.claims.strays {
		s.Outdate(queue.Now())
	}
	view, absent := a.plan.View, a.triggers.Absent()
	if len(absent) == 0 || !a.pass.evaluated || a.plan.Leaving != "" {
		return
	}
	var existing []types.UID
	var err error
	if a.unlocked(func() { existing, err = view.Triggers().UIDs(a.ctx) }); err == nil { // Otherwise the entries stay until the next time.
		a.triggers.Forget(absent, existing)
	}
}

// watchesCurrent reports whether the indexes of triggers and downstreams are all complete.
func (a *Assignment) watchesCurrent() bool {
	return len(a.triggers.Errs()) == 0 && len(a.outputs.Errs()) == 0
}

// faults are what keeps the policy from seeing all that it must. A list under way is one only once a pass has been served.
func (a *Assignment) faults() []*health.Problem {
	faults := explainAll(slices.Concat(a.triggers.Errs(), a.outputs.Errs(), a.sources.Stale()))
	if !a.review.backlog.Unwritten.Passed(a.pass.began) || !a.pass.evaluated {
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
