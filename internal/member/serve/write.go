package serve

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"
	"unique"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/claims"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Order asks for one object to be made as wanted.
type Order struct {
	Desired engine.Desired
	Memory  claims.Memory
	// Shared is true if other triggers want it too.
	Shared bool
	// Early is true if an older trigger may turn out to want the object: one has yet to be evaluated, or the index could
	// not tell whose the object is.
	Early bool
}

func (o Order) key() downstream.Key { return downstream.KeyOf(o.Desired) }

func (o Order) kind() outputs.Kind {
	return outputs.KindOf(o.Desired.Resource.GroupVersionResource, o.key())
}

// Outcome says what came of an Order.
type Outcome uint8

const (
	// Unchanged objects were as wanted already, or could not be written.
	Unchanged Outcome = iota
	Created
	Updated
	// Deferred objects are shared, and their Order was Early.
	Deferred
	// ToReplace objects must be deleted before they can be as wanted.
	ToReplace
	// ToBlank objects would be overwritten with what an emptied hub list gives.
	ToBlank
)

// Result is the answer to an Order.
type Result struct {
	Outcome Outcome
	Memory  claims.Memory
	// Version is that of the object that the API server answered with, if it did.
	Version string
	Problem *health.Problem
	// Refusal is what the Problem means.
	Refusal decide.Refusal
}

// Write carries out the orders for one evaluation. One object's failure, or panic, does not hold up the others.
func (w Worker) Write(ctx context.Context, e *access.Evaluation, orders []Order) []Result {
	results := make([]Result, len(orders))
	var changes []string
	for i, order := range orders {
		if problem := w.Report.Survive(func() { results[i] = w.write(ctx, e, order) }); problem != nil {
			results[i] = target{Order: order}.failed(problem)
		}
		if results[i].Problem != nil && e.LacksKind != nil { // the trigger has one problem, which must also see to the skipped kind
			results[i].Problem = health.Worst(results[i].Problem, health.Explain(e.LacksKind, e.Sensitive))
		}
		switch results[i].Outcome {
		case Created:
			metrics.Creates.Inc()
			changes = append(changes, "created "+order.key().String())
		case Updated:
			metrics.Updates.Inc()
			changes = append(changes, "updated "+order.key().String())
		}
	}
	if len(changes) > 0 {
		w.announce(e, changes)
	}
	return results
}

// Written reports whether any result stored a change.
func Written(results []Result) bool {
	return slices.ContainsFunc(results, func(r Result) bool { return r.Outcome == Created || r.Outcome == Updated })
}

// Worst returns the problem that a trigger is to have after its writes.
func Worst(results []Result) (worst *health.Problem) {
	for _, result := range results {
		worst = health.Worst(worst, result.Problem)
	}
	return worst
}

// Failures returns the orders that met a problem, or nil.
func Failures(orders []Order, results []Result) (failures decide.Failures) {
	for i, result := range results {
		if result.Problem == nil {
			continue
		}
		if failures == nil {
			failures = decide.Failures{}
		}
		failures.Add(downstream.KeyOf(orders[i].Desired), result.Refusal)
	}
	return failures
}

// target is one Order on its way.
type target struct {
	Order
	wanted    *downstream.Wanted
	watcher   *index.Watcher
	trigger   downstream.Key
	sensitive bool
}

// failed forgets how the object was, so that whatever happens to it next is worth a look.
func (t target) failed(err error) Result {
	memory := t.Memory
	memory.Writer.Live = 0
	return Result{Memory: memory, Problem: health.Explain(err, t.sensitive)}
}

func (w Worker) write(ctx context.Context, e *access.Evaluation, order Order) Result {
	t := target{Order: order, trigger: e.Marks.Trigger.Key(), sensitive: e.Sensitive}
	if !w.Plan.InForce() {
		return Result{Memory: order.Memory, Problem: health.Explain(health.ErrSuperseded, false)}
	}
	if e.ExemptionOf(order.Desired) != "" { // it stays claimed, and so is not pruned either
		return t.failed(nil)
	}
	var err error
	t.watcher, err = w.Outputs.Open(ctx, order.kind())
	if err != nil {
		return t.failed(err)
	}
	if order.Desired.Patch != 0 {
		return w.patch(ctx, e, t)
	}
	entry, marks := t.watcher.Entry(downstream.NameOf(order.Desired.Object)), e.Marks
	if marks.OneShot && entry != nil {
		entry, err = w.confirm(ctx, order, entry)
	}
	if err != nil {
		return t.failed(err)
	}
	owned := index.Owned(entry, unique.Make(marks.Owner))
	if owned {
		t.Memory.Writer.UID = entry.UID
	}
	wasShared := !marks.OneShot && owned && entry.Summary.Shared
	marks.Shared = wasShared || order.Shared
	marks.Secrecy = t.Memory.Secrecy
	if entry != nil {
		marks.Secrecy = max(marks.Secrecy, w.Plan.Writer.Inherited(entry.Summary.Secrecy, marks.OneShot))
	}
	t.wanted = downstream.Mark(order.Desired, marks)
	t.Memory.Secrecy = t.wanted.Marks.Secrecy

	result, asWanted := w.recall(t, entry)
	switch {
	case asWanted:
	case order.Early && (wasShared || madeForAnother(entry, &marks)):
		return Result{Outcome: Deferred, Memory: t.Memory}
	default:
		result = w.sync(ctx, t, entry)
	}
	if result.Problem == nil {
		result.Problem = w.awaitFinalizers(ctx, t)
	}
	return result
}

