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

// History is what is known of a trigger's past.
type History struct {
	Ledger ledger.State
	// Generated is true if the member holds an object that was generated for it.
	Generated bool
}

// Due reports whether a trigger with this history is taken up if it matches.
func (h History) Due() bool { return h.Ledger != ledger.NotDue || h.Generated }

// TakeUp returns a trigger's standing, and its state in the ledger until its objects are written. found is what its
// evaluation showed: Unmatched, Ending, Exempt, Failing or Wanting.
func TakeUp(spec *v1.PolicySpec, h History, found Standing) (Standing, ledger.State) {
	matches := found == Wanting || found == Failing
	switch {
	case !matches && (h.Ledger == ledger.Pending || h.Ledger == ledger.Covered):
		return found, ledger.PassedOver
	case !matches:
		return found, h.Ledger
	case !h.Due():
		return NotTakenUp, ledger.NotDue
	case h.Ledger != ledger.Served && h.Ledger != ledger.Covered:
		return found, ledger.Pending
	case spec.Evaluation.Synchronize.On():
		return found, ledger.Served
	}
	return ServedOnce, ledger.Served
}

// Foregone returns the standing of a trigger that need not be evaluated, since nothing would be written whatever the
// result. It returns Unevaluated for any other. was is its standing until now.
func Foregone(spec *v1.PolicySpec, h History, was Standing) Standing {
	switch {
	case spec.Evaluation.Synchronize.On():
		return Unevaluated
	case h.Ledger == ledger.Served && was != Wanting && was != Failing:
		return was
	}
	return Unevaluated
}

// MayHaveGenerated reports whether a trigger that is not due can be taken up for the objects that it already has.
func MayHaveGenerated(spec *v1.PolicySpec) bool {
	return spec.Evaluation.Synchronize.On() || Adopts(spec) || len(spec.Replaces) > 0
}

// Adopts reports whether a policy takes over any objects that it did not generate.
func Adopts(spec *v1.PolicySpec) bool { return spec.Adopt != "" && spec.Adopt != v1.AdoptNever }

// GeneratedFor reports whether an object that a trigger wants was already generated for it: by this policy, perhaps
// before the hub or the member was rebuilt, by one that it replaces, by Kyverno or, if it runs a legacy rule, by another.
// wanted are the marks that the object would get.
func GeneratedFor(spec *v1.PolicySpec, wanted *downstream.Marks, live *unstructured.Unstructured) bool {
	marks := downstream.MarksOf(live)
	if marks == nil {
		return Adopts(spec) && downstream.ByKyverno(live)
	}
	return WrittenFor(spec, wanted, marks)
}

// WrittenFor is GeneratedFor by the marks of an object or a patch.
func WrittenFor(spec *v1.PolicySpec, wanted, marks *downstream.Marks) bool {
	if wanted.Replaces(marks.Owner, spec.Replaces) { // whose triggers may have been of another kind
		return marks.Trigger.Key() == wanted.Trigger.Key() || marks.Trigger.Key().Resource != wanted.Trigger.Key().Resource
	}
	// Another legacy rule's object counts before it is released, too, since its release causes no evaluation.
	ours := wanted.SamePolicy(marks.Owner) || wanted.BothLegacyRules(marks.Owner) && !marks.OneShot
	return spec.Evaluation.Synchronize.On() && ours && marks.Trigger.Key() == wanted.Trigger.Key()
}
