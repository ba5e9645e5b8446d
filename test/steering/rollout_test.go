package steering

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// brokenValue compiles, and fails in every member.
const brokenValue = `cluster.labels["no-such-label"]`

func waves(soak string) string {
	return fmt.Sprintf(`rollout: {waves: [
      {name: canary, clusterSelector: {matchLabels: {stage: canary}}, soak: %[1]s},
      {name: staging, clusterSelector: {matchLabels: {stage: staging}}, soak: %[1]s}]}`, soak)
}

func registerStages(t *testing.T) (canary, staging, prod *testbed.Member) {
	t.Helper()
	for i, stage := range []string{"canary", "staging", "prod"} {
		register(t, fleet.Members[i], map[string]string{"stage": stage})
	}
	return fleet.Members[0], fleet.Members[1], fleet.Members[2]
}

func TestBrokenEditStopsAtTheCanaryAndTheFixGoesInOrder(t *testing.T) {
	canary, staging, prod := registerStages(t)
	hub, config := fleet.HubCluster.For(t), testbed.ConfigMap("default", "staged")
	policy := apply(t, settings("staged", `"old"`, waves("1s")))
	hub.Await(policy, testbed.Ready, testbed.Has("status: {readyMembers: 3, rollout: null}"))

	hub.Apply(settings("staged", brokenValue, waves("1s")))
	halted := []testbed.Check{
		testbed.NotReady(v1.ReasonRolloutHalted, canary.Name, "no-such-label"),
		testbed.Has("status: {rollout: {wave: canary, halted: true, updatedMembers: 1, failedMembers: 1}}"),
	}
	hub.Await(policy, halted...)
	enforces(t, staging, config, "old")
	enforces(t, prod, config, "old")

	fleet.Hub.Kill()
	staging.For(t).Delete(config)
	require.NoError(t, fleet.Hub.Start())
	staging.For(t).Await(config, value("old"))
	enforces(t, prod, config, "old")
	hub.Await(policy, halted...)
	canary.For(t).Verify(config, value("old"))

	hub.Apply(settings("staged", `"new"`, waves("1s")))
	hub.Await(policy, testbed.Ready)
	var previous time.Time
	for _, member := range fleet.Members {
		member.For(t).Verify(config, value("new"))
		ready := meta.FindStatusCondition(assignmentOf(t, "staged", member.Name).Status.Conditions, v1.ConditionReady).LastTransitionTime.Time
		require.Greater(t, ready.Sub(previous), time.Second, "%s must wait for the soak of the wave before it", member.Name)
		previous = ready
	}
	testbed.Eventually(t, func() error {
		var revisions appsv1.ControllerRevisionList
		key := revision.PolicyKey(assignmentOf(t, "staged", canary.Name).Spec.Policy)
		if err := fleet.HubCluster.Client.List(t.Context(), &revisions, client.MatchingLabels{v1.LabelPolicyKey: key}); err != nil || len(revisions.Items) == 3 {
			return err
		}
		return fmt.Errorf("%d revisions are kept", len(revisions.Items))
	})
}

func TestJoinerGetsItsWavesRevisionAndRevertingRollsBackAtOnce(t *testing.T) {
	canary, joiner := fleet.Members[0], fleet.Members[1]
	register(t, canary, map[string]string{"stage": "canary"})
	register(t, fleet.Members[2], map[string]string{"stage": "prod"})
	hub, config := fleet.HubCluster.For(t), testbed.ConfigMap("default", "soaking")
	policy := apply(t, settings("soaking", `"old"`))
	hub.Await(policy, testbed.Ready)

	hub.Apply(settings("soaking", `"new"`, waves("1h")))
	hub.Await(policy, testbed.NotReady(v1.ReasonProgressing, "soak of wave canary"))
	canary.For(t).Verify(config, value("new"))

	register(t, joiner, map[string]string{"stage": "staging"})
	joiner.For(t).Await(config, value("old"))
	register(t, joiner, map[string]string{"stage": "canary"})
	joiner.For(t).Await(config, value("new"))
	enforces(t, fleet.Members[2], config, "old")

	hub.Apply(settings("soaking", `"old"`, waves("1h")))
	hub.Await(policy, testbed.Ready, testbed.Has("status: {readyMembers: 3}"))
	canary.For(t).Verify(config, value("old"))
	joiner.For(t).Verify(config, value("old"))
}

func TestToleratedFailureDoesNotHaltARollout(t *testing.T) {
	canary, _, prod := registerStages(t)
	policy := apply(t, settings("tolerant", `cluster.labels.stage == "canary" ? `+brokenValue+` : "made"`,
		`rollout: {tolerateFailures: 34%, waves: [{name: canary, clusterSelector: {matchExpressions: [{key: stage, operator: NotIn, values: [prod]}]}}]}`))
	prod.For(t).Await(testbed.ConfigMap("default", "tolerant"), value("made"))
	fleet.HubCluster.For(t).Await(policy, testbed.NotReady(v1.ReasonEvaluationFailed, canary.Name), testbed.Has("status: {readyMembers: 2, rollout: null}"))
}

func TestBadSteeringIsRefusedAtApplyTime(t *testing.T) {
	for spec, complaint := range map[string]string{
		`rollout: {waves: [{name: a}, {name: a}]}`:                                                     "uplicate",
		`rollout: {waves: [{name: a, soak: soon}]}`:                                                    "soak",
		`rollout: {waves: [{name: a, soak: -5m}]}`:                                                     "soak",
		`rollout: {waves: [{name: a}], tolerateFailures: many}`:                                        "percentage",
		`rollout: {waves: [{name: a, clusterSelector: {matchExpressions: [{key: a, operator: In}]}}]}`: "need values",
		`clusterSelector: {matchExpressions: [{key: a, operator: Near}]}`:                              "operator",
		`clusterSelector: {matchLabels: {"not a key": a}}`:                                             "label names",
		`clusterSelector: {matchLabels: {a: "not a value"}}`:                                           "matchLabels.a",
		`matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods]}]}`: "set one of",
	} {
		require.ErrorContains(t, fleet.HubCluster.Apply(t.Context(), settings("refused", `"x"`, spec)), complaint, spec)
	}
}
