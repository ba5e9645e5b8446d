package policy

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/deletion"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// situation is all that a plan is made from.
type situation struct {
	policy  *v1.GeneratingPolicy
	inForce inForce
	// strategy is nil unless the revision in force is the spec's. A rollout then stays where it is.
	strategy *rollout.Strategy
	// orphaning is true if the policy was deleted with --cascade=orphan.
	orphaning bool
	// inheritedStarts are the recorded starts of the deleted policies that this one goes on from.
	inheritedStarts deletion.Starts
	// awaitedPeers is called only if the policy is about to leave a member. assignmentOf returns nil if there is none.
	awaitedPeers func() ([]awaitedPeer, error)
	assignmentOf func(policy v1.PolicyReference, member string) *v1.PolicyAssignment
	// waitingSince has, by assignment, when the wait for peers began.
	waitingSince map[types.UID]time.Time
	// promotion is what `hub rollout` has recorded on the policy.
	promotion rollout.Promotion
	// prune has the rules of the latest spec, with the hub's defaults.
	prune v1.Prune
	// members are in the order of their names.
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
	pruned  *v1.PruneCount
	history []v1.HistoryEntry
	// wait is how soon to look again though nothing happens, or 0.
	wait time.Duration
}

func makePlan(s situation) *plan {
	p := &plan{inForce: s.inForce, history: s.history()}
	unplaced := map[string]*v1.PolicyAssignment{}
	for i := range s.assignments {
		a := &s.assignments[i]
		if a.Spec.PolicyUID == s.policy.UID && !s.outlived(a) {
			unplaced[a.Spec.Member] = a
		} else {
			p.obsolete = append(p.obsolete, a)
		}
	}
	candidates := s.candidates(unplaced)
	p.stage(s, candidates)
	for _, candidate := range candidates {
		if candidate.slot == nil {
			continue
		}
		p.slots = append(p.slots, candidate.slot)
		delete(unplaced, candidate.member.Name)
		if candidate.slot.handover != nil {
			p.wait = sooner(p.wait, candidate.slot.handover.again)
		}
	}
	for _, a := range unplaced {
		p.obsolete = append(p.obsolete, a)
	}
	slices.SortFunc(p.obsolete, func(a, b *v1.PolicyAssignment) int { return cmp.Compare(a.Name, b.Name) })
	p.settle(s)
	return p
}

// outlived reports whether an assignment's MemberCluster has been deleted and made anew. The new one may lack labels
// that were put on the old one by hand, so it starts afresh, and the policy does not leave it for their lack.
func (s situation) outlived(a *v1.PolicyAssignment) bool {
	at, found := slices.BinarySearchFunc(s.members, a.Spec.Member, func(m v1.MemberCluster, name string) int { return cmp.Compare(m.Name, name) })
	return found && !a.IsFor(&s.members[at])
}

// candidates places each member as if no rollout had reached it.
func (s situation) candidates(assignments map[string]*v1.PolicyAssignment) (candidates []*candidate) {
	selector, err := labels.Parse(s.inForce.Selector)
	selectorKnown := err == nil && s.inForce.Revision != ""
	former, err := labels.Parse(ptr.Deref(s.inForce.FormerSelector, s.inForce.Selector))
	for i := range s.members {
		member := &s.members[i]
		if status.Health(member).Reason == v1.ReasonDuplicate {
			continue
		}
		candidate := &candidate{member: member, current: assignments[member.Name]}
		if selectorKnown && err == nil {
			candidate.selected = Selects(s.policy, selector, member)
			candidate.moving = s.inForce.FormerSelector != nil && candidate.selected != Selects(s.policy, former, member)
		} else { // nothing joins or leaves on a guess
			candidate.selected = candidate.current != nil && Selects(s.policy, labels.Everything(), member)
		}
		if candidate.moving {
			candidate.slot = s.place(member, candidate.current, candidate.runs())
		} else {
			candidate.slot = s.place(member, candidate.current, candidate.selected)
		}
		candidates = append(candidates, candidate)
	}
	return candidates
}

