package clusters

import (
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/kube/decode"
)

// codecs are the dynamic client's, with quicker JSON. The stock ones parse a whole document to learn its kind, and then
// again for each layer, which is most of what a bulk update would cost.
type codecs struct {
	runtime.NegotiatedSerializer
	json runtime.SerializerInfo
}

func newCodecs(stock runtime.NegotiatedSerializer) codecs {
	info, _ := runtime.SerializerInfoForMediaType(stock.SupportedMediaTypes(), runtime.ContentTypeJSON)
	stream := *info.StreamSerializer
	info.Serializer, info.StreamSerializer = quick{info.Serializer}, &stream
	stream.Serializer, stream.Framer = quick{stream.Serializer}, framer{stream.Framer}
	return codecs{stock, info}
}

func (c codecs) SupportedMediaTypes() []runtime.SerializerInfo {
	return []runtime.SerializerInfo{c.json}
}

// quick handles objects, lists and watch events. It leaves a Status and anything malformed to the stock serializer.
type quick struct{ runtime.Serializer }

func (q quick) Encode(object runtime.Object, w io.Writer) error {
	whole, ok := object.(*unstructured.Unstructured)
	if !ok {
		return q.Serializer.Encode(object, w)
	}
	encoded, err := decode.Encode(whole.Object) // in one piece, since w is a buffer that would grow step by step
	if err != nil {
		return err
	}
	_, err = w.Write(encoded)
	return err
}

func (q quick) Decode(data []byte, defaults *schema.GroupVersionKind, into runtime.Object) (runtime.Object, *schema.GroupVersionKind, error) {
	var decoded runtime.Object
	switch into := into.(type) {
	case *metav1.WatchEvent:
		return into, defaults, json.Unmarshal(data, into, decode.AsStock)
	case *unstructured.UnstructuredList:
		decoded = decodeList(data, into)
	case *unstructured.Unstructured:
		decoded = decodeObject(data, into)
	case nil:
		if lazy := decode.Peek(data); lazy != nil {
			decoded = lazy
		}
	}
	if decoded == nil {
		return q.Serializer.Decode(data, defaults, into)
	}
	return decoded, new(decoded.GetObjectKind().GroupVersionKind()), nil
}

// decodeObject returns into, or nil if data is not an object with a kind and a name.
func decodeObject(data []byte, into *unstructured.Unstructured) runtime.Object {
	fields, err := decode.Object(data)
	object := unstructured.Unstructured{Object: fields}
	if err != nil || object.GetName() == "" || object.GetKind() == "" {
		return nil
	}
	*into = object
	return into
}

// decodeList returns into, or nil if data is not a list of objects.
func decodeList(data []byte, into *unstructured.UnstructuredList) runtime.Object {
	fields, err := decode.Object(data)
	list := unstructured.UnstructuredList{Object: fields}
	items, hasItems := fields["items"].([]any)
	itemKind, isList := strings.CutSuffix(list.GetKind(), "List")
	if err != nil || !hasItems || !isList {
		return nil
	}
	delete(fields, "items")
	list.Items = make([]unstructured.Unstructured, len(items))
	for i := range items {
		item := &list.Items[i]
		item.Object, _ = items[i].(map[string]any)
		if item.Object == nil {
			return nil
		}
		if item.GetKind() == "" && item.GetAPIVersion() == "" { // as in a list of any built-in kind
			item.SetKind(itemKind)
			item.SetAPIVersion(list.GetAPIVersion())
		}
	}
	*into = list
	return into
}

// framer splits a watch's stream into events.
type framer struct{ runtime.Framer }

func (framer) NewFrameReader(stream io.ReadCloser) io.ReadCloser {
	return &frames{Closer: stream, values: jsontext.NewDecoder(stream, decode.AsStock)}
}

type frames struct {
	io.Closer
	values *jsontext.Decoder
	rest   []byte
}

// Read returns one event, or as much of it as fits and io.ErrShortBuffer.
func (f *frames) Read(into []byte) (n int, err error) {
	if len(f.rest) == 0 {
		f.rest, err = f.values.ReadValue()
		if err != nil {
			for errors.Unwrap(err) != nil { // client-go knows a closed connection by the bare error
				err = errors.Unwrap(err)
			}
			return 0, err
		}
	}
	n = copy(into, f.rest)
	f.rest = f.rest[n:]
	if len(f.rest) > 0 {
		return n, io.ErrShortBuffer
	}
	return n, nil
}
