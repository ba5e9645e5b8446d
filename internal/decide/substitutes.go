package decide

import (
	"github.com/fleetgen/fleetgen/internal/downstream"
)

// Substitutes is how it stands with whatever a trigger wants in place of a stray: its objects of that kind, in that namespace.
type Substitutes uint8

const (
	// Written substitutes exist, or there are none.
	Written Substitutes = iota
	// CrowdedOut substitutes were refused for something that the stray may be holding, such as a node port or a quota.
	CrowdedOut
	// Unwritten substitutes have failed otherwise, or the trigger cannot be evaluated.
	Unwritten
)

// SubstitutesAfter says what it means for a stray that its trigger could not write some object or patch. A patch waits for no
// other in the same object, since those are exchanged in one write.
func SubstitutesAfter(failed downstream.Key, refusal Refusal, stray downstream.Key) Substitutes {
	switch {
	case failed.Resource != stray.Resource || failed.Name.Namespace != stray.Name.Namespace:
		return Written
	case failed.Patch != 0 && stray.Patch != 0 && failed.Whole() == stray.Whole():
		return Written
	case refusal == NoRoom || refusal == MustMakeRoom:
		return CrowdedOut
	}
	return Unwritten
}
