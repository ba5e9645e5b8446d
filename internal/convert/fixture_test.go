package convert_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/render"
	"github.com/fleetgen/fleetgen/internal/convert"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/internal/manifest/kinds"
)

const (
	onPods = "match: {resources: {kinds: [Pod]}}"
	// marker generates an object that is named for its trigger.
	marker = `generate: {apiVersion: v1, kind: ConfigMap, name: "{{request.object.metadata.name}}", namespace: out, data: {}}`

	pod = `
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  namespace: shop
  labels: {app: web, example.com/tier: front, count: "3", blank: ""}
  annotations: {memory: 1024Mi, age: 90m, version: 1.10.0, owners: "Ann,Bob", odd: '(( 1 )) {{ a }} "q"'}
spec:
  priority: 5
  hostNetwork: false
  hostname: h
  tolerations: []
  nodeSelector: {disk: ssd}
  containers:
    - {name: app, image: "registry.example/app:1", ports: [{containerPort: 80}, {containerPort: 443}]}
    - {name: proxy, image: envoy}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: shop, labels: {role: settings}}
data: {web: blue, allowed: '["db", "shop"]', pattern: "w?b-*", dotted: "web.1"}
`
)

func read(t *testing.T, text string) []manifest.Document {
	t.Helper()
	documents, err := manifest.Read([]string{"-"}, strings.NewReader(text))
	require.NoError(t, err)
	return documents
}

// legacy returns a ClusterPolicy with one rule, whose fields are each one line.
func legacy(fields ...string) string {
	return "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {name: p}\nspec:\n  rules:\n  - name: r\n    " + strings.Join(fields, "\n    ") + "\n"
}

func run(t *testing.T, policies string) *convert.Output {
	t.Helper()
	documents := read(t, policies)
	table, err := kinds.NewTable(documents)
	require.NoError(t, err)
	return convert.Convert(t.Context(), documents, table, convert.ByRuleIfSeveral)
}

// evaluate converts policies, and renders the printed result.
func evaluate(t *testing.T, policies, objects string, deleted bool) (out *render.Output, printed string) {
	t.Helper()
	converted := run(t, policies)
	require.Empty(t, converted.Problems)
	for _, policy := range converted.Objects {
		text, err := convert.Marshal(policy.Object)
		require.NoError(t, err)
		printed += fmt.Sprintf("---\n%s", text)
	}
	out, err := render.Render(t.Context(), render.Input{
		Policies: read(t, printed), Objects: read(t, objects), Namespace: "default", Settings: app.DefaultSettings(), Deleted: deleted,
	})
	require.NoError(t, err, printed)
	return out, printed
}

func generated(t *testing.T, policies, objects string) []*unstructured.Unstructured {
	t.Helper()
	out, printed := evaluate(t, policies, objects, false)
	require.Empty(t, out.Problems, printed)
	return out.Objects
}

func names(objects []*unstructured.Unstructured) string {
	var all []string
	for _, object := range objects {
		all = append(all, object.GetName())
	}
	return strings.Join(all, " ")
}
