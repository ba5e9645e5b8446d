package scripted

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func TestRestartDeletesNothingWhileALaterPageFails(t *testing.T) {
	play(t, func(s *scenario) {
		names := numbered(request.PageSize + 10)
		s.apply("policy", "true", 0)
		s.addTriggers("policy", names...)
		writes := s.countWrites()

		for _, refusal := range []error{apierrors.NewInternalError(errors.New("etcd is away")), apierrors.NewResourceExpired("too old")} {
			s.process.Crash()
			s.inject(func(r memory.Request) memory.Treatment {
				if r.LaterPage && r.Selector == "trigger=policy" {
					return memory.Treatment{Refusal: refusal}
				}
				return memory.Treatment{}
			})
			s.process.Start()
			time.Sleep(20 * time.Second)
			s.requireReason("policy", v1.ReasonRequestFailed)

			s.heal()
			time.Sleep(time.Minute)
			s.requireReason("policy", v1.ReasonEnforced)
		}
		s.requireOutputs(names...)
		require.Zero(t, writes.Load())
	})
}
