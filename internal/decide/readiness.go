package decide

import (
	"slices"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Patience is how long a write or a deletion may be due while its policy is Ready. A rotation then shows as
// Progressing, and one quick repair does not.
const Patience = 5 * time.Second

// Progress is how far a policy has come in a member since it last began, changed or was resumed.
type Progress uint8

const (
	// Evaluating lasts until every trigger has been served once. A trigger's problem may be an old one until then.
	Evaluating Progress = iota
	// Sweeping lasts until what they no longer want is dealt with.
	Sweeping
	// Steady follows.
	Steady
)

// Activity says whether a policy may write in a member.
type Activity uint8

const (
	// Active policies may.
	Active Activity = iota
	// Suspending ones may not, but have writes under way.
	Suspending
	// Suspended ones have none.
	Suspended
)

// Health is all that bears on whether a policy is enforced in a member.
type Health struct {
	Activity Activity
	Progress Progress
	// Leaving is true while the policy is being taken off the member.
	Leaving bool
	// OneShot is true if it does not synchronize, and so enforces nothing.
	OneShot bool
	Mode    v1.Mode
	// Faults keep the policy as a whole from working, as a watch that is not current does.
	Faults []v1.Problem
	// Problems concern single triggers and objects, or held deletions.
	Problems []v1.Problem
	// Skipped is one of the kinds that the member lacks and may, or is empty.
	Skipped string
	// Overdue describes work that has been due for longer than Patience, or is nil.
	Overdue *v1.Problem
}

// Troubled reports whether anything is wrong, or late.
func (h Health) Troubled() bool { return len(h.Faults) > 0 || len(h.Problems) > 0 || h.Overdue != nil }

// Readiness returns the reason and the message of the Ready condition, which is true only with a reason that IsReady.
func Readiness(h Health) (reason, message string) {
	switch {
	case h.Activity == Suspended:
		return v1.ReasonSuspended, "nothing is written until the policy and the member are resumed"
	case len(h.Faults) > 0:
		return h.Faults[0].Reason, h.Faults[0].String()
	case h.Progress == Evaluating:
		return v1.ReasonProgressing, "evaluating triggers"
	case len(h.Problems) > 0:
		return h.Problems[0].Reason, h.Problems[0].String()
	case h.Overdue != nil:
		return v1.ReasonProgressing, h.Overdue.String()
	case h.Progress == Sweeping || h.Activity == Suspending:
		return v1.ReasonProgressing, "evaluating triggers"
	case h.Leaving:
		return v1.ReasonRemoved, "the policy has left the member"
	case h.Skipped != "":
		return v1.ReasonSkipped, "skipped, as onKindMissing allows: " + h.Skipped
	case h.Mode == v1.ModeObserve:
		return v1.ReasonObserving, "every trigger's objects are compared, and none is written"
	case h.Mode == v1.ModeProtect:
		return v1.ReasonEnforced, "every trigger is served, and the member refuses other people's changes"
	case h.OneShot:
		return v1.ReasonServed, "every trigger was served once"
	}
	return v1.ReasonEnforced, "every trigger is served"
}

// IsReady reports whether a policy's or an assignment's Ready condition is true with a reason.
func IsReady(reason string) bool {
	return slices.Contains([]string{v1.ReasonEnforced, v1.ReasonServed, v1.ReasonObserving, v1.ReasonSkipped, v1.ReasonNoMembers}, reason)
}
