package render_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/render"
	"github.com/fleetgen/fleetgen/internal/manifest"
)

func read(t *testing.T, documents ...string) []manifest.Document {
	t.Helper()
	all, err := manifest.Read([]string{"-"}, strings.NewReader(strings.Join(documents, "\n---\n")))
	require.NoError(t, err)
	return all
}

// policy applies some objects in the namespace "out" for each object of a resource.
func policy(resource, objects string, more ...string) string {
	return fmt.Sprintf(`
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: p}
spec:
  matchConstraints: {resourceRules: [{apiGroups: ["*"], apiVersions: [v1], resources: [%q], operations: [CREATE]}]}
  generate: [{expression: %q}]
  %s`, resource, "generator.apply('out', ["+objects+"])", strings.Join(more, "\n  "))
}

func configMap(name, value string) string {
	return "{'apiVersion': 'v1', 'kind': 'ConfigMap', 'metadata': {'name': " + name + "}, 'data': {'v': " + value + "}}"
}

func object(apiVersion, kind, metadata string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {%s}\n", apiVersion, kind, metadata)
}

var (
	a, b     = object("v1", "Namespace", "name: a"), object("v1", "Namespace", "name: b")
	secret   = object("v1", "Secret", "name: s, namespace: fleetgen-sources, finalizers: [x]") + "stringData: {k: hunter2}"
	named    = configMap("object.metadata.name", "''")
	password = "string(base64.decode(hub.get('v1', 'secrets', 'fleetgen-sources', 's').data.k))"
	crd      = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "name: mice.example.com") +
		"spec: {group: example.com, scope: Cluster, names: {kind: Mouse, plural: mice}, versions: [{name: v1}]}"
)

func exception(spec string) string {
	return object("fleetgen.io/v1", "PolicyException", "name: e") + "spec: {policyRefs: [{name: p, kind: GeneratingPolicy}], " + spec + "}"
}

func input(t *testing.T, policies, objects []string) render.Input {
	t.Helper()
	in := render.Input{Policies: read(t, policies...), Objects: read(t, objects...), Namespace: "default", Settings: app.DefaultSettings()}
	in.HubObjects, in.Cluster.Labels = in.Objects, map[string]string{"env": "dev"}
	return in
}

