package policy

import (
	"k8s.io/apimachinery/pkg/labels"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// A rollout takes members from what is stable to what is in force. That has three parts: the revision, the selector and,
// where they are staged, the values of hub sources.

// candidate is how one member stands with the policy before a rollout has had its say.
type candidate struct {
	member  *v1.MemberCluster
	current *v1.PolicyAssignment
	// selected goes by the selector in force. moving is true if a staged edit of that has changed the answer.
	selected, moving bool
	// slot is nil if the member is to have no assignment.
	slot *slot
}

// runs reports whether the policy is assigned to the member, and not leaving.
func (c *candidate) runs() bool { return c.current != nil && c.current.Spec.Removal == "" }

func (s situation) versionsAreStable() bool {
	return s.inForce.rolledOut() && s.targetSources() == s.inForce.StableSources
}

func (s situation) underWay() bool { return !s.versionsAreStable() || s.inForce.FormerSelector != nil }

// change identifies what is rolled out. A selector that is not staged is no part of it.
func (s situation) change() string {
	selector := ""
	if s.inForce.FormerSelector != nil {
		selector = "staged " + s.inForce.Selector
	}
	return digest.Stable(12, s.inForce.Revision, selector, s.targetSources())
}

// stage decides how far the change goes now, and gives each member its part of it.
func (p *plan) stage(s situation, candidates []*candidate) {
	step, finished := s.nextStep(candidates)
	if finished {
		p.inForce.Stable, p.inForce.FormerSelector, p.inForce.StableSources = p.inForce.Revision, nil, s.targetSources()
	}
	if step.Status != nil {
		step.Status.Change = s.change()
	}
	p.rollout, p.wait = step.Status, step.Wait
	if step.Status == nil && s.sourcesUndone() {
		p.rollout = &v1.RolloutStatus{
			Halted: true, Gate: rollout.GateRetry,
			WaitingFor: "a change of the sources, or `hub rollout promote` to try again: the rollout of their present values was undone",
		}
	}
	for _, candidate := range candidates {
		reached := finished || step.Reached[candidate.member.Name]
		if reached && candidate.moving {
			s.move(candidate)
		}
		if candidate.slot != nil {
			p.give(candidate.slot, s.targetSources(), reached, s.keepsVersions(candidate))
			s.noteBaseline(candidate.slot, step.Status != nil)
		}
	}
}

// nextStep returns where the rollout stands, and whether it has finished. One that cannot be taken further has not.
func (s situation) nextStep(candidates []*candidate) (step rollout.Step, finished bool) {
	switch {
	case s.strategy == nil:
		return step, false
	case s.policy.Spec.Rollout == nil || !s.underWay():
		return step, true
	case deleting(s.policy): // Its members go on with what they have until it has left them.
		return step, false
	}
	change := s.rolloutOf(candidates)
	if len(change.Members) == 0 && !s.versionsAreStable() { // No member has tried it, so those that come must take their turns.
		return step, false
	}
	step = s.strategy.Next(change, s.now)
	return step, step.Status == nil
}

// keepsVersions reports whether a member is to stay on its revision and staged sources. The policy that it waits to be
// rid of is no longer meant for it, and it is in no wave. An edit of a deleted policy still reaches the members that its selector matches.
func (s situation) keepsVersions(candidate *candidate) bool {
	staying := !candidate.slot.toldToLeave() && candidate.slot.handover == nil
	revisionLost := candidate.slot.report().Reason == v1.ReasonInvalid
	if staying || revisionLost && s.mayLeave(candidate.slot) {
		return false
	}
	selector, err := labels.Parse(s.inForce.Selector)
	return err != nil || !deleting(s.policy) || !selector.Matches(labels.Set(registration.Labels(candidate.member)))
}

// mayLeave reports whether the policy needs no further permit to leave a member, and so generates nothing more there.
func (s situation) mayLeave(slot *slot) bool {
	return decide.RemovalInEffect(&v1.PolicySpec{Prune: s.prune}, slot.wanted.Removal, slot.wanted.Budget.Permits) != ""
}

// move lets a staged selector add or drop a member.
func (s situation) move(candidate *candidate) {
	candidate.slot = s.place(candidate.member, candidate.current, candidate.selected)
	if candidate.slot != nil && candidate.current == nil {
		candidate.slot.wanted.Start = Start(s.policy, candidate.member, s.now, s.inheritedStarts)
	}
}

// give sets a member's versions. One that the rollout has not reached keeps what it has, or joins on the stable ones.
func (p *plan) give(slot *slot, targetSources string, reached, keepsVersions bool) {
	wanted := &slot.wanted
	switch {
	case keepsVersions:
	case reached || p.inForce.rolledOut():
		wanted.Revision = p.inForce.Revision
	case wanted.Revision == "":
		wanted.Revision = p.inForce.Stable
	}
	switch {
	case keepsVersions && wanted.Sources != "":
	case reached && !keepsVersions || targetSources == p.inForce.StableSources:
		wanted.Sources = targetSources
	case wanted.Sources == "":
		wanted.Sources = p.inForce.StableSources
	}
}

func (s situation) rolloutOf(candidates []*candidate) rollout.Change {
	change := rollout.Change{SelectsNone: s.inForce.FormerSelector != nil, Promotion: s.promotion.For(s.change())}
	for _, candidate := range candidates {
		change.SelectsNone = change.SelectsNone && !candidate.selected
		if m, concerned := s.rolloutMember(candidate); concerned {
			change.Members = append(change.Members, m)
		}
	}
	return change
}

func (s situation) rolloutMember(candidate *candidate) (m rollout.Member, concerned bool) {
	m = rollout.Member{Name: candidate.member.Name, Labels: registration.Labels(candidate.member)}
	slot := candidate.slot
	switch {
	case slot == nil:
		return m, candidate.moving && candidate.selected
	case candidate.moving && !candidate.selected:
		m.Updated = slot.toldToLeave()
	case slot.toldToLeave() || slot.handover != nil:
		return m, candidate.moving
	case !candidate.moving && s.versionsAreStable():
		return m, false
	default:
		m.Updated = candidate.current != nil && slot.wanted.Revision == s.inForce.Revision && slot.wanted.Sources == s.targetSources()
	}
	if m.Updated { // what a member said before is no failure of this change
		m.Outcome, m.ReadySince = slot.outcome(s.policy.Spec.Rollout.HaltOn)
		m.TakenUp, m.Away = slot.report().Reason != "", slot.away()
	}
	return m, true
}
