package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	loop "github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// tellOf says what a policy that runs in the member has to do with the subject.
func (r *run) tellOf(ctx context.Context, about subject, origin *Origin) (lines []string) {
	if r.View != nil && about.object != nil && about.onHub == r.View.HubTriggers() && ledger.Live(r.revision.Policy.Operations(about.resource, "")) {
		t, isKnown := r.Triggers[about.key]
		if !isKnown { // The loop never sees what is outside the policy's selector, or in an excluded namespace.
			t.Trigger = &triggers.Trigger{}
			t.Found, _ = r.View.Assess(ctx, access.Trigger{Resource: about.resource, Object: about.object}, access.Past{State: ledger.Served}, r.View.Live())
		}
		if isKnown || t.Found.Standing == decide.Unmatched {
			lines = []string{"as a trigger, it " + r.tell(t)}
		}
	}
	if !about.onHub {
		lines = append(lines, r.tellProducers(about, origin)...)
	}
	switch {
	case len(r.Faults) > 0:
		return append(lines, "cannot tell: "+r.Faults[0].Message)
	case len(lines) > 0:
		return lines
	case about.onHub:
		return []string{unrelatedOnHub}
	}
	return []string{unrelated}
}

// tellProducers tells of the triggers that produce the subject. If it is missing and none does, it tells of those in its
// namespace, which are the likely ones.
func (r *run) tellProducers(about subject, origin *Origin) (lines []string) {
	var nearby []string
	for _, t := range r.triggers() {
		at := slices.IndexFunc(t.Found.Objects, func(d engine.Desired) bool { return downstream.KeyOf(d).Whole() == about.key })
		own := about.marks != nil && r.View.Owner().SamePolicy(about.marks.Owner) && about.marks.Trigger.Key() == t.Key
		for _, read := range t.Found.Reads {
			if own && !slices.Contains(origin.Sources, read.String()) {
				origin.Sources = append(origin.Sources, read.String())
			}
		}
		name, namespace := t.Key.Name, about.key.Name.Namespace
		inNamespace := name.Namespace == namespace || name.Name == namespace || t.Key == downstream.Key{} || r.View.HubTriggers() && name.Name == about.key.Name.Name
		switch text := "trigger " + t.Key.String() + " "; {
		case at >= 0 && t.Found.Standing == decide.Wanting:
			lines = append(lines, text+r.tellOfWish(t, t.Found.Objects[at]))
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
func (r *run) tellOfWish(t loop.Evaluated, desired engine.Desired) string {
	findings, text := r.findings(), "produces it"
	f := findings[slices.IndexFunc(findings, func(f *finding) bool { return f.key == downstream.KeyOf(desired) })]
	overruled := slices.IndexFunc(r.Problems, func(p v1.Problem) bool { return p.Trigger == t.Key.String() && p.Reason == v1.ReasonTriggersDisagree })
	if desired.Patch != 0 {
		text = "patches it"
	}
	switch {
	case t.Found.ExemptionOf(desired) != "":
		return text + ", but it is exempt by PolicyException " + t.Found.ExemptionOf(desired)
	case desired.Patch != 0 && f.Problem != nil && f.Problem.Reason == v1.ReasonWaiting:
		return text + " once it exists: a patch creates nothing"
	case f.trigger.Trigger != t.Trigger && overruled >= 0:
		return text + ", but it " + r.Problems[overruled].Message
	case f.Problem != nil:
		return text + ", but: " + f.Problem.Message
	case f.comparison != nil:
		return "wants it, and the policy only observes: it " + f.comparison.Detail
	case desired.Patch != 0 && f.after != nil:
		return text + ", which is yet to be written"
	case desired.Patch != 0:
		return text + ", and the fields are in place"
	case f.replaced():
		return text + ", but it must be replaced, since an immutable field has changed"
	case f.before == nil && f.after != nil:
		return text + ", and nothing stands in the way: it is yet to be written"
	case r.Unprotected != nil:
		return text + ", but " + r.Unprotected.Message
	}
	return text
}

// tell completes a sentence that begins with the trigger.
func (r *run) tell(t loop.Evaluated) string {
	var objects []string
	for _, desired := range t.Found.Objects {
		objects = append(objects, downstream.KeyOf(desired).String())
	}
	if t.Counts() && t.Fails() && t.Found.Standing != decide.Wanting && t.Found.Standing != decide.ServedOnce {
		return "fails: " + t.Problem().Message
	}
	switch t.Found.Standing {
	case decide.Unmatched:
		return "does not match: " + t.Found.Skipped
	case decide.Exempt, decide.ExemptAndFailing:
		return "is exempt by PolicyException " + t.Found.ExemptBy
	case decide.Ending:
		return "is being deleted"
	case decide.ServedOnce:
		return "was served once, and synchronize is off"
	case decide.NotTakenUp:
		return fmt.Sprintf("is not taken up: it has had no event that the rules name since the policy's start (%s), and generateExisting does not cover it",
			r.Status.Ledger.Start.UTC().Format("2006-01-02 15:04:05 MST"))
	}
	switch {
	case t.Found.Failed != nil && !errors.Is(t.Found.Failed, clusters.ErrNotServed):
		return "fails in part: " + describe(t.Found.Failed, t.Found.Sensitive)
	case t.Found.WaitsFor != "":
		return "waits for " + t.Found.WaitsFor
	case t.Found.LacksKind != nil:
		return "generates " + cmp.Or(words.Few(objects), "nothing") + ", and skips the rest, as onKindMissing allows: " + describe(t.Found.LacksKind, t.Found.Sensitive)
	case len(objects) == 0:
		return "matches, and generates nothing"
	case r.View.Observes():
		return "wants " + words.Few(objects) + ", and the policy only observes"
	}
	return "generates " + words.Few(objects)
}
