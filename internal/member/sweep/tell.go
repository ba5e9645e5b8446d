package sweep

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/member/tenant"
	"github.com/fleetgen/fleetgen/internal/telemetry/audit"
)

var actions = map[string]audit.Action{v1.ReasonDeleted: audit.Delete, v1.ReasonReleased: audit.Release, v1.ReasonWithdrawn: audit.Withdraw}

// tell tells the hub's operators, and the object's tenant, what has become of a stray.
func (w Worker) tell(job *Job, object *unstructured.Unstructured, reason string) {
	trigger := job.Sighting.Marks.Trigger.Key()
	w.Report.Log.Info(reason+" downstream", "object", job.Key.String(), "uid", job.UID, "trigger", trigger.String(), "reason", job.Decision.Why)
	w.Report.Event(corev1.EventTypeNormal, reason, trigger, job.Key.String()+": "+job.Decision.Why)
	w.record(job, actions[reason])
	if reason == v1.ReasonReleased || object.GetNamespace() == "" {
		return
	}
	what := "deleted this object"
	if reason == v1.ReasonWithdrawn {
		what = "took its fields back"
	}
	w.Tenants.Leave(w.Report, tenant.Notice{
		About: tenant.Refer(object), Type: corev1.EventTypeNormal, Reason: reason, Message: fmt.Sprintf("%s %s: %s", tenant.Author(w.Plan.View), what, job.Decision.Why),
	})
}

func (w Worker) record(job *Job, action audit.Action) {
	w.Report.Counters.Writes.Inc()
	if w.Report.Audit != nil {
		w.Report.Record(w.Plan.View, audit.Entry{Action: action, Object: job.Key.Whole().String(), Trigger: job.Sighting.Marks.Trigger.Key().String(), Cause: job.Decision.Why})
	}
}
