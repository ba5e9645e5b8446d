package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

const (
	heldShown = 10
	// trickleGap is how soon deletions that sources or the hub's triggers cause must follow one another to count as one change. Deleting a
	// hundred sources with one command makes a hundred events.
	trickleGap = 5 * time.Second
)

// brake is what the brake remembers from one sweep to the next.
type brake struct {
	policy v1.PolicyReference
	held   *v1.HeldDeletions
	// counted is true once held has been confirmed under the present plan.
	counted bool
	// approved is the ID of the latest approval. A hold outlasts that while a failed request keeps its objects from going.
	approved string
	// trickled counts the deletions of the latest trickle that have passed, and lastDrop is when the last of them did.
	trickled int
	lastDrop time.Time
}

func (b *brake) replan(recount bool) {
	b.counted, b.trickled = false, 0
	if recount {
		b.held = nil
	}
}

// Held returns the deletions that wait for approval, or nil.
func (t *Table) Held() *v1.HeldDeletions { return t.brake.held }

// HeldProblem says what awaits approval, or is nil if nothing is known to under the present plan.
func (t *Table) HeldProblem(removal v1.Removal) *health.Problem {
	b := t.brake
	if b.held == nil || !b.counted || b.held.ID == b.approved {
		return nil
	}
	losses := words.Losses(b.held.Count, b.held.Overwrites)
	if b.held.Counting {
		return health.New(v1.ReasonProgressing, health.OnEvent, losses+" wait because "+b.held.Cause)
	}
	instead := "undo the change"
	if removal == v1.RemovalPolicyDeleted {
		instead = "to keep the objects, set orphanDownstreamOnPolicyDelete or apply a policy that `replaces` this one"
	}
	return health.New(v1.ReasonDeletionsHeld, health.OnEvent, fmt.Sprintf(
		"%s are held because %s; %s, or run `hub approve %s`", losses, b.held.Cause, instead, words.PolicyName(b.policy)))
}

// applyBrake allows or holds the braked deletions, and returns how many it has allowed.
func (t *Table) applyBrake(in Situation) (allowed int) {
	t.brake.approved = in.Approved
	braked, deletions := t.count(in)
	signal, why := decide.Brake(in.Plan.Spec(), deletions, t.standingHold())
	if signal == decide.Wait {
		t.wait(deletions)
		return 0
	}
	t.brake.counted = true
	for _, s := range t.strays {
		s.held = false
	}
	var held *v1.HeldDeletions
	if signal != decide.Go {
		held = describe(braked, why)
		held.Counting = signal == decide.Count
	}
	switch {
	case signal == decide.Go, signal == decide.Count && held.ID == in.Approved:
		t.brake.held = nil
		t.brake.notePassed(braked, deletions.Passed)
		return allow(braked)
	case held.ID == in.Approved:
		t.report.Log.Info("Held deletions were approved", "count", held.Count, "id", held.ID)
		t.brake.held, t.brake.trickled = nil, 0
		return approve(braked)
	case signal == decide.Count && held.ID == in.FleetHeld:
		held.Counting, held.Cause = false, decide.OverFleetLimit
	}
	t.hold(braked, held, in.Plan.Removal)
	return 0
}

func (t *Table) hold(strays []*stray, held *v1.HeldDeletions, removal v1.Removal) {
	before := t.brake.held
	t.brake.held = held
	for _, s := range strays {
		s.held = true
	}
	isNews := before == nil || before.ID != held.ID || before.Counting
	if isNews && !held.Counting {
		t.report.Log.V(1).Info("Holding deletions", "count", held.Count, "cause", held.Cause, "id", held.ID)
		t.report.Event(corev1.EventTypeWarning, v1.ReasonDeletionsHeld, downstream.Key{}, t.HeldProblem(removal).Message)
	}
}

// count returns the strays on which the brake is to decide now, and all that they are counted with.
func (t *Table) count(in Situation) (braked []*stray, deletions decide.Deletions) {
	for _, s := range t.strays {
		isBraked := s.decision.Destroys() && s.decision.Braking > s.allowed
		switch {
		case isBraked && in.Unfinished.Passed(s.appeared): // the change that caused it can cause no more
			braked = append(braked, s)
			deletions.Add(s.cause, s.decision)
		case isBraked:
			deletions.Undecided++
		case s.decision.Action == decide.Investigate && s.problem != nil:
			deletions.Add(s.cause, decide.Decision{Action: decide.Postpone})
		case !s.mayGo():
			deletions.Add(s.cause, s.decision)
		}
	}
	if len(braked) > 0 {
		deletions.Postponed += in.Triggers.ClaimsAtRisk()
	}
	if slices.ContainsFunc(braked, t.brake.continuesTrickle) {
		deletions.Passed = t.brake.trickled
	}
	return braked, deletions
}

