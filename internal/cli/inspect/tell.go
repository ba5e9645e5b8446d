package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// tellOf says what a policy that runs in the member has to do with the subject.
func (r *run) tellOf(ctx context.Context, about subject, origin *Origin) (lines []string) {
	if r.asked && about.object != nil && about.onHub == r.View.HubTriggers() && ledger.Live(r.revision.Policy.Operations(about.resource, "")) {
		object := access.Trigger{Resource: about.resource, Object: about.object} // The policy's selector may have kept it out of the pass.
		lines = []string{"as a trigger, it " + r.tell(r.assess(ctx, object, r.recall(object, r.producers(ctx))))}
	}
	if !about.onHub {
		lines = append(lines, r.tellProducers(about, origin)...)
	}
	switch {
	case r.fault != nil:
		return append(lines, "cannot tell: "+r.fault.Message)
	case len(lines) > 0:
		return lines
	case about.onHub:
		return []string{"no rule names this kind on the hub, or the object is missing"}
	}
	return []string{unrelated}
}

// tellProducers tells of the triggers that produce the subject. If it is missing and none does, it tells of those in its
// namespace, which are the likely ones.
func (r *run) tellProducers(about subject, origin *Origin) (lines []string) {
	var nearby []string
	for _, t := range r.triggers {
		at := slices.IndexFunc(t.Objects, func(d engine.Desired) bool { return downstream.KeyOf(d).Whole() == about.key })
		own := about.marks != nil && r.View.Owner().SamePolicy(about.marks.Owner) && about.marks.Trigger.Key() == t.party.Key
		for _, read := range t.Reads {
			if own && !slices.Contains(origin.Sources, read.String()) {
				origin.Sources = append(origin.Sources, read.String())
			}
		}
		name, namespace := t.party.Key.Name, about.key.Name.Namespace
		inNamespace := name.Namespace == namespace || name.Name == namespace || t.object.Object == nil || r.View.HubTriggers() && name.Name == about.key.Name.Name
		switch text := "trigger " + t.party.Key.String() + " "; {
		case at >= 0 && t.Standing == decide.Wanting:
			lines = append(lines, text+t.tellOfWish(t.Objects[at]))
		case at >= 0 || own:
			lines = append(lines, text+r.tell(t))
		case about.object == nil && inNamespace:
			nearby = append(nearby, text+r.tell(t))
		}
	}
	if len(lines) == 0 {
		lines = nearby
	}
	const shown = 5
	if len(lines) > shown {
		lines = append(lines[:shown], fmt.Sprintf("and %d more triggers", len(lines)-shown))
	}
	return lines
}

// tellOfWish says that the trigger wants an object, and what keeps that from being as wanted, if anything.
func (t *trigger) tellOfWish(desired engine.Desired) string {
	f, text := t.findings[slices.IndexFunc(t.findings, func(f *finding) bool { return f.key == downstream.KeyOf(desired) })], "produces it"
	if desired.Patch != 0 {
		text = "patches it"
	}
	switch {
	case t.ExemptionOf(desired) != "":
		return text + ", but it is exempt by PolicyException " + t.ExemptionOf(desired)
	case desired.Patch != 0 && f.before == nil && !f.unseen:
		return text + " once it exists: a patch creates nothing"
	case f.trigger != t && t.overruled != nil:
		return text + ", but it " + t.overruled.Message
	case f.problem != nil:
		return text + ", but: " + f.problem.Message
	case desired.Patch != 0 && f.after != nil:
		return text + ", which is yet to be written"
	case desired.Patch != 0:
		return text + ", and the fields are in place"
	case f.refusal.Replaces():
		return text + ", but it must be replaced, since an immutable field has changed"
	case f.before == nil && f.after != nil:
		return text + ", and nothing stands in the way: it is yet to be written"
	}
	return text
}

// tell completes a sentence that begins with the trigger.
func (r *run) tell(t *trigger) string {
	var objects []string
	for _, desired := range t.Objects {
		objects = append(objects, downstream.KeyOf(desired).String())
	}
	switch t.Standing {
	case decide.Failing:
		return "fails: " + t.problem.Message
	case decide.Unmatched:
		return "does not match: " + t.Skipped
	case decide.Exempt, decide.ExemptAndFailing:
		return "is exempt by PolicyException " + t.ExemptBy
	case decide.Ending:
		return "is being deleted"
	case decide.ServedOnce:
		return "was served once, and synchronize is off"
	case decide.NotTakenUp:
		return fmt.Sprintf("is not taken up: it has had no event that the rules name since the policy's start (%s), and generateExisting does not cover it",
			r.assignment.Status.Ledger.Start.UTC().Format("2006-01-02 15:04:05 MST"))
	}
	switch {
	case t.Failed != nil && !errors.Is(t.Failed, clusters.ErrNotServed):
		return "fails in part: " + describe(t.Failed, t.Sensitive)
	case t.WaitsFor != "":
		return "waits for " + t.WaitsFor
	case t.LacksKind != nil:
		return "generates " + cmp.Or(words.Few(objects), "nothing") + ", and skips the rest, as onKindMissing allows: " + describe(t.LacksKind, t.Sensitive)
	case len(objects) == 0:
		return "matches, and generates nothing"
	}
	return "generates " + words.Few(objects)
}
