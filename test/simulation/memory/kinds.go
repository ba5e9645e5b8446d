package memory

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fleetgen/fleetgen/internal/kube/mapvalues"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// Kind is a resource that a Server serves.
type Kind struct {
	clusters.Resource
	// Default, if set, fills in an object before it is stored.
	Default func(*unstructured.Unstructured)
	// Validate, if set, can refuse an object that a client writes.
	Validate func(*unstructured.Unstructured) field.ErrorList
	// Status gives the kind a status subresource and a generation.
	Status bool
}

// Every Server has Namespaces and Events. It accepts Events, and keeps none.
var (
	Namespaces = Kind{Resource: clusters.Resource{GroupVersionResource: core("namespaces"), Kind: "Namespace", Watchable: true}}
	Events     = Namespaced(core("events"), "Event")
	ConfigMaps = Namespaced(core("configmaps"), "ConfigMap")
	Secrets    = Namespaced(core("secrets"), "Secret").Defaulting("type", "Opaque")
)

func core(resource string) schema.GroupVersionResource {
	return schema.GroupVersionResource{Version: "v1", Resource: resource}
}

// Namespaced returns a namespaced kind.
func Namespaced(resource schema.GroupVersionResource, kind string) Kind {
	return Kind{Resource: clusters.Resource{GroupVersionResource: resource, Kind: kind, Namespaced: true, Watchable: true}}
}

// Defaulting returns the kind with a default for one top-level field.
func (k Kind) Defaulting(name, value string) Kind {
	k.Default = func(object *unstructured.Unstructured) {
		if object.Object[name] == nil {
			object.Object[name] = value
		}
	}
	return k
}

// New returns an object of the kind that has nothing but its name.
func (k Kind) New(namespace, name string) *unstructured.Unstructured {
	metadata := map[string]any{"name": name}
	if k.Namespaced {
		metadata["namespace"] = namespace
	}
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": k.GroupVersion().String(), "kind": k.Kind, "metadata": metadata}}
}

// discovery answers at once and never fails, as a connection's does once it has asked.
type discovery []Kind

func (d discovery) ByKind(_ context.Context, wanted schema.GroupVersionKind) (clusters.Resource, error) {
	for _, kind := range d {
		if kind.GroupVersion().WithKind(kind.Kind) == wanted {
			return kind.Resource, nil
		}
	}
	return clusters.Resource{}, fmt.Errorf("kind %s of %s %w", wanted.Kind, wanted.GroupVersion(), clusters.ErrNotServed)
}

func (d discovery) ByResource(_ context.Context, wanted schema.GroupVersionResource) (clusters.Resource, error) {
	for _, kind := range d {
		if kind.GroupVersionResource == wanted {
			return kind.Resource, nil
		}
	}
	return clusters.Resource{}, fmt.Errorf("resource %s of %s %w", wanted.Resource, wanted.GroupVersion(), clusters.ErrNotServed)
}

func (d discovery) Resources(_ context.Context, version schema.GroupVersion) ([]clusters.Resource, error) {
	var resources []clusters.Resource
	for _, kind := range d {
		if kind.GroupVersion() == version {
			resources = append(resources, kind.Resource)
		}
	}
	return resources, nil
}

func (d discovery) Versions(_ context.Context, group string) ([]schema.GroupVersion, error) {
	var versions []schema.GroupVersion
	for _, kind := range d {
		inGroup := group == "*" || group == kind.Group
		if inGroup && !slices.Contains(versions, kind.GroupVersion()) {
			versions = append(versions, kind.GroupVersion())
		}
	}
	return versions, nil
}

func (discovery) ListKeys(context.Context, schema.GroupVersionKind, []string) (map[string]any, error) {
	return map[string]any{}, nil
}

func (discovery) MapValues(context.Context, schema.GroupVersionKind, []string) (mapvalues.Type, error) {
	return mapvalues.Undescribed, nil
}

func (discovery) Defaults(context.Context, schema.GroupVersionKind) (func(map[string]any), error) {
	return nil, nil
}
