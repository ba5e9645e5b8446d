package install

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestChartRendersTheSameEveryTimeAndRefusesBadValues(t *testing.T) {
	s := offline(t)
	template := func(values string) []string {
		return []string{"template", "fleetgen", "charts/fleetgen", "--kube-version=1.34.0", "--set", values}
	}
	everything := template("shards=3,crds.kyverno=true,metrics.serviceMonitor.enabled=true,metrics.alerts.enabled=true,metrics.dashboard.enabled=true," +
		"discovery.argoCDNamespace=argocd,discovery.argoCDProjects={*},discovery.clusterAPINamespaces={a,b},discovery.selector=!off,exceptionNamespaces={*},nodeSelector.pool=system," +
		"loginPlugins[0].name=kubelogin,loginPlugins[0].image=kubelogin:1,loginPlugins[0].path=/kubelogin")
	rendered := s.helm(t, everything...)
	require.Equal(t, rendered, s.helm(t, everything...))

	objects, err := testbed.Decode(rendered)
	require.NoError(t, err)
	kinds := map[string]int{}
	for _, object := range objects {
		kinds[object.GetKind()]++
	}
	require.Subset(t, kinds, map[string]int{
		"CustomResourceDefinition": 9, "Deployment": 3, "PodDisruptionBudget": 3, "Role": 5, "ServiceMonitor": 1, "PrometheusRule": 1, "ConfigMap": 1,
	})
	for _, flag := range []string{"--shard=2", "--discover-argocd-projects=*", "--allow-exec=kubelogin", "--discover-cluster-api=a,b", "--discover-selector=!off", "--exception-namespaces=*"} {
		require.Contains(t, rendered, flag)
	}
	for _, bad := range []string{"shards=0", "cacheSize=lots", "replica=3", "prune.fleetLimit=null"} {
		require.Contains(t, s.exits(t, 1, "", filepath.Join(s.root, "bin", "helm"), template(bad)...), "schema")
	}
}

func TestChartBrakesUnlessItIsToldNotTo(t *testing.T) {
	s := offline(t)
	template := func(values string) []string {
		return []string{"template", "fleetgen", "charts/fleetgen", "--kube-version=1.34.0", "--set", "crds.install=false," + values}
	}
	const on, off = `--brake-policy-deletion=true\s+- --prune-fleet-limit=100\n`, `--brake-policy-deletion=false\s+- --prune-fleet-limit=0\n`
	const turnedOff = "prune.brakePolicyDeletion=false,prune.fleetLimit=0"
	require.Regexp(t, on, s.helm(t, template("shards=1")...))
	require.Regexp(t, off, s.helm(t, template(turnedOff)...))

	// These are the values that --reuse-values makes of an earlier chart's, with the brakes on and with them off.
	require.Regexp(t, on, s.helm(t, template("defaultsRevision=null")...))
	refusal := s.exits(t, 1, "", filepath.Join(s.root, "bin", "helm"), template("defaultsRevision=null,"+turnedOff)...)
	require.Contains(t, refusal, "--reset-then-reuse-values")
}

func (s *site) metrics(t *testing.T) {
	scraped, err := s.hub.Metrics(t.Context())
	require.NoError(t, err)
	names := map[string]bool{}
	for series := range scraped {
		name, _, _ := strings.Cut(series, "{")
		names[name] = true
	}
	for _, file := range []string{"alerts.yaml", "dashboard.json"} {
		text, err := os.ReadFile(filepath.Join(s.root, "charts", "fleetgen", "files", file))
		require.NoError(t, err)
		used := regexp.MustCompile(`fleetgen_\w+`).FindAllString(string(text), -1)
		require.NotEmpty(t, used)
		for _, name := range used {
			require.Contains(t, names, name, file)
		}
	}
	require.EqualValues(t, 1, scraped[`fleetgen_member_ready{member="east"}`])
	require.Positive(t, scraped["fleetgen_repairs_total"])
	require.Positive(t, scraped[`fleetgen_writes_total{operation="delete"}`])
}

func fetch(ctx context.Context, url string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	return nil
}
