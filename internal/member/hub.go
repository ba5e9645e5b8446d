package member

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/telemetry/audit"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Hub is what the loops of all members share.
type Hub struct {
	HubOptions
	memory  *access.MemoryLimiter
	options watch.Options[index.Summary]
	// watches has the hub's triggers and sources, so that each is watched once for the whole fleet.
	watches *index.Manager
	pool    *queue.Pool
	// progress limits reports from amid backlogs. Each costs a look at every trigger, and perhaps a write on the hub.
	progress *rate.Limiter
	// turns is held by each loop that is taking its first look for some policy.
	turns *semaphore.Weighted
}

// HubOptions configure a Hub.
type HubOptions struct {
	Trust      *access.Trust
	Connection access.Cluster
	RandomKey  func(context.Context) ([]byte, error)
	Cache      *watch.Cache
	Resync     time.Duration
	// Audit may be nil.
	Audit *audit.Log
}

// NewHub returns a Hub that lasts as long as ctx.
func NewHub(ctx context.Context, o HubOptions) *Hub {
	options := index.Options(o.Trust.HubName, o.Cache, o.Resync)
	return &Hub{
		HubOptions: o, options: options, memory: access.NewMemoryLimiter(),
		watches: watch.NewManager(ctx, o.Connection, options), pool: queue.NewPool(),
		progress: rate.NewLimiter(4, 20), turns: semaphore.NewWeighted(turnsAtOnce),
	}
}
