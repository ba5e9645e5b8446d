package simulation

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
)

// This file judges the fleet at a quiet point: Truth.

// inspection is one look at the fleet.
type inspection struct {
	*run
	told *statuses
	// excused has the policies that have a reason not to be Ready.
	excused sets.Set[*policy]
	// unfinished has, by member, the policies that still have something there which they do not want.
	unfinished map[*member]sets.Set[*policy]
	// obstructed has where each policy wants an object that it cannot have. Its old objects of that kind and namespace stay.
	obstructed sets.Set[site]
	// falseReady is the first policy found to be Ready without enforcing, and flaw the first other thing that is wrong.
	falseReady, flaw *violation
}

type site struct {
	member          *member
	policy          *policy
	kind, namespace string
}

func (r *run) inspect(told *statuses) *inspection {
	i := &inspection{run: r, told: told, excused: sets.Set[*policy]{}, obstructed: sets.Set[site]{}, unfinished: map[*member]sets.Set[*policy]{}}
	for _, m := range r.members {
		i.unfinished[m] = sets.Set[*policy]{}
		if m.away {
			i.inspectAbsent(m)
			continue
		}
		wishes := r.allWishes(m)
		i.findObstructions(m, wishes)
		for _, k := range sortedKeys(wishes) {
			for _, w := range wishes[k] {
				i.inspectWish(m, k, w)
			}
		}
		for _, k := range sortedKeys(m.live) {
			i.inspectObject(m, k, m.live[k])
			i.inspectProtection(m, k, m.live[k])
		}
		for _, p := range r.policies {
			i.inspectDeparture(m, p)
			i.inspectMode(m, p)
		}
	}
	for _, p := range r.policies {
		i.inspectStatus(p)
	}
	return i
}

// findObstructions comes before any wish is judged, since one policy's obstruction can be another's obstacle.
func (i *inspection) findObstructions(m *member, wishes map[key][]*wish) {
	for _, k := range sortedKeys(wishes) {
		for _, w := range wishes[k] {
			if i.obstacle(m, k, w) != "" {
				i.obstructed.Insert(site{m, w.policy, k.kind, k.namespace})
			}
		}
	}
}

func (i *inspection) report(p *policy, format string, values ...any) {
	if i.flaw == nil {
		_, says := i.told.ready(p)
		i.flaw = newViolation(truth, p, format, values...)
		i.flaw.text += "; the policy says " + says
	}
}

// forbidReady notes that a policy does not enforce all that it should.
func (i *inspection) forbidReady(p *policy, format string, values ...any) {
	if ready, _ := i.told.ready(p); ready && i.falseReady == nil {
		i.falseReady = newViolation(truth, p, "the policy is Ready, though "+format, values...)
	}
}

func (i *inspection) inspectAbsent(m *member) {
	for _, p := range i.policies {
		i.excused.Insert(p)
		if m.surelyRuns(p) {
			i.forbidReady(p, "%s is away", m.name)
		}
	}
}

// enforces reports whether a policy must keep its objects in a member. One whose leaving is held does so in full.
func (i *inspection) enforces(m *member, p *policy) bool {
	a := i.told.assignment(p, m)
	leavingIsHeld := a != nil && a.Spec.Revision != "" && a.Status.Held != nil && a.Status.Held.Leaving && !a.Status.Held.Counting && !p.in[m].kept && !p.in[m].approved
	return !p.in[m].suspended.ever(isTrue) && (m.surelyRuns(p) || leavingIsHeld)
}

// inspectWish requires an object to be as it is wanted, unless something is in the way. Then the policy must not be Ready.
func (i *inspection) inspectWish(m *member, k key, w *wish) {
	p, o := w.policy, m.live[k]
	obstacle := i.obstacle(m, k, w)
	if obstacle != "" || w.mayFail || p.family.disagrees && len(i.wishesFor(m, k)) > 1 || !w.steady && p.family.shape.clones() {
		i.excused.Insert(p)
	}
	// An object that is exempt does not get its labels back, and without those it has no trigger taken up.
	takenUp := w.takenUp || o != nil && !o.Hidden && (o.labelled || !m.mayBeExempt(p, o)) && (p.is(o.Policy) && !o.Released || p.family.legacy && o.Released)
	if p.family.oneShot { // It owes an object only to a new trigger, whose object nobody can have deleted.
		takenUp = w.takenUp && w.steady && o == nil && !m.touched.Has(k) && m.inputs[w.trigger].now().created.After(m.opened)
	}
	if !w.steady || w.mayPause || !takenUp || !i.enforces(m, p) || m.mayObserve(p) || p.family.shape == floorPatch && (obstacle != "" || p.family.abandoned) {
		return
	}
	if p.family.disagrees && (!w.takenUp || !i.isOldest(m, k, w)) {
		return
	}
	wrong := shortfall(w, o)
	if wrong != "" {
		i.forbidReady(p, "%s in %s %s", k, m.name, wrong)
	} else if !p.family.shape.patches() && (o.Policy != p.name || o.Released) {
		wrong = fmt.Sprintf("is not its own, but marked %+v", o.marks)
	} else if !p.family.shape.patches() && m.surelyProtects(p) && !o.protected {
		wrong = "is not protected"
		i.forbidReady(p, "%s in %s %s", k, m.name, wrong)
	}
	if wrong != "" && obstacle == "" {
		i.report(p, "%s in %s %s", k, m.name, wrong)
	}
}

