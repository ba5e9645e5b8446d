package member

import (
	"context"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Loop does all work in one member, over one Connection.
type Loop struct {
	ctx        context.Context
	hub        *Hub
	connection *clusters.Connection
	watches    *watch.Manager[summary]
	queue      queue
	// notices limits the Events left in the member.
	notices *rate.Limiter

	mu          sync.Mutex
	assignments map[*Assignment]struct{}
	down        bool
}

// NewLoop returns a Loop that lasts as long as ctx.
func (h *Hub) NewLoop(ctx context.Context, connection *clusters.Connection) *Loop {
	return &Loop{
		ctx: ctx, hub: h, connection: connection, watches: watch.NewManager(ctx, connection, h.options),
		queue: queue{busy: &h.busy}, notices: rate.NewLimiter(1, 25), assignments: map[*Assignment]struct{}{},
	}
}

// SetReachable pauses the loop while the member is away. On its return nothing waits out a backoff.
func (l *Loop) SetReachable(reachable bool) {
	l.mu.Lock()
	returned := l.down && reachable
	l.down = !reachable
	assignments := maps.Clone(l.assignments)
	l.mu.Unlock()

	l.queue.pause(!reachable)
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
