package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestOnePolicyGeneratesInEveryMemberUnderItsIdentity(t *testing.T) {
	s := begin(t)
	s.enforce(inBothMembers, valued(`cluster.name + " " + cluster.id`))
	for _, member := range s.members() {
		trigger := s.addTriggerIn(member, "a")
		clusterID := string(member.Verify(testbed.Namespace("kube-system")).GetUID())
		downstream := member.Await(s.output("a"), hasValue(member.name+" "+clusterID))
		assert.Equal(t, map[string]string{
			v1.LabelManagedBy: "fleetgen", v1.LabelHub: "hub", v1.LabelCluster: member.name, v1.LabelClusterID: clusterID,
			v1.LabelPolicy: s.id, v1.LabelTriggerUID: string(trigger.GetUID()),
		}, downstream.GetLabels())
		assert.Empty(t, downstream.GetFinalizers())
		assert.Equal(t, "fleetgen", downstream.GetManagedFields()[0].Manager)
	}
	s.awaitPolicy(testbed.Ready, testbed.Has(`status: {members: 2, readyMembers: 2, triggers: 2, downstreams: 2}`))
}

func TestKyvernosGroupIsServedInEveryVersion(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"v1", "v1beta1", "v1alpha1"} {
		t.Run(version, func(t *testing.T) {
			s := begin(t)
			s.policy.APIVersion = v1.KyvernoGroup + "/" + version
			s.enforce(expression(`generator.Apply("$ID", [dyn({
				"apiVersion": dyn("v1"), "kind": dyn("ConfigMap"),
				"metadata": dyn({"name": variables.name}), "data": dyn({"value": object.data.value})})])`))
			s.serve("a")
			s.deletePolicy()
			s.one.VerifyAbsent(s.output("a"))
		})
	}
}

func TestPoliciesOfOneNameInBothGroupsAreApart(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	namesake := *s
	namesake.policy.APIVersion = v1.KyvernoGroup + "/v1"
	s.enforce()
	namesake.enforce(outputNamed(`"namesake"`))
	ours := s.serve("a")
	s.one.Await(s.output("namesake"))

	namesake.deletePolicy()
	s.one.VerifyAbsent(s.output("namesake"))
	s.one.Verify(s.output("a"), testbed.Unchanged(ours))
}

func TestAuditAnnotationsAreOnTheEvent(t *testing.T) {
	s := begin(t)
	s.enforce(`auditAnnotations: [{key: ticket, valueExpression: '"for-" + string(object.metadata.name)'}]`)
	s.serve("a")
	s.hub.awaitEvent("default", func(e corev1.Event) bool {
		return e.InvolvedObject.Name == s.id && e.Reason == "Generated" &&
			strings.Contains(e.Message, "ticket") && strings.Contains(e.Message, "for-a")
	})
}

func TestSuspendedPolicyWritesNothingUntilResumed(t *testing.T) {
	s := begin(t)
	s.enforce()
	s.serve("a")
	s.submit(`suspend: true`)
	s.hub.Await(s.assignment(s.one), testbed.NotReady(v1.ReasonSuspended))
	s.one.Delete(s.output("a"))
	s.addTrigger("b")
	s.one.settle()
	s.one.VerifyAbsent(s.output("a"))
	s.one.VerifyAbsent(s.output("b"))

	s.enforce()
	s.one.Await(s.output("a"))
	s.one.Await(s.output("b"))
}
