package access

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// longestOwnership bounds the chain from a stateful object up to a downstream.
const longestOwnership = 5

var (
	claims = schema.GroupVersionResource{Version: "v1", Resource: "persistentvolumeclaims"}
	// clusterScopedState is the rest of downstream.Stateful. Only a cluster-scoped object can own it.
	clusterScopedState = []schema.GroupVersionResource{
		Namespaces, {Version: "v1", Resource: "persistentvolumes"},
		{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"},
	}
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
	owned, err := i.owners.get(object.GetNamespace(), func() (map[types.UID]string, error) { return i.findOwners(ctx, object.GetNamespace()) })
	return owned[object.GetUID()], err
}

func deletesClaims(set *unstructured.Unstructured) bool {
	whenDeleted, _, _ := unstructured.NestedString(set.Object, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted")
	templates, _, _ := unstructured.NestedSlice(set.Object, "spec", "volumeClaimTemplates")
	return whenDeleted == "Delete" && len(templates) > 0
}

// findOwners maps all that own a stateful object in a namespace, however indirectly, to one such. "" stands for the cluster.
func (i *Inquiry) findOwners(ctx context.Context, namespace string) (map[types.UID]string, error) {
	resources := []schema.GroupVersionResource{claims}
	if namespace == "" {
		resources = append(resources, clusterScopedState...)
	}
	owned := map[types.UID]string{}
	for _, resource := range resources {
		objects, err := i.listOwned(ctx, resource, namespace)
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			name := downstream.Key{Resource: resource.GroupResource(), Name: downstream.NameOf(object)}.String()
			owners, err := i.ownersOf(ctx, object)
			if err != nil {
				return nil, err
			}
			for uid := range owners {
				owned[uid] = name
			}
		}
	}
	return owned, nil
}

// listOwned returns the objects that have an owner.
func (i *Inquiry) listOwned(ctx context.Context, resource schema.GroupVersionResource, namespace string) (owned []metav1.Object, err error) {
	if _, err := i.view.Member.Discovery().ByResource(ctx, resource); err != nil {
		return nil, unlessHidden(err)
	}
	list := i.view.Member.Metadata(i.view.User()).Resource(resource).Namespace(namespace).List
	for page, err := range request.Pages(ctx, list, metav1.ListOptions{}) {
		if err != nil {
			return nil, unlessHidden(request.Failed("list", resource, types.NamespacedName{Namespace: namespace}, err))
		}
		for _, item := range page.Items {
			if len(item.OwnerReferences) > 0 {
				owned = append(owned, &item)
			}
		}
	}
	return owned, nil
}

// ownersOf follows an object's owner references upwards. It stops at a Pod, whose claims are scratch space.
func (i *Inquiry) ownersOf(ctx context.Context, object metav1.Object) (sets.Set[types.UID], error) {
	found, level := sets.New[types.UID](), object.GetOwnerReferences()
	for range longestOwnership {
		var above []metav1.OwnerReference
		for _, owner := range level {
			isPod := owner.APIVersion == "v1" && owner.Kind == "Pod"
			if isPod || found.Has(owner.UID) {
				continue
			}
			found.Insert(owner.UID)
			theirs, err := i.ownerReferences.get(owner.UID, func() ([]metav1.OwnerReference, error) {
				return i.readOwners(ctx, owner, object.GetNamespace())
			})
			if err != nil {
				return nil, err
			}
			above = append(above, theirs...)
		}
		level = above
	}
	return found, nil
}

func (i *Inquiry) readOwners(ctx context.Context, of metav1.OwnerReference, namespace string) ([]metav1.OwnerReference, error) {
	resource, err := i.view.Member.Discovery().ByKind(ctx, schema.FromAPIVersionAndKind(of.APIVersion, of.Kind))
	if err != nil {
		return nil, unlessHidden(err)
	}
	name := types.NamespacedName{Name: of.Name}
	if resource.Namespaced {
		name.Namespace = namespace
	}
	object, err := request.Get(ctx, i.view.Client(), resource.GroupVersionResource, name)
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
