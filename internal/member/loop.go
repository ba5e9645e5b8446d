package member

import (
	"context"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/tenant"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

const (
	turnsAtOnce = 32
	longestTurn = 5 * time.Second
)

// Loop does all work in one member, over one connection.
type Loop struct {
	ctx        context.Context
	hub        *Hub
	connection access.Cluster
	watches    *index.Manager
	queue      *queue.Queue
	tenants    *tenant.Outbox
	// loaded is signalled when the loop may no longer need its turn.
	loaded chan struct{}

	// mu guards the fields below, and all state of the assignments.
	mu          sync.Mutex
	assignments []*Assignment
	table       table
	unreachable bool
	turn        turnState
}

type turnState uint8

const (
	noTurn turnState = iota
	awaitingTurn
	holdingTurn
)

// NewLoop returns a Loop that lasts as long as ctx. It does nothing until it is told that the member is reachable.
func (h *Hub) NewLoop(ctx context.Context, connection access.Cluster) *Loop {
	return &Loop{
		ctx: ctx, hub: h, connection: connection, watches: watch.NewManager(ctx, connection, h.options),
		queue: h.pool.NewQueue(), tenants: tenant.NewOutbox(ctx, connection), loaded: make(chan struct{}, 1), table: newTable(),
	}
}

// admit lets the assignments that are new in the process begin, once the loop has a turn.
//
// A whole fleet that listed and evaluated at once, after a restart or for a new policy, would hold all its pages in memory
// together, and starve its own probes and deadlines. It would end no sooner.
func (l *Loop) admit() {
	switch l.turn {
	case noTurn:
		l.turn = awaitingTurn
		go l.takeTurn()
	case holdingTurn:
		for _, a := range l.assignments {
			a.begin()
		}
	}
}

// takeTurn holds a turn until every trigger has been evaluated once. A slow member keeps the next waiting only briefly.
func (l *Loop) takeTurn() {
	if l.hub.turns.Acquire(l.ctx, 1) != nil {
		return
	}
	defer l.hub.turns.Release(1)
	ctx, cancel := context.WithTimeout(l.ctx, longestTurn)
	defer cancel()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.turn = holdingTurn
	l.admit()
	for ctx.Err() == nil && !l.unreachable && slices.ContainsFunc(l.assignments, (*Assignment).isLoading) {
		l.mu.Unlock()
		select {
		case <-l.loaded:
		case <-ctx.Done():
		}
		l.mu.Lock()
	}
	l.turn = noTurn
}

// checkTurn has the loop give up its turn if it no longer needs that.
func (l *Loop) checkTurn() {
	select {
	case l.loaded <- struct{}{}:
	default:
	}
}

// SetReachable pauses the loop while the member is away. On its return nothing waits out a backoff.
func (l *Loop) SetReachable(reachable bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	returned := l.unreachable && reachable
	l.unreachable = !reachable
	l.queue.SetPaused(l.unreachable)
	l.checkTurn()
	if returned {
		l.watches.Resync()
		for _, a := range l.assignments {
			a.retryAll()
		}
	}
}

// Load is how busy a Loop is.
type Load struct {
	Watchers, Queued int
	// Lag is how long the oldest work of any active policy has been due.
	Lag time.Duration
}

// Load returns the loop's figures.
func (l *Loop) Load() Load {
	l.mu.Lock()
	defer l.mu.Unlock()
	load := Load{Watchers: l.watches.Len(), Queued: l.queue.Len()}
	for _, a := range l.assignments {
		if due := a.backlog().all; !due.Clear() && !a.config.Suspended && len(a.setup.faults) == 0 {
			load.Lag = max(load.Lag, time.Since(time.Time(due)))
		}
	}
	return load
}

// Start is the function Start for the loop's member.
func (l *Loop) Start(onHub time.Time, revision *access.Revision) metav1.Time {
	return Start(l.hub.connection, l.connection, onHub, revision)
}

// Start converts a time on the hub's clock into a start on that of a revision's triggers.
func Start(hub, member access.Cluster, onHub time.Time, revision *access.Revision) metav1.Time {
	if revision.HubTriggers() {
		return metav1.NewTime(onHub.Truncate(time.Second))
	}
	return metav1.NewTime(member.Clock().From(hub.Clock(), onHub).Truncate(time.Second))
}
