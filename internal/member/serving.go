package member

import (
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/member/claims"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/serve"
	"github.com/fleetgen/fleetgen/internal/member/sources"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// serving is what the steps of one run of one trigger hand on to each other.
type serving struct {
	trigger  *triggers.Trigger
	run      triggers.Run
	start    int64
	previous *access.View
	reader   *sources.Reader[*triggers.Trigger]
	worker   serve.Worker

	finding serve.Finding
	// wanted are the claims that the trigger is to keep, and won those that it writes, in the order of orders.
	wanted, won []*claims.Claim
	orders      []serve.Order
}

// serve is the one reconcile path. A panic in its work fails this run of this trigger, and nothing else.
func (a *Assignment) serve(t *triggers.Trigger) {
	s := a.beginServing(t)
	if s == nil {
		return
	}
	ctx, seat := access.TakeSeat(a.ctx)
	defer seat.Leave()
	if problem := a.report.Survive(func() { s.finding = s.worker.Evaluate(ctx, s.run, s.start, s.previous) }); problem != nil {
		s.finding = serve.Failure(s.run, problem)
	}
	if !a.commitFinding(s) {
		return
	}
	s.worker.Cause = s.run.Cause
	results := s.worker.Write(a.ctx, &s.finding.Evaluation, s.orders)
	if serve.Written(results) && !s.run.Changed.IsZero() {
		metrics.Latency.Observe(time.Since(s.run.Changed).Seconds())
	}
	a.commitWrites(s, results)
	a.askForHeld(s, results)
}

func (a *Assignment) beginServing(t *triggers.Trigger) *serving {
	a.mu.Lock()
	defer a.mu.Unlock()
	run, found := a.triggers.Begin(t)
	if !found {
		return nil
	}
	s := &serving{trigger: t, run: run, start: a.triggers.Start(), previous: a.pass.previous}
	s.reader = a.sources.NewReader(a.plan.View, &t.Dependent)
	s.worker = a.worker(s.reader)
	return s
}

func (a *Assignment) worker(source access.Source) serve.Worker {
	return serve.Worker{Plan: a.plan, Source: source, Outputs: a.outputs, Report: a.report, Tenants: a.loop.tenants}
}

// commitFinding enters what a trigger wants, and makes the orders for what it is to write. It reports whether the run
// goes on to that.
func (a *Assignment) commitFinding(s *serving) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	t, f := s.trigger, &s.finding
	returned := f.Presence != serve.Present && a.origins.Has(s.run.Key)
	switch {
	case !s.worker.Plan.InForce() || !t.Current(s.run) || returned:
		a.triggers.Abandon(t, s.run, 0)
		return false
	case f.Problem.Pending():
		a.triggers.Abandon(t, s.run, f.Problem.Pause)
		if a.config.Pins != nil { // it may wait for a source that the hub knows of only from status
			a.status.changed()
		}
		return false
	case f.Presence != serve.Present:
		a.dismiss(s)
		return false
	}
	a.triggers.Evaluated(t, s.run, &f.Assessment)
	synchronized := a.plan.View.Synchronized()
	switch {
	case !synchronized && f.Standing == decide.Wanting:
		s.orders = serve.OneShotOrders(f.Objects)
	case !synchronized:
	case f.Standing == decide.Wanting || f.Standing == decide.Exempt:
		a.claim(s)
		if f.Failed != nil {
			s.wanted = t.Claimant.Claims()
		}
	case f.Standing == decide.Failing || f.Standing == decide.ExemptAndFailing:
		s.wanted = t.Claimant.Claims() // nothing is given up on doubt
	}
	if len(s.orders) == 0 { // nobody must see a trigger Failing before its problem is entered
		a.endRun(s, nil)
		return false
	}
	a.advance()
	return true
}

func (a *Assignment) claim(s *serving) {
	claimant := &s.trigger.Claimant
	s.wanted = a.claims.Add(claimant, s.finding.Objects, s.finding.Contents)
	for i, claim := range s.wanted {
		desired := s.finding.Objects[i]
		a.strays.Claimed(claim.Key)
		a.presumeWriter(claim, desired)
		if claim.Winner() != &claimant.Party {
			continue
		}
		a.triggers.Wake(claim.Relieve(), queue.Backlog)
		early := !claim.Confirmed() && (!a.pass.surveyed || !a.outputs.Current(outputs.KindOf(desired.Resource.GroupVersionResource, claim.Key)))
		memory, shared := claim.BeginWrite(desired.Resource.Version)
		s.won = append(s.won, claim)
		s.orders = append(s.orders, serve.Order{Desired: desired, Memory: memory, Shared: shared, Early: early})
	}
}

// presumeWriter takes the trigger that wrote a shared object to want it still, if that has been failing since the restart.
func (a *Assignment) presumeWriter(claim *claims.Claim, desired engine.Desired) {
	if claim.Confirmed() {
		return
	}
	entry := a.outputs.Entry(desired.Resource.GroupVersionResource, claim.Key)
	if !index.Owned(entry, a.owner) || !entry.Summary.Shared {
		return
	}
	if writer := a.triggers.FailingWriter(entry.Summary.Trigger); writer != nil {
		claim.Presume(&writer.Claimant)
	}
}

