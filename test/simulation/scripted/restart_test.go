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
			s.world.Crash(0)
			s.inject(func(r memory.Request) memory.Treatment {
				if r.LaterPage && r.Selector == "trigger=policy" {
					return memory.Treatment{Refusal: refusal}
				}
				return memory.Treatment{}
			})
			s.world.Start()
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

func TestOneShotTriggersStayServedThroughABrokenWatchAndACrash(t *testing.T) {
	play(t, func(s *scenario) {
		names := numbered(32) // as many as the ledger lists
		s.apply("policy", "true", 25, oneShot)
		s.addTriggers("policy", names...)
		for _, name := range names {
			require.True(t, s.member.Remove(memory.Secrets, namespace, name))
		}

		// One more is served only after the watch has broken, when the ledger's mark cannot move.
		s.inject(func(r memory.Request) memory.Treatment {
			if r.Writes() {
				return memory.Treatment{Outward: 10 * time.Second}
			}
			if r.Selector == "trigger=policy" {
				return memory.Treatment{Refusal: apierrors.NewServiceUnavailable("away")}
			}
			return memory.Treatment{}
		})
		s.addTriggers("policy", "late")
		s.member.Disturb(memory.Cut, func(memory.Request) bool { return true })
		time.Sleep(20 * time.Second)
		s.requireOutputs("late")

		s.world.Crash(0)
		s.heal()
		s.world.Start()
		time.Sleep(time.Minute)
		s.requireReason("policy", v1.ReasonServed)
		s.requireOutputs("late")
	})
}

func TestSharedObjectIsKeptForAnExemptTriggerThatIsOlderThanThePolicy(t *testing.T) {
	play(t, func(s *scenario) {
		shared := generating(`[{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "shared"}}]`)
		s.addTriggers("policy", "a", "b")
		s.apply("policy", "true", 25, shared, forExisting)
		s.requireOutputs("shared")

		s.world.Crash(0)
		s.exempt(`object.metadata.name == "b"`)
		s.apply("policy", "true", 25, shared)
		s.world.Start()
		time.Sleep(time.Minute)

		s.deleteConfigMaps("a")
		s.requireOutputs("shared")
		s.deleteConfigMaps("b")
		s.requireOutputs()
	})
}
