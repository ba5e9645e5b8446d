package write

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/tenant"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/internal/telemetry/audit"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// noticeSeparation is the least time between two Events on the repairs of one object.
const noticeSeparation = time.Minute

// change is a write that was stored, as far as it is one trigger's doing.
type change struct {
	key, trigger downstream.Key
	cause        decide.Cause
	sensitive    bool
	// before is nil for a creation.
	before, after *unstructured.Unstructured
	repair        bool
}

func (t target) change(before, after *unstructured.Unstructured) change {
	return change{key: t.key(), trigger: t.Evaluation.Marks.Trigger.Key(), cause: t.Cause, sensitive: t.sensitive, before: before, after: after}
}

// editor names who made the edit that a repair has undone.
func (c change) editor() string {
	return cmp.Or(downstream.Overruled(c.before, c.after), downstream.LastEditor(c.before))
}

// record counts a change, and enters it in the audit log.
func (w Worker) record(c change) {
	w.Report.Counters.Writes.Inc()
	if c.before == nil {
		metrics.Creates.Inc()
	} else {
		metrics.Updates.Inc()
	}
	if w.Report.Audit == nil {
		return
	}
	entry := audit.Entry{Action: audit.Create, Object: c.key.Whole().String(), Trigger: c.trigger.String(), Cause: c.cause.String()}
	if c.before != nil {
		entry.Action, entry.Paths = audit.Update, downstream.ChangedPaths(c.before, c.after, c.sensitive)
		entry.Manager = downstream.Overruled(c.before, c.after)
	}
	if c.key.Patch != 0 {
		entry.Action = audit.Patch
	}
	if c.repair {
		entry.Cause = "repair"
	}
	if c.repair && c.before != nil {
		entry.Manager = c.editor()
	}
	w.Report.Record(w.Plan.View, entry)
}

// repaired counts a repair, and tells the member's users why their change vanished.
func (w Worker) repaired(earlier *Contest, c change) *Contest {
	metrics.Repairs.Inc()
	w.Report.Counters.Repairs.Inc()
	now := time.Now()
	contest := earlier.Repaired(now)
	if now.Sub(contest.Announced) <= noticeSeparation {
		return contest
	}
	contest.Announced = now
	what, key, report := "Recreated after a deletion", c.key, w.Report
	if c.before != nil {
		what = "Reverted a change by " + c.editor()
	}
	w.Tenants.Leave(report, tenant.Notice{
		About: tenant.Refer(c.after), Type: corev1.EventTypeNormal, Reason: v1.ReasonRepaired,
		Message: fmt.Sprintf("%s: %s keeps this object in sync. To keep a change, ask for a PolicyException.", what, tenant.Author(w.Plan.View)),
		Failed: func(err error) {
			problem := health.Explain(err, false)
			report.Event(corev1.EventTypeWarning, problem.Reason, downstream.Key{}, "repaired "+key.String()+" but left no Event: "+problem.Message)
		},
	})
	return contest
}

// Announce records what was generated for a trigger, with the policy's audit annotations.
func (w Worker) Announce(trigger downstream.Key, changes []string, annotations map[string]string) {
	message := words.Few(changes)
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		message += fmt.Sprintf("; %s=%s", key, annotations[key])
	}
	w.Report.Event(corev1.EventTypeNormal, v1.ReasonGenerated, trigger, message)
}

// TellOfRefusal tells a tenant that an object cannot be written in its namespace, unless that will pass by itself.
func (w Worker) TellOfRefusal(desired *unstructured.Unstructured, problem *health.Problem) {
	about := tenant.Refer(desired)
	about.UID = "" // It may be that of a clone's source.
	// A message that leaves the name out does so because that may be a Secret's value.
	if problem.Lasts() && about.Namespace != "" && strings.Contains(problem.Message, about.Name) {
		w.Tenants.Leave(w.Report, tenant.Notice{
			About: about, Type: corev1.EventTypeWarning, Reason: v1.ReasonGenerateFailed,
			Message: fmt.Sprintf("%s cannot write this object: %s", tenant.Author(w.Plan.View), problem.Message),
		})
	}
}

// TellOfFailure tells a trigger's tenant that its objects cannot be worked out. The problem's text may quote what is on the hub, or
// in other namespaces, so that is left out.
func (w Worker) TellOfFailure(run triggers.Run, problem *health.Problem) {
	if run.Origin == nil || w.Plan.View.HubTriggers() {
		return
	}
	found, exists := run.Origin.Find(run.Key.Name)
	resource := found.Resource
	about := corev1.ObjectReference{
		APIVersion: resource.GroupVersion().String(), Kind: resource.Kind, Namespace: run.Key.Name.Namespace, Name: run.Key.Name.Name, UID: run.UID,
	}
	if run.Key.Resource == access.Namespaces.GroupResource() { // the Event must be inside it
		about.Namespace = about.Name
	}
	if exists && about.Namespace != "" {
		w.Tenants.Leave(w.Report, tenant.Notice{
			About: about, Type: corev1.EventTypeWarning, Reason: v1.ReasonGenerateFailed,
			Message: fmt.Sprintf("%s cannot generate all that it should for this (%s). Whoever runs the hub can see why.", tenant.Author(w.Plan.View), problem.Reason),
		})
	}
}

// tellOfRemoval tells the hub's operators, and the object's tenant, what has become of a stray.
func (w Worker) tellOfRemoval(r *StrayOrder, object *unstructured.Unstructured) {
	reason, action, counter, what := v1.ReasonReleased, audit.Release, metrics.Releases, ""
	switch {
	case r.Decision.Action == decide.Overwrite:
		reason, action, counter = "", audit.Update, metrics.Updates
	case r.Decision.Action == decide.Delete && r.Key.Patch != 0:
		reason, action, counter, what = v1.ReasonWithdrawn, audit.Withdraw, metrics.Updates, "took its fields back"
	case r.Decision.Action == decide.Delete:
		reason, action, counter, what = v1.ReasonDeleted, audit.Delete, metrics.Deletes, "deleted this object"
	}
	trigger, why := r.Marks.Trigger.Key(), r.Decision.Why
	counter.Inc()
	w.Report.Counters.Writes.Inc()
	if w.Report.Audit != nil {
		w.Report.Record(w.Plan.View, audit.Entry{Action: action, Object: r.Key.Whole().String(), Trigger: trigger.String(), Cause: why})
	}
	if reason != "" {
		w.Report.Log.Info(reason+" downstream", "object", r.Key.String(), "uid", object.GetUID(), "trigger", trigger.String(), "reason", why)
		w.Report.Event(corev1.EventTypeNormal, reason, trigger, r.Key.String()+": "+why)
	}
	if what != "" && object.GetNamespace() != "" {
		w.Tenants.Leave(w.Report, tenant.Notice{
			About: tenant.Refer(object), Type: corev1.EventTypeNormal, Reason: reason, Message: fmt.Sprintf("%s %s: %s", tenant.Author(w.Plan.View), what, why),
		})
	}
}
