package member

import (
	"context"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/tenant"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

const (
	turnsAtOnce = 32
	longestTurn = 5 * time.Second
	turnPoll    = 20 * time.Millisecond
)

// Loop does all work in one member, over one connection.
type Loop struct {
	ctx        context.Context
	hub        *Hub
	connection access.Cluster
	watches    *index.Manager
	queue      *queue.Queue
	tenants    *tenant.Outbox

	// mu guards the fields below, the queue, and all state of the assignments.
	mu sync.Mutex
	// released is signalled whenever some work has ended, or let go of its object.
	released                sync.Cond
	assignments             []*Assignment
	table                   table
	protection              protection
	unreachable, awaitsTurn bool
}

// NewLoop returns a Loop that lasts as long as ctx. It does nothing until it is told that the member is reachable.
func (h *Hub) NewLoop(ctx context.Context, connection access.Cluster) *Loop {
	l := &Loop{ctx: ctx, hub: h, connection: connection, tenants: tenant.NewOutbox(ctx, connection), table: newTable()}
	options := h.options
	options.Handle = l.onOutput
	l.watches = watch.NewManager(ctx, connection, options)
	l.queue, l.released.L = h.pool.NewQueue(&l.mu, connection.Window), &l.mu
	return l
}

func (l *Loop) watchesOf(hub bool) *index.Manager {
	if hub {
		return l.hub.watches
	}
	return l.watches
}

// takeTurn lets the assignments that are new in the process begin, once the loop has a turn. It gives that up when every
// trigger has been evaluated, and a slow member keeps the next waiting only briefly.
//
// A whole fleet that listed and evaluated at once, after a restart or for a new policy, would hold all its pages in memory
// together, and starve its own probes and deadlines. It would end no sooner.
func (l *Loop) takeTurn() {
	if l.hub.turns.Acquire(l.ctx, 1) != nil {
		return
	}
	defer l.hub.turns.Release(1)
	_ = wait.PollUntilContextTimeout(l.ctx, turnPoll, longestTurn, true, func(context.Context) (bool, error) { // Running out of time is no error.
		l.mu.Lock()
		defer l.mu.Unlock()
		l.awaitsTurn = false
		for _, a := range l.assignments {
			a.begin()
		}
		return l.unreachable || !slices.ContainsFunc(l.assignments, (*Assignment).isLoading), nil
	})
}

// SetReachable pauses the loop while the member is away. On its return nothing waits out a backoff.
func (l *Loop) SetReachable(reachable bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	returned := l.unreachable && reachable
	l.unreachable = !reachable
	l.queue.SetPaused(l.unreachable)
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
		if due := a.backlog().All; !due.Clear() && !a.config.Suspended && len(a.setup.faults) == 0 {
			load.Lag = max(load.Lag, time.Since(time.Time(due)))
		}
	}
	return load
}

// Start is the function Start for the loop's member.
func (l *Loop) Start(onHub time.Time, revision *access.Revision) metav1.Time {
	return Start(l.hub.Connection.Clock(), l.connection.Clock(), onHub, revision)
}

// Start converts a time on the hub's clock into a start on that of a revision's triggers.
func Start(hub, member *clusters.Clock, onHub time.Time, revision *access.Revision) metav1.Time {
	if revision.HubTriggers() {
		return metav1.NewTime(onHub.Truncate(time.Second))
	}
	return metav1.NewTime(member.From(hub, onHub).Truncate(time.Second))
}
