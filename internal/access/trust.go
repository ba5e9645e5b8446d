package access

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/legacy"
)

// Trust says what of the hub and the members is open to policies. It is the same for all policies of a hub.
type Trust struct {
	HubName      string
	HubNamespace string
	// Installation tells this hub from another of the same name.
	Installation string
	// HubID is the identity of the hub's own cluster, which may be a member too.
	HubID types.UID
	// CredentialNamespaces are the other namespaces of the hub that hold members' credentials.
	CredentialNamespaces []string
	// SourceNamespaces, and the cluster-scoped SourceKinds, are what policies reach of the hub.
	SourceNamespaces, SourceKinds []string
	// ExcludedNamespaces, and the hub's, hold no triggers.
	ExcludedNamespaces []string
	MaxTriggerKinds    int
	Prune              decide.PruneDefaults
	// ServesLegacy, if set, reports whether the hub runs the policies of kyverno.io.
	ServesLegacy func() bool
	// Redacted is true in a preview that is given stand-ins for Secrets' values, and for those of random().
	Redacted bool
}

var (
	// Namespaces is the resource of that name.
	Namespaces = schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}

	secrets   = schema.GroupResource{Resource: "secrets"}
	revisions = schema.GroupResource{Group: "apps", Resource: "controllerrevisions"}
	leases    = schema.GroupResource{Group: "coordination.k8s.io", Resource: "leases"}

	kyvernoKinds = []string{"generatingpolicies", "namespacedgeneratingpolicies", "policyexceptions"}
)

// HoldsCredentials reports whether members' credentials may be in a namespace of the hub.
func (t *Trust) HoldsCredentials(namespace string) bool {
	return namespace == t.HubNamespace || slices.Contains(t.CredentialNamespaces, namespace)
}

// IsSecret reports whether a resource is that of Secrets.
func IsSecret(resource schema.GroupResource) bool { return resource == secrets }

// OwnKind reports whether the hub is steered through a resource.
func OwnKind(resource schema.GroupResource) bool {
	if resource.Group == v1.KyvernoGroup {
		return slices.Contains(kyvernoKinds, resource.Resource)
	}
	return resource.Group == v1.Group
}

// protects reports whether policies are kept from a place in the hub's cluster.
func (t *Trust) protects(resource schema.GroupResource, namespace string) bool {
	switch resource {
	case secrets:
		return t.HoldsCredentials(namespace)
	case revisions, leases:
		return namespace == t.HubNamespace
	}
	return t.steers(resource)
}

// steers reports whether a resource is an OwnKind, or a legacy kind while the hub serves those.
func (t *Trust) steers(resource schema.GroupResource) bool {
	servedLegacyKind := resource.Group == legacy.Group && t.ServesLegacy != nil && t.ServesLegacy()
	return servedLegacyKind || OwnKind(resource)
}

// Exposes reports whether an object of the hub may be a source.
func (t *Trust) Exposes(resource schema.GroupResource, object *unstructured.Unstructured) bool {
	return t.Reaches(resource, object.GetNamespace()) && !t.hides(resource, object)
}

// Reaches reports whether a place on the hub is open to policies. The namespace is empty for a cluster-scoped kind.
func (t *Trust) Reaches(resource schema.GroupResource, namespace string) bool {
	if namespace == "" {
		return slices.Contains(t.SourceKinds, resource.String())
	}
	return slices.Contains(t.SourceNamespaces, namespace)
}

// ErrNotOpened marks a kind of the hub that its operator has not opened to policies.
var ErrNotOpened = errors.New("is cluster-scoped, and not among the hub's --source-kinds (sourceKinds in the chart)")

// hides reports whether policies are kept from an object. Beside the protected places, that covers a registration that was left
// in the wrong namespace.
func (t *Trust) hides(resource schema.GroupResource, object *unstructured.Unstructured) bool {
	registration := resource == secrets && object.GetLabels()[v1.LabelMember] != ""
	return registration || t.protects(resource, object.GetNamespace())
}

func errProtected(key downstream.Key) error {
	return fmt.Errorf("%s is out of every policy's reach: the hub's credentials and its own objects are protected", key)
}
