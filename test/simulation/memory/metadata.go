package memory

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
)

// metadataClient reads as a dynamicClient does, and drops all but metadata. A method that is not declared here panics.
type metadataClient struct {
	metadata.ResourceInterface
	whole dynamicClient
}

func (c metadataClient) Resource(resource schema.GroupVersionResource) metadata.Getter {
	c.whole.resource = resource
	return c
}

func (c metadataClient) Namespace(namespace string) metadata.ResourceInterface {
	c.whole.namespace = namespace
	return c
}

func (c metadataClient) Get(ctx context.Context, name string, options metav1.GetOptions, subresources ...string) (*metav1.PartialObjectMetadata, error) {
	object, err := c.whole.Get(ctx, name, options, subresources...)
	if err != nil {
		return nil, err
	}
	return partial(object), nil
}

func (c metadataClient) List(ctx context.Context, options metav1.ListOptions) (*metav1.PartialObjectMetadataList, error) {
	page, err := c.whole.List(ctx, options)
	if err != nil {
		return nil, err
	}
	list := &metav1.PartialObjectMetadataList{ListMeta: metav1.ListMeta{ResourceVersion: page.GetResourceVersion(), Continue: page.GetContinue()}}
	for i := range page.Items {
		list.Items = append(list.Items, *partial(&page.Items[i]))
	}
	return list, nil
}

func (c metadataClient) Watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	return c.whole.watch(ctx, options, func(object *unstructured.Unstructured) runtime.Object { return partial(object) })
}

func partial(object *unstructured.Unstructured) *metav1.PartialObjectMetadata {
	result := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "meta.k8s.io/v1", Kind: "PartialObjectMetadata"}}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(metadataOf(object), &result.ObjectMeta); err != nil {
		panic(err) // a test stored metadata that no server would accept
	}
	return result
}
