package decide

import (
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

func TestReadiness(t *testing.T) {
	fault, problem := []v1.Problem{{Reason: v1.ReasonForbidden}}, []v1.Problem{{Reason: v1.ReasonConflict}}
	for name, c := range map[string]struct {
		health Health
		reason string
	}{
		"all is well":                {Health{Progress: Steady}, v1.ReasonEnforced},
		"observing":                  {Health{Progress: Steady, Mode: v1.ModeObserve}, v1.ReasonObserving},
		"observing, but blind":       {Health{Progress: Steady, Mode: v1.ModeObserve, Faults: fault}, v1.ReasonForbidden},
		"evaluating":                 {Health{Progress: Evaluating}, v1.ReasonProgressing},
		"sweeping":                   {Health{Progress: Sweeping}, v1.ReasonProgressing},
		"overdue":                    {Health{Progress: Steady, Overdue: &v1.Problem{}}, v1.ReasonProgressing},
		"a fault shows at once":      {Health{Progress: Evaluating, Faults: fault, Problems: problem}, v1.ReasonForbidden},
		"a problem may be stale":     {Health{Progress: Evaluating, Problems: problem}, v1.ReasonProgressing},
		"a problem outweighs a wait": {Health{Progress: Sweeping, Problems: problem, Overdue: &v1.Problem{}}, v1.ReasonConflict},
		"writes are still under way": {Health{Progress: Steady, Activity: Suspending}, v1.ReasonProgressing},
		"suspended":                  {Health{Activity: Suspended, Faults: fault}, v1.ReasonSuspended},
		"leaving":                    {Health{Progress: Sweeping, Leaving: true}, v1.ReasonProgressing},
		"left":                       {Health{Progress: Steady, Leaving: true}, v1.ReasonRemoved},
	} {
		reason, _ := Readiness(c.health)
		assert.Equal(t, c.reason, reason, name)
	}
}
