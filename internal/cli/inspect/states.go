package inspect

import (
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// item returns all that is known of a finding before any request for its object, which is all but its state.
func (f *finding) item() Item {
	i := Item{Resource: f.key.Resource.String(), Namespace: f.key.Name.Namespace, Name: f.key.Name.Name, Patch: f.key.Patch != 0, Exception: f.exception()}
	if f.desired == nil {
		i.Kind, i.Trigger = f.stored.object.GetKind(), f.stored.marks.Trigger.Key().String()
	} else {
		i.Kind, i.Trigger, i.reads = f.desired.Resource.Kind, f.trigger.party.Key.String(), f.trigger.Reads
	}
	switch {
	case f.desired != nil && f.desired.Source != nil:
		i.reads = []engine.Read{f.desired.Source.Read}
	case f.desired == nil && f.stored.marks.Source != nil:
		i.reads = []engine.Read{decide.ReadOf(*f.stored.marks.Source)}
	}
	for _, read := range i.reads {
		i.Sources = append(i.Sources, read.String())
	}
	return i
}

var losses = map[decide.Need]string{decide.Unwanted: "deletion", decide.IfLeaving: "deletion", decide.Replacement: "replacement", decide.Emptying: "overwrite"}

// state is for a finding that is not exempt. held is what waits for a person, or nil, and excuse says what keeps the policy
// from writing, if anything.
func (f *finding) state(held *v1.HeldDeletions, excuse string) (State, string) {
	switch {
	case f.stray != nil && held != nil && f.stray.In(held):
		return Held, "its " + losses[f.stray.Need] + " waits for approval: " + held.Cause
	case f.problem != nil && (f.unseen || f.desired != nil && !f.writes):
		return Unknown, f.problem.Message
	case f.desired == nil:
		return f.unwantedState(excuse)
	case !f.writes:
		return Unknown, "an older trigger that wants it fails"
	case f.trigger.Standing == decide.ServedOnce:
		excuse = " (policy: it was generated once, and synchronize is off)"
	}
	state := Stale
	if f.before == nil || f.refusal == decide.NameTaken {
		state = Missing
	}
	switch {
	case f.problem != nil && f.trigger.Standing == decide.ServedOnce:
		return state, f.problem.Message + excuse
	case f.problem != nil:
		return state, f.problem.Message
	case f.before == nil:
		return Missing, "it does not exist" + excuse
	case f.after == nil:
		return InSync, ""
	case f.refusal.Replaces():
		return Stale, "it is to be replaced, since an immutable field has changed" + excuse
	}
	paths := downstream.ChangedPaths(f.before, f.after, f.trigger.Sensitive || maskOf(f.sent...).tainted)
	if len(paths) == 0 {
		return InSync, ""
	}
	detail := "differs in " + words.Few(paths)
	if editor := downstream.Overruled(f.before, f.after); editor != "" && f.key.Patch == 0 {
		detail += ", edited by " + editor
	}
	return Stale, detail + excuse
}

func (f *finding) unwantedState(excuse string) (State, string) {
	switch t := f.trigger; {
	case t != nil && t.Standing == decide.Failing:
		return Unknown, "its trigger fails: " + t.problem.Message
	case f.stored.marks.Released:
		return Stale, "no trigger wants it any more, but it is released, and so stays"
	case t != nil && t.WaitsFor != "":
		return Stale, "its trigger waits for " + t.WaitsFor
	case f.stray != nil && f.stray.Decision.Writes() && !f.stray.Decision.Destroys():
		return Stale, "no trigger wants it any more, but it stays: " + f.stray.Decision.Why + excuse
	}
	return Stale, "no trigger wants it any more" + excuse
}

// unnamedItem stands for what a trigger would want if that could be worked out. It reports false if nothing is unknown.
func (r *run) unnamedItem(t *trigger) (i Item, found bool) {
	i = Item{Trigger: t.party.Key.String(), Namespace: t.party.Key.Name.Namespace, State: Missing, Exception: t.ExemptBy, reads: t.Reads}
	if r.View.HubTriggers() {
		i.Namespace = ""
	} else if t.party.Key.Resource == access.Namespaces.GroupResource() {
		i.Namespace = t.party.Key.Name.Name
	}
	switch {
	case t.ExemptBy != "":
		return i, len(t.findings) == 0
	case t.problem == nil || r.Skips(t.problem):
		return i, false
	case t.Standing == decide.Failing:
		i.Detail = "its trigger fails: " + t.problem.Message
		return i, len(t.findings) == 0
	case t.problem.Reason == v1.ReasonWaiting:
		i.Detail = "its trigger is " + t.problem.Message
	default:
		i.Detail = "its trigger fails in part: " + t.problem.Message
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
