package policy

import (
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// Under a fleet limit a member makes no braked deletion by itself. It offers the set in its status, and the policy's
// controller answers in the assignment's spec. The total is stored with each answer, so that no restart loses it.

const (
	// changeEnds is how long a policy must be at rest after deletions for the next ones to count as another change.
	changeEnds = 10 * time.Second
	recount    = 250 * time.Millisecond
)

// fleetCount is what one process remembers of the count between passes. It is never behind its own writes, as the cache can be.
type fleetCount struct {
	// known is false until a pass has read the stored count.
	known bool
	total *v1.PruneCount
	// since is when the offers that wait now began to, and granted has those that are in the total.
	since   time.Time
	granted sets.Set[offer]
}

type offer struct{ member, id string }

// apply answers the offers in a plan.
func (f *fleetCount) apply(s situation, p *plan) {
	change := digest.Stable(12, s.inForce.Revision, s.inForce.Selector, strconv.FormatBool(deleting(s.policy)))
	total := f.recall(s, change)
	count := decide.FleetCount{Passed: int(total.Count), Exceeded: total.Exceeded}
	offers, atRest := f.gather(p, &count)
	if len(offers) == 0 {
		f.since = time.Time{}
	} else if f.since.IsZero() {
		f.since = s.now
	}
	count.Waited = s.now.Sub(f.since)

	switch signal := decide.FleetBrake(s.fleetLimit, count); {
	case len(offers) == 0:
	case signal == decide.Wait:
		p.wait = sooner(p.wait, recount)
	default:
		total = f.answer(offers, signal, total, s.now)
	}
	f.total = &total
	left := changeEnds - s.now.Sub(total.Time.Time)
	switch {
	case s.fleetLimit == 0, total.Count == 0 && !total.Exceeded && count.Waiting == 0:
		f.total = nil
	case atRest && left <= 0:
		f.total = nil
	case atRest:
		p.wait = sooner(p.wait, left)
	}
	p.pruned = f.total
}

// recall returns the highest count of this change that is remembered or stored.
func (f *fleetCount) recall(s situation, change string) v1.PruneCount {
	records := []*v1.PruneCount{f.total}
	if !f.known {
		records, f.known = append(records, s.policy.Status.Pruned), true
	}
	for i := range s.assignments {
		records = append(records, s.assignments[i].Spec.Pruned)
	}
	total := v1.PruneCount{Change: change}
	for _, record := range records {
		if record == nil || record.Change != change {
			continue
		}
		total.Count, total.Exceeded = max(total.Count, record.Count), total.Exceeded || record.Exceeded
		if total.Time.Before(&record.Time) {
			total.Time = record.Time
		}
	}
	if total.Time.IsZero() {
		total.Time = metav1.NewTime(s.now.Truncate(time.Second))
	}
	return total
}

// gather fills in a count, and returns the slots that await an answer. atRest is true if no member can still have
// something to add to the latest change.
func (f *fleetCount) gather(p *plan, count *decide.FleetCount) (offers []*slot, atRest bool) {
	atRest = p.rollout == nil
	granted := sets.New[offer]()
	for _, slot := range p.slots {
		held := slot.held()
		switch {
		case slot.away() || slot.wanted.Suspend || slot.heldFor != "":
			atRest = false
		case slot.wanted.Revision == "" || slot.report().Reason == v1.ReasonRemoved:
		case held != nil && f.granted.Has(offer{slot.member.Name, held.ID}):
			granted.Insert(offer{slot.member.Name, held.ID})
			slot.wanted.Approved, slot.wanted.Pruned = held.ID, f.total
		case held != nil && held.ID != slot.wanted.Approved:
			count.Waiting += int(held.Count - held.Overwrites)
			if held.Counting && held.ID != slot.wanted.FleetHeld {
				offers = append(offers, slot)
			}
		case slot.state().phase == progressing:
			count.Busy++
		default:
			count.Silent++
		}
	}
	f.granted = granted
	return offers, atRest && count.Busy+count.Waiting+len(granted) == 0
}

func (f *fleetCount) answer(offers []*slot, signal decide.Signal, total v1.PruneCount, now time.Time) v1.PruneCount {
	total.Time = metav1.NewTime(now.Truncate(time.Second))
	total.Exceeded = total.Exceeded || signal == decide.Hold
	for _, slot := range offers {
		held := slot.held()
		if signal == decide.Hold {
			slot.wanted.FleetHeld = held.ID
			continue
		}
		total.Count += held.Count
		slot.wanted.Approved = held.ID
		f.granted.Insert(offer{slot.member.Name, held.ID})
	}
	for _, slot := range offers {
		slot.wanted.Pruned = &total
	}
	return total
}

// held returns the deletions that a member holds or offers under what is wanted of it now, or nil.
func (s *slot) held() *v1.HeldDeletions {
	if s.current == nil {
		return nil
	}
	spec, status := &s.current.Spec, &s.current.Status
	sameTask := spec.Revision == s.wanted.Revision && spec.Sources == s.wanted.Sources && spec.Removal == s.wanted.Removal
	answered := status.Held != nil && (spec.Approved == status.Held.ID || spec.FleetHeld == status.Held.ID)
	outdated := status.ObservedGeneration != s.current.Generation && !answered
	if !sameTask || outdated {
		return nil
	}
	return status.Held
}
