package member

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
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
	// preview is the host if that is one, and otherwise nil.
	preview *Preview

	// The loop's lock guards all that follows.
	sources  *sources.Set[*triggers.Trigger]
	outputs  *outputs.Set
	config   Config
	plan     *write.Plan
	flow     *queue.Flow
	triggers *triggers.Table
	claims   policyClaims
	brake    *strays.Brake

	setup  setup
	pass   pass
	review review
	rights rights
	// working counts the tasks under way, and deletions those that have yet to serve a DELETE rule.
	working, deletions int
	// retried is when all that had failed was last retried.
	retried time.Time
	// panicked is the latest panic that no step took for its own failure, until the task of recovery has run.
	panicked *health.Problem
	recovery *queue.Task
	// status is what Status last returned.
	status v1.PolicyAssignmentStatus
}

// Assign starts a policy, from the status that was stored for it. That must have a start in its ledger.
func (l *Loop) Assign(policy v1.PolicyReference, stored v1.PolicyAssignmentStatus, config Config, host Host) *Assignment {
	l.mu.Lock()
	defer l.mu.Unlock()
	log := logr.FromContextOrDiscard(l.ctx).WithValues("policy", policy.String())
	counters, dropCounters := metrics.ForPolicy(policy)
	a := &Assignment{
		loop: l, host: host, report: health.Reporter{Recorder: host, Member: config.Cluster.Name, Log: log, Counters: counters, Audit: l.hub.Audit},
		flow: l.queue.NewFlow(), config: config, plan: l.newPlan(policy, config), claims: newPolicyClaims(), pass: pass{assigned: time.Now()}, status: stored,
	}
	a.preview, _ = host.(*Preview)
	a.ctx, a.cancel = context.WithCancel(l.ctx)
	context.AfterFunc(a.ctx, dropCounters)
	a.setup.task, a.setup.refresh = a.newTask(queue.Evaluate, a.setUp), a.newTask(queue.Other, a.refresh)
	a.pass.task, a.rights.task, a.recovery = a.newTask(queue.Other, a.closeKinds), a.newTask(queue.Other, a.lookUpRights), a.newTask(queue.Other, a.startAfresh)

	a.sources = sources.New(&l.mu, l.watchesOf, a.onSource)
	a.outputs = outputs.New(outputs.Options{
		Lock: &l.mu, Holder: l.watches.NewHolder(a.onOutputHealth), Owner: a.plan.Owner, Discovery: l.connection.Discovery(),
		Scope: watch.Scope{Namespace: policy.Namespace, Selector: downstream.Selector(l.hub.Trust.HubName), User: a.plan.View.User()},
		Save:  host.Save, Added: a.setUpSoon,
	}, &stored)
	a.triggers = triggers.NewTable(a.flow, stored.Ledger, func(t *triggers.Trigger) { a.run(func() { a.evaluate(t) }) })
	a.brake = strays.NewBrake(a.report, policy, &stored, config.Budget, config.Removal)

	l.assignments = append(l.assignments, a)
	a.run(func() { a.replan(true, 0) })
	a.flow.AddAfter(a.setup.refresh, queue.Backlog, refreshPeriod())
	if !l.awaitsTurn {
		l.awaitsTurn = true
		go l.takeTurn()
	}
	return a
}

func (l *Loop) newPlan(policy v1.PolicyReference, config Config) *write.Plan {
	view := &access.View{
		Trust: l.hub.Trust, Hub: l.hub.Connection, Member: l.connection, RandomKey: l.hub.RandomKey, MemoryLimiter: l.hub.memory,
		Policy: policy, Revision: config.Revision.WithPrune(config.Prune), Cluster: config.Cluster, Exceptions: config.Exceptions,
		Created: config.Created, Requester: config.Requester, Departed: config.Departed,
	}
	if config.Pins != nil {
		view.HubSources = config.Pins
	}
	return write.NewPlan(view, config.Removal, config.Budget.Permits)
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
	defer a.loop.mu.Unlock()
	if a.config.Generation != config.Generation || a.config.changesTo(config) != 0 || a.config.Suspended != config.Suspended {
		a.run(func() { a.configure(config) })
	}
}

