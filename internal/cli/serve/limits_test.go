package serve

import (
	"context"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/internal/cli/ask"
)

func TestSeatsAreBoundedForOneUserAndForAll(t *testing.T) {
	var s seats
	var leave func()
	for i, user := range []string{"a", "a", "b", "b"} {
		left, refusal := s.take(ask.Previews, user)
		require.Nil(t, refusal)
		if leave = left; i == 1 {
			_, refusal = s.take(ask.Previews, "a")
			assert.NotNil(t, refusal, "one user has only half")
		}
	}
	_, refusal := s.take(ask.Previews, "c")
	assert.NotNil(t, refusal)
	_, refusal = s.take(ask.Questions, "c")
	assert.Nil(t, refusal)
	leave()
	_, refusal = s.take(ask.Previews, "c")
	assert.Nil(t, refusal)
}

func TestAQuestionEndsOnceMemoryRunsOut(t *testing.T) {
	const limit = 64 << 20
	ctx, stop := whileMemoryLasts(t.Context(), limit)
	defer stop()
	held := make([]byte, limit)
	runtime.GC()
	<-ctx.Done()
	require.ErrorContains(t, context.Cause(ctx), "--max-memory of 64 MiB")
	runtime.KeepAlive(held)
}
