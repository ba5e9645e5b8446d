package write

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// refused works out what a failed write waits for. It reads that through the Source, so that the trigger depends on it.
func (p *Plan) refused(ctx context.Context, t target, err error) Result {
	result := t.Failed(err)
	result.Refusal = decide.RefusalOf(p.Spec, t.wanted, err)
	switch result.Refusal {
	case decide.NameTaken:
		result.Memory.Writer.UID = "" // if it was the policy's, it has changed hands
		if !p.watchHolder(ctx, t) {
			result.Problem = health.New(result.Problem.Reason, health.WithBackoff, result.Problem.Message)
		}
	case decide.MustReplace, decide.MustMakeRoom:
		if problem := p.adoptToReplace(ctx, t, err); problem != nil {
			result.Problem = problem
			return result
		}
		entry := t.watcher.Entry(t.wanted.Key().Name)
		switch {
		case index.Prunable(entry, p.Owns):
			return p.replacement(ctx, t, result)
		case entry != nil && entry.Summary.Terminating:
			result.Problem = nil // awaitFinalizers tells of it
		default: // the watch has yet to show it as ours
			result.Problem = health.Explain(health.ErrSuperseded, false)
		}
	case decide.NamespaceEnding, decide.NamespaceMissing:
		result.Problem = p.awaitNamespace(ctx, t, result.Refusal)
	}
	return result
}

// adoptToReplace marks someone else's object that is to be replaced, unless that would not be deleted after all.
func (p *Plan) adoptToReplace(ctx context.Context, t target, refusal error) *health.Problem {
	immutable, _ := errors.AsType[*downstream.ImmutableError](refusal)
	live := immutable.Unadopted
	if live == nil || p.View.Prunable(live) != nil || live.GetDeletionTimestamp() != nil {
		return nil
	}
	if problem := p.keepsState(ctx, t, live); problem != nil { // the index would not tell of a change of it
		return health.New(problem.Reason, health.WithBackoff, problem.Message)
	}
	marked, err := p.Writer.AdoptToReplace(ctx, t.wanted, live)
	if err != nil {
		return t.explain(err)
	}
	t.watcher.Observe(marked)
	p.record(t.change(live, marked))
	return nil
}

// replacement asks for the deletion of an object that cannot be updated. One that is in the way of its replacement keeps
// its problem, by which its deletion is known to need approval.
func (p *Plan) replacement(ctx context.Context, t target, result Result) Result {
	live, err := t.watcher.Get(ctx, t.wanted.Key().Name)
	problem := t.explain(err)
	if live != nil {
		problem = p.keepsState(ctx, t, live)
	}
	if problem != nil {
		result.Problem = problem
		return result
	}
	result.Need = decide.Replacement
	if result.Refusal == decide.MustReplace {
		result.Problem = nil
	}
	return result
}

// keepsState returns a problem if replacing the object would delete stateful objects with it.
func (p *Plan) keepsState(ctx context.Context, t target, live *unstructured.Unstructured) *health.Problem {
	state, err := p.View.Inquire().StateOf(ctx, live)
	if state == "" {
		return t.explain(err)
	}
	return health.New(v1.ReasonImmutable, health.OnEvent, decide.NotReplaced(t.wanted.Key(), state))
}

// watchHolder reports whether an event will tell when the object that is in the way changes or goes.
func (p *Plan) watchHolder(ctx context.Context, t target) bool {
	name := t.wanted.Key().Name
	holders, err := t.Source.Read(ctx, engine.Read{Resource: t.wanted.Resource, Namespace: name.Namespace, Name: name.Name})
	return err == nil && len(holders) > 0
}

// awaitNamespace returns nil if the object is no longer wanted by anyone: its namespace is going, or has gone and taken
// the trigger with it.
func (p *Plan) awaitNamespace(ctx context.Context, t target, refusal decide.Refusal) *health.Problem {
	name := t.wanted.Key().Name.Namespace
	namespace, err := t.Source.Namespace(ctx, name)
	if err != nil {
		return t.explain(err)
	}
	holdsTrigger := t.wanted.Marks.Trigger.Namespace == name
	switch {
	case namespace != nil && namespace.GetDeletionTimestamp() != nil && refusal == decide.NamespaceEnding:
		return nil
	case namespace != nil: // the watch and the answer disagree
		return health.Waiting(health.WithBackoff, "namespace "+name)
	case holdsTrigger:
		return nil
	}
	return health.Waiting(health.OnEvent, "namespace "+name)
}

// awaitFinalizers reports an object that a finalizer keeps from being deleted and made anew.
func (p *Plan) awaitFinalizers(ctx context.Context, t target) *health.Problem {
	key := t.wanted.Key()
	if entry := t.watcher.Entry(key.Name); entry == nil || !entry.Summary.Terminating {
		return nil
	}
	if key.Name.Namespace != "" {
		namespace, err := t.Source.Namespace(ctx, key.Name.Namespace)
		if namespace == nil || namespace.GetDeletionTimestamp() != nil {
			return t.explain(err)
		}
	}
	return health.Waiting(retryOf(t.wanted.Marks.OneShot), "the finalizers of "+key.String()+", which was deleted")
}
