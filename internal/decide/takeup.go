package decide

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

// Standing is where a trigger stands with a policy.
type Standing uint8

const (
	// Unevaluated triggers have yet to be looked at.
	Unevaluated Standing = iota
	// Unmatched triggers are outside the policy's constraints or conditions.
	Unmatched
	// Ending triggers are namespaces that are being deleted.
	Ending
	// Exempt triggers are covered by an exception. Nothing is written for them, and what they would want is kept.
	Exempt
	// ExemptAndFailing triggers are Exempt, and nobody can tell what they would want.
	ExemptAndFailing
	// NotTakenUp triggers may match, but have had no event that the policy acts on.
	NotTakenUp
	// ServedOnce triggers have had their objects from a policy that does not synchronize.
	ServedOnce
	// Failing triggers are taken up, and their evaluation fails.
	Failing
	// Wanting triggers are taken up, and their objects are to be written.
	Wanting
)

// TakenUp reports whether a trigger counts in the policy's status.
func (s Standing) TakenUp() bool { return s == ServedOnce || s == Failing || s == Wanting }

// TakeUp returns a trigger's standing. found is what its evaluation showed: Unmatched, Ending, Exempt, Failing or Wanting.
func TakeUp(state ledger.State, found Standing) Standing {
	switch {
	case found != Wanting && found != Failing:
		return found
	case state == ledger.NotDue:
		return NotTakenUp
	case state == ledger.Served:
		return ServedOnce
	}
	return found
}

// MayHaveGenerated reports whether a trigger that is not due can be taken up for the objects that it already has.
func MayHaveGenerated(spec *v1.PolicySpec) bool {
	return spec.Synchronizes() || Adopts(spec) || len(spec.Replaces) > 0
}

// Adopts reports whether a policy takes over any objects that it did not generate.
func Adopts(spec *v1.PolicySpec) bool { return spec.Adopt != "" && spec.Adopt != v1.AdoptNever }

// GeneratedFor reports whether an object takes up the triggers that want it. It does if the policy has generated it,
// perhaps before the hub or the member was rebuilt, or one that the policy replaces or adopts from.
func GeneratedFor(spec *v1.PolicySpec, owner downstream.Owner, live *unstructured.Unstructured) bool {
	marks := downstream.MarksOf(live)
	if marks == nil {
		return Adopts(spec) && downstream.ByKyverno(live)
	}
	return WrittenBy(spec, owner, marks)
}

// WrittenBy reports whether a policy counts an object or a patch with some marks as its own earlier work. Another legacy
// rule's object counts before it is released, too, since its release causes no evaluation.
func WrittenBy(spec *v1.PolicySpec, owner downstream.Owner, marks *downstream.Marks) bool {
	ours := owner.SamePolicy(marks.Owner) || owner.BothLegacyRules(marks.Owner) && !marks.OneShot
	return owner.Replaces(marks.Owner, spec.Replaces) || spec.Synchronizes() && ours
}
