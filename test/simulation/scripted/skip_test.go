package scripted

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func skipping(spec *v1.PolicySpec) { spec.OnKindMissing = v1.KindMissingSkip }

// besideMissingKind generates a Secret, and an object of a kind that the member lacks.
func besideMissingKind(apiVersion, name string) func(*v1.PolicySpec) {
	return generating(`[{"apiVersion": "example.com/v1", "kind": "Monitor", "metadata": {"name": "m"}},
		{"apiVersion": "` + apiVersion + `", "kind": "Secret", "metadata": {"name": "` + name + `"}}]`)
}

func TestOneShotObjectDoesNotComeBackWhileAKindIsSkipped(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("p", "true", 25, skipping, besideMissingKind("v1", "first"), func(spec *v1.PolicySpec) { spec.Evaluation = v1.Evaluation{} })
		s.addTriggers("p", "a")
		require.True(t, s.member.Remove(memory.Secrets, namespace, "first"))
		time.Sleep(time.Minute)
		s.requireOutputs()
		s.requireReason("p", v1.ReasonSkipped)
	})
}

func TestSkippedKindStopsNoRepairOrDeletionAndHidesNoConflict(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("p", "true", 25, skipping, besideMissingKind("v1", "first"))
		s.addTriggers("p", "a")
		require.True(t, s.member.Remove(memory.Secrets, namespace, "first"))
		time.Sleep(2 * time.Second)
		s.requireOutputs("first")
		s.requireReason("p", v1.ReasonSkipped, "Monitor")

		s.apply("p", "true", 25, skipping, besideMissingKind("v1", "second"))
		time.Sleep(10 * time.Second)
		s.requireOutputs("second")

		require.NoError(t, s.member.Put(memory.Secrets.New(namespace, "theirs")))
		s.apply("p", "true", 25, skipping, besideMissingKind("v1", "theirs"))
		s.requireReason("p", v1.ReasonConflict, "theirs")
	})
}

func TestObjectStaysWhenItsNewVersionIsSkipped(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("p", "true", 25, skipping, besideMissingKind("v1", "first"))
		s.addTriggers("p", "a")
		s.apply("p", "true", 25, skipping, besideMissingKind("v2", "first"))
		time.Sleep(time.Minute)
		s.requireOutputs("first")
		s.requireReason("p", v1.ReasonSkipped)
	})
}
