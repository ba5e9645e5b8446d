package policy

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

const (
	problemsShown     = 8
	problemsPerMember = 3
	maxMemberMessage  = 600
)

// summarize adds the members' reports up to the policy's status.
func summarize(policy *v1.GeneratingPolicy, p *plan, invalid error) v1.PolicyStatus {
	s := v1.PolicyStatus{
		ObservedGeneration: policy.Generation, Conditions: policy.Status.DeepCopy().Conditions,
		Revision: p.target, StableRevision: p.stable, ClusterSelector: p.selector, Rollout: p.rollout, Members: int32(len(p.slots)),
	}
	var suspended, busy, failed []string
	for _, slot := range p.slots {
		if slot.current != nil {
			add(&s, slot.current.Status)
		}
		switch state := slot.state(); {
		case state.failed():
			failed = append(failed, slot.member.Name)
			s.Problems = append(s.Problems, slot.problems(state)...)
		case state.Reason == v1.ReasonSuspended:
			suspended = append(suspended, slot.member.Name)
		case state.Status == metav1.ConditionTrue && slot.wanted.Revision == p.target:
			s.ReadyMembers++
		default:
			busy = append(busy, slot.member.Name)
		}
	}
	s.FailedMembers, s.Problems = int32(len(failed)), s.Problems[:min(len(s.Problems), problemsShown)]

	reason, message := v1.ReasonEnforced, fmt.Sprintf("enforced in %d of %d members", s.ReadyMembers, s.Members)
	switch {
	case invalid != nil && policy.DeletionTimestamp == nil:
		reason, message = v1.ReasonInvalid, invalid.Error()
	case p.rollout != nil && p.rollout.Halted && len(failed) > 0:
		reason, message = v1.ReasonRolloutHalted, "halted in wave "+p.rollout.Wave+": "+s.Problems[0].String()
	case len(failed) > 0:
		reason, message = s.Problems[0].Reason, s.Problems[0].String()
		if len(failed) > 1 {
			message += "; also failing: " + words.Few(failed[1:])
		}
	case p.rollout != nil && !policy.Spec.Suspend:
		reason, message = v1.ReasonProgressing, "in wave "+p.rollout.Wave+", waiting for "+p.rollout.WaitingFor
	case len(busy) > 0 && p.rollout == nil:
		reason, message = v1.ReasonProgressing, "waiting for "+words.Few(busy)
	case policy.Spec.Suspend:
		reason, message = v1.ReasonSuspended, "the policy is suspended"
	case len(suspended) > 0:
		reason, message = v1.ReasonSuspended, "suspended in "+words.Few(suspended)
	}
	if policy.DeletionTimestamp != nil {
		message = "being deleted; to stop waiting, unregister the member or set orphanDownstreamOnPolicyDelete: " + message
	}
	setConditions(&s, policy, invalid, reason, message)
	return s
}

func add(total *v1.PolicyStatus, one v1.PolicyAssignmentStatus) {
	total.Triggers += one.Triggers
	total.WaitingTriggers += one.WaitingTriggers
	total.FailedTriggers += one.FailedTriggers
	total.Downstreams += one.Downstreams
	if one.Held != nil {
		total.HeldDeletions += one.Held.Count
	}
}

func (s *slot) problems(state state) []v1.Problem {
	problems := []v1.Problem{{Reason: state.Reason, Message: words.Clip(state.Message, maxMemberMessage)}}
	if state.Reason != v1.ReasonMemberNotReady && len(s.current.Status.Problems) > 0 {
		problems = append(problems[:0], s.current.Status.Problems[:min(len(s.current.Status.Problems), problemsPerMember)]...)
	}
	for i := range problems {
		problems[i].Member = s.member.Name
	}
	return problems
}

// setConditions follows kstatus, whose Reconciling and Stalled are present only while true.
func setConditions(s *v1.PolicyStatus, policy *v1.GeneratingPolicy, invalid error, reason, message string) {
	if invalid != nil {
		status.Set(&s.Conditions, policy, v1.ConditionAccepted, false, v1.ReasonInvalid, invalid.Error())
	} else {
		status.Set(&s.Conditions, policy, v1.ConditionAccepted, true, v1.ReasonCompiled, "compiled")
	}
	status.Set(&s.Conditions, policy, v1.ConditionReady, reason == v1.ReasonEnforced, reason, message)

	stalled := reason == v1.ReasonInvalid || reason == v1.ReasonRolloutHalted || reason == v1.ReasonDeletionsHeld
	for _, c := range []struct {
		conditionType string
		holds         bool
	}{{v1.ConditionStalled, stalled}, {v1.ConditionReconciling, !stalled && reason != v1.ReasonEnforced}} {
		if c.holds {
			status.Set(&s.Conditions, policy, c.conditionType, true, reason, words.Clip(message, maxMemberMessage))
		} else {
			meta.RemoveStatusCondition(&s.Conditions, c.conditionType)
		}
	}
}
