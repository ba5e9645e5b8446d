package offline

import (
	"encoding/xml"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/fleetgen/fleetgen/internal/manifest"
)

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

const (
	testFile     = ".tests/kyverno-test.yaml"
	expectedFile = ".tests/expected.yaml"
)

// mixed is a test of both kinds of policy, beside results for rules that do not generate.
var mixed = map[string]string{
	"policies.yaml": `apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: old}
spec:
  background: false
  rules:
    - {name: check, match: {resources: {kinds: [Pod]}}, validate: {pattern: {metadata: {name: "?*"}}}}
    - name: settings
      match: {any: [{resources: {kinds: [Namespace]}}]}
      context: [{name: site, apiCall: {service: {url: "https://localhost:1"}}}]
      preconditions: {all: [{key: "{{ site.wanted }}", operator: Equals, value: true}]}
      generate:
        apiVersion: v1
        kind: ConfigMap
        name: settings
        namespace: "{{ request.object.metadata.name }}"
        data: {data: {region: "{{ site.region }}", by: "{{ request.userInfo.username }}"}}
    - name: clone
      match: {any: [{resources: {kinds: [Deployment], namespaceSelector: {matchLabels: {tier: web}}}}]}
      generate: {apiVersion: v1, kind: Secret, name: key, namespace: "{{ request.namespace }}", clone: {namespace: default, name: key}}
---
apiVersion: policies.kyverno.io/v1
kind: GeneratingPolicy
metadata: {name: new}
spec:
  eachNamespace: {}
  variables: [{name: ports, expression: 'resource.get("v1", "configmaps", object.metadata.name, "ports").data'}]
  generate:
    - expression: 'variables.ports.size() > 0'
    - object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: net}, spec: {podSelector: {}, ingress: [{}], egress: [{to: [{podSelector: {}}]}]}}
---
{apiVersion: policies.kyverno.io/v1, kind: ValidatingPolicy, metadata: {name: other}}
`,
	".tests/resources.yaml": `{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: blog}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: free}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: front, name: web}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: back, name: web}}
`,
	".tests/exception.yaml": `{apiVersion: policies.kyverno.io/v1, kind: PolicyException, metadata: {name: free},
  spec: {policyRefs: [{kind: GeneratingPolicy, name: new}], matchConditions: [{name: free, expression: "object.metadata.name == 'free'"}]}}`,
	".tests/context.yaml": `{apiVersion: cli.kyverno.io/v1alpha1, kind: Context, metadata: {name: c}, spec: {resources: [
  {apiVersion: v1, kind: Namespace, metadata: {name: shop}}, {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: ports}, data: {a: b}}]}}`,
	".tests/source.yaml": `{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: grüß}}`,
	".tests/user.yaml":   `{apiVersion: cli.kyverno.io/v1alpha1, kind: UserInfo, userInfo: {username: maker}, clusterRoles: [admin]}`,
	".tests/values.yaml": `apiVersion: cli.kyverno.io/v1alpha1
kind: Values
namespaceSelector: [{name: front, labels: {tier: web}}]
policies:
  - name: old
    rules: [{name: settings, values: {site.wanted: true, site.region: north}}]
    resources: [{name: blog, values: {site.wanted: false}}]
`,
	testFile: `apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata: {name: mixed}
policies: [../policies.yaml]
resources: [resources.yaml]
exceptions: [exception.yaml]
context: context.yaml
userinfo: user.yaml
variables: values.yaml
results:
  - {policy: old, rule: check, kind: Pod, resources: [none], result: fail}
  - {policy: other, isValidatingPolicy: true, kind: Pod, resources: [none], result: pass}
  - {policy: old, rule: settings, kind: Namespace, resources: [shop], result: pass, generatedResource: expected.yaml}
  - {policy: old, rule: settings, kind: Namespace, resources: [blog], result: skip}
  - {policy: old, rule: clone, kind: Deployment, resources: [front/web], result: pass, generatedResource: expected.yaml, cloneSourceResource: source.yaml}
  - {policy: old, rule: clone, kind: Deployment, resources: [back/web], result: skip}
  - {policy: new, isGeneratingPolicy: true, kind: Namespace, resources: [shop], result: pass, generatedResource: expected.yaml}
  - {policy: new, isGeneratingPolicy: true, kind: Namespace, resources: [blog], result: error}
  - {policy: new, isGeneratingPolicy: true, kind: Namespace, resources: [free], result: skip}
`,
	expectedFile: `apiVersion: v1
kind: ConfigMap
metadata: {namespace: shop, name: settings, creationTimestamp: null, labels: {generate.kyverno.io/policy-name: old}}
data: {region: north, by: maker}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: front, name: key}, stringData: {key: grüß}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {namespace: shop, name: net}, spec: {ingress: [{}], egress: [{to: [{podSelector: {}}]}]}}
`,
}

// edited returns a folder with the mixed test, in one file of which some text is replaced.
func edited(t *testing.T, file, from, to string) string {
	files := maps.Clone(mixed)
	require.Contains(t, files[file], from)
	files[file] = strings.Replace(files[file], from, to, 1)
	return folderOf(t, files)
}

