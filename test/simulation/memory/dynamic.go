package memory

import (
	"cmp"
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
)

// dynamicClient is a dynamic client at each step of its narrowing. A method that is not declared here panics.
type dynamicClient struct {
	dynamic.ResourceInterface
	link            *Link
	user, namespace string
	resource        schema.GroupVersionResource
}

func (c dynamicClient) Resource(resource schema.GroupVersionResource) dynamic.NamespaceableResourceInterface {
	c.resource = resource
	return c
}

func (c dynamicClient) Namespace(namespace string) dynamic.ResourceInterface {
	c.namespace = namespace
	return c
}

func (c dynamicClient) request(verb, name string) Request {
	return Request{Verb: verb, User: c.user, Resource: c.resource, Namespace: c.namespace, Name: name}
}

func (c dynamicClient) collectionRequest(verb string, options metav1.ListOptions) Request {
	request := c.request(verb, "")
	request.Selector = options.LabelSelector + options.FieldSelector
	request.LaterPage = options.Continue != ""
	return request
}

// one makes a request whose answer is an object, and returns the caller's own copy.
func (c dynamicClient) one(ctx context.Context, request Request, subresources []string,
	work func(*table) (*unstructured.Unstructured, error),
) (*unstructured.Unstructured, error) {
	if len(subresources) > 0 {
		return nil, errors.New("subresources are not served")
	}
	var answer *unstructured.Unstructured
	err := c.link.do(ctx, request, c.link.treat(request), func(t *table) (err error) {
		answer, err = work(t)
		return err
	})
	if err != nil {
		return nil, err
	}
	return answer.DeepCopy(), nil
}

// sent returns the Server's own copy of an object.
func (c dynamicClient) sent(object *unstructured.Unstructured) *unstructured.Unstructured {
	object = object.DeepCopy()
	object.SetNamespace(c.namespace)
	return object
}

func remote(manager string, dryRun []string) author {
	return author{manager: cmp.Or(manager, "unknown"), remote: true, dryRun: len(dryRun) > 0}
}

func (c dynamicClient) Get(ctx context.Context, name string, _ metav1.GetOptions, subresources ...string) (*unstructured.Unstructured, error) {
	return c.one(ctx, c.request("get", name), subresources, func(t *table) (*unstructured.Unstructured, error) {
		return t.expect(types.NamespacedName{Namespace: c.namespace, Name: name}, "", "")
	})
}

func (c dynamicClient) Create(ctx context.Context, object *unstructured.Unstructured, options metav1.CreateOptions,
	subresources ...string,
) (*unstructured.Unstructured, error) {
	return c.one(ctx, c.request("create", object.GetName()), subresources, func(t *table) (*unstructured.Unstructured, error) {
		return c.link.server.create(t, c.sent(object), remote(options.FieldManager, options.DryRun))
	})
}

func (c dynamicClient) Update(ctx context.Context, object *unstructured.Unstructured, options metav1.UpdateOptions,
	subresources ...string,
) (*unstructured.Unstructured, error) {
	return c.one(ctx, c.request("update", object.GetName()), subresources, func(t *table) (*unstructured.Unstructured, error) {
		return c.link.server.update(t, c.sent(object), remote(options.FieldManager, options.DryRun))
	})
}

func (c dynamicClient) Apply(ctx context.Context, name string, object *unstructured.Unstructured, options metav1.ApplyOptions,
	subresources ...string,
) (*unstructured.Unstructured, error) {
	return c.one(ctx, c.request("patch", name), subresources, func(t *table) (*unstructured.Unstructured, error) {
		return c.link.server.apply(t, c.sent(object), options.Force, remote(options.FieldManager, options.DryRun))
	})
}

func (c dynamicClient) Delete(ctx context.Context, name string, options metav1.DeleteOptions, subresources ...string) error {
	_, err := c.one(ctx, c.request("delete", name), subresources, func(t *table) (*unstructured.Unstructured, error) {
		return nil, c.link.server.delete(t, types.NamespacedName{Namespace: c.namespace, Name: name}, options.Preconditions, remote("", options.DryRun))
	})
	return err
}

func (c dynamicClient) List(ctx context.Context, options metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	var page *unstructured.UnstructuredList
	request := c.collectionRequest("list", options)
	err := c.link.do(ctx, request, c.link.treat(request), func(t *table) (err error) {
		page, err = c.link.server.list(t, c.namespace, options)
		return err
	})
	if err != nil {
		return nil, err
	}
	return page, nil
}

func (c dynamicClient) Watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	return c.watch(ctx, options, func(object *unstructured.Unstructured) runtime.Object { return object.DeepCopy() })
}

func (c dynamicClient) watch(ctx context.Context, options metav1.ListOptions,
	present func(*unstructured.Unstructured) runtime.Object,
) (watch.Interface, error) {
	selected, err := selectionOf(c.namespace, options)
	if err != nil {
		return nil, err
	}
	request := c.collectionRequest("watch", options)
	treatment := c.link.treat(request)
	w := &stream{server: c.link.server, request: request, selected: selected, lag: treatment.Back, present: present, stop: func() {}}
	err = c.link.do(ctx, request, treatment, func(t *table) error {
		w.table = t
		w.open(ctx, options)
		return nil
	})
	if err != nil {
		w.Stop()
		return nil, err
	}
	return w, nil
}
