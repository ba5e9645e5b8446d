package inspect

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// count takes stock of one policy in one member.
type count struct {
	filter Filter
	// blank has what all items share.
	blank    Item
	expiries map[string]time.Time
	held     *v1.HeldDeletions
	// excuse says what keeps the policy from writing, if anything.
	excuse string

	preview *preview
	// counted are the objects that have their item, and represented the triggers of those.
	counted, represented sets.Set[downstream.Key]

	items    []Item
	problems []v1.Problem
	idle     int
}

func (c *count) take(ctx context.Context, prospect Prospect) error {
	s, err := newSurvey(ctx, prospect)
	if err != nil {
		return err
	}
	c.preview, c.counted, c.represented = newPreview(s, prospect, &MemberDiff{}), sets.New[downstream.Key](), sets.New[downstream.Key]()
	var triggers []access.Trigger
	if prospect.Removal == "" {
		triggers, err = s.triggers(ctx)
	}
	for _, trigger := range triggers {
		c.preview.claim(s.assess(ctx, trigger))
	}
	for _, trigger := range triggers {
		c.countWanted(ctx, c.preview.outcomes[trigger.Key()])
	}
	if err != nil && !c.preview.allows(err) { // what the unseen triggers want would pass for unwanted
		return err
	}
	for _, key := range slices.SortedFunc(maps.Keys(s.downstreams), compareKeys) {
		object := s.downstreams[key].object
		if marks := downstream.MarksOf(object); marks != nil && s.view.Owner().SamePolicy(marks.Owner) {
			c.countUnwanted(key, object, marks)
		}
	}
	for _, key := range s.patches() {
		object := s.patched[key.Whole()].object
		for _, entry := range s.ownEntries(object) {
			if entry.ID == key.Patch {
				c.countUnwanted(key, object, entry.Marks(object))
			}
		}
	}
	for _, trigger := range triggers {
		c.countUnknown(c.preview.outcomes[trigger.Key()])
	}
	return nil
}

func (c *count) item(key downstream.Key, kind string, trigger downstream.Key, reads []engine.Read) Item {
	c.counted.Insert(key)
	c.represented.Insert(trigger)
	i := c.blank
	i.Kind, i.Resource, i.Namespace, i.Name, i.Patch = kind, key.Resource.String(), key.Name.Namespace, key.Name.Name, key.Patch != 0
	i.Trigger, i.reads = trigger.String(), reads
	for _, read := range reads {
		i.Sources = append(i.Sources, read.String())
	}
	return i
}

func (c *count) add(i Item, state State, detail string) {
	i.State, i.Detail = state, detail
	if c.filter.admits(i) {
		c.items = append(c.items, i)
	}
}

func (c *count) addExempt(i Item, exception string) {
	i.Exception, i.Until = exception, c.expiries[exception]
	until := "with no end"
	if !i.Until.IsZero() {
		until = "until " + i.Until.Format(time.RFC3339)
	}
	c.add(i, Exempt, "by PolicyException "+exception+", "+until)
}

// report enters a trigger's problem, and returns it in words.
func (c *count) report(o *outcome, err error) string {
	problem := health.Explain(err, o.Sensitive)
	if !c.preview.allows(err) {
		c.problems = append(c.problems, v1.Problem{Member: c.blank.Member, Trigger: o.party.Key.String(), Reason: problem.Reason, Message: problem.Message})
	}
	return problem.Message
}

func (c *count) countWanted(ctx context.Context, o *outcome) {
	if o.Standing == decide.NotTakenUp {
		c.idle++
	}
	if o.Standing != decide.Wanting && o.Standing != decide.Exempt && o.Standing != decide.ServedOnce {
		return
	}
	for _, desired := range o.Objects {
		key, reads := downstream.KeyOf(desired), o.Reads
		wishes := c.preview.wishes[key]
		winner, decided := wishes.Winner()
		if slices.Contains(wishes.Overruled(), o.party) {
			c.report(o, health.New(v1.ReasonTriggersDisagree, health.OnEvent, decide.Disagreement(key, winner.Trigger.Key)))
		}
		anotherWrites := decided && winner.Trigger != o.party
		if anotherWrites || c.counted.Has(key) {
			c.represented.Insert(o.party.Key)
			continue
		}
		if desired.Source != nil {
			reads = []engine.Read{desired.Source.Read}
		}
		i := c.item(key, desired.Resource.Kind, o.party.Key, reads)
		switch exception := cmp.Or(o.ExemptBy, o.ExemptionOf(desired)); {
		case !c.filter.admitsObject(i): // comparing costs a request
		case exception != "":
			c.addExempt(i, exception)
		case desired.Patch != 0:
			state, detail := c.comparePatch(ctx, o, desired)
			c.add(i, state, detail)
		default:
			state, detail := c.compare(ctx, o, desired)
			c.add(i, state, detail)
		}
	}
}

// why says what keeps a trigger's objects from being written, as far as the policy does.
func (c *count) why(o *outcome) string {
	if o.Standing == decide.ServedOnce {
		return " (policy: it was generated once, and synchronize is off)"
	}
	return c.excuse
}

