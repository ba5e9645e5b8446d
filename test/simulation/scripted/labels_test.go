package scripted

import (
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/test/simulation/world"
)

func TestOnlyALabelThatThePolicyReadsHasItEvaluatedAgain(t *testing.T) {
	play(t, func(s *scenario) {
		relabel := func(labels map[string]string) (evaluations float64) {
			before := testutil.ToFloat64(metrics.Evaluations)
			s.world.Register(world.MemberName(0), labels)
			time.Sleep(2 * time.Second)
			return testutil.ToFloat64(metrics.Evaluations) - before
		}
		s.apply("policy", `"env" in cluster.labels`, 10)
		s.addTriggers("policy", "one")

		require.Zero(t, relabel(map[string]string{"owner": "platform"}))
		s.requireOutputs()

		s.apply("policy", `"owner" in cluster.labels`, 10)
		s.addTriggers("policy", "two")
		s.requireOutputs("one", "two") // the label that was passed over is not lost

		require.Positive(t, relabel(map[string]string{"env": "prod"}))
		s.requireOutputs()
	})
}
