package scripted

import (
	"encoding/json"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func TestEditsThatOutrunTheWritesAreServedTogetherAndGrowNoStatus(t *testing.T) {
	const edits, spacing, distance = 10_000, time.Millisecond, 50 * time.Millisecond
	var stored, writes atomic.Int32
	play(t, func(s *scenario) {
		s.onAssignment(func(*v1.PolicyAssignment) { stored.Add(1) })
		s.apply("policy", "true", 25, func(spec *v1.PolicySpec) {
			spec.Generate = []v1.Generation{{Expression: `generator.apply("shop", [{"apiVersion": "v1", "kind": "Secret",
				"metadata": {"name": "out", "annotations": {"edit": object.metadata.?annotations.edit.orValue("")}}}])`}}
		})
		s.addTriggers("policy", "busy")
		s.inject(func(request memory.Request) memory.Treatment {
			if request.Writes() {
				writes.Add(1)
			}
			return memory.Treatment{Outward: distance}
		})
		for i := 1; i <= edits; i++ {
			require.True(t, s.member.Edit(memory.ConfigMaps, namespace, "busy", func(trigger *unstructured.Unstructured) {
				trigger.SetAnnotations(map[string]string{"edit": strconv.Itoa(i)})
			}))
			time.Sleep(spacing)
		}
		time.Sleep(2 * time.Second)

		assert.Equal(t, strconv.Itoa(edits), s.member.Objects(memory.Secrets)[0].GetAnnotations()["edit"])
		assert.LessOrEqual(t, int(writes.Load()), int(edits*spacing/distance)+2, "one write at a time, each with the latest edit")
		assert.Less(t, int(stored.Load()), 30)
		s.requireReason("policy", v1.ReasonEnforced)
		status := s.assignment("policy").Status
		assert.Equal(t, v1.Counts{Triggers: 1, Downstreams: 1}, status.Counts)
		text, err := json.Marshal(status)
		require.NoError(t, err)
		assert.Less(t, len(text), 1<<10)
	})
}
