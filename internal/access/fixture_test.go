package access_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

var (
	leases  = memory.Namespaced(schema.GroupVersionResource{Group: "coordination.k8s.io", Version: "v1", Resource: "leases"}, "Lease")
	widgets = memory.Namespaced(schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "widgets"}, "Widget")
)

// fixture is a synchronized policy, a member and a hub. Unless a test says otherwise the policy's triggers are
// ConfigMaps, and it generates the Secret "out" in the namespace shop.
type fixture struct {
	*access.View
	t           *testing.T
	member, hub *memory.Server
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, member: newCluster(t, "member"), hub: newCluster(t, "hub")}
	f.View = &access.View{
		Trust: &access.Trust{
			HubName: "hub", HubNamespace: "system", HubID: "hub", MaxTriggerKinds: 8,
			SourceNamespaces: []string{"sources"}, CredentialNamespaces: []string{"argocd"}, ExcludedNamespaces: []string{"excluded"},
		},
		Hub: f.hub.Connect(nil), Member: f.member.Connect(nil),
		Policy:    v1.PolicyReference{Group: v1.Group, Kind: "GeneratingPolicy", Name: "policy"},
		RandomKey: func(context.Context) ([]byte, error) { return []byte("0123456789abcdef"), nil },
	}
	f.revise("")
	return f
}

func newCluster(t *testing.T, id types.UID) *memory.Server {
	cluster := memory.NewServer(id, memory.ConfigMaps, memory.Secrets, leases, widgets)
	for _, name := range []string{"shop", "sources", "system", "argocd", "excluded"} {
		require.NoError(t, cluster.Put(memory.Namespaces.New("", name)))
	}
	return cluster
}

func (f *fixture) onTheHubsOwnCluster() { f.member, f.Member = f.hub, f.Hub }

func (f *fixture) namespaced() {
	f.Policy.Kind, f.Policy.Namespace = "NamespacedGeneratingPolicy", "shop"
	f.revise("")
}

// revise compiles the usual spec, with some YAML laid over it.
func (f *fixture) revise(changes ...string) {
	f.t.Helper()
	spec := &v1.PolicySpec{}
	usual := []string{`evaluation: {synchronize: {enabled: true}}`, matching(`[""]`, `[configmaps]`), f.generating(`{}`)}
	for _, layer := range append(usual, changes...) {
		require.NoError(f.t, yaml.UnmarshalStrict([]byte(layer), spec))
	}
	var err error
	f.Revision, err = revision.Compile(f.Policy, spec, engine.Limits{})
	require.NoError(f.t, err)
}

func matching(groups, resources string) string {
	return fmt.Sprintf(`matchConstraints: {resourceRules: [{apiGroups: %s, apiVersions: [v1], resources: %s, operations: [CREATE]}]}`, groups, resources)
}

func applying(namespace, object string) string {
	return fmt.Sprintf(`generate: [{expression: %q}]`, `generator.apply(`+namespace+`, [`+object+`])`)
}

func secret(data string) string {
	return `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "out"}, "stringData": ` + data + `}`
}

// generating is in the form that the policy's scope calls for.
func (f *fixture) generating(data string) string {
	if f.Policy.Namespace != "" {
		return fmt.Sprintf(`generate: [{expression: %q}]`, `generator.apply([`+secret(data)+`])`)
	}
	return applying(`"shop"`, secret(data))
}

func (f *fixture) put(cluster *memory.Server, kind memory.Kind, object *unstructured.Unstructured) *unstructured.Unstructured {
	f.t.Helper()
	require.NoError(f.t, cluster.Put(object))
	return cluster.Object(kind, object.GetNamespace(), object.GetName())
}

func (f *fixture) addTrigger(namespace string) access.Trigger {
	return asTrigger(memory.ConfigMaps, f.put(f.member, memory.ConfigMaps, memory.ConfigMaps.New(namespace, "trigger")))
}

func asTrigger(kind memory.Kind, object *unstructured.Unstructured) access.Trigger {
	return access.Trigger{Object: object, Resource: engine.Resource{GroupVersionResource: kind.GroupVersionResource, Kind: kind.Kind, Namespaced: kind.Namespaced}}
}

func (f *fixture) evaluate(trigger access.Trigger) (access.Evaluation, error) {
	return f.Evaluate(f.t.Context(), trigger, f.Live())
}

// generate stores the one Secret that a trigger wants.
func (f *fixture) generate(trigger access.Trigger) *unstructured.Unstructured {
	f.t.Helper()
	e, err := f.evaluate(trigger)
	require.NoError(f.t, err)
	require.Len(f.t, e.Objects, 1)
	outcome, err := downstream.NewWriter(f.Client(), downstream.RulesOf(f.Revision.Spec)).
		Sync(f.t.Context(), downstream.Mark(e.Objects[0], e.Marks), nil, downstream.Memory{})
	require.NoError(f.t, err)
	return outcome.After
}
