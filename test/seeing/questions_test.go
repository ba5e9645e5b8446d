package seeing

import (
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/test/scene"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestWhichNamespacesLackThePolicy(t *testing.T) {
	missing := inventory(t, 0, "--policy deny-egress --state missing")
	require.Equal(t, []string{"member-2 search/deny-egress missing"}, places(missing))
	assert.Contains(t, missing[0].Detail, "adopt")
}

func TestWhatIsExemptAndUntilWhen(t *testing.T) {
	exempt := inventory(t, 0, "--state exempt")
	require.Equal(t, []string{"member-1 batch/deny-egress exempt", "member-2 batch/deny-egress exempt"}, places(exempt))
	assert.Equal(t, "fleetgen-system/batch-migration", exempt[0].Exception)
	assert.Equal(t, expiry, exempt[0].Until)
}

func TestWhoStillHasTheOldSecret(t *testing.T) {
	apply(t, registryLogin("old"))
	fleet.HubCluster.For(t).Await(apply(t, cloning("pull-secret", "regcred")), testbed.Ready)
	const question = "--source fleetgen-sources/regcred --state stale"
	require.Empty(t, inventory(t, 0, question))

	hub(t, 0, "suspend --member member-2")
	defer hub(t, 0, "resume --member member-2")
	fleet.HubCluster.For(t).Await(testbed.Policy("pull-secret"), testbed.NotReady(v1.ReasonSuspended))
	fleet.HubCluster.For(t).Apply(registryLogin(password))
	encoded := base64.StdEncoding.EncodeToString([]byte(password))
	for _, namespace := range []string{"batch", "checkout", "search"} {
		fleet.Members[0].For(t).Await(testbed.Secret(namespace, "regcred"), testbed.Has("data: {password: "+encoded+"}"))
	}
	before := len(fleet.Members[1].For(t).Requests().Writes())
	stale := inventory(t, 0, question)
	require.Equal(t, []string{"member-2 batch/regcred stale", "member-2 checkout/regcred stale", "member-2 search/regcred stale"}, places(stale))
	assert.Regexp(t, "/data/password.*suspended", stale[0].Detail)
	assert.Len(t, fleet.Members[1].For(t).Requests().Writes(), before)

	rotation := awaitAudit(t, "update", "secrets search/regcred")
	assert.Equal(t, "source", rotation.Cause)
	assert.Equal(t, []string{"/data/password"}, rotation.Paths)
	for _, shown := range []string{hub(t, 0, "inventory -o yaml"), fleet.Hub.Log()} {
		assert.NotContains(t, shown, password)
		assert.NotContains(t, shown, encoded)
	}
}

func TestWhoKeepsEditingTheQuota(t *testing.T) {
	quota := testbed.Ref{APIVersion: "v1", Kind: "ResourceQuota", Namespace: "checkout", Name: "pods"}
	_, err := fleet.Members[0].Kubectl("patch", "quota/pods", "-n", "checkout", "--field-manager=greedy-operator", "-p", `{"spec": {"hard": {"pods": "999"}}}`)
	require.NoError(t, err)
	fleet.Members[0].For(t).Await(quota, testbed.Has(`spec: {hard: {pods: "80"}}`))
	awaitEvent(t, fleet.Members[0], "checkout", v1.ReasonRepaired, "greedy-operator")
	assert.Contains(t, hub(t, 0, "explain --member member-1 quota/pods -n checkout"), "repaired: Reverted a change by greedy-operator")

	repair := awaitAudit(t, "update", "resourcequotas checkout/pods", "greedy-operator")
	assert.Equal(t, []string{"pod-quota", "member-1", "repair", "greedy-operator"}, []string{repair.Policy, repair.Member, repair.Cause, repair.Manager})
	assert.Equal(t, []string{"/spec/hard/pods"}, repair.Paths)
	assert.NotEmpty(t, repair.Revision)
}

func TestInventoryHasEveryStateAndFormat(t *testing.T) {
	assert.Equal(t, []string{
		"member-1 search/deny-egress in sync", "member-1 search/old-proxy held", "member-1 search/pods in sync",
		"member-2 search/deny-egress missing", "member-2 search/old-proxy held", "member-2 search/pods stale",
	}, places(inventory(t, 0, "-n search")))
	assert.Len(t, inventory(t, 0, "--kind networkpolicy --member member-1"), 3)
	assert.Regexp(t, `(?m)^member-2 +pod-quota +ResourceQuota +batch +pods +stale +differs in /spec/hard/pods .*rollout has not reached`, hub(t, 0, "inventory"))
	rows, err := csv.NewReader(strings.NewReader(hub(t, 0, "inventory -o csv"))).ReadAll()
	require.NoError(t, err)
	assert.Len(t, rows, 1+2*3*3)
	for _, bad := range []string{"--state late", "--policy none", "--member none", "-o xml"} {
		assert.Empty(t, hub(t, 1, "inventory "+bad))
	}
}

func TestInventoryNamesWhatItCannotSee(t *testing.T) {
	everywhere := strings.Replace(cloning("everywhere", "absent"), "operator: Exists}]}", "operator: NotIn, values: [prod]}]}", 1)
	policy := apply(t, everywhere)
	fleet.HubCluster.For(t).Await(policy, testbed.Has("status: {waitingTriggers: 3}"))
	items := inventory(t, 1, "--policy everywhere --state missing --kind Secret -n batch")
	require.Equal(t, []string{scene.Down + " / unknown", "member-1 batch/ missing"}, places(items))
	assert.Contains(t, items[0].Detail, "cannot reach")
	assert.Contains(t, items[1].Detail, "fleetgen-sources/absent")
}

func TestStatusGivesEveryProblemByCause(t *testing.T) {
	member := fleet.Members[0].For(t)
	for i := range 9 {
		member.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: many-%d, labels: {many: "yes"}}}`, i))
		if i < 7 {
			member.Apply(fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: many-%d, name: taken}}`, i))
		}
	}
	object := `{apiVersion: v1, kind: ConfigMap, metadata: {name: taken}, data: {a: "(( object.metadata.name > 'many-6' ? object.metadata.labels.absent : '' ))"}}`
	policy := apply(t, strings.Replace(scene.Policy("many", object), "key: tier", "key: many", 1))
	fleet.HubCluster.For(t).Await(policy, testbed.Has("status: {failedTriggers: 9}"))

	var status report.Status
	require.NoError(t, json.Unmarshal([]byte(hub(t, 0, "status many --all -o json")), &status))
	causes := status.Policies[0].Causes
	require.Len(t, causes, 2)
	assert.Equal(t, []any{v1.ReasonConflict, 7, v1.ReasonEvaluationFailed, 2}, []any{causes[0].Reason, len(causes[0].Problems), causes[1].Reason, len(causes[1].Problems)})
	assert.Regexp(t, `(?s)Conflict \(7\): .*\*/taken.*member-1: namespaces many-6\n`, hub(t, 0, "status many --all"))

	awaitEvent(t, fleet.Members[0], "many-0", v1.ReasonGenerateFailed, "cannot write this object")
	awaitEvent(t, fleet.Members[0], "many-8", v1.ReasonGenerateFailed, v1.ReasonEvaluationFailed)
}
