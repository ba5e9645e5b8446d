package serve

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/claims"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/tenant"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/internal/telemetry/audit"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
)

// noticeSeparation is the least time between two Events on the repairs of one object.
const noticeSeparation = time.Minute

// change is a write that was stored. before is nil for a creation.
type change struct {
	before, after *unstructured.Unstructured
	repair        bool
}

// editor names who made the edit that a repair has undone.
func (c change) editor() string {
	return cmp.Or(downstream.Overruled(c.before, c.after), downstream.LastEditor(c.before))
}

// record enters a change in the audit log.
func (w Worker) record(t target, c change) {
	w.Report.Counters.Writes.Inc()
	if w.Report.Audit == nil {
		return
	}
	entry := audit.Entry{Action: audit.Create, Object: t.key().Whole().String(), Trigger: t.trigger.String(), Cause: w.Cause.String()}
	if c.before != nil {
		entry.Action, entry.Paths = audit.Update, downstream.ChangedPaths(c.before, c.after, t.sensitive)
		entry.Manager = downstream.Overruled(c.before, c.after)
	}
	if t.Desired.Patch != 0 {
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
func (w Worker) repaired(t target, c change) *claims.Contest {
	metrics.Repairs.Inc()
	w.Report.Counters.Repairs.Inc()
	now := time.Now()
	contest := t.Memory.Contest.Repaired(now)
	if now.Sub(contest.Announced) <= noticeSeparation {
		return contest
	}
	contest.Announced = now
	what, key, report := "Recreated after a deletion", t.key(), w.Report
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

// TellOfRefusals tells tenants of the objects that cannot be written in their namespaces.
func (w Worker) TellOfRefusals(orders []Order, results []Result) {
	for i, result := range results {
		about := tenant.Refer(orders[i].Desired.Object)
		if result.Problem == nil || !result.Problem.Lasts() || about.Namespace == "" {
			continue
		}
		if !strings.Contains(result.Problem.Message, about.Name) { // it is withheld: a refused name may be a Secret's value
			continue
		}
		about.UID = "" // that of a clone's source
		w.Tenants.Leave(w.Report, tenant.Notice{
			About: about, Type: corev1.EventTypeWarning, Reason: v1.ReasonGenerateFailed,
			Message: fmt.Sprintf("%s cannot write this object: %s", tenant.Author(w.Plan.View), result.Problem.Message),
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
