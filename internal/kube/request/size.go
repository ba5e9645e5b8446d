package request

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
)

// MaxAnswer is the most that one answer or watch event may take once it is decompressed. It is client-go's own limit on an
// event, and several times what an API server stores for an object.
const MaxAnswer = 16 << 20

// ErrTooLarge ends an answer that has passed its limit.
var ErrTooLarge = errors.New("the answer is larger than 16 MiB")

// Meter counts the bytes of the answers to the requests of one context. It is safe for concurrent use.
type Meter struct {
	limit int64
	read  atomic.Int64
}

type meterKey struct{}

// WithMeter returns a context whose answers, a watch's too, fail with ErrTooLarge once they have together passed limit.
func WithMeter(ctx context.Context, limit int64) (context.Context, *Meter) {
	meter := &Meter{limit: limit}
	return context.WithValue(ctx, meterKey{}, meter), meter
}

// Reset starts the count anew.
func (m *Meter) Reset() { m.read.Store(0) }

// Bounded returns the body of an answer under its context's Meter. Without one, only a watch has no limit.
func Bounded(ctx context.Context, body io.Reader, watch bool) io.Reader {
	meter, metered := ctx.Value(meterKey{}).(*Meter)
	switch {
	case metered:
		return meteredBody{body, meter}
	case watch:
		return body
	}
	return meteredBody{body, &Meter{limit: MaxAnswer}}
}

type meteredBody struct {
	body  io.Reader
	meter *Meter
}

func (b meteredBody) Read(into []byte) (int, error) {
	n, err := b.body.Read(into)
	if total := b.meter.read.Add(int64(n)); total > b.meter.limit {
		return 0, ErrTooLarge
	}
	return n, err
}

// ErrAllowanceSpent says that an Allowance is.
var ErrAllowanceSpent = errors.New("the objects that are read for one trigger take more than 64 MiB; narrow the list by namespace or label")

// MaxAllowance is the most JSON that one evaluation may hold at once.
const MaxAllowance = 64 << 20

// Allowance is how many bytes of objects may still be read under one context, from a cache or from an API server. It is safe
// for concurrent use.
type Allowance struct{ left atomic.Int64 }

type allowanceKey struct{}

// WithAllowance returns a context in which Spend counts.
func WithAllowance(ctx context.Context, bytes int64) (context.Context, *Allowance) {
	allowance := &Allowance{}
	allowance.left.Store(bytes)
	return context.WithValue(ctx, allowanceKey{}, allowance), allowance
}

// Spent reports whether a read was refused.
func (a *Allowance) Spent() bool { return a.left.Load() < 0 }

// Spend takes from the context's Allowance, if it has one.
func Spend(ctx context.Context, bytes int64) error {
	allowance, limited := ctx.Value(allowanceKey{}).(*Allowance)
	if !limited {
		return nil
	}
	allowance.left.Add(-bytes)
	if allowance.Spent() {
		return ErrAllowanceSpent
	}
	return nil
}
