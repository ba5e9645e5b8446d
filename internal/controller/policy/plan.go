package policy

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// situation is all that a plan is made from.
type situation struct {
	policy  *v1.GeneratingPolicy
	inForce inForce
	// strategy is nil unless the revision in force is the spec's. A rollout then stays where it is.
	strategy *rollout.Strategy
	// reselected is when the selector was edited, if some member that it added may still lack an assignment.
	reselected time.Time
	// orphaning is true if the policy was deleted with --cascade=orphan.
	orphaning bool
	// predecessor has the starts of a policy of this name that was deleted a short while ago.
	predecessor starts
	members     []v1.MemberCluster
	assignments []v1.PolicyAssignment
	now         time.Time
}

// plan is what a policy's assignments should be.
type plan struct {
	slots []*slot
	// obsolete assignments are deleted, which deletes nothing in a member.
	obsolete []*v1.PolicyAssignment

	inForce inForce
	rollout *v1.RolloutStatus
	// wait is how long a soak has left, or 0.
	wait time.Duration
}

func makePlan(s situation) *plan {
	p := &plan{inForce: s.inForce}
	unplaced := map[string]*v1.PolicyAssignment{}
	for i := range s.assignments {
		a := &s.assignments[i]
		if a.Spec.PolicyUID == s.policy.UID {
			unplaced[a.Spec.Member] = a
		} else {
			p.obsolete = append(p.obsolete, a)
		}
	}
	selector, err := labels.Parse(s.inForce.Selector)
	selectorKnown := err == nil && s.inForce.Revision != ""
	for i := range s.members {
		member := &s.members[i]
		current := unplaced[member.Name]
		var selected bool
		if selectorKnown {
			selected = Selects(s.policy, selector, member)
		} else { // nothing joins or leaves on a guess
			selected = current != nil && Selects(s.policy, labels.Everything(), member)
		}
		if slot := s.place(member, current, selected); slot != nil {
			p.slots = append(p.slots, slot)
			delete(unplaced, member.Name)
		}
	}
	for _, a := range unplaced {
		p.obsolete = append(p.obsolete, a)
	}
	p.stage(s)
	return p
}

// place returns nil if the member is to have no assignment. It leaves a selected member's revision to stage.
func (s situation) place(member *v1.MemberCluster, current *v1.PolicyAssignment, selected bool) *slot {
	switch {
	case status.Health(member).Reason == v1.ReasonDuplicate:
		return nil
	case current == nil && !selected:
		return nil
	case current == nil:
		return &slot{member: member, wanted: v1.PolicyAssignmentSpec{
			Policy: ReferenceTo(s.policy), PolicyUID: s.policy.UID, Member: member.Name, Suspend: s.policy.Spec.Suspend,
			Start: s.start(member),
		}}
	}
	slot := &slot{member: member, current: current, wanted: current.Spec}
	slot.wanted.Suspend, slot.wanted.Removal = s.policy.Spec.Suspend, ""
	if approvalSpent(current) {
		slot.wanted.Approved = ""
	}
	if selected {
		return slot
	}
	if current.Spec.Revision == "" { // it never ran
		return nil
	}
	slot.wanted.Removal = Removal(s.policy, member)
	if s.orphaning {
		slot.wanted.Removal = v1.RemovalOrphan
	}
	if deleting(s.policy) {
		// What the spec says of pruning now holds, wherever its rollout had come to.
		slot.wanted.Revision = cmp.Or(s.inForce.Revision, current.Spec.Revision)
	}
	if s.awaitsRemoval(slot) {
		return slot
	}
	return nil
}

// awaitsRemoval reports whether the assignment of a member that is no longer selected must stay for now.
func (s situation) awaitsRemoval(slot *slot) bool {
	// Until status has the selector, this assignment may be its only record.
	if !deleting(s.policy) && s.policy.Status.ClusterSelector != s.inForce.Selector {
		return true
	}
	if slot.report().Reason == v1.ReasonRemoved {
		return false
	}
	if slot.canAct() {
		return true
	}
	// A member that cannot act is waited for only if something was written in it. Where that is only to be marked as
	// released, the wait must not hold up a deletion.
	written := len(slot.current.Status.Kinds) > 0
	onlyMarks := slot.wanted.Removal == v1.RemovalOrphan && deleting(s.policy)
	return written && !onlyMarks
}

// approvalSpent reports whether the member has seen the approval, and holds that set no longer.
func approvalSpent(a *v1.PolicyAssignment) bool {
	stillHeld := a.Status.Held != nil && a.Status.Held.ID == a.Spec.Approved
	return a.Status.ObservedGeneration == a.Generation && !stillHeld
}

