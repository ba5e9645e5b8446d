package manifest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/fleetgen/fleetgen/internal/manifest"
)

const (
	first      = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  text: |\n    grüß\n    dich\n"
	second     = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: b, generation: 9007199254740993}\n"
	both       = first + "---\n" + second
	firstJSON  = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"text": "gr\u00fcß\ndich\n"}}`
	secondJSON = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "b", "generation": 9007199254740993}}`
)

func read(text string) ([]manifest.Document, error) {
	return manifest.Read([]string{"-"}, strings.NewReader(text))
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(both)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"documents":       both,
		"CRLF":            strings.ReplaceAll(both, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(both, "\n", "\r"),
		"a directive":     "%YAML 1.1\n---\n" + both,
		"BOM":             "\ufeff---\n" + both,
		"UTF-16":          utf16,
		"empty documents": "# note\n---\n---\n" + first + "--- # next\n# nothing\n---\n" + second + "...\n---",
		"merge key":       first + "---\n" + strings.Replace(second, "{name: b,", "{<<: {name: c}, name: b,", 1),
		"JSON stream":     "\ufeff" + firstJSON + "\n" + secondJSON,
		"JSON and YAML":   firstJSON + "\n---\n" + second,
		"JSON array":      "[" + firstJSON + "," + secondJSON + "]",
		"List":            "apiVersion: v1\nkind: List\nitems:\n- " + firstJSON + "\n- " + secondJSON,
		"empty List":      both + "---\napiVersion: v1\nkind: List\nitems:\n",
		"typed list": `{"apiVersion": "v1", "kind": "ConfigMapList", "items": [` +
			strings.ReplaceAll(firstJSON+","+secondJSON, `"apiVersion": "v1", "kind": "ConfigMap",`, "") + "]}",
	} {
		t.Run(name, func(t *testing.T) {
			documents, err := read(text)
			require.NoError(t, err)
			require.Len(t, documents, 2)
			assert.Equal(t, "ConfigMap", documents[0].Object.GetKind())
			assert.Equal(t, map[string]any{"text": "grüß\ndich\n"}, documents[0].Object.Object["data"])
			assert.Equal(t, "b", documents[1].Object.GetName())
			assert.EqualValues(t, 9007199254740993, documents[1].Object.GetGeneration())
		})
	}
}

func TestValuesAreThoseThatKubectlSends(t *testing.T) {
	for _, data := range []string{
		`{a: yes, b: "yes", c: Off, on: n, 010: ~, d: !!str no}`,
		`{a: 0755, b: 0x1F, c: 1_000, d: 1e3, e: 1.0, f: 0.5, g: -0, h: 18446744073709551615, i: 1:30, j: 08}`,
		`{a: 2030-01-01, b: 2030-01-01T00:00:00Z, c: !!binary aGk=, d: !Ref x, e: "\U0001F600"}`,
		`{a: &one {k: 1, l: [1]}, b: &two {k: 2, m: 2}, c: {<<: [*one, *two], n2: 3}, d: *one}`,
	} {
		text := second + "data: " + data
		var want unstructured.Unstructured
		require.NoError(t, utilyaml.NewYAMLToJSONDecoder(strings.NewReader(text)).Decode(&want))
		documents, err := read(text)
		require.NoError(t, err)
		assert.Equal(t, want.Object, documents[0].Object.Object)
	}
	documents, err := read(`{"apiVersion": "v1", "kind": "A", "text": "\ud83d\ude00"}`)
	require.NoError(t, err)
	assert.Equal(t, "😀", documents[0].Object.Object["text"])
}

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func TestARepositoryIsReadWithoutWhatIsNotApplied(t *testing.T) {
	documents, notes, err := manifest.ReadRepository([]string{folderOf(t, map[string]string{
		"a/policy.yaml": first, "a/kyverno-test.yaml": "{policies: [policy.yaml], resources: [fixture.yaml, ../b.yaml]}", "a/fixture.yaml": both, "b.yaml": second,
		"kustomization.yaml": "resources: [b.yaml]", "package.json": `{"name": "a"}`, "tsconfig.json": "{/* a: b: c */", "playbook.yml": "- hosts: all",
		"chart/Chart.yaml": "{apiVersion: v2, name: chart}", "chart/templates/deep/c.yaml": "apiVersion: {{ .Values.a }}",
	})}, nil)
	require.NoError(t, err)
	require.Len(t, documents, 2)
	assert.Equal(t, []string{"a", "b"}, []string{documents[0].Object.GetName(), documents[1].Object.GetName()})
	assert.Len(t, notes, 7)

	for text, want := range map[string]string{
		second + "\tkey: value":                        "line 4",
		strings.Replace(first, "kind", "knid", 1):      "it needs an apiVersion and a kind",
		strings.Replace(first, "apiVersion", "api", 1): "it needs an apiVersion and a kind",
	} {
		_, _, err := manifest.ReadRepository([]string{folderOf(t, map[string]string{"broken.yaml": text})}, nil)
		assert.ErrorContains(t, err, want)
	}
}

