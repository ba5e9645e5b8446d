package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// site is one cluster as a scenario sees it. In the YAML that its methods take, $ID stands for the scenario's ID.
type site struct {
	testbed.Driver
	t        *testing.T
	id, name string
}

// merge lays pieces of YAML over one another as merge patches, and returns JSON.
func (c site) merge(layers ...string) string {
	c.t.Helper()
	merged := []byte("{}")
	for _, layer := range layers {
		patch, err := yaml.YAMLToJSON([]byte(c.expand(layer)))
		require.NoError(c.t, err, layer)
		merged, err = jsonpatch.MergePatch(merged, patch)
		require.NoError(c.t, err, layer)
	}
	return string(merged)
}

func (c site) expand(text string) string {
	return strings.NewReplacer("$ID", c.id, "\t", "").Replace(text)
}

// object builds an object from its name and layers of YAML.
func (c site) object(ref testbed.Ref, layers ...string) *testbed.Object {
	c.t.Helper()
	name, err := json.Marshal(ref.Object())
	require.NoError(c.t, err)
	object := &testbed.Object{}
	require.NoError(c.t, object.UnmarshalJSON([]byte(c.merge(append([]string{string(name)}, layers...)...))))
	return object
}

// put applies an object, and returns it as stored.
func (c site) put(ref testbed.Ref, layers ...string) *testbed.Object {
	c.t.Helper()
	object := c.object(ref, layers...)
	require.NoError(c.t, c.Cluster.ApplyObjects(c.t.Context(), object))
	return object
}

// edit changes an object as a person would, and returns the result.
func (c site) edit(ref testbed.Ref, patch string) *testbed.Object {
	c.t.Helper()
	return c.Patch(ref, c.expand(patch))
}

// requests returns the hub's requests for one object.
func (c site) requests(ref testbed.Ref) testbed.Requests {
	c.t.Helper()
	mapping, err := c.Cluster.Client.RESTMapper().RESTMapping(ref.Object().GroupVersionKind().GroupKind())
	require.NoError(c.t, err)
	return c.Requests().Resource(mapping.Resource.Resource).Where(func(r testbed.Request) bool {
		return r.Name == ref.Name && (ref.Namespace == "" || r.Namespace == ref.Namespace)
	})
}

// writes returns the hub's successful writes to one object.
func (c site) writes(ref testbed.Ref) testbed.Requests {
	c.t.Helper()
	return c.requests(ref).Writes()
}

// awaitEvent waits for an Event in a namespace that accept takes.
func (c site) awaitEvent(namespace string, accept func(corev1.Event) bool) {
	c.t.Helper()
	testbed.Eventually(c.t, func() error {
		var events corev1.EventList
		if err := c.Cluster.Client.List(c.t.Context(), &events, client.InNamespace(namespace)); err != nil {
			return err
		}
		var seen []string
		for _, event := range events.Items {
			if accept(event) {
				return nil
			}
			if strings.Contains(event.InvolvedObject.Name, c.id) {
				seen = append(seen, fmt.Sprintf("%s %s on %s: %s", event.Type, event.Reason, event.InvolvedObject.Name, event.Message))
			}
		}
		return fmt.Errorf("the Event is not among %q", seen)
	})
}
