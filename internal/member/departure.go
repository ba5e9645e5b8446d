package member

import (
	corev1 "k8s.io/api/core/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/sweep"
)

// A policy that is deleted or deselected needs a permit to leave. Until it has one it goes on enforcing in full, and
// beside that works out what leaving would delete. It does so with the sweep's own steps, on a table of all its objects,
// and carries nothing out. That table is what the brake then reports.

// resetDeparture follows each new plan.
func (a *Assignment) resetDeparture() {
	a.departure = nil
	if a.config.Removal != "" && a.plan.Removal == "" {
		a.departure = sweep.NewTable(a.report)
	}
}

// surveyDeparture needs only the watches of the policy's objects, so that a policy whose triggers fail can still leave.
func (a *Assignment) surveyDeparture() {
	worker, jobs, begun := a.beginDeparture()
	if !begun {
		return
	}
	worker.Heir = a.heirFinder()
	worker.Look(a.ctx, jobs)

	a.mu.Lock()
	defer a.mu.Unlock()
	if !worker.Plan.InForce() {
		if a.departure != nil {
			a.departure.Drop(jobs)
		}
		return
	}
	in := a.departureSituation()
	a.departure.Judge(in, jobs)
	a.count(a.departure, in)
	if len(jobs) > 0 {
		a.status.changed()
	}
}

func (a *Assignment) beginDeparture() (worker sweep.Worker, jobs []*sweep.Job, begun bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.departure == nil || !a.plan.InForce() || a.tasks.panicked != nil || len(a.outputs.Errs()) > 0 {
		return worker, nil, false
	}
	versions := map[sweep.Target]string{}
	for kind, keys := range a.outputs.Keys() {
		for _, key := range keys {
			if entry := a.outputs.Entry(kind.Resource, key); index.Prunable(entry, a.owner) {
				versions[sweep.Target{Key: key, Resource: kind.Resource, UID: entry.UID}] = entry.ResourceVersion
			}
		}
	}
	a.departure.Follow(versions)
	in := a.departureSituation()
	return a.sweepWorker(in.Plan), a.departure.Begin(in), true
}

func (a *Assignment) departureSituation() sweep.Situation {
	return sweep.Situation{Plan: a.plan.AsIfLeaving(a.config.Removal), Brake: a.brake, Asking: true, Triggers: sweep.NoTriggers{}}
}

// tellOfConflicts is called as the policy begins to leave. An object that is in conflict may be one of its own that lost
// its marks while no hub ran, and nothing will report it from now on.
func (a *Assignment) tellOfConflicts() {
	troubles, _ := a.troubles()
	told := 0
	for _, trouble := range troubles {
		if trouble.Problem.Reason == v1.ReasonConflict && told < problemsShown {
			a.report.Event(corev1.EventTypeWarning, v1.ReasonLeftBehind, downstream.Key{}, "the policy leaves, and does not touch this: "+trouble.Problem.Message)
			told++
		}
	}
}