func (a *Assignment) commitWrites(s *serving, results []serve.Result) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.endRun(s, results)
}

// endRun is the only time at which a trigger gives up what it no longer wants: what replaces that has been tried.
func (a *Assignment) endRun(s *serving, results []serve.Result) {
	t, problem := s.trigger, serve.Worst(results)
	for i, claim := range s.won {
		a.endWrite(t, claim, results[i])
	}
	switch {
	case !s.worker.Plan.InForce() && problem != nil:
		a.triggers.Abandon(t, s.run, 0)
		return
	case problem.Pending():
		a.triggers.Abandon(t, s.run, problem.Pause)
		return
	}
	for i, claim := range s.won {
		a.followUp(s, claim, results[i])
	}
	a.finish(s, results)
	a.giveUp(s)
	a.advance()
}

func (a *Assignment) endWrite(t *triggers.Trigger, claim *claims.Claim, result serve.Result) {
	switch {
	case result.Problem == nil:
	case claim.Winner() == &t.Claimant.Party:
		claim.NoteFailure()
	default: // the object has passed to another meanwhile, so the problem is no longer this trigger's
		a.triggers.Mark(t, 0, queue.Backlog)
	}
	drifted := claim.EndWrite(&t.Claimant, result.Memory, result.Version, a.outputs.Entry(claim.Resource(), claim.Key))
	if !drifted.IsZero() {
		a.triggers.WakeSince(claim.Winner(), drifted)
	}
}

func (a *Assignment) followUp(s *serving, claim *claims.Claim, result serve.Result) {
	switch {
	case result.Outcome == serve.Deferred && a.pass.surveyed:
		a.triggers.Mark(s.trigger, 0, queue.Backlog)
	case result.Outcome == serve.Deferred:
		a.triggers.Defer(s.trigger)
	case result.Outcome == serve.ToReplace:
		a.endanger(claim, decide.Replacement)
	case result.Outcome == serve.ToBlank:
		a.endanger(claim, decide.Blanking)
	case result.Problem == nil || result.Outcome == serve.Updated || result.Problem.Reason == v1.ReasonImmutable:
		a.strays.Forget(claim.Key)
	}
}

func (a *Assignment) endanger(claim *claims.Claim, need decide.Need) {
	if target, found := a.prunable(claim.Resource(), claim.Key); found {
		a.strays.Endangered(target, need)
	}
}

// finish records how a run ended.
func (a *Assignment) finish(s *serving, results []serve.Result) {
	t, f, failed := s.trigger, &s.finding, serve.Worst(results)
	ending := triggers.Ending{Problem: f.Problem, Wrote: len(s.won) > 0, OneShot: !s.worker.Plan.View.Synchronized()}
	if f.Standing == decide.Wanting {
		ending.Problem, ending.Writes = failed, serve.Failures(s.orders, results)
	}
	if f.Standing == decide.Wanting && failed == nil {
		ending.Problem = serve.Incomplete(&f.Evaluation)
		ending.LacksSource = ending.Problem != nil && f.Failed == nil
	}
	before := a.triggers.Finish(t, s.run, ending)
	if ending.Problem != nil && f.Standing.TakenUp() && !a.plan.Skips(ending.Problem) {
		a.report.Problem(s.run.Key, ending.Problem, before)
		s.tellTenant(ending, before, results)
	}
	if t.Claimant.Standing == decide.ServedOnce || t.Claimant.Standing == decide.ExemptAndFailing {
		a.sources.Forget(&t.Dependent)
	} else {
		s.reader.Commit()
	}
}

// tellTenant tells of a problem once, and only if it will not pass by itself.
func (s *serving) tellTenant(ending triggers.Ending, before *health.Problem, results []serve.Result) {
	switch {
	case before != nil && before.Reason == ending.Problem.Reason && before.Transient == ending.Problem.Transient:
	case len(ending.Writes) > 0:
		s.worker.TellOfRefusals(s.orders, results)
	case ending.Problem.Lasts() || ending.LacksSource:
		s.worker.TellOfFailure(s.run, ending.Problem)
	}
}

func (a *Assignment) dismiss(s *serving) {
	a.triggers.Dismiss(s.trigger, s.finding.Presence == serve.Departed)
	a.sources.Forget(&s.trigger.Dependent)
	a.giveUp(s)
	a.advance()
}

// giveUp takes a trigger out of the claims that it no longer has. Each object passes to another trigger, or to the sweep.
func (a *Assignment) giveUp(s *serving) {
	left, ended := a.claims.Retain(&s.trigger.Claimant, s.wanted)
	for _, claim := range append(left, s.wanted...) {
		a.triggers.Wake(claim.HandOver(), queue.Backlog)
	}
	for _, claim := range ended {
		a.strays.Forget(claim.Key)
		if target, found := a.prunable(claim.Resource(), claim.Key); found {
			a.strays.Abandoned(target, s.run.Changed)
		}
	}
	a.strays.TriggerChanged(s.run.Key, s.run.Changed)
}
