package downstream

import (
	"context"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/dynamic"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// maxTries bounds how often Sync starts over on an object that others keep changing.
const maxTries = 4

// ConflictError says that someone else's object has the wanted name.
type ConflictError struct {
	Key    Key
	Holder string
}

func (e *ConflictError) Error() string { return fmt.Sprintf("%s exists and %s", e.Key, e.Holder) }

// Writer writes the downstreams of one policy in one member. Every change to an existing object is conditional on the
// version that was judged. It is safe for concurrent use, and holds no lock during a request.
type Writer struct {
	server server
	rules  Rules
	// stored maps a wanted body to what the API server makes of it, which spares a dry run for each
	// of many equal downstreams. Only a body that holds all that is declared may be entered.
	stored *lru.Cache[uint64, defaulted]
}

// NewWriter returns a Writer.
func NewWriter(client dynamic.Interface, rules Rules) *Writer {
	stored, _ := lru.New[uint64, defaulted](64) // fails only on a size below 1
	return &Writer{server: server{client: client}, rules: rules, stored: stored}
}

// DryRun returns a Writer that asks the API server what each write would do, and stores nothing.
func (w *Writer) DryRun() *Writer {
	return &Writer{server: w.server.dry(), rules: w.rules, stored: w.stored}
}

// Outcome is the result of Sync.
type Outcome struct {
	// Before is nil if the object was created.
	Before, After *unstructured.Unstructured
	Memory        Memory
	// Incomplete is set while the stored object does not hold all that is declared. No event tells when it could, so the
	// caller must Sync again from time to time, with Memory. That stores nothing until it would help.
	Incomplete *IncompleteError
	// Completed says that the write only added what the API server would not keep before. It repaired no drift.
	Completed bool
}

// Written reports whether a change was stored.
func (o Outcome) Written() bool {
	return o.Before == nil || o.Before.GetResourceVersion() != o.After.GetResourceVersion()
}

// Sync makes an object as wanted. live is its last known state, or nil; Sync looks again if that proves stale.
func (w *Writer) Sync(ctx context.Context, wanted *Wanted, live *unstructured.Unstructured, memory Memory) (Outcome, error) {
	if len(wanted.unknownMetadata) > 0 {
		return Outcome{}, &UnknownFieldError{Key: wanted.Key(), Fields: wanted.unknownMetadata, Taint: wanted.taint}
	}
	j := &job{server: w.server, rules: w.rules, stored: w.stored, wanted: wanted, memory: memory, unknown: sets.New[string]()}
	j.server.strict = wanted.authored
	ctx = request.OnUnknownField(ctx, j.noteUnknown)
	way := j.strategy()

	outcome, err := j.write(ctx, way, live)
	if wanted.authored {
		err = ExplainUnknown(err, wanted.Key(), wanted.taint)
	}
	if err != nil {
		return Outcome{}, Withheld(err, wanted.Object, outcome.Before)
	}
	if outcome.Written() && !w.server.dryRun {
		outcome.Completed = outcome.Before != nil && j.isRetry(outcome.Before)
		outcome.After = j.followUp(ctx, way, outcome)
	}
	outcome.Incomplete = j.incomplete(outcome.After)
	outcome.Memory = j.remember(outcome.After, outcome.Incomplete)
	return outcome, nil
}

// job is one call of Sync, and belongs to its goroutine.
type job struct {
	server server
	rules  Rules
	// stored is the Writer's.
	stored *lru.Cache[uint64, defaulted]
	wanted *Wanted
	memory Memory
	// unknown holds the paths of the fields that the API server has said it does not know.
	unknown sets.Set[string]
	// keptAdmitted says that the write carries something of admission's, and unexplained what it carries on doubt.
	keptAdmitted bool
	unexplained  []string
}

func (j *job) noteUnknown(warning string) { j.unknown.Insert(request.UnknownField(warning)) }

// write creates or updates the object, and starts over if it is not as it was last known.
func (j *job) write(ctx context.Context, way strategy, live *unstructured.Unstructured) (Outcome, error) {
	// An incomplete object may lack the label that the caller's watch selects on, and so exist unseen.
	lookFirst := live == nil && j.memory.isIncomplete()
	for tries := 1; ; tries++ {
		var err error
		if lookFirst || tries > 1 {
			live, err = j.server.get(ctx, j.wanted)
		}
		if err != nil {
			return Outcome{}, err
		}
		after, err := j.writeOnce(ctx, way, live)
		again := MayBeOutdated(err, live, tries) || isStale(err, live) || live == nil && j.isInOwnWay(ctx, err)
		if !again || tries == maxTries {
			return Outcome{Before: live, After: after}, err
		}
	}
}

// isInOwnWay reports whether a create was refused although the object exists. Validation and admission come before the
// name is found taken, and object to a second one: for its node port, or a quota.
func (j *job) isInOwnWay(ctx context.Context, refused error) bool {
	if !isRefusal(refused) {
		return false
	}
	live, _ := j.server.get(ctx, j.wanted) // the refusal is the better error to tell
	return live != nil
}

// isStale reports whether a write failed because the object is no longer as it was last known.
func isStale(err error, known *unstructured.Unstructured) bool {
	if known != nil && request.Gone(err, known.GetName()) {
		return true
	}
	return apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err)
}

