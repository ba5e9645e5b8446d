// Package write makes the requests that the reconciliation of one object calls for. It is given what it needs and returns
// what came of it, and holds no lock.
//
//	plan.go       what all of that is done under
//	object.go     creating, updating and repairing a whole object
//	guards.go     what such a write must not overwrite
//	obstacles.go  what a refused write waits for
//	patches.go    merging and withdrawing the patches of an object
//	remove.go     inspecting a stray, and deleting, releasing or handing it over
//	modes.go      comparing in place of writing, and taking protection off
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
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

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
	Plan       *Plan
	Evaluation *access.Evaluation
	Desired    engine.Desired
	// Cause is what has changed the trigger's wishes, for the audit log.
	Cause decide.Cause
	// Source reads whatever is in the way, so that a change of that has the trigger evaluated again.
	Source access.Source
	Memory Memory
	// Shared is true if other triggers want it too.
	Shared bool
	// Result is for the caller to set.
	Result Result
}

// Key returns that of the object or the patch.
func (o *Order) Key() downstream.Key { return downstream.KeyOf(o.Desired) }

// Effect says what a write has done to its object.
type Effect string

// The values of Effect. An Unchanged object was as wanted already, or could not be written.
const (
	Unchanged Effect = ""
	Created   Effect = "created"
	Updated   Effect = "updated"
)

// Result is the answer to an Order.
type Result struct {
	Effect Effect
	// Need is Replacement or Emptying if the object cannot be written without a loss.
	Need   decide.Need
	Memory Memory
	// Version is that of the object that the API server answered with, if it did.
	Version string
	Problem *health.Problem
	// Refusal is what the Problem means.
	Refusal decide.Refusal
	// Comparison is the answer of a policy that observes, unless there is a Problem.
	Comparison downstream.Comparison
}

// target is the order for a whole object on its way.
type target struct {
	Order
	wanted  *downstream.Wanted
	watcher *index.Watcher
}

// Failed returns the Result of an error. It forgets how the object was, so that whatever happens to it next is worth a look.
func (o *Order) Failed(err error) Result {
	memory := o.Memory
	memory.Writer.Live = 0
	return Result{Memory: memory, Problem: o.explain(err)}
}

func (o *Order) explain(err error) *health.Problem {
	return health.Explain(err, o.Evaluation.Sensitive)
}

// Yield is Write for an object that another policy owns. It makes no request.
func (o *Order) Yield(owner *decide.Policy) Result {
	p := o.Plan
	result := o.Failed(&downstream.ConflictError{Key: o.Key(), Holder: downstream.OwnedBy(words.PolicyName(owner.Reference), p.View.Trust.HubName)})
	result.Refusal, result.Memory.Writer.UID = decide.NameTaken, ""
	if owner.Replaces(&p.Policy) {
		result.Refusal, result.Problem = decide.Superseded, Superseded(o.Key(), owner)
	}
	return result
}

// Superseded returns the problem of an object, or of its patches, that a successor has taken over.
func Superseded(key downstream.Key, successor *decide.Policy) *health.Problem {
	return health.New(v1.ReasonConflict, health.OnEvent, key.String()+" is left to policy "+words.PolicyName(successor.Reference)+", which replaces this one")
}

// Write carries out the order. That of a patch must be for a trigger which is served once. A policy that observes only compares.
func (o *Order) Write(ctx context.Context) Result {
	if o.Plan.Observes() {
		return o.compare(ctx)
	}
	if o.Desired.Patch != 0 {
		return o.patchOnce(ctx)
	}
	p := o.Plan
	watcher, err := p.Outputs.Open(ctx, outputs.KindOf(o.Desired))
	if err != nil {
		return o.Failed(err)
	}
	t := target{Order: *o, watcher: watcher}
	entry, marks := watcher.Entry(o.Key().Name), o.Evaluation.Marks
	if marks.OneShot && entry != nil { // Its trigger is not served again when the event of a deletion comes.
		live, err := request.Get(ctx, p.View.Client(), o.Desired.Resource.GroupVersionResource, o.Key().Name)
		if err != nil {
			return o.Failed(err)
		}
		if live == nil || live.GetUID() != entry.UID {
			entry = nil
		}
	}
	owned := index.Owned(entry, p.Owner)
	if owned {
		t.Memory.Writer.UID = entry.UID
	}
	wasShared := !marks.OneShot && owned && entry.Summary.Shared
	marks.Shared = wasShared || o.Shared
	marks.Secrecy = t.Memory.Secrecy
	if entry != nil {
		marks.Secrecy = max(marks.Secrecy, p.Writer.Inherited(entry.Summary.Secrecy, marks.OneShot))
	}
	if p.Protects() && !marks.OneShot {
		marks.Protection = p.Writer.Protection(o.Desired.Object)
	}
	t.wanted = downstream.Mark(o.Desired, marks)
	t.Memory.Secrecy = t.wanted.Marks.Secrecy

	result, asWanted := p.recall(t, entry)
	if !asWanted {
		result = p.sync(ctx, t, entry)
	}
	if result.Problem == nil {
		result.Problem = cmp.Or(p.awaitFinalizers(ctx, t), t.unprotectable())
	}
	return result
}

