package decide

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/downstream"
)

// Successors is how it stands with whatever a trigger wants in place of a stray: its objects of that kind, in that namespace.
type Successors uint8

const (
	// Written successors exist, or there are none.
	Written Successors = iota
	// CrowdedOut successors were refused for something that the stray may be holding, such as a node port or a quota.
	CrowdedOut
	// Unwritten successors have failed otherwise, or the trigger cannot be evaluated.
	Unwritten
)

// Failures has the writes of one trigger that failed.
type Failures map[kindInNamespace]Successors

type kindInNamespace struct {
	resource  schema.GroupResource
	namespace string
}

// Add enters an object that could not be written.
func (f Failures) Add(object downstream.Key, refusal Refusal) {
	state, where := Unwritten, kindInNamespace{object.Resource, object.Name.Namespace}
	if refusal == NoRoom || refusal == MustMakeRoom {
		state = CrowdedOut
	}
	f[where] = max(f[where], state)
}

// SuccessorsOf answers for one of the trigger's strays.
func (f Failures) SuccessorsOf(stray downstream.Key) Successors {
	return f[kindInNamespace{stray.Resource, stray.Name.Namespace}]
}
