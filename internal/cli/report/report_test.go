package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
)

func ready(reason string) []metav1.Condition {
	condition := metav1.Condition{Type: v1.ConditionReady, Status: metav1.ConditionFalse, Reason: reason, Message: strings.Repeat("why\n", 200)}
	if reason == v1.ReasonEnforced || reason == v1.ReasonConnected {
		condition.Status = metav1.ConditionTrue
	}
	return []metav1.Condition{condition}
}

func addPolicy(s *Snapshot, group, kind, namespace, name string) v1.PolicyReference {
	s.Policies = append(s.Policies, v1.GeneratingPolicy{
		TypeMeta: metav1.TypeMeta{APIVersion: group + "/v1", Kind: kind}, ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Status: v1.PolicyStatus{Conditions: ready(v1.ReasonEnforced)},
	})
	return policy.ReferenceTo(&s.Policies[len(s.Policies)-1])
}

func TestFiveHundredMembersFitOneScreenWithFailuresFirst(t *testing.T) {
	s := &Snapshot{assignments: map[slot]*v1.PolicyAssignment{}}
	for i := range 500 {
		s.Members = append(s.Members, v1.MemberCluster{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("m%03d", i)}, Status: v1.MemberClusterStatus{Conditions: ready(v1.ReasonConnected)},
		})
	}
	var last v1.PolicyReference
	for i := range 12 {
		last = addPolicy(s, v1.Group, v1.KindGeneratingPolicy, "", fmt.Sprintf("policy-%02d", i))
		for _, m := range s.Members {
			s.assignments[slot{last, m.Name}] = &v1.PolicyAssignment{Status: v1.PolicyAssignmentStatus{Conditions: ready(v1.ReasonEnforced)}}
		}
	}
	require.False(t, s.Status(nil).Failing())
	s.Members[499].Status.Conditions = ready(v1.ReasonUnreachable)
	s.Assignment(last, "m300").Status.Conditions = ready(v1.ReasonConflict)
	s.Assignment(last, "m200").Status.Conditions = ready(v1.ReasonProgressing)

	status, style := s.Status(nil), Style{Paint: func(_, text string) string { return text }}
	require.True(t, status.Failing())
	overview := status.Overview(style)
	require.Regexp(t, `\nm300 +Ready( +\.){11} +X\nm499 +Unreachable( +X){12} +why why .*\nm200 +Ready( +\.){11} +~\nm000 `, overview)
	require.Contains(t, overview, "and 480 more members: 0 failing, 0 pending, 480 Ready")
	require.Less(t, strings.Count(overview, "\n"), 40)
	style.All = true
	require.Contains(t, status.Overview(style), "m498")
}

func TestPolicyIsFoundByItsShortestUnambiguousName(t *testing.T) {
	s := &Snapshot{}
	addPolicy(s, v1.Group, v1.KindGeneratingPolicy, "", "a")
	namespaced := addPolicy(s, v1.Group, v1.KindNamespacedGeneratingPolicy, "team", "a")
	kyverno := addPolicy(s, v1.KyvernoGroup, v1.KindGeneratingPolicy, "", "a")
	for _, c := range []struct {
		name, namespace string
		want            v1.PolicyReference
	}{{"team/a", "", namespaced}, {"a", "team", namespaced}, {"policies.kyverno.io:a", "other", kyverno}} {
		found, err := s.Policy(c.name, c.namespace)
		require.NoError(t, err)
		require.Equal(t, c.want, policy.ReferenceTo(found))
	}
	_, err := s.Policy("a", "")
	require.ErrorContains(t, err, "fleetgen.io:a or policies.kyverno.io:a")
}