func (j *job) writeOnce(ctx context.Context, way strategy, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	j.unexplained = nil
	if live == nil {
		return way.create(ctx)
	}
	marks := j.wanted.marksOf(live)
	ownership := j.wanted.Marks.ownership(live, marks, j.rules)
	inherited := marks != nil && j.wanted.Marks.Replaces(marks.Owner, j.rules.replaces)
	switch {
	case j.isRemembered(live, marks) && ownership != Ours:
	case ownership == Foreign:
		return nil, &ConflictError{j.wanted.Key(), Holder(live)}
	case ownership == Adoptable && !inherited && j.rules.adopt == v1.AdoptIdentical:
		if err := j.checkIdentical(ctx, live); err != nil {
			return nil, err
		}
		return j.adopt(ctx, live)
	case ownership == Adoptable && !inherited, marks.ToReplace:
		return j.adopt(ctx, live)
	}
	return way.update(ctx, live)
}

// followUp puts back what admission took from a write, as far as it is let, and returns the object as it then is.
// Its failures are not returned: the write has happened and must be remembered, and the retry of an incomplete object
// meets them again.
func (j *job) followUp(ctx context.Context, way strategy, written Outcome) *unstructured.Unstructured {
	stored := written.After
	if len(missingMarks(j.wanted, stored)) > 0 {
		stored = j.restoreMarks(ctx, way, stored)
	}
	if written.Before != nil {
		return stored
	}
	// Admission may treat an update otherwise than a create.
	incomplete := j.incomplete(stored)
	if incomplete == nil {
		return stored
	}
	j.memory = j.remember(stored, incomplete)
	updated, err := j.writeOnce(ctx, way, stored)
	if err != nil {
		return stored
	}
	return updated
}

// restoreMarks changes nothing but the marks of an object that we have just written, so that no other field can get
// the update refused.
func (j *job) restoreMarks(ctx context.Context, way strategy, written *unstructured.Unstructured) *unstructured.Unstructured {
	current := written
	for range maxTries {
		marked := current.DeepCopy()
		j.wanted.Marks.put(marked)
		updated, err := way.updateMarks(ctx, marked)
		if err == nil {
			return updated
		}
		if !apierrors.IsConflict(err) {
			break
		}
		current, err = j.server.get(ctx, j.wanted)
		if err != nil || !isStillOurs(current, written) {
			break
		}
	}
	return written
}

// isStillOurs reports whether an object is the one that we wrote, and nobody has claimed or disowned it since.
func isStillOurs(current, written *unstructured.Unstructured) bool {
	return current != nil && current.GetUID() == written.GetUID() && ownerAnnotation(current) == ownerAnnotation(written)
}

// incomplete says what a stored object lacks, or returns nil. A one-shot object is never repaired, so nothing could
// end a report on it.
func (j *job) incomplete(stored *unstructured.Unstructured) *IncompleteError {
	if j.wanted.Marks.OneShot {
		return nil
	}
	fields := j.shortfall(stored).fields
	if len(fields)+len(j.unexplained) == 0 {
		return nil
	}
	return &IncompleteError{Key: j.wanted.Key(), Fields: fields, Unexplained: j.unexplained, sensitive: MayHoldSecrets(j.wanted.Object)}
}

func (j *job) shortfall(stored *unstructured.Unstructured) shortfall {
	return j.rules.shortfall(j.wanted, stored, j.unknown)
}