// recall answers from the index alone, if that shows the object to be as wanted.
func (p *Plan) recall(t target, entry *index.Entry) (result Result, asWanted bool) {
	if entry == nil || entry.Summary.Content == 0 {
		return Result{}, false
	}
	result.Memory = t.Memory
	result.Memory.Writer, asWanted = p.Writer.Recall(t.wanted, entry.Summary.Content, t.Memory.Writer)
	result.Problem = t.Memory.lingering(t.wanted.Key())
	return result, asWanted
}

func (p *Plan) sync(ctx context.Context, t target, entry *index.Entry) Result {
	key, repair := t.wanted.Key(), t.Memory.Writer.Wanted == t.wanted.Content
	rival := t.rivalOf(entry)
	if rival != "" && t.Memory.Rivalry != nil {
		return t.Failed(t.Memory.Rivalry.Yield(key))
	}
	if err := p.Outputs.Record(ctx, outputs.KindOf(t.Desired)); err != nil {
		return t.Failed(err)
	}
	live, err := p.current(ctx, t, entry)
	if err != nil {
		return t.Failed(err)
	}
	wouldEmpty, err := empties(ctx, p, t.wanted, live)
	switch {
	case err != nil:
		return p.refused(ctx, t, err)
	case wouldEmpty:
		return Result{Need: decide.Emptying, Memory: t.Failed(nil).Memory}
	case repair:
		t.Memory.Contest = t.Memory.Contest.Undone(live, time.Now())
		if problem := t.Memory.Contest.Pause(key, time.Now()); problem != nil {
			return Result{Memory: t.Memory, Problem: problem}
		}
	}
	if !p.InForce() {
		return t.Failed(health.ErrSuperseded)
	}
	defer t.watcher.Expect(key.Name)()
	var unknownField string
	ctx = request.OnUnknownField(ctx, func(warning string) { unknownField = cmp.Or(unknownField, warning) })
	outcome, err := p.Writer.Sync(ctx, t.wanted, live, t.Memory.Writer)
	if err != nil {
		return p.refused(ctx, t, err)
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
		p.Report.Log.V(1).Info("Wrote downstream", "object", key.String(), "repair", repair)
		p.warnOfUnknownField(t, unknownField)
		stored := t.change(outcome.Before, outcome.After)
		stored.repair = repair && !outcome.Completed
		p.record(stored)
		if stored.repair {
			result.Memory.Contest = p.repaired(t.Memory.Contest, stored)
		}
	}
	result.Problem = result.Memory.lingering(key)
	if outcome.Incomplete != nil {
		result.Problem = health.Explain(outcome.Incomplete, t.Evaluation.Sensitive)
	}
	return result
}

// current returns the object in the wanted one's place, or nil. A plain one that only follows a change need not be read,
// unless someone is to be told what has changed.
func (p *Plan) current(ctx context.Context, t target, entry *index.Entry) (*unstructured.Unstructured, error) {
	if entry == nil && t.wanted.Marks.OneShot { // the watcher may still have what a live read has found gone
		return nil, nil
	}
	followsChange := t.Memory.Writer.Wanted != 0 && t.Memory.Writer.Wanted != t.wanted.Content
	if followsChange && p.Report.Audit == nil && p.Witness == nil && index.Owned(entry, p.Owner) && entry.Summary.Plain && !mayEmpty(p, t.wanted) {
		if standIn := p.Writer.StandIn(t.wanted, entry.UID, entry.ResourceVersion, t.Memory.Writer); standIn != nil {
			return standIn, nil
		}
	}
	return t.watcher.Get(ctx, t.wanted.Key().Name)
}

// warnOfUnknownField is for a clone. Any other object is refused for such a field.
func (p *Plan) warnOfUnknownField(t target, warning string) {
	if warning == "" {
		return
	}
	if t.Evaluation.Sensitive {
		warning = "unknown field (withheld: its name may hold a Secret's value)"
	}
	message := health.Clip(t.wanted.Key().String() + ": the API server dropped the " + warning)
	p.Report.Event(corev1.EventTypeWarning, v1.ReasonUnknownField, t.wanted.Marks.Trigger.Key(), message)
}
