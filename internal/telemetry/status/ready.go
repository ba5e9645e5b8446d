package status

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// stalling are the reasons that waiting does not help with.
var stalling = []string{v1.ReasonInvalid, v1.ReasonRolloutHalted, v1.ReasonDeletionsHeld, v1.ReasonInputMissing, v1.ReasonNotRun, v1.ReasonExpired}

// repeatedMessage bounds the copy of Ready's message that another condition has.
const repeatedMessage = 600

// SetReady sets the condition Ready, and those that kstatus reads beside it. Reconciling and Stalled are present only while true.
func SetReady(conditions *[]metav1.Condition, object metav1.Object, ready bool, reason, message string) {
	Set(conditions, object, v1.ConditionReady, ready, reason, message)
	presentIf := func(conditionType string, holds bool) {
		if holds {
			Set(conditions, object, conditionType, true, reason, words.Clip(message, repeatedMessage))
		} else {
			meta.RemoveStatusCondition(conditions, conditionType)
		}
	}
	stalled := slices.Contains(stalling, reason)
	presentIf(v1.ConditionStalled, stalled)
	presentIf(v1.ConditionReconciling, !stalled && !ready)
}
