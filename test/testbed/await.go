package testbed

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Patience bounds every wait. It allows for the race detector on a small, busy machine.
// A deleted policy may by design wait for 10 seconds, and twice for 30 while other tests keep applying policies to its members.
const Patience = 100 * time.Second

// Until calls try until it succeeds. Once ctx or Patience runs out, it returns the last error.
func Until(ctx context.Context, try func() error) error {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	for pause := 10 * time.Millisecond; ; pause = min(pause*3/2, 250*time.Millisecond) {
		err := try()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("gave up waiting: %w", err)
		case <-time.After(pause):
		}
	}
}

// Await waits until an object exists and passes the checks, and returns it.
func (c *Cluster) Await(ctx context.Context, ref Ref, checks ...Check) (object *Object, err error) {
	err = Until(ctx, func() error {
		object, err = c.Verify(ctx, ref, checks...)
		return err
	})
	return object, err
}

// Verify returns an object if it passes the checks now.
func (c *Cluster) Verify(ctx context.Context, ref Ref, checks ...Check) (*Object, error) {
	object, err := c.Get(ctx, ref)
	for i := 0; err == nil && i < len(checks); i++ {
		err = checks[i](object)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	return object, nil
}

// AwaitGone waits until an object does not exist.
func (c *Cluster) AwaitGone(ctx context.Context, ref Ref) error {
	return Until(ctx, func() error { return c.VerifyAbsent(ctx, ref) })
}

// VerifyAbsent fails if an object exists now.
func (c *Cluster) VerifyAbsent(ctx context.Context, ref Ref) error {
	switch _, err := c.Get(ctx, ref); {
	case apierrors.IsNotFound(err):
		return nil
	case err != nil:
		return err
	}
	return fmt.Errorf("%s exists", ref)
}

// NextSecond waits until the clock's second has turned. Timestamps have whole seconds, so only then is what came
// before older than what comes after.
func NextSecond() { time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second))) }
