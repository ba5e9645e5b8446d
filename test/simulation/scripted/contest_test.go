package scripted

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func TestRepairsThatKeepBeingUndoneSlowDownAndNameTheRival(t *testing.T) {
	play(t, func(s *scenario) {
		// undo edits the object, and returns how long its repair took, in whole seconds.
		undo := func() time.Duration {
			start := time.Now()
			require.True(t, s.member.Edit(memory.Secrets, namespace, "a", func(a *unstructured.Unstructured) { a.Object["data"] = map[string]any{"added": "AAAA"} }))
			for s.member.Object(memory.Secrets, namespace, "a").Object["data"] != nil {
				require.Less(t, time.Since(start), time.Minute)
				time.Sleep(10 * time.Millisecond)
			}
			return time.Since(start).Round(time.Second)
		}
		s.apply("policy", "true", 25)
		s.addTriggers("policy", "a")
		for range 10 {
			require.Zero(t, undo())
		}
		s.requireReason("policy", v1.ReasonEnforced)

		for _, pause := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second} {
			require.Equal(t, pause, undo())
		}
		s.requireReason("policy", v1.ReasonContested, memory.UserManager+" keeps undoing", "shop/a", "ignoreFields")
		s.addTriggers("policy", "b")
		s.requireOutputs("a", "b")
		time.Sleep(time.Minute)
		s.requireReason("policy", v1.ReasonEnforced)
	})
}
