package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// Phase is where a policy's latest change stands.
type Phase string

// The values of Phase.
const (
	Progressing Phase = "Progressing"
	// Paused rollouts wait for a promotion, and Halted ones for a fix.
	Paused   Phase = "Paused"
	Halted   Phase = "Halted"
	Complete Phase = "Complete"
)

// Rollout is how far a policy's latest change has come.
type Rollout struct {
	Policy   string `json:"policy"`
	Phase    Phase  `json:"phase"`
	Message  string `json:"message"`
	Revision string `json:"revision,omitempty"`
	Wave     string `json:"wave,omitempty"`
	// UpdatedMembers have taken the change up.
	UpdatedMembers int      `json:"updatedMembers"`
	Behind         []Behind `json:"behind"`
}

// Behind is a member that does not enforce the change.
type Behind struct {
	Member  string `json:"member"`
	Wave    string `json:"wave"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// Rollout tells of one policy's.
func (s *Snapshot) Rollout(p *v1.GeneratingPolicy) Rollout {
	r := Rollout{Policy: words.PolicyName(policy.ReferenceTo(p)), Revision: p.Status.Revision, Behind: []Behind{}}
	strategy, err := rollout.Parse(p.Spec.Rollout)
	if err != nil {
		strategy, _ = rollout.Parse(nil) // the policy's status says what is wrong
	}
	busy := false
	for i := range s.Members {
		member := &s.Members[i]
		state, concerned := s.progressIn(p, member)
		switch {
		case !concerned:
		case state.Ready:
			r.UpdatedMembers++
		default:
			r.Behind = append(r.Behind, Behind{member.Name, strategy.WaveOf(registration.Labels(member)), state.Reason, state.Message})
			busy = busy || state.Reason == v1.ReasonProgressing || state.Reason == ReasonAwaitingWave
		}
	}
	ready, underWay := s.policyState(p, nil), p.Status.Rollout
	r.Phase, r.Message = Complete, "the change has been given to every member"
	switch {
	case s.hub.State == HubDown, ready.Reason == v1.ReasonInvalid, ready.Reason == v1.ReasonRolloutHalted:
		r.Phase, r.Message = Halted, strings.TrimPrefix(ready.Message, "halted ")
	case p.Status.ObservedGeneration != p.Generation:
		r.Phase, r.Message = Progressing, ready.Message
	case underWay != nil && underWay.Gate != "":
		r.Phase, r.Message = Paused, "waiting for "+underWay.WaitingFor
	case underWay != nil:
		r.Phase, r.Message = Progressing, "waiting for "+underWay.WaitingFor
	case busy || ready.Reason == v1.ReasonProgressing:
		r.Phase, r.Message = Progressing, ready.Message
	case len(r.Behind) > 0:
		var names []string
		for _, b := range r.Behind {
			names = append(names, b.Member)
		}
		r.Message = "no wave is left to begin, but the change is not enforced in " + words.Few(names)
	}
	if underWay != nil {
		r.Wave = underWay.Wave
	}
	return r
}

// progressIn is Ready if a member enforces the policy's latest change.
func (s *Snapshot) progressIn(p *v1.GeneratingPolicy, member *v1.MemberCluster) (state State, concerned bool) {
	selector, err := labels.Parse(p.Status.ClusterSelector)
	selected := err == nil && policy.Selects(p, selector, member) && status.Health(member).Reason != v1.ReasonDuplicate
	a := s.Assignment(policy.ReferenceTo(p), member.Name)
	awaits := func(what string) (State, bool) { return State{Reason: ReasonAwaitingWave, Message: what}, true }
	health, believed := memberState(member, s.unserved(member))
	switch {
	case a == nil && !selected:
		return State{}, false
	case !believed:
		return State{Reason: health.Reason, Message: "it catches up once it is back: " + health.Message}, true
	case a == nil:
		return awaits("the policy has yet to be added to it")
	case !selected && a.Spec.Removal == "":
		return awaits("the policy has yet to be taken off it")
	case selected && a.Spec.Revision != p.Status.Revision:
		return awaits("it runs " + cmp.Or(a.Spec.Revision, "no revision yet"))
	case selected && a.Spec.Sources != p.Status.Sources:
		return awaits("it has earlier values of the hub's sources")
	}
	state = stateOf(status.Current(a.Status.Conditions, a, v1.ConditionReady))
	state.Ready = state.Ready || state.Reason == v1.ReasonRemoved
	return state, true
}

// Text shows a rollout, and the first of the members that are behind.
func (r Rollout) Text(style Style) string {
	var out strings.Builder
	paint := map[Phase]string{Progressing: "busy", Paused: "busy", Halted: "bad", Complete: "good"}[r.Phase]
	fmt.Fprintf(&out, "%s: %s, %s\n%d of %d members enforce it\n", r.Policy, style.Paint(paint, string(r.Phase)), r.Message, r.UpdatedMembers, r.UpdatedMembers+len(r.Behind))
	if len(r.Behind) == 0 {
		return out.String()
	}
	// Those that merely wait their turn come last.
	behind := slices.Concat(where(r.Behind, false), where(r.Behind, true))
	if !style.All {
		behind = behind[:min(len(behind), membersShown)]
	}
	rows := [][]string{{"BEHIND", "WAVE", "REASON", "MESSAGE"}}
	for _, b := range behind {
		rows = append(rows, []string{b.Member, b.Wave, b.Reason, oneLine(b.Message)})
	}
	out.WriteString("\n")
	table(&out, rows)
	if more := len(r.Behind) - len(behind); more > 0 {
		fmt.Fprintf(&out, "and %d more (--all shows them)\n", more)
	}
	return out.String()
}

func where(all []Behind, awaitingWave bool) []Behind {
	return slices.DeleteFunc(slices.Clone(all), func(b Behind) bool { return (b.Reason == ReasonAwaitingWave) != awaitingWave })
}

// Event is an edit of a policy, or a rotation of its staged sources.
type Event struct {
	// Number is 0 for a rotation, whose Revision names the staged values.
	v1.HistoryEntry
	Current bool
}

// History returns a policy's events, the latest last.
func History(p *v1.GeneratingPolicy) (events []Event) {
	history := policy.HistoryOf(p)
	for i, entry := range history {
		events = append(events, Event{entry, i == len(history)-1})
	}
	for _, rotation := range p.Status.Rotations {
		entry := v1.HistoryEntry{Revision: rotation.Sources, Time: rotation.Time, Cause: "rotation of " + cmp.Or(rotation.Changed, "its sources")}
		events = append(events, Event{HistoryEntry: entry})
	}
	slices.SortStableFunc(events, func(a, b Event) int { return a.Time.Compare(b.Time.Time) })
	return events
}

// HistoryText shows a policy's History.
func HistoryText(p *v1.GeneratingPolicy) string {
	rows := [][]string{{"NUMBER", "REVISION", "SELECTOR", "TIME", "STATE", "CHANGE-CAUSE"}}
	for _, event := range History(p) {
		row := []string{"-", "-", "-", event.Time.UTC().Format(time.RFC3339), "-", oneLine(event.Cause)}
		if event.Number > 0 {
			selector, err := event.ClusterSelector.Selector()
			if err != nil {
				selector = labels.Nothing()
			}
			row[0], row[1], row[2] = fmt.Sprint(event.Number), event.Revision, cmp.Or(selector.String(), "(all)")
		}
		if event.Current {
			row[4] = "current"
		}
		rows = append(rows, row)
	}
	var out strings.Builder
	table(&out, rows)
	return out.String()
}