func deleting(policy *v1.GeneratingPolicy) bool { return policy.DeletionTimestamp != nil }

// Selects reports whether a policy with that clusterSelector is to run in a member.
func Selects(policy *v1.GeneratingPolicy, selector labels.Selector, member *v1.MemberCluster) bool {
	return !deleting(policy) && !member.Spec.Drain && selector.Matches(labels.Set(registration.Labels(member)))
}

// Removal says how a policy leaves a member that it no longer Selects.
func Removal(policy *v1.GeneratingPolicy, member *v1.MemberCluster) v1.Removal {
	evaluation := policy.Spec.Evaluation
	switch {
	case evaluation.OrphanDownstreamOnPolicyDelete.On() || !evaluation.Synchronize.On():
		return v1.RemovalOrphan
	case member.Spec.Drain:
		return v1.RemovalDrained
	case deleting(policy):
		return v1.RemovalPolicyDeleted
	}
	return v1.RemovalDeselected
}

// start goes on from that of a predecessor, whose deletion took the downstreams of triggers that are older than this policy.
func (s situation) start(member *v1.MemberCluster) metav1.Time {
	earlier, found := s.predecessor[member.Name]
	if found && s.policy.Spec.Evaluation.Synchronize.On() && member.CreationTimestamp.Before(&s.policy.CreationTimestamp) {
		return earlier
	}
	return start(s.policy, s.reselected, member)
}

// start is the latest of the policy's creation, the member's registration, and the member's coming to match. It is taken
// from the objects, not the clock, since the hub may have been down then.
func start(policy *v1.GeneratingPolicy, reselected time.Time, member *v1.MemberCluster) metav1.Time {
	latest := policy.CreationTimestamp.Time
	for _, t := range []time.Time{reselected, registration.Since(member)} {
		if t.After(latest) {
			latest = t
		}
	}
	return metav1.NewTime(latest.Truncate(time.Second))
}

// selectorEdited returns when a policy's selector changed from one text to another.
func selectorEdited(policy *v1.GeneratingPolicy, from, to string, now time.Time) time.Time {
	if len(to) < len(from) { // a removal leaves no time behind
		return now
	}
	return edits.LastChange(policy)
}

// stage gives each selected member its revision.
func (p *plan) stage(s situation) {
	var step rollout.Step
	if s.strategy != nil {
		if s.policy.Spec.Rollout != nil && !p.inForce.rolledOut() && !deleting(s.policy) {
			step = s.strategy.Next(p.rolloutMembers(), s.now)
		}
		if step.Status == nil {
			p.inForce.Stable = p.inForce.Revision
		}
	}
	p.rollout, p.wait = step.Status, step.Wait
	for _, slot := range p.slots {
		switch {
		case slot.leaving():
		case step.Reached[slot.member.Name] || p.inForce.rolledOut():
			slot.wanted.Revision = p.inForce.Revision
		case slot.wanted.Revision == "":
			slot.wanted.Revision = p.inForce.Stable
		}
	}
}

func (p *plan) rolloutMembers() (members []rollout.Member) {
	for _, slot := range p.slots {
		if slot.leaving() {
			continue
		}
		m := rollout.Member{Name: slot.member.Name, Labels: registration.Labels(slot.member), Updated: slot.wanted.Revision == p.inForce.Revision}
		if m.Updated { // what a member said of an earlier revision is no failure of this one
			state := slot.state()
			cannotVouch := state.phase == suspended && !slot.wanted.Suspend
			m.Failed = state.phase == failed || cannotVouch
			m.ReadySince = state.readySince
		}
		members = append(members, m)
	}
	return members
}

// revisions are those that the plan gives to members, now or when they join.
func (p *plan) revisions() sets.Set[string] {
	names := sets.New(p.inForce.Revision, p.inForce.Stable)
	for _, slot := range p.slots {
		names.Insert(slot.wanted.Revision)
	}
	return names.Delete("")
}

// revisionsOf returns the revisions that assignments are given, or have last run. A member needs the one that it ran
// until its ledger speaks of the next.
func revisionsOf(assignments []v1.PolicyAssignment) sets.Set[string] {
	names := sets.New[string]()
	for i := range assignments {
		names.Insert(assignments[i].Spec.Revision, assignments[i].Status.Revision, assignments[i].Status.Ledger.Revision)
	}
	return names.Delete("")
}
