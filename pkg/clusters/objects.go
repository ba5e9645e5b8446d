package clusters

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/fleetgen/fleetgen/internal/kube/decode"
)

// errNoObject quotes nothing of the answer, which may hold a Secret's values.
var errNoObject = errors.New("the answer is not an object of the Kubernetes API; check any proxy on the way")

// objects is a dynamic client that goes through each document once. client-go's parses it to learn its kind and then again
// for each layer, which is most of what a bulk update would cost. That one still makes the requests that are rare.
type objects struct {
	dynamic.ResourceInterface
	rest      rest.Interface
	resource  schema.GroupVersionResource
	namespace string
}

func (c objects) Resource(resource schema.GroupVersionResource) dynamic.NamespaceableResourceInterface {
	return objects{ResourceInterface: dynamic.New(c.rest).Resource(resource), rest: c.rest, resource: resource}
}

func (c objects) Namespace(namespace string) dynamic.ResourceInterface {
	c.ResourceInterface, c.namespace = dynamic.New(c.rest).Resource(c.resource).Namespace(namespace), namespace
	return c
}

// collection begins a request. client-go refuses any part of its path that could lead elsewhere.
func (c objects) collection(method string) *rest.Request {
	return c.rest.Verb(method).AbsPath(pathOf(c.resource.GroupVersion())).NamespaceIfScoped(c.namespace, c.namespace != "").Resource(c.resource.Resource)
}

func withOptions(request *rest.Request, options runtime.Object) *rest.Request {
	return request.SpecificallyVersionedParams(options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
}

func (c objects) Get(ctx context.Context, name string, options metav1.GetOptions, subresources ...string) (*unstructured.Unstructured, error) {
	return read(ctx, withOptions(c.collection(http.MethodGet).Name(name).SubResource(subresources...), &options))
}

func (c objects) List(ctx context.Context, options metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	answer, err := read(ctx, withOptions(c.collection(http.MethodGet), &options))
	if err != nil {
		return nil, err
	}
	itemKind, isList := strings.CutSuffix(answer.GetKind(), "List")
	items, hasItems := answer.Object["items"].([]any)
	if !hasItems && (!isList || answer.Object["items"] != nil) {
		return nil, errNoObject
	}
	delete(answer.Object, "items")
	list := &unstructured.UnstructuredList{Object: answer.Object, Items: make([]unstructured.Unstructured, len(items))}
	for i := range items {
		item := &list.Items[i]
		if item.Object, _ = items[i].(map[string]any); item.Object == nil {
			return nil, errNoObject
		}
		if item.GetKind() == "" && item.GetAPIVersion() == "" { // That is so in a list of any built-in kind.
			item.SetKind(itemKind)
			item.SetAPIVersion(list.GetAPIVersion())
		}
	}
	return list, nil
}

func (c objects) Create(ctx context.Context, object *unstructured.Unstructured, options metav1.CreateOptions, subresources ...string,
) (*unstructured.Unstructured, error) {
	request := c.collection(http.MethodPost)
	if len(subresources) > 0 {
		request.Name(object.GetName()).SubResource(subresources...)
	}
	return write(ctx, withOptions(request, &options), runtime.ContentTypeJSON, object)
}

func (c objects) Update(ctx context.Context, object *unstructured.Unstructured, options metav1.UpdateOptions, subresources ...string,
) (*unstructured.Unstructured, error) {
	request := c.collection(http.MethodPut).Name(object.GetName()).SubResource(subresources...)
	return write(ctx, withOptions(request, &options), runtime.ContentTypeJSON, object)
}

func (c objects) Apply(ctx context.Context, name string, object *unstructured.Unstructured, options metav1.ApplyOptions, subresources ...string,
) (*unstructured.Unstructured, error) {
	request := c.collection(http.MethodPatch).Name(name).SubResource(subresources...)
	return write(ctx, withOptions(request, new(options.ToPatchOptions())), string(types.ApplyYAMLPatchType), object)
}

// read sends a request in the way that client-go tries again if the connection breaks.
func read(ctx context.Context, request *rest.Request) (*unstructured.Unstructured, error) {
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	answer, _ := result.Raw()
	return objectIn(answer)
}

// buffers hold the answers to writes until they are decoded.
var buffers = sync.Pool{New: func() any { return &bytes.Buffer{} }}

func write(ctx context.Context, request *rest.Request, contentType string, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	body, err := decode.Encode(object.Object)
	if err != nil {
		return nil, err
	}
	stream, err := request.SetHeader("Content-Type", contentType).Body(body).Stream(ctx)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	answer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(answer)
	answer.Reset()
	if _, err := answer.ReadFrom(stream); err != nil {
		return nil, err
	}
	return objectIn(answer.Bytes())
}

func objectIn(answer []byte) (*unstructured.Unstructured, error) {
	fields, err := decode.Object(answer)
	object := &unstructured.Unstructured{Object: fields}
	if kind := object.GetKind(); err != nil || kind == "" || kind == "Status" && object.GetAPIVersion() == "v1" {
		return nil, errNoObject
	}
	return object, nil
}
