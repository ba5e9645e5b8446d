package clusters

import (
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/kube/decode"
)

// asStock has the JSON library admit and write what apimachinery's does.
var asStock = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.FormatNilMapAsNull(true), json.FormatNilSliceAsNull(true))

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

// quick handles objects and watch events. It leaves a Status, a list and anything malformed to the stock serializer.
type quick struct{ runtime.Serializer }

func (q quick) Encode(object runtime.Object, w io.Writer) error {
	if object, ok := object.(*unstructured.Unstructured); ok {
		return json.MarshalWrite(w, object.Object, asStock)
	}
	return q.Serializer.Encode(object, w)
}

func (q quick) Decode(data []byte, defaults *schema.GroupVersionKind, into runtime.Object) (runtime.Object, *schema.GroupVersionKind, error) {
	if event, ok := into.(*metav1.WatchEvent); ok {
		return event, defaults, json.Unmarshal(data, event, asStock)
	}
	object, ok := into.(*unstructured.Unstructured)
	if into == nil {
		object, ok = &unstructured.Unstructured{}, true
	}
	if ok {
		var err error
		object.Object, err = decode.Object(data)
		if err == nil && object.GetName() != "" && object.GetKind() != "" {
			return object, new(object.GroupVersionKind()), nil
		}
	}
	return q.Serializer.Decode(data, defaults, into)
}

// framer splits a watch's stream into events.
type framer struct{ runtime.Framer }

func (framer) NewFrameReader(stream io.ReadCloser) io.ReadCloser {
	return &frames{Closer: stream, values: jsontext.NewDecoder(stream, asStock)}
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
