package strays

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

const heldShown = 10

// outlook is how a stray stands with the brake.
type outlook uint8

const (
	// free strays need no permit: they stay, or may go without one.
	free outlook = iota
	// braked strays are to be deleted, and need one.
	braked
	// postponed strays stay until a trigger's problem is solved, and may be wanted then.
	postponed
	// unreadable strays cannot be judged, since a request is refused. undecided ones will be, at once or after an outage.
	unreadable
	undecided
)

func (s *Stray) outlook(decision decide.Decision) outlook {
	switch action := decision.Action; {
	case decision.Braking != decide.Unbraked:
		return braked
	case action == decide.Postpone:
		return postponed
	case action == decide.AwaitSuccessor, action == decide.Investigate && s.problem != nil && !s.problem.Transient:
		return unreadable
	case action == decide.Investigate, action == decide.Doubt, action == decide.TakeUpTrigger, action == decide.AwaitPeers:
		return undecided
	}
	return free
}

// tally sorts the strays that may need a permit.
type tally struct {
	// waiting are those to report. inDoubt is true if some are among them only because they were held before.
	waiting   []*Stray
	inDoubt   bool
	strictest decide.Braking
	// unreadable and undecided are the others that have no permit.
	unreadable, undecided []*Stray
	// covered has, by the ID of each permit, the strays that it covers.
	covered map[string][]*Stray
}

func (b *Brake) tally(p *decide.Policy, strays []*Stray) tally {
	sum := tally{covered: map[string][]*Stray{}}
	for _, s := range strays {
		decision := s.counted
		outlook := s.outlook(decision)
		if outlook == braked && s.Stage != Finished && p.Asking == "" { // The change that caused it may cause more.
			outlook = undecided
		}
		switch {
		case s.permit != nil:
			sum.covered[s.permit.ID] = append(sum.covered[s.permit.ID], s)
		case outlook == free:
		case outlook == braked:
			sum.waiting, sum.strictest = append(sum.waiting, s), max(sum.strictest, decision.Braking)
		case b.holds() && s.In(b.waiting): // Neither a restart nor a passing failure takes it out of the hold.
			sum.waiting, sum.inDoubt = append(sum.waiting, s), true
		case outlook == unreadable:
			sum.unreadable = append(sum.unreadable, s)
		case outlook == undecided:
			sum.undecided = append(sum.undecided, s)
		}
	}
	return sum
}

// Count makes the report. The caller must know all of the policy's strays, and have judged them. outage counts the objects
// that may be given up as soon as an API server recovers, and readsHub is as in v1.HeldDeletions.
func (b *Brake) Count(p *decide.Policy, strays []*Stray, outage int32, readsHub bool) {
	sum, wasHeld := b.tally(p, strays), b.holds()
	next := b.reportOn(p, sum, outage, readsHub)
	if !reflect.DeepEqual(next, b.waiting) {
		b.waiting = next
	}
	b.counted = true
	b.narrow(sum.covered)
	b.announce(wasHeld)
}

// reportOn returns nil if there is nothing to ask for.
func (b *Brake) reportOn(p *decide.Policy, sum tally, outage int32, readsHub bool) *v1.HeldDeletions {
	before, spec, asking := b.waiting, p.Spec, p.Asking != ""
	// A policy asks to leave even if that deletes nothing, but only once it knows all that it would delete.
	knowsAll := len(sum.unreadable)+len(sum.undecided) == 0
	asksToLeave := asking && knowsAll
	switch {
	case asking && !knowsAll && !b.holds():
		return nil
	case len(sum.waiting) == 0 && !asksToLeave:
		return nil
	}
	held := describe(sum.waiting, asking)
	held.Unreadable, held.Undecided = objectsOf(sum.unreadable), objectsOf(sum.undecided)+outage
	held.Leaving, held.ReadsHub = asking || p.Leaving != "", readsHub
	if held.Count > 0 {
		held.Cause = decide.ApprovalCause(spec.Prune, sum.strictest)
	}
	// A stray that cannot be judged now may still need the approval that it needed before.
	if held.Cause == "" && sum.inDoubt && !before.Counting && !b.budget.Hold.InForce() && decide.BrakesInMember(spec) {
		held.Cause = before.Cause
	}
	if held.Cause == "" {
		held.Counting, held.Cause = true, "they are being counted against the limits"
	}
	held.Since = b.since(held)
	return held
}

// since returns when a set began to wait. A request for a grant gets its full wait for the other members, however long
// something else was held before it.
func (b *Brake) since(held *v1.HeldDeletions) metav1.MicroTime {
	before := b.waiting
	if before == nil || before.Since.IsZero() || before.Counting != held.Counting || before.Leaving != held.Leaving {
		return metav1.NewMicroTime(time.Now().Truncate(time.Microsecond))
	}
	return before.Since
}

// describe reorders the strays. The ID is a stored format: an approval must mean the same to every release.
func describe(strays []*Stray, leaving bool) *v1.HeldDeletions {
	slices.SortFunc(strays, func(a, b *Stray) int {
		return cmp.Or(cmp.Compare(a.Key.Name.Namespace, b.Key.Name.Namespace), cmp.Compare(a.Key.Name.Name, b.Key.Name.Name), cmp.Compare(a.UID, b.UID),
			cmp.Compare(a.Key.Patch, b.Key.Patch))
	})
	held := &v1.HeldDeletions{Count: objectsOf(strays), Filter: filterOf(strays)}
	identities := make([]string, len(strays))
	for i, s := range strays {
		identities[i] = s.identity()
		switch {
		case leaving: // It is deleted, whatever else it needs.
		case s.Need == decide.Emptying:
			held.Overwrites++
		case s.Need == decide.Replacement:
			held.Replacements++
		}
		if len(held.Objects) < heldShown && (i == 0 || strays[i-1].UID != s.UID) {
			held.Objects = append(held.Objects, s.Key.String())
		}
	}
	held.ID = digest.Stable(16, identities...)
	return held
}

// objectsOf counts what some strays cost of the budget. The patches of one object go in one write, and count as one.
func objectsOf(strays []*Stray) int32 {
	objects := sets.New[types.UID]()
	for _, s := range strays {
		objects.Insert(s.UID)
	}
	return int32(len(objects))
}

func filterOf(strays []*Stray) []byte {
	fingerprints := make([]budget.Fingerprint, len(strays))
	for i, s := range strays {
		fingerprints[i] = s.fingerprint
	}
	return budget.NewFilter(fingerprints)
}

// identity tells a stray's loss from any other. Approving an overwrite does not approve the object's deletion.
func (s *Stray) identity() string {
	identity := string(s.UID)
	if s.Key.Patch != 0 {
		identity += fmt.Sprint("/", s.Key.Patch)
	}
	if s.Need == decide.Emptying {
		identity += "@"
	}
	return identity
}

// In reports whether the stray's loss is among those of a report. One that 0.2.0 stored has no filter, and may have any.
func (s *Stray) In(held *v1.HeldDeletions) bool {
	return len(held.Filter) == 0 || s.fingerprint.In(held.Filter)
}
