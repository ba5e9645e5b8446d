package member

import (
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
)

const (
	// sweepers bounds a sweep's requests in flight.
	sweepers = 8
	// sweepSeparation keeps a busy trigger from costing a look at every held stray each time.
	sweepSeparation = 100 * time.Millisecond
)

// sweep is the task that deletes and releases. Nothing else does.
type sweep struct {
	task
	strays map[downstream.Key]*stray
	// wanted is true if something has happened since the latest sweep began.
	wanted   bool
	ended    time.Time
	held     *v1.HeldDeletions
	problem  *problem
	failures int
}

// stray is a synchronized downstream of ours that no trigger claims, or that is to be replaced.
type stray struct {
	key      downstream.Key
	resource schema.GroupVersionResource
	uid      types.UID
	// blame is what made its last trigger drop it, if this process saw that.
	blame   cause
	replace bool
	// cleared is true once the brake has let it pass.
	cleared bool

	// verdict stands until the object or its trigger changes: until trigger has had more runs.
	verdict *verdict
	trigger downstream.Key
	runs    uint32
}

// noteStray brings the list of strays in line with the index, for an object that nobody claims.
func (a *Assignment) noteStray(resource schema.GroupVersionResource, name types.NamespacedName, blame cause) {
	key := downstream.Key{Resource: resource.GroupResource(), Name: name}
	if a.claims[key] != nil {
		return
	}
	e, s := a.entryOf(resource, name), a.sweep.strays[key]
	switch {
	case e == nil || e.Summary.owner != a.owner || e.Summary.released || e.Summary.terminating:
		delete(a.sweep.strays, key)
	case s == nil || s.uid != e.UID:
		a.sweep.strays[key] = &stray{key: key, resource: resource, uid: e.UID, blame: blame}
	default:
		s.verdict = nil
	}
	a.sweep.wanted = true
}

// noteReplacement has the sweep delete a claimed object. It reports false if that is no synchronized downstream of ours.
func (a *Assignment) noteReplacement(c *claim, blame cause) bool {
	e, s := a.entryOf(c.resource, c.key.Name), a.sweep.strays[c.key]
	if e == nil || e.Summary.owner != a.owner || e.Summary.released {
		return false
	}
	if s == nil || s.uid != e.UID {
		a.sweep.strays[c.key] = &stray{key: c.key, resource: c.resource, uid: e.UID, blame: blame, replace: true}
	}
	return true
}

func (a *Assignment) cancelReplacement(c *claim) {
	if s := a.sweep.strays[c.key]; s != nil && s.replace {
		delete(a.sweep.strays, c.key)
	}
}

func (a *Assignment) sweepSoon() {
	a.sweep.wanted = true
	if wait := sweepSeparation - time.Since(a.sweep.ended); wait > 0 || a.sweep.failures > 0 {
		a.loop.queue.addAfter(&a.sweep.task, max(wait, backoff(a.sweep.failures, 0)))
	} else {
		a.loop.queue.add(&a.sweep.task, true)
	}
}

func (a *Assignment) sweepUp(p *plan) {
	if !a.settled() || !a.sweep.wanted {
		return
	}
	a.sweep.wanted = false
	err := a.sweepStrays(p)
	if err == nil {
		err = a.endPass(p)
	}
	a.sweep.ended = time.Now()
	switch {
	case errors.Is(err, errSuperseded) || a.ctx.Err() != nil:
		a.sweep.wanted = true
		return
	case errors.Is(err, errDoubt):
		a.sweep.problem = nil
	case err != nil:
		problem := explain(err, false)
		a.report(downstream.Key{}, problem, a.sweep.problem)
		a.sweep.problem = problem
	}
	if err != nil {
		a.sweep.wanted = true
		a.sweep.failures++
		return
	}
	a.sweep.problem, a.sweep.failures = nil, 0
}

// endPass ends a pass if nothing is left to do, even after a live look at the kinds that the policy is done with.
func (a *Assignment) endPass(p *plan) error {
	over := func() bool { return a.passing && a.active(p) && a.settled() && !a.sweep.again() }
	if !over() {
		return nil
	}
	finished := a.finishedOutputs(p)
	for _, resource := range finished {
		if err := a.catchUp(p, resource); err != nil {
			return err
		}
	}
	if over() {
		a.passing, a.passed = false, true
		if p.synchronized() && a.running == 1 && a.failing == 0 {
			a.dropOutputs(p, finished)
		}
	}
	return nil
}

