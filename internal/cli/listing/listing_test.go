package listing

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/fleetgen/fleetgen/internal/cli/inspect"
)

func printed(t *testing.T, format string, batches ...[]inspect.Item) string {
	var out strings.Builder
	w, err := New(format, &out)
	require.NoError(t, err)
	for _, batch := range batches {
		before := out.Len()
		require.NoError(t, w.Write(batch))
		require.True(t, len(batch) == 0 || out.Len() > before, "a batch is printed at once")
	}
	require.NoError(t, w.Close())
	return out.String()
}

func TestTextStaysText(t *testing.T) {
	batch := []inspect.Item{{Member: "m", Name: "=1+1", Namespace: " @a", State: inspect.Stale, Detail: "a\x1b[2J\nb\u202e"}}
	require.Contains(t, printed(t, "table", batch), `=1+1  stale  a\x1b[2J\nb\u202e`+"\n")
	require.Contains(t, printed(t, "csv", batch), "\nm,,,' @a,'=1+1,false,stale,"+`a\x1b[2J\nb\u202e,`)
}

func TestBatchesMakeOneDocument(t *testing.T) {
	a, b := []inspect.Item{{Member: "a"}, {Member: "a", Name: "x: y"}}, []inspect.Item{{Member: "b"}}
	for _, format := range []string{"json", "yaml"} {
		var read []inspect.Item
		require.NoError(t, yaml.Unmarshal([]byte(printed(t, format, nil, a, nil, b)), &read))
		require.Equal(t, append(a, b...), read)
		require.Equal(t, "[]\n", printed(t, format, nil))
	}
}
