package decide

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/tracking"
)

// Need says why an object is a Stray.
type Need uint8

const (
	// Removal is for an object that no trigger wants.
	Removal Need = iota
	// Replacement is for one that must be deleted before it can be as wanted.
	Replacement
	// Blanking is for one that would be overwritten with what an emptied hub list gives.
	Blanking
)

// Stray is a synchronized downstream that is about to be lost, or to lose its content.
type Stray struct {
	Key   downstream.Key
	Marks *downstream.Marks
	Need  Need
	// State names stateful objects that would be deleted along with it, if there are any.
	State string
	// Foreign is true if another installation of the hub wrote it last.
	Foreign bool
	// Inherited is true if the policy has found it on starting in the member, and may not know what it was made for.
	Inherited bool
	// Heir names another policy that wants it, and may adopt it once it is released.
	Heir string

	// Trigger is the standing of the trigger that its marks name. It is Unevaluated if the policy sees no such object.
	Trigger    Standing
	Successors Successors
	Others     Others
}

// Others says whether triggers may want objects without anyone knowing which.
type Others struct {
	// Failing is true if one cannot be evaluated, and Waiting if one lacks a source.
	Failing, Waiting bool
}

// Add counts a trigger whose wishes are not known from earlier. waitsForAll says that it lacks a source, and can make
// nothing without it.
func (o *Others) Add(standing Standing, waitsForAll bool) {
	o.Failing = o.Failing || standing == Failing || standing == ExemptAndFailing
	o.Waiting = o.Waiting || standing == Wanting && waitsForAll
}

// Action is what becomes of a Stray.
type Action uint8

const (
	// Investigate asks for Evidence.
	Investigate Action = iota
	// Doubt says that the Evidence contradicts what the caller believes. Nothing is done until they agree.
	Doubt
	// TakeUpTrigger says that the object takes its trigger up. What that wants is made before anything goes.
	TakeUpTrigger
	// Keep leaves the object until it, its trigger or the policy changes.
	Keep
	// Postpone leaves it until a problem is solved. It may be deleted then.
	Postpone
	// Report is Keep for an object that should go, and is not this installation's to remove.
	Report
	Release
	// Overwrite lets the object be written from the empty lists.
	Overwrite
	Delete
)

// Decision is what becomes of a Stray, and why.
type Decision struct {
	Action  Action
	Braking Braking
	Why     string
}

// Destroys reports whether the decision loses the object or its content.
func (f Decision) Destroys() bool { return f.Action == Delete || f.Action == Overwrite }

// Writes reports whether the decision is a request to the member.
func (f Decision) Writes() bool { return f.Destroys() || f.Action == Release }

// DecisionOn decides on a stray. removal is empty unless the policy is leaving the member. The evidence may be nil until
// the Action is Investigate.
func DecisionOn(spec *v1.PolicySpec, removal v1.Removal, s Stray, evidence *Evidence) Decision {
	var decision Decision
	switch {
	case removal != "":
		decision = onRemoval(spec, removal, s.Marks)
	case !spec.Evaluation.Synchronize.On():
		return Decision{Action: Keep}
	case s.Trigger == NotTakenUp:
		return Decision{Action: TakeUpTrigger}
	case s.Successors == Unwritten, s.Successors == CrowdedOut && s.Need == Blanking:
		return Decision{Action: Postpone}
	case evidence == nil:
		return Decision{Action: Investigate}
	default:
		decision = onEvidence(s, evidence)
	}
	return restrain(spec, s, decision)
}

// restrain applies the rules that hold whatever the reason for a decision is.
func restrain(spec *v1.PolicySpec, s Stray, decision Decision) Decision {
	switch {
	case !decision.Writes():
	case s.Foreign && decision.Action != Overwrite:
		return Decision{Action: Report, Why: decision.Why}
	case decision.Action == Delete && s.Heir != "":
		return Decision{Action: Release, Why: decision.Why + ", and it passes to policy " + s.Heir}
	case decision.Action == Delete && s.Key.Patch == 0 && spares(spec, s.Key.Resource):
		return Decision{Action: Release, Why: decision.Why + ", but its kind is stateful and prune.stateful is not set"}
	case decision.Action == Delete && s.State != "" && s.Need == Replacement: // its trigger finds the same, and reports it
		return Decision{Action: Doubt}
	case decision.Action == Delete && s.State != "":
		return Decision{Action: Release, Why: decision.Why + ", but it would take " + s.State + " with it and prune.stateful is not set"}
	case decision.Action == Delete && s.Successors == CrowdedOut:
		decision.Braking = MakesRoom
	case BrakesInMember(spec):
	case FleetLimit(spec.Prune) > 0 && decision.Action == Delete:
		decision.Braking = min(decision.Braking, Counted)
	default:
		decision.Braking = Unbraked
	}
	return decision
}

