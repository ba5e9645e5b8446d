package downstream

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// Memory is what Sync learned of one object. Mostly it only saves requests. But it is all that tells a downstream which
// has lost its owner annotation from a stranger's object: without it, that is a conflict.
type Memory struct {
	// UID is that of the object which was last known to be the policy's.
	UID types.UID
	// Wanted and Live are the Contents that were last found to agree. Live is 0 if none is known to: Sync leaves it so
	// for an incomplete object, and a caller sets it so to have the object looked at again.
	Wanted, Live uint64
	ownBody      uint64
	// incomplete is the Content of an object that was as near to Wanted as the API server would have it.
	incomplete uint64
	// admitted is true if the object may hold something that admission adds only to a new one.
	admitted bool
}

func (m Memory) isEmpty() bool      { return m.Wanted == 0 }
func (m Memory) isIncomplete() bool { return m.incomplete != 0 }

// isOf reports whether the policy still wants what it wanted then.
func (m Memory) isOf(wanted *Wanted) bool { return m.Wanted == wanted.Content }

func (j *job) remember(stored *unstructured.Unstructured, incomplete *IncompleteError) Memory {
	memory := Memory{UID: stored.GetUID(), Wanted: j.wanted.Content, admitted: j.keptAdmitted || j.mayHoldAdmitted(stored)}
	content := Content(stored, &j.wanted.Marks)
	if incomplete == nil {
		memory.Live, memory.ownBody = content, j.rules.ownBody(j.wanted, stored)
		return memory
	}
	memory.incomplete = content
	return memory
}

// isRemembered reports whether live is the very object that was the policy's, and no hub has taken it over since. Whatever
// has happened to its marks, which may be nil, is then drift.
func (j *job) isRemembered(live *unstructured.Unstructured, marks *Marks) bool {
	own := &j.wanted.Marks
	switch {
	case j.memory.UID == "" || j.memory.UID != live.GetUID():
		return false
	case marks == nil || own.SamePolicy(marks.Owner):
		return true
	case marks.Hub != own.Hub && own.Installation != "" && InstallationOf(live) == own.Installation: // that hub would have left its own
		return true
	}
	// Another policy may have replaced this one. Forging managedFields gains nothing but a reported conflict.
	return managersOf(live).field("metadata").field("annotations").field(v1.AnnotationOwner).setter() == byOthers
}

// isRetry reports whether neither the object nor what is wanted has changed since it was found incomplete.
func (j *job) isRetry(live *unstructured.Unstructured) bool {
	return j.memory.isIncomplete() && j.memory.isOf(j.wanted) && j.memory.incomplete == Content(live, &j.wanted.Marks)
}

// Recall returns a Memory if a live object with this Content is known to be as wanted, and needs no closer look.
// A Content of 0 stands for an object without marks.
func (w *Writer) Recall(wanted *Wanted, live uint64, memory Memory) (Memory, bool) {
	inDoubt := !memory.isEmpty() && memory.Live == 0
	switch {
	case live == 0 || inDoubt || len(wanted.unknownMetadata) > 0:
		return memory, false
	case memory.isOf(wanted) && memory.Live == live:
		return memory, true
	case live == wanted.Content:
		return Memory{UID: memory.UID, Wanted: live, Live: live}, true
	}
	stored, known := w.stored.Get(wanted.body(wanted.Object))
	if known && live == digest.Join(stored.ownBody, ownMetadata(wanted.Object, &wanted.Marks)) {
		return Memory{UID: memory.UID, Wanted: wanted.Content, Live: live, ownBody: stored.ownBody, admitted: stored.admitted}, true
	}
	return memory, false
}
