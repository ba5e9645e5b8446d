package report

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// Status is policies and members, failures first.
type Status struct {
	Hub      HubStatus      `json:"hub,omitzero"`
	Policies []PolicyStatus `json:"policies"`
	Members  []MemberStatus `json:"members"`
}

// State is a Ready condition.
type State struct {
	Ready   bool   `json:"ready"`
	Reason  string `json:"reason"`
	Message string `json:"message,omitempty"`
	// Since is when it last became Ready, or ceased to be. It is zero if that is not known.
	Since time.Time `json:"since,omitzero"`
}

// PolicyStatus is one policy over all members.
type PolicyStatus struct {
	Name  string `json:"name"`
	Group string `json:"group"`
	State
	Members        int32 `json:"members"`
	ReadyMembers   int32 `json:"readyMembers"`
	SkippedMembers int32 `json:"skippedMembers,omitempty"`
	Downstreams    int32 `json:"downstreams"`
	Patches        int32 `json:"patches,omitempty"`
	HeldDeletions  int32 `json:"heldDeletions,omitempty"`
	// Observed and Compliant, which is True, False or Unknown, are set if the policy observes in some member.
	Observed  *v1.Observed           `json:"observed,omitempty"`
	Compliant metav1.ConditionStatus `json:"compliant,omitempty"`
	Rollout   *v1.RolloutStatus      `json:"rollout,omitempty"`
	// Causes are set only if all problems were asked for.
	Causes []Cause `json:"causes,omitempty"`
}

// MemberStatus is one member, and each policy in it.
type MemberStatus struct {
	Name string `json:"name"`
	State
	Version     string             `json:"version,omitempty"`
	Assignments []AssignmentStatus `json:"assignments,omitempty"`
}

// AssignmentStatus is one policy in one member.
type AssignmentStatus struct {
	Policy string `json:"policy"`
	Group  string `json:"group"`
	State
	v1.Counts
	// Revision is the one that the member has taken up. Behind is true if the policy has a later one, or later sources.
	Revision string `json:"revision,omitempty"`
	Behind   bool   `json:"behind,omitempty"`
	// Old is true if the counts are from before the member was last heard from, or last given a change.
	Old bool `json:"old,omitempty"`

	Mode     v1.Mode           `json:"mode,omitempty"`
	Problems []v1.Problem      `json:"problems,omitempty"`
	Held     *v1.HeldDeletions `json:"held,omitempty"`
}

// Observes reports whether the policy enforces nothing in the member.
func (a AssignmentStatus) Observes() bool { return a.Mode == v1.ModeObserve }

// ReasonAwaitingWave is shown for a member that does well on an earlier revision.
const ReasonAwaitingWave = "AwaitingWave"

// The ranks of a State, worst first.
const (
	failing = iota
	pending
	fine
)

func (s State) rank() int {
	switch {
	case s.Ready:
		return fine
	case slices.Contains([]string{v1.ReasonProgressing, v1.ReasonSuspended, v1.ReasonConnecting, v1.ReasonRemoved, ReasonAwaitingWave}, s.Reason):
		return pending
	}
	return failing
}

var tones = []string{failing: "bad", pending: "busy", fine: "good"}

// Tone is "bad", "busy" or "good".
func (s State) Tone() string { return tones[s.rank()] }

func (m MemberStatus) worst() int {
	worst := m.rank()
	for _, a := range m.Assignments {
		worst = min(worst, a.rank())
	}
	return worst
}

func stateOf(ready metav1.Condition) State {
	return State{
		Ready: ready.Status == metav1.ConditionTrue, Reason: cmp.Or(ready.Reason, v1.ReasonProgressing),
		Message: cmp.Or(ready.Message, "the hub has not reported on this yet"), Since: ready.LastTransitionTime.UTC(),
	}
}

// Status sums the snapshot up. If only is not nil, it covers just that and its members, and begins with what was named.
func (s *Snapshot) Status(only *Named) Status {
	policies, old := s.Policies, s.Legacy
	if only != nil {
		policies, old = only.Policies, nil
	}
	unserved := map[string]string{}
	for i := range s.Members {
		if why := s.unserved(&s.Members[i]); why != "" {
			unserved[s.Members[i].Name] = why
		}
	}
	all := Status{Hub: s.hub, Policies: []PolicyStatus{}, Members: []MemberStatus{}}
	for _, p := range slices.Concat(policies, old) {
		all.Policies = append(all.Policies, s.policyStatus(&p, unserved))
	}
	for i := range s.Members {
		member := &s.Members[i]
		m := s.memberStatus(member, unserved[member.Name], policies)
		if only == nil || len(m.Assignments) > 0 {
			all.Members = append(all.Members, m)
		}
	}
	slices.SortFunc(all.Policies, func(a, b PolicyStatus) int { return cmp.Or(a.rank()-b.rank(), cmp.Compare(a.Name, b.Name)) })
	slices.SortFunc(all.Members, func(a, b MemberStatus) int { return cmp.Or(a.worst()-b.worst(), cmp.Compare(a.Name, b.Name)) })
	if only != nil && only.Legacy != nil {
		all.Policies = slices.Insert(all.Policies, 0, s.policyStatus(only.Legacy, unserved))
	}
	return all
}