func (c *count) compare(ctx context.Context, o *outcome, desired engine.Desired) (State, string) {
	s, marks := c.preview.survey, o.Marks
	marks.OneShot, marks.Released = false, false // or the writer would leave it as it is
	live, err := s.existing(ctx, desired)
	if err != nil {
		return Unknown, c.report(o, err)
	}
	tried, err := c.preview.writer.Sync(ctx, downstream.Mark(desired, marks), live, downstream.Memory{})
	if err == nil && tried.Incomplete != nil {
		err = health.New(v1.ReasonIncomplete, health.WithBackoff, tried.Incomplete.Explain(o.Sensitive))
	}
	state := Stale
	if live == nil || s.view.Owner().Ownership(live, downstream.RulesOf(s.view.Spec())) == downstream.Foreign {
		state = Missing
	}
	_, immutable := errors.AsType[*downstream.ImmutableError](err)
	switch {
	case immutable && c.held != nil && s.view.Spec().RecreateOnImmutable:
		return Held, "its replacement waits for approval: " + c.held.Cause
	case err != nil && o.Standing == decide.ServedOnce:
		return state, describe(err, o.Sensitive) + c.why(o)
	case err != nil:
		return state, c.report(o, err)
	case live == nil:
		return Missing, "it does not exist" + c.why(o)
	}
	paths := downstream.ChangedPaths(live, tried.After, o.Sensitive)
	switch {
	case len(paths) == 0 && c.held != nil && c.held.Leaving && strays.Holds(c.held, downstream.KeyOf(desired), live.GetUID()):
		return Held, "its deletion waits for approval: " + c.held.Cause
	case len(paths) == 0:
		return InSync, ""
	case c.held != nil && c.held.Overwrites > 0 && len(marks.EmptyLists) > 0:
		return Held, "its overwrite waits for approval: " + c.held.Cause
	}
	detail := "differs in " + words.Few(paths)
	if editor := downstream.Overruled(live, tried.After); editor != "" {
		detail += ", edited by " + editor
	}
	return Stale, detail + c.why(o)
}

func (c *count) comparePatch(ctx context.Context, o *outcome, desired engine.Desired) (State, string) {
	tried, err := c.preview.survey.tryPatch(ctx, o, desired)
	switch err := cmp.Or(err, tried.Conflict); {
	case err != nil:
		return Stale, c.report(o, err)
	case tried.After == nil:
		return Missing, c.report(o, health.WaitingToPatch(health.OnEvent, downstream.KeyOf(desired).Whole()))
	case len(tried.Changed) > 0:
		return Stale, "differs in " + words.Few(downstream.ChangedPaths(tried.Before, tried.After, o.Sensitive)) + c.why(o)
	}
	return InSync, ""
}

// countUnwanted counts an object of the policy's unless a trigger has asked for it.
func (c *count) countUnwanted(key downstream.Key, object *unstructured.Unstructured, marks *downstream.Marks) {
	if c.counted.Has(key) {
		return
	}
	var reads []engine.Read
	if marks.Source != nil {
		reads = []engine.Read{decide.ReadOf(*marks.Source)}
	}
	i := c.item(key, object.GetKind(), marks.Trigger.Key(), reads)
	o := cmp.Or(c.preview.outcomes[marks.Trigger.Key()], &outcome{})
	switch {
	case o.ExemptBy != "":
		c.addExempt(i, o.ExemptBy)
	case o.Standing == decide.Failing:
		c.add(i, Unknown, "its trigger fails: "+describe(o.err, o.Sensitive))
	case marks.Released:
		c.add(i, Stale, "no trigger wants it any more, but it is released, and so stays")
	case c.held != nil && strays.Holds(c.held, key, object.GetUID()):
		c.add(i, Held, "its deletion waits for approval: "+c.held.Cause)
	case o.WaitsFor != "":
		c.add(i, Stale, "its trigger waits for "+o.WaitsFor)
	default:
		c.add(i, Stale, "no trigger wants it any more"+c.excuse)
	}
}

// countUnknown counts, without a name, what a trigger would want if it could be worked out.
func (c *count) countUnknown(o *outcome) {
	i := c.blank
	i.Trigger, i.Namespace, i.reads = o.party.Key.String(), o.party.Key.Name.Namespace, o.Reads
	if o.party.Key.Resource == access.Namespaces.GroupResource() {
		i.Namespace = o.party.Key.Name.Name
	}
	if c.preview.survey.view.HubTriggers() {
		i.Namespace = ""
	}
	represented := c.represented.Has(o.party.Key)
	switch {
	case o.ExemptBy != "" && !represented:
		c.addExempt(i, o.ExemptBy)
	case o.Standing == decide.Failing && represented:
		c.report(o, o.err)
	case o.Standing == decide.Failing && !c.preview.allows(o.err):
		c.add(i, Missing, "its trigger fails: "+c.report(o, o.err))
	case o.Standing == decide.Wanting && o.Failed != nil && !c.preview.allows(o.Failed):
		c.add(i, Missing, "its trigger fails in part: "+c.report(o, o.Failed))
	case o.Standing == decide.Wanting && o.WaitsFor != "":
		c.add(i, Missing, "its trigger is "+c.report(o, health.Waiting(health.OnEvent, o.WaitsFor)))
	}
}