// place returns nil if the member is to have no assignment. It leaves a selected member's revision to stage.
func (s situation) place(member *v1.MemberCluster, current *v1.PolicyAssignment, selected bool) *slot {
	switch {
	case current == nil && !selected:
		return nil
	case current == nil:
		return &slot{member: member, wanted: v1.PolicyAssignmentSpec{
			Policy: ReferenceTo(s.policy), PolicyUID: s.policy.UID, Member: member.Name, MemberUID: member.UID, Suspend: s.policy.Spec.Suspend,
			Start: Start(s.policy, member, s.inForce.Reselected.Time, s.inheritedStarts), PolicyCreated: s.policy.CreationTimestamp, Prune: &s.prune,
		}}
	}
	slot := &slot{member: member, current: current, wanted: current.Spec}
	slot.wanted.Suspend, slot.wanted.Removal = s.policy.Spec.Suspend, ""
	slot.wanted.PolicyCreated, slot.wanted.MemberUID = s.policy.CreationTimestamp, member.UID
	carryBudget(&slot.wanted, current, s.prune)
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
	CarryDeparture(&slot.wanted, current)
	if current.Spec.Removal == "" && s.handsOver() {
		slot.handover = s.awaitHandover(slot)
	}
	if slot.handover != nil {
		// What a policy that orphans wrote now would stay for good. It waits only so that a successor can have its ledger.
		slot.wanted.Suspend = slot.wanted.Suspend || slot.wanted.Removal == v1.RemovalOrphan
		slot.wanted.Removal = ""
		return slot
	}
	if s.awaitsRemoval(slot) {
		return slot
	}
	return nil
}

// awaitsRemoval reports whether the assignment of a member that is no longer selected must stay for now.
func (s situation) awaitsRemoval(slot *slot) bool {
	// A rollout goes by the report that the member has left.
	if !deleting(s.policy) && s.inForce.FormerSelector != nil && !slot.member.Spec.Drain {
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
	onlyMarks := decide.Leaving(&slot.wanted) == v1.RemovalOrphan && deleting(s.policy)
	return hasWritten(slot.current) && !onlyMarks
}

func hasWritten(a *v1.PolicyAssignment) bool {
	return len(a.Status.Kinds)+len(a.Status.PatchedKinds) > 0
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
	case evaluation.OrphanDownstreamOnPolicyDelete.On() || !policy.Spec.Synchronizes():
		return v1.RemovalOrphan
	case policy.Spec.Mode == v1.ModeObserve: // Nothing is deleted, even in a member that has yet to get this revision.
		return v1.RemovalOrphan
	case member.Spec.Drain:
		return v1.RemovalDrained
	case deleting(policy):
		return v1.RemovalPolicyDeleted
	}
	return v1.RemovalDeselected
}

// Start returns the latest of a policy's creation, the last edit of its selector, and a member's registration or coming to
// match. It is taken from the objects and not from the clock, since the hub may have been down then.
func Start(policy *v1.GeneratingPolicy, member *v1.MemberCluster, reselected time.Time, inherited deletion.Starts) metav1.Time {
	// A predecessor's deletion took the downstreams of triggers that are older than this policy.
	earlier, found := inherited[member.Name]
	if found && policy.Spec.Synchronizes() && member.CreationTimestamp.Before(&policy.CreationTimestamp) {
		return earlier
	}
	start := Written(policy)
	// Triggers on the hub are the same for all members, so a member that comes later is owed what the others were given.
	if policy.Spec.TriggerSource != v1.TriggerSourceHub || !policy.Spec.Synchronizes() {
		start = slices.MaxFunc([]time.Time{start, reselected, registration.Since(member)}, time.Time.Compare)
	}
	return metav1.NewTime(start.Truncate(time.Second))
}