func TestMixedTestPassesHoweverItsFilesAreSaved(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"as they are": func(text string) string { return text },
		"CRLF and a BOM": func(text string) string {
			return "\ufeff# a comment\r\n---\r\n" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n---\r\n"
		},
		"UTF-16": func(text string) string {
			encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			require.NoError(t, err)
			return encoded
		},
	} {
		files := map[string]string{}
		for file, text := range mixed {
			files[file] = save(text)
		}
		printed, _, err := hub(t, "", "test", folderOf(t, files))
		require.NoError(t, err, "%s\n%s", name, printed)
		assert.Contains(t, printed, "7 passed, 0 failed, 2 not run", name)
	}
}

func TestEachWrongExpectationFails(t *testing.T) {
	for _, c := range []struct{ file, from, to, want string }{
		{expectedFile, "region: north", "region: south", "-  region: south\n    +  region: north"},
		{expectedFile, "ingress: [{}], ", "", "+  ingress:"},
		{expectedFile, "[{podSelector: {}}]", "[{podSelector: {}, namespaceSelector: {}}]", "namespaceSelector"},
		{expectedFile, "namespace: front", "namespace: back", "Secret front/key is generated, and is not in"},
		{expectedFile, "---\n", "---\n{apiVersion: v1, kind: Secret, metadata: {name: more}}\n---\n", "Secret more is not generated"},
		{testFile, "[blog], result: skip", "[blog], result: pass", "want pass, got skip"},
		{testFile, "[free], result: skip", "[free], result: pass", "exception default/free"},
		{testFile, "[blog], result: error", "[blog], result: pass", "configmaps blog/ports is not in the files"},
		{testFile, "[shop], result: pass", "[shop], result: skip", "want skip, got pass"},
		{testFile, "policy: new,", "policy: newer,", `kyverno-test.yaml, line 17: results[6].policy: the test's files have no policy "newer"`},
		{testFile, "rule: check", "rule: chek", `line 11: results[0].rule: policy old has no rule "chek"`},
		{testFile, "[front/web]", "[side/web]", "line 15: results[4].resources: the test's files have no Deployment side/web"},
		{testFile, "generatedResource:", "generatedResouce:", `line 13: unknown field "results[2].generatedResouce"`},
		{testFile, "result: skip", "result: skipped", `line 14: results[3].result: "skipped" is not`},
		{testFile, "[resources.yaml]", "[absent.yaml]", "line 5: resources[0]: open"},
	} {
		printed, _, err := hub(t, "", "test", edited(t, c.file, c.from, c.to))
		require.ErrorContains(t, err, "failed", c.to)
		assert.Contains(t, printed, c.want)
	}
}

func TestRunWithNoTestFails(t *testing.T) {
	_, _, err := hub(t, "", "test", t.TempDir())
	require.ErrorContains(t, err, "no test was found")
	_, generating, _ := strings.Cut(mixed[testFile], "result: pass}\n")
	_, _, err = hub(t, "", "test", edited(t, testFile, generating, ""))
	require.ErrorContains(t, err, "no test was run")
}

func TestUpdateWritesOnlyWhatIsWrongAndFullyKnown(t *testing.T) {
	expected := func(dir string) string {
		text, err := os.ReadFile(filepath.Join(dir, expectedFile))
		require.NoError(t, err)
		return string(text)
	}
	for _, dir := range []string{folderOf(t, mixed), edited(t, testFile, ", cloneSourceResource: source.yaml", "")} {
		printed, _, _ := hub(t, "", "test", "--update", dir)
		assert.Equal(t, mixed[expectedFile], expected(dir), printed)
	}
	dir := edited(t, testFile, "generatedResource: expected.yaml", "generatedResource: resources.yaml")
	printed, _, err := hub(t, "", "test", "--update", dir)
	require.Error(t, err)
	assert.NotContains(t, printed, "Updated "+filepath.Join(dir, ".tests/resources.yaml"))

	dir = edited(t, ".tests/values.yaml", "north", `"{{ south }}"`)
	printed, _, err = hub(t, "", "test", "--update", dir)
	require.NoError(t, err, printed)
	assert.Contains(t, expected(dir), "region: '{{ south }}'")
	_, _, err = hub(t, "", "test", dir)
	require.NoError(t, err)
}

func TestJUnitHasEachCase(t *testing.T) {
	printed, _, err := hub(t, "", "test", "-o", "junit", edited(t, expectedFile, "north", "<south>"))
	require.Error(t, err)
	var report struct {
		Failures []string   `xml:"testsuite>testcase>failure"`
		Skipped  []struct{} `xml:"testsuite>testcase>skipped"`
	}
	require.NoError(t, xml.Unmarshal([]byte(printed), &report))
	require.Len(t, report.Failures, 1)
	assert.Contains(t, report.Failures[0], "-  region: <south>")
	assert.Len(t, report.Skipped, 2)
	assert.Contains(t, printed, `tests="9" failures="1" skipped="2"`)
}

func TestEachExampleHasATestThatPasses(t *testing.T) {
	printed, _, err := hub(t, "", "test", "../../examples")
	require.NoError(t, err, printed)
	examples, _, err := manifest.ReadRepository([]string{"../../examples"}, nil)
	require.NoError(t, err)
	for _, example := range examples {
		if example.IsMeantAsPolicy() {
			assert.Regexp(t, `passed +`+example.Object.GetName()+`[,\n]`, printed)
		}
	}
}
