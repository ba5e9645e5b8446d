package policy

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// noteBaseline records how a member does as a rollout reaches it. That is so whatever haltOn says, since it may be edited
// midway. Only what the member said of stable versions counts: a second try must not inherit the first one's problems.
func (s situation) noteBaseline(slot *slot, rolling bool) {
	current, wanted := slot.current, &slot.wanted
	if current != nil && current.Spec.Revision == wanted.Revision && current.Spec.Sources == wanted.Sources && current.Spec.Removal == wanted.Removal {
		return
	}
	before := wanted.Baseline
	wanted.Baseline = nil
	if !rolling {
		return
	}
	wanted.Baseline = &v1.Baseline{Away: slot.away()}
	switch {
	case current == nil:
	case current.Status.Revision == s.inForce.Stable && current.Status.Sources == s.inForce.StableSources:
		wanted.Baseline.Triggers = current.Status.FailedTriggers + current.Status.WaitingTriggers
		for _, problem := range current.Status.Problems {
			wanted.Baseline.Problems = append(wanted.Baseline.Problems, digestOf(problem))
		}
	case before != nil:
		wanted.Baseline.Problems, wanted.Baseline.Triggers = before.Problems, before.Triggers
	}
}

// digestOf identifies a problem by its trigger and reason. Any edit of the policy may change its message.
func digestOf(problem v1.Problem) string { return digest.Stable(10, problem.Trigger, problem.Reason) }

// away reports whether the member can do nothing, whatever it is told.
func (s *slot) away() bool {
	health := status.Health(s.member)
	down := health.Status != metav1.ConditionTrue && health.Reason != v1.ReasonConnecting
	return down || status.Suspended(s.member)
}

// outcome says what has come of the change that a member was given.
func (s *slot) outcome(haltOn v1.HaltOn) (outcome rollout.Outcome, readySince time.Time) {
	state, report, baseline := s.state(), s.report(), s.wanted.Baseline
	excuses := haltOn == v1.HaltOnNewProblems && baseline != nil && s.unwritten == nil
	switch {
	case state.phase == enforced:
		return rollout.Ready, state.readySince
	case report.Reason == v1.ReasonRemoved:
		return rollout.Ready, report.LastTransitionTime.Time
	case excuses && baseline.Away && s.away():
		return rollout.PassedOver, time.Time{}
	case state.phase == progressing, state.phase == suspended && s.wanted.Suspend:
		return rollout.Busy, time.Time{}
	case excuses && !s.away() && hasOnlyKnownProblems(&s.current.Status, baseline):
		return rollout.AsBefore, time.Time{}
	}
	return rollout.Failed, time.Time{}
}

// hasOnlyKnownProblems goes by the few that status shows, and by the number of all.
func hasOnlyKnownProblems(now *v1.PolicyAssignmentStatus, baseline *v1.Baseline) bool {
	isNew := func(problem v1.Problem) bool { return !slices.Contains(baseline.Problems, digestOf(problem)) }
	return len(now.Problems) > 0 && !slices.ContainsFunc(now.Problems, isNew) && now.FailedTriggers+now.WaitingTriggers <= baseline.Triggers
}
