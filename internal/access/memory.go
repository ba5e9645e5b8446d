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

// MemoryLimiter bounds the memory of all the evaluations in a process. The limits bound one, but there are thousands of workers.
//
// An evaluation first runs under a small part of the limits, which is enough for nearly all, and waits for nobody. One that
// outgrows that starts again under a larger part, and must take turns: among its tenant's, and then among everyone's.
// It is safe for concurrent use.
type MemoryLimiter struct {
	sizes []size
	// tenants holds a *semaphore.Weighted of allShares for each namespace, and each cluster-wide policy, that has needed one.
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

const allShares = 256

// NewMemoryLimiter returns an empty MemoryLimiter.
func NewMemoryLimiter() *MemoryLimiter {
	return &MemoryLimiter{sizes: []size{
		{divisor: allShares, reads: 2 << 20},
		{divisor: 16, reads: 8 << 20, running: make(chan struct{}, 4)},
		{divisor: 1, reads: request.MaxAllowance, running: make(chan struct{}, 1)},
	}}
}

// Reservation is one worker's use of a MemoryLimiter, from its evaluation until it no longer holds the result. It is for one goroutine.
type Reservation struct {
	tenant *semaphore.Weighted
	held   int64
}

type reservationKey struct{}

// Reserve returns a context in which the latest evaluation keeps its room until Release, and not only while it runs.
func Reserve(ctx context.Context) (context.Context, *Reservation) {
	reservation := &Reservation{}
	return context.WithValue(ctx, reservationKey{}, reservation), reservation
}

// Release gives back all that the reservation holds.
func (s *Reservation) Release() { s.keep(0) }

func (s *Reservation) keep(part int64) {
	if s.held > part {
		s.tenant.Release(s.held - part)
		s.held = part
	}
}

// evaluate runs a policy under the least part of the limits that is enough. A nil MemoryLimiter gives it all at once.
func (r *MemoryLimiter) evaluate(ctx context.Context, owner v1.PolicyReference, policy *engine.Policy, in engine.Input) (result engine.Result, err error) {
	if r == nil {
		return policy.Evaluate(ctx, in)
	}
	reservation, reserved := ctx.Value(reservationKey{}).(*Reservation)
	if !reserved {
		reservation = &Reservation{}
		defer reservation.Release()
	}
	for _, size := range r.sizes {
		reservation.Release()
		if err := r.admit(ctx, reservation, owner, size); err != nil {
			return engine.Result{}, err
		}
		result, err = size.evaluate(ctx, policy, in)
		if !result.Outgrew {
			break
		}
	}
	reservation.keep(int64(result.OutputShare * allShares))
	return result, err
}

func (r *MemoryLimiter) admit(ctx context.Context, reservation *Reservation, owner v1.PolicyReference, size size) error {
	if size.running == nil {
		return nil
	}
	tenant, _ := r.tenants.LoadOrStore(cmp.Or(owner.Namespace, owner.String()), semaphore.NewWeighted(allShares))
	reservation.tenant = tenant.(*semaphore.Weighted)
	if err := reservation.tenant.Acquire(ctx, allShares/size.divisor); err != nil {
		return err
	}
	reservation.held = allShares / size.divisor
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
