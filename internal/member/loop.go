package member

import (
	"context"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

const (
	startsAtOnce = 32
	longestStart = 5 * time.Second
)

// Loop does all work in one member, over one Connection.
type Loop struct {
	ctx        context.Context
	hub        *Hub
	connection access.Cluster
	watches    *watch.Manager[summary]
	queue      queue
	// notices limits the Events left in the member.
	notices *rate.Limiter

	mu            sync.Mutex
	assignments   map[*Assignment]struct{}
	down, started bool
}

// NewLoop returns a Loop that lasts as long as ctx.
func (h *Hub) NewLoop(ctx context.Context, connection access.Cluster) *Loop {
	l := &Loop{
		ctx: ctx, hub: h, connection: connection, watches: watch.NewManager(ctx, connection, h.options),
		queue: queue{busy: &h.busy, paused: true}, notices: rate.NewLimiter(1, 25), assignments: map[*Assignment]struct{}{},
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
	l.started = true
	l.queue.pause(l.down)
	l.mu.Unlock()
	_ = wait.PollUntilContextTimeout(l.ctx, 50*time.Millisecond, longestStart, false, func(context.Context) (bool, error) { return !l.loading(), nil })
}

// loading reports whether some assignment is on its way to having evaluated every trigger once.
func (l *Loop) loading() (loading bool) {
	l.mu.Lock()
	assignments, down := maps.Clone(l.assignments), l.down
	l.mu.Unlock()
	for a := range assignments {
		a.mu.Lock()
		loading = loading || !a.setup.loaded && len(a.setup.problems) == 0 && !a.config.Suspended
		a.mu.Unlock()
	}
	return loading && !down
}

// SetReachable pauses the loop while the member is away. On its return nothing waits out a backoff.
func (l *Loop) SetReachable(reachable bool) {
	l.mu.Lock()
	returned := l.down && reachable
	l.down = !reachable
	assignments := maps.Clone(l.assignments)
	l.queue.pause(l.down || !l.started)
	l.mu.Unlock()

	if returned {
		l.watches.Resync()
		for a := range assignments {
			a.mu.Lock()
			a.retryAll()
			a.mu.Unlock()
		}
	}
}

// Load returns the number of watchers and of queued tasks.
func (l *Loop) Load() (watchers, queued int) { return l.watches.Len(), l.queue.len() }

// Start converts a time on the hub's clock into a start on the member's.
func (l *Loop) Start(onHub time.Time) metav1.Time {
	return metav1.NewTime(l.connection.Clock().From(l.hub.connection.Clock(), onHub).Truncate(time.Second))
}
