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

// plan is what a policy's assignments should be.
type plan struct {
	slots []*slot
	// obsolete assignments are deleted, which deletes nothing in a member.
	obsolete []*v1.PolicyAssignment

	target, stable, selector string
	rollout                  *v1.RolloutStatus
	wait                     time.Duration
}

// slot is the policy's place in one member.
type slot struct {
	member *v1.MemberCluster
	// current is nil if there is no assignment yet.
	current *v1.PolicyAssignment
	wanted  v1.PolicyAssignmentSpec
}

// makePlan takes a nil checked for a spec that is invalid. The last good revision and selector then stay in force.
func makePlan(policy *v1.GeneratingPolicy, checked *Checked, members []v1.MemberCluster, assignments []v1.PolicyAssignment, now time.Time) *plan {
	p := &plan{target: policy.Status.Revision, stable: policy.Status.StableRevision, selector: policy.Status.ClusterSelector}
	if checked != nil {
		p.target, p.selector = checked.Revision.Name, checked.Selector.String()
	}
	selector, err := labels.Parse(p.selector)
	known := err == nil && p.target != ""

	byMember := map[string]*v1.PolicyAssignment{}
	for i := range assignments {
		if a := &assignments[i]; a.Spec.PolicyUID == policy.UID {
			byMember[a.Spec.Member] = a
		} else {
			p.obsolete = append(p.obsolete, a)
		}
	}
	for i := range members {
		s := &slot{member: &members[i], current: byMember[members[i].Name]}
		selected := known && Selects(policy, selector, s.member) || !known && s.current != nil && Selects(policy, labels.Everything(), s.member)
		if status.Health(s.member).Reason != v1.ReasonDuplicate && s.want(policy, p, selected, now) {
			p.slots = append(p.slots, s)
			delete(byMember, s.member.Name)
		}
	}
	for _, a := range byMember {
		p.obsolete = append(p.obsolete, a)
	}
	p.stage(policy, checked, now)
	return p
}

// want sets all of wanted but a selected member's revision, and reports whether there is to be an assignment.
func (s *slot) want(policy *v1.GeneratingPolicy, p *plan, selected bool, now time.Time) bool {
	switch {
	case s.current != nil:
		s.wanted = s.current.Spec
		// An approval is used up once the hub has seen it and holds that set no longer.
		if held := s.current.Status.Held; s.current.Status.ObservedGeneration == s.current.Generation && (held == nil || held.ID != s.wanted.Approved) {
			s.wanted.Approved = ""
		}
	case selected:
		s.wanted = v1.PolicyAssignmentSpec{
			Policy: ReferenceTo(policy), PolicyUID: policy.UID, Member: s.member.Name, Start: start(policy, p.selector, s.member, now),
		}
	default:
		return false
	}
	s.wanted.Suspend, s.wanted.Removal = policy.Spec.Suspend, ""
	if selected {
		return true
	}
	if s.wanted.Revision == "" {
		return false
	}
	if s.wanted.Removal = Removal(policy, s.member); policy.DeletionTimestamp != nil {
		// What the spec says of pruning now holds, wherever its rollout had come to.
		s.wanted.Revision = cmp.Or(p.target, s.wanted.Revision)
	}
	if s.report().Reason == v1.ReasonRemoved {
		return false
	}
	// A member that cannot act is waited for only if something was written in it. Where that is only to be marked as
	// released, the wait must not hold up a deletion.
	stuck := s.state().failed() || status.Health(s.member).Status != metav1.ConditionTrue || s.suspended()
	return !stuck || len(s.current.Status.Kinds) > 0 && (s.wanted.Removal != v1.RemovalOrphan || policy.DeletionTimestamp == nil)
}

// Selects reports whether a policy with that clusterSelector is to run in a member.
func Selects(policy *v1.GeneratingPolicy, selector labels.Selector, member *v1.MemberCluster) bool {
	return policy.DeletionTimestamp == nil && !member.Spec.Drain && selector.Matches(labels.Set(member.Labels))
}

