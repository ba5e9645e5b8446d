package member

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/member/queue"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

const (
	// rightsSeparation is how often a policy that is refused asks the member which other rights it lacks.
	rightsSeparation = 10 * time.Second
	// longestRights bounds the text of the answer.
	longestRights = 1200
)

// rights is the task that finds all that a policy lacks. A refusal names only one verb, and the next would show only once that is granted.
type rights struct {
	task *queue.Task
	// asked is when the task last ran, and lacking what it found, as rules.
	asked   time.Time
	lacking string
}

// explainRefusal adds what is known to the first refusal among some problems, and has that looked up for as long as there is one.
func (a *Assignment) explainRefusal(faults, problems []v1.Problem) {
	for _, list := range [][]v1.Problem{faults, problems} {
		at := slices.IndexFunc(list, func(p v1.Problem) bool { return p.Reason == v1.ReasonForbidden })
		if at < 0 {
			continue
		}
		if a.rights.lacking != "" {
			list[at].Message += "; in all, the policy lacks " + a.rights.lacking
		}
		a.flow.AddAfter(a.rights.task, queue.Backlog, max(0, time.Until(a.rights.asked.Add(rightsSeparation))))
		return
	}
	a.rights.lacking = ""
}

// lookUpRights finds nothing if a request fails. The refusal itself is still reported.
func (a *Assignment) lookUpRights() {
	view, lacking := a.plan.View, sets.Set[access.Right]{}
	a.unlocked(func() {
		needed, _ := access.RightsOf(a.ctx, view)
		lacking, _ = needed.Lacking(a.ctx)
	})
	a.rights.asked, a.rights.lacking = time.Now(), words.Clip(access.Spell(access.RulesOf(lacking)), longestRights)
}
