package member

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/strays"
)

const (
	problemsShown = 5
	// longestResume is how long a stored status may stand unchecked while its member waits for its turn to start.
	longestResume = time.Minute
)

// Status returns the status to store. It is computed from the assignment's state.
func (a *Assignment) Status() v1.PolicyAssignmentStatus {
	a.loop.mu.Lock()
	defer a.loop.mu.Unlock()
	status := *a.status.DeepCopy()
	a.outputs.Describe(&status)
	status.Ledger = a.triggers.Ledger(a.plan.Synchronized(), a.pass.evaluated)
	knowsAllReads := false
	if a.ctx.Err() == nil {
		d := &description{a: a, now: time.Now(), backlog: a.backlog()}
		d.describe(&status)
		knowsAllReads = d.health.Progress == decide.Steady && d.backlog.Unwritten.Clear() && !d.health.Troubled()
	}
	status.HubSources = a.hubSources(status.HubSources, knowsAllReads)
	a.status = status
	return status
}

// hubSources returns what is to be staged. What was read before stays on the list until every trigger has had its say,
// since the old value of a source that nobody reads is thrown away.
func (a *Assignment) hubSources(before []v1.SourceScope, knowsAll bool) []v1.SourceScope {
	if a.config.Pins == nil {
		return nil
	}
	scopes := slices.DeleteFunc(a.sources.OnHub(), func(scope v1.SourceScope) bool { // A trigger's namespace is no source.
		return !a.loop.hub.Trust.Reaches(schema.GroupResource{Group: scope.Group, Resource: scope.Resource}, scope.Namespace)
	})
	if !knowsAll {
		scopes = append(scopes, before...)
	}
	return access.SortScopes(scopes)
}

func (a *Assignment) readsHub() bool { return a.plan.View.HubTriggers() || a.sources.ReadsHub() }

// resuming reports whether the status that an earlier process stored may stand, until all has been looked at. So a
// restart that finds nothing wrong stores nothing.
func (a *Assignment) resuming(now time.Time) bool {
	p := &a.pass
	switch {
	case p.ended || len(a.status.Conditions) == 0 || a.status.ObservedGeneration != a.config.Generation:
		return false
	case p.admitted.IsZero():
		return now.Before(p.assigned.Add(longestResume))
	}
	return now.Before(p.admitted.Add(decide.Patience))
}

// description is one look at how a policy does in a member.
type description struct {
	a       *Assignment
	now     time.Time
	backlog queue.Horizons
	health  decide.Health
	// skipped are the problems that the policy allows.
	skipped []*health.Problem
}

