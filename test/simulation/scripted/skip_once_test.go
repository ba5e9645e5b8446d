package scripted

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func readingMissingKind(spec *v1.PolicySpec) {
	spec.Generate = append(spec.Generate, v1.Generation{Expression: `generator.apply("shop", [resource.list("example.com/v1", "monitors", "shop")])`})
}

func TestOneShotTriggerIsServedThoughAKindIsSkipped(t *testing.T) {
	for name, skip := range map[string]func(*v1.PolicySpec){"written": besideMissingKind("v1", "a"), "read": readingMissingKind} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *scenario) {
				s.apply("p", "true", 25, skipping, skip, oneShot)
				s.addTriggers("p", "a")
				require.True(t, s.member.Remove(memory.Secrets, namespace, "a"))
				for _, disturb := range []func(){
					func() {},
					func() {
						s.world.Crash(0)
						s.world.Start()
					},
					func() { s.apply("p", "1 == 1", 25, skipping, skip, oneShot) },
				} {
					disturb()
					time.Sleep(time.Minute)
					s.requireOutputs()
					s.requireReason("p", v1.ReasonSkipped)
				}
			})
		})
	}
}

func TestOneShotTriggerThatGotNothingStaysDue(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("p", "true", 25, skipping, oneShot, generating(`[{"apiVersion": "example.com/v1", "kind": "Monitor", "metadata": {"name": "m"}}]`))
		s.addTriggers("p", "a")
		time.Sleep(time.Minute)
		s.world.Crash(0)
		s.world.Start()
		s.apply("p", "true", 25, skipping, oneShot)
		s.requireOutputs("a")
	})
}
