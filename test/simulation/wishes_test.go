package simulation

import (
	"slices"
)

// wish is what one trigger may ask of one object for one policy, over all combinations of the window's states.
type wish struct {
	policy  *policy
	trigger key
	// contents has each content that it may ask for. It is empty if its input is missing throughout.
	contents []fields
	// steady is true if it is there in every combination, and asked true if it would be but for its input.
	steady, asked bool
	input         key
	// takenUp is true if the trigger counts even where nothing is the policy's yet.
	takenUp bool
	// mayPause and paused say whether an exception or a failing evaluation leaves the object as it is: ever, and throughout.
	mayPause, paused bool
	mayFail          bool
}

func (w *wish) possible() bool { return len(w.contents) > 0 }

// maySet reports whether the wish may give a field a value.
func (w *wish) maySet(name, value string) bool {
	return slices.ContainsFunc(w.contents, func(content fields) bool { return value != "" && content[name] == value })
}

// surelySets reports whether each of the wish's contents has a field.
func (w *wish) surelySets(name string) bool {
	return !slices.ContainsFunc(w.contents, func(content fields) bool { return content[name] == "" })
}

// wishesFor returns the wishes of all policies for an object.
func (r *run) wishesFor(m *member, target key) []*wish { return r.allWishes(m)[target] }

func (r *run) allWishes(m *member) map[key][]*wish {
	if m.wishes != nil {
		return m.wishes
	}
	m.wishes = map[key][]*wish{}
	for _, p := range r.policies {
		if !m.mayRun(p) {
			continue
		}
		for trigger := range m.inputs {
			if trigger.kind == p.family.triggerKind && trigger.onHub == p.family.triggersOnHub() {
				m.addWishes(p, trigger)
			}
		}
	}
	return m.wishes
}

func (m *member) addWishes(p *policy, trigger key) {
	in, past := p.in[m], m.inputs[trigger]
	// A policy's parts are separate wishes, even where they patch one object.
	type place struct {
		target key
		part   string
	}
	wishes, times, combinations := map[place]*wish{}, map[place]int{}, 0
	for _, v := range in.contents() {
		for _, t := range past {
			combinations++
			if !v.matches(trigger, t) {
				continue
			}
			for _, part := range v.parts {
				for _, out := range p.family.outputs(v, part, trigger, t) {
					here := place{out.target, part}
					if wishes[here] == nil {
						wishes[here] = &wish{policy: p, trigger: trigger, input: out.input, steady: true}
					}
					times[here]++
					m.addOutput(wishes[here], out)
				}
			}
		}
	}
	now := past.now()
	sameTrigger := now != nil && past.always(func(t *object) bool { return t != nil && t.uid == now.uid })
	for here, w := range wishes {
		w.asked = sameTrigger && times[here] == combinations
		w.steady = w.steady && w.asked
		w.takenUp = p.family.generateExisting || now != nil && !in.since.IsZero() && now.created.After(in.since) && m.surelyRuns(p)
		w.mayFail = past.ever(p.family.failsFor)
		w.mayPause, w.paused = m.pauses(p, trigger)
		m.wishes[here.target] = append(m.wishes[here.target], w)
	}
}

func (m *member) addOutput(w *wish, out output) {
	if out.derive == nil {
		w.contents = append(w.contents, out.fields)
		return
	}
	inputs := slices.Concat(w.policy.in[m].olderSources[out.input], m.inputs[out.input])
	if m.inputs[out.input] == nil {
		inputs = append(inputs, nil)
	}
	for _, input := range inputs {
		if content := out.derive(input); content != nil {
			w.contents = append(w.contents, content)
		} else {
			w.steady = false
		}
	}
}

// pauses reports whether a trigger has been exempt from a policy or failing: at some time, and throughout.
func (m *member) pauses(p *policy, trigger key) (ever, always bool) {
	past := m.inputs[trigger]
	ever, always = past.ever(p.family.failsFor), len(past) > 0 && past.always(p.family.failsFor)
	covers := func(e *exception) bool { return e.covers(p, trigger.name) }
	for _, exception := range m.exceptions {
		ever, always = ever || exception.ever(covers), always || exception.always(covers)
	}
	return ever, always
}

// mayBePaused reports whether a trigger that a policy's object may have been made for is exempt or failing.
// Any trigger may have made a patch, for which the object may be nil.
func (m *member) mayBePaused(p *policy, o *object) bool {
	for trigger := range m.inputs {
		itsOwn := p.family.shape.patches() || p.family.shape == sharedObject || trigger.name == o.Trigger.Name
		if ever, _ := m.pauses(p, trigger); ever && itsOwn && trigger.kind == p.family.triggerKind {
			return true
		}
	}
	return false
}

// protects reports whether a wish has stood throughout the window, so that the object must stay some policy's.
func (m *member) protects(w *wish, k key, owner string) bool {
	p, in := w.policy, w.policy.in[m]
	switch {
	case !w.steady || !m.surelyRuns(p) || p.family.oneShot || in.racing && m.troubled:
		return false
	case p.is(owner): // A trigger is taken up if what it wants is the policy's already.
		return w.takenUp || !m.arrived.Has(k) && !p.family.shape.patches()
	}
	// The hub waits only so long for another policy to be evaluated. One that observes inherits nothing.
	return w.takenUp && !m.troubled && !w.mayFail && !m.mayObserve(p) && !in.suspended.ever(isTrue) && !p.family.shape.patches()
}