// wait keeps a hold for as long as any stray may belong to it, so that a passing failure cannot lift it.
func (t *Table) wait(deletions decide.Deletions) {
	b := &t.brake
	var stillHeld []*stray
	for _, s := range t.strays {
		switch {
		case s.isKept():
			s.held = false
		case !b.counted && mayInclude(b.held, s):
			s.held = true
		}
		if s.held {
			stillHeld = append(stillHeld, s)
		}
	}
	switch {
	case len(stillHeld) == 0:
		b.held = nil
	case deletions.Undecided == 0 && b.approvesPostponed(stillHeld):
		b.held = nil
		for _, s := range stillHeld {
			s.held = false
		}
		approve(stillHeld)
	case b.held != nil && b.held.Counting: // the set is about to change, and is offered anew then
	case b.held != nil && len(stillHeld) < int(b.held.Count) && deletions.Undecided == 0: // some have gone, or are wanted again
		b.held = describe(stillHeld, b.held.Cause)
	}
	b.counted = b.counted || deletions.Undecided == 0
}

// approvesPostponed reports whether the approval is of just these strays, and they all wait for some trigger to recover.
// That may be never, and status does not show an exempt trigger's failure, so the hold must not wait with them.
func (b *brake) approvesPostponed(strays []*stray) bool {
	if b.approved == "" || slices.ContainsFunc(strays, func(s *stray) bool { return s.decision.Action != decide.Postpone }) {
		return false
	}
	return describe(strays, "").ID == b.approved
}

// standingHold returns nil once nothing is left of what was held. Strays that have come since are counted afresh.
func (t *Table) standingHold() *v1.HeldDeletions {
	b := &t.brake
	for _, s := range t.strays {
		mayHaveBeenHeld := !b.counted && mayInclude(b.held, s)
		if s.held || mayHaveBeenHeld {
			return b.held
		}
	}
	return nil
}

// mayInclude is all that can be told from a stored hold, which names only its first few objects. An object that is to
// be replaced has its source back.
func mayInclude(held *v1.HeldDeletions, s *stray) bool {
	if held == nil {
		return false
	}
	if held.Cause == decide.SourceGone && s.need == decide.Replacement {
		return false
	}
	return int(held.Count) > len(held.Objects) || slices.Contains(held.Objects, s.Key.String())
}

func (b *brake) continuesTrickle(s *stray) bool {
	return s.cause.Trickles() && s.appeared.Sub(b.lastDrop) < trickleGap
}

// notePassed adds deletions to the trickle. earlier is how many had passed of the one that they continue.
func (b *brake) notePassed(strays []*stray, earlier int) {
	for _, s := range strays {
		if s.cause.Trickles() {
			earlier++
			b.trickled, b.lastDrop = earlier, time.Now()
		}
	}
}

func allow(strays []*stray) int {
	for _, s := range strays {
		s.allowed = s.decision.Braking
	}
	return len(strays)
}

// approve covers the objects, whatever their last look finds to be the reason for deleting them.
func approve(strays []*stray) int {
	for _, s := range strays {
		s.allowed = decide.MakesRoom
	}
	return len(strays)
}

func (s *stray) sightedVersion() string {
	if s.sighting == nil {
		return ""
	}
	return s.sighting.Version
}

// describe reorders the strays. The ID is a stored format: an approval must mean the same to every release.
func describe(strays []*stray, why string) *v1.HeldDeletions {
	slices.SortFunc(strays, func(a, b *stray) int {
		return cmp.Or(cmp.Compare(a.Key.Name.Namespace, b.Key.Name.Namespace), cmp.Compare(a.Key.Name.Name, b.Key.Name.Name), cmp.Compare(a.UID, b.UID),
			cmp.Compare(a.Key.Patch, b.Key.Patch))
	})
	held := &v1.HeldDeletions{Count: int32(len(strays)), Cause: why}
	uids := make([]string, len(strays))
	for i, s := range strays {
		uids[i] = string(s.UID)
		if s.Key.Patch != 0 {
			uids[i] += fmt.Sprint("/", s.Key.Patch)
		}
		if s.need == decide.Blanking { // the object outlives its approval, which must not cover the next time
			uids[i] += "@" + s.sightedVersion()
			held.Overwrites++
		}
		if i < heldShown {
			held.Objects = append(held.Objects, s.Key.String())
		}
	}
	held.ID = digest.Stable(16, uids...)
	return held
}
