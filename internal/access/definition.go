package access

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

var definitions = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}

// definition is what a live read shows of a kind's CRD.
type definition struct {
	// found is false if the CRD has just gone, the hub may not read it, or the API is an aggregated one.
	found, deleting bool
	// created is in Unix seconds.
	created int64
}

// builtIn reports whether a group is the API server's own, so that its kinds have no CRD.
func builtIn(group string) bool {
	return scheme.Scheme.IsGroupRegistered(group) || group == definitions.Group || group == "apiregistration.k8s.io"
}

// kindInDoubt reports whether a trigger that is gone may have gone only with its CRD: the API server deletes a CRD's
// objects first. For a trigger on the hub it fails while that is under way, since the loss would reach every member.
func (i *Inquiry) kindInDoubt(ctx context.Context, trigger downstream.Reference, object metav1.Object) (bool, error) {
	if builtIn(trigger.Group) {
		return false, nil
	}
	resource := trigger.Key().Resource
	crd, err := i.definitions.get(resource, func() (definition, error) { return readDefinition(ctx, i.view.TriggerCluster(), resource) })
	existedAt := object.GetCreationTimestamp().Unix()
	if trigger.Hub {
		existedAt = trigger.Created
	}
	switch {
	case err != nil:
		return false, i.view.AtTriggers(err)
	case crd.deleting && trigger.Hub:
		return false, i.view.AtTriggers(fmt.Errorf("the CRD %s is being deleted, so nothing is deleted for its objects: it %w", resource, clusters.ErrNotServed))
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
