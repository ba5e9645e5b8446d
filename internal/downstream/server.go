package downstream

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// server makes requests under the hub's field manager, and names the object in their errors.
type server struct {
	client dynamic.Interface
	dryRun bool
	// strict has an object refused for a field that its kind lacks. Otherwise the field is dropped with a warning.
	strict bool
}

// dry returns a server on which nothing is stored.
func (s server) dry() server { return server{client: s.client, dryRun: true, strict: s.strict} }

func (s server) dryRunOption() []string {
	if s.dryRun {
		return []string{metav1.DryRunAll}
	}
	return nil
}

func (s server) validation() string {
	if s.strict {
		return metav1.FieldValidationStrict
	}
	return ""
}

func (s server) at(resource schema.GroupVersionResource, object *unstructured.Unstructured) dynamic.ResourceInterface {
	return s.client.Resource(resource).Namespace(object.GetNamespace())
}

// get returns what is in the wanted object's place, or nil.
func (s server) get(ctx context.Context, wanted *Wanted) (*unstructured.Unstructured, error) {
	return request.Get(ctx, s.client, wanted.Resource, NameOf(wanted.Object))
}

func (s server) create(ctx context.Context, resource schema.GroupVersionResource, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	options := metav1.CreateOptions{FieldManager: v1.ManagedBy, FieldValidation: s.validation(), DryRun: s.dryRunOption()}
	created, err := s.at(resource, object).Create(ctx, object, options)
	return created, request.Failed("create", resource, NameOf(object), err)
}

func (s server) update(ctx context.Context, resource schema.GroupVersionResource, next *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	options := metav1.UpdateOptions{FieldManager: v1.ManagedBy, FieldValidation: s.validation(), DryRun: s.dryRunOption()}
	updated, err := s.at(resource, next).Update(ctx, next, options)
	return updated, request.Failed("update", resource, NameOf(next), err)
}

func (s server) apply(ctx context.Context, resource schema.GroupVersionResource, next *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	options := metav1.ApplyOptions{FieldManager: v1.ManagedBy, Force: true, DryRun: s.dryRunOption()}
	applied, err := s.at(resource, next).Apply(ctx, next.GetName(), next, options)
	return applied, request.Failed("apply", resource, NameOf(next), err)
}
