package manual

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// example is a YAML block.
type example struct {
	block
	page   string
	fields map[string]any
}

func examples(t *testing.T) (all []example) {
	for _, page := range allPages(t) {
		for _, b := range blocksOf(t, page) {
			if b.language == "yaml" {
				e := example{block: b, page: page}
				require.NoError(t, yaml.UnmarshalStrict([]byte(b.text), &e.fields), "%s:%d", page, b.line)
				all = append(all, e)
			}
		}
	}
	return all
}

// object returns what an example stands for, or nil if it holds values of the chart. One with a spec and no kind is part of a policy.
func (e example) object(t *testing.T) *testbed.Object {
	object := &testbed.Object{Object: e.fields}
	if object.GetKind() != "" {
		return object
	}
	spec, isPolicy := e.fields["spec"].(map[string]any)
	if !isPolicy {
		return nil
	}
	var rest map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(`
matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]}
generate: [{expression: 'generator.apply("default", [])'}]`), &rest))
	if spec["oncePerCluster"] == true || spec["eachNamespace"] != nil {
		delete(rest, "matchConstraints")
	}
	for name, value := range rest {
		if spec[name] == nil {
			spec[name] = value
		}
	}
	object.SetGroupVersionKind(v1.GroupVersion.WithKind(v1.KindGeneratingPolicy))
	if object.GetName() == "" {
		object.SetName("example")
	}
	return object
}

func TestEveryYAMLBlockApplies(t *testing.T) {
	t.Parallel()
	helm := testbed.NeedTool(t, "helm")
	fleet := testbed.NewFleet(t, testbed.FleetOptions{Flags: []string{"--source-kinds=tenants.example.com"}})
	fleet.HubCluster.For(t).Apply(read(t, "examples/tenant/crd.yaml"))
	fleet.HubCluster.For(t).Apply(`{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`)
	followed := glob(t, "docs/tutorial.md", "docs/guides/*.md")
	for _, e := range examples(t) {
		t.Run(fmt.Sprintf("%s:%d", e.page, e.line), func(t *testing.T) {
			if slices.Contains(followed, e.page) {
				name := fileName.FindStringSubmatch(e.text)
				require.NotNil(t, name, "a guide's YAML begins with the name of its file")
				require.True(t, slices.ContainsFunc(blocksOf(t, e.page), func(b block) bool {
					return b.language == "console" && strings.Contains(b.text, " "+name[1])
				}), "no command uses %s", name[1])
				return
			}
			if e.fields["kind"] == "Test" {
				require.Equal(t, read(t, "examples/tests/quota/kyverno-test.yaml"), e.text, "hub test runs the examples")
				return
			}
			if object := e.object(t); object != nil {
				apply(t, fleet.HubCluster, object)
				return
			}
			command := exec.Command(helm, "template", filepath.Join(root(t), "charts/fleetgen"), "--kube-version=1.34.0", "--values=-")
			command.Stdin = strings.NewReader(e.text)
			printed, err := command.CombinedOutput()
			require.NoError(t, err, "%s", printed)
		})
	}
}

// apply goes through kubectl, which refuses an unknown field. A policy or an exception must compile too.
func apply(t *testing.T, hub *testbed.Cluster, object *testbed.Object) {
	text, err := object.MarshalJSON()
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "object.json")
	require.NoError(t, os.WriteFile(file, text, 0o600))
	_, err = hub.Kubectl("create", "-f", file)
	require.NoError(t, err)
	ref := testbed.RefOf(object)
	if strings.HasSuffix(ref.Kind, v1.KindGeneratingPolicy) || ref.Kind == v1.KindPolicyException {
		hub.For(t).Await(ref, testbed.Condition(v1.ConditionAccepted, "True", v1.ReasonCompiled))
	} else if ref.Kind == "ClusterPolicy" {
		hub.For(t).Await(ref, testbed.Ready)
	}
	require.NoError(t, hub.Remove(t.Context(), ref))
}

func TestEveryFieldOfASpecHasAnExample(t *testing.T) {
	shown := map[string]bool{
		// The hub writes these.
		"MemberCluster paused": true, "MemberCluster accessProviders": true,
		"MemberCluster accessProviders[].name": true, "MemberCluster accessProviders[].cluster": true,
	}
	for _, e := range examples(t) {
		if object := e.object(t); object != nil {
			for _, path := range pathsIn("", object.Object["spec"]) {
				shown[object.GetKind()+" "+strings.TrimPrefix(path, ".")] = true
			}
		}
	}
	specs := regexp.MustCompile("(?s)\n## (\\w+)\n\n[^\n]*\n\n\\| In `spec`(.*?)\n\n").FindAllStringSubmatch(read(t, "docs/reference/api.md"), -1)
	require.Len(t, specs, 3)
	for _, spec := range specs {
		for _, field := range regexp.MustCompile("(?m)^\\| `(.*?)`").FindAllStringSubmatch(spec[2], -1) {
			assert.True(t, shown[spec[1]+" "+field[1]], "no example has %s in a %s", field[1], spec[1])
		}
	}
}

func pathsIn(prefix string, value any) (paths []string) {
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			paths = append(paths, prefix+"."+name)
			paths = append(paths, pathsIn(prefix+"."+name, field)...)
		}
	case []any:
		for _, element := range value {
			paths = append(paths, pathsIn(prefix+"[]", element)...)
		}
	}
	return paths
}
