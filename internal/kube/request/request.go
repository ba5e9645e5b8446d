// Package request reads live objects, and tells what a failed request to an API server means.
package request

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes/scheme"
)

// Error is a request that failed.
type Error struct {
	Verb     string
	Resource schema.GroupVersionResource
	// Object has no name for a collection.
	Object types.NamespacedName
	Err    error
	// Sensitive is true if the object may hold a Secret's values, whatever the caller of Explain knows.
	Sensitive bool
}

// Failed wraps the error of a request, if there is one.
func Failed(verb string, resource schema.GroupVersionResource, object types.NamespacedName, err error) error {
	if err == nil {
		return nil
	}
	return &Error{Verb: verb, Resource: resource, Object: object, Err: err}
}

// Cause returns the failed request behind an error, or nil.
func Cause(err error) *Error {
	failed, _ := errors.AsType[*Error](err)
	return failed
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s %s: %v", e.Verb, Describe(e.Resource.GroupResource(), e.Object), e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Describe names an object or a collection for people.
func Describe(resource schema.GroupResource, object types.NamespacedName) string {
	switch {
	case object.Name == "" && object.Namespace == "":
		return resource.String()
	case object.Name == "":
		return resource.String() + " in " + object.Namespace
	case object.Namespace == "":
		return resource.String() + " " + object.Name
	}
	return resource.String() + " " + object.String()
}

// Gone reports whether the API server said that this very object does not exist. A 404 for a kind that is not served,
// or from a proxy on the way, is no such statement.
func Gone(err error, name string) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsNotFound(err) || apierrors.IsUnexpectedServerError(err) {
		return false
	}
	return status.ErrStatus.Details != nil && status.ErrStatus.Details.Name == name
}

// Get reads an object from the API server. It returns nil if the object is Gone.
func Get(ctx context.Context, client dynamic.Interface, resource schema.GroupVersionResource, name types.NamespacedName,
	subresources ...string,
) (*unstructured.Unstructured, error) {
	object, err := client.Resource(resource).Namespace(name.Namespace).Get(ctx, name.Name, metav1.GetOptions{}, subresources...)
	if Gone(err, name.Name) {
		return nil, nil
	}
	return object, Failed("get", resource, name, err)
}

// Create sends an object of a built-in kind whose plural is regular, and replaces it with the API server's answer.
func Create(ctx context.Context, client dynamic.Interface, object runtime.Object, options metav1.CreateOptions) error {
	sent := &unstructured.Unstructured{}
	if err := scheme.Scheme.Convert(object, sent, nil); err != nil {
		return err
	}
	resource, _ := meta.UnsafeGuessKindToResource(sent.GroupVersionKind())
	answer, err := client.Resource(resource).Namespace(sent.GetNamespace()).Create(ctx, sent, options)
	if err != nil {
		return Failed("create", resource, types.NamespacedName{Namespace: sent.GetNamespace(), Name: sent.GetName()}, err)
	}
	return runtime.DefaultUnstructuredConverter.FromUnstructured(answer.Object, object)
}
