package openreports

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

func TestFailuresAreSentProgressIsNotAndATenantsResultsAreTheirs(t *testing.T) {
	ready := func(is metav1.ConditionStatus, reason string) []metav1.Condition {
		return []metav1.Condition{{Type: v1.ConditionReady, Status: is, Reason: reason}}
	}
	in := func(member string, health, conditions []metav1.Condition) placement {
		at := placement{&v1.PolicyAssignment{}, &v1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: member}}}
		at.Status.Conditions, at.member.Status.Conditions = conditions, health
		return at
	}
	up := ready(metav1.ConditionTrue, "Up")
	policy := &v1.GeneratingPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "p"}}
	policy.SetGroupVersionKind(v1.GroupVersion.WithKind(v1.KindNamespacedGeneratingPolicy))

	got := map[string]string{}
	for _, r := range reportOn(policy, []placement{
		in("failing", up, ready(metav1.ConditionFalse, v1.ReasonConflict)),
		in("down", ready(metav1.ConditionFalse, v1.ReasonUnreachable), nil),
		in("new", nil, nil),
		in("working", up, ready(metav1.ConditionFalse, v1.ReasonProgressing)),
		in("done", up, ready(metav1.ConditionTrue, v1.ReasonEnforced)),
	}).Results {
		got[r.Properties["member"]] = r.Result + " " + r.Severity
		assert.Equal(t, "shop", r.Resources[0].Namespace)
	}
	assert.Equal(t, map[string]string{"failing": "fail high", "down": "error high", "new": "skip info", "working": "skip info", "done": "pass info"}, got)
}
