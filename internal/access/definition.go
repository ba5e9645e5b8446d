package access

import (
	"context"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

var definitions = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}

// definition is what a live read shows of a kind's CRD.
type definition struct {
	// found is false if the CRD has just gone, the hub may not read it, or the API is an aggregated one.
	found, deleting bool
	// created is in Unix seconds.
	created int64
}

// kindInDoubt reports whether a trigger that is gone may have gone only with its CRD: the API server deletes a CRD's
// objects first. For a trigger on the hub it fails while that is under way, since the loss would reach every member.
func (i *Inquiry) kindInDoubt(ctx context.Context, trigger downstream.Reference, object metav1.Object) (bool, error) {
	if clusters.BuiltIn(trigger.Group) {
		return false, nil
	}
	resource := trigger.Key().Resource
	crd, err := i.definitions.get(resource, func() (definition, error) { return readDefinition(ctx, i.rules.Cluster, resource) })
	existedAt := object.GetCreationTimestamp().Unix()
	if trigger.Hub {
		existedAt = trigger.Created
	}
	switch {
	case err != nil:
		return false, i.rules.Failed(err)
	case crd.deleting && trigger.Hub:
		return false, i.rules.Failed(fmt.Errorf("the CRD %s is being deleted, so nothing is deleted for its objects: it %w", resource, clusters.ErrNotServed))
	}
	return !crd.found || crd.deleting || crd.created > existedAt, nil
}

func readDefinition(ctx context.Context, cluster Cluster, resource schema.GroupResource) (definition, error) {
	crd, err := request.Get(ctx, cluster.Dynamic(""), definitions, types.NamespacedName{Name: resource.String()})
	switch {
	case apierrors.IsForbidden(err):
		return definition{}, nil
	case crd == nil:
		return definition{}, err
	}
	return definition{found: true, deleting: crd.GetDeletionTimestamp() != nil, created: crd.GetCreationTimestamp().Unix()}, nil
}

// CheckKindStands fails if objects of a kind on the hub may be absent only because its CRD is going. The API server marks the
// CRD, and then deletes them one by one. So the caller must ask after it has read them.
func CheckKindStands(ctx context.Context, hub Cluster, resource schema.GroupVersionResource, namespace string) error {
	if clusters.BuiltIn(resource.Group) {
		return nil
	}
	crd, err := readDefinition(ctx, hub, resource.GroupResource())
	if err == nil && !crd.found { // It has just gone, or the API is an aggregated one.
		_, err = hub.Dynamic("").Resource(resource).Namespace(namespace).List(ctx, metav1.ListOptions{Limit: 1})
		crd.deleting = apierrors.IsNotFound(err)
		err = request.Failed("list", resource, types.NamespacedName{Namespace: namespace}, err)
	}
	if crd.deleting {
		return fmt.Errorf("%w: the CRD %s is gone or being deleted, so what was made from its objects is left as it is: it %w",
			ErrOnHub, resource.GroupResource(), clusters.ErrNotServed)
	}
	return err
}

type hubRead struct {
	hub  types.UID
	read engine.Read
}

// lastFound has a digest of the objects that each read last found, so that all members and triggers together ask once
// for each time that one comes or goes.
var lastFound, _ = lru.New[hubRead, uint64](1 << 14) // It fails only on a size below 1.

// checkAbsences is CheckKindStands for the answer to a read of the hub. Without it a list would shrink, and a get fall back on its
// default, as the objects go with their CRD.
func checkAbsences(ctx context.Context, hub Cluster, read engine.Read, found []*unstructured.Unstructured) error {
	if clusters.BuiltIn(read.Resource.Group) {
		return nil
	}
	var present uint64
	for _, object := range found {
		present += digest.OfComparable(object.GetUID()) // A sum does not depend on their order.
	}
	key := hubRead{hub.ID(), read}
	before, known := lastFound.Get(key)
	if known && before == present {
		return nil
	}
	if nothingAbsent := read.Name != "" && len(found) > 0; !nothingAbsent {
		if err := CheckKindStands(ctx, hub, read.Resource, read.Namespace); err != nil {
			return err
		}
	}
	lastFound.Add(key, present)
	return nil
}