// again reports whether some stray has yet to be judged.
func (s *sweep) again() bool {
	for _, stray := range s.strays {
		if s.wanted && stray.verdict == nil {
			return true
		}
	}
	return false
}

func (a *Assignment) sweepStrays(p *plan) error {
	if !p.synchronized() && p.removal == "" {
		a.sweep.held = nil
		return nil
	}
	unjudged := slices.DeleteFunc(slices.Collect(maps.Values(a.sweep.strays)), func(s *stray) bool {
		return s.verdict != nil && !s.verdict.provisional && s.runs == a.runsOf(s.trigger) && (s.verdict.action == keep || s.verdict.held)
	})
	live := p.Live()
	judged := a.each(unjudged, func(s *stray) error { return a.judge(p, live, s) })
	if !a.active(p) {
		return errSuperseded
	}
	// The brake counts whole passes. A part of one, or one with strays that could not be judged, is not let through.
	if a.settled() && (judged == nil || errors.Is(judged, errDoubt)) {
		a.applyBrake(p)
	} else {
		a.sweep.wanted = true
	}
	due := slices.DeleteFunc(unjudged, func(s *stray) bool {
		return s.verdict == nil || s.verdict.action == keep || s.verdict.braked && !s.cleared
	})
	if len(due) == 0 {
		return judged
	}
	var err error
	if a.unlocked(func() { err = p.Member.Verify(a.ctx) }); err != nil {
		return err
	}
	return worst(judged, a.each(due, func(s *stray) error { return a.carryOut(p, s) }))
}

func (a *Assignment) runsOf(key downstream.Key) uint32 {
	if t := a.triggers[key]; t != nil {
		return t.runs
	}
	return 0
}

// each calls do, with a.mu held, for a few strays at a time.
func (a *Assignment) each(strays []*stray, do func(*stray) error) (err error) {
	var group errgroup.Group
	group.SetLimit(sweepers)
	a.unlocked(func() {
		for _, s := range strays {
			group.Go(func() error {
				a.mu.Lock()
				defer a.mu.Unlock()
				failure := do(s)
				err = worst(err, failure)
				return nil
			})
		}
		_ = group.Wait() // errors are kept above, so that all strays are tried
	})
	return err
}

func worst(a, b error) error {
	if a == nil || b != nil && errors.Is(a, errDoubt) {
		return b
	}
	return a
}

// carryOut acts on a verdict if the stray, the object and the plan are all still those that were judged.
func (a *Assignment) carryOut(p *plan, s *stray) (err error) {
	v, out := s.verdict, a.outputs[s.resource]
	if v == nil || out == nil || a.sweep.strays[s.key] != s {
		return nil
	}
	var object *unstructured.Unstructured
	if a.unlocked(func() { object, err = out.watcher.Get(a.ctx, s.key.Name) }); err != nil {
		return err
	}
	switch {
	case !a.active(p):
		return errSuperseded
	case a.sweep.strays[s.key] != s:
		return nil
	case object == nil || object.GetResourceVersion() != v.resourceVersion:
		return errDoubt
	}
	act, verb, counter := p.writer.Delete, v1.ReasonDeleted, metrics.Deletes
	if v.action == release {
		act, verb, counter = p.writer.Release, v1.ReasonReleased, metrics.Releases
	}
	if a.unlocked(func() { err = act(a.ctx, s.resource, object) }); apierrors.IsConflict(err) {
		return errDoubt
	} else if err != nil {
		return explain(err, access.IsSecret(s.key.Resource))
	}
	if a.sweep.strays[s.key] == s {
		delete(a.sweep.strays, s.key)
	}
	counter.Inc()
	a.log.Info(verb+" downstream", "object", s.key.String(), "uid", s.uid, "trigger", s.trigger.String(), "reason", v.why)
	a.event(corev1.EventTypeNormal, verb, s.trigger, s.key.String()+": "+v.why)
	return nil
}
