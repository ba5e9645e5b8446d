package member

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"
	"unique"

	"github.com/go-logr/logr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/claims"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/plan"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/sources"
	"github.com/fleetgen/fleetgen/internal/member/sweep"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Host is an Assignment's way back to the hub. Only Save may block or call the Assignment.
type Host interface {
	health.Recorder
	// Changed says that Status may have changed. It is not called again until Status has been.
	Changed()
	// Save stores Status now.
	Save(ctx context.Context) error
}

// Config is all that the hub tells an Assignment.
type Config struct {
	Generation int64
	Revision   *access.Revision
	// Previous is the revision that the stored ledger speaks of, if that is another. Only Assign reads it.
	Previous   *access.Revision
	Exceptions []*engine.Exception
	Cluster    engine.Cluster
	// Removal is how the policy is to leave the member, if it is. It may need a permit first.
	Removal   v1.Removal
	Suspended bool
	// Requester is as in an access.View.
	Requester bool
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
	policy v1.PolicyReference
	owner  index.Owner
	report health.Reporter

	// These parts are safe for concurrent use.
	flow    *queue.Flow
	sources *sources.Set[*triggers.Trigger]
	outputs *outputs.Set

	// mu guards all that follows.
	mu       sync.Mutex
	config   Config
	plan     *plan.Plan
	agenda   health.Agenda
	origins  *triggers.Origins
	triggers *triggers.Table
	claims   *claims.Table
	strays   *sweep.Table
	brake    *sweep.Brake
	// departure is nil unless the policy waits for a permit to leave. It then has all of the policy's objects.
	departure *sweep.Table

	setup     setup
	sweeper   sweeper
	rights    rights
	deletions deletions
	pass      pass
	tasks     tasks
	status    statusState
}

// Assign starts a policy, from the status that was stored for it. That must have a start in its ledger.
func (l *Loop) Assign(policy v1.PolicyReference, stored v1.PolicyAssignmentStatus, config Config, host Host) *Assignment {
	view := l.view(policy, config)
	log := logr.FromContextOrDiscard(l.ctx).WithValues("policy", policy.String())
	counters, dropCounters := metrics.ForPolicy(policy)
	a := &Assignment{
		loop: l, policy: policy, owner: unique.Make(view.Owner()),
		report: health.Reporter{Recorder: host, Member: config.Cluster.Name, Log: log, Counters: counters, Audit: l.hub.audit},
		flow:   l.queue.NewFlow(), config: config, plan: newPlan(view, config), claims: claims.NewTable(),
		deletions: deletions{}, status: statusState{host: host, latest: stored},
		pass: pass{previous: view.WithRevision(config.Previous)},
	}
	a.ctx, a.cancel = context.WithCancel(l.ctx)
	context.AfterFunc(a.ctx, dropCounters)
	a.tasks.idle.L = &a.mu
	a.setup.task.Run = func() { a.runTask(a.setUp) }
	a.sweeper.task.Run = func() { a.runTask(a.sweep) }
	a.rights.task.Run = func() { a.runTask(a.lookUpRights) }
	a.tasks.recovery.Run = func() { a.runTask(a.recover) }

	a.sources = sources.New(sources.Watched(l.watches), sources.Watched(l.hub.watches), a.onSource)
	a.outputs = outputs.New(outputs.Options{
		Holder: l.watches.NewHolder(a.onOutput), Owner: a.owner, Discovery: l.connection.Discovery(),
		Scope: watch.Scope{Namespace: policy.Namespace, Selector: downstream.Selector(l.hub.trust.HubName), User: view.User()},
		Save:  host.Save, Added: a.setUpSoon,
	}, &stored)
	a.origins = triggers.NewOrigins(
		l.watches.NewHolder(func(e index.Event) { a.onTrigger(e, false) }), l.hub.watches.NewHolder(func(e index.Event) { a.onTrigger(e, true) }))
	a.triggers = triggers.NewTable(a.origins, a.flow, &a.agenda, stored.Ledger, func(t *triggers.Trigger) {
		a.runTask(func() { a.serve(t) })
	})
	a.strays, a.brake = sweep.NewTable(a.report), sweep.NewBrake(a.report, policy, &stored, config.Budget, config.Removal)
	a.resetDeparture()

	l.add(a)
	a.handle(func() {
		a.flow.SetPaused(config.Suspended)
		if config.Suspended {
			a.suspend()
		}
		a.knock()
		a.rescan(true, 0)
		a.beginPass()
		a.pass.assigned = a.pass.began
		if !a.setup.atDoor {
			a.status.changed()
		}
	})
	return a
}

func newPlan(view *access.View, config Config) *plan.Plan {
	return plan.New(view, decide.RemovalInEffect(view.Spec(), config.Removal, config.Budget.Permits))
}

