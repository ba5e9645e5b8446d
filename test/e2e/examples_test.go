package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestExamples(t *testing.T) {
	testbed.NeedControllerManager(t)
	s := beginAlone(t) // the examples select every member, and other tests register broken ones
	s.putOnHub(testbed.Secret(testbed.SourceNamespace, "regcred"), `{type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: e30=}}`)
	for _, name := range []string{"root-1", "root-2"} {
		s.putOnHub(testbed.ConfigMap(testbed.SourceNamespace, name), `{metadata: {labels: {trust: ca}}, data: {ca.crt: `+name+`}}`)
	}
	for _, member := range s.members() {
		member.edit(testbed.Namespace(s.id), `metadata: {labels: {team: retail, size: large}}`)
		for name, replicas := range map[string]int{"web": 3, "single": 1} {
			member.put(ref("apps/v1/Deployment", s.id, name), fmt.Sprintf(`
				spec:
				  replicas: %d
				  selector: {matchLabels: {app: %s}}
				  template: {metadata: {labels: {app: %[2]s}}, spec: {containers: [{name: main, image: none}]}}`, replicas, name))
		}
	}
	results := map[string]struct {
		downstream testbed.Ref
		pattern    string
	}{
		"default-deny":      {ref("networking.k8s.io/v1/NetworkPolicy", s.id, "default-deny"), `spec: {policyTypes: [Ingress], ingress: null}`},
		"quota":             {ref("v1/ResourceQuota", s.id, "team"), `spec: {hard: {requests.cpu: "16", requests.memory: 32Gi, pods: "200"}}`},
		"pull-secret":       {testbed.Secret(s.id, "regcred"), `{type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: e30=}}`},
		"ca-bundle":         {testbed.ConfigMap(s.id, "ca-bundle"), `data: {ca.crt: "root-1\nroot-2\n"}`},
		"team-access":       {ref(rbac+"RoleBinding", s.id, "team-access"), `{roleRef: {name: edit}, subjects: [{name: "team:retail"}]}`},
		"disruption-budget": {ref("policy/v1/PodDisruptionBudget", s.id, "web"), `spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}`},
		"cluster-identity":  {testbed.ConfigMap("default", "cluster-identity"), `data: {name: $MEMBER, environment: unknown}`},
	}

	files, err := filepath.Glob("../../examples/*.yaml")
	require.NoError(t, err)
	require.Len(t, files, len(results), "each example needs an expected result")
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		policy := testbed.RefOf(s.hub.Apply(string(text)))
		t.Cleanup(func() { assert.NoError(t, fleet.HubCluster.Delete(context.Background(), policy)) })
	}
	for name, result := range results {
		for _, member := range s.members() {
			member.Await(result.downstream, testbed.Has(strings.ReplaceAll(result.pattern, "$MEMBER", member.name)))
		}
		s.hub.Await(testbed.Policy(name), testbed.Ready)
	}
	s.one.Verify(ref("v1/ServiceAccount", s.id, "default"), testbed.Has(`imagePullSecrets: [{name: regcred}]`))
	s.one.VerifyAbsent(ref("policy/v1/PodDisruptionBudget", s.id, "single"))
}
