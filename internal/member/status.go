package member

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
)

const problemsShown = 5

// Status returns the status to store, and whether to ask again in a moment though nothing happens.
func (a *Assignment) Status() (status v1.PolicyAssignmentStatus, again bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.notified = false
	status = *a.status.DeepCopy()
	status.Kinds = a.recordedKinds()
	again = a.advanceLedger(&status.Ledger)

	counts, problems := a.tally()
	ready := a.condition(problems)
	// A restart that finds nothing wrong has nothing to say until it has looked at everything.
	resuming := !a.passed && ready.Reason == v1.ReasonProgressing && status.ObservedGeneration == a.config.Generation
	if (!resuming || status.Conditions == nil) && a.ctx.Err() == nil {
		if status.Revision != a.config.Revision.Name {
			status.Conditions = nil // a soak counts from the time at which this revision became Ready
		}
		status.ObservedGeneration, status.Revision = a.config.Generation, a.config.Revision.Name
		status.Counts, status.Problems, status.Held = counts, problems, a.sweep.held
		meta.SetStatusCondition(&status.Conditions, ready)
	}
	a.status = status
	return status, again
}

func (a *Assignment) recordedKinds() (kinds []metav1.GroupVersionResource) {
	for resource, out := range a.outputs {
		if out.recorded {
			kinds = append(kinds, metav1.GroupVersionResource(resource))
		}
	}
	slices.SortFunc(kinds, func(a, b metav1.GroupVersionResource) int { return cmp.Compare(a.String(), b.String()) })
	return kinds
}

// advanceLedger leaves the ledger alone while an index is unread, since its triggers would drop out of the record.
func (a *Assignment) advanceLedger(l *v1.Ledger) (behind bool) {
	horizon := a.loop.connection.Clock().Now().Unix() - 1
	for _, kind := range a.kinds {
		switch {
		case kind.scanned == nil && kind.watcher.Err() == nil || kind.scanned == nil && len(a.setup.problems) == 0:
			return false
		case kind.watcher.Err() != nil:
			horizon = 0
		}
	}
	if !a.ledgerOutdated || a.plan.removal != "" {
		return false
	}
	var items []ledger.Item
	for _, t := range a.triggers {
		if t.debt == ledger.Owed || t.debt == ledger.Served {
			items = append(items, ledger.Item{UID: t.uid, Due: t.due, Owed: t.debt == ledger.Owed})
		}
	}
	*l, behind = ledger.Advance(*l, items, horizon)
	return behind && horizon > 0
}

// tally counts, and returns the first few problems: the assignment's own, then failures, then waits.
func (a *Assignment) tally() (counts v1.Counts, problems []v1.Problem) {
	for _, p := range append(slices.Clone(a.setup.problems), a.sweep.problem) {
		if p != nil {
			problems = append(problems, v1.Problem{Reason: p.reason, Message: p.message})
		}
	}
	slices.SortFunc(problems, func(a, b v1.Problem) int { return cmp.Compare(a.Message, b.Message) })
	if a.sweep.held != nil {
		problems = append(problems, v1.Problem{Reason: v1.ReasonDeletionsHeld, Message: a.heldMessage()})
	}
	troubled := a.disagreements()
	for _, t := range a.triggers {
		if t.matched {
			counts.Triggers++
		}
		if t.problem != nil && !t.problem.listing() && (t.matched || t.debt != ledger.None) {
			troubled[t] = t.problem
		}
	}
	var order []*trigger
	for t, p := range troubled {
		if order = append(order, t); p.reason == v1.ReasonWaiting {
			counts.WaitingTriggers++
		} else {
			counts.FailedTriggers++
		}
	}
	slices.SortFunc(order, func(x, y *trigger) int {
		if waits := troubled[x].reason == v1.ReasonWaiting; waits != (troubled[y].reason == v1.ReasonWaiting) {
			return map[bool]int{true: 1, false: -1}[waits]
		}
		return older(x, y)
	})
	for _, t := range order[:min(len(order), problemsShown)] {
		problems = append(problems, v1.Problem{Trigger: t.key.String(), Reason: troubled[t].reason, Message: troubled[t].message})
	}
	byKind := map[schema.GroupResource]int32{} // a kind may be watched in two versions
	for resource, out := range a.outputs {
		byKind[resource.GroupResource()] = max(byKind[resource.GroupResource()], a.countDownstreams(out))
	}
	for _, count := range byKind {
		counts.Downstreams += count
	}
	return counts, problems[:min(len(problems), problemsShown)]
}

func (a *Assignment) disagreements() map[*trigger]*problem {
	troubled := map[*trigger]*problem{}
	if !a.settled() {
		return troubled
	}
	for _, c := range a.claims {
		if other := c.dissenter(); other != nil {
			message := fmt.Sprintf("wants %s otherwise than the older trigger %s, which wins", c.key, c.winner().key)
			if known := troubled[other]; known == nil || message < known.message {
				troubled[other] = &problem{reason: v1.ReasonTriggersDisagree, message: clip(message)}
			}
		}
	}
	return troubled
}

func (a *Assignment) condition(problems []v1.Problem) metav1.Condition {
	ready := metav1.Condition{Type: v1.ConditionReady, Status: metav1.ConditionFalse, ObservedGeneration: a.config.Generation}
	switch {
	case a.config.Suspended && a.running == 0:
		ready.Reason, ready.Message = v1.ReasonSuspended, "nothing is written until the policy and the member are resumed"
	case len(problems) > 0 && (a.settled() || len(a.setup.problems) > 0):
		ready.Reason, ready.Message = problems[0].Reason, problems[0].String()
	case a.passing || a.config.Suspended || len(problems) > 0 || a.plan.removal != "" && len(a.sweep.strays) > 0:
		ready.Reason, ready.Message = v1.ReasonProgressing, "evaluating triggers"
	case a.plan.removal != "":
		ready.Reason, ready.Message = v1.ReasonRemoved, "the policy has left the member"
	default:
		ready.Status, ready.Reason, ready.Message = metav1.ConditionTrue, v1.ReasonEnforced, "every trigger is served"
	}
	return ready
}
