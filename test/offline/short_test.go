package offline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// short returns a policy whose spec begins in line 5.
func short(spec ...string) string {
	return "apiVersion: fleetgen.io/v1\nkind: GeneratingPolicy\nmetadata: {name: p}\nspec:\n  " + strings.Join(spec, "\n  ") + "\n"
}

const world = `
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {tier: web}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: batch}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: batch, name: job}}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: fleetgen-sources, name: one, labels: {share: "yes"}}, data: {a: Yg==}}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: fleetgen-sources, name: two, labels: {share: "yes"}}}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: fleetgen-sources, name: private}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: shared}}
`

func TestShortFormMakesWhatItSays(t *testing.T) {
	const (
		web         = "eachNamespace: {matchLabels: {tier: web}}"
		deployments = "matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE]}]}"
		script      = `{apiVersion: v1, kind: ConfigMap, metadata: {name: script}, data: {run: "echo $((n+1)) {{ a }}"}}`
	)
	objects := filepath.Join(folderOf(t, map[string]string{"world.yaml": world}), "world.yaml")
	for policy, want := range map[string][]string{
		short(web, "generate: [{copy: {kind: Secret, name: one}}]"):              {"{metadata: {namespace: shop, name: one}, data: {a: Yg==}}"},
		short(web, `generate: [{copy: {kind: Secret, labels: {share: "yes"}}}]`): {"metadata: {namespace: shop, name: one}", "metadata: {namespace: shop, name: two}"},
		short(web, "generate: [{object: "+script+"}]"):                           {script},
		short("eachNamespace: {}", "generate: [{object: "+script+"}]"):           {"metadata: {namespace: batch}", "metadata: {namespace: shop}"},
		short(deployments, "generate: [{object: "+script+"}, {copy: {kind: Secret, name: one}}]"): {
			"metadata: {namespace: batch, name: script}", "metadata: {namespace: batch, name: one}",
		},
		short("oncePerCluster: true", "generate: [{copy: {kind: ClusterRole, name: shared}}, {copy: {kind: Secret, name: one, toNamespace: there}},",
			"  {object: {apiVersion: v1, kind: ServiceAccount, metadata: {namespace: there, name: a}}}]"): {
			"{apiVersion: rbac.authorization.k8s.io/v1, metadata: {namespace: null, name: shared}}", "metadata: {namespace: there, name: one}", "metadata: {namespace: there, name: a}",
		},
		short(web, "generate: [{patch: true, object: {apiVersion: v1, kind: Namespace, metadata: {labels: {a: b}}}}]"): {"metadata: {name: shop, labels: {a: b, tier: web}}"},
	} {
		printed, _, err := hub(t, policy, "render", "-f", "-", "--objects", objects)
		require.NoError(t, err, policy)
		made, err := testbed.Decode(printed)
		require.NoError(t, err)
		require.Len(t, made, len(want), policy)
		for i, pattern := range want {
			assert.NoError(t, testbed.Has(pattern)(made[i]), policy)
		}
	}
}

func TestShortFormNeedsTheRightsOfTheLongOne(t *testing.T) {
	const binding = `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b}, roleRef: {kind: ClusterRole, name: view}}`
	got, _, err := hub(t, short("eachNamespace: {}", "generate: [{copy: {kind: Secret, name: one}}, {object: "+binding+"}]"), "rbac", "-f", "-")
	require.NoError(t, err)
	want, _, err := hub(t, short(`matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]}`,
		"evaluation: {synchronize: {enabled: true}}",
		`generate: [{expression: 'generator.apply("a", [hub.get("v1", "secrets", "b", "one")])'}, {template: {value: "`+binding+`"}}]`), "rbac", "-f", "-")
	require.NoError(t, err)
	assert.Contains(t, got, "bind")
	assert.Equal(t, want, got)
}

func TestBadPolicyIsRefusedWithItsLine(t *testing.T) {
	const all, copied = "eachNamespace: {}", "generate: [{copy: {kind: Secret, name: one}}]"
	for policy, want := range map[string]string{
		short(copied, all, `matchConstraints: {resourceRules: [{resources: [pods]}]}`):            "line 6: spec.eachNamespace: Invalid value: it stands for matchConstraints",
		short(copied, "eachNamespace: {matchLabels: {a: b/c}}"):                                   "line 6: policy p: spec.eachNamespace:",
		short(copied, "eachNamespace: {tier: web}"):                                               `line 6: unknown field "spec.eachNamespace.tier"`,
		short(all, "generate:", "- copy:", "    kind: Secret", "    name: a", "    namespace: b"): `line 10: policy p: spec.generate[0].copy.namespace: "b" is not among the hub's --source-namespaces`,
		short(all, "generate: [{copy: {kind: Widget, name: a}}]"):                                 `"Widget" is no built-in kind`,
		short(all, "generate: [{copy: {kind: Secret, labels: {}}}]"):                              "line 6: spec.generate[0].copy.labels",
		short(all, "generate: [{copy: {kind: Secret}}]"):                                          "set either name or labels",
		short(all, "generate: [{patch: true, copy: {kind: Secret, name: a}}]"):                    "spec.generate[0].patch: is for an object or a template",
		short(all, "generate: [{expression: 'true', copy: {kind: Secret, name: a}}]"):             "set one of object, copy, template and expression",
		short(all, "generate:", "- object: {kind: ConfigMap}"):                                    "line 7: policy p: spec.generate[0].object: needs an apiVersion and a kind",
		strings.Replace(short("oncePerCluster: true", copied), "kind: G", "kind: NamespacedG", 1): "cannot read the hub",
		short(all, `generate: [{template: {interpolate: cel, value: 'a: (( true ? 1 : 2 ))'}}]`):  `put quotes around a value whose placeholder holds ": "`,
	} {
		_, _, err := hub(t, policy, "render", "-f", "-")
		assert.ErrorContains(t, err, want)
	}
}

func TestSchemaForEditorsTakesTheExamplesAndFindsMistakes(t *testing.T) {
	printed, _, err := hub(t, "", "crds", "--json-schema")
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "schema.json")
	require.NoError(t, os.WriteFile(file, []byte(printed), 0o600))
	schema, err := jsonschema.NewCompiler().Compile(file)
	require.NoError(t, err)

	examples, _, err := manifest.ReadRepository([]string{"../../examples"}, nil)
	require.NoError(t, err)
	require.NotEmpty(t, examples)
	for _, example := range examples {
		assert.NoError(t, schema.Validate(example.Object.Object), example.Origin)
	}
	for _, mistake := range []string{"eachNamspace: {}", "mode: observe", "prune: {limit: many}", "rollout: {waves: [{name: a, manaul: true}]}"} {
		documents, err := manifest.Read([]string{"-"}, strings.NewReader(short("generate: [{copy: {kind: Secret, name: a}}]", mistake)))
		require.NoError(t, err)
		assert.Error(t, schema.Validate(documents[0].Object.Object), mistake)
	}
}
