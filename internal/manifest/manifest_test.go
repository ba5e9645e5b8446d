package manifest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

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

func TestAFolderIsReadInOrderWithoutHiddenAndOtherFiles(t *testing.T) {
	dir := t.TempDir()
	_, err := manifest.Read([]string{dir}, nil)
	require.ErrorContains(t, err, "holds no")
	for name, text := range map[string]string{"a.YML": first, "b/b.json": secondJSON, "README.md": "no", ".git/x.yaml": "no", "._a.yaml": "no"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	documents, err := manifest.Read([]string{dir}, nil)
	require.NoError(t, err)
	require.Len(t, documents, 2)
	assert.Equal(t, filepath.Join(dir, "b", "b.json")+", document 1", documents[1].Origin)
}

func TestBadInputIsRefusedWithItsPlaceAndWithoutItsValues(t *testing.T) {
	for text, want := range map[string]string{
		both + "data: {a: x, a: hunter2}":                    `standard input, document 2: line 12: duplicate field "data.a"`,
		secondJSON + `{"data": {"a": "x", "a": "hunter2"}}`:  `document 2: duplicate field "data.a"`,
		"---\n" + both + "data:\n\tkey: hunter2":             "document 2: error converting YAML to JSON: yaml: line 14",
		second + "data: {a: *hunter2}":                       "unknown anchor",
		second + "data: {a: !!int hunter2}":                  "cannot decode",
		second + "data: {a: {{ hunter2 }} }":                 "line 4: a key cannot be a mapping; put quotes",
		second + "-----hunter2":                              "document separator",
		"stringData: {a: hunter2}":                           "needs an apiVersion and a kind",
		strings.ReplaceAll(both, "\n", "\r"):                 "end lines with LF or CRLF",
		first + "...\n" + second:                             "text follows",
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
		{from: "expression", to: "Expression", problem: `standard input, document 1: unknown field "spec.generate[0].Expression"`},
		{from: "Cluster: true", to: "Cluster: false", problem: "set either matchConstraints or oncePerCluster"},
		{from: "Cluster: true", to: "Cluster: 'true'", problem: "spec.oncePerCluster"},
		{from: "variables:", to: "adopt: Sometimes", problem: "spec.adopt: Unsupported value"},
		{from: "variables:", to: "variables: [{name: a, expression: '1'}, {name: a, expression: '2'}]", problem: "spec.variables[1]: Duplicate"},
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
