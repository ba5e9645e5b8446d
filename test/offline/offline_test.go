// Package offline tests the commands that work on files.
package offline

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/fleetgen/fleetgen/internal/cli"
	"github.com/fleetgen/fleetgen/internal/manifest/kinds"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func hub(t *testing.T, stdin string, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	var out, messages bytes.Buffer
	cmd := cli.New()
	cmd.SetArgs(args)
	cmd.SetIn(strings.NewReader(stdin))
	cmd.SetOut(&out)
	cmd.SetErr(&messages)
	err = cmd.ExecuteContext(t.Context())
	return out.String(), messages.String(), err
}

func golden(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(text)
}

func TestConvertedPoliciesRenderWhatTheRulesGenerated(t *testing.T) {
	for _, format := range []string{"yaml", "json"} {
		policies, warnings, err := hub(t, "", "convert", "-f", "testdata/legacy.yaml", "-o", format)
		require.NoError(t, err)
		assert.Contains(t, warnings, "rule pull-secret: its clones stay")
		if format == "yaml" {
			assert.Equal(t, golden(t, "converted.yaml"), policies)
		}
		objects, warnings, err := hub(t, policies, "render", "-f", "-", "--objects", "testdata/objects.yaml")
		require.NoError(t, err)
		assert.Empty(t, warnings)
		assert.Equal(t, golden(t, "rendered.yaml"), objects)
	}
}

func TestLegacyRulesRenderAsTheyAre(t *testing.T) {
	objects, _, err := hub(t, "", "render", "-f", "testdata/legacy.yaml", "--objects", "testdata/objects.yaml")
	require.NoError(t, err)
	assert.Equal(t, golden(t, "rendered.yaml"), objects)
}

func TestConvertPrintsTheRulesThatItCanAndFailsForTheRest(t *testing.T) {
	legacy := strings.Replace(golden(t, "legacy.yaml"), "request.object.metadata.labels.team", "request.userInfo.username", 1)
	policies, _, err := hub(t, legacy, "convert", "-f", "-")
	require.ErrorContains(t, err, "policy tenant-defaults, rule Deny all: not converted: it names the requester, which needs spec.background: false")
	assert.NotContains(t, policies, "deny-all")
	assert.Contains(t, policies, "tenant-defaults-quota")
}

func TestConvertNamesEvenASoleRuleByRule(t *testing.T) {
	const legacy = `---
{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p}, spec: {rules: [{name: r, match: {resources: {kinds: [Pod]}},
  generate: {apiVersion: v1, kind: ConfigMap, name: c, namespace: out, data: {}}}]}}
---
{apiVersion: kyverno.io/v2, kind: PolicyException, metadata: {name: e, namespace: x},
  spec: {exceptions: [{policyName: p, ruleNames: [r]}], match: {any: [{resources: {kinds: [Pod]}}]}}}`
	for flag, want := range map[string][2]string{
		// The exception still covers the policy p of an earlier conversion.
		"--output=yaml":        {`spec: {policyRefs: [{name: p-r}, {name: p}]}`, `{metadata: {name: p-r}, spec: {replaces: [p]}}`},
		"--name-by-rule=false": {`spec: {policyRefs: [{name: p}]}`, `{metadata: {name: p}, spec: {replaces: null}}`},
	} {
		printed, _, err := hub(t, legacy, "convert", "-f", "-", flag)
		require.NoError(t, err)
		objects, err := testbed.Decode(printed)
		require.NoError(t, err)
		require.Len(t, objects, 2)
		assert.NoError(t, testbed.Has(want[0])(objects[0]), flag)
		assert.NoError(t, testbed.Has(want[1])(objects[1]), flag)
	}
}

func TestTheExamplesRender(t *testing.T) {
	const source = "{apiVersion: v1, kind: Secret, metadata: {name: regcred, namespace: fleetgen-sources}, data: {a: Yg==}}\n---\n" +
		"{apiVersion: example.com/v1, kind: Tenant, metadata: {name: mail}, spec: {clusters: [prod-1], group: post}}"
	args := []string{"render", "-f", "../../examples", "--objects", "testdata/objects.yaml", "--cluster-name", "prod-1", "--cluster-label", "env=prod"}
	objects, _, err := hub(t, "", args...)
	require.ErrorContains(t, err, "policy pull-secret, trigger namespaces shop: waits for a source")
	assert.Contains(t, objects, "environment: prod")

	objects, _, err = hub(t, source, append(args, "--hub-objects", "-", "-o", "json")...)
	require.NoError(t, err)
	for _, want := range []string{`"kind": "List"`, `"name": "regcred"`, `"name": "prod-1"`, `"requests.memory": "32Gi"`,
		`"imagePullSecrets"`, `"pod-security.kubernetes.io/enforce": "baseline"`, `"name": "post"`} {
		assert.Contains(t, objects, want)
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	for args, want := range map[string]string{
		"render":                            "filename",
		"render -f absent.yaml":             "absent.yaml",
		"render -f - --objects -":           "only once",
		"render -f - --cluster-label a=b/c": "--cluster-label",
		"convert -f - -o xml":               "json or yaml",
		"convert -f testdata/objects.yaml":  "no generate rule",
	} {
		_, _, err := hub(t, "", strings.Fields(args)...)
		assert.ErrorContains(t, err, want, args)
	}
}

func TestKindsInARealMember(t *testing.T) {
	member := testbed.NewCluster(t, testbed.ClusterOptions{})
	kubeconfig, err := clientcmd.LoadFromFile(member.KubeconfigFile())
	require.NoError(t, err)

	t.Run("the built-in table agrees with it", func(t *testing.T) {
		connection, err := clusters.Connect(t.Context(), member.Config(member.Token(testbed.AdminUser)))
		require.NoError(t, err)
		defer connection.Close()
		table, err := kinds.NewTable(nil)
		require.NoError(t, err)
		versions, err := connection.Discovery().Versions(t.Context(), "*")
		require.NoError(t, err)
		for _, version := range versions {
			served, err := connection.Discovery().Resources(t.Context(), version)
			require.NoError(t, err)
			listed, err := table.Resources(t.Context(), version)
			require.NoError(t, err)
			for _, resource := range served {
				if resource.Watchable {
					assert.Contains(t, listed, resource)
				}
			}
		}
	})

	t.Run("convert asks it for the others", func(t *testing.T) {
		require.NoError(t, member.Apply(t.Context(), `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: mice.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Mouse, plural: mice}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]`))
		legacy := strings.Replace(golden(t, "legacy.yaml"), "[Deployment, StatefulSet]", "[Mouse]", 1)
		policies, _, err := hub(t, legacy, "convert", "-f", "-")
		require.NoError(t, err)
		assert.Contains(t, policies, "resources: [kind=Mouse]")
		testbed.Eventually(t, func() (err error) {
			policies, _, err = hub(t, legacy, "convert", "-f", "-", "--kubeconfig", member.KubeconfigFile(), "--member-context", kubeconfig.CurrentContext)
			return err
		})
		assert.Contains(t, policies, "resources: [mice]")
	})
}
