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
	// Unwanted is for an object that no trigger of its policy wants.
	Unwanted Need = iota
	// Replacement is for one that must be deleted before it can be as wanted.
	Replacement
	// Emptying is for one that would be overwritten with what an emptied hub list gives.
	Emptying
	// IfLeaving is for one that is wanted, and would go only if its policy were permitted to leave the member.
	IfLeaving
)

// Stray is a synchronized downstream or patch that is about to be lost, or to lose its content.
type Stray struct {
	Key  downstream.Key
	Need Need
	Inspection
	// Inherited is true if the policy has found it left behind in the member, and may not know what it was made for.
	Inherited bool
	// Heir names another policy that wants it. Peers says whether any further one may yet come to, and have a better right.
	Heir  string
	Peers PeerWait

	// Trigger is the standing of the trigger that its marks name. It is Unevaluated if the policy sees no such object.
	Trigger     Standing
	Substitutes Substitutes
	Others      Others
}

// Inspection is what live reads have shown of a Stray.
type Inspection struct {
	Marks *downstream.Marks
	// State names stateful objects that would be deleted along with it, if there are any.
	State string
	// Foreign is true if another installation of the hub wrote it last.
	Foreign bool
	// Keeper names a policy whose patch keeps all the fields of this one, so that withdrawing it changes none.
	Keeper string
	// Evidence is nil if none was needed, or none could be had.
	Evidence *Evidence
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
	// AwaitPeers leaves the object until the other policies have had their say, and AwaitSuccessor until one that replaces
	// this one can tell what it wants.
	AwaitPeers
	AwaitSuccessor
	// Keep leaves the object until it, its trigger or the policy changes.
	Keep
	// Postpone leaves it until a problem is solved. It may be deleted then.
	Postpone
	// Report is Keep for an object that should go, and is not this installation's to remove.
	Report
	// HandOver puts the marks of the Heir on it.
	HandOver
	// Release marks it so that it is never deleted. The fields of a patch stay.
	Release
	// Overwrite lets the object be written from the empty lists.
	Overwrite
	// Delete deletes it, or withdraws a patch.
	Delete
)

// Decision is what becomes of a Stray, and why.
type Decision struct {
	Action  Action
	Braking Braking
	Why     string
}

// Destroys reports whether the decision loses the object or its content.
func (d Decision) Destroys() bool { return d.Action == Delete || d.Action == Overwrite }

// Writes reports whether the decision is a request to the member.
func (d Decision) Writes() bool { return d.Destroys() || d.Action == Release || d.Action == HandOver }

// ForStray decides on a stray. removal is empty unless the policy is leaving the member.
func ForStray(spec *v1.PolicySpec, removal v1.Removal, s Stray) Decision {
	var decision Decision
	switch {
	case spec.Mode == v1.ModeObserve:
		return Decision{Action: Keep}
	case removal != "":
		decision = onRemoval(spec, removal, s)
	case !spec.Synchronizes() || s.Need == IfLeaving:
		return Decision{Action: Keep}
	case s.Trigger == NotTakenUp:
		return Decision{Action: TakeUpTrigger}
	case s.Substitutes == Unwritten && !s.passesOn(), s.Substitutes == CrowdedOut && s.Need == Emptying:
		return Decision{Action: Postpone}
	case s.Evidence == nil:
		return Decision{Action: Investigate}
	default:
		decision = onEvidence(s, s.Evidence)
	}
	if !decision.Writes() {
		return decision
	}
	// Whoever asks for objects to be orphaned wants them to stay as they are, so those pass to nobody.
	mayPass := removal != v1.RemovalOrphan && (removal != "" || s.Need == Unwanted)
	switch {
	case s.Foreign && decision.Action != Overwrite:
		return Decision{Action: Report, Why: decision.Why}
	case mayPass && s.Keeper != "":
		return Decision{Action: Release, Why: decision.Why + ", and it passes to policy " + s.Keeper}
	case mayPass && s.Peers == PeerIsBusy:
		return Decision{Action: AwaitPeers}
	case mayPass && s.Heir != "":
		return Decision{Action: HandOver, Why: decision.Why + ", and it passes to policy " + s.Heir}
	case mayPass && s.Peers == SuccessorIsBlind:
		return Decision{Action: AwaitSuccessor}
	}
	return restrain(spec, s, decision)
}

// passesOn reports whether the stray is given up to another policy, which loses nothing. That does not wait for what
// replaces it, or two policies that swap objects would wait for each other.
func (s Stray) passesOn() bool { return s.Heir != "" && s.Need == Unwanted && s.Trigger == Wanting }

// restrain spares stateful objects, and says what the brake asks of any other loss.
func restrain(spec *v1.PolicySpec, s Stray, decision Decision) Decision {
	switch {
	case decision.Action == Delete && s.Key.Patch == 0 && spares(spec, s.Key.Resource):
		return Decision{Action: Release, Why: decision.Why + ", but its kind is stateful and prune.stateful is not set"}
	case decision.Action == Delete && s.State != "" && s.Need == Replacement: // Its next write finds the same, and reports it.
		return Decision{Action: Doubt}
	case decision.Action == Delete && s.State != "":
		return Decision{Action: Release, Why: decision.Why + ", but it would take " + s.State + " with it and prune.stateful is not set"}
	case decision.Action == Delete && s.Substitutes == CrowdedOut:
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

func onRemoval(spec *v1.PolicySpec, removal v1.Removal, s Stray) Decision {
	why := "the policy left this member"
	if removal == v1.RemovalPolicyDeleted {
		why = "the policy was deleted"
	}
	orphans := removal == v1.RemovalOrphan || !spec.Synchronizes() || spec.Evaluation.OrphanDownstreamOnPolicyDelete.On()
	keepsClones := !spec.Prune.Clones && removal != v1.RemovalDrained
	switch {
	case orphans:
		return Decision{Action: Release, Why: why + ", and orphans its downstreams"}
	case s.Evidence != nil && s.Evidence.Exempts():
		return Decision{Action: Release, Why: why + ", but an exception covers the object"}
	case s.Marks.Source != nil && keepsClones:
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
	case e.Exempts() && s.Need != Unwanted:
		return Decision{Action: Keep}
	case e.Wanted && s.Need == Replacement:
		return Decision{Action: Delete, Braking: braking(s, e), Why: "an immutable field has changed, and recreateOnImmutable is set"}
	case e.Wanted && s.Need == Emptying && s.Marks.LacksAnyOf(e.EmptyLists):
		return Decision{Action: Overwrite, Braking: SourceGone, Why: "it is computed from a list on the hub that has become empty"}
	case e.Wanted || s.Need != Unwanted || newlyMatching:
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
	case e.HubMiss: // A trigger that was made anew may lack the source as the old one would have. One that is gone reads nothing.
		return SourceInDoubt
	case e.HubList && !clonedFromHub && s.Need == Unwanted: // No evaluation can tell what a list has lost.
		return SourceInDoubt
	case !s.Marks.Trigger.Hub && e.Trigger != Present && !e.KindInDoubt:
		return Unbraked
	case s.Inherited && s.Need == Unwanted:
		return Inherited
	}
	return Counted
}
