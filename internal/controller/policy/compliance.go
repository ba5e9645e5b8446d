package policy

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// setCompliance gives the condition Compliant to a policy that observes in some member, or is to. That is true only if every
// member has been seen in full.
func setCompliance(s *v1.PolicyStatus, policy *v1.GeneratingPolicy, slots []*slot) {
	observes := policy.Spec.Mode == v1.ModeObserve
	var deviating, unseen []string
	for _, slot := range slots {
		if slot.current != nil && slot.current.Status.Mode == v1.ModeObserve {
			observes = true
		}
		if slot.current != nil && slot.current.Status.Observed.Deviates() {
			deviating = append(deviating, slot.member.Name)
		}
		if slot.state().phase != enforced {
			unseen = append(unseen, slot.member.Name)
		}
	}
	if !observes {
		meta.RemoveStatusCondition(&s.Conditions, v1.ConditionCompliant)
		return
	}
	list := "`hub inventory --policy " + words.PolicyName(ReferenceTo(policy)) + "` lists them"
	c := metav1.Condition{Type: v1.ConditionCompliant, ObservedGeneration: policy.Generation, Status: metav1.ConditionUnknown, Reason: v1.ReasonUndecided, Message: s.Observed.String()}
	switch {
	case len(deviating) > 0:
		c.Status, c.Reason = metav1.ConditionFalse, v1.ReasonNotCompliant
		c.Message += "; not as wanted in " + words.Few(deviating) + "; " + list
	case len(slots) == 0:
		c.Message = "the policy runs in no member"
	case len(unseen) > 0:
		c.Message += "; not all is seen in " + words.Few(unseen)
	case s.Observed.Undecided > 0:
		c.Message += "; only a dry run could tell what the undecided ones hold from a default; " + list
	default:
		c.Status, c.Reason = metav1.ConditionTrue, v1.ReasonCompliant
	}
	if s.OlderTriggers > 0 {
		c.Message += fmt.Sprintf("; older triggers passed over: %d (see generateExisting)", s.OlderTriggers)
	}
	meta.SetStatusCondition(&s.Conditions, c)
}
