package watch

import (
	"bytes"
	"context"
	"fmt"
	"weak"

	"github.com/go-json-experiment/json"

	"github.com/fleetgen/fleetgen/internal/kube/digest"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/kube/decode"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// Get returns the caller's own copy of an object, no older than its entry. It returns nil if the object is not in the
// index, or if its body was not cached and the API server says that it is gone.
func (w *Watcher[S]) Get(ctx context.Context, name types.NamespacedName) (*unstructured.Unstructured, error) {
	encoded, err := w.bodyOf(ctx, name)
	if encoded == nil {
		return nil, err
	}
	return thaw(ctx, encoded)
}

// thawed is a body, and the object that it holds.
type thawed struct {
	encoded []byte
	object  unstructured.Unstructured
}

// GetShared is Get for an object that many read in a row, and that is then decoded once. The result must not be modified.
func (w *Watcher[S]) GetShared(ctx context.Context, name types.NamespacedName) (*unstructured.Unstructured, error) {
	encoded, err := w.bodyOf(ctx, name)
	if encoded == nil {
		return nil, err
	}
	w.mu.RLock()
	last := w.lastShared.Value()
	w.mu.RUnlock()
	if last != nil && bytes.Equal(last.encoded, encoded) {
		if err := request.Spend(ctx, int64(len(encoded))); err != nil {
			return nil, err
		}
		return &last.object, nil
	}
	object, err := thaw(ctx, encoded)
	if err != nil {
		return nil, err
	}
	last = &thawed{encoded, *object}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lastShared = weak.Make(last)
	return &last.object, nil
}

// bodyOf returns JSON that must not be modified, or nil.
func (w *Watcher[S]) bodyOf(ctx context.Context, name types.NamespacedName) ([]byte, error) {
	entry := w.Entry(name)
	if entry == nil {
		return nil, nil
	}
	if cached, ok := w.manager.bodies.get(w.keyOf(name), entry.ResourceVersion); ok {
		return cached.json(), nil
	}
	// Callers share the request, so it must outlive any one of them.
	fetched := w.fetches.DoChan(name.String()+"@"+entry.ResourceVersion, func() (any, error) {
		object, err := request.Get(w.manager.ctx, w.manager.clients.Dynamic(w.scope.User), w.scope.Resource, name)
		if object == nil {
			return []byte(nil), err
		}
		return w.keep(object), nil
	})
	select {
	case result := <-fetched:
		return result.Val.([]byte), result.Err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// List returns the caller's own copies of all objects in the scope, in no order. Any miss makes it one request.
func (w *Watcher[S]) List(ctx context.Context) ([]*unstructured.Unstructured, error) {
	var bodies []body
	for name, entry := range w.All() {
		cached, ok := w.manager.bodies.get(w.keyOf(name), entry.ResourceVersion)
		if !ok {
			return w.fetchAll(ctx)
		}
		bodies = append(bodies, cached)
	}
	var objects []*unstructured.Unstructured
	for _, cached := range bodies {
		object, err := thaw(ctx, cached.json())
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}

func (w *Watcher[S]) fetchAll(ctx context.Context) ([]*unstructured.Unstructured, error) {
	objects, err := request.List(ctx, w.manager.clients.Dynamic(w.scope.User), w.scope.Resource, w.scope.Namespace,
		w.narrow(metav1.ListOptions{}))
	for _, object := range objects {
		w.keep(object)
	}
	return objects, err
}

// keep caches an object, and returns it as JSON that must not be modified.
func (w *Watcher[S]) keep(object *unstructured.Unstructured) []byte {
	encoded, _ := json.Marshal(object.Object, decode.AsStock, json.Deterministic(true)) // what was decoded from JSON encodes
	w.manager.bodies.put(w.keyOf(nameOf(object)), newBody(object.GetResourceVersion(), encoded))
	return encoded
}

func thaw(ctx context.Context, encoded []byte) (*unstructured.Unstructured, error) {
	if err := request.Spend(ctx, int64(len(encoded))); err != nil {
		return nil, err
	}
	fields, err := decode.Object(encoded)
	if err != nil {
		return nil, fmt.Errorf("decode cached object: %w", err)
	}
	return &unstructured.Unstructured{Object: fields}, nil
}

func (w *Watcher[S]) keyOf(name types.NamespacedName) bodyKey {
	return bodyKey{&w.scope, digest.OfComparable(name)}
}
