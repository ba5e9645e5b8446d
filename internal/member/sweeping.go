package member

import (
	"cmp"
	"reflect"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/plan"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/sweep"
)

// sweepSeparation keeps a busy trigger from costing a pass over every stray each time.
const sweepSeparation = 100 * time.Millisecond

// sweeper is the task that deletes and releases.
type sweeper struct {
	task queue.Task
	// began is when the last sweep did. asked is when the next was first asked for, or zero.
	began, asked time.Time
}

func (a *Assignment) sweepSoon() {
	a.sweeper.asked = cmp.Or(a.sweeper.asked, time.Now())
	a.flow.AddAfter(&a.sweeper.task, queue.Urgent, sweepSeparation-time.Since(a.sweeper.began))
}

// unswept is the horizon of a sweep that has yet to begin. It may find work in strays that are at rest until then.
func (a *Assignment) unswept() health.Horizon {
	if a.strays.Len() == 0 {
		return health.Horizon{}
	}
	return health.Horizon(a.sweeper.asked)
}

func (a *Assignment) sweep() {
	a.noteSweep()
	defer a.endSweep()
	a.surveyDeparture()
	worker, jobs, begun := a.beginSweep()
	if !begun {
		return
	}
	if len(jobs) > 0 && worker.Plan.Removal != v1.RemovalOrphan {
		worker.Heir = a.heirFinder()
	}
	worker.Look(a.ctx, jobs)
	if due := a.commitLooks(worker.Plan, jobs); len(due) > 0 {
		a.carryOut(worker, due)
	}
	a.endPass(worker)
}

func (a *Assignment) noteSweep() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.sweeper.began, a.sweeper.asked = time.Now(), time.Time{}
}

func (a *Assignment) sweepWorker(p *plan.Plan) sweep.Worker {
	return sweep.Worker{Plan: p, Outputs: a.outputs, Report: a.report, Tenants: a.loop.tenants}
}

// beginSweep reports false while nothing may be judged. Whatever ends that asks for another sweep.
func (a *Assignment) beginSweep() (worker sweep.Worker, jobs []*sweep.Job, begun bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	worker = a.sweepWorker(a.plan)
	if !a.pass.loaded || !a.maySweep(worker.Plan) {
		return worker, nil, false
	}
	for kind, keys := range a.outputs.Unscanned() {
		for _, key := range keys {
			if a.claims.Get(key) == nil {
				a.noteUnclaimed(kind.Resource, key)
			}
		}
	}
	a.setAlarm()
	return worker, a.strays.Begin(a.situation()), true
}

func (a *Assignment) maySweep(p *plan.Plan) bool {
	return p.InForce() && a.tasks.panicked == nil && a.watchesCurrent()
}

func (a *Assignment) situation() sweep.Situation {
	others := a.triggers.Others()
	others.Failing = others.Failing || len(a.sources.Stale()) > 0 // an unseen change may make any of them want more
	return sweep.Situation{
		Plan: a.plan, Brake: a.brake, Others: others, Triggers: a.triggers, Inherited: a.outputs.Inherited(), Outage: a.triggers.Outage(),
		Began: a.pass.began, Unevaluated: a.agenda.Unevaluated(), Unfinished: a.agenda.Unfinished(),
	}
}

// count has the brake report on a table.
func (a *Assignment) count(table *sweep.Table, in sweep.Situation) {
	counted, held, remainders := a.brake.Counted(), a.brake.Held(), a.brake.Remainders()
	in.ReadsHub = in.Plan.Removal == "" && a.readsHub()
	table.Count(in)
	if counted != a.brake.Counted() || !reflect.DeepEqual(remainders, a.brake.Remainders()) || !reflect.DeepEqual(held, a.brake.Held()) {
		a.status.changed()
	}
}

func (a *Assignment) commitLooks(p *plan.Plan, jobs []*sweep.Job) []*sweep.Job {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.maySweep(p) {
		a.strays.Drop(jobs)
		return nil
	}
	in := a.situation()
	due := a.strays.Judge(in, jobs)
	if a.departure == nil {
		a.count(a.strays, in)
	}
	for kind := range in.Inherited {
		if !a.strays.FoundIn(kind) && a.outputs.Settle(kind) {
			a.status.changed()
		}
	}
	if len(due) > 0 && !a.brake.Idle() { // The next count finds which permits have finished.
		a.sweepSoon()
	}
	if len(jobs) > 0 {
		a.status.changed()
	}
	a.setAlarm()
	return due
}

// carryOut is a step for each stray. It begins only if the cluster that answers is still the same one.
func (a *Assignment) carryOut(worker sweep.Worker, jobs []*sweep.Job) {
	stillDue := func(job *sweep.Job) bool {
		a.mu.Lock()
		defer a.mu.Unlock()
		return a.maySweep(worker.Plan) && a.strays.StillDue(a.situation(), job)
	}
	commit := func(job *sweep.Job, err error) {
		a.mu.Lock()
		defer a.mu.Unlock()
		if a.ctx.Err() == nil {
			a.strays.Done(job, err)
			a.status.changed()
		}
	}
	unverified := worker.Plan.View.Member.Verify(a.ctx)
	worker.Each(jobs, func(job *sweep.Job) error {
		if unverified != nil {
			return unverified
		}
		return worker.CarryOut(a.ctx, job, stillDue)
	}, commit)
}

func (a *Assignment) endSweep() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, table := range a.tables() {
		if wait, found := table.NextRetry(a.sweeper.began); found {
			a.flow.AddAfter(&a.sweeper.task, queue.Urgent, max(wait, sweepSeparation))
		}
	}
}

// tables returns the strays, and the departure if there is one.
func (a *Assignment) tables() []*sweep.Table {
	if a.departure == nil {
		return []*sweep.Table{a.strays}
	}
	return []*sweep.Table{a.strays, a.departure}
}
