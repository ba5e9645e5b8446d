package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// longestLineage bounds the list of policies that have led to a trigger. It is read from marks, which the trigger's owner can edit.
const longestLineage = 16

// Evaluation is an engine's result, and the marks that its objects are to carry.
type Evaluation struct {
	engine.Result
	Marks downstream.Marks
	// PassedOver is true if the trigger is Skipped only because the hub generated it.
	PassedOver bool
	// Seed is where its random values come from. It is nil if that is the policy's own name and the trigger's UID.
	Seed *Seed

	// created is when the trigger was created.
	created int64
	// targets are the objects that it has both read and patched.
	targets map[downstream.Key]target
}

// evaluator runs a policy for one trigger. A variant of the same evaluation is made by changing a copy of it.
type evaluator struct {
	view       *View
	source     Source
	trigger    Trigger
	exceptions []*engine.Exception
	// seed is where random values come from. It is zero for the usual Seed.
	seed Seed
	// matchOnly is true if nothing will be written for the trigger, so that only whether it matches is of interest.
	matchOnly bool
}

func newEvaluator(view *View, trigger Trigger, source Source) evaluator {
	return evaluator{view: view, source: source, trigger: trigger, exceptions: view.Exceptions}
}

// Evaluate runs the policy for a trigger, reading through source.
func (v *View) Evaluate(ctx context.Context, trigger Trigger, source Source) (Evaluation, error) {
	return newEvaluator(v, trigger, source).evaluate(ctx)
}

func (r evaluator) evaluate(ctx context.Context) (Evaluation, error) {
	v, trigger := r.view, r.trigger
	oneShot := trigger.Deleted || !v.Synchronized()
	e := Evaluation{Marks: downstream.Marks{
		Owner: v.Owner(), Member: v.Cluster.Name, Trigger: downstream.Reference{UID: v.Member.ID()},
		Released: oneShot, OneShot: oneShot, Installation: v.Trust.Installation,
	}}
	if e.Skipped = v.Triggers().ruledOut(trigger); e.Skipped != "" {
		return e, nil
	}
	var passOver bool
	if object := trigger.Object; object != nil {
		e.Marks.Trigger = downstream.Refer(trigger.Resource.GroupVersionResource, downstream.NameOf(object), object.GetUID())
		e.created = object.GetCreationTimestamp().Unix()
		if marks := downstream.MarksOf(object); marks != nil && marks.Hub == v.Trust.HubName {
			e.Marks.Lineage = append(marks.Lineage[max(0, len(marks.Lineage)-longestLineage):], marks.Policy)
			// What was made for a hub trigger was asked for by someone, as if by hand. Its lineage still stops a loop.
			passOver = !marks.Trigger.Hub && ptr.Deref(v.Revision.Spec.EffectiveEvaluation().SkipBackgroundRequests, true)
		}
	}
	if v.HubTriggers() {
		e.Marks.Trigger.Hub, e.Marks.Trigger.Created = true, e.created
	}
	r.matchOnly = r.matchOnly || passOver
	err := r.run(ctx, &e)
	switch {
	case passOver && errors.Is(err, watch.ErrListing):
	case passOver: // It was run only to see whether the trigger would match, so a failure does not matter.
		e.PassedOver = err == nil && e.Skipped == "" && e.ExemptBy == ""
		e.Result, err = engine.Result{Skipped: cmp.Or(e.Skipped, "the hub generated it, and skipBackgroundRequests is not false")}, nil
	case err == nil && len(e.Objects) > 0 && slices.Contains(e.Marks.Lineage, v.Policy.String()):
		e.Objects, err = nil, errCycle(e.Marks.Lineage, v.Policy.String())
	}
	if e.Random && r.seed != (Seed{}) && r.seed != usualSeed(&e.Marks) {
		e.Seed = new(r.seed)
	}
	e.Marks.EmptyLists = downstream.EmptyListsOf(e.Empty)
	return e, err
}