func TestAFolderIsReadInOrderWithoutHiddenAndOtherFiles(t *testing.T) {
	_, err := manifest.Read([]string{t.TempDir()}, nil)
	require.ErrorContains(t, err, "holds no")
	dir := folderOf(t, map[string]string{"a.YML": first, "b/b.json": secondJSON, "README.md": "no", ".git/x.yaml": "no", "._a.yaml": "no"})
	documents, err := manifest.Read([]string{dir}, nil)
	require.NoError(t, err)
	require.Len(t, documents, 2)
	assert.Equal(t, filepath.Join(dir, "b", "b.json")+", document 1", documents[1].Origin)
}

func TestBadInputIsRefusedWithItsPlaceAndWithoutItsValues(t *testing.T) {
	for text, want := range map[string]string{
		both + "data: {a: x, a: hunter2}":                    `standard input, document 2: line 12: duplicate field "data.a"`,
		secondJSON + `{"data": {"a": "x", "a": "hunter2"}}`:  `document 2: duplicate field "data.a"`,
		"---\n" + both + "data:\n\tkey: hunter2":             "document 2: line 14",
		second + "data: {a: *hunter2}":                       "unknown anchor",
		second + "data: {a: !!int hunter2}":                  "line 4: the value does not fit its tag",
		second + "data: {a: {{ hunter2 }} }":                 "line 4: a key cannot be a mapping; put quotes",
		second + "-----hunter2":                              "line 4",
		"stringData: {a: hunter2}":                           "needs an apiVersion and a kind",
		second + "data: &a {a: *a}":                          "nests too deeply",
		first + "...\n" + second:                             "did not find expected <document start>",
		"hunter2":                                            "not a Kubernetes object",
		"apiVersion: v1\nkind: List\nitems: [{a: hunter2}]":  "document 1, item 1: not a Kubernetes object",
		second + "data: {a: hunter2\xfc}":                    "save it as UTF-8",
		strings.Repeat("# padding\n", manifest.MaxSize/10+1): "larger than 32 MiB",
	} {
		_, err := read(text)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	_, err := manifest.Read([]string{"-", "-"}, strings.NewReader(""))
	require.ErrorContains(t, err, "only once")
}

func TestAPolicyIsHeldToItsSchema(t *testing.T) {
	const policy = `
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: p, namespace: team}
spec:
  oncePerCluster: true
  variables:
  generate: [{expression: "true"}]
`
	for _, c := range []struct{ from, to, namespace, problem string }{
		{from: "fleetgen.io/v1", to: "policies.kyverno.io/v1alpha1"},
		{from: "kind: ", to: "kind: Namespaced", namespace: "team"},
		{from: "fleetgen.io/v1", to: "fleetgen.io/v2", problem: "of fleetgen.io/v2 is not a GeneratingPolicy"},
		{from: "fleetgen.io/v1\nkind: Generating", to: "kyverno.io/v1\nkind: Cluster", problem: "is not a GeneratingPolicy"},
		{from: "expression", to: "Expression", problem: `standard input, document 1, line 8: unknown field "spec.generate[0].Expression"`},
		{from: "Cluster: true", to: "Cluster: false", problem: "set one of eachNamespace, matchConstraints and oncePerCluster"},
		{from: "Cluster: true", to: "Cluster: 'true'", problem: "spec.oncePerCluster"},
		{from: "variables:", to: "adopt: Sometimes", problem: "spec.adopt: Unsupported value"},
		{from: "variables:", to: "variables: [{name: a, expression: '1'}, {name: a, expression: '2'}]", problem: "spec.variables[1]: Duplicate"},
		{from: "variables:", to: "eachNamespace: {}", problem: "line 7: spec.eachNamespace: Invalid value: it stands for matchConstraints"},
		{from: "name: p,", to: "name: P_,", problem: "metadata.name"},
	} {
		documents, err := read(strings.Replace(policy, c.from, c.to, 1))
		require.NoError(t, err)
		got, err := manifest.Policy(documents[0])
		if c.problem != "" {
			assert.ErrorContains(t, err, c.problem)
		} else if assert.NoError(t, err) {
			assert.Equal(t, c.namespace, got.Namespace)
		}
	}
}
