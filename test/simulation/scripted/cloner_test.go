package scripted

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// cloner is a scenario with one policy. The trigger for-NAME has it clone the ConfigMap NAME, which its data.source names.
type cloner struct {
	*scenario
	library string
	origin  *memory.Server
}

// playClones plays a script with its sources in the member, and again with them on the hub.
func playClones(t *testing.T, script func(*testing.T, *cloner)) {
	for _, library := range []string{"resource", "hub"} {
		t.Run(library, func(t *testing.T) {
			play(t, func(s *scenario) {
				require.NoError(s.t, s.member.Put(memory.Namespaces.New("", sources)))
				origins := map[string]*memory.Server{"resource": s.member, "hub": s.hub}
				script(s.t, &cloner{scenario: s, library: library, origin: origins[library]})
			})
		})
	}
}

func oneShot(spec *v1.PolicySpec) { spec.Evaluation.Synchronize = v1.Toggle{} }

func onUpdate(spec *v1.PolicySpec) {
	rule := &spec.MatchConstraints.ResourceRules[0]
	rule.Operations = append(rule.Operations, admissionv1.Update)
}

// cloning has the policy clone the source whose name an expression gives.
func (c *cloner) cloning(name string) func(*v1.PolicySpec) {
	return generating(`[` + c.library + `.get("v1", "configmaps", "sources", ` + name + `)]`)
}

// enforce applies the policy. It does not match a trigger that has data.unwanted.
func (c *cloner) enforce(changes ...func(*v1.PolicySpec)) {
	all := append([]func(*v1.PolicySpec){c.cloning("object.data.source")}, changes...)
	c.apply("policy", "!has(object.data.unwanted)", 25, all...)
}

func (c *cloner) addSource(name string) {
	source := memory.ConfigMaps.New(sources, name)
	source.Object["data"] = map[string]any{"value": "first"}
	require.NoError(c.t, c.origin.Put(source))
}

func (c *cloner) addTrigger(name, source string) {
	trigger := memory.ConfigMaps.New(namespace, name)
	trigger.SetLabels(map[string]string{"trigger": "policy"})
	trigger.Object["data"] = map[string]any{"source": source}
	require.NoError(c.t, c.member.Put(trigger))
	time.Sleep(2 * time.Second)
}

// serve adds a source and its trigger, and returns the clone.
func (c *cloner) serve(name string) *unstructured.Unstructured {
	c.t.Helper()
	c.addSource(name)
	c.addTrigger("for-"+name, name)
	return c.requireValue(name, "first")
}

// edit changes a trigger or a clone.
func (c *cloner) edit(name string, change func(*unstructured.Unstructured)) {
	require.True(c.t, c.member.Edit(memory.ConfigMaps, namespace, name, change))
	time.Sleep(2 * time.Second)
}

func (c *cloner) set(name, key, value string) {
	c.edit(name, func(object *unstructured.Unstructured) {
		require.NoError(c.t, unstructured.SetNestedField(object.Object, value, "data", key))
	})
}

// clone returns nil if there is none.
func (c *cloner) clone(name string) *unstructured.Unstructured {
	return c.member.Object(memory.ConfigMaps, namespace, name)
}

func (c *cloner) requireValue(name, want string) *unstructured.Unstructured {
	c.t.Helper()
	clone := c.clone(name)
	require.NotNil(c.t, clone, name)
	require.Subset(c.t, clone.Object["data"], map[string]any{"value": want})
	return clone
}

func (c *cloner) refuseCreates() {
	c.inject(func(request memory.Request) memory.Treatment {
		if request.Verb == "create" {
			return memory.Treatment{Refusal: request.Forbidden()}
		}
		return memory.Treatment{}
	})
}