// spares reports whether a policy releases objects of a kind where it would delete others.
func spares(spec *v1.PolicySpec, resource schema.GroupResource) bool {
	return downstream.Stateful(resource) && !spec.Prune.Stateful
}

func onRemoval(spec *v1.PolicySpec, removal v1.Removal, marks *downstream.Marks) Decision {
	why := "the policy left this member"
	if removal == v1.RemovalPolicyDeleted {
		why = "the policy was deleted"
	}
	orphans := removal == v1.RemovalOrphan || !spec.Evaluation.Synchronize.On() || spec.Evaluation.OrphanDownstreamOnPolicyDelete.On()
	keepsClones := !spec.Prune.Clones && removal != v1.RemovalDrained
	switch {
	case orphans:
		return Decision{Action: Release, Why: why + ", and orphans its downstreams"}
	case marks.Source != nil && keepsClones:
		return Decision{Action: Release, Why: why + ", and prune.clones is not set"}
	case BrakesRemoval(spec, removal):
		return Decision{Action: Delete, Braking: Counted, Why: why}
	}
	return Decision{Action: Delete, Why: why}
}

func onEvidence(s Stray, e *Evidence) Decision {
	// A trigger that has only just come to match has yet to be given what replaces the object.
	newlyMatching := e.Standing == Wanting && s.Trigger != Wanting && s.Trigger != Unevaluated
	// One that waits for a source cannot want the clone of an object that is gone.
	othersMayWant := s.Others.Failing || s.Others.Waiting && e.Source != Gone
	switch {
	case (e.Standing == Exempt || e.Excepted) && s.Need != Removal:
		return Decision{Action: Keep}
	case e.Wanted && s.Need == Replacement:
		return Decision{Action: Delete, Braking: braking(s, e), Why: "an immutable field has changed, and recreateOnImmutable is set"}
	case e.Wanted && s.Need == Blanking && s.Marks.LacksAnyOf(e.EmptyLists):
		return Decision{Action: Overwrite, Braking: SourceGone, Why: "it is computed from a list on the hub that has become empty"}
	case e.Wanted || s.Need != Removal || newlyMatching:
		return Decision{Action: Doubt}
	case e.protects():
		return Decision{Action: Keep}
	case e.Incomplete, s.Marks.Shared && othersMayWant:
		return Decision{Action: Postpone}
	case e.releases():
		return Decision{Action: Release, Why: e.why(s.Marks) + ", and the policy keeps the objects of a deleted trigger"}
	case e.Standing == Wanting && s.Marks.Source != nil && tracking.Local(s.Key.Resource, s.Key.Name.Name):
		return Decision{Action: Release, Why: "cloning a list passes over it, and something else may have come to rely on it"}
	}
	return Decision{Action: Delete, Braking: braking(s, e), Why: e.why(s.Marks)}
}

// braking goes by what live reads show now. Why the object became unwanted is history, which a restart would lose.
func braking(s Stray, e *Evidence) Braking {
	clonedFromHub := s.Marks.Source != nil && s.Marks.Source.Hub
	switch {
	case s.Marks.Trigger.Hub && e.KindInDoubt, clonedFromHub && e.Source != Present:
		return SourceGone
	case !s.Marks.Trigger.Hub && e.Trigger != Present && !e.KindInDoubt:
		return Unbraked
	case e.HubMiss:
		return SourceInDoubt
	case e.HubList && !clonedFromHub && s.Need == Removal: // No evaluation can tell what a list has lost.
		return SourceInDoubt
	case s.Inherited && s.Need == Removal:
		return Inherited
	}
	return Counted
}
