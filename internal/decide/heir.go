package decide

import (
	"slices"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Kinship is the right that one policy has to what another gives up.
type Kinship uint8

const (
	// Unrelated policies have none.
	Unrelated Kinship = iota
	// Adopter policies may adopt any orphan.
	Adopter
	// Successor policies name the other in replaces.
	Successor
)

// KinshipOf never reaches across scope or namespace, so that no tenant can hold up or catch another's deletions.
func KinshipOf(heir v1.PolicyReference, spec *v1.PolicySpec, giver v1.PolicyReference) Kinship {
	switch {
	case heir == giver || heir.Kind != giver.Kind || heir.Namespace != giver.Namespace:
		return Unrelated
	case slices.Contains(spec.Replaces, giver.Name):
		return Successor
	case spec.Adopt == v1.AdoptAlways && spec.Evaluation.Synchronize.On():
		return Adopter
	}
	return Unrelated
}

// Heir is what a policy in the same member knows of an object that another has given up.
type Heir struct {
	Kinship Kinship
	Wants   bool
	// CaughtUp is true if it has evaluated every change until then.
	CaughtUp bool
	// Blind is true if it is suspended, or has problems that hide what it wants.
	Blind bool
	// Waited is the time since the object was given up.
	Waited time.Duration
}

// Interest is an Heir's answer.
type Interest uint8

const (
	// Declines lets the object be deleted.
	Declines Interest = iota
	// Considers asks for a moment.
	Considers
	// Blocks keeps it until the heir's problem is solved.
	Blocks
	// Takes has it released.
	Takes
)

// longestConsideration is how long a policy that merely may adopt holds up another's deletions.
const longestConsideration = 30 * time.Second

// Interest decides. A successor that cannot tell is waited for: a rename with a typo must not delete everything.
func (h Heir) Interest() Interest {
	switch {
	case h.Kinship == Unrelated:
		return Declines
	case h.Wants:
		return Takes
	case h.Blind && h.Kinship == Successor:
		return Blocks
	case h.Blind || h.CaughtUp:
		return Declines
	case h.Kinship == Successor || h.Waited < longestConsideration:
		return Considers
	}
	return Declines
}
