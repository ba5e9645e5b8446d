package access

import (
	"cmp"
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Room bounds the memory of all the evaluations in a process. The limits bound one, but there are thousands of workers.
//
// An evaluation first runs under a small part of the limits, which is enough for nearly all, and waits for nobody. One that
// outgrows that starts again under a larger part, and must take turns: among its tenant's, and then among everyone's.
// It is safe for concurrent use.
type Room struct {
	sizes []size
	// tenants holds a *semaphore.Weighted of wholeRoom for each namespace, and each cluster-wide policy, that has needed one.
	tenants sync.Map
}

// size is one part of the limits.
type size struct {
	// divisor divides the limits on cost and output.
	divisor int64
	reads   int64
	// running has an element for each evaluation under way. It is nil if there may be any number.
	running chan struct{}
}

const wholeRoom = 256

// NewRoom returns an empty Room.
func NewRoom() *Room {
	return &Room{sizes: []size{
		{divisor: wholeRoom, reads: 2 << 20},
		{divisor: 16, reads: 8 << 20, running: make(chan struct{}, 4)},
		{divisor: 1, reads: request.MaxAllowance, running: make(chan struct{}, 1)},
	}}
}

// Seat is one worker's use of a Room, from its evaluation until it no longer holds the result. It is for one goroutine.
type Seat struct {
	tenant *semaphore.Weighted
	held   int64
}

type seatKey struct{}

// TakeSeat returns a context in which the latest evaluation keeps its room until Leave, and not only while it runs.
func TakeSeat(ctx context.Context) (context.Context, *Seat) {
	seat := &Seat{}
	return context.WithValue(ctx, seatKey{}, seat), seat
}

// Leave gives back all that the seat holds.
func (s *Seat) Leave() { s.keep(0) }

func (s *Seat) keep(part int64) {
	if s.held > part {
		s.tenant.Release(s.held - part)
		s.held = part
	}
}

// evaluate runs a policy under the least part of the limits that is enough. A nil Room gives it all at once.
func (r *Room) evaluate(ctx context.Context, owner v1.PolicyReference, policy *engine.Policy, in engine.Input) (result engine.Result, err error) {
	if r == nil {
		return policy.Evaluate(ctx, in)
	}
	seat, seated := ctx.Value(seatKey{}).(*Seat)
	if !seated {
		seat = &Seat{}
		defer seat.Leave()
	}
	for _, size := range r.sizes {
		seat.Leave()
		if err := r.admit(ctx, seat, owner, size); err != nil {
			return engine.Result{}, err
		}
		result, err = size.evaluate(ctx, policy, in)
		if !result.Outgrew {
			break
		}
	}
	seat.keep(int64(result.OutputShare * wholeRoom))
	return result, err
}

func (r *Room) admit(ctx context.Context, seat *Seat, owner v1.PolicyReference, size size) error {
	if size.running == nil {
		return nil
	}
	tenant, _ := r.tenants.LoadOrStore(cmp.Or(owner.Namespace, owner.String()), semaphore.NewWeighted(wholeRoom))
	seat.tenant = tenant.(*semaphore.Weighted)
	if err := seat.tenant.Acquire(ctx, wholeRoom/size.divisor); err != nil {
		return err
	}
	seat.held = wholeRoom / size.divisor
	select {
	case size.running <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s size) evaluate(ctx context.Context, policy *engine.Policy, in engine.Input) (engine.Result, error) {
	if s.running != nil {
		defer func() { <-s.running }()
	}
	ctx, allowance := request.WithAllowance(ctx, s.reads)
	in.LimitDivisor = s.divisor
	result, err := policy.Evaluate(ctx, in)
	result.Outgrew = result.Outgrew || allowance.Spent()
	return result, err
}