func TestRender(t *testing.T) {
	type files = []string
	for name, c := range map[string]struct {
		policies, objects   files
		want, problem, note string
	}{
		"excluded namespaces hold no triggers": {
			policies: files{policy("namespaces", named)}, objects: files{b, object("v1", "Namespace", "name: kube-system"), a}, want: "out/a out/b",
		},
		"a wildcard passes over events": {
			policies: files{policy("*", named)}, objects: files{a, object("v1", "Event", "name: e")}, want: "out/a",
		},
		"a missing namespace is bare": {
			policies: files{policy("pods", configMap("namespaceObject.metadata.labels['kubernetes.io/metadata.name']", "''"))},
			objects:  files{object("v1", "Pod", "name: x")}, want: "out/default",
		},
		"a CRD gives plural and scope": {
			policies: files{crd, policy("mice", "{'apiVersion': 'example.com/v1', 'kind': 'Mouse', 'metadata': {'name': 'pup'}}")},
			objects:  files{object("example.com/v1", "Mouse", "name: m")}, want: "/pup",
		},
		"a custom kind is read on the hub": {
			policies: files{policy("namespaces", configMap("hub.get('example.com/v1', 'gateways', 'fleetgen-sources', 'g').metadata.name", "''"))},
			objects:  files{a, object("example.com/v1", "Gateway", "name: g, namespace: fleetgen-sources")}, want: "out/g",
		},
		"other plurals are guessed": {
			policies: files{policy("gateways", named)}, objects: files{object("example.com/v1", "Gateway", "name: g, namespace: a")}, want: "out/g",
		},
		"an exception exempts": {
			policies: files{policy("namespaces", named), exception(`matchConditions: [{name: c, expression: "object.metadata.name == 'a'"}]`)},
			objects:  files{a, b}, want: "out/b", note: "exempt by exception default/e",
		},
		"an expired exception does not": {
			policies: files{policy("namespaces", named), exception(`expiresAt: "2020-01-01T00:00:00Z"`)}, objects: files{a}, want: "out/a",
		},
		"a selector excludes the cluster": {
			policies: files{policy("namespaces", named, "clusterSelector: {matchLabels: {env: prod}}")}, objects: files{a},
			note: `clusterSelector "env=prod" does not select the labels "env=dev"`,
		},
		"no match is explained": {
			policies: files{policy("namespaces", named, "matchConditions: [{name: never, expression: 'false'}]")}, objects: files{a, b},
			note: `match condition "never" is false (and 1 more)`,
		},
		"a missing source spares its siblings": {
			policies: files{policy("namespaces", named+", resource.get('v1', 'secrets', 'x', 'y')")}, objects: files{a},
			want: "out/a", problem: "policy p, trigger namespaces a: waits for a source that is not in the files: secrets x/y",
		},
		"the hub is confined": {
			policies: files{policy("namespaces", "hub.get('v1', 'secrets', 'x', 'y')")}, objects: files{a}, problem: "--source-namespaces",
		},
		"the oldest of triggers that disagree wins": {
			policies: files{policy("namespaces", configMap("'x'", "object.metadata.name"))},
			objects:  files{object("v1", "Namespace", "name: a, creationTimestamp: '2025-01-01T00:00:00Z'"), b},
			want:     "out/x", problem: "trigger namespaces a: disagrees on configmaps out/x with trigger namespaces b",
		},
		"triggers may agree": {policies: files{policy("namespaces", configMap("'x'", "''"))}, objects: files{a, b}, want: "out/x"},
		"two policies cannot share an object": {
			policies: files{policy("namespaces", named), strings.Replace(policy("namespaces", named), "name: p", "name: q", 1)}, objects: files{a},
			want: "out/a", problem: "belongs to policy p",
		},
		"an unknown field of a built-in kind": {
			policies: files{policy("namespaces", named+", {'apiVersion': 'v1', 'kind': 'Service', 'metadata': {'name': 's'}, 'spec': {'ports': [{'prot': 1}]}}")},
			objects:  files{a}, want: "out/a", problem: `services out/s is not written: unknown field "spec.ports[0].prot"`,
		},
		"of a CRD": {
			policies: files{
				strings.Replace(crd, "name: v1", "name: v1, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}", 1),
				policy("namespaces", "{'apiVersion': 'example.com/v1', 'kind': 'Mouse', 'metadata': {'name': 'pup'}, 'spec': {'tial': 1}}"),
			},
			objects: files{a}, problem: `unknown field "spec.tial"`,
		},
		"of any kind's metadata": {
			policies: files{policy("namespaces", "{'apiVersion': 'example.com/v1', 'kind': 'Cat', 'metadata': {'name': 'c', 'lables': {}}}")},
			objects:  files{a}, problem: `unknown field "metadata.lables"`,
		},
		"is named beside a Secret": {
			policies: files{policy("namespaces", "{'apiVersion': 'v1', 'kind': 'ConfigMap', 'metadata': {'name': 'c'}, 'dta': "+password+"}")},
			objects:  files{a, secret}, problem: `unknown field "dta"`,
		},
		"unless it is the Secret's value": {
			policies: files{policy("namespaces", "{'apiVersion': 'v1', 'kind': 'ConfigMap', 'metadata': {'name': 'c'}, "+password+": 1}")},
			objects:  files{a, secret}, problem: "unknown field (withheld",
		},
		"a clone's fields are not the author's": {
			policies: files{policy("namespaces", "resource.get('v1', 'configmaps', 'a', 'c')")},
			objects:  files{a, object("v1", "ConfigMap", "name: c, namespace: a") + "newer: 1"}, want: "out/c",
		},
		"but one that is added to it is": {
			policies: files{policy("namespaces", "resource.get('v1', 'configmaps', 'a', 'c').transformMapEntry(k, v, {k == 'data' ? 'dta' : k: v})")},
			objects:  files{a, object("v1", "ConfigMap", "name: c, namespace: a") + "data: {a: b}"}, problem: `unknown field "dta"`,
		},
		"a skipped kind spares its siblings": {
			policies: files{policy("namespaces", named+", {'apiVersion': 'v1', 'kind': 'Newer', 'metadata': {'name': 'n'}}", "onKindMissing: Skip")},
			objects:  files{a}, want: "out/a", note: "skipped, as onKindMissing allows",
		},
		"an error shows no secret": {
			policies: files{policy("namespaces", configMap("'x'", "object["+password+"]"))}, objects: files{a, secret},
			problem: "policy p, trigger namespaces a: spec.generate[0]",
		},
		"nor does the name of a missing source": {
			policies: files{policy("namespaces", "resource.get('v1', 'pods', 'a', "+password+")")}, objects: files{a, secret}, problem: "pods a/(withheld)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			out, err := render.Render(t.Context(), input(t, c.policies, c.objects))
			require.NoError(t, err)
			var got []string
			for _, object := range out.Objects {
				got = append(got, object.GetNamespace()+"/"+object.GetName())
			}
			assert.Equal(t, c.want, strings.Join(got, " "))
			assert.Contains(t, strings.Join(out.Notes, "\n"), c.note)
			if problems := errors.Join(out.Problems...); c.problem == "" {
				assert.NoError(t, problems)
			} else if assert.ErrorContains(t, problems, c.problem) {
				assert.NotContains(t, problems.Error(), "hunter2")
			}
		})
	}
}

