// Package serve does the requests that serving a trigger takes: it evaluates the policy, and writes what is wanted. It
// is given what it needs and returns what it found, and never deletes.
package serve

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/plan"
	"github.com/fleetgen/fleetgen/internal/member/tenant"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Worker serves one trigger, once.
type Worker struct {
	Plan    *plan.Plan
	Source  access.Source
	Outputs *outputs.Set
	Report  health.Reporter
	Tenants *tenant.Outbox
	// Cause is what has changed the trigger's wishes, for the audit log.
	Cause decide.Cause
}

// Presence says whether a trigger's origin still has it.
type Presence uint8

const (
	// Present triggers were assessed.
	Present Presence = iota
	// Gone triggers are to be forgotten.
	Gone
	// Departed triggers were served once, and have left the origin's selector. They may come back.
	Departed
)

// Finding is the result of Evaluate.
type Finding struct {
	Presence Presence
	access.Assessment
	// Contents are the decide.ContentOf each of the Objects, if they are synchronized.
	Contents []uint64
	Problem  *health.Problem
}

// Failure is the Finding for a trigger that could not even be assessed.
func Failure(run triggers.Run, err error) Finding {
	finding := Finding{Problem: health.Explain(err, false)}
	finding.Standing, finding.Ledger = decide.NotTakenUp, run.History.Ledger
	if run.History.Due() {
		finding.Standing = decide.Failing
	}
	return finding
}

// Evaluate finds out what a trigger wants. start and previous are as in an access.Past.
func (w Worker) Evaluate(ctx context.Context, run triggers.Run, start int64, previous *access.View) Finding {
	if run.Origin == nil {
		return w.absence(ctx, run)
	}
	if err := run.Origin.Wait(ctx); err != nil {
		return Failure(run, err)
	}
	if _, found := run.Origin.Find(run.Key.Name); !found {
		return w.absence(ctx, run)
	}
	if standing := decide.Foregone(w.Plan.Spec(), run.History, run.Standing); standing != decide.Unevaluated && !run.Skipping {
		return Finding{Assessment: access.Assessment{Standing: standing, Ledger: run.History.Ledger}}
	}
	trigger, err := run.Origin.Fetch(ctx, run.Key.Name, run.UID)
	if err != nil {
		return Failure(run, err)
	}
	metrics.Evaluations.Inc()
	past := access.Past{Start: start, Previous: previous, Seed: run.Seed, Ours: w.ours}
	assessment, err := w.Plan.View.Assess(ctx, trigger, run.History, past, w.Source)
	w.Report.Exceptions(run.Key, assessment.ExceptionErrors, assessment.Sensitive)
	if assessment.Standing == decide.ServedOnce { // status names a skipped kind for as long as it is missing
		err = assessment.LacksKind
	}
	finding := Finding{Assessment: assessment, Problem: health.Explain(err, assessment.Sensitive)}
	if w.Plan.View.Synchronized() {
		for _, desired := range assessment.Objects {
			finding.Contents = append(finding.Contents, decide.ContentOf(desired))
		}
	}
	return finding
}

func (w Worker) absence(ctx context.Context, run triggers.Run) Finding {
	if w.Plan.View.Synchronized() || run.History.Ledger != ledger.Served {
		return Finding{Presence: Gone}
	}
	if run.Origin == nil { // the policy may come to have its kind again, or stay after all
		return Finding{Presence: Departed}
	}
	exists, err := run.Origin.Exists(ctx, run.Key.Name, run.UID)
	switch {
	case err != nil:
		return Failure(run, err)
	case exists:
		return Finding{Presence: Departed}
	}
	return Finding{Presence: Gone}
}

func (w Worker) ours(ctx context.Context, desired engine.Desired) (*unstructured.Unstructured, error) {
	key := downstream.KeyOf(desired)
	watcher, err := w.Outputs.Open(ctx, outputs.KindOf(desired.Resource.GroupVersionResource, key))
	if err != nil {
		return nil, err
	}
	if key.Patch != 0 && !index.Patched(watcher.Entry(key.Name)) {
		return nil, nil
	}
	return watcher.Get(ctx, key.Name)
}
