package clusters

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestDefaultsOfAKindThatIsNotYetDescribedAreNotTakenForNone(t *testing.T) {
	ask := func(status int, body string) (func(map[string]any), error) {
		c, err := newClients("https://member.invalid", &canned{status: status, body: body, end: io.EOF})
		require.NoError(t, err)
		return newDiscovery(c).Defaults(t.Context(), schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Widget"})
	}
	_, err := ask(http.StatusNotFound, "")
	require.ErrorIs(t, err, ErrUndescribed)

	setDefaults, err := ask(http.StatusOK, `{"components": {"schemas": {"widget": {"properties": {"color": {"default": "red"}},
		"x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Widget"}]}}}}`)
	require.NoError(t, err)
	fields := map[string]any{}
	setDefaults(fields)
	require.Equal(t, map[string]any{"color": "red"}, fields)
}
