package member

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/plan"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/sources"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/internal/member/write"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Host is an Assignment's way back to the hub. Only Save may block or call the Assignment.
type Host interface {
	health.Recorder
	// Changed says that Status may have changed.
	Changed()
	// Save stores Status now.
	Save(ctx context.Context) error
}

// Config is all that the hub tells an Assignment.
type Config struct {
	Generation int64
	Revision   *access.Revision
	Exceptions []*engine.Exception
	Cluster    engine.Cluster
	// Removal is how the policy is told to leave the member, if it is. Its plan is Asking until it has any permit that it
	// needs, and Leaving from then on.
	Removal   v1.Removal
	Suspended bool
	// Requester and Departed are as in an access.View.
	Requester bool
	Departed  []string
	// Created is when the policy was, by the hub's clock.
	Created time.Time
	// Pins is nil unless hub sources are staged.
	Pins *access.Pins
	// Prune and Budget are as in a v1.PolicyAssignmentSpec.
	Prune  *v1.Prune
	Budget v1.Budget
}

// seenCluster leaves out what cannot change any result.
func (c Config) seenCluster() engine.Cluster { return c.Revision.Policy.Sees(c.Cluster, c.Exceptions) }

// Assignment runs one policy in one member.
type Assignment struct {
	loop   *Loop
	ctx    context.Context
	cancel context.CancelFunc
	host   Host
	report health.Reporter

	// These parts are safe for concurrent use.
	flow    *queue.Flow
	sources *sources.Set[*triggers.Trigger]
	outputs *outputs.Set

	// The loop's lock guards all that follows.
	config    Config
	plan      *plan.Plan
	origins   *triggers.Origins
	triggers  *triggers.Table
	claims    policyClaims
	failures  failures
	brake     *strays.Brake
	deletions sets.Set[*deletion]

	setup  setup
	pass   pass
	review review
	rights rights
	tasks  tasks
	// status is what Status last returned.
	status v1.PolicyAssignmentStatus
}

// Assign starts a policy, from the status that was stored for it. That must have a start in its ledger.
func (l *Loop) Assign(policy v1.PolicyReference, stored v1.PolicyAssignmentStatus, config Config, host Host) *Assignment {
	log := logr.FromContextOrDiscard(l.ctx).WithValues("policy", policy.String())
	counters, dropCounters := metrics.ForPolicy(policy)
	a := &Assignment{
		loop: l, host: host, report: health.Reporter{Recorder: host, Member: config.Cluster.Name, Log: log, Counters: counters, Audit: l.hub.audit},
		flow: l.queue.NewFlow(), config: config, plan: l.newPlan(policy, config), claims: newPolicyClaims(), deletions: sets.New[*deletion](),
		pass: pass{assigned: time.Now()}, status: stored,
	}
	a.ctx, a.cancel = context.WithCancel(l.ctx)
	context.AfterFunc(a.ctx, dropCounters)
	a.flow.SetPaused(true)
	a.tasks.idle.L = &l.mu
	a.setup.task, a.setup.refresh, a.pass.task = a.newTask(a.setUp), a.newTask(a.refresh), a.newTask(a.closeKinds)
	a.rights.task, a.tasks.recovery = a.newTask(a.lookUpRights), a.newTask(a.recover)

	a.sources = sources.New(l.watches, l.hub.watches, a.onSource)
	a.outputs = outputs.New(outputs.Options{
		Holder: l.watches.NewHolder(a.onOutput), Owner: a.plan.Owner, Discovery: l.connection.Discovery(),
		Scope: watch.Scope{Namespace: policy.Namespace, Selector: downstream.Selector(l.hub.trust.HubName), User: a.plan.View.User()},
		Save:  host.Save, Added: a.setUpSoon,
	}, &stored)
	a.origins = triggers.NewOrigins(l.watches, l.hub.watches, a.onTrigger)
	a.triggers = triggers.NewTable(a.origins, a.flow, stored.Ledger, func(t *triggers.Trigger) { a.runTask(func() { a.evaluate(t) }) })
	a.failures = failures{a: a, byTrigger: map[*decide.Trigger]map[downstream.Key]*failure{}}
	a.brake = strays.NewBrake(a.report, policy, &stored, config.Budget, config.Removal)

	a.handle(func() {
		l.assignments = append(l.assignments, a)
		a.replan(true, 0)
		a.flow.AddAfter(a.setup.refresh, queue.Backlog, refreshPeriod())
		l.admit()
	})
	return a
}

// NewPlan returns what a policy works under, given its Config. The commands that preview its work use it too.
func NewPlan(base access.View, policy v1.PolicyReference, config Config) *plan.Plan {
	view := &base
	view.Policy, view.Revision, view.Cluster, view.Exceptions = policy, config.Revision.WithPrune(config.Prune), config.Cluster, config.Exceptions
	view.Created, view.Requester, view.Departed = config.Created, config.Requester, config.Departed
	if config.Pins != nil {
		view.HubSources = config.Pins
	}
	return plan.New(view, config.Removal, config.Budget.Permits)
}

func (l *Loop) newPlan(policy v1.PolicyReference, config Config) *plan.Plan {
	base := access.View{Trust: l.hub.trust, Hub: l.hub.connection, Member: l.connection, RandomKey: l.hub.randomKey, MemoryLimiter: l.hub.memory}
	return NewPlan(base, policy, config)
}

