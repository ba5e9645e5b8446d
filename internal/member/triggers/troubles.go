package triggers

import (
	"iter"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
)

// Trouble is how a trigger's last evaluation failed, or the last write of one of its objects or patches. Either is retried
// by evaluating the trigger again.
type Trouble struct {
	// Problem is nil if there is no trouble.
	Problem *health.Problem
	// Refusal is what that of a write means.
	Refusal decide.Refusal
	// LacksSource is true if an evaluation has made all that it could, and only waits for a source.
	LacksSource bool
	// failures counts the tries in a row.
	failures int
}

// SetTrouble says how the write of an object has gone or, for the zero key, the evaluation. It returns the problem that was
// there before, and the time until the next try, or 0 if there is to be none.
func (tb *Table) SetTrouble(t *Trigger, key downstream.Key, next Trouble) (before *health.Problem, retry time.Duration) {
	last := t.troubles[key]
	if next.Problem == nil {
		if delete(t.troubles, key); last.Problem != nil && len(t.troubles) == 0 {
			t.troubles = nil
			delete(tb.troubled, index.DigestOf(t.Key))
		}
		return last.Problem, 0
	}
	if t.troubles == nil {
		t.troubles = map[downstream.Key]Trouble{}
	}
	next.failures = last.failures + 1
	t.troubles[key], tb.troubled[index.DigestOf(t.Key)] = next, t
	if next.Problem.Retry != health.OnEvent {
		retry = next.Problem.Delay(next.failures, len(tb.troubled))
	}
	return last.Problem, retry
}

// dropUnwantedTroubles forgets how the writes have gone that an evaluation no longer asks for.
func (tb *Table) dropUnwantedTroubles(t *Trigger, found *access.Assessment) {
	if len(t.troubles) == 0 {
		return
	}
	wanted := sets.New(downstream.Key{})
	for _, desired := range found.Objects {
		if found.Writes(desired) {
			wanted.Insert(downstream.KeyOf(desired))
		}
	}
	for key := range t.troubles {
		if !wanted.Has(key) {
			_, _ = tb.SetTrouble(t, key, Trouble{}) // No retry follows.
		}
	}
}

// FollowsSources reports whether what the trigger has read is to be watched. Nothing is written for one that does not.
func (t *Trigger) FollowsSources() bool {
	return t.Standing != decide.ServedOnce && t.Standing != decide.ExemptAndFailing
}

// RetryAll queues each trigger that waits for its next try. It leaves out those whose every try starts a watcher, and so
// would call for the next.
func (tb *Table) RetryAll() {
	for _, t := range tb.troubled {
		for key, trouble := range t.troubles {
			if trouble.Problem.Retry != health.OnEvent && t.FollowsSources() {
				trouble.failures = 0
				t.troubles[key] = trouble
				tb.flow.Add(&t.Task, queue.Backlog, queue.Horizon{})
			}
		}
	}
}

// Troubled counts the triggers that have any trouble.
func (tb *Table) Troubled() int { return len(tb.troubled) }

// Troubles returns those of the triggers that count.
func (tb *Table) Troubles() iter.Seq2[*Trigger, map[downstream.Key]Trouble] {
	return func(yield func(*Trigger, map[downstream.Key]Trouble) bool) {
		for _, t := range tb.troubled {
			if t.Counts() && !yield(t, t.troubles) {
				return
			}
		}
	}
}

// TroubleWith returns that of an object or a patch.
func (t *Trigger) TroubleWith(key downstream.Key) Trouble { return t.troubles[key] }

// Problem returns that of its last evaluation, or nil.
func (t *Trigger) Problem() *health.Problem { return t.evaluation().Problem }

func (t *Trigger) evaluation() Trouble { return t.troubles[downstream.Key{}] }

// Fails reports whether a trigger's last evaluation has left out anything but what a missing source would give.
func (t *Trigger) Fails() bool { return t.Problem() != nil && !t.evaluation().LacksSource }

// WritesFail reports whether some object or patch could not be written for the trigger.
func (t *Trigger) WritesFail() bool {
	return len(t.troubles) > 1 || len(t.troubles) == 1 && t.Problem() == nil
}

// Counts reports whether the trigger's troubles count against the policy: it is taken up, or may be.
func (t *Trigger) Counts() bool { return t.Standing.TakenUp() || t.mayBeTakenUp() }

// mayBeTakenUp reports whether a failed request is all that keeps a trigger from finding the downstreams that it may have.
func (t *Trigger) mayBeTakenUp() bool {
	return t.Standing == decide.NotTakenUp && t.Fails() && t.Problem().Unanswered()
}

// SubstitutesFor says how it stands with what the trigger wants in place of one of its strays.
func (t *Trigger) SubstitutesFor(stray downstream.Key) (substitutes decide.Substitutes) {
	if t.Fails() && t.Standing != decide.ExemptAndFailing {
		return decide.Unwritten
	}
	for key, trouble := range t.troubles {
		substitutes = max(substitutes, decide.SubstitutesAfter(key, trouble.Refusal, stray))
	}
	return substitutes
}

// Others says whether some trigger may want an object for which it has not been able to enter a wish. blind is also true
// if one fails that is not taken up, since an object of a replaced policy would take that up.
func (tb *Table) Others() (others decide.Others, blind bool) {
	for _, t := range tb.troubled {
		switch {
		case t.Standing == decide.Wanting && t.Fails(), t.mayBeTakenUp():
			others.Failing = true
		case t.evaluation().LacksSource || !t.known:
			others.Add(t.Standing, len(t.Objects) == 0)
		}
		blind = blind || t.Standing == decide.NotTakenUp
	}
	return others, blind || others != decide.Others{}
}

// Outage counts the objects of the triggers that cannot be evaluated while an API server is unwell. Those may be given
// up as soon as it recovers.
func (tb *Table) Outage() (objects int32) {
	for _, t := range tb.troubled {
		if t.Standing == decide.Failing && t.Fails() && t.Problem().Transient {
			objects += int32(len(t.Objects))
		}
	}
	return objects
}

// FailingWriter is given the index.DigestOf the trigger that a downstream names. It returns that trigger if its evaluation
// fails, and otherwise nil. One that failed before it could find its downstreams is taken up by this one.
func (tb *Table) FailingWriter(digest uint64) *Trigger {
	t := tb.troubled[digest]
	if t != nil && t.Standing == decide.NotTakenUp {
		tb.TakeUp(t.Key)
		t.Standing = decide.Failing
	}
	if t == nil || t.Standing != decide.Failing {
		return nil
	}
	return t
}