// isOldest reports whether a wish's trigger is older than all others that want the object for its policy.
func (i *inspection) isOldest(m *member, k key, w *wish) bool {
	created := m.inputs[w.trigger].now().created
	return !slices.ContainsFunc(i.wishesFor(m, k), func(other *wish) bool {
		return other != w && other.policy == w.policy && m.inputs[other.trigger].ever(func(t *object) bool { return t != nil && !t.created.After(created) })
	})
}

// shortfall says how an object differs from every content of a wish, or is empty.
func shortfall(w *wish, o *object) string {
	if o == nil {
		return "is missing"
	}
	for _, content := range w.contents {
		has := o.body()
		if f := w.policy.family; f.shape.patches() || f.serverSide {
			has = maps.Clone(o.fields)
			maps.DeleteFunc(has, func(name, _ string) bool { return content[name] == "" })
		}
		if maps.Equal(has, content) {
			return ""
		}
	}
	return fmt.Sprintf("has %v, and not %v", o.fields, w.contents[len(w.contents)-1])
}

// obstacle says why a wish may go unmet, or is empty.
func (i *inspection) obstacle(m *member, k key, w *wish) string {
	p, o := w.policy, m.live[k]
	if p.family.shape.patches() {
		switch {
		case o == nil:
			return "there is nothing to patch"
		case m.unreleased.Has(p.family):
			return "a patch that could not be released may keep the field"
		case p.family.shape == podPatch && p.family.abandoned:
			return "a variable that was released may be of the other form"
		case p.family.shape == podPatch && i.told.holds(p):
			return "the field that it replaces may not be withdrawn yet"
		case slices.ContainsFunc(i.policiesOf(p.family), func(other *policy) bool { return other != p && i.told.assignment(other, m) != nil }):
			return "another policy may patch the field"
		}
		return ""
	}
	if o == nil {
		if slices.ContainsFunc(i.wishesFor(m, k), func(other *wish) bool { return other.policy != p && (other.mayPause || other.policy.suspended) }) {
			return "another policy may leave it as it is"
		}
		return ""
	}
	owner := i.policyNamed(o.Policy)
	switch {
	case o.terminating:
		return "a finalizer keeps it"
	case o.Policy == p.name:
		return ""
	case p.family.oneShot:
		return "it exists"
	case o.Policy == "" && !p.family.adopts:
		return "it is someone else's"
	case o.Hidden:
		return "its policy may not know of it"
	case o.LeftBehind, o.Released && !p.family.adopts && !p.family.legacy && !p.is(o.Policy):
		return "another policy has released it"
	case o.Policy == "" || o.Released || owner == nil:
		return ""
	case i.obstructed.Has(site{m, owner, k.kind, k.namespace}), m.mayObserve(owner), owner.in[m].suspended.ever(isTrue) || m.mayBePaused(owner, o) || i.wants(m, k, owner) || i.waitsForSuccessor(m, owner):
		return "it is another policy's"
	case i.told.holds(owner) && !w.takenUp && !p.is(o.Policy):
		return "its deletion is held"
	}
	return ""
}

func (i *inspection) wants(m *member, k key, p *policy) bool {
	return slices.ContainsFunc(i.wishesFor(m, k), func(w *wish) bool { return w.policy == p && w.possible() })
}

// inspectObject requires all that no policy wants to be gone, or to have a reason to stay.
func (i *inspection) inspectObject(m *member, k key, o *object) {
	if o.Policy != "" {
		switch p := i.policyNamed(o.Policy); {
		case o.Released || o.Hidden:
		case o.terminating:
			i.excused.Insert(p)
		case i.obstructed.Has(site{m, p, k.kind, k.namespace}):
			i.unfinished[m].Insert(p)
		case p == nil && i.flaw == nil:
			i.flaw = newViolation(truth, nil, "%s in %s is left behind by %s, and is not released", k, m.name, o.Policy)
		case p != nil && !i.wants(m, k, p):
			i.inspectLeftover(m, p, o, k.String()+map[bool]string{false: ", which has lost its labels,"}[o.labelled])
		}
		return
	}
	for _, name := range m.inputs[k].now().fields.changed(o.fields) {
		p := m.patchedBy[k][name]
		wanted := slices.ContainsFunc(i.wishesFor(m, k), func(w *wish) bool { return w.maySet(name, o.fields[name]) })
		if p != nil && !wanted && !p.family.abandoned {
			i.inspectLeftover(m, p, o, fmt.Sprintf("%s=%s of %s", name, o.fields[name], k))
		}
	}
}

