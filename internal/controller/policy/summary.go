package policy

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

const (
	problemsShown     = 8
	problemsPerMember = 3
	maxMemberMessage  = 600
)

// obstacles are what keeps a generation from being in force, apart from its members.
type obstacles struct {
	// invalid says what is wrong with the spec.
	invalid error
	// failed are writes that the generation needs.
	failed []*writeError
	// missing are the inputs that are lost.
	missing []missingInput
	// underWay is true if another such write has yet to end.
	underWay bool
	// handover is the first that keeps the policy in a member which it is to leave, or nil.
	handover *handover
}

// note takes the outcomes of writes that the generation needs.
func (o *obstacles) note(outcomes ...error) {
	for _, outcome := range outcomes {
		if failed := failure(outcome); failed != nil {
			o.failed = append(o.failed, failed)
		} else if missing, is := errors.AsType[missingInput](outcome); is {
			o.missing = append(o.missing, missing)
		} else if outcome != nil {
			o.underWay = true
		}
	}
}

// summarize adds the members' reports up to the policy's status.
func summarize(policy *v1.GeneratingPolicy, p *plan, o obstacles) v1.PolicyStatus {
	s := v1.PolicyStatus{
		ObservedGeneration: policy.Generation, Conditions: policy.Status.DeepCopy().Conditions,
		Revision: p.inForce.Revision, StableRevision: p.inForce.Stable, ClusterSelector: p.inForce.Selector,
		FormerClusterSelector: p.inForce.FormerSelector, Sources: p.inForce.Sources, StableSources: p.inForce.StableSources,
		History: p.history, Pruned: p.pruned, Rollout: p.rollout, Members: int32(len(p.slots)),
	}
	for _, write := range o.failed {
		s.Problems = append(s.Problems, write.problem())
	}
	for _, missing := range o.missing {
		s.Problems = append(s.Problems, v1.Problem{Reason: v1.ReasonInputMissing, Message: missing.Error()})
	}
	members := map[phase][]string{}
	for _, slot := range p.slots {
		if slot.current != nil {
			add(&s, slot.current)
		}
		o.handover = cmp.Or(o.handover, slot.handover)
		state := slot.state()
		if state.phase == enforced && (slot.wanted.Revision != p.inForce.Revision || slot.wanted.Sources != p.inForce.Sources) {
			state.phase = progressing
		}
		if state.phase == enforced && slot.report().Reason == v1.ReasonSkipped {
			s.SkippedMembers++
		}
		members[state.phase] = append(members[state.phase], slot.member.Name)
		s.Problems = append(s.Problems, state.problems...)
	}
	s.ReadyMembers, s.FailedMembers = int32(len(members[enforced])), int32(len(members[failed]))
	s.Problems = s.Problems[:min(len(s.Problems), problemsShown)]

	reason, message := readiness(policy, &s, members, o)
	switch {
	case !deleting(policy) || len(p.slots) == 0:
	case reason == v1.ReasonDeletionsHeld: // its message has the way out
		message = "being deleted: " + message
	default:
		message = "being deleted: " + message + "; to stop waiting and keep the objects, run `hub keep " + words.PolicyName(ReferenceTo(policy)) + "`"
	}
	setConditions(&s, policy, o.invalid, reason, message)
	setCompliance(&s, policy, p.slots)
	return s
}

