package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// longestLineage bounds marks, which a trigger's owner can edit.
const longestLineage = 16

// Evaluation is an engine's result, and the marks that its objects are to carry.
type Evaluation struct {
	engine.Result
	Marks downstream.Marks
	// PassedOver is true if the trigger is Skipped only because the hub generated it.
	PassedOver bool
	// Seed is where its random values come from. It is nil if that is the usual place.
	Seed *Seed

	// created is when the trigger was.
	created int64
	// targets are the objects that it has both read and patched.
	targets map[downstream.Key]target
}

// Evaluate runs the policy for a trigger, reading through source.
func (v *View) Evaluate(ctx context.Context, trigger Trigger, source Source) (Evaluation, error) {
	oneShot := trigger.Deleted || !v.Synchronized()
	e := Evaluation{Marks: downstream.Marks{
		Owner: v.Owner(), Member: v.Cluster.Name, Trigger: downstream.Reference{UID: v.memberID()},
		Released: oneShot, OneShot: oneShot, Installation: v.Trust.Installation,
	}}
	if (trigger.Object == nil) != v.Revision.Spec.OncePerCluster {
		e.Skipped = "oncePerCluster decides whether the cluster or its objects are the triggers"
		return e, nil
	}
	if object := trigger.Object; object != nil {
		e.Skipped = v.skipped(trigger.Resource.GroupResource(), object)
		if e.Skipped != "" && e.Skipped != skippedAsGenerated {
			return e, nil
		}
		e.Marks.Trigger = downstream.Refer(trigger.Resource.GroupVersionResource, downstream.NameOf(object), object.GetUID())
		e.Marks.Lineage, e.created = v.lineageOf(object), object.GetCreationTimestamp().Unix()
	}
	if v.HubTriggers() {
		e.Marks.Trigger.Hub, e.Marks.Trigger.Created = true, e.created
	}
	r := reader{View: v, source: source, shown: &shown{}}
	in, err := r.input(ctx, trigger, &e.Marks)
	if e.Skipped != "" {
		return v.passOver(ctx, e, in, err)
	}
	if err != nil {
		return e, err
	}
	e.Result, err = v.MemoryLimiter.evaluate(ctx, v.Policy, v.Revision.Policy, in)
	if earlier := r.shown.earlierMoment(trigger, e.Objects); err == nil && earlier != nil && !earlier.Time.Equal(in.Now) {
		in.Now = earlier.Time
		e.Result, err = v.MemoryLimiter.evaluate(ctx, v.Policy, v.Revision.Policy, in)
	}
	if err == nil && v.onHub() {
		e.Objects, err = v.confineToHub(e.Objects)
	}
	if err == nil && len(e.Objects) > 0 && slices.Contains(e.Marks.Lineage, v.Policy.String()) {
		e.Objects, err = nil, v.errCycle(e.Marks.Lineage)
	}
	e.targets = r.shown.targets(trigger, in, e.Objects, oneShot)
	if e.Random && trigger.seed != (Seed{}) && trigger.seed != v.usualSeed(e.Marks.Trigger.UID) {
		e.Seed = new(trigger.seed)
	}
	e.Marks.EmptyLists = downstream.EmptyListsOf(e.Empty)
	return e, err
}

// passOver finds out whether a trigger that the hub generated would match. If that fails, nothing was to be done anyway.
func (v *View) passOver(ctx context.Context, e Evaluation, in engine.Input, err error) (Evaluation, error) {
	var result engine.Result
	if err == nil {
		in.MatchOnly = true
		result, err = v.MemoryLimiter.evaluate(ctx, v.Policy, v.Revision.Policy, in)
	}
	if errors.Is(err, watch.ErrListing) {
		return e, err
	}
	e.Skipped, e.PassedOver = cmp.Or(result.Skipped, e.Skipped), err == nil && result.Skipped == "" && result.ExemptBy == ""
	return e, nil
}

// input shows the engine a trigger. marks are told of any seed.
func (r reader) input(ctx context.Context, trigger Trigger, marks *downstream.Marks) (engine.Input, error) {
	if err := r.requireConsent(ctx); err != nil {
		return engine.Input{}, err
	}
	object, now, err := r.showTrigger(ctx, trigger)
	return engine.Input{
		Trigger: object, Resource: trigger.Resource, Deleted: trigger.Deleted, MatchOnly: trigger.matchOnly, Now: now,
		Cluster: r.Cluster, Reader: r, Exceptions: r.Exceptions,
		Requester: func(ctx context.Context) (engine.User, error) { return r.requester(ctx, trigger) },
		Seed: func(ctx context.Context) ([]byte, error) {
			key, err := r.RandomKey(ctx)
			return r.useSeed(key, cmp.Or(trigger.seed, r.usualSeed(marks.Trigger.UID)), marks), err
		},
	}, err
}

// lineageOf returns the policies that have led to a trigger, the earliest first.
func (v *View) lineageOf(trigger *unstructured.Unstructured) []string {
	marks := downstream.MarksOf(trigger)
	if marks == nil || marks.Hub != v.Trust.HubName {
		return nil
	}
	return append(marks.Lineage[max(0, len(marks.Lineage)-longestLineage):], marks.Policy)
}

func (v *View) errCycle(lineage []string) error {
	var names []string
	for _, policy := range lineage[slices.Index(lineage, v.Policy.String()):] {
		names = append(names, downstream.Owner{Policy: policy}.PolicyName())
	}
	return fmt.Errorf("policies feed each other (%s, and %s again), so nothing is generated for this trigger; "+
		"narrow one, so that it does not match what the others generate", strings.Join(names, ", "), names[0])
}

// confineToHub applies what the engine cannot know: that the member is the hub's own cluster. A source there is not
// cloned onto itself, and nothing that is protected is written.
func (v *View) confineToHub(objects []engine.Desired) ([]engine.Desired, error) {
	objects = slices.DeleteFunc(objects, func(desired engine.Desired) bool {
		source := desired.Source
		return source != nil && source.Read.Hub && downstream.KeyOf(desired) == decide.KeyOfRead(source.Read)
	})
	for _, desired := range objects {
		if key := downstream.KeyOf(desired); v.Trust.hides(key.Resource, desired.Object) {
			return nil, errProtected(key)
		}
	}
	return objects, nil
}