// Removal says how a policy leaves a member that it no longer Selects.
func Removal(policy *v1.GeneratingPolicy, member *v1.MemberCluster) v1.Removal {
	switch evaluation := policy.Spec.Evaluation; {
	case evaluation.OrphanDownstreamOnPolicyDelete.On() || !evaluation.Synchronize.On():
		return v1.RemovalOrphan
	case member.Spec.Drain:
		return v1.RemovalDrained
	case policy.DeletionTimestamp != nil:
		return v1.RemovalPolicyDeleted
	}
	return v1.RemovalDeselected
}

// start is the latest of the policy's creation, the member's registration, and the member's coming to match. It is taken
// from the objects, not the clock, since the hub may have been down then.
func start(policy *v1.GeneratingPolicy, selector string, member *v1.MemberCluster, now time.Time) metav1.Time {
	start := policy.CreationTimestamp.Time
	if reselected := policy.Status.Revision != "" && policy.Status.ClusterSelector != selector; reselected {
		start = edits.LastChange(policy)
		if len(selector) < len(policy.Status.ClusterSelector) { // a removal leaves no time behind
			start = now
		}
	}
	if since := registration.Since(member); since.After(start) {
		start = since
	}
	return metav1.NewTime(start.Truncate(time.Second))
}

// stage gives each selected member its revision.
func (p *plan) stage(policy *v1.GeneratingPolicy, checked *Checked, now time.Time) {
	var step rollout.Step
	if checked != nil && policy.Spec.Rollout != nil && p.target != p.stable && policy.DeletionTimestamp == nil {
		step = checked.strategy.Next(p.rolloutMembers(), now)
		p.rollout, p.wait = step.Status, step.Wait
	}
	if checked != nil && step.Status == nil {
		p.stable = p.target
	}
	for _, s := range p.slots {
		switch {
		case s.wanted.Removal != "":
		case step.Reached[s.member.Name] || p.stable == p.target && p.target != "":
			s.wanted.Revision = p.target
		case s.wanted.Revision == "":
			s.wanted.Revision = p.stable
		}
	}
}

func (p *plan) rolloutMembers() (members []rollout.Member) {
	for _, s := range p.slots {
		if s.wanted.Removal != "" {
			continue
		}
		m := rollout.Member{Name: s.member.Name, Labels: s.member.Labels, Updated: s.wanted.Revision == p.target}
		// What a member said of an earlier revision is no failure of this one. A suspended one cannot vouch for it.
		if state := s.state(); m.Updated {
			m.Failed = state.failed() || state.Reason == v1.ReasonSuspended && !s.wanted.Suspend
			if state.Status == metav1.ConditionTrue {
				m.ReadySince = state.LastTransitionTime.Time
			}
		}
		members = append(members, m)
	}
	return members
}

func (p *plan) revisionsInUse() sets.Set[string] {
	inUse := sets.New(p.target, p.stable)
	for _, s := range p.slots {
		if inUse.Insert(s.wanted.Revision); s.current != nil {
			inUse.Insert(s.current.Spec.Revision)
		}
	}
	return inUse
}

func (s *slot) suspended() bool {
	return s.wanted.Suspend || status.Suspended(s.member)
}

// report returns the assignment's Ready condition, if it answers what is wanted of it now.
func (s *slot) report() metav1.Condition {
	if s.current == nil || !s.upToDate() || s.current.Status.ClusterID != s.member.Status.ClusterID {
		return metav1.Condition{}
	}
	return status.Current(s.current.Status.Conditions, s.current, v1.ConditionReady)
}

func (s *slot) upToDate() bool {
	spec := s.current.Spec
	return spec.Revision == s.wanted.Revision && spec.Suspend == s.wanted.Suspend && spec.Removal == s.wanted.Removal &&
		spec.Approved == s.wanted.Approved
}

// state is how the policy does in the member.
type state struct{ metav1.Condition }

func (s *slot) state() state {
	switch health, report := status.Health(s.member), s.report(); {
	case health.Status != metav1.ConditionTrue && health.Reason != v1.ReasonConnecting:
		return state{metav1.Condition{Reason: v1.ReasonMemberNotReady, Message: health.Reason + ": " + health.Message}}
	case health.Status != metav1.ConditionTrue || report.Reason == "":
		return state{metav1.Condition{Reason: v1.ReasonProgressing}}
	default:
		return state{report}
	}
}

func (s state) failed() bool {
	return s.Status != metav1.ConditionTrue && s.Reason != v1.ReasonProgressing && s.Reason != v1.ReasonSuspended
}
