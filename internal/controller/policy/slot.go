package policy

import (
	"reflect"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// slot is the policy's place in one member.
type slot struct {
	member *v1.MemberCluster
	// current is nil if there is no assignment yet.
	current *v1.PolicyAssignment
	wanted  v1.PolicyAssignmentSpec
	// unwritten says why the assignment could not be made as wanted, if that was tried and failed.
	unwritten *writeError
	// handover is nil unless the policy is to leave the member, and goes on enforcing there for now.
	handover *handover
}

func (s *slot) toldToLeave() bool { return s.wanted.Removal != "" }

func (s *slot) upToDate() bool {
	if s.current == nil {
		return false
	}
	spec := s.current.Spec
	return spec.Revision == s.wanted.Revision && spec.Suspend == s.wanted.Suspend && spec.Removal == s.wanted.Removal &&
		spec.Sources == s.wanted.Sources && spec.MemberUID == s.wanted.MemberUID && spec.Approved == s.wanted.Approved &&
		reflect.DeepEqual(spec.Prune, s.wanted.Prune) && sameBudget(spec.Budget, s.wanted.Budget)
}

func sameBudget(a, b v1.Budget) bool {
	samePermit := func(x, y v1.Permit) bool { return x.ID == y.ID && x.Type == y.Type && x.Leaving == y.Leaving }
	sameSpending := func(x, y v1.Spending) bool { return x.Count == y.Count && x.Time.Equal(&y.Time) }
	return a.Hold == b.Hold && slices.EqualFunc(a.Permits, b.Permits, samePermit) && slices.EqualFunc(a.Spent, b.Spent, sameSpending)
}

// report returns the assignment's Ready condition, if it answers what is wanted of it now.
func (s *slot) report() metav1.Condition {
	if !s.upToDate() || s.current.Status.ClusterID != s.member.Status.ClusterID {
		return metav1.Condition{}
	}
	return status.Current(s.current.Status.Conditions, s.current, v1.ConditionReady)
}

// canAct reports whether the member can be expected to do what is wanted.
func (s *slot) canAct() bool {
	connected := status.Health(s.member).Status == metav1.ConditionTrue
	paused := s.wanted.Suspend || status.Suspended(s.member)
	return connected && !paused && s.state().phase != failed
}

type phase int

const (
	progressing phase = iota
	enforced
	suspended
	failed
)

// state is how the policy does in a member.
type state struct {
	phase phase
	// readySince is zero unless the policy is enforced.
	readySince time.Time
	// problems has at least one entry if the policy has failed, and otherwise none.
	problems []v1.Problem
}

func (s *slot) state() state {
	health, report := status.Health(s.member), s.report()
	switch {
	case s.unwritten != nil:
		return s.failedWith(s.unwritten.problem())
	case health.Reason == v1.ReasonConnecting:
		return state{phase: progressing}
	case health.Status != metav1.ConditionTrue:
		message := words.Clip(health.Reason+": "+health.Message, maxMemberMessage)
		return s.failedWith(v1.Problem{Reason: v1.ReasonMemberNotReady, Message: message})
	case s.handover != nil:
		return state{phase: progressing}
	case report.Status == metav1.ConditionTrue:
		return state{phase: enforced, readySince: report.LastTransitionTime.Time}
	case report.Reason == "", report.Reason == v1.ReasonProgressing, report.Reason == v1.ReasonRemoved:
		return state{phase: progressing}
	case report.Reason == v1.ReasonSuspended:
		return state{phase: suspended}
	case len(s.current.Status.Problems) > 0:
		return s.failedWith(s.current.Status.Problems...)
	}
	return s.failedWith(v1.Problem{Reason: report.Reason, Message: words.Clip(report.Message, maxMemberMessage)})
}

func (s *slot) failedWith(problems ...v1.Problem) state {
	result := state{phase: failed}
	for _, problem := range problems[:min(len(problems), problemsPerMember)] {
		problem.Member = s.member.Name
		result.problems = append(result.problems, problem)
	}
	return result
}