func (l *Loop) view(policy v1.PolicyReference, config Config) *access.View {
	view := &access.View{
		Trust: l.hub.trust, Hub: l.hub.connection, Member: l.connection, RandomKey: l.hub.randomKey, Room: l.hub.room,
		Cluster: config.Cluster, Policy: policy, Revision: config.Revision.WithPrune(config.Prune), Exceptions: config.Exceptions, Created: config.Created,
		Requester: config.Requester,
	}
	if config.Pins != nil {
		view.HubSources = config.Pins
	}
	return view
}

// Configure gives the assignment its latest Config.
func (a *Assignment) Configure(config Config) {
	a.handle(func() {
		old := a.config
		a.config = config
		a.flow.SetPaused(config.Suspended)
		rebudgeted := old.Removal != config.Removal || !reflect.DeepEqual(old.Budget, config.Budget)
		if rebudgeted {
			a.brake.Configure(config.Budget, config.Removal)
			a.sweepSoon()
		}
		outdated := a.follow(old)
		if config.Suspended {
			a.suspend()
		} else if old.Suspended {
			a.resume()
		}
		// All of a member's assignments are configured when one has changed. The others have nothing new to tell.
		if outdated || old.Generation != config.Generation || old.Suspended != config.Suspended {
			a.status.changed()
		}
	})
}

// follow replans if the present Config differs from an earlier one in anything that results depend on, and reports
// whether it did.
func (a *Assignment) follow(old Config) bool {
	config := a.config
	removal := decide.RemovalInEffect(a.loop.view(a.policy, config).Spec(), config.Removal, config.Budget.Permits)
	revised := old.Revision.Name != config.Revision.Name || removal != a.plan.Removal
	steered := old.Removal != config.Removal || !reflect.DeepEqual(old.Prune, config.Prune) || !slices.Equal(old.Exceptions, config.Exceptions)
	memberChanged := old.Requester != config.Requester || !reflect.DeepEqual(old.seenCluster(), config.seenCluster())
	var cause decide.Cause
	if revised || steered || memberChanged {
		cause |= decide.PolicyChanged
	}
	if old.Pins.Version() != config.Pins.Version() {
		cause |= decide.SourceChanged
	}
	if cause == 0 {
		return false
	}
	a.replan(revised, cause)
	if old.Pins.Name() != config.Pins.Name() {
		a.beginPass()
	}
	return true
}

// suspend leaves no plan in force. Events are still noted, and their tasks wait.
func (a *Assignment) suspend() {
	a.flow.SetPaused(true)
	a.plan.Revoke()
	a.brake.Recount()
}

func (a *Assignment) resume() {
	a.plan.Revoke()
	a.plan = a.plan.Renewed()
	a.beginPass()
	a.retryAll()
	a.flow.SetPaused(false)
}

// replan puts a plan for a.config in force, and has everything evaluated and judged again.
func (a *Assignment) replan(revised bool, cause decide.Cause) {
	old := a.plan
	old.Revoke()
	a.plan = newPlan(a.loop.view(a.policy, a.config), a.config)
	if a.pass.previous == nil && old.View.Revision.Name != a.config.Revision.Name {
		a.pass.previous = old.View
	}
	if a.plan.Removal != "" && old.Removal == "" {
		a.tellOfConflicts()
		a.origins.Clear()
	}
	if !reflect.DeepEqual(downstream.RulesOf(old.Spec()), downstream.RulesOf(a.plan.Spec())) {
		a.claims.ForgetWrites()
	}
	a.outputs.DropUnwatchable()
	a.rescan(revised, cause)
	if revised {
		a.beginPass()
	}
	a.strays.Replan()
	a.resetDeparture()
	a.brake.Recount()
}

// Stop ends the assignment, and returns once it can write no more. Status then gives its last state.
func (a *Assignment) Stop() {
	a.loop.remove(a)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.cancel()
	a.plan.Revoke()
	a.flow.Close()
	a.status.stopAlarm()
	for a.tasks.running > 0 {
		a.tasks.idle.Wait()
	}
	a.origins.Close()
	a.outputs.Close()
	a.sources.Close()
}

// Snapshot is what can be told of an Assignment without a look at its triggers.
type Snapshot struct {
	// Loading is true while it is on its way to having evaluated every trigger once.
	Loading bool
	// DueSince is when its oldest work fell due. It is zero if there is none, or if that waits for a resumption or for the
	// end of a fault.
	DueSince time.Time
}

// Snapshot returns the assignment's state now.
func (a *Assignment) Snapshot() Snapshot {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.config.Suspended || len(a.setup.faults) > 0 {
		return Snapshot{}
	}
	return Snapshot{Loading: !a.pass.loaded, DueSince: time.Time(a.unfinished())}
}
