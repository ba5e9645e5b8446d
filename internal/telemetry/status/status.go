// Package status stores and reads the status of the hub's objects.
package status

import (
	"context"
	"encoding/json"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// Write replaces an object's whole status. It fails with a conflict unless the object still has its resourceVersion.
func Write[S any](ctx context.Context, c client.Client, kind schema.GroupVersionKind, object metav1.Object, status S) error {
	_, err := Replace(ctx, c, kind, object, status)
	return err
}

// Replace is Write, and returns the new resourceVersion.
func Replace[S any](ctx context.Context, c client.Client, kind schema.GroupVersionKind, object metav1.Object, status S) (string, error) {
	patch, err := Swap("/status", status, object.GetResourceVersion())
	if err != nil {
		return "", err
	}
	target := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: object.GetNamespace(), Name: object.GetName()}}
	target.SetGroupVersionKind(kind)
	err = c.Status().Patch(ctx, target, patch)
	return target.ResourceVersion, err
}

// Swap returns a patch that sets one part of an object as a whole, if that still has a resourceVersion.
func Swap[T any](path string, value T, resourceVersion string) (client.Patch, error) {
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value any    `json:"value"`
	}
	patch, err := json.Marshal([]operation{{"add", path, value}, {"replace", "/metadata/resourceVersion", resourceVersion}})
	return client.RawPatch(types.JSONPatchType, patch), err
}

// IgnoreStale drops the errors that only say that the cache is behind. The event that brings it up to date is on its way.
func IgnoreStale(err error) error {
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

const maxMessage = 2000

// Set sets a condition of an object's current generation.
func Set(conditions *[]metav1.Condition, object metav1.Object, conditionType string, value bool, reason, message string) {
	condition := metav1.Condition{
		Type: conditionType, Status: metav1.ConditionFalse, ObservedGeneration: object.GetGeneration(), Reason: reason,
		Message: words.Clip(message, maxMessage),
	}
	if value {
		condition.Status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(conditions, condition)
}

// Current returns a condition if it speaks of the object's current generation, and otherwise the zero Condition.
func Current(conditions []metav1.Condition, object metav1.Object, conditionType string) metav1.Condition {
	if condition := meta.FindStatusCondition(conditions, conditionType); condition != nil && condition.ObservedGeneration == object.GetGeneration() {
		return *condition
	}
	return metav1.Condition{}
}