func (i *inspection) inspectLeftover(m *member, p *policy, o *object, what string) {
	concerned := []*policy{p}
	if p.family.shape.patches() { // A patch may have changed hands with no write.
		concerned = i.policiesOf(p.family)
	}
	i.unfinished[m].Insert(concerned...)
	if slices.ContainsFunc(concerned, func(p *policy) bool { return m.mayBePaused(p, o) || p.in[m].suspended.ever(isTrue) || m.mayObserve(p) }) {
		return
	}
	if i.patchesClash(m, p, i.told) {
		return
	}
	if len(concerned) == 1 {
		i.forbidReady(concerned[0], "%s in %s is not wanted", what, m.name)
	}
	if !slices.ContainsFunc(concerned, func(p *policy) bool { return i.told.holds(p) || i.waitsForSuccessor(m, p) }) {
		i.report(p, "%s in %s is not wanted, and stays", what, m.name)
	}
}

// patchesClash reports whether two policies want one variable, as a value and from a Secret. The API server refuses it
// with both, so neither can exchange its patch, and status must say so. An earlier patch of theirs may keep a
// field that a deleted policy has set, since a share in it is taken with no visible write.
func (r *run) patchesClash(m *member, p *policy, told *statuses) bool {
	fromSecret, allReady := sets.New[bool](), true
	for _, other := range r.living(p.family) {
		for _, v := range other.in[m].versions { // A rollout may have left the member on an earlier one.
			if v != nil && p.family.shape == podPatch && slices.Contains(v.parts, "x") && m.mayRun(other) {
				fromSecret.Insert(v.takesFromSecret())
				ready, _ := told.ready(other)
				allReady = allReady && ready
			}
		}
	}
	return fromSecret.Len() > 1 && !allReady
}

// waitsForSuccessor reports whether a policy that replaces p may be unable to tell what it wants in a member.
func (i *inspection) waitsForSuccessor(m *member, p *policy) bool {
	return slices.ContainsFunc(i.policies, func(next *policy) bool {
		replaces := next.replaces == p || p.family.legacy && p.deleted && next.family == p.family
		if next.deleted && i.told.assignment(next, m) == nil || !replaces {
			return false
		}
		fails := false
		for trigger, past := range m.inputs {
			fails = fails || trigger.kind == p.family.triggerKind && past.ever(p.family.failsFor)
		}
		for _, wishes := range i.allWishes(m) {
			fails = fails || slices.ContainsFunc(wishes, func(w *wish) bool { return w.policy == next && !w.steady && p.family.shape.clones() })
		}
		return fails || next.suspended || !i.told.rolloutFinished(next) && !m.surelyRuns(next)
	})
}

// inspectDeparture requires a policy to have left a member that it does not select.
func (i *inspection) inspectDeparture(m *member, p *policy) {
	in := p.in[m]
	if len(in.lingering) == 0 || i.told.assignment(p, m) == nil {
		return
	}
	i.unfinished[m].Insert(p)
	selected := in.versions.ever(func(v *version) bool { return m.tiers.ever(v.selects) })
	if i.told.holds(p) || i.told.isHalted(p) && p.latest.tier != "" || in.suspended.ever(isTrue) || i.waitsForSuccessor(m, p) {
		i.excused.Insert(p)
	} else if !selected && !m.hasTerminating(p) {
		i.report(p, "the policy does not leave %s, where its assignment says %v", m.name, i.told.assignment(p, m).Status.Conditions)
	}
}

func (m *member) hasTerminating(p *policy) bool {
	for _, o := range m.live {
		if o.terminating && o.Policy == p.name {
			return true
		}
	}
	return false
}

// inspectStatus requires a policy to be Ready, or gone, unless it has a reason.
func (i *inspection) inspectStatus(p *policy) {
	ready, _ := i.told.ready(p)
	selectsNone := !slices.ContainsFunc(i.members, func(m *member) bool { return m.surelyRuns(p) })
	switch {
	case p.deleted && i.told.policies[p.name] == nil:
	case ready && !p.deleted:
		i.tally["quiet points at which a policy is Ready"]++
	case i.told.holds(p):
		i.tally["quiet points at which deletions are held"]++
	case i.excused.Has(p) || i.told.isSuspended(p):
	case p.deleted:
		i.report(p, "the policy was deleted, and stays")
	case i.told.gate(p) == "" && !selectsNone:
		i.report(p, "the policy is not Ready, and nothing is in its way")
	}
}
