package access

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// longestOwnership bounds the chain from a stateful object up to a downstream.
const longestOwnership = 5

var (
	claims = schema.GroupVersionResource{Version: "v1", Resource: "persistentvolumeclaims"}
	// clusterScopedState is the rest of downstream.Stateful. Only a cluster-scoped object can own it.
	clusterScopedState = []schema.GroupVersionResource{Namespaces, {Version: "v1", Resource: "persistentvolumes"}, definitions}
	// inertGroups hold settings that no controller makes storage for. Their many deletions are spared a search each.
	inertGroups = []string{"", "networking.k8s.io", "rbac.authorization.k8s.io", "policy", "autoscaling", "admissionregistration.k8s.io"}
)

// StateOf names stateful objects that the garbage collector would delete along with a downstream, or returns "". It sees
// only what the policy may read.
func (i *Inquiry) StateOf(ctx context.Context, object *unstructured.Unstructured) (string, error) {
	kind := object.GroupVersionKind().GroupKind()
	if i.view.Revision.Spec.Prune.Stateful || slices.Contains(inertGroups, kind.Group) {
		return "", nil
	}
	if kind == (schema.GroupKind{Group: "apps", Kind: "StatefulSet"}) && deletesClaims(object) {
		return "its PersistentVolumeClaims", nil
	}
	owned, err := i.owners.get(object.GetNamespace(), func() (map[types.UID]string, error) { return findOwners(ctx, i.view, object.GetNamespace()) })
	return owned[object.GetUID()], err
}

func deletesClaims(set *unstructured.Unstructured) bool {
	whenDeleted, _, _ := unstructured.NestedString(set.Object, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted")
	templates, _, _ := unstructured.NestedSlice(set.Object, "spec", "volumeClaimTemplates")
	return whenDeleted == "Delete" && len(templates) > 0
}

// ownership is an owner reference on the way up from a stateful object.
type ownership struct {
	owner     metav1.OwnerReference
	namespace string
	// stateful names the object at the bottom.
	stateful string
}

// findOwners maps all that own a stateful object in a namespace, however indirectly, to one such object. The namespace ""
// stands for the cluster. The search stops at a Pod, whose claims are scratch space.
func findOwners(ctx context.Context, v *View, namespace string) (map[types.UID]string, error) {
	level, err := directOwners(ctx, v, namespace)
	if err != nil {
		return nil, err
	}
	owned := map[types.UID]string{}
	for range longestOwnership {
		var above []ownership
		for _, o := range level {
			if isPod := o.owner.APIVersion == "v1" && o.owner.Kind == "Pod"; isPod || owned[o.owner.UID] != "" {
				continue
			}
			owned[o.owner.UID] = o.stateful
			owners, err := readOwners(ctx, v, o.owner, o.namespace)
			if err != nil {
				return nil, err
			}
			for _, owner := range owners {
				above = append(above, ownership{owner, o.namespace, o.stateful})
			}
		}
		level = above
	}
	return owned, nil
}

// directOwners returns the owner references of the stateful objects in a namespace.
func directOwners(ctx context.Context, v *View, namespace string) (found []ownership, err error) {
	resources := []schema.GroupVersionResource{claims}
	if namespace == "" {
		resources = append(resources, clusterScopedState...)
	}
	for _, resource := range resources {
		_, err := v.Member.Discovery().ByResource(ctx, resource)
		if err == nil {
			scope := watch.Scope{Resource: resource, Namespace: namespace, User: v.User()}
			err = eachMetadata(ctx, v.Member, scope, func(object *metav1.PartialObjectMetadata) {
				key := downstream.Key{Resource: resource.GroupResource(), Name: downstream.NameOf(object)}
				for _, owner := range object.OwnerReferences {
					found = append(found, ownership{owner, object.Namespace, key.String()})
				}
			})
		}
		if unlessHidden(err) != nil {
			return nil, err
		}
	}
	return found, nil
}

// readOwners returns the owner references of an owner.
func readOwners(ctx context.Context, v *View, of metav1.OwnerReference, namespace string) ([]metav1.OwnerReference, error) {
	resource, err := v.Member.Discovery().ByKind(ctx, schema.FromAPIVersionAndKind(of.APIVersion, of.Kind))
	if err != nil {
		return nil, unlessHidden(err)
	}
	name := types.NamespacedName{Name: of.Name}
	if resource.Namespaced {
		name.Namespace = namespace
	}
	object, err := request.Get(ctx, v.Client(), resource.GroupVersionResource, name)
	if object == nil {
		return nil, unlessHidden(err)
	}
	return object.GetOwnerReferences(), nil
}

// unlessHidden drops the error for a kind that the member lacks, or that the policy has no right to read.
func unlessHidden(err error) error {
	failed := request.Cause(err)
	forbidden := failed != nil && failed.Permission() != ""
	if forbidden || errors.Is(err, clusters.ErrNotServed) {
		return nil
	}
	return err
}