func (s *Snapshot) policyStatus(p *v1.GeneratingPolicy, unserved map[string]string) PolicyStatus {
	reference, state := policy.ReferenceTo(p), s.policyState(p, unserved)
	if reference.Group == legacy.Group {
		for _, rule := range s.RulesOf(p.Namespace, p.Name) { // its own status may have yet to tell of them
			if other := s.policyState(&rule, unserved); other.rank() < state.rank() {
				state = other
			}
		}
	}
	summary := PolicyStatus{
		Name: words.PolicyName(reference), Group: reference.Group, State: state,
		Members: p.Status.Members, ReadyMembers: p.Status.ReadyMembers, Downstreams: p.Status.Downstreams, Patches: p.Status.Patches,
		SkippedMembers: p.Status.SkippedMembers, HeldDeletions: p.Status.HeldDeletions, Rollout: p.Status.Rollout,
	}
	if compliant := meta.FindStatusCondition(p.Status.Conditions, v1.ConditionCompliant); compliant != nil {
		summary.Observed, summary.Compliant = &p.Status.Observed, compliant.Status
	}
	if summary.Compliant == metav1.ConditionTrue && state.rank() == failing { // Nobody may be keeping that up.
		summary.Compliant = metav1.ConditionUnknown
	}
	return summary
}

// policyState overrules a status that no process keeps up, or that has yet to tell of a shard that is down.
func (s *Snapshot) policyState(p *v1.GeneratingPolicy, unserved map[string]string) State {
	if s.hub.State == HubDown {
		return State{Reason: v1.ReasonShardDown, Message: s.hub.Message}
	}
	state := stateOf(status.Current(p.Status.Conditions, p, v1.ConditionReady))
	if state.rank() == failing {
		return state
	}
	for _, name := range slices.Sorted(maps.Keys(unserved)) {
		if s.Assignment(policy.ReferenceTo(p), name) != nil {
			return State{Reason: v1.ReasonMemberNotReady, Message: "member " + name + ": " + v1.ReasonShardDown + ": " + unserved[name]}
		}
	}
	return state
}

// memberState also reports whether the member's assignments can be believed.
func memberState(member *v1.MemberCluster, unserved string) (state State, believed bool) {
	health := stateOf(status.Health(member))
	credentials := status.Current(member.Status.Conditions, member, v1.ConditionCredentialsValid)
	switch {
	case unserved != "":
		return State{Reason: v1.ReasonShardDown, Message: unserved}, false
	case !health.Ready:
		return health, health.Reason == v1.ReasonConnecting
	case credentials.Status == metav1.ConditionFalse:
		return State{Reason: credentials.Reason, Message: "still connected on earlier credentials; " + credentials.Message, Since: credentials.LastTransitionTime.UTC()}, true
	case status.Suspended(member):
		return State{Reason: v1.ReasonSuspended, Message: "nothing is written"}, true
	}
	return health, true
}

func (s *Snapshot) memberStatus(member *v1.MemberCluster, unserved string, policies []v1.GeneratingPolicy) MemberStatus {
	state, believed := memberState(member, unserved)
	m := MemberStatus{Name: member.Name, State: state, Version: member.Status.KubernetesVersion}
	for i := range policies {
		reference := policy.ReferenceTo(&policies[i])
		a := s.Assignment(reference, member.Name)
		if a == nil {
			continue
		}
		one := AssignmentStatus{
			Policy: words.PolicyName(reference), Group: reference.Group, State: stateOf(status.Current(a.Status.Conditions, a, v1.ConditionReady)),
			Counts: a.Status.Counts, Revision: a.Status.Revision, Mode: a.Status.Mode, Problems: a.Status.Problems, Held: shown(budget.Awaiting(a)),
		}
		one.Behind = a.Spec.Removal == "" && (a.Status.Revision != policies[i].Status.Revision || a.Status.Sources != policies[i].Status.Sources)
		one.Old = !believed || a.Status.Revision != a.Spec.Revision
		awaitsWave := a.Spec.Removal == "" && (a.Spec.Revision != policies[i].Status.Revision || a.Spec.Sources != policies[i].Status.Sources)
		nothingWrong := one.Ready || a.Spec.Revision == ""
		switch {
		case !believed:
			one.State, one.Problems = State{Reason: v1.ReasonMemberNotReady, Message: m.Message, Since: m.Since}, nil
		case awaitsWave && nothingWrong:
			one.State = State{Reason: ReasonAwaitingWave, Message: "the rollout has not reached it"}
		}
		m.Assignments = append(m.Assignments, one)
	}
	return m
}

// Failing reports whether the hub is down, or any policy or member has a problem.
func (s Status) Failing() bool {
	return s.Hub.State == HubDown ||
		slices.ContainsFunc(s.Policies, func(p PolicyStatus) bool { return p.rank() == failing }) ||
		slices.ContainsFunc(s.Members, func(m MemberStatus) bool { return m.worst() == failing })
}

// shown returns held deletions, which may be nil, without the filter: that is long, and means nothing to a reader.
func shown(held *v1.HeldDeletions) *v1.HeldDeletions {
	if held == nil {
		return nil
	}
	short := *held
	short.Filter = nil
	return &short
}
