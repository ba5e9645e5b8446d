package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/mapvalues"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

var errUnknownKind = errors.New("unknown kind")

var served = []engine.Resource{
	resourceOf("v1", "Namespace", false), resourceOf("v1", "ConfigMap", true), resourceOf("v1", "Secret", true),
	resourceOf("v1", "Service", true), resourceOf("v1", "ServiceAccount", true), resourceOf("v1", "PersistentVolumeClaim", true),
	resourceOf("apps/v1", "Deployment", true), resourceOf("batch/v1", "Job", true),
	resourceOf("rbac.authorization.k8s.io/v1", "ClusterRole", false),
	resourceOf("apiextensions.k8s.io/v1", "CustomResourceDefinition", false),
}

func resourceOf(apiVersion, kind string, namespaced bool) engine.Resource {
	version := schema.FromAPIVersionAndKind(apiVersion, kind).GroupVersion()
	return engine.Resource{GroupVersionResource: version.WithResource(strings.ToLower(kind) + "s"), Kind: kind, Namespaced: namespaced}
}

// world is a member and a hub in memory.
type world struct {
	member, hub []*unstructured.Unstructured
	// fail, if set, decides the error of each read.
	fail                  func(context.Context, engine.Read) error
	reads, namespaceReads int
}

func (w *world) Read(ctx context.Context, read engine.Read) ([]*unstructured.Unstructured, error) {
	w.reads++
	if w.fail != nil {
		return nil, w.fail(ctx, read)
	}
	selector, err := labels.Parse(read.Selector)
	if err != nil {
		return nil, err
	}
	objects := w.member
	if read.Hub {
		objects = w.hub
	}
	var found []*unstructured.Unstructured
	for _, o := range objects {
		if resourceOf(o.GetAPIVersion(), o.GetKind(), true).GroupVersionResource == read.Resource &&
			(read.Namespace == "" || read.Namespace == o.GetNamespace()) && (read.Name == "" || read.Name == o.GetName()) &&
			selector.Matches(labels.Set(o.GetLabels())) {
			found = append(found, o)
		}
	}
	return found, nil
}

func (w *world) Namespace(ctx context.Context, name string) (*unstructured.Unstructured, error) {
	w.namespaceReads++
	found, err := w.Read(ctx, engine.Read{Resource: served[0].GroupVersionResource, Name: name})
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

func (w *world) Resolve(_ context.Context, kind schema.GroupVersionKind) (engine.Resource, error) {
	for _, resource := range served {
		if resource.GroupVersion().WithKind(resource.Kind) == kind {
			return resource, nil
		}
	}
	return engine.Resource{}, fmt.Errorf("%w %s", errUnknownKind, kind.Kind)
}

func (w *world) KindOf(_ context.Context, read engine.Read) (string, error) {
	for _, resource := range served {
		if resource.GroupVersionResource == read.Resource {
			return resource.Kind, nil
		}
	}
	return "", errUnknownKind
}

func (w *world) LacksKind(err error) bool { return errors.Is(err, errUnknownKind) }

func (w *world) MapValues(context.Context, schema.GroupVersionKind, []string) (engine.MapValues, error) {
	return mapvalues.Undescribed, nil
}

func (w *world) HoldsSecrets(object *unstructured.Unstructured) bool {
	return object.GetLabels()["holds"] == "secrets"
}

func (w *world) input(trigger *unstructured.Unstructured) engine.Input {
	in := engine.Input{
		Trigger: trigger, Reader: w,
		Cluster: engine.Cluster{Name: "east", ID: "1234", KubernetesVersion: "v1.34.3", Labels: map[string]string{"env": "prod"}},
		Seed:    func(context.Context) ([]byte, error) { return []byte("seed"), nil },
	}
	if trigger != nil {
		in.Resource, _ = w.Resolve(context.Background(), trigger.GroupVersionKind())
	}
	return in
}

func object(text string) *unstructured.Unstructured {
	data, err := yaml.YAMLToJSON([]byte(text))
	o := &unstructured.Unstructured{}
	if err := errors.Join(err, o.UnmarshalJSON(data)); err != nil {
		panic(err)
	}
	return o
}

func objects(texts ...string) []*unstructured.Unstructured {
	var out []*unstructured.Unstructured
	for _, text := range texts {
		out = append(out, object(text))
	}
	return out
}

func team() *unstructured.Unstructured {
	return object(`{apiVersion: v1, kind: Namespace, metadata: {name: team, uid: team-uid, resourceVersion: "1", labels: {tier: gold}}}`)
}

func settings() *unstructured.Unstructured {
	return object(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: team, uid: settings-uid, resourceVersion: "2"}, data: {a: b}}`)
}

// specOf parses a spec. Unless it says otherwise, it matches everything and generates nothing.
func specOf(t testing.TB, text string) *v1.PolicySpec {
	t.Helper()
	var spec v1.PolicySpec
	require.NoError(t, yaml.UnmarshalStrict([]byte(text), &spec))
	if spec.MatchConstraints == nil && !spec.OncePerCluster {
		const all = `resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: ["*"]}]`
		require.NoError(t, yaml.UnmarshalStrict([]byte(all), &spec.MatchConstraints))
	}
	if spec.Generate == nil {
		spec.Generate = []v1.Generation{{Expression: "true"}}
	}
	return &spec
}

func generating(t testing.TB, expression string) *v1.PolicySpec {
	t.Helper()
	spec := specOf(t, "")
	spec.Generate = []v1.Generation{{Expression: expression}}
	return spec
}

func templating(t testing.TB, value string) *v1.PolicySpec {
	t.Helper()
	spec := specOf(t, "")
	spec.Generate = []v1.Generation{{Template: &v1.Template{Value: value, Interpolate: v1.InterpolateCEL}}}
	return spec
}

func evaluateWith(t testing.TB, spec *v1.PolicySpec, opts engine.Options, in engine.Input) (engine.Result, error) {
	t.Helper()
	policy, err := engine.Compile(spec, opts)
	require.NoError(t, err)
	return policy.Evaluate(t.Context(), in)
}

// evaluate runs a policy for the Namespace "team".
func (w *world) evaluate(t testing.TB, spec *v1.PolicySpec) (engine.Result, error) {
	t.Helper()
	return evaluateWith(t, spec, engine.Options{}, w.input(team()))
}

// computing returns a policy whose one output holds the value of an expression, for computed to find.
func computing(t testing.TB, expression string) *v1.PolicySpec {
	t.Helper()
	spec := generating(t, `generator.apply("team", [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "x"}, "value": variables.x}])`)
	spec.Variables = []v1.Variable{{Name: "x", Expression: expression}}
	return spec
}

func computed(t testing.TB, result engine.Result, err error) any {
	t.Helper()
	require.NoError(t, err)
	require.Len(t, result.Objects, 1)
	return result.Objects[0].Object.Object["value"]
}

func namesOf(result engine.Result) []string {
	var names []string
	for _, d := range result.Objects {
		names = append(names, d.Resource.Kind+" "+d.Object.GetNamespace()+"/"+d.Object.GetName())
	}
	return names
}

func configMap(name string) string {
	return `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": ` + name + `}}`
}
