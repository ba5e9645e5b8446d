package status

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Health returns a member's Ready condition.
func Health(member *v1.MemberCluster) metav1.Condition {
	if ready := meta.FindStatusCondition(member.Status.Conditions, v1.ConditionReady); ready != nil {
		return *ready
	}
	return metav1.Condition{Reason: v1.ReasonConnecting, Message: "the hub has not tried it yet"}
}

// Suspended reports whether nothing is to be written in a member.
func Suspended(member *v1.MemberCluster) bool { return member.Spec.Suspend || member.Spec.Paused }
