package ledger

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

func TestPastOfATriggerThatIsServedOnce(t *testing.T) {
	const start = 1000
	created := func(at int64) Trigger {
		return Trigger{UID: "t", Times: edits.Times{Created: at}, Operations: engine.Operations{Create: true}}
	}
	changed := Trigger{UID: "t", Times: edits.Times{Created: 1100, Changed: 1300}, Operations: engine.Operations{Create: true, Update: true}}
	for name, c := range map[string]struct {
		trigger  Trigger
		recorded Entry
		// servedBefore is the mark of an earlier release, and made is when an object with the trigger's name was.
		servedBefore, made int64
		want               State
	}{
		"older than the policy":             {trigger: created(900), want: NotDue},
		"new":                               {trigger: created(1100), want: Unserved},
		"the cluster":                       {trigger: Trigger{IsCluster: true}, want: Unserved},
		"recorded":                          {trigger: created(1100), recorded: Final, want: Served},
		"changed since":                     {trigger: changed, recorded: 1100, want: Unserved},
		"changed before the rules named it": {trigger: changed, recorded: Final, want: Served},
		"behind an old mark":                {trigger: created(1100), servedBefore: 1200, want: Served},
		"after an old mark":                 {trigger: created(1300), servedBefore: 1200, want: Unserved},
		"with an object":                    {trigger: created(1100), made: 1101, want: Served},
		"with an earlier trigger's object":  {trigger: created(1100), made: 1050, want: Unserved},
	} {
		stored := &v1.Ledger{Start: metav1.Unix(start, 0)}
		if c.servedBefore != 0 {
			stored.Events.ServedBefore = metav1.Unix(c.servedBefore, 0)
		}
		past := Recall(stored, c.recorded, c.trigger, v1.Evaluation{})
		if c.made != 0 {
			past = past.WithObject(c.trigger, c.made, start)
		}
		assert.Equal(t, c.want, past.State(false), name)
		assert.Equal(t, c.want == Served && c.servedBefore != 0, past.Presumed, name)
	}
}
