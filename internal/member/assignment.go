package member

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"
	"unique"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Host is an Assignment's way back to the hub. Only Save may block or call the Assignment.
type Host interface {
	// Changed says that Status may have changed. It is not called again until Status has been.
	Changed()
	// Save stores Status now.
	Save(ctx context.Context) error
	// Event records an Event on the policy.
	Event(eventType, reason, message string)
	// ExceptionFailed reports an exception that could not be evaluated.
	ExceptionFailed(name, message string)
}

// Config is all that the hub tells an Assignment.
type Config struct {
	Generation int64
	Revision   *access.Revision
	Exceptions []*engine.Exception
	Cluster    engine.Cluster
	Removal    v1.Removal
	Suspended  bool
	Approved   string
}

// plan is the part of a Config on which results depend. Work that began under another plan writes nothing more.
type plan struct {
	*access.View
	spec    *v1.PolicySpec
	removal v1.Removal
	writer  *downstream.Writer
}

func (p *plan) synchronized() bool { return p.spec.Evaluation.Synchronize.On() }

// Assignment runs one policy in one member.
type Assignment struct {
	loop   *Loop
	host   Host
	policy v1.PolicyReference
	owner  unique.Handle[downstream.Owner]
	log    logr.Logger
	ctx    context.Context
	cancel context.CancelFunc
	// loaded is the ledger as it was at the beginning: what earlier processes served.
	loaded v1.Ledger
	// saving makes those who need a kind recorded share one request.
	saving sync.Mutex

	triggerHolder, outputHolder, sourceHolder, hubHolder *holder

	mu     sync.Mutex
	config Config
	plan   *plan
	// running counts tasks under way, and idle is signalled when it reaches 0.
	running int
	idle    sync.Cond

	setup setup
	kinds map[schema.GroupResource]*triggerKind
	// triggers has every object in the kinds' scopes, whether it matches or not.
	triggers map[downstream.Key]*trigger
	// departed are served one-shot triggers that left a watcher's label selector, and may come back.
	departed  map[types.UID]struct{}
	deletions map[*deletion]struct{}
	// unsettled counts the triggers whose claims may be missing or out of date, and failing those with a problem.
	unsettled, failing int
	retriedAll         time.Time
	// passing is true from a new revision, or the beginning, until all is served and swept.
	passing bool
	// passed is true once that has happened.
	passed bool
	// ledgerOutdated is false until an owed trigger has matched. A restart owes all that do not, until it has looked.
	ledgerOutdated bool

	outputs      map[schema.GroupVersionResource]*output
	claims       map[downstream.Key]*claim
	deferred     []*trigger
	sweep        sweep
	sources      map[sourceScope]*source
	dependencies map[place]*dependency

	// status is the latest that Status returned.
	status   v1.PolicyAssignmentStatus
	notified bool
}

// Assign starts a policy, from the status that was stored for it. That must have a start in its ledger.
func (l *Loop) Assign(policy v1.PolicyReference, stored v1.PolicyAssignmentStatus, config Config, host Host) *Assignment {
	a := &Assignment{
		loop: l, host: host, policy: policy, loaded: stored.Ledger, status: stored,
		log:   logr.FromContextOrDiscard(l.ctx).WithValues("policy", policy.String()),
		kinds: map[schema.GroupResource]*triggerKind{}, triggers: map[downstream.Key]*trigger{},
		departed: map[types.UID]struct{}{}, deletions: map[*deletion]struct{}{},
		outputs: map[schema.GroupVersionResource]*output{}, claims: map[downstream.Key]*claim{},
		sources: map[sourceScope]*source{}, dependencies: map[place]*dependency{},
		sweep: sweep{strays: map[downstream.Key]*stray{}, held: stored.Held},
	}
	a.ctx, a.cancel = context.WithCancel(l.ctx)
	a.idle.L = &a.mu
	a.setup.run, a.sweep.run = a.guarded(a.setUp), a.guarded(a.sweepUp)
	a.triggerHolder, a.outputHolder = l.watches.NewHolder(a.handler(a.onTrigger)), l.watches.NewHolder(a.handler(a.onOutput))
	a.sourceHolder = l.watches.NewHolder(a.handler(func(e event) { a.onSource(false, e) }))
	a.hubHolder = l.hub.sources.NewHolder(a.handler(func(e event) { a.onSource(true, e) }))
	for _, kind := range stored.Kinds {
		a.outputs[schema.GroupVersionResource(kind)] = &output{recorded: true, saved: true}
	}
	l.mu.Lock()
	l.assignments[a] = struct{}{}
	l.mu.Unlock()
	a.Configure(config)
	return a
}

