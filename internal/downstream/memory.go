package downstream

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// Memory is what Sync learned of one object. Mostly it only saves requests. But it is all that tells an object from
// which admission strips the owner annotation from a stranger's: without it, that is a conflict.
type Memory struct {
	// Wanted and Live are the Contents that were last found to agree. Live is 0 if none is known to: Sync leaves it so
	// for an incomplete object, and a caller sets it so to have the object looked at again.
	Wanted, Live uint64
	ownBody      uint64
	// incomplete is the Content of an object that was as near to Wanted as the API server would have it.
	incomplete uint64
	// unmarked digests the UID of an object that our own write left without the owner annotation.
	unmarked uint64
	// admitted is true if the object may hold something that admission adds only to a new one.
	admitted bool
}

func (m Memory) isEmpty() bool      { return m.Wanted == 0 }
func (m Memory) isIncomplete() bool { return m.incomplete != 0 }

// isOf reports whether the policy still wants what it wanted then.
func (m Memory) isOf(wanted *Wanted) bool { return m.Wanted == wanted.Content }

func (m Memory) wroteUnmarked(live *unstructured.Unstructured) bool {
	return m.unmarked == digest.Of(string(live.GetUID()))
}

func (j *job) remember(stored *unstructured.Unstructured, incomplete *IncompleteError) Memory {
	memory := Memory{Wanted: j.wanted.Content, admitted: j.keptAdmitted || j.mayHoldAdmitted(stored)}
	content := Content(stored, &j.wanted.Marks)
	if incomplete == nil {
		memory.Live, memory.ownBody = content, j.rules.ownBody(j.wanted, stored)
		return memory
	}
	memory.incomplete = content
	if j.wanted.marksOf(stored) == nil {
		memory.unmarked = digest.Of(string(stored.GetUID()))
	}
	return memory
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
		return Memory{Wanted: live, Live: live}, true
	}
	stored, known := w.stored.Get(body(wanted.Object))
	if known && live == digest.Join(stored.ownBody, ownMetadata(wanted.Object, &wanted.Marks)) {
		return Memory{Wanted: wanted.Content, Live: live, ownBody: stored.ownBody, admitted: stored.admitted}, true
	}
	return memory, false
}
