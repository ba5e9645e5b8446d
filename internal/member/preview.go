package member

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/dryrun"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/strays"
	"github.com/fleetgen/fleetgen/internal/member/triggers"
	"github.com/fleetgen/fleetgen/internal/member/write"
)

const (
	previewPoll = 10 * time.Millisecond
	// previewPatience is how long a preview may make no progress. That outlasts the deadline of a read.
	previewPatience = 35 * time.Second
)

// Preview is one policy's part in a dry run of a member's loop. Nothing is retried in that, and no Event is left.
type Preview struct {
	Policy v1.PolicyReference
	Status v1.PolicyAssignmentStatus
	Config Config
	PreviewOptions

	// Hub.Preview sets the rest. Asked has the first report of the brake, if that has made any.
	View     *access.View
	Triggers map[downstream.Key]Evaluated
	Changes  []write.Change
	Asked    v1.PolicyAssignmentStatus
	// Strays are those that would stay. Faults hide some triggers or objects, and Skipped are those that the policy allows.
	Strays          map[downstream.Key]*strays.Stray
	Faults, Skipped []*health.Problem
	// Problems has one for each trigger that has any, as status would.
	Problems []v1.Problem
	// Comparisons and their counts are those of a policy that observes. Unprotected is nil unless one that protects could not.
	Comparisons map[downstream.Key]downstream.Comparison
	Observed    v1.Observed
	Unprotected *health.Problem

	// changing guards Changes.
	changing sync.Mutex
}

// PreviewOptions say how far a Preview goes.
type PreviewOptions struct {
	// MayLeave has a request to leave the member approved. Any other is approved anyway.
	MayLeave bool
	// Picks, if set, says for which objects requests are to be made. It is given no kind for one that is unwanted.
	Picks func(key downstream.Key, kind string) bool
}

// Evaluated is a trigger, and what its last evaluation has found. Of the objects only those that could not be written have
// their bodies, since the others would take most of a command's memory. A Change has the body that it was made for.
type Evaluated struct {
	*triggers.Trigger
	Found access.Assessment
}

// The methods of a Host do nothing.
func (*Preview) Changed()                       {}
func (*Preview) Save(context.Context) error     { return nil }
func (*Preview) Event(_, _, _ string)           {}
func (*Preview) ExceptionFailed(string, string) {}

// picks reports true for a nil Preview, and for a Namespace, which an object that is picked may need.
func (p *Preview) picks(key downstream.Key, kind string) bool {
	return p == nil || p.Picks == nil || kind == "Namespace" && key.Patch == 0 || p.Picks(key.Whole(), kind)
}

func (p *Preview) keep(t *triggers.Trigger, found access.Assessment) {
	found.Objects = slices.Clone(found.Objects)
	for i, desired := range found.Objects {
		if key := downstream.KeyOf(desired); t.TroubleWith(key).Problem == nil {
			found.Objects[i].Object = &unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"namespace": key.Name.Namespace, "name": key.Name.Name}}}
		}
	}
	p.Triggers[t.Key] = Evaluated{t, found}
}

func (p *Preview) witness(change write.Change) {
	p.changing.Lock()
	defer p.changing.Unlock()
	p.Changes = append(p.Changes, change)
}

// Preview runs some policies in a member with every write a dry run, until none has anything left to do.
func (h *Hub) Preview(ctx context.Context, member access.Cluster, previews []*Preview) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	overlay := &dryrun.Overlay{}
	if slices.ContainsFunc(previews, func(p *Preview) bool { return p.Picks == nil }) { // A diff shows bodies, and each would cost a request.
		h = new(*h)
		h.options.SeldomRead = nil
	}
	l := h.NewLoop(ctx, access.Overlaid(member, overlay))
	for _, p := range previews {
		p.Triggers, p.Strays = map[downstream.Key]Evaluated{}, map[downstream.Key]*strays.Stray{}
		l.Assign(p.Policy, p.Status, p.Config, p)
	}
	l.SetReachable(true)
	// A watcher that has just begun may have yet to hear of earlier writes, so the loop must be found done twice in a row.
	for progress, idle, done := 0, time.Duration(0), 0; done < 2 && idle < previewPatience && ctx.Err() == nil; idle += previewPoll {
		time.Sleep(previewPoll)
		before := progress
		progress = overlay.Progress()
		working, finished := l.advancePreview()
		if working || progress != before {
			idle = 0
		}
		if done++; !finished {
			done = 0
		}
	}
	for _, a := range l.assignments {
		a.handle(a.concludePreview)
	}
	for _, a := range slices.Clone(l.assignments) { // Stopping one makes work for the others, so that comes last.
		a.Stop()
	}
}

// advancePreview does what would otherwise wait for a timer, or for the hub. It reports whether any task is under way, and
// whether all work is done.
func (l *Loop) advancePreview() (working, finished bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, a := range l.assignments {
		if l.queue.Idle() {
			a.run(a.doReview)
		}
	}
	for _, a := range l.assignments {
		held, p := a.brake.Report(), a.preview
		judging := a.claims.anyStray((*strays.Stray).Judging)
		if !l.queue.Idle() || held == nil || !a.brake.Counted() || judging || budget.Answered(a.config.Budget, held) || held.Leaving && !p.MayLeave {
			continue
		}
		if p.Asked.Held == nil {
			p.Asked.Held, p.Asked.Remainders = held, a.brake.Remainders()
		}
		next := a.config
		next.Budget = budget.WithPermit(next.Budget, v1.PermitApprove, held)
		a.run(func() { a.configure(next) })
	}
	return !l.queue.Idle(), l.queue.Idle() && !slices.ContainsFunc(l.assignments, (*Assignment).hasWork)
}

// hasWork reports whether the policy has yet to do something, and nothing is known to keep it from that.
func (a *Assignment) hasWork() bool {
	isFault := func(p *health.Problem) bool { return p != nil && !p.Pending() && !a.plan.Skips(p) }
	stuck := a.config.Suspended || slices.ContainsFunc(append(a.faults(), a.panicked, a.pass.problem), isFault)
	return !stuck && (a.pass.closing != kindsClosed || !a.backlog().All.Clear() || a.awaitsProbe() || a.claims.anyStray((*strays.Stray).Judging))
}

func (a *Assignment) concludePreview() {
	p, d := a.preview, &description{a: a}
	p.View, p.Problems = a.plan.View, d.triggerProblems()
	p.Comparisons, p.Observed, p.Unprotected = maps.Collect(a.comparisons()), a.countComparisons(), a.unprotected()
	p.Faults, p.Skipped = d.faults(), d.skipped
	if a.pass.problem != nil {
		p.Faults = append(p.Faults, a.pass.problem)
	}
	if a.hasWork() {
		p.Faults = append(p.Faults, health.New(v1.ReasonProgressing, health.OnEvent,
			"the preview came to no end: the member has changed meanwhile, or a source is yet to be staged; try again"))
	}
	for s := range a.claims.openStrays() {
		p.Strays[s.Key] = s
	}
}
