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

// shown remembers what was taken out of the objects that one evaluation was given.
type shown struct {
	// stored are the member's objects as they were read, with their patches.
	stored []storedObject
	// tainted are the objects that were handed out without a record which says that they hold secret values.
	tainted map[*unstructured.Unstructured]bool
}

type storedObject struct {
	key    downstream.Key
	object *unstructured.Unstructured
	// timed is as in patch.Unpatched.
	timed []*patch.Entry
}

// show returns an object, which may be nil, without the policy's patches and without the record of anyone's. So no result
// feeds on itself, and no policy hands the record on to another object. stored is true if the member has it as it is given.
func (r *reader) show(ctx context.Context, resource schema.GroupResource, object *unstructured.Unstructured, stored bool) (seen patch.Unpatched, err error) {
	if object == nil {
		return seen, nil
	}
	seen.Object = object
	key := downstream.Key{Resource: resource, Name: downstream.NameOf(object)}
	if patch.HasRecord(object) {
		seen, err = patch.Without(key, object, r.view.Owner(), r.view.Revision.Spec.Replaces, func() ([]byte, error) { return r.view.RandomKey(ctx) })
	}
	if stored {
		r.shown.stored = append(r.shown.stored, storedObject{key, object, seen.Timed})
	}
	if seen.Tainted {
		if r.shown.tainted == nil {
			r.shown.tainted = map[*unstructured.Unstructured]bool{}
		}
		r.shown.tainted[seen.Object] = true
	}
	return seen, err
}

// showTrigger also returns the time at which to evaluate. If nothing but patches has changed the trigger since the policy
// patched it, the time, resourceVersion and generation are those of then.
func (r *reader) showTrigger(ctx context.Context, trigger Trigger) (*unstructured.Unstructured, time.Time, error) {
	seen, err := r.show(ctx, trigger.Resource.GroupResource(), trigger.Object, !trigger.Deleted && r.inMember(engine.Read{Hub: r.view.HubTriggers()}))
	for _, entry := range seen.Timed {
		if moment := entry.Moment; entry.Trigger.Key() == trigger.Key() && moment.State == patch.StateOf(trigger.Object) {
			seen.Object.SetResourceVersion(moment.ResourceVersion)
			seen.Object.SetGeneration(moment.Generation)
			return seen.Object, moment.Time, err
		}
	}
	return seen.Object, time.Now().UTC(), err
}

// patched returns each reading of an object that one of an evaluation's patches is for, under the key of that patch.
func (s *shown) patched(objects []engine.Desired) (readings []storedObject) {
	ids := map[downstream.Key]uint64{}
	for _, desired := range objects {
		if desired.Patch != 0 {
			ids[downstream.KeyOf(desired).Whole()] = desired.Patch
		}
	}
	for _, read := range s.stored {
		if read.key.Patch = ids[read.key]; read.key.Patch != 0 {
			readings = append(readings, read)
		}
	}
	return readings
}

// earlierMoment returns the Moment of a patch which the evaluation would replace, although nothing but patches has changed its
// object or the trigger since. Only the time may differ then, and each write would call for another evaluation.
func (s *shown) earlierMoment(trigger Trigger, objects []engine.Desired) *patch.Moment {
	for _, read := range s.patched(objects) {
		for _, entry := range read.timed {
			if entry.ID != read.key.Patch && entry.Trigger.Key() == trigger.Key() && entry.Moment.State == stateOf(trigger, read.key.Whole(), read.object) {
				return entry.Moment
			}
		}
	}
	return nil
}

// stateOf returns the State of the patch.Moment for a trigger and an object that it patches.
func stateOf(trigger Trigger, key downstream.Key, object *unstructured.Unstructured) string {
	if trigger.Object == nil || key == trigger.Key() {
		return patch.StateOf(object)
	}
	return patch.StateOf(trigger.Object) + patch.StateOf(object)
}

// target is what a patch has to know of how its object was read.
type target struct {
	base   uint64
	moment *patch.Moment
}

// targets returns a target for each object that an evaluation has both read and patched.
// An object that was read in two versions gets a base that neither has.
func (s *shown) targets(trigger Trigger, in engine.Input, objects []engine.Desired, oneShot bool) (targets map[downstream.Key]target) {
	for _, read := range s.patched(objects) {
		key, t := read.key.Whole(), target{base: patch.Stamp(read.object)}
		if other, twice := targets[key]; twice && other.base != t.base {
			t.base = digest.Join(other.base, t.base)
		}
		if key == trigger.Key() || !oneShot { // a one-shot policy does not follow its sources
			t.moment = &patch.Moment{State: stateOf(trigger, key, read.object), Time: in.Now}
		}
		if key == trigger.Key() {
			t.moment.ResourceVersion, t.moment.Generation = in.Trigger.GetResourceVersion(), in.Trigger.GetGeneration()
		}
		if targets == nil {
			targets = map[downstream.Key]target{}
		}
		targets[key] = t
	}
	return targets
}
