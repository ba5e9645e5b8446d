package member

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"
	"unique"

	"golang.org/x/time/rate"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/ledger"
	"github.com/fleetgen/fleetgen/internal/view"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

type (
	watcher = watch.Watcher[summary]
	holder  = watch.Holder[summary]
	event   = watch.Event[summary]
	entry   = watch.Entry[summary]
)

// summary is what the index keeps of every object: enough to take up a trigger, and to see that a downstream is as
// wanted, without its body.
type summary struct {
	ledger.Times
	// owner is zero, and the fields after terminating mean nothing, unless the object has marks.
	owner                   unique.Handle[downstream.Owner]
	terminating             bool
	released, shared, plain bool
	content                 uint64
}

func summarize(object *unstructured.Unstructured) summary {
	s := summary{Times: ledger.TimesOf(object), terminating: object.GetDeletionTimestamp() != nil}
	if marks := downstream.MarksOf(object); marks != nil {
		s.owner, s.released, s.shared = unique.Make(marks.Owner), marks.Released, marks.Shared
		s.content, s.plain = downstream.Content(object, marks), downstream.Plain(object, marks)
	}
	return s
}

// Hub is what the loops of all members share.
type Hub struct {
	trust      *view.Trust
	connection *clusters.Connection
	randomKey  func(context.Context) ([]byte, error)
	options    watch.Options[summary]
	// sources serves hub.get and hub.list, so that a source is watched once for the whole fleet.
	sources *watch.Manager[summary]
	busy    atomic.Int64
}

// HubOptions configure a Hub.
type HubOptions struct {
	Trust      *view.Trust
	Connection *clusters.Connection
	RandomKey  func(context.Context) ([]byte, error)
	Cache      *watch.Cache
	Resync     time.Duration
}

// NewHub returns a Hub that lasts as long as ctx.
func NewHub(ctx context.Context, o HubOptions) *Hub {
	options := watch.Options[summary]{Cache: o.Cache, Summarize: summarize, Resync: o.Resync}
	outputs := downstream.Selector(o.Trust.HubName)
	options.SeldomRead = func(scope watch.Scope, s summary) bool { return s.plain && scope.Selector == outputs }
	return &Hub{trust: o.Trust, connection: o.Connection, randomKey: o.RandomKey, options: options, sources: watch.NewManager(ctx, o.Connection, options)}
}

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
