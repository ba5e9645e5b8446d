package downstream

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// applyFields is the drift rule of useServerSideApply: the policy owns only what it declares.
func (w *Writer) applyFields(ctx context.Context, wanted *Wanted, live *unstructured.Unstructured, memory Memory) (*unstructured.Unstructured, error) {
	next := wanted.Object.DeepCopy()
	w.rules.leaveToOthers(wanted, next, live)
	if memory.Wanted == wanted.Content && contains(live.Object, next.Object) {
		return live, nil
	}
	current, err := w.takeOverFields(ctx, wanted, live)
	if err != nil {
		return nil, err
	}
	next.SetUID(current.GetUID())
	next.SetResourceVersion(current.GetResourceVersion())
	if changed := memory != (Memory{}) && memory.Wanted != wanted.Content; !changed && w.dryRun == nil {
		tried, err := w.apply(ctx, wanted, next, []string{metav1.DryRunAll})
		if err != nil || same(tried, current) {
			return current, err
		}
	}
	return w.apply(ctx, wanted, next, w.dryRun)
}

// takeOverFields readies an object that was not made by our apply. An apply removes only fields that an earlier apply
// set, so Kyverno's marks are taken off by an update, and what our updates set is entered as applied.
func (w *Writer) takeOverFields(ctx context.Context, wanted *Wanted, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if w.dryRun != nil {
		return live, nil
	}
	var err error
	if ByKyverno(live) {
		if live, err = w.update(ctx, wanted, remark(wanted, live), nil); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == v1.ManagedBy && entry.Operation == metav1.ManagedFieldsOperationUpdate
	}) {
		return live, nil
	}
	upgraded := live.DeepCopy()
	if err := csaupgrade.UpgradeManagedFields(upgraded, sets.New(v1.ManagedBy), v1.ManagedBy); err != nil {
		return nil, err
	}
	return w.update(ctx, wanted, upgraded, nil)
}

func (w *Writer) apply(ctx context.Context, wanted *Wanted, next *unstructured.Unstructured, dryRun []string) (*unstructured.Unstructured, error) {
	options := metav1.ApplyOptions{FieldManager: v1.ManagedBy, Force: true, DryRun: dryRun}
	applied, err := w.at(wanted.Resource, next).Apply(ctx, next.GetName(), next, options)
	return applied, request.Failed("apply", wanted.Resource, NameOf(next), err)
}
