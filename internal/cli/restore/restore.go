// Package restore puts the objects of a backup on a new hub.
package restore

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/manifest"
)

var memberKind = v1.GroupVersion.WithKind("MemberCluster")

// All restores objects, policies last, and prints a line for each. It stops at the first failure, so that no policy starts
// without what it depends on. It may then be run again.
func All(ctx context.Context, hub client.Client, documents []manifest.Document, out io.Writer) error {
	slices.SortStableFunc(documents, func(a, b manifest.Document) int { return turnOf(a.Object) - turnOf(b.Object) })
	for _, document := range documents {
		object := document.Object
		name := object.GetKind() + " " + object.GetName()
		if object.GetNamespace() != "" {
			name = object.GetKind() + " " + client.ObjectKeyFromObject(object).String()
		}
		done, err := one(ctx, hub, object)
		if meta.IsNoMatchError(err) {
			return fmt.Errorf("%s: %w; install its CRD, and run this again", name, err)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintln(out, name, done)
	}
	return nil
}

// turnOf puts namespaces before their contents, members after their sources, and policies after all else.
func turnOf(object *unstructured.Unstructured) int {
	kind := object.GroupVersionKind()
	for _, last := range slices.Concat(policy.Kinds, legacyKinds) {
		if kind.GroupKind() == last.GroupKind() {
			return 2
		}
	}
	switch kind {
	case memberKind:
		return 1
	case corev1.SchemeGroupVersion.WithKind("Namespace"):
		return -1
	}
	return 0
}

var legacyKinds = []schema.GroupVersionKind{legacy.ClusterPolicy, legacy.Policy}

// one restores an object, and says what it did.
func one(ctx context.Context, hub client.Client, saved *unstructured.Unstructured) (done string, err error) {
	if saved.GetDeletionTimestamp() != nil {
		return "was being deleted, and is left out; to have it back, remove its deletionTimestamp from the file", nil
	}
	done, err = "restored", create(ctx, hub, saved)
	switch {
	case !apierrors.IsAlreadyExists(err):
	case saved.GroupVersionKind() == memberKind: // the hub has made it from its source
		done, err = "updated", retry.RetryOnConflict(retry.DefaultBackoff, func() error { return mergeMember(ctx, hub, saved) })
	default:
		return resume(ctx, hub, saved)
	}
	if err != nil {
		return "", err
	}
	return done, restoreManagers(ctx, hub, saved)
}

// resume leaves an object that exists as it is, unless an earlier run made it and then failed to restore its managers.
func resume(ctx context.Context, hub client.Client, saved *unstructured.Unstructured) (done string, err error) {
	present, err := existing(ctx, hub, saved)
	if err != nil {
		return "", err
	}
	if err := checkIdentity(saved, present); err != nil {
		return "", err
	}
	if hasCreator(present) && !hasCreator(saved) && len(saved.GetManagedFields()) > 0 {
		return "restored", restoreManagers(ctx, hub, saved)
	}
	return "exists, and is left as it is", nil
}

// creator is the manager of a new object's fields until restoreManagers has given them back.
const creator = "fleetgen-restore"

func hasCreator(object *unstructured.Unstructured) bool {
	return slices.ContainsFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == creator })
}

// create leaves out what belongs to the old cluster. An owner that the new one lacks would have the object collected.
func create(ctx context.Context, hub client.Client, saved *unstructured.Unstructured) error {
	object := saved.DeepCopy()
	delete(object.Object, "status")
	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "deletionGracePeriodSeconds", "ownerReferences", "managedFields"} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
	err := hub.Create(ctx, object, client.FieldOwner(creator))
	if !apierrors.IsNotFound(err) || object.GetNamespace() == "" {
		return err
	}
	if err := hub.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: object.GetNamespace()}}); client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	return hub.Create(ctx, object, client.FieldOwner(creator))
}

// mergeMember adds the saved labels, annotations and spec. The hub then puts right those that come from the source.
func mergeMember(ctx context.Context, hub client.Client, saved *unstructured.Unstructured) error {
	member, err := existing(ctx, hub, saved)
	if err != nil {
		return err
	}
	member.SetLabels(labels.Merge(member.GetLabels(), saved.GetLabels()))
	member.SetAnnotations(labels.Merge(member.GetAnnotations(), saved.GetAnnotations()))
	spec, _ := member.Object["spec"].(map[string]any) // the schema requires it
	savedSpec, _ := saved.Object["spec"].(map[string]any)
	maps.Copy(spec, savedSpec)
	return hub.Update(ctx, member)
}

// checkIdentity fails if a hub that has run too early has made itself another key or identity.
func checkIdentity(saved, present *unstructured.Unstructured) error {
	entry, matters := app.IdentityEntry(saved.GetKind(), saved.GetName())
	if !matters {
		return nil
	}
	want, _, _ := unstructured.NestedString(saved.Object, "data", entry)
	has, _, _ := unstructured.NestedString(present.Object, "data", entry)
	if want != "" && has != want {
		return fmt.Errorf("a hub has already run here, and has another %s than the backup; if that hub has no policies yet, stop it, delete this object, and run this again", entry)
	}
	return nil
}

func existing(ctx context.Context, hub client.Reader, saved *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	present := &unstructured.Unstructured{}
	present.SetGroupVersionKind(saved.GroupVersionKind())
	return present, hub.Get(ctx, client.ObjectKeyFromObject(saved), present)
}

// restoreManagers gives each field back to the manager that had it, so that a later server-side apply meets no conflict, and
// removes only what it had set. A create cannot: it makes all fields the creator's.
func restoreManagers(ctx context.Context, hub client.Writer, saved *unstructured.Unstructured) error {
	managers := slices.DeleteFunc(saved.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Subresource == "status" })
	if len(managers) == 0 {
		return nil
	}
	patch, err := json.Marshal(map[string]any{"metadata": map[string]any{"managedFields": managers}})
	if err != nil {
		return err
	}
	return hub.Patch(ctx, saved.DeepCopy(), client.RawPatch(types.MergePatchType, patch))
}