// readiness gives the gravest reason why the policy is not Ready, or its achievement.
func readiness(policy *v1.GeneratingPolicy, s *v1.PolicyStatus, members map[phase][]string, o obstacles) (reason, message string) {
	failing, rolling := members[failed], s.Rollout != nil
	switch {
	case o.invalid != nil && !deleting(policy):
		return v1.ReasonInvalid, o.invalid.Error()
	case len(o.failed)+len(o.missing) > 0:
		return s.Problems[0].Reason, s.Problems[0].String()
	case len(failing) > 0 && rolling && s.Rollout.Halted:
		return v1.ReasonRolloutHalted, "halted" + inWave(s.Rollout) + ": " + s.Problems[0].String()
	case rolling && s.Rollout.Halted:
		return v1.ReasonRolloutHalted, "halted" + inWave(s.Rollout) + ", waiting for " + s.Rollout.WaitingFor
	case len(failing) > 1:
		return s.Problems[0].Reason, s.Problems[0].String() + "; also failing: " + words.Few(failing[1:])
	case len(failing) == 1:
		return s.Problems[0].Reason, s.Problems[0].String()
	case o.handover != nil:
		return v1.ReasonProgressing, "waiting for " + o.handover.waitingFor
	case rolling && !policy.Spec.Suspend:
		return v1.ReasonProgressing, strings.TrimSpace(inWave(s.Rollout)) + ", waiting for " + s.Rollout.WaitingFor
	case !rolling && len(members[progressing]) > 0:
		return v1.ReasonProgressing, "waiting for " + words.Few(members[progressing])
	case o.underWay:
		return v1.ReasonProgressing, "waiting for the hub's API server"
	case policy.Spec.Suspend:
		return v1.ReasonSuspended, "the policy is suspended"
	case len(members[suspended]) > 0:
		return v1.ReasonSuspended, "suspended in " + words.Few(members[suspended])
	case s.Members == 0:
		return v1.ReasonNoMembers, "the policy selects no member, and so enforces nothing"
	}
	return achievement(policy, s)
}

// achievement is the reason and the message of a policy that is Ready in all its members.
func achievement(policy *v1.GeneratingPolicy, s *v1.PolicyStatus) (reason, message string) {
	reason, done := v1.ReasonEnforced, "enforced"
	switch {
	case !policy.Spec.Synchronizes():
		reason, done = v1.ReasonServed, "served once, and not kept in sync,"
	case policy.Spec.Mode == v1.ModeObserve:
		reason, done = v1.ReasonObserving, s.Observed.String()+"; observed, and not enforced,"
	case policy.Spec.Mode == v1.ModeProtect:
		done = "enforced and protected"
	}
	message = fmt.Sprintf("%s in %d of %d members", done, s.ReadyMembers-s.SkippedMembers, s.Members)
	if policy.Spec.Mode == v1.ModeProtect && s.Patches > 0 {
		message += fmt.Sprintf("; its %d patches are only repaired, since no patch is protected", s.Patches)
	}
	if s.SkippedMembers > 0 {
		message += fmt.Sprintf("; %d lack a kind, and are skipped", s.SkippedMembers)
	}
	if s.OlderTriggers > 0 {
		message += fmt.Sprintf("; older triggers passed over: %d (see generateExisting)", s.OlderTriggers)
	}
	if s.SkippedTriggers > 0 {
		message += fmt.Sprintf("; triggers passed over because the hub generated them: %d (see skipBackgroundRequests)", s.SkippedTriggers)
	}
	return reason, message
}

func inWave(r *v1.RolloutStatus) string {
	if r.Wave == "" {
		return " before the first wave"
	}
	return " in wave " + r.Wave
}

func add(total *v1.PolicyStatus, a *v1.PolicyAssignment) {
	one := &a.Status
	total.Triggers += one.Triggers
	total.WaitingTriggers += one.WaitingTriggers
	total.FailedTriggers += one.FailedTriggers
	total.SkippedTriggers += one.SkippedTriggers
	total.OlderTriggers += one.OlderTriggers
	total.ExemptTriggers += one.ExemptTriggers
	total.Patches += one.Patches
	total.Downstreams += one.Downstreams
	total.Observed = total.Observed.Plus(one.Observed)
	if held := budget.Awaiting(a); held != nil {
		total.HeldDeletions += held.Count
	}
}

func setConditions(s *v1.PolicyStatus, policy *v1.GeneratingPolicy, invalid error, reason, message string) {
	if invalid != nil {
		status.Set(&s.Conditions, policy, v1.ConditionAccepted, false, v1.ReasonInvalid, invalid.Error())
	} else {
		status.Set(&s.Conditions, policy, v1.ConditionAccepted, true, v1.ReasonCompiled, "compiled")
	}
	status.SetReady(&s.Conditions, policy, decide.IsReady(reason), reason, message)
	s.ConditionStatus = nil // Argo CD shows a policy that lacks it as Progressing, and one that is not ready as Degraded.
	if policy.GroupVersionKind().Group == v1.KyvernoGroup && reason != v1.ReasonProgressing {
		s.ConditionStatus = &v1.ConditionStatus{Ready: decide.IsReady(reason), Message: words.Clip(message, maxMemberMessage)}
	}
}
