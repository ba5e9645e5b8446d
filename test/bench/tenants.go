package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"k8s.io/client-go/rest"

	"github.com/fleetgen/fleetgen/test/testbed"
)

const tenantPolicy = `
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: tenants}
spec:
  triggerSource: Hub
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}}
  matchConstraints:
    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], resources: [tenants], operations: [CREATE]}]
  matchConditions: [{name: here, expression: cluster.name in object.spec.clusters}]
  generate:
    - expression: |
        generator.apply("team-0", [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": object.metadata.name}, "data": {"group": object.spec.group}}])
`

func tenant(name, group string, member int) string {
	return fmt.Sprintf("{apiVersion: example.com/v1, kind: Tenant, metadata: {name: %s}, spec: {group: %s, clusters: [member-%d]}}", name, group, member)
}

func applyTenants(ctx context.Context, hub *testbed.Cluster, count int, document func(i int) string) {
	check(hub.Apply(ctx, string(must(os.ReadFile(filepath.Join(must(testbed.Root()), "examples", "tenant", "crd.yaml"))))))
	each(count, func(i int) error { return hub.Apply(ctx, document(i)) })
}

func benchTenants(ctx context.Context) {
	const tenants, count = 1000, 100
	heading(fmt.Sprintf("%d Tenants on a real hub API server, over %d SIMULATED members", tenants, count))
	m := startSimulated(ctx, count)
	defer m.stop()
	restart(m.Hub, "--source-kinds=tenants.example.com")
	applyTenants(ctx, m.HubCluster, tenants, func(i int) string { return tenant(fmt.Sprint("t", i), "first", i%count) })
	m.register()

	apply := func(document string, writes int) (took time.Duration, evaluations float64) {
		before, began := must(m.Hub.Metrics(ctx)), time.Now()
		writes += m.counts().Writes
		check(m.HubCluster.Apply(ctx, document))
		until(ctx, func() bool { return m.counts().Writes >= writes })
		must(m.HubCluster.Await(ctx, testbed.Policy("tenants"), testbed.Ready))
		until(ctx, func() bool { // the members that write nothing may not be done
			last := evaluations
			time.Sleep(time.Second)
			evaluations = must(m.Hub.Metrics(ctx))["fleetgen_evaluations_total"] - before["fleetgen_evaluations_total"]
			return evaluations == last
		})
		return m.counts().LastWrite.Sub(began), evaluations
	}
	took, evaluations := apply(tenantPolicy, tenants)
	row("onboard all", "%s, %.0f evaluations", took.Round(10*time.Millisecond), evaluations)
	watches := m.openWatches("tenants")
	row("watches of Tenants on the hub", "%.0f %s", watches, against(watches, 1))
	took, evaluations = apply(tenant("t7", "second", 7), 1)
	row("edit one: time; evaluations in each member", "%s; %.2f %s", took.Round(time.Millisecond), evaluations/count, against(evaluations/count, 1))
	row("peak resident memory", "%.0f MiB", peakMemory(m.Hub))
}

// openWatches asks the hub's API server.
func (m *many) openWatches(resource string) (open float64) {
	client := must(rest.HTTPClientFor(m.HubCluster.Config(m.HubCluster.Token(testbed.AdminUser))))
	response, err := client.Do(must(http.NewRequestWithContext(m.ctx, http.MethodGet, m.HubCluster.URL+"/metrics", nil)))
	check(err)
	defer response.Body.Close()
	series := regexp.MustCompile(`(?m)^apiserver_longrunning_requests\{.*resource="` + resource + `".*verb="WATCH".*\} (\d+)$`)
	for _, match := range series.FindAllSubmatch(must(io.ReadAll(response.Body)), -1) {
		open += must(strconv.ParseFloat(string(match[1]), 64))
	}
	return open
}
