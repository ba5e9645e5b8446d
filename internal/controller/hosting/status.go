package hosting

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// Status is that of a legacy policy. Its other fields mean what they do in a v1.PolicyStatus.
type Status struct {
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
	Members            int32              `json:"members"`
	ReadyMembers       int32              `json:"readyMembers"`
	Downstreams        int32              `json:"downstreams"`
	Observed           v1.Observed        `json:"observed,omitzero"`
	HeldDeletions      int32              `json:"heldDeletions,omitempty"`
	Problems           []v1.Problem       `json:"problems,omitempty"`
	Rules              []RuleStatus       `json:"rules,omitempty"`
	// Suspended is true if the policies of all its rules are, so that a new rule's starts suspended too.
	Suspended bool `json:"suspended,omitempty"`
}

// RuleStatus is the state of one rule.
type RuleStatus struct {
	Name string `json:"name"`
	// Policy names the one that runs it. A rule of another type has none.
	Policy  string `json:"policy,omitempty"`
	Reason  string `json:"reason"`
	Message string `json:"message,omitempty"`
}

// Awaited says why more policies may be coming for the rules of a legacy one, and is empty if none is. hosted are those that
// it has, which must have been read after it.
func Awaited(object *unstructured.Unstructured, hosted []v1.GeneratingPolicy) (string, error) {
	stored, err := optional.Decode[struct {
		Status Status `json:"status"`
	}](object)
	if err != nil {
		return "", err
	}
	if stored.Status.ObservedGeneration != object.GetGeneration() {
		return "the hub to take up the latest edit of policy " + object.GetName(), nil
	}
	for _, rule := range stored.Status.Rules {
		isMade := slices.ContainsFunc(hosted, func(p v1.GeneratingPolicy) bool { return p.Name == rule.Policy })
		if !isMade && (rule.Reason == v1.ReasonProgressing || rule.Reason == v1.ReasonRequestFailed) {
			return "the hub to make the policy of rule " + rule.Name, nil
		}
	}
	return "", nil
}

// ruleState is a RuleStatus with the status of the rule's policy, if it has one.
type ruleState struct {
	RuleStatus
	hosted v1.PolicyStatus
}

const (
	longestMessage = 600
	problemsShown  = 10
)

func (s ruleState) is(reason, message string) ruleState {
	s.Reason, s.Message = reason, words.Clip(message, longestMessage)
	return s
}

func stateOf(rule string, hosted *v1.GeneratingPolicy) ruleState {
	ready := status.Current(hosted.Status.Conditions, hosted, v1.ConditionReady)
	state := ruleState{RuleStatus{Name: rule, Policy: hosted.Name}, hosted.Status}
	return state.is(cmp.Or(ready.Reason, v1.ReasonProgressing), cmp.Or(ready.Message, "its policy has yet to report"))
}

// leaving is stateOf for a policy that is to go, and so is never Ready.
func leaving(rule string, hosted *v1.GeneratingPolicy) ruleState {
	state := stateOf(rule, hosted)
	if decide.IsReady(state.Reason) {
		return state.is(v1.ReasonProgressing, "its policy is being deleted")
	}
	return state
}

// rank puts what a person must look at first.
func (s ruleState) rank() int {
	switch {
	case s.Reason == v1.ReasonInvalid:
		return 0
	case decide.IsReady(s.Reason):
		return 3
	case s.Reason == v1.ReasonProgressing:
		return 2
	}
	return 1
}

func (c *Controller) report(ctx context.Context, object *unstructured.Unstructured, converted *conversion, states []ruleState, suspended bool) error {
	stored, _ := optional.DecodeReadable[struct { // a status that Kyverno left may not fit, and is replaced
		Status Status `json:"status"`
	}](object)
	next := summarize(object, slices.Clone(stored.Status.Conditions), converted, states)
	next.Suspended = suspended
	if equality.Semantic.DeepEqual(next, stored.Status) {
		return nil
	}
	return status.IgnoreStale(status.Write(ctx, c.Client, object.GroupVersionKind(), object, next))
}

