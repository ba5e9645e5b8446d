package write

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/strays"
)

// StrayOrder is one stray on its way through an inspection, and perhaps on to being removed.
type StrayOrder struct {
	Key downstream.Key
	// Worker is that of its policy.
	Worker Worker
	// NeedsEvidence is false if it could go only because its policy leaves.
	NeedsEvidence bool
	// Inspect sets the Inspection and Err. Marks and Err both stay nil for what is no longer the policy's to prune.
	decide.Inspection
	Err error

	// The caller sets these once it has judged the stray. Heir is for a HandOver, and HeirTrigger for that of a whole object.
	Decision    decide.Decision
	Heir        *Worker
	HeirTrigger downstream.Reference
}

// Inspect looks at the strays in one object by live reads, and returns the version of the object that it has seen.
func (w Worker) Inspect(ctx context.Context, inquiry *access.Inquiry, kind outputs.Kind, uid types.UID, removals []*StrayOrder,
) (object *unstructured.Unstructured, err error) {
	keys := make([]downstream.Key, len(removals))
	for i := range removals {
		keys[i] = removals[i].Key
	}
	if watcher := w.Outputs.Watcher(kind); watcher != nil {
		object, err = watcher.Get(ctx, keys[0].Name)
	}
	if err != nil || object == nil || object.GetUID() != uid {
		return nil, err
	}
	found, err := inquiry.Inspect(ctx, object, keys)
	if err != nil {
		return nil, err
	}
	// Another installation's object keeps a policy from leaving, unless someone has asked for that to wait for nothing.
	abandonsForeign := w.Plan.Leaving == v1.RemovalOrphan || w.Plan.Leaving == v1.RemovalDrained
	for i, inspection := range found {
		switch r := removals[i]; {
		case inspection.Marks == nil:
		case inspection.Foreign && abandonsForeign:
			w.Report.Event(corev1.EventTypeWarning, v1.ReasonLeftBehind, downstream.Key{}, r.Key.String()+" stays as it is: another installation of this hub name wrote it")
		case r.NeedsEvidence:
			r.Inspection = inspection
			r.Evidence, r.Err = inquiry.Evidence(ctx, r.Key, r.Marks, object)
		default:
			r.Inspection = inspection
			r.Evidence, r.Err = inquiry.Exemption(ctx, r.Key, r.Marks)
		}
	}
	return object, inquiry.Verify(ctx)
}

// Remove carries out the decision on a whole object, if that is still exactly the one that was inspected.
func (w Worker) Remove(ctx context.Context, kind outputs.Kind, object *unstructured.Unstructured, r *StrayOrder) (err error) {
	switch r.Decision.Action {
	case decide.Overwrite: // The object's claim sees this change, and then writes.
		err = w.Plan.Writer.AcceptEmpty(ctx, kind.Resource, object, r.Evidence.EmptyLists)
	case decide.HandOver:
		err = w.handOver(ctx, kind, object, r)
	case decide.Release:
		err = w.Plan.Writer.Release(ctx, kind.Resource, object)
	case decide.Delete:
		err = w.Plan.Writer.Delete(ctx, kind.Resource, object)
	}
	if err == nil {
		w.tellOfRemoval(r, object)
	}
	return asDoubt(err, object)
}

func (w Worker) handOver(ctx context.Context, kind outputs.Kind, object *unstructured.Unstructured, r *StrayOrder) error {
	if err := r.Heir.prepare(ctx, kind); err != nil {
		return err
	}
	marks, err := r.Heir.Plan.View.MarksAsHeir(ctx, object, r.HeirTrigger)
	if err != nil {
		return err
	}
	_, err = w.Plan.Writer.PutMarks(ctx, kind.Resource, object, marks)
	return err
}

// Recover looks for an object that has left the index. If it has only lost its labels, those are put back, so that it is
// judged as any other. Without its marks nothing tells what it was made for, so it stays, and that is reported.
func (w Worker) Recover(ctx context.Context, kind outputs.Kind, key downstream.Key, uid types.UID) error {
	live, err := request.Get(ctx, w.Plan.View.Client(), kind.Resource, key.Name)
	if live == nil || live.GetUID() != uid {
		return err
	}
	if downstream.MarksOf(live) == nil {
		w.Report.Event(corev1.EventTypeWarning, v1.ReasonLeftBehind, downstream.Key{}, key.String()+" is no longer wanted, and stays: someone has removed its marks")
	}
	marks, watcher := w.Plan.View.Prunable(live), w.Outputs.Watcher(kind)
	if marks == nil || watcher == nil {
		return nil
	}
	live, err = w.Plan.Writer.PutMarks(ctx, kind.Resource, live, *marks)
	if err == nil {
		watcher.Observe(live)
	}
	return err
}

// prepare returns once the policy watches a kind and has recorded it, so that it will find what it is given there.
func (w Worker) prepare(ctx context.Context, kind outputs.Kind) error {
	if _, err := w.Outputs.Open(ctx, kind); err != nil {
		return err
	}
	return w.Outputs.Record(ctx, kind)
}

// asDoubt turns the error for an object that has changed since its inspection into strays.ErrDoubt.
func asDoubt(err error, object *unstructured.Unstructured) error {
	if apierrors.IsConflict(err) || request.Gone(err, object.GetName()) {
		return strays.ErrDoubt
	}
	return err
}

// CatchUp enters in a kind's index all that the API server has of the policy, and reports whether that is nothing. A
// write whose answer was lost is in no index until the watch tells of it, and once the policy is done with a kind
// nothing would look again.
func (w Worker) CatchUp(ctx context.Context, kind outputs.Kind) (empty bool, err error) {
	view, watcher, resource := w.Plan.View, w.Outputs.Watcher(kind), kind.Resource
	if watcher == nil {
		return false, nil
	}
	if kind.Patched {
		patched, err := view.PatchedObjects(ctx, resource, func(owner downstream.Owner) bool { return owner == view.Owner() })
		for _, object := range patched {
			watcher.Observe(object)
			if entry := watcher.Entry(downstream.NameOf(object)); entry == nil || entry.ResourceVersion != object.GetResourceVersion() {
				return false, strays.ErrDoubt
			}
		}
		return len(patched) == 0, err
	}
	list := view.Client().Resource(resource).Namespace(view.Policy.Namespace).List
	options := metav1.ListOptions{LabelSelector: downstream.PolicySelector(view.Trust.HubName, view.Policy.Name)}
	empty = true
	for page, err := range request.Pages(ctx, list, options) {
		if err != nil {
			return false, request.Failed("list", resource, types.NamespacedName{Namespace: view.Policy.Namespace}, err)
		}
		for i := range page.Items {
			object := &page.Items[i]
			watcher.Observe(object)
			if watcher.Entry(downstream.NameOf(object)) == nil {
				return false, strays.ErrDoubt
			}
			if marks := downstream.MarksOf(object); marks != nil && marks.Owner == view.Owner() {
				empty = false
			}
		}
	}
	return empty, nil
}
