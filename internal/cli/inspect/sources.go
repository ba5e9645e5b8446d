package inspect

import (
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/manifest"
	loop "github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// IsSource reports whether an object from a file is meant for one of the hub's source namespaces, or is of one of its source kinds.
func (h *Hub) IsSource(ctx context.Context, object *unstructured.Unstructured) (bool, error) {
	group := object.GroupVersionKind().Group
	if group == v1.Group || group == v1.KyvernoGroup || group == legacy.Group && h.trust.ServesLegacy() {
		return false, nil
	}
	inGroup := func(kind string) bool { return schema.ParseGroupResource(kind).Group == group }
	if !slices.ContainsFunc(h.trust.SourceKinds, inGroup) {
		return slices.Contains(h.trust.SourceNamespaces, object.GetNamespace()), nil
	}
	resource, err := h.connection.Discovery().ByKind(ctx, object.GroupVersionKind())
	if err == nil && !resource.Namespaced {
		object.SetNamespace("")
	}
	return h.trust.Reaches(resource.GroupResource(), object.GetNamespace()), err
}

// AssumeSource has later diffs see an object in place of the hub's of that name. It modifies the object.
func (h *Hub) AssumeSource(ctx context.Context, object *unstructured.Unstructured) error {
	resource, err := h.connection.Discovery().ByKind(ctx, object.GroupVersionKind())
	switch {
	case err != nil:
		return err
	case object.GetName() == "":
		return errors.New("a source needs metadata.name")
	case !h.trust.Exposes(resource.GroupResource(), object):
		return fmt.Errorf("%s is out of every policy's reach", request.Describe(resource.GroupResource(), downstream.NameOf(object)))
	}
	live, err := request.Get(ctx, h.connection.Dynamic(""), resource.GroupVersionResource, downstream.NameOf(object))
	if err != nil {
		return err
	}
	// These make a copy of it a clone, and its change an event that a rule may name.
	now := h.nextSecond()
	object.SetUID(types.UID(fmt.Sprint("assumed-", len(h.sources))))
	object.SetCreationTimestamp(now)
	object.SetManagedFields([]metav1.ManagedFieldsEntry{{Manager: "hub-diff", Time: &now}})
	if live != nil {
		object.SetUID(live.GetUID())
		object.SetCreationTimestamp(live.GetCreationTimestamp())
	}
	if access.IsSecret(resource.GroupResource()) {
		err = manifest.StoreAsSecret(object)
		if h.redactor != nil {
			h.redactor.Assumed(object)
		}
	}
	h.sources = append(h.sources, engine.Read{Hub: true, Resource: resource.GroupVersionResource, Namespace: object.GetNamespace(), Name: object.GetName()})
	h.overlay.Assume(resource.GroupVersionResource, object)
	return err
}

// usesAssumed reports whether a trigger is an assumed source, or reads one.
func (h *Hub) usesAssumed(t loop.Evaluated) bool {
	return slices.ContainsFunc(h.sources, func(source engine.Read) bool {
		return t.Key == decide.KeyOfRead(source) || slices.ContainsFunc(t.Found.Reads, func(read engine.Read) bool {
			return read.Hub && read.Resource == source.Resource && read.Namespace == source.Namespace && (read.Name == "" || read.Name == source.Name)
		})
	})
}
