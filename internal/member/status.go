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
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
)

const problemsShown = 5

// Status returns the status to store, and whether to ask again in a moment though nothing happens.
func (a *Assignment) Status() (status v1.PolicyAssignmentStatus, again bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	status = *a.status.latest.DeepCopy()
	a.outputs.Describe(&status)
	if a.plan.Removal == "" {
		status.Ledger, again = a.triggers.AdvanceLedger(status.Ledger, a.plan.View.TriggerCluster().Clock().Now().Unix())
	}
	if a.ctx.Err() == nil {
		a.describe(&status, time.Now())
	}
	status.HubSources = a.hubSources(status.HubSources)
	status.Ledger.Revision = a.ledgerRevision(status.Revision)
	a.status.latest, a.status.told = status, false
	return status, again
}

// hubSources returns what is to be staged. What was read before stays on the list until every trigger has had its say,
// since the old value of a source that nobody reads is thrown away.
func (a *Assignment) hubSources(before []v1.SourceScope) []v1.SourceScope {
	if a.config.Pins == nil {
		return nil
	}
	scopes := slices.DeleteFunc(a.sources.OnHub(), func(scope v1.SourceScope) bool { // a trigger's namespace is no source
		return !a.loop.hub.trust.Reaches(schema.GroupResource{Group: scope.Group, Resource: scope.Resource}, scope.Namespace)
	})
	if a.ctx.Err() != nil || a.pass.progress != decide.Steady || !a.agenda.Unfinished().Clear() || a.status.troubled {
		scopes = append(scopes, before...)
	}
	return access.SortScopes(scopes)
}

