package sources

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// state stands for the objects in a place. A read can be ahead of the event of a change, and then this is
// all that shows the change.
type state uint64

const (
	unknown state = iota
	empty
)

// reading is the state in which a step found a place.
type reading[T any] struct {
	dependency *dependency[T]
	state      state
}

// note leaves out the policy's own downstreams, whose changes are drift or its own writes.
func (r *Reader[T]) note(d *dependency[T], objects []*unstructured.Unstructured) {
	sum := empty
	for _, object := range objects {
		if d.place.scope.hub || !r.view.Owns(object) {
			sum += d.stateOf(object)
		}
	}
	r.found = append(r.found, reading[T]{d, sum})
}

// stateOf goes by content where the index has that, since no event tells of a new version with the same content.
func (d *dependency[T]) stateOf(object *unstructured.Unstructured) state {
	entry := d.source.objects.Entry(downstream.NameOf(object))
	indexed := entry != nil && entry.ResourceVersion == object.GetResourceVersion()
	if indexed && !d.place.scope.MetadataOnly {
		return state(digest.Join(entry.Digest, entry.StatusDigest))
	}
	return state(digest.OfComparable([2]string{string(object.GetUID()), object.GetResourceVersion()}))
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
