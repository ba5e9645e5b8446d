package write

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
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
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// noticeSeparation is the least time between two Events on the repairs of one object.
const noticeSeparation = time.Minute

// Change is a write that was stored, as far as it is one trigger's doing.
type Change struct {
	Key downstream.Key
	// Before is nil for a creation, and After for the removal of a whole object.
	Before, After *unstructured.Unstructured
	// Desired is what was asked for, unless the write has carried out a Removal or has only taken protection off.
	Desired engine.Desired
	Removal *Removal

	trigger           downstream.Key
	cause             decide.Cause
	sensitive, repair bool
}

func (t target) change(before, after *unstructured.Unstructured) Change {
	return Change{
		Key: t.Key(), Before: before, After: after, Desired: t.Desired,
		trigger: t.Evaluation.Marks.Trigger.Key(), cause: t.Cause, sensitive: t.Evaluation.Sensitive,
	}
}

// editor names who made the edit that a repair has undone.
func (c Change) editor() string {
	return cmp.Or(downstream.Overruled(c.Before, c.After), downstream.LastEditor(c.Before))
}

func (p *Plan) count(c Change, counter prometheus.Counter) {
	counter.Inc()
	p.Report.Counters.Writes.Inc()
	if p.Witness != nil {
		p.Witness(c)
	}
}

// record counts a change, and enters it in the audit log.
func (p *Plan) record(c Change) {
	if c.Before == nil {
		p.count(c, metrics.Creates)
	} else {
		p.count(c, metrics.Updates)
	}
	if p.Report.Audit == nil {
		return
	}
	entry := audit.Entry{Action: audit.Create, Object: c.Key.Whole().String(), Trigger: c.trigger.String(), Cause: c.cause.String()}
	if c.Before != nil {
		entry.Action, entry.Paths = audit.Update, downstream.ChangedPaths(c.Before, c.After, c.sensitive)
		entry.Manager = downstream.Overruled(c.Before, c.After)
	}
	if c.Key.Patch != 0 {
		entry.Action = audit.Patch
	}
	if c.repair {
		entry.Cause = "repair"
	}
	if c.repair && c.Before != nil {
		entry.Manager = c.editor()
	}
	p.Report.Record(p.View, entry)
}

// repaired counts a repair, and tells the member's users why their change vanished.
func (p *Plan) repaired(earlier *Contest, c Change) *Contest {
	metrics.Repairs.Inc()
	p.Report.Counters.Repairs.Inc()
	now := time.Now()
	contest := earlier.Repaired(now)
	if now.Sub(contest.Announced) <= noticeSeparation {
		return contest
	}
	contest.Announced = now
	what, key, report := "Recreated after a deletion", c.Key, p.Report
	if c.Before != nil {
		what = "Reverted a change by " + c.editor()
	}
	p.Tenants.Leave(report, tenant.Notice{
		About: tenant.Refer(c.After), Type: corev1.EventTypeNormal, Reason: v1.ReasonRepaired,
		Message: fmt.Sprintf("%s: %s keeps this object in sync. To keep a change, ask for a PolicyException.", what, tenant.Author(p.View)),
		Failed: func(err error) {
			problem := health.Explain(err, false)
			report.Event(corev1.EventTypeWarning, problem.Reason, downstream.Key{}, "repaired "+key.String()+" but left no Event: "+problem.Message)
		},
	})
	return contest
}

// Announce records what the orders of one evaluation have generated, and reports whether that is anything.
func Announce(orders []*Order) bool {
	var changes []string
	for _, order := range orders {
		if order.Result.Effect != Unchanged {
			changes = append(changes, string(order.Result.Effect)+" "+order.Key().String())
		}
	}
	if len(changes) > 0 {
		e := orders[0].Evaluation
		orders[0].Plan.announce(e.Marks.Trigger.Key(), changes, e.Audit)
	}
	return len(changes) > 0
}

// announce records what was generated for a trigger, with the policy's audit annotations.
func (p *Plan) announce(trigger downstream.Key, changes []string, annotations map[string]string) {
	message := words.Few(changes)
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		message += fmt.Sprintf("; %s=%s", key, annotations[key])
	}
	p.Report.Event(corev1.EventTypeNormal, v1.ReasonGenerated, trigger, message)
}

// TellOfRefusal tells a tenant that an object cannot be written in its namespace, unless that will pass by itself.
func (p *Plan) TellOfRefusal(desired *unstructured.Unstructured, problem *health.Problem) {
	about := tenant.Refer(desired)
	about.UID = "" // It may be that of a clone's source.
	// A message that leaves the name out does so because that may be a Secret's value.
	if problem.Lasts() && about.Namespace != "" && strings.Contains(problem.Message, about.Name) {
		p.Tenants.Leave(p.Report, tenant.Notice{
			About: about, Type: corev1.EventTypeWarning, Reason: v1.ReasonGenerateFailed,
			Message: fmt.Sprintf("%s cannot write this object: %s", tenant.Author(p.View), problem.Message),
		})
	}
}

// TellOfFailure tells a trigger's tenant that its objects cannot be worked out. The problem's text may quote what is on the hub, or
// in other namespaces, so that is left out.
func (p *Plan) TellOfFailure(run triggers.Run, problem *health.Problem) {
	found, exists := run.Origin.Find(run.Key.Name)
	resource := found.Resource
	about := corev1.ObjectReference{
		APIVersion: resource.GroupVersion().String(), Kind: resource.Kind, Namespace: run.Key.Name.Namespace, Name: run.Key.Name.Name, UID: run.UID,
	}
	if run.Key.Resource == access.Namespaces.GroupResource() { // the Event must be inside it
		about.Namespace = about.Name
	}
	if exists && about.Namespace != "" && !p.View.HubTriggers() {
		p.Tenants.Leave(p.Report, tenant.Notice{
			About: about, Type: corev1.EventTypeWarning, Reason: v1.ReasonGenerateFailed,
			Message: fmt.Sprintf("%s cannot generate all that it should for this (%s). Whoever runs the hub can see why.", tenant.Author(p.View), problem.Reason),
		})
	}
}

// tell tells the hub's operators, and the object's tenant, what has become of a stray.
func (r *Removal) tell(after *unstructured.Unstructured) {
	p, object := r.Plan, r.Object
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
	p.count(Change{Key: r.Key, Before: object, After: after, Removal: r}, counter)
	if p.Report.Audit != nil {
		p.Report.Record(p.View, audit.Entry{Action: action, Object: r.Key.Whole().String(), Trigger: trigger.String(), Cause: why})
	}
	if reason != "" {
		p.Report.Log.Info(reason+" downstream", "object", r.Key.String(), "uid", object.GetUID(), "trigger", trigger.String(), "reason", why)
		p.Report.Event(corev1.EventTypeNormal, reason, trigger, r.Key.String()+": "+why)
	}
	if what != "" && object.GetNamespace() != "" {
		p.Tenants.Leave(p.Report, tenant.Notice{
			About: tenant.Refer(object), Type: corev1.EventTypeNormal, Reason: reason, Message: fmt.Sprintf("%s %s: %s", tenant.Author(p.View), what, why),
		})
	}
}
