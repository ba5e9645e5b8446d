package decode

import (
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/json"
)

func FuzzObjectAgreesWithAPIMachinery(f *testing.F) {
	for _, seed := range []string{
		`{"a": [1, -2, 0.5, 1e3, {"b": 9007199254740991}], "c": {}, "d": [], "e": null, "f": true}`,
		`{"a": [[9007199254740993]], "b": 1}`, `{"a": -9223372036854775808, "b": 1e300}`,
		`{"<\u00e9>": "\ud83d\ude00\n\ud800"}`, "{\"a\": \"\xff\"}", `{"a": 1, "a": 2}`, `[1]`, `{"a":`, `null`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var want map[string]any
		if json.Unmarshal(data, &want) != nil {
			_, err := Object(data)
			require.Error(t, err)
			return
		}
		served, err := json.Marshal(want) // which spells 1e3 as 1000
		require.NoError(t, err)
		want = nil
		require.NoError(t, json.Unmarshal(served, &want))
		got, err := Object(served)
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}

func TestALazyObjectHasItsNamesAndDecodesWhole(t *testing.T) {
	data := []byte(`{"spec": {"name": "inner", "count": 1}, "metadata": {"namespace": "a", "name": "b", "resourceVersion": "7"}, "kind": "Order"}`)
	lazy := Peek(data)
	require.Equal(t, []string{"a", "b", "7"}, []string{lazy.Namespace, lazy.Name, lazy.ResourceVersion})
	var want map[string]any
	require.NoError(t, json.Unmarshal(data, &want))
	got, err := Unstructured(lazy)
	require.NoError(t, err)
	require.Equal(t, want, got.Object)

	require.Equal(t, "8", Peek([]byte(`{"kind": "Order", "metadata": {"resourceVersion": "8"}}`)).ResourceVersion, "a bookmark has no name")
	for _, other := range []string{`{"metadata": {"name": "b"}}`, `{"kind": "Order", "metadata": {"name": 1}}`, `{"kind":`} {
		require.Nil(t, Peek([]byte(other)))
	}
}