// confirm returns nil if an entry's object has gone, or been replaced. A one-shot trigger is not served again when the
// event of that comes.
func (w Worker) confirm(ctx context.Context, order Order, entry *index.Entry) (*index.Entry, error) {
	live, err := request.Get(ctx, w.Plan.View.Client(), order.Desired.Resource.GroupVersionResource, order.key().Name)
	if live == nil || live.GetUID() != entry.UID {
		return nil, err
	}
	return entry, nil
}

func madeForAnother(entry *index.Entry, marks *downstream.Marks) bool {
	return index.Owned(entry, unique.Make(marks.Owner)) && entry.Summary.Trigger != index.DigestOf(marks.Trigger.Key())
}

// recall answers from the index alone, if that shows the object to be as wanted.
func (w Worker) recall(t target, entry *index.Entry) (result Result, asWanted bool) {
	if entry == nil || entry.Summary.Content == 0 {
		return Result{}, false
	}
	result.Memory = t.Memory
	result.Memory.Writer, asWanted = w.Plan.Writer.Recall(t.wanted, entry.Summary.Content, t.Memory.Writer)
	result.Problem = t.Memory.Lingering(t.wanted.Key(), time.Now())
	return result, asWanted
}

func (w Worker) sync(ctx context.Context, t target, entry *index.Entry) Result {
	key, repair := t.wanted.Key(), t.Memory.Writer.Wanted == t.wanted.Content
	rival := t.rivalOf(entry)
	if rival != "" && t.Memory.Rivalry != nil {
		return t.failed(t.Memory.Rivalry.Yield(key))
	}
	if err := w.Outputs.Record(ctx, t.kind()); err != nil {
		return t.failed(err)
	}
	live, err := w.current(ctx, t, entry)
	if err != nil {
		return t.failed(err)
	}
	blanks, err := w.blanks(ctx, t, live)
	switch {
	case err != nil:
		return w.refused(ctx, t, err)
	case blanks:
		return Result{Outcome: ToBlank, Memory: t.failed(nil).Memory}
	case repair:
		t.Memory.Contest = t.Memory.Contest.Undone(live, time.Now())
		if problem := t.Memory.Contest.Pause(key, time.Now()); problem != nil {
			return Result{Memory: t.Memory, Problem: problem}
		}
	}
	if !w.Plan.InForce() {
		return t.failed(health.ErrSuperseded)
	}
	var unknownField string
	ctx = request.OnUnknownField(ctx, func(warning string) { unknownField = cmp.Or(unknownField, warning) })
	outcome, err := w.Plan.Writer.Sync(ctx, t.wanted, live, t.Memory.Writer)
	if err != nil {
		return w.refused(ctx, t, err)
	}
	result := Result{Memory: t.Memory, Version: outcome.After.GetResourceVersion()}
	result.Memory.Writer = outcome.Memory
	if outcome.Written() {
		result.Memory.Rivalry = t.rivalryAfter(rival)
		t.watcher.Observe(outcome.After)
		result.Outcome = Updated
		if outcome.Before == nil {
			result.Outcome = Created
		}
		w.Report.Log.V(1).Info("Wrote downstream", "object", key.String(), "repair", repair)
		w.warnOfUnknownField(t, unknownField)
		stored := change{outcome.Before, outcome.After, repair && !outcome.Completed}
		w.record(t, stored)
		if stored.repair {
			result.Memory.Contest = w.repaired(t, stored)
		}
	}
	result.Problem = result.Memory.Lingering(key, time.Now())
	if outcome.Incomplete != nil {
		result.Problem = health.Explain(outcome.Incomplete, t.sensitive)
	}
	return result
}

// current returns the object in the wanted one's place, or nil. A plain one that only follows a change need not be read,
// unless the audit log is to say what has changed.
func (w Worker) current(ctx context.Context, t target, entry *index.Entry) (*unstructured.Unstructured, error) {
	if entry == nil && t.wanted.Marks.OneShot { // the watcher may still have what confirm has found gone
		return nil, nil
	}
	followsChange := t.Memory.Writer.Wanted != 0 && t.Memory.Writer.Wanted != t.wanted.Content
	if followsChange && w.Report.Audit == nil && index.Owned(entry, unique.Make(t.wanted.Marks.Owner)) && entry.Summary.Plain && !w.mayBlank(t) {
		if standIn := w.Plan.Writer.StandIn(t.wanted, entry.UID, entry.ResourceVersion, t.Memory.Writer); standIn != nil {
			return standIn, nil
		}
	}
	return t.watcher.Get(ctx, t.wanted.Key().Name)
}

// warnOfUnknownField is for a clone. Any other object is refused for such a field.
func (w Worker) warnOfUnknownField(t target, warning string) {
	if warning == "" {
		return
	}
	if t.sensitive {
		warning = "unknown field (withheld: its name may hold a Secret's value)"
	}
	message := health.Clip(t.wanted.Key().String() + ": the API server dropped the " + warning)
	w.Report.Event(corev1.EventTypeWarning, v1.ReasonUnknownField, t.wanted.Marks.Trigger.Key(), message)
}

// announce records what was generated, with the audit annotations.
func (w Worker) announce(e *access.Evaluation, changes []string) {
	message := words.Few(changes)
	for _, key := range slices.Sorted(maps.Keys(e.Audit)) {
		message += fmt.Sprintf("; %s=%s", key, e.Audit[key])
	}
	w.Report.Event(corev1.EventTypeNormal, v1.ReasonGenerated, e.Marks.Trigger.Key(), message)
}
