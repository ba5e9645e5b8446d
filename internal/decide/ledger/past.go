package ledger

import (
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Trigger is what the ledger must know of one.
type Trigger struct {
	UID types.UID
	// IsCluster is true for the one trigger of a oncePerCluster policy, which has no Times and no Operations.
	IsCluster bool
	Times     edits.Times
	// Operations are those that the policy's rules name for it.
	Operations engine.Operations
}

// Past is what a ledger says of one trigger.
type Past struct {
	// Due is the time of the latest event that its metadata shows and that the policy acts on, or 0.
	Due   int64
	Entry Entry
	// Presumed is true if its Entry rests on the marks of an earlier release, which hold only if it matches.
	Presumed bool
}

// Recall returns the past of a trigger that has just come into sight. recorded is its entry in the ledger's Record.
func Recall(stored *v1.Ledger, recorded Entry, t Trigger, evaluation v1.Evaluation) Past {
	start := stored.Start.Unix()
	p := Past{Entry: recorded}.Updated(t, evaluation, start)
	if p.Entry == None && !evaluation.Synchronize.On() && FromMarks(stored, t.UID, p.Due) {
		p.Entry, p.Presumed = ServedAt(p.Due, start, t.Operations), true
	}
	return p
}

// Updated returns the past once the trigger or the policy has changed.
func (p Past) Updated(t Trigger, evaluation v1.Evaluation, start int64) Past {
	p.Due = start
	if !t.IsCluster {
		p.Due = Due(t.Times, t.Operations, evaluation, start)
	}
	p.Entry = p.Entry.Under(p.Due, start, t.Operations)
	return p
}

// WithObject returns the past of a trigger whose name is on a synchronized downstream, which was made at some time. A policy
// that has stopped synchronizing kept no record, so only such objects tell which triggers it has served.
func (p Past) WithObject(t Trigger, made, start int64) Past {
	if p.Entry == None && t.Times.Created <= made {
		p.Entry = ServedAt(p.Due, start, t.Operations)
	}
	return p
}

// State returns where the trigger stands.
func (p Past) State(synchronized bool) State { return p.Entry.State(p.Due, synchronized) }
