package sources

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// state is a digest of the objects in a place. A read can be ahead of the event of a change, and then this is all that
// shows the change.
type state uint64

const (
	// unknown is for a place that no committed step has read.
	unknown state = iota
	// empty is for one with no objects. The digest of each object is added to it, so their order does not matter.
	empty
)

// reading is the state in which a step found a place.
type reading[T any] struct {
	dependency *dependency[T]
	state      state
}

// note records the state of a place. It leaves out the policy's own downstreams, whose changes are drift or its own writes.
func (r *Reader[T]) note(d *dependency[T], objects []*unstructured.Unstructured) {
	sum := empty
	for _, object := range objects {
		if d.place.scope.hub || !r.view.Owns(object) {
			sum += stateOf(object)
		}
	}
	r.found = append(r.found, reading[T]{d, sum})
}

// stateOf leaves out the API server's bookkeeping, since no reader is told of a change in that alone.
func stateOf(object *unstructured.Unstructured) state {
	metadata, _ := object.Object["metadata"].(map[string]any)
	return state(digest.Join(
		digest.Without(object.Object, "apiVersion", "kind", "metadata"),
		digest.Without(metadata, "resourceVersion", "generation", "managedFields")))
}

// Changes returns what may have happened to the places that differ from what the dependent's last step found.
func (r *Reader[T]) Changes() (cause decide.Cause) {
	r.set.mu.Lock()
	defer r.set.mu.Unlock()
	for _, now := range r.found {
		if before := now.dependency.dependents[r.dependent]; before != unknown && before != now.state {
			cause |= now.dependency.place.worstChange()
		}
	}
	return cause
}

func (r *Reader[T]) remember() {
	r.set.mu.Lock()
	defer r.set.mu.Unlock()
	for _, now := range r.found {
		now.dependency.dependents[r.dependent] = now.state
	}
}
