package exception

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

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
	Since  time.Time         `json:"since"`
	// Namespaces are those in which a policy of the name is on its way out. It is empty during the grace, which is for all.
	Namespaces []string `json:"namespaces,omitempty"`
}

func (d droppedName) covers(policy v1.PolicyReference) bool {
	return d.Policy == exceptedAs(policy) && (len(d.Namespaces) == 0 || slices.Contains(d.Namespaces, policy.Namespace))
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
	dropped, named := slices.Clone(earlier.Dropped), k.named()
	for _, name := range earlier.named() {
		dropped = append(dropped, droppedName{Policy: name, Since: now})
	}
	return slices.DeleteFunc(dropped, func(d droppedName) bool { return slices.Contains(named, d.Policy) })
}

// stillHeld returns the dropped names for which an exception holds on, given all policies.
func (k kept) stillHeld(policies []unstructured.Unstructured, now time.Time) (held []droppedName) {
	for _, dropped := range k.Dropped {
		if now.Sub(dropped.Since) < renameGrace {
			held = append(held, dropped)
		} else if dropped.Namespaces = leavingIn(policies, dropped.Policy, k.named()); len(dropped.Namespaces) > 0 {
			held = append(held, dropped)
		}
	}
	return held
}

// leavingIn returns the namespaces in which the policy of a name is being deleted, or is replaced by one of some successors.
// That of a policy without a namespace is "".
func leavingIn(policies []unstructured.Unstructured, former v1.ExceptedPolicy, successors []v1.ExceptedPolicy) []string {
	exists, isLeaving := sets.New[string](), sets.New[string]()
	for i := range policies {
		p := &policies[i]
		name := exceptedAs(policy.ReferenceTo(p))
		if name == former {
			exists.Insert(p.GetNamespace())
		}
		replaces := name.Kind == former.Kind && slices.Contains(successors, name) && slices.Contains(replacesOf(p), former.Name)
		if replaces || name == former && p.GetDeletionTimestamp() != nil {
			isLeaving.Insert(p.GetNamespace())
		}
	}
	return sets.List(exists.Intersection(isLeaving))
}

// alsoFor returns the exception with some dropped names.
func (e *Exception) alsoFor(dropped []droppedName) *Exception {
	wider := *e
	wider.dropped = dropped
	return &wider
}

func (e *Exception) equals(other *Exception) bool {
	same := func(a, b droppedName) bool { return a.Policy == b.Policy && slices.Equal(a.Namespaces, b.Namespaces) }
	return e.compiled == other.compiled && slices.EqualFunc(e.dropped, other.dropped, same)
}
