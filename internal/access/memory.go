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

// A tenant's results may together be as large as one result may be. That is counted in allShares equal shares.
const allShares = 256

// MemoryLimiter bounds the memory of all evaluations in a process. The engine's limits bound only one, and there are thousands
// of workers. It is safe for concurrent use.
//
// An evaluation first runs in the smallest tier, which is enough for nearly all and waits for nobody. One that outgrows a tier
// starts again in the next. There it waits first for its tenant's other evaluations, and then for everyone's.
type MemoryLimiter struct {
	tiers []tier
	// tenants has a *semaphore.Weighted of allShares for each namespace, and each cluster-wide policy, that has needed one.
	tenants sync.Map
}

// tier is a fraction of the engine's limits.
type tier struct {
	// divisor divides the limits on cost and output, and readBytes is how much may be read.
	divisor, readBytes int64
	// running bounds the evaluations under way. It is nil if there may be any number.
	running *semaphore.Weighted
}

// NewMemoryLimiter returns a MemoryLimiter in which nothing is reserved.
func NewMemoryLimiter() *MemoryLimiter {
	return &MemoryLimiter{tiers: []tier{
		{divisor: allShares, readBytes: 2 << 20},
		{divisor: 16, readBytes: 8 << 20, running: semaphore.NewWeighted(4)},
		{divisor: 1, readBytes: request.MaxAllowance, running: semaphore.NewWeighted(1)},
	}}
}

// Reservation is the shares that one worker holds, from its evaluation until it has let go of the result. It is for one goroutine.
type Reservation struct {
	tenant *semaphore.Weighted
	shares int64
}

type reservationKey struct{}

// Reserve returns a context in which the latest evaluation keeps its shares until Release, and not only while it runs.
func Reserve(ctx context.Context) (context.Context, *Reservation) {
	reservation := &Reservation{}
	return context.WithValue(ctx, reservationKey{}, reservation), reservation
}

// Release gives back all shares.
func (r *Reservation) Release() { r.shrinkTo(0) }

func (r *Reservation) shrinkTo(shares int64) {
	if r.shares > shares {
		r.tenant.Release(r.shares - shares)
		r.shares = shares
	}
}

// evaluate runs a policy in the smallest tier that is enough. A nil MemoryLimiter gives it the whole limits at once.
func (l *MemoryLimiter) evaluate(ctx context.Context, owner v1.PolicyReference, policy *engine.Policy, in engine.Input) (result engine.Result, err error) {
	if l == nil {
		return policy.Evaluate(ctx, in)
	}
	reservation, reserved := ctx.Value(reservationKey{}).(*Reservation)
	if !reserved {
		reservation = &Reservation{}
		defer reservation.Release()
	}
	for _, t := range l.tiers {
		reservation.Release()
		if t.running != nil {
			stored, _ := l.tenants.LoadOrStore(cmp.Or(owner.Namespace, owner.String()), semaphore.NewWeighted(allShares))
			tenant, shares := stored.(*semaphore.Weighted), allShares/t.divisor
			if err := tenant.Acquire(ctx, shares); err != nil {
				return engine.Result{}, err
			}
			*reservation = Reservation{tenant, shares}
		}
		if result, err = t.evaluate(ctx, policy, in); !result.Outgrew {
			break
		}
	}
	reservation.shrinkTo(int64(result.OutputShare * allShares))
	return result, err
}

func (t tier) evaluate(ctx context.Context, policy *engine.Policy, in engine.Input) (engine.Result, error) {
	if t.running != nil {
		if t.running.Acquire(ctx, 1) != nil {
			return engine.Result{}, context.Cause(ctx)
		}
		defer t.running.Release(1)
	}
	ctx, allowance := request.WithAllowance(ctx, t.readBytes)
	in.LimitDivisor = t.divisor
	result, err := policy.Evaluate(ctx, in)
	result.Outgrew = result.Outgrew || allowance.Spent()
	return result, err
}