func summarize(object metav1.Object, conditions []metav1.Condition, converted *conversion, states []ruleState) Status {
	s := Status{ObservedGeneration: object.GetGeneration(), Conditions: conditions}
	var unready int32
	for _, state := range states {
		s.Members, unready = max(s.Members, state.hosted.Members), max(unready, state.hosted.Members-state.hosted.ReadyMembers)
		s.Rules = append(s.Rules, state.RuleStatus)
		s.Downstreams += state.hosted.Downstreams
		s.Observed = s.Observed.Plus(state.hosted.Observed)
		s.HeldDeletions += state.hosted.HeldDeletions
		s.Problems = append(s.Problems, state.hosted.Problems...)
	}
	s.ReadyMembers, s.Problems = s.Members-unready, s.Problems[:min(len(s.Problems), problemsShown)]
	for _, name := range converted.NotRun {
		s.Rules = append(s.Rules, RuleStatus{Name: name, Reason: v1.ReasonNotRun, Message: "it is no generate rule"})
	}
	reason, message := verdict(converted, states)
	accepted, acceptance := v1.ReasonCompiled, "compiled"
	if reason == v1.ReasonInvalid {
		accepted, acceptance = reason, message
	}
	message = strings.Join(append([]string{message}, converted.Notes()...), "; ")
	status.Set(&s.Conditions, object, v1.ConditionAccepted, reason != v1.ReasonInvalid, accepted, acceptance)
	status.SetReady(&s.Conditions, object, decide.IsReady(reason), reason, message)
	s.setCompliance(object, states)
	return s
}

// setCompliance gives a policy the condition Compliant of the rule that does worst, if any rule observes.
func (s *Status) setCompliance(object metav1.Object, states []ruleState) {
	var all []metav1.Condition
	for _, state := range states {
		if compliant := meta.FindStatusCondition(state.hosted.Conditions, v1.ConditionCompliant); compliant != nil {
			all = append(all, *compliant)
			all[len(all)-1].Message = "rule " + state.Name + ": " + compliant.Message
		}
	}
	if len(all) == 0 {
		meta.RemoveStatusCondition(&s.Conditions, v1.ConditionCompliant)
		return
	}
	if slices.ContainsFunc(states, func(state ruleState) bool { return !decide.IsReady(state.Reason) }) {
		all = append(all, metav1.Condition{Type: v1.ConditionCompliant, Status: metav1.ConditionUnknown, Reason: v1.ReasonUndecided, Message: "not every rule is Ready"})
	}
	worstFirst := []metav1.ConditionStatus{metav1.ConditionFalse, metav1.ConditionUnknown, metav1.ConditionTrue}
	worst := slices.MinFunc(all, func(a, b metav1.Condition) int {
		return slices.Index(worstFirst, a.Status) - slices.Index(worstFirst, b.Status)
	})
	worst.ObservedGeneration = object.GetGeneration()
	meta.SetStatusCondition(&s.Conditions, worst)
}

// verdict is that of the generate rule that does worst.
func verdict(converted *conversion, states []ruleState) (reason, message string) {
	switch {
	case converted.err != nil && len(states) > 0:
		return v1.ReasonInvalid, fmt.Sprintf("%v; the last good revision of its rules stays in force", converted.err)
	case converted.err != nil:
		return v1.ReasonInvalid, converted.err.Error()
	case len(states) == 0:
		return v1.ReasonNotRun, "it has no generate rule, so nothing is enforced"
	}
	worst := slices.MinFunc(states, func(a, b ruleState) int { return a.rank() - b.rank() })
	if worst.Reason == v1.ReasonEnforced {
		return worst.Reason, "every generate rule is enforced"
	}
	return worst.Reason, "rule " + worst.Name + ": " + worst.Message
}