// run calls the engine, and puts its result in an Evaluation that already has its marks.
func (r evaluator) run(ctx context.Context, e *Evaluation) error {
	v, reader := r.view, &reader{view: r.view, source: r.source}
	if err := requireOptIn(ctx, v); err != nil {
		return err
	}
	object, now, err := reader.showTrigger(ctx, r.trigger)
	if err != nil {
		return err
	}
	in := engine.Input{
		Trigger: object, Resource: r.trigger.Resource, Deleted: r.trigger.Deleted, MatchOnly: r.matchOnly, Now: now,
		Cluster: v.Cluster, SourceNamespaces: v.Trust.SourceNamespaces, Reader: reader, Exceptions: r.exceptions,
		Requester: func(ctx context.Context) (engine.User, error) { return v.Requesters().of(ctx, r.trigger) },
		Seed: func(ctx context.Context) ([]byte, error) {
			seeds, err := seedsOf(ctx, v)
			seed := seeds.use(cmp.Or(r.seed, usualSeed(&e.Marks)), &e.Marks)
			if v.Trust.Redacted {
				seed = []byte("a stand-in for the seed of " + e.Marks.Trigger.UID)
			}
			return seed, err
		},
	}
	e.Result, err = v.MemoryLimiter.evaluate(ctx, v.Policy, v.Revision.Policy, in)
	if earlier := reader.shown.earlierMoment(r.trigger, e.Objects); err == nil && earlier != nil && !earlier.Time.Equal(in.Now) {
		in.Now = earlier.Time
		e.Result, err = v.MemoryLimiter.evaluate(ctx, v.Policy, v.Revision.Policy, in)
	}
	if v.Trust.Redacted && dependsOnSecrets(&e.Result) {
		e.Result, err = engine.Result{Reads: e.Reads, Sensitive: true}, ErrRedacted
	}
	if err == nil && v.onHub() {
		e.Objects, err = confineToHub(v.Trust, e.Objects)
	}
	e.targets = reader.shown.targets(r.trigger, in, e.Objects, e.Marks.OneShot)
	return err
}

// ErrRedacted fails an evaluation whose result would be made from stand-ins, and so be wrong.
var ErrRedacted = errors.New("it is computed from a Secret's values or from random(), which this preview may not see")

// dependsOnSecrets reports whether it may depend on secret values which objects a policy wants, or what they hold. Random
// values in a body do not count, since they are never shown or compared.
func dependsOnSecrets(result *engine.Result) bool {
	return result.SawSecrets || result.Random && slices.ContainsFunc(result.Objects, func(d engine.Desired) bool {
		return !d.Taint.Spares(d.Object.GetName()) || d.Resource.Namespaced && !d.Taint.Spares(d.Object.GetNamespace())
	})
}

func errCycle(lineage []string, repeated string) error {
	var names []string
	for _, policy := range lineage[slices.Index(lineage, repeated):] {
		names = append(names, downstream.Owner{Policy: policy}.PolicyName())
	}
	return fmt.Errorf("policies feed each other (%s, and %s again), so nothing is generated for this trigger; "+
		"narrow one, so that it does not match what the others generate", strings.Join(names, ", "), names[0])
}

// confineToHub applies what the engine cannot know: that the member is the hub's own cluster. A source there is not
// cloned onto itself, and nothing that is protected is written.
func confineToHub(trust *Trust, objects []engine.Desired) ([]engine.Desired, error) {
	objects = slices.DeleteFunc(objects, func(desired engine.Desired) bool {
		source := desired.Source
		return source != nil && source.Read.Hub && downstream.KeyOf(desired) == decide.KeyOfRead(source.Read)
	})
	for _, desired := range objects {
		if key := downstream.KeyOf(desired); trust.hides(key.Resource, desired.Object) {
			return nil, errProtected(key)
		}
	}
	return objects, nil
}
