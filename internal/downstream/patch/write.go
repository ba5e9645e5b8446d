package patch

import (
	"context"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// maxTries bounds how often Apply starts over on an object that others keep changing.
const maxTries = 6

// Writer writes patches of one kind. Each write is conditional on the version that was merged, so nobody's edit is lost.
type Writer struct {
	Client   dynamic.Interface
	Resource schema.GroupVersionResource
	// Secret is the hub's random key.
	Secret []byte
	// Allow refuses an object that no policy may touch.
	Allow  func(*unstructured.Unstructured) error
	DryRun bool
}

// Outcome is the result of Apply.
type Outcome struct {
	Merged
	// Before and After are nil if there is no such object.
	Before, After *unstructured.Unstructured
	// Dropped are the fields that the API server did not keep.
	Dropped []Path
}

// Written reports whether a change was stored.
func (o Outcome) Written() bool {
	return o.After != nil && o.Before.GetResourceVersion() != o.After.GetResourceVersion()
}

// Apply puts a patch in place. live is the object's last known state; Apply looks again if that proves stale.
func (w Writer) Apply(ctx context.Context, p *Patch, live *unstructured.Unstructured) (Outcome, error) {
	for tries := 1; live != nil; tries++ {
		outcome, err := w.applyOnce(ctx, p, live)
		stale := apierrors.IsConflict(err) || request.Gone(err, live.GetName())
		if !stale && !downstream.MayBeOutdated(err, live, tries) || tries == maxTries {
			return outcome, downstream.ExplainUnknown(err, p.Key, p.Taint)
		}
		live, err = request.Get(ctx, w.Client, w.Resource, p.Key.Name)
		if err != nil {
			return Outcome{}, err
		}
	}
	return Outcome{}, nil
}

// Undone reports whether an object lacks a field of a patch.
func (w Writer) Undone(p *Patch, live *unstructured.Unstructured) bool {
	merged, _ := Open(p.Key, live, w.Secret).Merge(p) // Apply meets any error again
	return len(merged.lacking) > 0
}

func (w Writer) applyOnce(ctx context.Context, p *Patch, live *unstructured.Unstructured) (Outcome, error) {
	if err := w.Allow(live); err != nil {
		return Outcome{}, err
	}
	sheet := Open(p.Key, live, w.Secret)
	merged, err := sheet.Merge(p)
	if err != nil {
		return Outcome{}, err
	}
	outcome, next := Outcome{Merged: merged, Before: live, After: live}, sheet.Close()
	inPlace := len(merged.Changed) == 0 && reflect.DeepEqual(Entries(next), Entries(live))
	if merged.HeldBack || inPlace {
		return outcome, nil
	}
	if merged.readds { // if the API server alters it beyond recognition, each try would add one more
		trial := w
		trial.DryRun = true
		_, outcome.Dropped, err = trial.store(ctx, p, next)
	}
	if err == nil && !slices.ContainsFunc(outcome.Dropped, Path.isElement) {
		outcome.After, outcome.Dropped, err = w.store(ctx, p, next)
	}
	return outcome, downstream.Withheld(err, live, next)
}

func (w Writer) store(ctx context.Context, p *Patch, next *unstructured.Unstructured) (after *unstructured.Unstructured, dropped []Path, err error) {
	after, err = w.update(ctx, next, metav1.FieldValidationStrict)
	if err != nil {
		return nil, nil, err
	}
	again, err := Open(p.Key, after, w.Secret).Merge(p)
	return after, again.lacking, err
}

// Withdraw removes a patch from an object, if that is still exactly the one given. It returns what is stored then.
func (w Writer) Withdraw(ctx context.Context, key downstream.Key, owner downstream.Owner, live *unstructured.Unstructured, extent Extent,
) (*unstructured.Unstructured, error) {
	sheet := Open(key, live, w.Secret)
	entry := sheet.Entry(owner, key.Patch)
	if entry == nil {
		return live, nil
	}
	sheet.Withdraw(entry, extent)
	after, err := w.update(ctx, sheet.Close(), metav1.FieldValidationIgnore)
	if apierrors.IsInvalid(err) && extent == Fields {
		return w.Withdraw(ctx, key, owner, live, Maps)
	}
	return after, err
}

func (w Writer) update(ctx context.Context, next *unstructured.Unstructured, validation string) (*unstructured.Unstructured, error) {
	options := metav1.UpdateOptions{FieldManager: downstream.PatchManager, FieldValidation: validation}
	if w.DryRun {
		options.DryRun = []string{metav1.DryRunAll}
	}
	after, err := w.Client.Resource(w.Resource).Namespace(next.GetNamespace()).Update(ctx, next, options)
	return after, request.Failed("update", w.Resource, downstream.NameOf(next), err)
}

// Stamp differs between two versions of an object that may differ in what a patch can set. It needs only their metadata.
func Stamp(object *unstructured.Unstructured) uint64 {
	metadata, _ := object.Object["metadata"].(map[string]any)
	if object.GetGeneration() == 0 {
		return digest.Join(digest.Of(metadata["uid"]), digest.Of(metadata["resourceVersion"]))
	}
	var stamp uint64
	for _, field := range []string{"uid", "generation", "labels", "annotations", "finalizers", "ownerReferences"} {
		stamp = digest.Join(stamp, digest.Of(metadata[field]))
	}
	return stamp
}
