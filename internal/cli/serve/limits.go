package serve

import (
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fleetgen/fleetgen/internal/cli/ask"
)

// atOnce bounds the questions that are being answered. One user gets half. Previews have seats of their own, so that a busy
// CI leaves room for whoever is on call.
var atOnce = map[ask.Resource]int{ask.Questions: 8, ask.Previews: 4}

// seats counts the questions that are being answered. The zero value is ready, and is safe for concurrent use.
type seats struct {
	mu sync.Mutex
	// taken has the count for all users under the empty name.
	taken map[holder]int
}

type holder struct {
	resource ask.Resource
	user     string
}

// take refuses at once if there is no seat. Otherwise the caller must leave it.
func (s *seats) take(resource ask.Resource, user string) (leave func(), refusal *apierrors.StatusError) {
	const retrySeconds = 2
	all, own := holder{resource: resource}, holder{resource, user}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.taken[all] >= atOnce[resource] || s.taken[own] >= atOnce[resource]/2 {
		return nil, apierrors.NewTooManyRequests(fmt.Sprintf("the hub's server is busy with %d %s, of which %d are yours; try again",
			s.taken[all], resource, s.taken[own]), retrySeconds)
	}
	if s.taken == nil {
		s.taken = map[holder]int{}
	}
	s.taken[all]++
	s.taken[own]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.taken[all]--
		if s.taken[own]--; s.taken[own] == 0 {
			delete(s.taken, own)
		}
	}, nil
}

// whileMemoryLasts returns a context that ends once the process has more live heap than a limit. Nobody can tell which
// question holds that, so all end.
func whileMemoryLasts(ctx context.Context, limit uint64) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for ticks := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-ticks {
			if liveHeap() <= limit {
				continue
			}
			if runtime.GC(); liveHeap() > limit { // The first figure may be of questions that have ended since.
				cancel(fmt.Errorf("the questions under way need more than the server's --max-memory of %d MiB; narrow yours, as with --member", limit>>20))
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
