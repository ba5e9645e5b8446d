package scripted

import (
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// longestRefresh is the most that may pass between two evaluations of everything.
const longestRefresh = 70 * time.Minute

func TestEveryTriggerIsEvaluatedAgainAboutHourlyWithNoWrite(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 25)
		s.addTriggers("policy", "a", "b", "c")
		before, writes := testutil.ToFloat64(metrics.Evaluations), s.countWrites()
		time.Sleep(longestRefresh)
		require.InDelta(t, 3, testutil.ToFloat64(metrics.Evaluations)-before, 0)
		require.Zero(t, writes.Load())
	})
}

func TestLedgerKeepsATriggerOutOfSightUntilThatIsDeleted(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 25, oneShot)
		s.addTriggers("policy", "deleted", "hidden")
		for _, name := range []string{"deleted", "hidden"} {
			s.member.Edit(memory.ConfigMaps, namespace, name, func(trigger *unstructured.Unstructured) { trigger.SetLabels(nil) })
		}
		time.Sleep(2 * time.Second)
		s.deleteConfigMaps("deleted")
		require.Len(t, ledger.Decode(s.assignment("policy").Status.Ledger.Triggers), 2)

		time.Sleep(longestRefresh)
		record := ledger.Decode(s.assignment("policy").Status.Ledger.Triggers)
		require.Len(t, record, 1)
		require.Contains(t, record, ledger.IDOf(s.member.Object(memory.ConfigMaps, namespace, "hidden").GetUID()))
	})
}