func (a *Assignment) configure(config Config) {
	old := a.config
	a.config = config
	a.flow.SetPaused(config.Suspended || a.pass.admitted.IsZero())
	if old.Removal != config.Removal || !reflect.DeepEqual(old.Budget, config.Budget) {
		a.brake.Configure(config.Budget, config.Removal)
	}
	removal := decide.RemovalInEffect(a.loop.hub.Trust.Prune.Fill(config.Revision.WithPrune(config.Prune).Spec), config.Removal, config.Budget.Permits)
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
	a.plan.Outputs, a.plan.Report, a.plan.Tenants = a.outputs, a.report, a.loop.tenants
	if a.preview != nil {
		a.plan.Tenants, a.plan.Witness = nil, a.preview.witness
	}
	if a.plan.Observes() {
		a.plan.Tenants = nil
	}
	if a.config.Suspended {
		a.plan.Revoke()
	}
	a.followProtection()
	if a.plan.Leaving != "" && old.Leaving == "" {
		a.tellOfConflicts()
		a.triggers.Close()
	}
	if !writeAlike(old, a.plan) {
		for c := range a.loop.table.claimsOf(a) {
			c.memory.Writer = downstream.Memory{UID: c.memory.Writer.UID}
		}
	}
	if a.plan.Protects() || old.Protects() {
		for c := range a.loop.table.claimsOf(a) {
			c.exemptionInDoubt = a.plan.Protects() && len(c.wishes) > 0
		}
	}
	for s := range a.claims.strays {
		s.Reset()
	}
	a.brake.Recount()
	a.outputs.Rescan()
	a.triggers.Replan(revised, cause)
	a.setup.undiscovered, a.setup.withStatus, a.pass.replanned = nil, nil, time.Now()
	a.flow.Add(a.setup.task, queue.Urgent, queue.Horizon(a.pass.replanned))
	if revised {
		a.pass.restart()
	}
	a.retryAll()
	a.loop.passOnLedgers(a)
}

// writeAlike reports whether an object that is as wanted under one plan's way of writing is so under another's too.
func writeAlike(a, b *write.Plan) bool {
	return a == b || reflect.DeepEqual(downstream.RulesOf(a.Spec), downstream.RulesOf(b.Spec))
}

// passOnLedgers gives a policy the start and the served triggers of each that it replaces, since they are the same
// policy. It looks at the pairs that one assignment is in.
func (l *Loop) passOnLedgers(changed *Assignment) {
	passOn := func(from, to *Assignment) {
		if !to.plan.GoesOnFrom(from.plan) {
			return
		}
		if moved := to.triggers.Inherit(from.triggers.Ledger(from.plan.Synchronized(), false)); moved {
			to.replan(true, decide.PolicyChanged)
		}
		to.reviewSoon()
	}
	for _, other := range l.assignments {
		passOn(other, changed)
		passOn(changed, other)
	}
}

// Stop ends the assignment, and returns once it can write no more. Status then gives its last state.
func (a *Assignment) Stop() {
	l := a.loop
	l.mu.Lock()
	defer l.mu.Unlock()
	a.cancel()
	a.plan.Revoke()
	a.flow.Close()
	l.released.Broadcast()
	for a.working > 0 {
		l.released.Wait()
	}
	l.assignments = slices.DeleteFunc(l.assignments, func(other *Assignment) bool { return other == a })
	l.table.dropClaimsOf(a)
	a.triggers.Close()
	a.outputs.Close()
	a.sources.Close()
}

// tellOfConflicts is called as the policy begins to leave. An object that is in conflict may be one of its own that lost
// its marks while no hub ran, and nothing will report it from now on.
func (a *Assignment) tellOfConflicts() {
	told := 0
	for _, troubles := range a.triggers.Troubles() {
		for _, trouble := range troubles {
			if trouble.Problem.Reason == v1.ReasonConflict && trouble.Refusal != decide.Superseded && told < problemsShown {
				a.report.Event(corev1.EventTypeWarning, v1.ReasonLeftBehind, downstream.Key{}, "the policy leaves, and does not touch this: "+trouble.Problem.Message)
				told++
			}
		}
	}
}
