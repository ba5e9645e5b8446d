package access

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// shown remembers what one evaluation was not told of the objects that it was given.
type shown struct {
	// stored are the member's objects as they were read, with their patches.
	stored []storedObject
	// tainted are the objects that were handed out without a record which says that they hold secret values.
	tainted map[*unstructured.Unstructured]bool
}

type storedObject struct {
	resource schema.GroupResource
	object   *unstructured.Unstructured
}

func (s *shown) noteStored(resource schema.GroupResource, objects ...*unstructured.Unstructured) {
	for _, object := range objects {
		s.stored = append(s.stored, storedObject{resource, object})
	}
}

// basesOf returns the Base for each object that is patched. One that was read in two versions gets a Base that neither has.
func (s *shown) basesOf(objects []engine.Desired) (bases map[downstream.Key]uint64) {
	for _, desired := range objects {
		if desired.Patch == 0 {
			continue
		}
		if bases == nil {
			bases = map[downstream.Key]uint64{}
		}
		bases[downstream.KeyOf(desired).Whole()] = 0
	}
	if bases == nil {
		return nil
	}
	for _, read := range s.stored {
		key := downstream.Key{Resource: read.resource, Name: downstream.NameOf(read.object)}
		base, patched := bases[key]
		if !patched {
			continue
		}
		stamp := patch.Stamp(read.object)
		if base != 0 && base != stamp {
			stamp = digest.Join(base, stamp)
		}
		bases[key] = stamp
	}
	return bases
}

// unpatched returns an object, which may be nil, without the policy's patches and without the record of anyone's. So no
// result feeds on itself, and no policy hands the record on to another object.
func (r reader) unpatched(ctx context.Context, resource schema.GroupResource, object *unstructured.Unstructured) (patch.Unpatched, error) {
	if object == nil || !patch.HasRecord(object) {
		return patch.Unpatched{Object: object}, nil
	}
	key := downstream.Key{Resource: resource, Name: downstream.NameOf(object)}
	seen, err := patch.Without(key, object, r.Owner(), r.Revision.Spec.Replaces, func() ([]byte, error) { return r.RandomKey(ctx) })
	if seen.Tainted {
		if r.shown.tainted == nil {
			r.shown.tainted = map[*unstructured.Unstructured]bool{}
		}
		r.shown.tainted[seen.Object] = true
	}
	return seen, err
}

// unpatchedTrigger also returns the time at which to evaluate. If nothing but patches has changed the trigger since the
// policy patched it, all is as it was then.
func (r reader) unpatchedTrigger(ctx context.Context, trigger Trigger) (*unstructured.Unstructured, time.Time, error) {
	resource := trigger.Resource.GroupResource()
	if trigger.Object != nil && !trigger.Deleted && (!r.HubTriggers() || r.onHub()) {
		r.shown.noteStored(resource, trigger.Object)
	}
	seen, err := r.unpatched(ctx, resource, trigger.Object)
	for _, moment := range seen.Moments {
		if moment.State == patch.StateOf(trigger.Object) {
			seen.Object.SetResourceVersion(moment.ResourceVersion)
			seen.Object.SetGeneration(moment.Generation)
			return seen.Object, moment.Time, err
		}
	}
	return seen.Object, time.Now().UTC(), err
}