func TestOutputIsStableAndUnmarked(t *testing.T) {
	policies := []string{policy("namespaces", configMap("object.metadata.name", "random()")+", hub.get('v1', 'secrets', 'fleetgen-sources', 's')")}
	first, err := render.Render(t.Context(), input(t, policies, []string{a, b, secret}))
	require.NoError(t, err)
	second, err := render.Render(t.Context(), input(t, policies, []string{secret, b, a}))
	require.NoError(t, err)
	assert.Equal(t, first, second)
	require.Len(t, first.Objects, 3)
	assert.NotEqual(t, first.Objects[0].Object["data"], first.Objects[1].Object["data"])
	assert.Equal(t, map[string]any{"name": "s", "namespace": "out"}, first.Objects[2].Object["metadata"], "a clone loses its finalizers")
}

func TestUnusableInputIsRefused(t *testing.T) {
	good := policy("namespaces", named)
	for want, c := range map[string][2][]string{
		"hold no policy": {{a}, {a}},
		"document 1, line 7: policy p: spec.generate[0]": {{policy("namespaces", "nothing")}, {a}},
		"document 2: policy p is already in":             {{good, good}, {a}},
		"document 2: namespaces a is already in":         {{good}, {a, a}},
		"kind Namespce of v1 is not served":              {{good}, {object("v1", "Namespce", "name: a")}},
		"has no metadata.name":                           {{good}, {object("v1", "Namespace", "")}},
		`unknown field "metadata.lables"`:                {{good}, {object("v1", "Namespace", "name: a, lables: {a: b}")}},
		"metadata.labels":                                {{good}, {object("v1", "Namespace", "name: a, labels: {a: true}")}},
	} {
		_, err := render.Render(t.Context(), input(t, c[0], c[1]))
		assert.ErrorContains(t, err, want)
	}
}

func TestFirstPolicyKeepsAFieldThatTwoPatch(t *testing.T) {
	patching := func(name string) string {
		text := strings.Replace(policy("namespaces", configMap("'x'", "'from "+name+"'"), "evaluation: {synchronize: {enabled: true}}"), "generator.apply", "generator.patch", 1)
		return strings.Replace(text, "{name: p}", "{name: "+name+"}", 1)
	}
	target := object("v1", "ConfigMap", "name: x, namespace: out") + "data: {own: kept}"
	out, err := render.Render(t.Context(), input(t, []string{patching("q"), patching("p")}, []string{a, target}))
	require.NoError(t, err)
	require.Len(t, out.Objects, 1)
	assert.Equal(t, map[string]any{"own": "kept", "v": "from q"}, out.Objects[0].Object["data"])
	assert.ErrorContains(t, errors.Join(out.Problems...), "policy p, trigger namespaces a")
}
