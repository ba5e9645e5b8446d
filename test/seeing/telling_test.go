package seeing

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/audit"
	"github.com/fleetgen/fleetgen/test/scene"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// logged returns the lines of the hub's output that have all the parts.
func logged(parts ...string) []string {
	return slices.DeleteFunc(strings.Split(fleet.Hub.Log(), "\n"), func(line string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) })
	})
}

func awaitAudit(t *testing.T, action, object string, parts ...string) (entry audit.Entry) {
	t.Helper()
	testbed.Eventually(t, func() error {
		lines := logged(append(parts, `"action":"`+action+`"`, `"object":"`+object+`"`)...)
		if len(lines) == 0 {
			return fmt.Errorf("no %s of %s is in the audit log", action, object)
		}
		return json.Unmarshal([]byte(lines[0]), &entry)
	})
	return entry
}

func awaitEvent(t *testing.T, member *testbed.Member, namespace, reason, part string) {
	t.Helper()
	testbed.Eventually(t, func() error {
		events, err := member.Kubectl("get", "events", "-n", namespace, "--field-selector=reason="+reason, "-o", "jsonpath={.items[*].message}")
		if err == nil && !strings.Contains(events, part) {
			err = fmt.Errorf("no Event %s in %s says %q: %s", reason, namespace, part, events)
		}
		return err
	})
}

func TestProblemIsLoggedOnceAsAnError(t *testing.T) {
	for _, lines := range [][]string{logged(`"reason":"Conflict"`, "deny-egress"), logged("old-proxy", "member-1", "held")} {
		require.Len(t, lines, 1)
		assert.Contains(t, lines[0], `"level":"ERROR"`)
	}
}

func TestEveryKindOfWriteIsAuditedAndTenantsHearOfDeletions(t *testing.T) {
	member := fleet.Members[0].For(t)
	member.Apply(`{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: batch, name: default}}`)
	note := apply(t, scene.Policy("note", `{apiVersion: v1, kind: ConfigMap, metadata: {name: note}}`))
	label := apply(t, strings.Replace(scene.Policy("label", `{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, labels: {a: b}}}`), "{template:", "{patch: true, template:", 1))
	assert.Equal(t, "namespaces batch", awaitAudit(t, "create", "configmaps batch/note").Trigger)
	assert.Equal(t, []string{"/metadata/labels"}, awaitAudit(t, "patch", "serviceaccounts batch/default").Paths)
	assert.Equal(t, []string{"member-1 batch/default in sync", "member-1 checkout/default missing", "member-1 search/default missing"},
		places(inventory(t, 0, "--policy label --member member-1")))

	fleet.HubCluster.For(t).Delete(note)
	fleet.HubCluster.For(t).Delete(label)
	assert.Contains(t, awaitAudit(t, "delete", "configmaps batch/note").Cause, "deleted")
	awaitAudit(t, "withdraw", "serviceaccounts batch/default")
	awaitEvent(t, fleet.Members[0], "batch", v1.ReasonDeleted, "GeneratingPolicy note of hub hub deleted this object")
	awaitEvent(t, fleet.Members[0], "batch", v1.ReasonWithdrawn, "took its fields back")
}

func TestMetricsAreByPolicyAndGoWithIt(t *testing.T) {
	passing := apply(t, scene.Policy("passing", `{apiVersion: v1, kind: ConfigMap, metadata: {name: passing}}`))
	fleet.HubCluster.For(t).Await(passing, testbed.Ready)
	scraped, err := fleet.Hub.Metrics(t.Context())
	require.NoError(t, err)
	for series, value := range map[string]float64{
		`fleetgen_policy_writes_total{group="fleetgen.io",policy="passing"}`:                6,
		`fleetgen_policy_status{group="fleetgen.io",policy="deny-egress",ready="false"}`:    1,
		`fleetgen_policy_triggers{group="fleetgen.io",policy="deny-egress",state="exempt"}`: 2,
		`fleetgen_policy_held_deletions{group="fleetgen.io",policy="old-proxy"}`:            6,
	} {
		assert.Equal(t, value, scraped[series], series)
	}
	fleet.HubCluster.For(t).Delete(passing)
	testbed.Eventually(t, func() error {
		scraped, err := fleet.Hub.Metrics(t.Context())
		for series := range scraped {
			if strings.Contains(series, `policy="passing"`) {
				return fmt.Errorf("%s is left", series)
			}
		}
		return err
	})
}

func TestOpenReportsFollowThePolicies(t *testing.T) {
	module, err := testbed.Go("list", "-m", "-f", "{{.Dir}}", "github.com/openreports/reports-api")
	require.NoError(t, err)
	definitions, err := os.ReadFile(filepath.Join(strings.TrimSpace(module), "config", "install.yaml"))
	require.NoError(t, err)
	require.NoError(t, fleet.HubCluster.Apply(t.Context(), string(definitions)))
	awaitResults := func(wanted ...string) {
		t.Helper()
		testbed.Eventually(t, func() error {
			var reports openreports.ClusterReportList
			text, _ := fleet.HubCluster.Kubectl("get", "clusterreports.openreports.io", "-o", "json")
			err := json.Unmarshal([]byte(text), &reports)
			var results []string
			for _, report := range reports.Items {
				for _, r := range report.Results {
					results = append(results, fmt.Sprint(r.Policy, " ", r.Subjects[0].Name, " ", r.Result))
				}
			}
			if err == nil && !slices.Equal(results, wanted) {
				err = fmt.Errorf("the results are %q", results)
			}
			return err
		})
	}
	lasting := []string{
		"deny-egress member-2 fail", "deny-egress member-1 pass", "old-proxy member-1 fail", "old-proxy member-2 fail", "pod-quota member-2 skip", "pod-quota member-1 pass",
	}
	typo := apply(t, scene.Policy("typo", `{a: "(( nothing ))"}`))
	awaitResults(append(lasting, "typo typo fail")...)
	fleet.HubCluster.For(t).Delete(typo)
	awaitResults(lasting...)
}
