package downstream

import (
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func TestChangedPathsNameNoKeyThatMayBeASecretsValue(t *testing.T) {
	var before, after unstructured.Unstructured
	require.NoError(t, yaml.Unmarshal([]byte(`{kind: A, metadata: {resourceVersion: "1", labels: {a/b: x}}, data: {same: x, old: x}, list: [1, 2], status: 1}`), &before))
	require.NoError(t, yaml.Unmarshal([]byte(`{kind: A, metadata: {resourceVersion: "2", labels: {a/b: z, fleetgen.io/hub: x}}, data: {same: x, VALUE: x}, list: [1, 3]}`), &after))
	require.Equal(t, []string{"/data/VALUE", "/data/old", "/list/1", "/metadata/labels/a~1b"}, ChangedPaths(&before, &after, false))
	require.Equal(t, []string{"/data", "/list", "/metadata/labels"}, ChangedPaths(&before, &after, true))
	require.Empty(t, ChangedPaths(&after, &after, false))
}
