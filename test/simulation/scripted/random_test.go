package scripted

import (
	"testing"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func TestEntryThatIsAddedBeforeAPasswordDoesNotChangeIt(t *testing.T) {
	play(t, func(s *scenario) {
		password := generating(`[{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"}, "stringData": {"password": random()}}]`)
		s.apply("p", "true", 25, password)
		s.addTriggers("p", "a")
		original := s.member.Object(memory.Secrets, namespace, "db")

		s.apply("p", "true", 25, password, func(spec *v1.PolicySpec) {
			spec.Generate = append([]v1.Generation{{Expression: "true"}}, spec.Generate...)
		})
		s.requireReason("p", v1.ReasonRandomChanged, "has moved")
		s.apply("p", "true", 25, password)
		s.requireReason("p", v1.ReasonEnforced)
		require.Equal(t, original, s.member.Object(memory.Secrets, namespace, "db"))
	})
}
