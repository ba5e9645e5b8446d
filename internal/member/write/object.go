// Package write makes the requests that the reconciliation of one object calls for. It is given what it needs and returns
// what came of it, and holds no lock.
//
//	object.go     creating, updating and repairing a whole object
//	guards.go     what such a write must not overwrite
//	obstacles.go  what a refused write waits for
//	patches.go    merging and withdrawing the patches of an object
//	remove.go     inspecting a stray, and deleting, releasing or handing it over
//	contest.go    slowing repairs that someone keeps undoing; rivalry.go, if that is another hub
//	tell.go       Events and the audit log
package write

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/plan"
	"github.com/fleetgen/fleetgen/internal/member/tenant"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Worker writes for one policy.
type Worker struct {
	Plan    *plan.Plan
	Outputs *outputs.Set
	Report  health.Reporter
	Tenants *tenant.Outbox
}

// Memory is what earlier writes of an object have taught.
type Memory struct {
	Writer  downstream.Memory
	Contest *Contest
	Rivalry *Rivalry
	// Secrecy is what the object's marks have said, in case someone removes them.
	Secrecy downstream.Secrecy
}

// Confirmed reports whether the object was as wanted when it was last written or looked at.
func (m Memory) Confirmed() bool { return m.Writer.Live != 0 }

// lingering returns a problem for as long as a recent fight over the object is to be shown.
func (m Memory) lingering(key downstream.Key) *health.Problem {
	return cmp.Or(m.Rivalry.Lingering(key, time.Now()), m.Contest.Lingering(key, time.Now()))
}

// Order asks for one of an evaluation's objects to be made as wanted.
type Order struct {
	Evaluation *access.Evaluation
	Desired    engine.Desired
	// Cause is what has changed the trigger's wishes, for the audit log.
	Cause  decide.Cause
	Memory Memory
	// Shared is true if other triggers want it too.
	Shared bool
	// Source reads whatever is in the way, so that a change of that has the trigger evaluated again.
	Source access.Source
}

func (o Order) key() downstream.Key { return downstream.KeyOf(o.Desired) }

func (o Order) kind() outputs.Kind {
	return outputs.KindOf(o.Desired.Resource.GroupVersionResource, o.key())
}

// Effect says what a write has done to its object.
type Effect uint8

const (
	// Unchanged objects were as wanted already, or could not be written.
	Unchanged Effect = iota
	Created
	Updated
	// NeedsReplacing objects must be deleted before they can be as wanted.
	NeedsReplacing
	// NeedsEmptying objects would be overwritten with what an emptied hub list gives.
	NeedsEmptying
)

// Result is the answer to an Order.
type Result struct {
	Effect Effect
	Memory Memory
	// Version is that of the object that the API server answered with, if it did.
	Version string
	Problem *health.Problem
	// Refusal is what the Problem means.
	Refusal decide.Refusal
}

// target is one Order on its way.
type target struct {
	Order
	wanted    *downstream.Wanted
	watcher   *index.Watcher
	sensitive bool
}

// failed forgets how the object was, so that whatever happens to it next is worth a look.
func (t target) failed(err error) Result {
	memory := t.Memory
	memory.Writer.Live = 0
	return Result{Memory: memory, Problem: health.Explain(err, t.sensitive)}
}

// Object carries out an order for a whole object. A panic fails only that.
func (w Worker) Object(ctx context.Context, order Order) (result Result) {
	t := target{Order: order, sensitive: order.Evaluation.Sensitive}
	if problem := w.Report.Survive(func() { result = w.write(ctx, t) }); problem != nil {
		return t.failed(problem)
	}
	return result
}

// Yield is Object for one that another policy owns. It makes no request.
func (w Worker) Yield(order Order, owner *decide.Policy) Result {
	holder := downstream.OwnedBy(words.PolicyName(owner.Reference), w.Plan.View.Trust.HubName)
	result := target{Order: order}.failed(&downstream.ConflictError{Key: order.key(), Holder: holder})
	result.Refusal, result.Memory.Writer.UID = decide.NameTaken, ""
	if owner.Replaces(&w.Plan.Policy) {
		result.Refusal, result.Problem = decide.Superseded, Superseded(order.key(), owner)
	}
	return result
}

// Superseded returns the problem of an object, or of its patches, that a successor has taken over.
func Superseded(key downstream.Key, successor *decide.Policy) *health.Problem {
	return health.New(v1.ReasonConflict, health.OnEvent, key.String()+" is left to policy "+words.PolicyName(successor.Reference)+", which replaces this one")
}

func (w Worker) write(ctx context.Context, t target) Result {
	order, e := t.Order, t.Evaluation
	var err error
	t.watcher, err = w.Outputs.Open(ctx, order.kind())
	if err != nil {
		return t.failed(err)
	}
	entry, marks := t.watcher.Entry(downstream.NameOf(order.Desired.Object)), e.Marks
	if marks.OneShot && entry != nil {
		entry, err = w.confirm(ctx, order, entry)
	}
	if err != nil {
		return t.failed(err)
	}
	owned := index.Owned(entry, w.Plan.Owner)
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
	if !asWanted {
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

// recall answers from the index alone, if that shows the object to be as wanted.
func (w Worker) recall(t target, entry *index.Entry) (result Result, asWanted bool) {
	if entry == nil || entry.Summary.Content == 0 {
		return Result{}, false
	}
	result.Memory = t.Memory
	result.Memory.Writer, asWanted = w.Plan.Writer.Recall(t.wanted, entry.Summary.Content, t.Memory.Writer)
	result.Problem = t.Memory.lingering(t.wanted.Key())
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
	empties, err := Empties(ctx, w.Plan, t.wanted, live)
	switch {
	case err != nil:
		return w.refused(ctx, t, err)
	case empties:
		return Result{Effect: NeedsEmptying, Memory: t.failed(nil).Memory}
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
		result.Effect = Updated
		if outcome.Before == nil {
			result.Effect = Created
		}
		w.Report.Log.V(1).Info("Wrote downstream", "object", key.String(), "repair", repair)
		w.warnOfUnknownField(t, unknownField)
		stored := t.change(outcome.Before, outcome.After)
		stored.repair = repair && !outcome.Completed
		w.record(stored)
		if stored.repair {
			result.Memory.Contest = w.repaired(t.Memory.Contest, stored)
		}
	}
	result.Problem = result.Memory.lingering(key)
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
	if followsChange && w.Report.Audit == nil && index.Owned(entry, w.Plan.Owner) && entry.Summary.Plain && !mayEmpty(w.Plan, t.wanted) {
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
