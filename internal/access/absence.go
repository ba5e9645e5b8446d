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

	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// CheckKindStands fails if objects of a kind on the hub may be absent only because its CRD is going. The API server marks the
// CRD, and then deletes them one by one. So the caller must ask after it has read them.
func CheckKindStands(ctx context.Context, hub Cluster, resource schema.GroupVersionResource, namespace string) error {
	if builtIn(resource.Group) {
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

// believed has a digest of the objects that each read last found, so that all members and triggers together ask once
// for each time that one comes or goes.
var believed, _ = lru.New[hubRead, uint64](1 << 14) // fails only on a size below 1

// checkAbsences is CheckKindStands for the answer to a read. Without it a list would shrink, and a get fall back on its
// default, as the objects go with their CRD.
func (v *View) checkAbsences(ctx context.Context, read engine.Read, found []*unstructured.Unstructured) error {
	if !read.Hub || builtIn(read.Resource.Group) {
		return nil
	}
	var present uint64
	for _, object := range found {
		present += digest.OfComparable(object.GetUID()) // a sum, since they come in any order
	}
	key := hubRead{v.Hub.ID(), read}
	before, known := believed.Get(key)
	if known && before == present {
		return nil
	}
	if nothingAbsent := read.Name != "" && len(found) > 0; !nothingAbsent {
		if err := CheckKindStands(ctx, v.Hub, read.Resource, read.Namespace); err != nil {
			return err
		}
	}
	believed.Add(key, present)
	return nil
}
