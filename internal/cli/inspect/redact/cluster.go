package redact

import (
	"context"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
)

// Cluster redacts all that is read from another. It is meant to lie under a dryrun.Overlay, and its clients have only the
// methods which that calls. Any other panics, so that no value can slip through.
type Cluster struct {
	access.Cluster
	redactor *Redactor

	// mu guards seen, which has each object that has been read.
	mu   sync.Mutex
	seen map[downstream.Key]seen
}

type seen struct {
	redacted bool
	// patchedBy are the policies that the record of a redacted object named.
	patchedBy []downstream.Owner
}

// Cluster returns a cluster without its secret values.
func (r *Redactor) Cluster(cluster access.Cluster) *Cluster {
	return &Cluster{Cluster: cluster, redactor: r, seen: map[downstream.Key]seen{}}
}

// Redacted reports whether an object has been read, and had to be redacted.
func (c *Cluster) Redacted(key downstream.Key) bool {
	found, _ := c.lookUp(key)
	return found.redacted
}

// PatchedBy returns, in order, the redacted objects that have a patch of a policy.
func (c *Cluster) PatchedBy(owner downstream.Owner) (keys []downstream.Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, found := range c.seen {
		if slices.Contains(found.patchedBy, owner) {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b downstream.Key) int { return strings.Compare(a.String(), b.String()) })
	return keys
}

func (c *Cluster) lookUp(key downstream.Key) (found seen, wasRead bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, wasRead = c.seen[key]
	return found, wasRead
}

// take redacts an object in place, and remembers it.
func (c *Cluster) take(resource schema.GroupVersionResource, object *unstructured.Unstructured) {
	var found seen
	entries := patch.Entries(object)
	if found.redacted = c.redactor.Stored(object); found.redacted {
		for _, entry := range entries {
			found.patchedBy = append(found.patchedBy, entry.Owner)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seen[downstream.Key{Resource: resource.GroupResource(), Name: downstream.NameOf(object)}] = found
}

// Dynamic implements access.Cluster.
func (c *Cluster) Dynamic(user string) dynamic.Interface { return objects{cluster: c, user: user} }

// Metadata implements access.Cluster.
func (c *Cluster) Metadata(user string) metadata.Interface { return partial{cluster: c, user: user} }

type objects struct {
	dynamic.ResourceInterface // It stays nil.

	cluster         *Cluster
	resource        schema.GroupVersionResource
	user, namespace string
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
	return c.cluster.Cluster.Dynamic(c.user).Resource(c.resource).Namespace(c.namespace)
}

func (c objects) Get(ctx context.Context, name string, options metav1.GetOptions, subresources ...string) (*unstructured.Unstructured, error) {
	object, err := c.server().Get(ctx, name, options, subresources...)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(subresources, "scale") { // That has neither the object's body nor its marks.
		c.cluster.take(c.resource, object)
	}
	return object, nil
}

func (c objects) List(ctx context.Context, options metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	list, err := c.server().List(ctx, options)
	if err != nil {
		return nil, err
	}
	for i := range list.Items {
		c.cluster.take(c.resource, &list.Items[i])
	}
	return list, nil
}

type partial struct {
	metadata.ResourceInterface // It stays nil.

	cluster         *Cluster
	resource        schema.GroupVersionResource
	user, namespace string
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
	list, err := c.cluster.Cluster.Metadata(c.user).Resource(c.resource).Namespace(c.namespace).List(ctx, options)
	if err != nil {
		return nil, err
	}
	resource, err := c.cluster.Discovery().ByResource(ctx, c.resource)
	if err != nil {
		return nil, err
	}
	for i := range list.Items {
		item, object := &list.Items[i], &unstructured.Unstructured{}
		object.SetGroupVersionKind(c.resource.GroupVersion().WithKind(resource.Kind))
		object.SetNamespace(item.Namespace)
		object.SetName(item.Name)
		object.SetUID(item.UID)
		object.SetLabels(item.Labels)
		object.SetAnnotations(item.Annotations)
		c.cluster.take(c.resource, object)
		item.Annotations = object.GetAnnotations()
	}
	return list, nil
}
