package scripted

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// holdTwo leaves the deletions of the outputs a and b held.
func (s *scenario) holdTwo() {
	s.apply("policy", "true", 1)
	s.addTriggers("policy", "a", "b")
	s.apply("policy", "false", 1)
	s.requireReason("policy", v1.ReasonDeletionsHeld)
}

func TestUnwantedObjectThatLosesItsLabelsIsStillDeleted(t *testing.T) {
	play(t, func(s *scenario) {
		s.holdTwo()
		s.member.Edit(memory.Secrets, namespace, "a", func(object *unstructured.Unstructured) { object.SetLabels(nil) })
		time.Sleep(2 * time.Second)
		s.world.Crash(0)
		s.world.Start()
		time.Sleep(time.Minute)
		s.answer("approve", "policy")
		time.Sleep(2 * time.Second)
		s.requireOutputs()
	})
}

func TestUnwantedObjectThatLosesAllItsMarksStaysAndIsReported(t *testing.T) {
	var told atomic.Bool
	log := func(line string) {
		told.CompareAndSwap(false, strings.Contains(line, v1.ReasonLeftBehind) && strings.Contains(line, "secrets shop/a"))
	}
	playWith(t, setting{log: log}, func(s *scenario) {
		s.holdTwo()
		s.member.Edit(memory.Secrets, namespace, "a", func(object *unstructured.Unstructured) {
			object.SetLabels(nil)
			object.SetAnnotations(nil)
		})
		time.Sleep(time.Minute)
		s.answer("approve", "policy")
		time.Sleep(2 * time.Second)
		s.requireOutputs("a")
		require.True(t, told.Load())
	})
}
