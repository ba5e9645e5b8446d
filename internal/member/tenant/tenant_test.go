package tenant_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/tenant"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func TestNoticesArePacedAndThoseBeyondTheLimitAreDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sent atomic.Int64
		server := memory.NewServer("member")
		assert.NoError(t, server.Put(memory.Namespaces.New("", "shop")))
		outbox := tenant.NewOutbox(t.Context(), server.Connect(func(request memory.Request) memory.Treatment {
			assert.Equal(t, memory.Events.GroupVersionResource, request.Resource)
			assert.Equal(t, "shop", request.Namespace)
			sent.Add(1)
			return memory.Treatment{}
		}))
		notice := tenant.Notice{About: corev1.ObjectReference{Namespace: "shop"}, Failed: func(err error) { t.Error(err) }}
		sentAfter := func(wait time.Duration) int64 {
			time.Sleep(wait)
			synctest.Wait()
			return sent.Load()
		}

		for range 3000 {
			outbox.Leave(health.Reporter{}, notice)
		}
		assert.EqualValues(t, 50, sentAfter(0))
		assert.EqualValues(t, 50+200, sentAfter(10*time.Second+time.Millisecond))
		assert.EqualValues(t, 50+2000, sentAfter(time.Hour))
		outbox.Leave(health.Reporter{}, notice)
		assert.EqualValues(t, 50+2000+1, sentAfter(0))
	})
}