// begin lets the assignment's tasks run, when the loop's turn has come.
func (a *Assignment) begin() {
	if a.pass.admitted.IsZero() {
		a.pass.admitted = time.Now()
		a.flow.SetPaused(a.config.Suspended)
		a.reviewSoon()
	}
}

// Configure gives the assignment its latest Config. All of a member's assignments are given theirs when one has changed.
func (a *Assignment) Configure(config Config) {
	a.loop.mu.Lock()
	unchanged := a.config.Generation == config.Generation && a.config.changesTo(config) == 0 && a.config.Suspended == config.Suspended
	a.loop.mu.Unlock()
	if unchanged {
		return
	}
	a.handle(func() {
		old := a.config
		a.config = config
		a.flow.SetPaused(config.Suspended || a.pass.admitted.IsZero())
		if old.Removal != config.Removal || !reflect.DeepEqual(old.Budget, config.Budget) {
			a.brake.Configure(config.Budget, config.Removal)
		}
		removal := decide.RemovalInEffect(a.loop.hub.trust.Prune.Fill(config.Revision.WithPrune(config.Prune).Spec), config.Removal, config.Budget.Permits)
		revised, cause := old.Revision.Name != config.Revision.Name || removal != a.plan.Leaving, old.changesTo(config)
		if revised {
			cause |= decide.PolicyChanged
		}
		if cause != 0 || old.Suspended != config.Suspended {
			a.replan(revised, cause)
		}
		if old.Pins.Name() != config.Pins.Name() || old.Suspended != config.Suspended {
			a.pass.restart()
		}
	})
}

// changesTo says in what two Configs differ, as far as the results of evaluations depend on it.
func (c Config) changesTo(next Config) (cause decide.Cause) {
	steered := c.Removal != next.Removal || !reflect.DeepEqual(c.Prune, next.Prune) || !slices.Equal(c.Exceptions, next.Exceptions)
	memberChanged := c.Requester != next.Requester || !slices.Equal(c.Departed, next.Departed) || !reflect.DeepEqual(c.seenCluster(), next.seenCluster())
	if c.Revision.Name != next.Revision.Name || steered || memberChanged {
		cause |= decide.PolicyChanged
	}
	if c.Pins.Version() != next.Pins.Version() {
		cause |= decide.SourceChanged
	}
	return cause
}

// replan puts a plan for a.config in force, and has everything evaluated and judged again. A suspended policy is left
// with no plan in force: its events are still noted, and their tasks wait.
func (a *Assignment) replan(revised bool, cause decide.Cause) {
	old := a.plan
	old.Revoke()
	a.plan = a.loop.newPlan(old.Reference, a.config)
	if a.config.Suspended {
		a.plan.Revoke()
	}
	if a.plan.Leaving != "" && old.Leaving == "" {
		a.failures.tellOfConflicts()
		a.origins.Clear()
	}
	if !writeAlike(old, a.plan) {
		for c := range a.loop.table.claimsOf(a) {
			c.memory.Writer = downstream.Memory{UID: c.memory.Writer.UID}
		}
	}
	for s := range a.claims.strays {
		s.Reset()
	}
	a.brake.Recount()
	a.outputs.DropUnwatchable()
	a.outputs.Rescan()
	a.triggers.Replan(revised, cause)
	a.setup.due, a.setup.undiscovered, a.pass.replanned = a.setup.due.Earlier(health.Now()), nil, time.Now()
	if revised {
		a.pass.restart()
	}
	a.retryAll()
	a.loop.passOnLedgers(a)
}

// writeAlike reports whether an object that is as wanted under one plan's way of writing is so under another's too.
func writeAlike(a, b *plan.Plan) bool {
	return a == b || reflect.DeepEqual(downstream.RulesOf(a.Spec), downstream.RulesOf(b.Spec))
}

// passOnLedgers gives a policy the start and the served triggers of each that it replaces, since they are the same
// policy. It looks at the pairs that one assignment is in.
func (l *Loop) passOnLedgers(changed *Assignment) {
	passOn := func(from, to *Assignment) {
		if !to.plan.GoesOnFrom(from.plan) {
			return
		}
		if moved := to.triggers.Inherit(from.triggers.Ledger(from.plan.View.Synchronized(), false)); moved {
			to.replan(true, decide.PolicyChanged)
		}
		to.reviewSoon()
	}
	for _, other := range l.assignments {
		passOn(other, changed)
		passOn(changed, other)
	}
}

func (a *Assignment) worker() write.Worker {
	return write.Worker{Plan: a.plan, Outputs: a.outputs, Report: a.report, Tenants: a.loop.tenants}
}

// Stop ends the assignment, and returns once it can write no more. Status then gives its last state.
func (a *Assignment) Stop() {
	l := a.loop
	l.mu.Lock()
	defer l.mu.Unlock()
	a.cancel()
	a.plan.Revoke()
	a.flow.Close()
	for a.tasks.running > 0 {
		a.tasks.idle.Wait()
	}
	l.assignments = slices.DeleteFunc(l.assignments, func(other *Assignment) bool { return other == a })
	l.table.dropClaimsOf(a)
	l.checkTurn()
	a.origins.Close()
	a.outputs.Close()
	a.sources.Close()
}
