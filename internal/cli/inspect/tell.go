package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// tellProducers tells of the triggers that produce the subject. If it is missing and none does, it tells of those in its
// namespace, which are the likely ones.
func (s *survey) tellProducers(ctx context.Context, triggers []access.Trigger, about subject, origin *Origin) (findings []string) {
	var nearby []string
	for _, trigger := range triggers {
		o := s.assess(ctx, trigger)
		at := slices.IndexFunc(o.Objects, func(d engine.Desired) bool { return downstream.KeyOf(d).Whole() == about.key })
		own := about.marks != nil && s.view.Owner().SamePolicy(about.marks.Owner) && about.marks.Trigger.Key() == o.party.Key
		if own {
			for _, read := range o.Reads {
				if source := read.String(); !slices.Contains(origin.Sources, source) {
					origin.Sources = append(origin.Sources, source)
				}
			}
		}
		namespace := about.key.Name.Namespace
		inNamespace := o.party.Key.Name.Namespace == namespace || o.party.Key.Name.Name == namespace || trigger.Object == nil ||
			s.view.HubTriggers() && o.party.Key.Name.Name == about.key.Name.Name
		switch text := "trigger " + o.party.Key.String() + " "; {
		case at >= 0 && o.Standing == decide.Wanting && o.Objects[at].Patch != 0:
			findings = append(findings, text+"patches it"+s.obstacle(ctx, o, o.Objects[at], about))
		case at >= 0 && o.Standing == decide.Wanting:
			findings = append(findings, text+"produces it"+s.obstacle(ctx, o, o.Objects[at], about))
		case at >= 0 || own:
			findings = append(findings, text+s.tell(o))
		case about.object == nil && inNamespace:
			nearby = append(nearby, text+s.tell(o))
		}
	}
	if len(findings) == 0 {
		findings = nearby
	}
	const shown = 5
	if len(findings) > shown {
		findings = append(findings[:shown], fmt.Sprintf("and %d more triggers", len(findings)-shown))
	}
	return findings
}

// obstacle says what, if anything, keeps an object from being as a trigger wants it.
func (s *survey) obstacle(ctx context.Context, o *outcome, desired engine.Desired, about subject) string {
	if exception := o.ExemptionOf(desired); exception != "" {
		return ", but it is exempt by PolicyException " + exception
	}
	if desired.Patch != 0 {
		return s.patchObstacle(ctx, o, desired)
	}
	live, err := s.existing(ctx, desired)
	if err == nil {
		_, err = s.dryRun().Sync(ctx, downstream.Mark(desired, o.Marks), live, downstream.Memory{})
	}
	switch {
	case err != nil:
		return ", but: " + describe(err, o.Sensitive)
	case about.object == nil:
		return ", and nothing stands in the way: it is yet to be written"
	}
	return ""
}

func (s *survey) patchObstacle(ctx context.Context, o *outcome, desired engine.Desired) string {
	tried, err := s.tryPatch(ctx, o, desired)
	switch err := cmp.Or(err, tried.Conflict); {
	case err != nil:
		return ", but: " + describe(err, o.Sensitive)
	case tried.After == nil:
		return " once it exists: a patch creates nothing"
	case len(tried.Changed) > 0:
		return ", which is yet to be written"
	}
	return ", and the fields are in place"
}

// tell completes a sentence that begins with the trigger.
func (s *survey) tell(o *outcome) string {
	var objects []string
	for _, desired := range o.Objects {
		objects = append(objects, downstream.KeyOf(desired).String())
	}
	switch o.Standing {
	case decide.Failing:
		return "fails: " + describe(o.err, o.Sensitive)
	case decide.Unmatched:
		return "does not match: " + o.Skipped
	case decide.Exempt, decide.ExemptAndFailing:
		return "is exempt by PolicyException " + o.ExemptBy
	case decide.Ending:
		return "is being deleted"
	case decide.ServedOnce:
		return "was served once, and synchronize is off"
	case decide.NotTakenUp:
		return fmt.Sprintf("is not taken up: it has had no event that the rules name since the policy's start (%s), and generateExisting does not cover it",
			s.status.Ledger.Start.UTC().Format("2006-01-02 15:04:05 MST"))
	}
	switch {
	case o.Failed != nil && !errors.Is(o.Failed, clusters.ErrNotServed):
		return "fails in part: " + describe(o.Failed, o.Sensitive)
	case o.WaitsFor != "":
		return "waits for " + o.WaitsFor
	case o.LacksKind != nil:
		return "generates " + cmp.Or(words.Few(objects), "nothing") + ", and skips the rest, as onKindMissing allows: " + describe(o.LacksKind, o.Sensitive)
	case len(objects) == 0:
		return "matches, and generates nothing"
	}
	return "generates " + words.Few(objects)
}