// describe sets all of a status that tells how the policy does.
func (d *description) describe(status *v1.PolicyAssignmentStatus) {
	a, h, problems := d.a, &d.health, d.triggerProblems()
	d.assess(problems)
	a.explainRefusal(h.Faults, h.Problems)
	if h.Troubled() || a.pass.wasTroubled {
		a.pass.recovered = d.now
	}
	a.pass.wasTroubled, h.Progress = h.Troubled(), a.progress(d.backlog)
	held := a.brake.Held()
	if a.plan.Asking != "" || a.awaitsProbe() || held != nil && !held.Counting { // A hold is among the problems only once it has been counted.
		h.Progress = min(h.Progress, decide.Sweeping)
	}
	reason, message := decide.Readiness(*h)
	asksHub := held != nil && held.Counting
	if reason == v1.ReasonProgressing && a.resuming(d.now) && !asksHub {
		return
	}
	hasJustLeft := reason == v1.ReasonRemoved && len(status.Conditions) > 0 && status.Conditions[0].Reason != reason
	if status.Revision != a.config.Revision.Name || status.Sources != a.config.Pins.Name() || hasJustLeft {
		status.Conditions = nil // A soak counts from the time at which this change was complete.
	}
	status.ObservedGeneration, status.Revision, status.Sources = a.config.Generation, a.config.Revision.Name, a.config.Pins.Name()
	status.Held, status.Remainders = held, a.brake.Remainders()
	status.FirstPass = status.FirstPass && !a.pass.ended
	status.Surveying = len(h.Faults) == 0 && !status.FirstPass && !a.resuming(d.now) && d.surveying()

	status.Counts = a.triggers.Counts()
	status.Downstreams, status.Patches = a.outputs.Count(), d.patchesInPlace()
	status.Mode, status.Observed = h.Mode, a.countComparisons()
	for _, problem := range problems {
		if problem.Reason == v1.ReasonWaiting {
			status.WaitingTriggers++
		} else {
			status.FailedTriggers++
		}
	}
	all := slices.Concat(h.Faults, h.Problems)
	if h.Overdue != nil && h.Progress != decide.Evaluating && reason == v1.ReasonProgressing {
		all = append(all, *h.Overdue)
	}
	status.Problems = all[:min(len(all), problemsShown)]

	ready := metav1.Condition{Type: v1.ConditionReady, Status: metav1.ConditionFalse, ObservedGeneration: a.config.Generation, Reason: reason, Message: message}
	if decide.IsReady(reason) {
		ready.Status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(&status.Conditions, ready)
}

func (d *description) patchesInPlace() (count int32) {
	for c := range d.a.claims.patched {
		if d.a.plan.Observes() { // These are from before it did.
			count += int32(len(index.PatchIDs(c.entry(), d.a.plan.Owns)))
			continue
		}
		for _, p := range c.patches {
			if p.WasInPlace && p.state != failed {
				count++
			}
		}
	}
	return count
}

// surveying reports whether the brake's report may lack deletions that a change to the whole fleet is about to cause.
func (d *description) surveying() bool {
	a := d.a
	judging := a.claims.anyStray((*strays.Stray).Judging)
	behind := !d.backlog.Unwritten.Passed(d.now.Add(-decide.Patience))
	switch {
	case !a.brake.Counted():
		return true
	case a.plan.Asking != "":
		return judging
	case a.progress(d.backlog) == decide.Steady: // A backlog of the member's own events is no concern of the others.
		return behind && a.readsHub()
	}
	return behind || judging
}

// assess sets all of the health but its Progress.
func (d *description) assess(triggerProblems []v1.Problem) {
	a, h := d.a, &d.health
	h.Leaving, h.OneShot, h.Mode, h.Overdue = a.plan.Leaving != "", !a.plan.Synchronized(), a.plan.Spec.Mode, d.overdue()
	switch {
	case a.config.Suspended && a.working > 0:
		h.Activity = decide.Suspending
	case a.config.Suspended:
		h.Activity = decide.Suspended
	}
	h.Faults = shown(d.faults()...)
	for _, problem := range d.skipped {
		h.Skipped = max(h.Skipped, problem.Message)
	}

	var ofStrays *health.Problem
	for s := range a.claims.openStrays() {
		ofStrays = health.Worse(ofStrays, s.Problem())
	}
	var stillProtected *health.Problem
	for _, failed := range a.claims.stillProtected {
		stillProtected = health.Worse(stillProtected, failed.problem)
	}
	h.Problems = shown(a.unprotected(), stillProtected, ofStrays, a.pass.problem, a.brake.Problem())
	if a.plan.Asking != "" {
		slices.Reverse(h.Problems)
	}
	h.Problems = append(h.Problems, triggerProblems[:min(len(triggerProblems), problemsShown)]...)
}

// faults returns those that the policy does not allow, in a fixed order.
func (d *description) faults() (faults []*health.Problem) {
	for _, fault := range append(d.a.faults(), d.a.panicked) {
		if d.a.plan.Skips(fault) {
			d.skipped = append(d.skipped, fault)
		} else if fault != nil {
			faults = append(faults, fault)
		}
	}
	slices.SortFunc(faults, func(x, y *health.Problem) int { return cmp.Compare(x.Message, y.Message) })
	return slices.CompactFunc(faults, func(x, y *health.Problem) bool { return x.Message == y.Message })
}

// shown passes over problems that are nil.
func shown(problems ...*health.Problem) (all []v1.Problem) {
	for _, p := range problems {
		if p != nil {
			all = append(all, v1.Problem{Reason: p.Reason, Message: p.Message})
		}
	}
	return all
}

// triggerProblems returns one problem for each trigger that has any: failures before waits, and the oldest trigger first.
func (d *description) triggerProblems() (sorted []v1.Problem) {
	a, byTrigger := d.a, map[*decide.Trigger]*health.Problem{}
	for t, troubles := range a.triggers.Troubles() {
		var worst *health.Problem
		for _, trouble := range troubles {
			worst = health.Worse(worst, trouble.Problem)
		}
		if a.plan.Skips(worst) {
			d.skipped = append(d.skipped, worst)
		} else {
			byTrigger[&t.Trigger] = worst
		}
	}
	for t, problem := range d.disagreements() {
		byTrigger[t] = cmp.Or(byTrigger[t], problem)
	}
	waits := func(t *decide.Trigger) int {
		if byTrigger[t].Reason == v1.ReasonWaiting {
			return 1
		}
		return 0
	}
	for _, t := range slices.SortedFunc(maps.Keys(byTrigger), func(x, y *decide.Trigger) int { return cmp.Or(waits(x)-waits(y), decide.Older(x, y)) }) {
		sorted = append(sorted, v1.Problem{Trigger: t.Key.String(), Reason: byTrigger[t].Reason, Message: byTrigger[t].Message})
	}
	return sorted
}

// disagreements leaves out the triggers that a change has yet to reach, since they may differ only in that.
func (d *description) disagreements() map[*decide.Trigger]*health.Problem {
	table, problems := d.a.triggers, map[*decide.Trigger]*health.Problem{}
	if !d.a.plan.Synchronized() {
		return nil
	}
	for c := range d.a.claims.shared {
		winner, _ := c.wishes.Winner()
		for _, t := range c.wishes.Overruled() {
			if table.IsUpToDate(winner.Trigger.Key) && table.IsUpToDate(t.Key) {
				problem := health.New(v1.ReasonTriggersDisagree, health.OnEvent, decide.Disagreement(c.key(), winner.Trigger.Key))
				problems[t] = health.Worse(problems[t], problem)
			}
		}
	}
	return problems
}

// overdue describes the work that has been due for longer than decide.Patience, or returns nil.
func (d *description) overdue() *v1.Problem {
	a, limit := d.a, d.now.Add(-decide.Patience)
	if d.backlog.All.Passed(limit) {
		return nil
	}
	late := fmt.Sprintf("been due for more than %s; if that lasts, look for a slow admission webhook or API server in the member", decide.Patience)
	problem := &v1.Problem{Reason: v1.ReasonProgressing, Message: "changes have " + late}
	var stray string
	for s := range a.claims.openStrays() {
		if !s.AtRest() && !s.Due.Passed(limit) && (stray == "" || s.Key.String() < stray) {
			stray = s.Key.String()
		}
	}
	switch count, oldest := a.triggers.Overdue(limit); {
	case count > 0:
		problem.Trigger, problem.Message = oldest.Key.String(), fmt.Sprintf("it is one of %d whose changes have %s", count, late)
	case stray == "" || !d.backlog.Unwritten.Passed(limit):
	case a.brake.Held() != nil && a.brake.Held().Counting:
		problem.Message = "the removal of " + stray + " waits to be counted with the deletions in other members"
	default:
		problem.Message = "the removal of " + stray + " has " + late
	}
	return problem
}
