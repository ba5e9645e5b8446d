package member

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/sources"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/internal/member/write"
)

// healingSeparation keeps failures that heal one by one from each retrying all the others.
const healingSeparation = 5 * time.Second

// failures has the writes of one policy that did not leave an object or a patch as it is wanted. A write is retried by
// evaluating its trigger again.
type failures struct {
	a         *Assignment
	byTrigger map[*decide.Trigger]map[downstream.Key]*failure
	// retried is when all that had failed was last retried.
	retried time.Time
}

type failure struct {
	// problem is nil if nobody need be told, as in a namespace that is being deleted.
	problem *health.Problem
	refusal decide.Refusal
	// count is that of the tries in a row, and version that of the object that the last has left, if any.
	count   int
	version string
	// obstacles are what the write has found in its way. A change of those has the trigger evaluated again.
	obstacles *obstacles
}

type obstacles = sources.Dependent[*triggers.Trigger]

// newObstacles returns what a write for a trigger is to read through.
func (f *failures) newObstacles(t *decide.Trigger) (*obstacles, *sources.Reader[*triggers.Trigger]) {
	found := &obstacles{Of: f.a.triggers.Find(t.Key)}
	return found, f.a.sources.NewReader(f.a.plan.View, found)
}

func (f *failures) get(t *decide.Trigger, key downstream.Key) *failure { return f.byTrigger[t][key] }

// enter records how a write has gone, in place of the last. desired is what was to be written.
func (f *failures) enter(t *decide.Trigger, key downstream.Key, desired *unstructured.Unstructured, result write.Result, found *obstacles) {
	a, problem, before := f.a, result.Problem, failure{}
	if last := f.get(t, key); last != nil {
		before = *last
	}
	f.clear(t, key)
	if problem == nil {
		a.noteHealed(before.problem)
	}
	if problem == nil && !found.ReadsAnything() {
		return
	}
	if f.byTrigger[t] == nil {
		f.byTrigger[t] = map[downstream.Key]*failure{}
	}
	f.byTrigger[t][key] = &failure{problem, result.Refusal, before.count + 1, result.Version, found}
	if problem == nil {
		return
	}
	if problem.Retry != health.OnEvent {
		a.triggers.RetryAfter(found.Of, problem.Delay(before.count+1, len(f.byTrigger)+a.triggers.Troubled()))
	}
	if !a.plan.Skips(problem) && result.Refusal != decide.Superseded {
		a.report.Problem(t.Key, problem, before.problem)
		if problem.IsNewsAfter(before.problem) {
			a.worker().TellOfRefusal(desired, problem)
		}
	}
}

func (f *failures) clear(t *decide.Trigger, key downstream.Key) {
	last := f.get(t, key)
	if last == nil {
		return
	}
	f.a.sources.Forget(last.obstacles)
	delete(f.byTrigger[t], key)
	if len(f.byTrigger[t]) == 0 {
		delete(f.byTrigger, t)
	}
}

// noteHealed follows the end of a problem, which may be nil. Whatever has healed it, such as a grant, has probably healed
// the others too.
func (a *Assignment) noteHealed(problem *health.Problem) {
	if problem != nil && problem.Retry != health.OnEvent && time.Since(a.failures.retried) > healingSeparation {
		a.retryAll()
	}
}

func (f *failures) retryAll() {
	for _, failures := range f.byTrigger {
		for _, failed := range failures {
			if failed.problem != nil && failed.problem.Retry != health.OnEvent {
				failed.count = 0
				f.a.triggers.RetryAfter(failed.obstacles.Of, 0)
			}
		}
	}
}

// problemOf returns the one that stands for all of a trigger's writes, or nil. It is always the same of the same.
func (f *failures) problemOf(t *decide.Trigger) (worst *health.Problem) {
	for _, failed := range f.byTrigger[t] {
		worst = health.Worse(worst, failed.problem)
	}
	return worst
}

// substitutesOf says how it stands with what a trigger wants in place of one of its strays.
func (f *failures) substitutesOf(t *triggers.Trigger, stray downstream.Key) (substitutes decide.Substitutes) {
	if t.Fails() {
		return decide.Unwritten
	}
	for key, failed := range f.byTrigger[&t.Trigger] {
		if failed.problem != nil {
			substitutes = max(substitutes, decide.SubstitutesAfter(key, failed.refusal, stray))
		}
	}
	return substitutes
}

// tellOfConflicts is called as the policy begins to leave. An object that is in conflict may be one of its own that lost
// its marks while no hub ran, and nothing will report it from now on.
func (f *failures) tellOfConflicts() {
	told := 0
	for _, failures := range f.byTrigger {
		for _, failed := range failures {
			if failed.problem != nil && failed.problem.Reason == v1.ReasonConflict && failed.refusal != decide.Superseded && told < problemsShown {
				f.a.report.Event(corev1.EventTypeWarning, v1.ReasonLeftBehind, downstream.Key{}, "the policy leaves, and does not touch this: "+failed.problem.Message)
				told++
			}
		}
	}
}
