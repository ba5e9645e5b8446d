package render

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/internal/manifest/kinds"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// stored is an object from a file, as an API server would hold it.
type stored struct {
	access.Trigger
	key    downstream.Key
	origin string
}

// cluster is the objects of the member or of the hub.
type cluster map[downstream.Key]stored

// load stores documents in the cluster of that name. Namespaced ones that name no namespace go into the given one.
func load(ctx context.Context, name string, documents []manifest.Document, table *kinds.Table, namespace string) (cluster, error) {
	c := cluster{}
	for _, document := range documents {
		object := document.Object.DeepCopy()
		resource, err := table.ByKind(ctx, object.GroupVersionKind())
		err = cmp.Or(err, checkMetadata(document))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", document.Origin, err)
		}
		key := keyOf(resource, object, namespace)
		object.SetNamespace(key.Name.Namespace)
		if first, found := c[key]; found {
			return nil, fmt.Errorf("%s: %s is already in %s", document.Origin, key, first.origin)
		}
		if err := complete(name, key, object); err != nil {
			return nil, fmt.Errorf("%s: %w", document.Origin, err)
		}
		served := access.ForEngine(resource)
		c[key] = stored{access.Trigger{Resource: served, Object: object}, key, document.Origin}
	}
	return c, nil
}

// keyOf puts a namespaced object that names no namespace into the given one.
func keyOf(resource clusters.Resource, object *unstructured.Unstructured, namespace string) downstream.Key {
	key := downstream.Key{Resource: resource.GroupResource(), Name: types.NamespacedName{Name: object.GetName()}}
	if resource.Namespaced {
		key.Name.Namespace = cmp.Or(object.GetNamespace(), namespace)
	}
	return key
}

// checkMetadata refuses what would otherwise be read as absent, such as all labels if one is an unquoted true.
func checkMetadata(document manifest.Document) error {
	_, err := manifest.Decode[metav1.PartialObjectMetadata](manifest.Document{
		Object: &unstructured.Unstructured{Object: map[string]any{"metadata": document.Object.Object["metadata"]}},
		Origin: document.Object.GetKind(),
	})
	if err == nil && document.Object.GetName() == "" {
		return fmt.Errorf("the %s has no metadata.name", document.Object.GetKind())
	}
	return err
}

// complete fills in what the API server would, and always alike.
func complete(cluster string, key downstream.Key, object *unstructured.Unstructured) error {
	object.SetUID(cmp.Or(object.GetUID(), types.UID(uuid.NewSHA1(uuid.Nil, []byte(cluster+" "+key.String())).String())))
	object.SetResourceVersion(cmp.Or(object.GetResourceVersion(), "1"))
	if key.Resource == access.Namespaces.GroupResource() {
		object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{corev1.LabelMetadataName: key.Name.Name}))
	}
	if access.IsSecret(key.Resource) {
		return manifest.StoreAsSecret(object)
	}
	return nil
}

// kinds returns the resources that have objects, as --source-kinds names them.
func (c cluster) kinds() []string {
	kinds := sets.New[string]()
	for key := range c {
		kinds.Insert(key.Resource.String())
	}
	return sets.List(kinds)
}

func (c cluster) oldestFirst() []stored {
	return slices.SortedFunc(maps.Values(c), func(a, b stored) int {
		return decide.Older(withStanding(a.Trigger, decide.Unevaluated), withStanding(b.Trigger, decide.Unevaluated))
	})
}

// namespace assumes a bare Namespace where the files have none.
func (c cluster) namespace(name string) *unstructured.Unstructured {
	key := downstream.Key{Resource: access.Namespaces.GroupResource(), Name: types.NamespacedName{Name: name}}
	if found, ok := c[key]; ok {
		return found.Object
	}
	bare := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": name}}}
	_ = complete("member", key, bare) // only a Secret can fail
	return bare
}

// files is a access.Source.
type files struct{ member, hub cluster }

func (f files) Namespace(_ context.Context, name string) (*unstructured.Unstructured, error) {
	return f.member.namespace(name), nil
}

func (f files) Read(_ context.Context, read engine.Read) (found []*unstructured.Unstructured, err error) {
	c, resource := f.member, read.Resource.GroupResource()
	if read.Hub {
		c = f.hub
	}
	if read.Subresource == "scale" {
		return nil, fmt.Errorf("only an API server can give the scale of %s; read the object itself", read)
	}
	if read.Hub && read.Resource == access.Namespaces && read.Name != "" {
		return access.AsList(c.namespace(read.Name), nil)
	}
	if read.Name != "" {
		return access.AsList(c[downstream.Key{Resource: resource, Name: downstream.NameOfRead(read)}].Object, nil)
	}
	selector, err := labels.Parse(read.Selector)
	if err != nil {
		return nil, err
	}
	for key, s := range c {
		if key.Resource == resource && (read.Namespace == "" || read.Namespace == key.Name.Namespace) && selector.Matches(labels.Set(s.Object.GetLabels())) {
			found = append(found, s.Object)
		}
	}
	return found, nil
}

// withStanding returns a trigger as the decision for an object sees it.
func withStanding(t access.Trigger, standing decide.Standing) *decide.Trigger {
	seen := &decide.Trigger{Key: t.Key(), Standing: standing}
	if t.Object != nil {
		seen.Created = t.Object.GetCreationTimestamp().Unix()
	}
	return seen
}
