package simulation

import (
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// This file has the modes. Its users may all override, so that they go on tampering with what is protected. What the admission
// policy refuses is tested on real API servers.

// A member that has the admission policy refuses the Event of this name.
const probeName = "fleetgen-probe"

var errProtected = apierrors.NewForbidden(memory.Events.GroupResource(), probeName, errors.New("only a fleetgen hub may protect an object"))

func featureOf(mode v1.Mode) feature {
	switch mode {
	case v1.ModeObserve:
		return observing
	case v1.ModeProtect:
		return protecting
	}
	return repairing
}

func (v *version) observes() bool { return v.mode == v1.ModeObserve }
func (v *version) protects() bool { return v.mode == v1.ModeProtect }

func (v version) inMode(mode v1.Mode) *version {
	v.mode = mode
	return &v
}

func (m *member) mayObserve(p *policy) bool { return p.in[m].contents().ever((*version).observes) }
func (m *member) mayProtect(p *policy) bool { return p.in[m].contents().ever((*version).protects) }

func (m *member) surelyObserves(p *policy) bool {
	return m.mayObserve(p) && p.in[m].contents().always((*version).observes)
}

func (m *member) surelyProtects(p *policy) bool {
	return m.mayProtect(p) && p.in[m].contents().always((*version).protects)
}

func (r *run) someMode(f *family) v1.Mode {
	if !f.hasModes {
		return ""
	}
	return pick(r, v1.ModeObserve, v1.ModeRepair, v1.ModeProtect)
}

// editMode changes nothing else. A legacy policy has one mode for all its rules.
func (r *run) editMode(f *family) {
	p, mode := r.somePolicy(f), r.someMode(f)
	if p == nil || !f.hasModes {
		return
	}
	concerned := []*policy{p}
	if f.legacy {
		concerned = r.rulesOf(f)
	}
	for _, p := range concerned {
		r.meet(f, featureOf(p.latest.mode))
		r.setVersion(p, p.latest.inMode(mode))
	}
	r.store(p, "an edit of the mode")
}

func (r *run) toggleAdmissionPolicy() {
	m := pick(r, r.members...)
	r.setAdmissionPolicy(m, m.unguarded)
}

func (r *run) setAdmissionPolicy(m *member, installed bool) {
	r.locked(func() {
		if m.unguarded == installed {
			r.note("%s has the admission policy: %t", m.name, installed)
			m.unguarded = !installed
			r.network.allow(recovery)
		}
	})
}

// answerer returns the policy that answers for the objects of some name in a member, or nil. A policy that observes leaves
// them as they are when it goes, as does one that cannot release them. Its successor may later remove them.
func (r *run) answerer(m *member, name string) *policy {
	p := r.policyNamed(name)
	goesWithoutWriting := p != nil && p.deleted && (p.in[m].mayOrphan || p.in[m].kept) && p.in[m].suspended.always(isTrue)
	if p != nil && !m.surelyObserves(p) && m.mayRun(p) && !goesWithoutWriting {
		return p
	}
	for _, next := range r.policies {
		succeeds := next.replaces != nil && next.replaces.name == name || next.family.legacy && next.name[:1] == name[:1] && next != p
		if succeeds && (next.family.hasModes || m.unreleased.Has(next.family)) && (p == nil || !m.surelyRuns(p)) && m.mayRun(next) && !m.surelyObserves(next) {
			return next
		}
	}
	return p
}

// settleModes notes what a policy may have left in a member by leaving it while its spec, or its revision there, said Observe.
func (m *member) settleModes(p *policy, told *statuses) {
	if m.surelyRuns(p) || !m.mayObserve(p) && !p.in[m].mayOrphan {
		return
	}
	p.family.abandoned = true
	m.unreleased.Insert(p.family)
	if m.mayObserve(p) || told.assignment(p, m) == nil {
		m.hide(func(o *object) bool { return p.is(o.Policy) })
	}
}

func onlyUnprotects(before, after *object) bool {
	return before != nil && before.protected && !after.protected && before.Policy == after.Policy && before.Released == after.Released &&
		len(before.fields.changed(after.fields)) == 0
}

// judgeProtection judges a write that puts an object's protection on, or takes it off.
func (r *run) judgeProtection(m *member, k key, before, after *object) {
	wasProtected := before != nil && before.protected
	if after == nil || after.protected == wasProtected {
		return
	}
	p := r.policyNamed(after.Policy)
	switch {
	case after.protected:
		if r.tally["protections"]++; p != nil && !m.mayProtect(p) && (before == nil || before.labelled) || after.Released {
			r.violate(modes, p, "the hub protected %s in %s, and nobody asked for that", k, m.name)
		}
	case p != nil && onlyUnprotects(before, after):
		r.tally["protections taken off"]++
		// A successor lifts the protection of what a deleted policy has left, even if that one is suspended. It writes nothing else
		// if it observes, or the object is exempt.
		isInherited := p.deleted && slices.ContainsFunc(r.policies, func(next *policy) bool {
			return next.replaces == p && m.mayRun(next) && (m.mayObserve(next) || m.mayBeExempt(next, after))
		})
		if p.in[m].suspended.always(isTrue) && !isInherited || m.surelyProtects(p) && m.surelyRuns(p) && !m.mayBeExempt(p, after) {
			r.violate(modes, p, "the hub took the protection off %s in %s, and nobody asked for that", k, m.name)
		}
	}
}

// mayBeExempt reports whether an exception has covered a trigger that an object may have been made for.
func (m *member) mayBeExempt(p *policy, o *object) bool {
	for _, past := range m.exceptions {
		if past.ever(func(e *exception) bool {
			return e != nil && e.covers(p, e.trigger) && (e.trigger == o.Trigger.Name || p.family.shape == sharedObject)
		}) {
			return true
		}
	}
	return false
}

// inspectProtection requires an object to be unprotected unless its policy protects it.
func (i *inspection) inspectProtection(m *member, k key, o *object) {
	p := i.policyNamed(o.Policy)
	if !o.protected || o.Hidden || o.LeftBehind || o.terminating || p == nil || !i.enforces(m, p) {
		return
	}
	wishes := slices.DeleteFunc(slices.Clone(i.wishesFor(m, k)), func(w *wish) bool { return w.policy != p })
	isExempt := len(wishes) > 0 && !slices.ContainsFunc(wishes, func(w *wish) bool { return !w.steady || !w.paused || w.mayFail })
	if !m.mayProtect(p) || isExempt || o.Released {
		i.report(p, "%s in %s is still protected", k, m.name)
	}
}

// inspectMode requires a policy that protects to be Ready only where the member refuses, and one that observes to count right.
func (i *inspection) inspectMode(m *member, p *policy) {
	if m.unguarded && m.mayProtect(p) {
		i.excused.Insert(p)
		if m.surelyProtects(p) && i.enforces(m, p) {
			i.tally["quiet points at which a member does not protect"]++
			i.forbidReady(p, "%s lacks the admission policy", m.name)
		}
	}
	if ready, _ := i.told.ready(p); ready && m.surelyObserves(p) && m.surelyRuns(p) {
		i.inspectCounts(m, p)
	}
}

// inspectCounts requires each count to have at least the objects that surely belong in it, and at most those and the unsure ones.
func (i *inspection) inspectCounts(m *member, p *policy) {
	var sure v1.Observed
	var unsure int32
	for k, all := range i.allWishes(m) {
		wishes := slices.DeleteFunc(slices.Clone(all), func(w *wish) bool { return w.policy != p })
		for at, w := range wishes {
			o := m.live[k]
			// All that one trigger sets in one object is one patch.
			sameTrigger := func(other *wish) bool { return other.trigger == w.trigger }
			anyPart := func(test func(*wish) bool) bool {
				return slices.ContainsFunc(wishes, func(part *wish) bool { return sameTrigger(part) && test(part) })
			}
			switch isPatch := p.family.shape.patches(); {
			case at > 0 && !isPatch, slices.ContainsFunc(wishes[:at], sameTrigger):
			case anyPart(func(w *wish) bool { return !w.steady || !w.takenUp || w.mayPause || len(w.contents) > 1 }),
				len(wishes) > 1 && !isPatch, slices.Contains([]shape{floorPatch, clockPatch, annotationPatch}, p.family.shape): // These read what is patched.
				unsure++
			case o == nil || o.terminating:
				sure.Missing++
			case anyPart(func(part *wish) bool { return shortfall(part, o) != "" }):
				sure.Different++
			case isPatch && m.unreleased.Has(p.family), !isPatch && !o.labelled:
				unsure++
			case p.family.shape.clones() && o.fields["label/list"] == "": // A policy that leaves puts back its marks, but not its source's labels.
				unsure++
			default:
				sure.Compliant++
			}
		}
	}
	i.tally["counts of observed objects"]++
	told := i.told.assignment(p, m).Status.Observed
	sum := func(o v1.Observed) int32 { return o.Compliant + o.Missing + o.Different + o.Undecided }
	if told.Compliant < sure.Compliant || told.Missing < sure.Missing || told.Different < sure.Different || sum(told) > sum(sure)+unsure {
		i.report(p, "in %s the policy counts %s, where there are %s, and %d that may count", m.name, told, sure, unsure)
	}
}
