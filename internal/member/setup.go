package member

import (
	"errors"
	"slices"
	"time"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/plan"
	"github.com/fleetgen/fleetgen/internal/member/queue"
)

const (
	// rediscoverMissing is how soon a kind that a policy names is noticed, and rediscoverOpen one that fits a wildcard,
	// or the loss of a stamp.
	rediscoverMissing = 5 * time.Second
	rediscoverOpen    = 15 * time.Second
)

// setup is the task that keeps the watchers of triggers and outputs in line with the plan and the member's kinds.
type setup struct {
	task queue.Task
	// atDoor is true while a policy that is new in the member waits for room in the process. Nothing is watched or told until then.
	atDoor bool
	// ticket is open while some trigger may be unknown, which keeps the sweep from judging anything.
	ticket health.Ticket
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
func (a *Assignment) setUpSoon() { a.flow.Add(&a.setup.task, queue.Urgent) }

// rescan has every trigger evaluated again.
func (a *Assignment) rescan(revised bool, cause decide.Cause) {
	a.triggers.Replan(revised, cause)
	a.openSetupTicket()
	a.setup.undiscovered = nil
	a.setUpSoon()
}

func (a *Assignment) openSetupTicket() {
	if !a.setup.ticket.IsOpen() {
		a.setup.ticket = a.agenda.Open(time.Now())
	}
}

func (a *Assignment) setUp() {
	if a.isAtDoor() {
		return
	}
	p := a.currentPlan()
	var found discovery
	if p.Removal == "" {
		found.kinds = p.View.TriggerKinds(a.ctx)
	}
	if p.Removal == "" && p.View.NeedsRequester() && p.InForce() {
		found.stampsErr = p.View.KeepStamps(a.ctx, found.kinds.Resources)
	}
	found.moves, found.movesErr = a.outputs.FindMoves(a.ctx)
	a.commitSetup(p, found)
}

func (a *Assignment) currentPlan() *plan.Plan {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.plan
}

func (a *Assignment) isAtDoor() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.setup.atDoor
}

// knock has a policy that is new in the member wait at the door, if need be. One that has run before waits only for its
// loop's turn.
func (a *Assignment) knock() {
	enter := func() {
		a.setup.atDoor = false
		a.setUpSoon()
	}
	if len(a.status.latest.Conditions) == 0 && !a.config.Suspended {
		open := a.loop.hub.door.Knock(func() { a.handle(enter) })
		a.setup.atDoor = !open
	}
}

func (a *Assignment) commitSetup(p *plan.Plan, found discovery) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !p.InForce() {
		a.setUpSoon()
		return
	}
	if p.Removal == "" {
		a.origins.Follow(p.View, found.kinds)
	}
	a.outputs.Watch(found.moves)
	a.openSetupTicket()
	a.triggers.Scan(p.View, &a.setup.ticket)
	if found.kinds.Sufficient() && found.movesErr == nil && a.origins.Scanned() && a.watchesCurrent() {
		a.setup.ticket.Close()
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
		a.flow.AddAfter(&a.setup.task, queue.Urgent, time.Second)
	case len(a.setup.faults) > 0:
		a.flow.AddAfter(&a.setup.task, queue.Urgent, rediscoverMissing)
	case found.kinds.Open || p.View.NeedsRequester():
		a.flow.AddAfter(&a.setup.task, queue.Urgent, rediscoverOpen)
	}
	a.sweepSoon()
	a.advance()
	a.status.changed()
}

// watchesCurrent reports whether the indexes of triggers and downstreams are all complete.
func (a *Assignment) watchesCurrent() bool {
	return len(a.origins.Errs()) == 0 && len(a.outputs.Errs()) == 0
}

// faults are what keeps the policy from seeing all that it must. A list under way is one only once a pass has been served.
func (a *Assignment) faults() []*health.Problem {
	faults := explainAll(slices.Concat(a.origins.Errs(), a.outputs.Errs(), a.sources.Stale()))
	if a.pass.progress == decide.Evaluating {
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
