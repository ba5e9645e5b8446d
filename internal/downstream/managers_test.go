package downstream

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/fleetgen/fleetgen/internal/kube/edits"
)

func managedPod(t testing.TB) (stored, empty *unstructured.Unstructured) {
	stored, empty = &unstructured.Unstructured{}, &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(`
apiVersion: v1
kind: Pod
metadata:
  name: it
  managedFields:
    - manager: fleetgen
      time: "2026-01-01T00:00:00Z"
      fieldsV1:
        f:metadata: {f:labels: {.: {}, f:app: {}, f:fleetgen.io/hub: {}}, f:annotations: {.: {}, f:fleetgen.io/owner: {}}}
        f:spec:
          f:nodeSelector: {}
          f:tolerations: {}
          f:ports: {'k:{"port":53,"protocol":"TCP"}': {.: {}, f:port: {}, f:protocol: {}}}
          f:zones: {'v:"a"': {}}
    - manager: kubectl
      time: "2026-01-02T00:00:00Z"
      fieldsV1:
        f:spec:
          f:hostname: {}
          f:ports: {'k:{"port":53,"protocol":"UDP"}': {.: {}, f:port: {}, f:protocol: {}}}
          f:zones: {'v:"b"': {}}
spec:
  hostname: h
  priority: 1
  nodeSelector: {pool: batch}
  tolerations: [{key: a}]
  ports: [{port: 53, protocol: TCP}, {port: 53, protocol: UDP}, {port: 80, protocol: TCP}]
  zones: [a, b, c]
`), &stored.Object))
	empty.SetGroupVersionKind(stored.GroupVersionKind())
	return stored, empty
}

func TestManagedFieldsTellWhoSetEachValue(t *testing.T) {
	stored, empty := managedPod(t)
	setters := map[string]setter{}
	for _, a := range additionsTo(empty, stored, nil) {
		setters[a.String()] = a.setter
	}
	assert.Equal(t, map[string]setter{
		"spec.hostname": byOthers, "spec.priority": byNobody, "spec.nodeSelector.pool": withinHubs, "spec.tolerations[0]": withinHubsList,
		"spec.ports[0]": byHub, "spec.ports[1]": byOthers, "spec.ports[2]": byNobody,
		"spec.zones[0]": byHub, "spec.zones[1]": byOthers, "spec.zones[2]": byNobody,
	}, setters)
}

func BenchmarkManagedFields(b *testing.B) {
	stored, empty := managedPod(b)
	for name, read := range map[string]func(){
		"Plain":     func() { Plain(stored, &Marks{}) },
		"Edited":    func() { Edited(stored) },
		"TimesOf":   func() { edits.TimesOf(stored) },
		"additions": func() { additionsTo(empty, stored, nil) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				read()
			}
		})
	}
}
