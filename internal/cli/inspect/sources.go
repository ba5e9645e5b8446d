package inspect

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/legacy"
	loop "github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// IsSource reports whether an object from a file is meant for one of the hub's source namespaces.
func (h *Hub) IsSource(object *unstructured.Unstructured) bool {
	group := object.GroupVersionKind().Group
	steers := group == v1.Group || group == v1.KyvernoGroup || group == legacy.Group && h.trust.ServesLegacy()
	return !steers && slices.Contains(h.trust.SourceNamespaces, object.GetNamespace())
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
		err = storeAsSecret(object)
	}
	h.sources = append(h.sources, engine.Read{Hub: true, Resource: resource.GroupVersionResource, Namespace: object.GetNamespace(), Name: object.GetName()})
	h.overlay.Assume(resource.GroupVersionResource, object)
	return err
}

// storeAsSecret does what the API server would.
func storeAsSecret(secret *unstructured.Unstructured) error {
	texts, _, err := unstructured.NestedStringMap(secret.Object, "stringData")
	for key, text := range texts {
		err = errors.Join(err, unstructured.SetNestedField(secret.Object, base64.StdEncoding.EncodeToString([]byte(text)), "data", key))
	}
	if err != nil { // it may quote a value
		return errors.New("the Secret's data and stringData must be maps of strings")
	}
	delete(secret.Object, "stringData")
	if secret.Object["type"] == nil {
		secret.Object["type"] = string(corev1.SecretTypeOpaque)
	}
	return nil
}

// possibleReaders returns the hub's policies that may use an assumed source, but for some that have a diff anyway.
func (h *Hub) possibleReaders(but []*v1.GeneratingPolicy) (readers []*v1.GeneratingPolicy) {
	for i := range h.Policies {
		p := &h.Policies[i]
		text, _ := json.Marshal(p.Spec) // API types always encode.
		mayUseTheHub := p.Namespace == "" && (strings.Contains(string(text), "hub") || p.Spec.TriggerSource == v1.TriggerSourceHub)
		hasDiff := slices.ContainsFunc(but, func(other *v1.GeneratingPolicy) bool { return policy.ReferenceTo(other) == policy.ReferenceTo(p) })
		if len(h.sources) > 0 && mayUseTheHub && !hasDiff {
			readers = append(readers, p)
		}
	}
	return readers
}

// usesAssumed reports whether a trigger is an assumed source, or reads one.
func (h *Hub) usesAssumed(t loop.Evaluated) bool {
	return slices.ContainsFunc(h.sources, func(source engine.Read) bool {
		return t.Key == decide.KeyOfRead(source) || slices.ContainsFunc(t.Found.Reads, func(read engine.Read) bool {
			return read.Hub && read.Resource == source.Resource && read.Namespace == source.Namespace && (read.Name == "" || read.Name == source.Name)
		})
	})
}
