package member

import (
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

// errDoubt says that the API server and an index disagree. Nothing is done until the watch has caught up.
var errDoubt = errors.New("the index is behind")

type action uint8

const (
	keep action = iota
	release
	prune
)

// verdict is what is to become of a stray, at one version.
type verdict struct {
	action          action
	why             string
	resourceVersion string
	// braked deletions count towards prune.limit, and those that need approval are held however few they are.
	braked, needsApproval bool
	// pending is true for a kept stray that may be a braked deletion once its trigger succeeds.
	pending bool
	// provisional is true for one that is kept for the sake of other triggers than its own, and so judged in every sweep.
	provisional bool
	held        bool
}

// judge gives a stray its verdict.
func (a *Assignment) judge(p *plan, live *access.Live, s *stray) (err error) {
	s.verdict = nil
	out := a.outputs[s.resource]
	if !a.active(p) {
		return errSuperseded
	}
	var object *unstructured.Unstructured
	if out != nil {
		if a.unlocked(func() { object, err = out.watcher.Get(a.ctx, s.key.Name) }); err != nil {
			return err
		}
	}
	var marks *downstream.Marks
	if object != nil && object.GetUID() == s.uid && object.GetDeletionTimestamp() == nil {
		marks = downstream.MarksOf(object)
	}
	if marks == nil || marks.Owner != a.owner.Value() || marks.Released {
		if a.sweep.strays[s.key] == s {
			delete(a.sweep.strays, s.key)
		}
		return nil
	}
	s.trigger, s.runs = marks.Trigger.Key(), a.runsOf(marks.Trigger.Key())

	v := onRemoval(p, marks)
	if p.removal == "" {
		if v, err = a.whileRunning(p, live, s, marks); err != nil {
			return err
		}
	}
	if v.action == prune && p.Spares(s.key.Resource) {
		v = verdict{action: release, why: v.why + ", but its kind is stateful and prune.stateful is not set"}
	}
	v.resourceVersion = object.GetResourceVersion()
	s.verdict = &v
	return nil
}

func onRemoval(p *plan, marks *downstream.Marks) verdict {
	fate := p.FateOnRemoval(p.removal, marks)
	if fate.Release {
		return verdict{action: release, why: fate.Why}
	}
	return verdict{action: prune, why: fate.Why, braked: fate.Braked}
}

// whileRunning first asks what this process knows against a deletion, and then the API servers.
func (a *Assignment) whileRunning(p *plan, live *access.Live, s *stray, marks *downstream.Marks) (verdict, error) {
	t := a.triggers[s.trigger]
	switch {
	case t != nil && t.serving:
		return verdict{pending: true}, nil // what replaces it may yet fail to be written
	case t != nil && t.problem != nil && (t.problem.incomplete || t.problem.reason != v1.ReasonWaiting):
		if t.uid == marks.Trigger.UID { // its downstream takes it up, and so its failure counts
			t.takenUp, t.matched = true, true
		}
		return verdict{pending: true}, nil
	case t != nil && (t.exempt || t.ending) && t.uid == marks.Trigger.UID:
		return verdict{}, nil
	}
	var fate access.Fate
	var err error
	if a.unlocked(func() { fate, err = p.FateOf(a.ctx, live, s.key, marks) }); err != nil {
		return verdict{}, explain(err, false)
	}
	t = a.triggers[s.trigger]
	switch {
	case fate.Matches && t != nil && !t.takenUp:
		// It has a synchronized downstream, which takes it up. What it wants is made before anything goes.
		t.takenUp = true
		a.mark(t, causeNew)
		return verdict{}, nil
	case fate.Wanted && s.replace:
		fate.Why = "an immutable field has changed, and recreateOnImmutable is set"
	case fate.Wanted || s.replace:
		return verdict{}, errDoubt
	case fate.Keep:
		return verdict{}, nil
	case marks.Shared && a.anyExempt(p):
		return verdict{provisional: true}, nil
	case marks.Shared && a.anyUnevaluated(fate):
		return verdict{}, errDoubt
	case fate.Release:
		return verdict{action: release, why: fate.Why}, nil
	}
	ownDoing := !fate.Braked || s.blame&causeTrigger != 0 && s.blame&(causePolicy|causeSource) == 0
	// Whoever saw why it was dropped knows whether a list on the hub lost an object. After a restart nobody did.
	sourceGone := fate.HubSourceGone || fate.HubSourceUnknown && (s.blame == 0 || s.blame&causeHubSourceGone != 0)
	needsApproval := sourceGone && (!ownDoing || marks.Source != nil)
	return verdict{action: prune, why: fate.Why, braked: !ownDoing || needsApproval, needsApproval: needsApproval}, nil
}

// anyExempt reports whether an exception hides what some trigger wants. One that it came to cover while this process ran
// still has its claims.
func (a *Assignment) anyExempt(p *plan) bool {
	if len(p.Exceptions) == 0 {
		return false
	}
	for _, t := range a.triggers {
		if t.exempt && len(t.claims) == 0 {
			return true
		}
	}
	return false
}

// anyUnevaluated reports whether some trigger might want a stray, and has not been able to claim it. One that waits for
// a source was evaluated, and cannot want the clone of an object that is gone.
func (a *Assignment) anyUnevaluated(fate access.Fate) bool {
	if a.failing == 0 {
		return false
	}
	for _, t := range a.triggers {
		switch p := t.problem; {
		case p == nil || p.incomplete || len(t.claims) > 0 || p.reason == v1.ReasonWaiting && fate.SourceGone:
		case t.matched || t.debt != ledger.None || p.reason == v1.ReasonRequestFailed:
			return true
		}
	}
	return false
}
