package dryrun

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
)

// Dynamic returns a client that can get, list, watch, create, update, apply and delete. Any other method panics, so that
// no write can slip through.
func (o *Overlay) Dynamic(cluster dynamic.Interface) dynamic.Interface {
	return objects{overlay: o, cluster: cluster}
}

// Metadata returns a client that can only list and watch.
func (o *Overlay) Metadata(cluster metadata.Interface) metadata.Interface {
	return partial{overlay: o, cluster: cluster}
}

type objects struct {
	dynamic.ResourceInterface // It stays nil.

	overlay   *Overlay
	cluster   dynamic.Interface
	resource  schema.GroupVersionResource
	namespace string
}

func (c objects) Resource(resource schema.GroupVersionResource) dynamic.NamespaceableResourceInterface {
	c.resource = resource
	return c
}

func (c objects) Namespace(namespace string) dynamic.ResourceInterface {
	c.namespace = namespace
	return c
}

func (c objects) server() dynamic.ResourceInterface {
	return c.cluster.Resource(c.resource).Namespace(c.namespace)
}

func (c objects) placeOf(name string) place {
	return place{c.resource, types.NamespacedName{Namespace: c.namespace, Name: name}}
}

func (c objects) Get(ctx context.Context, name string, options metav1.GetOptions, subresources ...string) (*unstructured.Unstructured, error) {
	switch w, found := c.overlay.get(c.placeOf(name)); {
	case !found || slices.Contains(subresources, "scale"):
		return c.server().Get(ctx, name, options, subresources...)
	case w.deleted:
		return nil, apierrors.NewNotFound(c.resource.GroupResource(), name)
	default:
		return w.object.DeepCopy(), nil
	}
}

func (c objects) List(ctx context.Context, options metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	return list(ctx, c.overlay, c.resource, c.namespace, options, c.server().List, whole)
}

func (c objects) Watch(_ context.Context, options metav1.ListOptions) (watch.Interface, error) {
	return c.overlay.watch(c.resource, c.namespace, options, whole)
}

func whole(object *unstructured.Unstructured) runtime.Object { return object.DeepCopy() }

type partial struct {
	metadata.ResourceInterface // It stays nil.

	overlay   *Overlay
	cluster   metadata.Interface
	resource  schema.GroupVersionResource
	namespace string
}

func (c partial) Resource(resource schema.GroupVersionResource) metadata.Getter {
	c.resource = resource
	return c
}

func (c partial) Namespace(namespace string) metadata.ResourceInterface {
	c.namespace = namespace
	return c
}

func (c partial) List(ctx context.Context, options metav1.ListOptions) (*metav1.PartialObjectMetadataList, error) {
	return list(ctx, c.overlay, c.resource, c.namespace, options, c.cluster.Resource(c.resource).Namespace(c.namespace).List, metadataOf)
}

func (c partial) Watch(_ context.Context, options metav1.ListOptions) (watch.Interface, error) {
	return c.overlay.watch(c.resource, c.namespace, options, metadataOf)
}

func metadataOf(object *unstructured.Unstructured) runtime.Object {
	return meta.AsPartialObjectMetadata(object)
}

type page interface {
	runtime.Object
	metav1.ListInterface
}

// list leaves what has been written out of the API server's pages, and adds it to the last. Every page has the version at
// which the first was asked for, so that a watch from there misses no write that has come between them.
func list[P page](ctx context.Context, o *Overlay, resource schema.GroupVersionResource, namespace string, options metav1.ListOptions,
	ask func(context.Context, metav1.ListOptions) (P, error), as form,
) (answer P, err error) {
	version, token, isLater := strings.Cut(options.Continue, " ")
	options.Continue = token
	if answer, err = ask(ctx, options); err != nil {
		return answer, err
	}
	in, err := scopeOf(resource, namespace, options)
	if err != nil {
		return answer, err
	}
	items, err := meta.ExtractList(answer)
	if err != nil {
		return answer, err
	}

	o.mu.Lock()
	defer o.mu.Unlock()
	if o.pages++; !isLater {
		version = o.version()
	}
	answer.SetResourceVersion(version)
	items = slices.DeleteFunc(items, func(item runtime.Object) bool {
		_, found := o.objects[place{resource, nameOf(item.(metav1.Object))}]
		return found
	})
	if answer.GetContinue() != "" {
		answer.SetContinue(version + " " + answer.GetContinue())
		return answer, meta.SetList(answer, items)
	}
	for _, w := range o.changesIn(in) {
		if in.has(w) {
			items = append(items, as(w.object))
		}
	}
	return answer, meta.SetList(answer, items)
}
