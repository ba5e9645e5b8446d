package access_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/internal/access"
)

// producing returns a fixture whose Secret has so many KiB.
func producing(t *testing.T, room *access.MemoryLimiter, policy string, kib int) (*fixture, access.Trigger) {
	f := newFixture(t)
	f.MemoryLimiter, f.Policy.Name = room, policy
	f.revise(f.generating(fmt.Sprintf(`{"a": cel.bind(row, lists.range(512).map(i, "ab").join(""), lists.range(%d).map(i, row).join(""))}`, kib)))
	return f, f.addTrigger("shop")
}

func TestLargeResultsOfOneTenantTakeTurnsAndHoldUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := access.NewMemoryLimiter()
		evaluate := func(ctx context.Context, policy string, kib int) {
			f, trigger := producing(t, room, policy, kib)
			e, err := f.Evaluate(ctx, trigger, f.Live())
			assert.NoError(t, err)
			assert.Len(t, e.Objects, 1)
		}
		ctx, reservation := access.Reserve(t.Context())
		evaluate(ctx, "large", 5000)

		done := make(chan struct{})
		go func() {
			defer close(done)
			evaluate(t.Context(), "large", 5000)
		}()
		synctest.Wait()
		select {
		case <-done:
			require.Fail(t, "a second large result was made while the first was held")
		default:
		}
		evaluate(t.Context(), "large", 1)
		evaluate(t.Context(), "other", 5000)
		reservation.Release()
		<-done
	})
}
