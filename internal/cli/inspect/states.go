package inspect

import (
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	loop "github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// item returns all of a finding but its state.
func (f *finding) item() Item {
	i := Item{Resource: f.key.Resource.String(), Namespace: f.key.Name.Namespace, Name: f.key.Name.Name, Patch: f.key.Patch != 0, Exception: f.exception()}
	if f.desired == nil {
		i.Kind, i.Trigger = f.kind, f.marks.Trigger.Key().String()
	} else {
		i.Kind, i.Trigger, i.reads = f.desired.Resource.Kind, f.trigger.Key.String(), f.trigger.Found.Reads
	}
	switch {
	case f.desired != nil && f.desired.Source != nil:
		i.reads = []engine.Read{f.desired.Source.Read}
	case f.desired == nil && f.marks.Source != nil:
		i.reads = []engine.Read{decide.ReadOf(*f.marks.Source)}
	}
	for _, read := range i.reads {
		i.Sources = append(i.Sources, read.String())
	}
	return i
}

var losses = map[decide.Need]string{decide.Unwanted: "deletion", decide.IfLeaving: "deletion", decide.Replacement: "replacement", decide.Emptying: "overwrite"}

var observedStates = map[downstream.Likeness]State{downstream.Undecided: Undecided, downstream.Different: Stale, downstream.Missing: Missing}

// state is for a finding that is not exempt. held is what waits for a person, or nil, and excuse says what keeps the policy
// from writing, if anything.
func (f *finding) state(held *v1.HeldDeletions, observes bool, excuse string) (State, string) {
	switch {
	case f.stray != nil && held != nil && f.stray.In(held):
		return Held, "its " + losses[f.stray.Need] + " waits for approval: " + held.Cause
	case f.desired == nil:
		return f.unwantedState(excuse)
	case f.comparison != nil && f.comparison.Likeness == downstream.Compliant:
		return InSync, "it is as wanted, and only observed"
	case f.comparison != nil:
		return observedStates[f.comparison.Likeness], "it " + f.comparison.Detail + excuse
	case f.Problem != nil && (observes || f.Problem.Unanswered() && f.key.Patch != 0):
		return Unknown, f.Problem.Message
	case f.Problem != nil && (f.marks == nil && f.key.Patch == 0 || f.Problem.Reason == v1.ReasonWaiting && f.key.Patch != 0):
		return Missing, f.Problem.Message
	case f.Problem != nil:
		return Stale, f.Problem.Message
	case f.after == nil:
		return InSync, ""
	case f.before == nil:
		return Missing, "it does not exist" + excuse
	case f.replaced():
		return Stale, "it is to be replaced, since an immutable field has changed" + excuse
	}
	paths := downstream.ChangedPaths(f.before, f.after, f.trigger.Found.Sensitive || f.desired.Taint != nil)
	switch change := f.protectionChange(); {
	case len(paths) == 0 && change == "":
		return InSync, ""
	case len(paths) == 0:
		return Stale, "it is yet to be " + string(change) + "ed" + excuse
	}
	detail := "differs in " + words.Few(paths)
	if editor := downstream.Overruled(f.before, f.after); editor != "" && f.key.Patch == 0 {
		detail += ", edited by " + editor
	}
	return Stale, detail + excuse
}

func (f *finding) unwantedState(excuse string) (State, string) {
	switch t := f.trigger; {
	case t.Trigger != nil && t.Standing == decide.Failing:
		return Unknown, "its trigger fails: " + t.Problem().Message
	case f.marks.Released:
		return Stale, "no trigger wants it any more, but it is released, and so stays"
	case t.Found.WaitsFor != "":
		return Stale, "its trigger waits for " + t.Found.WaitsFor
	case f.removal != nil && !f.removal.Decision.Destroys():
		return Stale, "no trigger wants it any more, but it stays: " + f.removal.Decision.Why + excuse
	}
	return Stale, "no trigger wants it any more" + excuse
}

// unnamedItem stands for what a trigger would want if that could be worked out. It reports false if nothing is unknown.
// hasItems says that some objects are known to be the trigger's.
func (r *run) unnamedItem(t loop.Evaluated, hasItems bool) (i Item, found bool) {
	i = Item{Trigger: t.Key.String(), Namespace: t.Key.Name.Namespace, State: Missing, Exception: t.Found.ExemptBy, reads: t.Found.Reads}
	if r.View.HubTriggers() {
		i.Namespace = ""
	} else if t.Key.Resource == access.Namespaces.GroupResource() {
		i.Namespace = t.Key.Name.Name
	}
	switch problem := r.problemOf(t); {
	case i.Exception != "":
		return i, !hasItems
	case problem == nil:
		return i, false
	case t.Standing != decide.Wanting:
		i.Detail = "its trigger fails: " + problem.Message
		return i, !hasItems
	case problem.Reason == v1.ReasonWaiting:
		i.Detail = "its trigger is " + problem.Message
	default:
		i.Detail = "its trigger fails in part: " + problem.Message
	}
	return i, true
}

// exempt completes an item that has an Exception.
func (h *Hub) exempt(i *Item) {
	until := "with no end"
	for _, e := range h.exceptions {
		if e.Name == i.Exception && !e.Expiry().IsZero() {
			i.Until, until = e.Expiry(), "until "+e.Expiry().Format(time.RFC3339)
		}
	}
	i.State, i.Detail = Exempt, "by PolicyException "+i.Exception+", "+until
}
