package member

import (
	"context"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/member/tenant"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

const (
	startsAtOnce = 32
	longestStart = 5 * time.Second
)

// Loop does all work in one member, over one connection.
type Loop struct {
	ctx        context.Context
	hub        *Hub
	connection access.Cluster
	watches    *index.Manager
	queue      *queue.Queue
	tenants    *tenant.Outbox

	// mu guards the fields below. No Assignment is called under it.
	mu          sync.Mutex
	assignments sets.Set[*Assignment]
	unreachable bool
	// started is zero until the loop's turn has come.
	started time.Time
}

// NewLoop returns a Loop that lasts as long as ctx.
func (h *Hub) NewLoop(ctx context.Context, connection access.Cluster) *Loop {
	l := &Loop{
		ctx: ctx, hub: h, connection: connection, watches: watch.NewManager(ctx, connection, h.options),
		queue: h.pool.NewQueue(), tenants: tenant.NewOutbox(ctx, connection), assignments: sets.New[*Assignment](),
	}
	go l.start()
	return l
}

// start waits for the loop's turn. A whole fleet that listed and evaluated at once, as after a restart, would hold all its
// pages in memory together, and starve its own probes and deadlines. A slow member keeps the next waiting only briefly.
func (l *Loop) start() {
	select {
	case l.hub.starting <- struct{}{}:
		defer func() { <-l.hub.starting }()
	case <-l.ctx.Done():
		return
	}
	l.mu.Lock()
	l.started = time.Now()
	l.queue.SetPaused(l.unreachable)
	l.mu.Unlock()
	loaded := func(context.Context) (bool, error) { return !l.loading(), nil }
	_ = wait.PollUntilContextTimeout(l.ctx, 50*time.Millisecond, longestStart, false, loaded) // either way, its turn is over
}

// loading reports whether some assignment is on its way to having evaluated every trigger once.
func (l *Loop) loading() bool {
	assignments, unreachable := l.state()
	return !unreachable && slices.ContainsFunc(assignments, func(a *Assignment) bool { return a.Snapshot().Loading })
}

func (l *Loop) state() (assignments []*Assignment, unreachable bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.assignments.UnsortedList(), l.unreachable
}

func (l *Loop) startedAt() time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.started
}

func (l *Loop) add(a *Assignment) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.assignments.Insert(a)
}

func (l *Loop) remove(a *Assignment) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.assignments.Delete(a)
}

// SetReachable pauses the loop while the member is away. On its return nothing waits out a backoff.
func (l *Loop) SetReachable(reachable bool) {
	l.mu.Lock()
	returned := l.unreachable && reachable
	l.unreachable = !reachable
	l.queue.SetPaused(l.unreachable || l.started.IsZero())
	l.mu.Unlock()
	if !returned {
		return
	}
	l.watches.Resync()
	assignments, _ := l.state()
	for _, a := range assignments {
		a.handle(a.retryAll)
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
	var due health.Horizon
	assignments, _ := l.state()
	for _, a := range assignments {
		due = due.Earlier(health.Horizon(a.Snapshot().DueSince))
	}
	load := Load{Watchers: l.watches.Len(), Queued: l.queue.Len()}
	if !due.Clear() {
		load.Lag = time.Since(time.Time(due))
	}
	return load
}

// Start converts a time on the hub's clock into a start on that of a revision's triggers.
func (l *Loop) Start(onHub time.Time, revision *access.Revision) metav1.Time {
	if revision.HubTriggers() {
		return metav1.NewTime(onHub.Truncate(time.Second))
	}
	return metav1.NewTime(l.connection.Clock().From(l.hub.connection.Clock(), onHub).Truncate(time.Second))
}
