package clusters

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
)

// codecs are the dynamic client's, with a shortcut for JSON. The stock decoder parses a whole document to learn its
// kind, and then again for each layer, which took a third of the hub's CPU in a bulk update.
type codecs struct {
	runtime.NegotiatedSerializer
	json runtime.SerializerInfo
}

func newCodecs(stock runtime.NegotiatedSerializer) codecs {
	info, _ := runtime.SerializerInfoForMediaType(stock.SupportedMediaTypes(), runtime.ContentTypeJSON)
	stream := *info.StreamSerializer
	info.Serializer, stream.Serializer, info.StreamSerializer = onePass{info.Serializer}, onePass{stream.Serializer}, &stream
	return codecs{stock, info}
}

func (c codecs) SupportedMediaTypes() []runtime.SerializerInfo {
	return []runtime.SerializerInfo{c.json}
}

// onePass decodes objects and watch events. It leaves a Status, a list and anything malformed to the stock decoder.
type onePass struct{ runtime.Serializer }

func (d onePass) Decode(data []byte, defaults *schema.GroupVersionKind, into runtime.Object) (runtime.Object, *schema.GroupVersionKind, error) {
	if event, ok := into.(*metav1.WatchEvent); ok {
		return event, defaults, json.Unmarshal(data, event)
	}
	object, ok := into.(*unstructured.Unstructured)
	if into == nil {
		object, ok = &unstructured.Unstructured{}, true
	}
	if ok && json.Unmarshal(data, &object.Object) == nil && object.GetName() != "" && object.GetKind() != "" {
		return object, new(object.GroupVersionKind()), nil
	}
	return d.Serializer.Decode(data, defaults, into)
}
