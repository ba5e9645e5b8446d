package serve

import (
	"context"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/member/health"
)

// patch is sync for a partial object. Its Memory has the patch's ID as Wanted, and the object's patch.Stamp as Live.
func (w Worker) patch(ctx context.Context, e *access.Evaluation, t target) Result {
	key, resource := t.key(), t.kind().Resource
	entry := w.Outputs.Entry(resource, key)
	if entry != nil && entry.Summary.Content == t.Memory.Writer.Live {
		return Result{Memory: t.Memory, Problem: t.Memory.Lingering(key, time.Now())}
	}
	writer, err := w.Plan.View.PatchWriter(ctx, resource)
	if err == nil {
		err = w.Outputs.Record(ctx, t.kind())
	}
	if err != nil {
		return t.failed(err)
	}
	live, err := t.watcher.Get(ctx, key.Name)
	if err != nil {
		return t.failed(err)
	}
	wanted := w.Plan.View.PatchOf(ctx, e, t.Desired)
	wanted.HoldBlanks = decide.BrakesInMember(w.Plan.Spec())
	repair := t.Memory.Writer.Wanted != 0 && live != nil && writer.Undone(wanted, live)
	if repair {
		t.Memory.Contest = t.Memory.Contest.Undone(live, time.Now())
		if problem := t.Memory.Contest.Pause(key, time.Now()); problem != nil {
			return t.failed(problem)
		}
	}
	if !w.Plan.InForce() {
		return t.failed(health.ErrSuperseded)
	}
	outcome, err := writer.Apply(ctx, wanted, live)
	switch {
	case err != nil:
		return t.failed(err)
	case outcome.After == nil:
		return w.awaitTarget(ctx, e, t)
	}
	stored := change{outcome.Before, outcome.After, repair && len(outcome.Dropped) == 0}
	if outcome.Written() {
		t.watcher.Observe(outcome.After)
		w.record(t, stored)
	}
	if outcome.Written() && stored.repair {
		t.Memory.Contest = w.repaired(t, stored)
	}
	return t.patched(outcome, e.Marks.OneShot)
}

func (t target) patched(outcome patch.Outcome, oneShot bool) Result {
	result := t.failed(outcome.Conflict)
	result.Version = outcome.After.GetResourceVersion()
	if outcome.Written() {
		result.Outcome = Updated
	}
	switch {
	case outcome.Conflict != nil && oneShot: // only a claim is told when the object changes
		result.Problem = health.New(v1.ReasonConflict, health.WithBackoff, result.Problem.Message)
	case len(outcome.Dropped) > 0:
		incomplete := downstream.IncompleteError{Key: t.key().Whole()}
		for _, path := range outcome.Dropped {
			incomplete.Fields = append(incomplete.Fields, path.String())
		}
		result.Problem = health.New(v1.ReasonIncomplete, health.WithBackoff, incomplete.Explain(t.sensitive))
	case outcome.Conflict == nil && !outcome.HeldBack:
		result.Memory.Writer = downstream.Memory{Wanted: t.Desired.Patch, Live: patch.Stamp(outcome.After)}
		result.Problem = result.Memory.Lingering(t.key(), time.Now())
	}
	return result
}

// awaitTarget reports an object that is yet to appear, unless its namespace is going.
func (w Worker) awaitTarget(ctx context.Context, e *access.Evaluation, t target) Result {
	key := t.key().Whole()
	t.Memory.Writer = downstream.Memory{} // patching a new object is no repair
	if key.Name.Namespace != "" {
		namespace, err := w.Source.Namespace(ctx, key.Name.Namespace)
		terminating := namespace != nil && namespace.GetDeletionTimestamp() != nil
		if err != nil || terminating {
			return t.failed(err)
		}
	}
	retry := health.OnEvent
	if e.Marks.OneShot { // only a claim is told when it has come
		retry = health.WithBackoff
	}
	return t.failed(health.WaitingToPatch(retry, key))
}
