package clusters

import (
	"bytes"
	"io"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

func bothCodecs() (stock, ours runtime.SerializerInfo) {
	negotiated := dynamic.ConfigFor(&rest.Config{}).NegotiatedSerializer
	stock, _ = runtime.SerializerInfoForMediaType(negotiated.SupportedMediaTypes(), runtime.ContentTypeJSON)
	return stock, newCodecs(negotiated).json
}

func TestObjectsAreWrittenAsClientGoWould(t *testing.T) {
	object := &unstructured.Unstructured{Object: map[string]any{
		"kind": "A", "text": "<é\xff\n", "numbers": []any{int64(1) << 62, 0.5, 1e21}, "map": map[string]any(nil), "list": []any(nil),
	}}
	stock, ours := bothCodecs()
	var want, got bytes.Buffer
	require.NoError(t, stock.Serializer.Encode(object, &want))
	require.NoError(t, ours.Serializer.Encode(object, &got))
	require.JSONEq(t, want.String(), got.String())
}

func TestListsAreReadAsClientGoWould(t *testing.T) {
	const head = `{"apiVersion": "v1", "kind": "SecretList", "metadata": {"continue": "next", "remainingItemCount": 7}`
	stock, ours := bothCodecs()
	for _, text := range []string{
		head + `, "items": [{"metadata": {"name": "a", "generation": 2}, "big": 9007199254740993}, {"metadata": {"name": "b"}, "half": 0.5}]}`,
		head + `, "items": [{"apiVersion": "example.com/v2", "kind": "Widget", "metadata": {"name": "a"}}]}`,
		head + `, "items": []}`,
		head + `, "items": null}`,
		head + `, "items": [null]}`,
		head + `, "items": ["text"]}`,
		head + `, "items": [{}`,
		`{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 410}`,
		`{"items": []}`,
	} {
		want, wantKind, wantErr := stock.Serializer.Decode([]byte(text), nil, &unstructured.UnstructuredList{})
		got, kind, err := ours.Serializer.Decode([]byte(text), nil, &unstructured.UnstructuredList{})
		require.Equal(t, want, got, text)
		require.Equal(t, wantKind, kind, text)
		require.Equal(t, wantErr, err, text)
	}
}

func TestWatchesAreReadAndEndAsClientGoWould(t *testing.T) {
	events := `{"type":"ADDED","object":{"a":"` + strings.Repeat("x", 10_000) + `"}}` + "\n" + `{ "type": "DELETED",` + "\n" + `"object": {} }`
	read := func(codec runtime.SerializerInfo, text string, end error) (all []metav1.WatchEvent, err error) {
		stream := io.NopCloser(iotest.HalfReader(io.MultiReader(strings.NewReader(text), iotest.ErrReader(end))))
		decoder := streaming.NewDecoder(codec.StreamSerializer.NewFrameReader(stream), codec.StreamSerializer.Serializer)
		for {
			var event metav1.WatchEvent
			if _, _, err := decoder.Decode(nil, &event); err != nil {
				return all, err
			}
			all = append(all, event)
		}
	}
	stock, ours := bothCodecs()
	for _, text := range []string{events, events + `{"type":`} {
		for _, end := range []error{io.EOF, syscall.ECONNRESET} {
			want, wantErr := read(stock, text, end)
			got, err := read(ours, text, end)
			require.Len(t, want, 2)
			require.Equal(t, want, got)
			require.Equal(t, wantErr, err)
		}
	}
}

func FuzzFramesAreThoseOfClientGo(f *testing.F) {
	f.Add(`{"type":"ADDED","object":{"a":1}}` + "\n" + `{"type":"DELETED","object":{}} {"type":`)
	f.Add(`{"a":"\ud800","a":[1e400]}{}`)
	f.Fuzz(func(t *testing.T, text string) {
		objects := func(codec runtime.SerializerInfo) (all []string) {
			frames, buffer := codec.StreamSerializer.NewFrameReader(io.NopCloser(strings.NewReader(text))), make([]byte, len(text)+1)
			for {
				n, err := frames.Read(buffer)
				if err != nil || buffer[0] != '{' {
					return all
				}
				all = append(all, string(buffer[:n]))
			}
		}
		stock, ours := bothCodecs()
		require.Equal(t, objects(stock), objects(ours))
	})
}
