package exception

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
)

// One commit may rename a policy and change the name in its exceptions. The old policy goes on enforcing until the new one
// runs, and would revert what they cover. So an exception still holds for a name that an edit has dropped, while that
// policy is on its way out.

// renameGrace is how long the rest of such a commit has to arrive, since the exception may be applied first.
const renameGrace = 10 * time.Second

// droppedName is a policy that an edit has taken out of an exception. It is a stored format: fields may only be added.
type droppedName struct {
	Policy v1.ExceptedPolicy `json:"policy"`
	// GraceEnds is zero unless that edit also added a name.
	GraceEnds time.Time `json:"graceEnds,omitzero"`
}

// named returns an exception's policyRefs. A legacy one has none.
func (k kept) named() []v1.ExceptedPolicy {
	exception, _ := optional.DecodeReadable[v1.PolicyException](k.Object) // Compiling it reports what cannot be read.
	return exception.Spec.PolicyRefs
}

// droppedSince returns the names that an exception has dropped, given how it was last listed.
func (k kept) droppedSince(earlier kept, now time.Time) []droppedName {
	if k.Object.GetUID() == earlier.Object.GetUID() && k.Object.GetGeneration() == earlier.Object.GetGeneration() {
		return earlier.Dropped
	}
	before, after := earlier.named(), k.named()
	var graceEnds time.Time
	if slices.ContainsFunc(after, func(name v1.ExceptedPolicy) bool { return !slices.Contains(before, name) }) {
		graceEnds = now.Add(renameGrace)
	}
	dropped := slices.Clone(earlier.Dropped)
	for _, name := range before {
		dropped = append(dropped, droppedName{name, graceEnds})
	}
	return slices.DeleteFunc(dropped, func(d droppedName) bool { return slices.Contains(after, d.Policy) })
}

// stillHeld returns the dropped names for which an exception holds on, given all policies.
func (k kept) stillHeld(policies []unstructured.Unstructured, now time.Time) (held []droppedName) {
	for _, dropped := range k.Dropped {
		var exists, isLeaving bool
		named := k.named()
		for i := range policies {
			p := &policies[i]
			switch name := exceptedAs(policy.ReferenceTo(p)); {
			case name == dropped.Policy:
				exists, isLeaving = true, isLeaving || p.GetDeletionTimestamp() != nil
			case name.Kind == dropped.Policy.Kind && slices.Contains(named, name):
				isLeaving = isLeaving || slices.Contains(replacesOf(p), dropped.Policy.Name)
			}
		}
		if exists && isLeaving || now.Before(dropped.GraceEnds) {
			held = append(held, dropped)
		}
	}
	return held
}

// alsoFor returns the exception with some dropped names.
func (e *Exception) alsoFor(dropped []droppedName) *Exception {
	wider := *e
	for _, d := range dropped {
		wider.dropped = append(wider.dropped, d.Policy)
	}
	return &wider
}

func (e *Exception) equals(other *Exception) bool {
	return e.compiled == other.compiled && slices.Equal(e.dropped, other.dropped)
}
