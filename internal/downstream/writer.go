package downstream

import (
	"context"
	"errors"
	"fmt"
	"maps"

	lru "github.com/hashicorp/golang-lru/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// ErrRandomChanged protects an object whose random values came from another key or cluster.
var ErrRandomChanged = errors.New("holds random values made with another key or in another cluster, and is left as it is; " +
	"restore the key, or delete the object to get new values")

// ConflictError says that someone else's object has the wanted name.
type ConflictError struct {
	Key    Key
	Holder string
}

func (e *ConflictError) Error() string { return fmt.Sprintf("%s exists and %s", e.Key, e.Holder) }

// Writer writes the downstreams of one policy in one member. Every change to an existing object is conditional on the
// version that was judged.
type Writer struct {
	client dynamic.Interface
	rules  Rules
	dryRun []string
	// stored maps a wanted body to its ownBody once the API server has defaulted it, which spares a dry run for each
	// of many equal downstreams.
	stored *lru.Cache[uint64, uint64]
}

// NewWriter returns a Writer.
func NewWriter(client dynamic.Interface, rules Rules) *Writer {
	stored, _ := lru.New[uint64, uint64](64) // fails only on a size below 1
	return &Writer{client: client, rules: rules, stored: stored}
}

// DryRun returns a Writer that asks the API server what each write would do, and stores nothing.
func (w *Writer) DryRun() *Writer {
	dry := *w
	dry.dryRun = []string{metav1.DryRunAll}
	return &dry
}

// Memory is what Sync learned of one object. It saves requests; without it Sync comes to the same result.
type Memory struct {
	// Wanted and Live are the Contents that were last found to agree.
	Wanted, Live uint64
	ownBody      uint64
}

// Outcome is the result of Sync.
type Outcome struct {
	// Before is nil if the object was created.
	Before, After *unstructured.Unstructured
	Memory        Memory
	// Incomplete is set while the stored object does not hold all that is declared. No event tells when it could, so the
	// caller must Sync again from time to time, with Memory. That stores nothing until it would help.
	Incomplete *IncompleteError
}

// Written reports whether a change was stored.
func (o Outcome) Written() bool {
	return o.Before == nil || o.Before.GetResourceVersion() != o.After.GetResourceVersion()
}

// Sync makes an object as wanted. live is its last known state, or nil; Sync looks again if that proves stale.
func (w *Writer) Sync(ctx context.Context, wanted *Wanted, live *unstructured.Unstructured, memory Memory) (Outcome, error) {
	name := NameOf(wanted.Object)
	for tries := 1; ; tries++ {
		after, err := w.write(ctx, wanted, live, memory)
		if err == nil {
			memory = Memory{wanted.Content, Content(after, &wanted.Marks), w.rules.ownBody(wanted, after)}
			return Outcome{Before: live, After: after, Memory: memory}, nil
		}
		stale := apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err) || live != nil && request.Gone(err, name.Name)
		if !stale || tries == 4 {
			return Outcome{}, err
		}
		if live, err = request.Get(ctx, w.client, wanted.Resource, name); err != nil {
			return Outcome{}, err
		}
	}
}

func (w *Writer) write(ctx context.Context, wanted *Wanted, live *unstructured.Unstructured, memory Memory) (*unstructured.Unstructured, error) {
	if live == nil {
		return w.create(ctx, wanted)
	}
	marks := wanted.marksOf(live)
	switch standing := wanted.Marks.standing(live, marks, w.rules.adopt); {
	case standing == Foreign:
		return nil, &ConflictError{wanted.Key(), Holder(live)}
	case wanted.Marks.OneShot && !w.rules.serverSide && standing == Ours:
		return live, nil
	case wanted.Marks.OneShot && !w.rules.serverSide:
		return w.update(ctx, wanted, remark(wanted, live), w.dryRun)
	case marks != nil && marks.Random != "" && wanted.Marks.Random != "" && marks.Random != wanted.Marks.Random:
		return nil, fmt.Errorf("%s %w", wanted.Key(), ErrRandomChanged)
	}
	write := w.replaceBody
	if w.rules.serverSide {
		write = w.applyFields
	}
	after, err := write(ctx, wanted, live, memory)
	if err != nil {
		return nil, w.explainRefusal(ctx, wanted, live, err)
	}
	return after, nil
}

func (w *Writer) create(ctx context.Context, wanted *Wanted) (*unstructured.Unstructured, error) {
	if w.rules.serverSide {
		// No stored object has version 1, so this creates or conflicts. A plain apply would overwrite a stranger's object.
		object := wanted.Object.DeepCopy()
		object.SetResourceVersion("1")
		return w.apply(ctx, wanted, object, w.dryRun)
	}
	options := metav1.CreateOptions{FieldManager: v1.ManagedBy, DryRun: w.dryRun}
	created, err := w.at(wanted.Resource, wanted.Object).Create(ctx, wanted.Object, options)
	return created, request.Failed("create", wanted.Resource, NameOf(wanted.Object), err)
}

// replaceBody is the default drift rule. Live and wanted bodies may differ only by defaults and admission; where nothing
// is remembered that tells, a dry run does.
func (w *Writer) replaceBody(ctx context.Context, wanted *Wanted, live *unstructured.Unstructured, memory Memory) (*unstructured.Unstructured, error) {
	next := w.rules.merge(wanted, live)
	if sameMetadata(next, live) {
		own, key := w.rules.ownBody(wanted, live), body(wanted.Object)
		if stored, _ := w.stored.Get(key); body(next) == body(live) || stored == own || memory.Wanted == wanted.Content && memory.ownBody == own {
			return live, nil
		}
		if memory == (Memory{}) && w.dryRun == nil {
			tried, err := w.update(ctx, wanted, next, []string{metav1.DryRunAll})
			if err != nil {
				return nil, err
			}
			if body(tried) == body(live) {
				w.stored.Add(key, own)
				return live, nil
			}
		}
	}
	return w.update(ctx, wanted, next, w.dryRun)
}

func (w *Writer) update(ctx context.Context, wanted *Wanted, next *unstructured.Unstructured, dryRun []string) (*unstructured.Unstructured, error) {
	updated, err := w.at(wanted.Resource, next).Update(ctx, next, metav1.UpdateOptions{FieldManager: v1.ManagedBy, DryRun: dryRun})
	return updated, request.Failed("update", wanted.Resource, NameOf(next), err)
}

func (w *Writer) at(resource schema.GroupVersionResource, object *unstructured.Unstructured) dynamic.ResourceInterface {
	return w.client.Resource(resource).Namespace(object.GetNamespace())
}

func same(a, b *unstructured.Unstructured) bool { return body(a) == body(b) && sameMetadata(a, b) }

// sameMetadata disregards the server's bookkeeping, and the order of finalizers and owners.
func sameMetadata(a, b *unstructured.Unstructured) bool {
	sum := func(object *unstructured.Unstructured) (sum uint64) {
		metadata, _ := object.Object["metadata"].(map[string]any)
		for _, field := range []string{"finalizers", "ownerReferences"} {
			list, _ := metadata[field].([]any)
			for _, element := range list {
				sum += digest.Of(element)
			}
		}
		return sum
	}
	return maps.Equal(stringMap(a, "labels"), stringMap(b, "labels")) &&
		maps.Equal(stringMap(a, "annotations"), stringMap(b, "annotations")) && sum(a) == sum(b)
}