// Configure gives the assignment its latest Config.
func (a *Assignment) Configure(config Config) {
	a.mu.Lock()
	defer a.mu.Unlock()
	old := a.config
	a.config = config
	revised := old.Revision == nil || old.Revision.Name != config.Revision.Name || old.Removal != config.Removal
	if revised || !slices.Equal(old.Exceptions, config.Exceptions) || !reflect.DeepEqual(old.Cluster, config.Cluster) {
		a.replan(revised)
	}
	if old.Suspended && !config.Suspended {
		a.passing = true
		for _, t := range a.triggers {
			if t.causes != 0 {
				a.loop.queue.add(&t.task, false)
			}
		}
		a.retryAll()
	}
	if old.Approved != config.Approved {
		a.sweepSoon()
	}
	a.changed()
}

func (a *Assignment) replan(revised bool) {
	hub, config := a.loop.hub, a.config
	next := &plan{spec: config.Revision.Spec, removal: config.Removal, View: &access.View{
		Trust: hub.trust, Hub: hub.connection, Member: a.loop.connection, RandomKey: hub.randomKey,
		Cluster: config.Cluster, Policy: a.policy, Revision: config.Revision, Exceptions: config.Exceptions,
	}}
	next.writer = downstream.NewWriter(next.Client(), downstream.RulesOf(next.spec))
	if a.plan == nil {
		a.owner = unique.Make(next.Owner())
	} else if next.PruneLimit() > a.plan.PruneLimit() {
		a.sweep.held = nil // whoever raises the limit asks for a new count
	}
	a.plan, a.passing = next, a.passing || revised
	maps.DeleteFunc(a.outputs, func(_ schema.GroupVersionResource, out *output) bool { return out.unused() })
	for _, s := range a.sweep.strays {
		s.verdict = nil
	}
	for _, t := range a.triggers {
		a.mark(t, causePolicy)
	}
	a.loop.queue.add(&a.setup.task, true)
}

// Stop ends the assignment, and returns once it can write no more. Status then gives its last state.
func (a *Assignment) Stop() {
	a.mu.Lock()
	a.cancel()
	for a.running > 0 {
		a.idle.Wait()
	}
	for _, h := range []*holder{a.triggerHolder, a.outputHolder, a.sourceHolder, a.hubHolder} {
		h.Hold()
	}
	for _, t := range a.triggers {
		a.loop.queue.forget(&t.task)
	}
	a.loop.queue.forget(&a.setup.task)
	a.loop.queue.forget(&a.sweep.task)
	a.mu.Unlock()

	a.loop.mu.Lock()
	defer a.loop.mu.Unlock()
	delete(a.loop.assignments, a)
}

// guarded makes a task of work, which is called with a.mu held, and not while the assignment is suspended or stopped.
func (a *Assignment) guarded(work func(*plan)) func() {
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		if !a.active(a.plan) {
			return
		}
		a.running++
		work(a.plan)
		if a.running--; a.running == 0 {
			a.idle.Broadcast()
		}
		a.settle()
	}
}

// unlocked does I/O on behalf of a caller that holds a.mu.
func (a *Assignment) unlocked(do func()) {
	a.mu.Unlock()
	defer a.mu.Lock()
	do()
}

// active reports whether work may go on under a plan. The caller holds a.mu.
func (a *Assignment) active(p *plan) bool {
	return a.plan == p && !a.config.Suspended && a.ctx.Err() == nil
}

// handler calls onObject with a.mu held. A change in any watcher's health sets everything that failed going again.
func (a *Assignment) handler(onObject func(event)) func(watch.Event[summary]) {
	return func(e event) {
		a.mu.Lock()
		defer a.mu.Unlock()
		switch {
		case a.ctx.Err() != nil:
		case e.Old != nil || e.New != nil:
			onObject(e)
		default:
			a.retryAll()
		}
	}
}

func (a *Assignment) retryAll() {
	a.retriedAll = time.Now()
	a.loop.queue.add(&a.setup.task, true)
	for d := range a.deletions {
		a.loop.queue.add(&d.task, false)
	}
	if a.failing == 0 {
		return
	}
	for _, t := range a.triggers {
		if t.problem != nil && t.problem.transient {
			t.failures = 0
			a.mark(t, causeRetry)
		}
	}
}

// settle runs after every task, and starts what was waiting for the triggers.
func (a *Assignment) settle() {
	// Amid a backlog there is only progress to tell, unless the ledger is all that keeps a trigger from being served twice.
	amid := a.unsettled > 0 && a.setup.done == a.plan && a.plan.synchronized() && !a.config.Suspended
	if !amid || !a.notified && a.loop.hub.progress.Allow() {
		a.changed()
	}
	if !a.settled() {
		return
	}
	a.setup.loaded = true
	for _, t := range a.deferred {
		a.mark(t, causeClaims)
	}
	a.deferred = nil
	switch {
	case a.sweep.wanted && len(a.sweep.strays) == 0 && !a.passing && a.sweep.held == nil && a.sweep.problem == nil:
		a.sweep.wanted = false
	case a.sweep.wanted:
		a.sweepSoon()
	}
}

// settled reports whether every trigger has been evaluated under the current plan and sources.
func (a *Assignment) settled() bool { return a.unsettled == 0 && a.setup.done == a.plan }

func (a *Assignment) changed() {
	if !a.notified {
		a.notified = true
		a.host.Changed()
	}
}
