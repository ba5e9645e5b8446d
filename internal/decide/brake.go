package decide

import (
	"fmt"

	"k8s.io/utils/ptr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

const defaultPruneLimit = 25

// Causes of a hold that later decisions go by. They are stored in status.
const (
	SourceGone = "a source on the hub is gone"
	inTheWay   = "what replaces them is refused for something that they may be holding, such as a node port or a quota"
)

// PruneLimit returns how many deletions the brake lets pass, or 0 if it is off.
func PruneLimit(spec *v1.PolicySpec) int { return int(ptr.Deref(spec.Prune.Limit, defaultPruneLimit)) }

// Deletions counts all that one change may come to delete in a member. Whatever is left out could slip past the brake a
// few at a time.
type Deletions struct {
	// Braked are known to be due.
	Braked int
	// Strictest is the strictest Braking among them.
	Strictest Braking
	// Passed have gone ahead already.
	Passed int
	// Postponed may follow once a problem is solved, which can take any time.
	Postponed int
	// Undecided may follow in a moment.
	Undecided int
}

// Add counts one stray.
func (d *Deletions) Add(cause Cause, fate Fate) {
	switch {
	case fate.Destroys() && fate.Braking != Unbraked:
		d.Braked++
		d.Strictest = max(d.Strictest, fate.Braking)
	case cause.Own():
	case fate.Action == Postpone:
		d.Postponed++
	case fate.Action == Investigate || fate.Action == Doubt || fate.Action == TakeUpTrigger:
		d.Undecided++
	}
}

// Signal is the brake's answer.
type Signal uint8

const (
	// Go lets the braked deletions go ahead.
	Go Signal = iota
	// Wait puts the question off until more is known. What is held stays so.
	Wait
	// Hold keeps them until they are approved.
	Hold
)

// Brake decides on deletions, and says why if they are to be held. held is what has been held until now: that stays
// held however far it shrinks.
func Brake(spec *v1.PolicySpec, d Deletions, held *v1.HeldDeletions) (Signal, string) {
	limit := PruneLimit(spec)
	likely := d.Braked + d.Passed + d.Postponed
	switch {
	case d.Strictest == MakesRoom:
		return Hold, inTheWay
	case limit == 0:
		return Go, ""
	case d.Braked == 0 && d.Postponed+d.Undecided > 0:
		return Wait, ""
	case d.Braked == 0:
		return Go, ""
	case d.Strictest == NeedsApproval:
		return Hold, SourceGone
	case likely > limit:
		return Hold, fmt.Sprintf("they exceed prune.limit (%d)", limit)
	case held != nil && held.Cause != inTheWay:
		return Hold, held.Cause
	case likely+d.Undecided > limit:
		return Wait, ""
	}
	return Go, ""
}
