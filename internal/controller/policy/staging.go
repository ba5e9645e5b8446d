package policy

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// A rollout takes members from what is stable to what is in force. That has three parts: the revision, the selector and,
// where they are staged, the values of hub sources.

// seat is how one member stands with the policy before a rollout has had its say.
type seat struct {
	member  *v1.MemberCluster
	current *v1.PolicyAssignment
	// selected goes by the selector in force. moving is true if a staged edit of that has changed the answer.
	selected, moving bool
	// slot is nil if the member is to have no assignment.
	slot *slot
}

// runs reports whether the policy is assigned to the member, and not leaving.
func (s *seat) runs() bool { return s.current != nil && s.current.Spec.Removal == "" }

func (s situation) versionsAreStable() bool {
	return s.inForce.rolledOut() && s.sources.target == s.sources.stable
}

func (s situation) underWay() bool { return !s.versionsAreStable() || s.inForce.FormerSelector != nil }

// change identifies what is rolled out. A selector that is not staged is no part of it.
func (s situation) change() string {
	selector := ""
	if s.inForce.FormerSelector != nil {
		selector = "staged " + s.inForce.Selector
	}
	return digest.Stable(12, s.inForce.Revision, selector, s.sources.target)
}

// stage decides how far the change goes now, and gives each member its part of it.
func (p *plan) stage(s situation, seats []*seat) {
	step, finished := s.nextStep(seats)
	if finished {
		p.inForce.Stable, p.inForce.FormerSelector, p.sources.stable = p.inForce.Revision, nil, p.sources.target
	}
	if step.Status != nil {
		step.Status.Change = s.change()
	}
	p.rollout, p.wait = step.Status, step.Wait
	for _, seat := range seats {
		reached := finished || step.Reached[seat.member.Name]
		if reached && seat.moving {
			s.move(seat)
		}
		if seat.slot != nil {
			p.give(seat.slot, reached, s.keepsVersions(seat))
			s.noteBaseline(seat.slot, step.Status != nil)
		}
	}
}

// nextStep returns where the rollout stands, and whether it has finished. One that cannot be taken further has not.
func (s situation) nextStep(seats []*seat) (step rollout.Step, finished bool) {
	switch {
	case s.strategy == nil:
		return step, false
	case s.policy.Spec.Rollout == nil || !s.underWay():
		return step, true
	case deleting(s.policy): // Its members go on with what they have until it has left them.
		return step, false
	}
	change := s.rolloutOf(seats)
	if len(change.Members) == 0 && !s.versionsAreStable() { // No member has tried it, so those that come must take their turns.
		return step, false
	}
	step = s.strategy.Next(change, s.now)
	return step, step.Status == nil
}

// keepsVersions reports whether a member is to stay on its revision and staged sources. The policy that it waits to be
// rid of is no longer meant for it, and it is in no wave. An edit of a deleted policy still reaches the members that its selector matches.
func (s situation) keepsVersions(seat *seat) bool {
	staying := !seat.slot.leaving() && seat.slot.handover == nil
	revisionLost := seat.slot.report().Reason == v1.ReasonInvalid
	if staying || revisionLost && s.mayLeave(seat.slot) {
		return false
	}
	selector, err := labels.Parse(s.inForce.Selector)
	return err != nil || !deleting(s.policy) || !selector.Matches(labels.Set(registration.Labels(seat.member)))
}

// mayLeave reports whether the policy needs no further permit to leave a member, and so generates nothing more there.
func (s situation) mayLeave(slot *slot) bool {
	return decide.RemovalInEffect(&v1.PolicySpec{Prune: s.prune}, slot.wanted.Removal, slot.wanted.Budget.Permits) != ""
}

// move lets a staged selector add or drop a member.
func (s situation) move(seat *seat) {
	seat.slot = s.place(seat.member, seat.current, seat.selected)
	if seat.slot != nil && seat.current == nil {
		seat.slot.wanted.Start = metav1.NewTime(s.now.Truncate(time.Second))
	}
}

// give sets a member's versions. One that the rollout has not reached keeps what it has, or joins on the stable ones.
func (p *plan) give(slot *slot, reached, keepsVersions bool) {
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
	case reached && !keepsVersions || p.sources.target == p.sources.stable:
		wanted.Sources = p.sources.target
	case wanted.Sources == "":
		wanted.Sources = p.sources.stable
	}
}

func (s situation) rolloutOf(seats []*seat) rollout.Change {
	change := rollout.Change{SelectsNone: s.inForce.FormerSelector != nil, Promotion: rollout.PromotionOf(s.policy).For(s.change())}
	for _, seat := range seats {
		change.SelectsNone = change.SelectsNone && !seat.selected
		if m, concerned := s.rolloutMember(seat); concerned {
			change.Members = append(change.Members, m)
		}
	}
	return change
}

func (s situation) rolloutMember(seat *seat) (m rollout.Member, concerned bool) {
	m = rollout.Member{Name: seat.member.Name, Labels: registration.Labels(seat.member)}
	slot := seat.slot
	switch {
	case slot == nil:
		return m, seat.moving && seat.selected
	case seat.moving && !seat.selected:
		m.Updated = slot.leaving()
	case slot.leaving() || slot.handover != nil:
		return m, seat.moving
	case !seat.moving && s.versionsAreStable():
		return m, false
	default:
		m.Updated = seat.current != nil && slot.wanted.Revision == s.inForce.Revision && slot.wanted.Sources == s.sources.target
	}
	if m.Updated { // what a member said before is no failure of this change
		m.Outcome, m.ReadySince = slot.outcome(s.policy.Spec.Rollout.HaltOn)
		m.TakenUp, m.Away = slot.report().Reason != "", slot.away()
	}
	return m, true
}