// describe sets all of a status that tells how the policy does.
func (a *Assignment) describe(status *v1.PolicyAssignmentStatus, now time.Time) {
	troubles, skipped := a.troubles()
	h := a.health(troubles, skipped, now)
	a.explainRefusal(h.Faults, h.Problems)
	troubled := len(h.Faults) > 0 || len(h.Problems) > 0 || h.Overdue != nil
	if a.status.troubled && !troubled {
		a.catchUp(now)
		h.Progress = min(h.Progress, a.pass.progress)
	}
	a.status.troubled = troubled
	reason, message := decide.Readiness(h)
	asksHub := a.brake.Held() != nil && a.brake.Held().Counting
	if reason == v1.ReasonProgressing && a.resuming(now) && !asksHub {
		return
	}
	a.status.behind = h.Overdue != nil || h.Progress == decide.Evaluating
	hasJustLeft := reason == v1.ReasonRemoved && len(status.Conditions) > 0 && status.Conditions[0].Reason != reason
	if status.Revision != a.config.Revision.Name || status.Sources != a.config.Pins.Name() || hasJustLeft {
		status.Conditions = nil // a soak counts from the time at which this change was complete
	}
	status.Sources = a.config.Pins.Name()
	status.ObservedGeneration, status.Revision = a.config.Generation, a.config.Revision.Name
	status.Held, status.Remainders = a.brake.Held(), a.brake.Remainders()
	status.FirstPass = status.FirstPass && !a.pass.ended
	status.Surveying = len(h.Faults) == 0 && !status.FirstPass && !a.resuming(now) && a.surveying(now)

	status.Counts = a.triggers.Counts()
	status.Downstreams, status.Patches = a.outputs.Count(), a.claims.Patches()
	for _, trouble := range troubles {
		if trouble.Problem.Reason == v1.ReasonWaiting {
			status.WaitingTriggers++
		} else {
			status.FailedTriggers++
		}
	}
	problems := slices.Concat(h.Faults, h.Problems)
	if h.Overdue != nil && h.Progress != decide.Evaluating && reason == v1.ReasonProgressing {
		problems = append(problems, *h.Overdue)
	}
	status.Problems = problems[:min(len(problems), problemsShown)]

	ready := metav1.Condition{Type: v1.ConditionReady, Status: metav1.ConditionFalse, ObservedGeneration: a.config.Generation, Reason: reason, Message: message}
	if decide.IsReady(reason) {
		ready.Status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(&status.Conditions, ready)
}

// surveying reports whether the brake's report may lack deletions that a change to the whole fleet is about to cause.
func (a *Assignment) surveying(now time.Time) bool {
	if !a.brake.Counted() {
		return true
	}
	if a.departure != nil {
		return a.departure.Judging()
	}
	// A backlog of the member's own events is no concern of the others.
	behind := !a.agenda.Unfinished().Passed(now.Add(-decide.Patience))
	if a.pass.progress == decide.Steady {
		return behind && a.readsHub()
	}
	return behind || a.strays.Judging()
}

func (a *Assignment) readsHub() bool { return a.plan.View.HubTriggers() || len(a.sources.OnHub()) > 0 }

func (a *Assignment) health(troubles []triggers.Trouble, skipped []*health.Problem, now time.Time) decide.Health {
	h := decide.Health{Progress: a.pass.progress, Leaving: a.plan.Removal != "", OneShot: !a.plan.View.Synchronized(), Overdue: a.overdue(now)}
	switch {
	case a.config.Suspended && a.tasks.running > 0:
		h.Activity = decide.Suspending
	case a.config.Suspended:
		h.Activity = decide.Suspended
	}
	leavesStrays := h.Leaving && a.strays.Len() > 0
	held := a.brake.Held()
	if leavesStrays || a.departure != nil || held != nil && !held.Counting { // a hold is among the problems only once it is counted
		h.Progress = min(h.Progress, decide.Sweeping)
	}
	for _, fault := range append(a.faults(), a.tasks.panicked) {
		if a.plan.Skips(fault) {
			skipped = append(skipped, fault)
		} else {
			h.Faults = append(h.Faults, shown(fault)...)
		}
	}
	for _, problem := range skipped {
		h.Skipped = max(h.Skipped, problem.Message)
	}
	slices.SortFunc(h.Faults, func(x, y v1.Problem) int { return cmp.Compare(x.Message, y.Message) })
	h.Faults = slices.Compact(h.Faults)

	if a.departure != nil {
		h.Problems = shown(a.brake.Problem(), a.departure.Problem(), a.strays.Problem())
	} else {
		h.Problems = shown(a.strays.Problem(), a.pass.problem, a.brake.Problem())
	}
	for _, trouble := range troubles[:min(len(troubles), problemsShown)] {
		h.Problems = append(h.Problems, v1.Problem{Trigger: trouble.Party.Key.String(), Reason: trouble.Problem.Reason, Message: trouble.Problem.Message})
	}
	return h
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

// troubles returns each trigger's problem: failures before waits, and the oldest trigger first. Those that the policy
// allows come apart.
func (a *Assignment) troubles() (sorted []triggers.Trouble, skipped []*health.Problem) {
	troubles := a.disagreements()
	for key, trouble := range a.triggers.Troubles() {
		if a.plan.Skips(trouble.Problem) {
			skipped = append(skipped, trouble.Problem)
		} else {
			troubles[key] = trouble
		}
	}
	rank := func(t triggers.Trouble) int {
		if t.Problem.Reason == v1.ReasonWaiting {
			return 1
		}
		return 0
	}
	return slices.SortedFunc(maps.Values(troubles), func(x, y triggers.Trouble) int {
		return cmp.Or(cmp.Compare(rank(x), rank(y)), decide.Older(&x.Party, &y.Party))
	}), skipped
}

func (a *Assignment) disagreements() map[downstream.Key]triggers.Trouble {
	troubles := map[downstream.Key]triggers.Trouble{}
	for _, d := range a.claims.Dissents() {
		// While a change is reaching them, they may differ only in that one has yet to see it.
		if !a.triggers.InStep(d.Winner, d.Dissenter) {
			continue
		}
		message := decide.Dissent(d.Object, d.Winner)
		if known, found := troubles[d.Dissenter]; !found || message < known.Problem.Message {
			troubles[d.Dissenter] = a.triggers.TroubleOf(d.Dissenter, health.New(v1.ReasonTriggersDisagree, health.OnEvent, message))
		}
	}
	return troubles
}

// overdue describes the work that has been due for longer than decide.Patience, or returns nil.
func (a *Assignment) overdue(now time.Time) *v1.Problem {
	const advice = "; if that lasts, look for a slow admission webhook or API server in the member"
	limit := now.Add(-decide.Patience)
	problem := &v1.Problem{Reason: v1.ReasonProgressing}
	strays, firstStray := a.strays.Unfinished()
	switch {
	case !a.agenda.Unfinished().Passed(limit):
		problem.Message = fmt.Sprintf("changes have been due for more than %s", decide.Patience) + advice
		if count, first := a.triggers.Overdue(limit); count > 0 {
			problem.Trigger = first.String()
			problem.Message = fmt.Sprintf("it is one of %d whose changes have been due for more than %s", count, decide.Patience) + advice
		}
	case !strays.Passed(limit) && a.brake.Held() != nil && a.brake.Held().Counting:
		problem.Message = fmt.Sprintf("the removal of %s waits to be counted with the deletions in other members", firstStray)
	case !strays.Passed(limit):
		problem.Message = fmt.Sprintf("the removal of %s has been due for more than %s", firstStray, decide.Patience) + advice
	case !a.unswept().Passed(limit):
		problem.Message = fmt.Sprintf("a look at unwanted objects has been due for more than %s", decide.Patience) + advice
	default:
		return nil
	}
	return problem
}

// ledgerRevision names the revision that the ledger's marks speak of, unless that is the described one. A synchronized
// policy serves all that they cover, and so does not care.
func (a *Assignment) ledgerRevision(described string) string {
	if a.pass.previous != nil && a.pass.progress != decide.Evaluating && !a.triggers.AnyCovered() {
		a.pass.previous = nil
	}
	if a.pass.previous == nil || a.plan.View.Synchronized() || a.pass.previous.Revision.Name == described {
		return ""
	}
	return a.pass.previous.Revision.Name
}
