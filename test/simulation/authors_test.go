package simulation

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/test/simulation/world"
)

// The operations in this file are what the hub's users do to policies, exceptions and members.

// mostRelatives bounds how many policies a family has at a time.
const mostRelatives = 3

func (f *family) nameOf(number int) string { return fmt.Sprint(f.name, number) }

func (f *family) nextName() string {
	f.named++
	return f.nameOf(f.named)
}

// newPolicy enters a policy that is about to be stored. If it is made from another, it stands in for that one throughout the
// window, since a wish that passes from one to the other has no gap.
func (r *run) newPolicy(f *family, v *version, rule string, from *policy) *policy {
	p := &policy{family: f, rule: rule, applied: time.Now(), latest: v, in: map[*member]*presence{}}
	var siblings []*policy
	if f.legacy {
		p.name, siblings = f.legacyPolicy+"."+rule+".rule", r.rulesOf(f)
		p.suspended = len(siblings) > 0 && siblings[0].suspended
	} else {
		p.name = f.nextName()
	}
	r.change(func() {
		for _, m := range r.members {
			in := &presence{
				versions: states[*version]{nil}, suspended: states[bool]{false}, served: map[types.UID]time.Time{},
				olderSources: map[key]states[*object]{}, barred: sets.Set[string]{},
			}
			if from != nil && (!f.waves || !m.late) {
				in.versions = slices.Clone(from.in[m].versions)
			}
			in.triggerWent = from != nil && from.in[m].triggerWent
			if len(siblings) > 0 {
				in.suspended = slices.Clone(siblings[0].in[m].suspended)
			}
			p.in[m] = in
		}
		r.policies = append(r.policies, p)
	})
	r.setVersion(p, v)
	return p
}

// rulesOf returns the rules that a family's ClusterPolicy has.
func (r *run) rulesOf(f *family) []*policy {
	return slices.DeleteFunc(r.living(f), func(p *policy) bool { return p.name != f.legacyPolicy+"."+p.rule+".rule" })
}

func (r *run) setVersion(p *policy, v *version) {
	r.change(func() {
		p.latest = v
		r.addFeature(p.family, featureOf(v.mode))
		for m, in := range p.in {
			in.mayOrphan = in.mayOrphan || v.observes()
			if p.family.waves && m.late {
				in.unpromoted = append(in.unpromoted, v)
			} else {
				in.versions = append(in.versions, v)
			}
		}
		r.promoteIfNobodyIsLate(p)
	})
}

// promoteIfNobodyIsLate allows for a rollout that finishes by itself, because at some time it concerns no member of the manual wave.
func (r *run) promoteIfNobodyIsLate(p *policy) {
	for m, in := range p.in {
		relabelled := m.tiers.ever(func(tier string) bool { return tier != m.tiers.now() })
		selective := slices.ContainsFunc(slices.Concat(in.versions, in.unpromoted), func(v *version) bool { return v != nil && v.tier != "" })
		if m.late && relabelled && selective {
			r.promoted(p)
		}
	}
}

func (r *run) promoted(p *policy) {
	for m, in := range p.in {
		if in.promote(); p.deleted {
			in.versions = append(in.versions, nil)
		}
		m.wishes = nil
	}
}

// store applies a policy's latest version, or a legacy policy with all its rules.
func (r *run) store(p *policy, why string) {
	r.say("a user applies %s %+v: %s", p.name, *p.latest, why)
	if p.family.legacy {
		r.storeRules(p.family)
		return
	}
	manifest := p.manifest(p.latest)
	if _, isShort, _ := unstructured.NestedFieldNoCopy(manifest.Object, "spec", "eachNamespace"); isShort {
		r.locked(func() { r.tally["policies in the short form"]++ })
	}
	r.world.Apply(world.Policies, manifest)
}

func (r *run) storeRules(f *family) {
	if rules := r.rulesOf(f); len(rules) > 0 {
		r.world.Apply(world.ClusterPolicies, legacyManifest(f.legacyPolicy, rules))
		return
	}
	r.world.Hub.Remove(world.ClusterPolicies, "", f.legacyPolicy)
	f.legacyPolicy = ""
}

func (r *run) someParts(f *family) []string {
	if f.shape.hasParts() && !f.oneShot && !f.legacy {
		return pick(r, []string{"x"}, []string{"y"}, []string{"x", "y"}, []string{"x", "y"})
	}
	return []string{"x"}
}

func (r *run) createPolicy(f *family) {
	if f.legacy {
		r.addRule(f)
		return
	}
	r.store(r.newPolicy(f, &version{stamp: r.fresh(), parts: r.someParts(f), mode: r.someMode(f)}, "", nil), "it is new, and makes "+f.String())
}

// restorePolicy gives a family a policy again, or a legacy one another rule.
func (r *run) restorePolicy(f *family) {
	if f.legacy || len(r.living(f)) == 0 {
		r.createPolicy(f)
	}
}

// addRule adds a rule for a part that has none. If a rule for that part was removed and is still leaving, it is put back.
func (r *run) addRule(f *family) {
	part := "x"
	if f.shape == ownObject {
		part = pick(r, "x", "y")
	}
	if slices.ContainsFunc(r.living(f), func(p *policy) bool { return p.latest.parts[0] == part }) {
		return
	}
	if f.legacyPolicy == "" {
		f.legacyPolicy = f.nextName()
	}
	mode := r.someMode(f)
	if rules := r.rulesOf(f); len(rules) > 0 {
		mode = rules[0].latest.mode
	}
	for _, p := range r.policiesOf(f) {
		if p.latest.parts[0] == part && p.name == f.legacyPolicy+"."+p.rule+".rule" {
			suspended := r.rulesOf(f)[0].suspended
			r.change(func() {
				p.deleted, p.putBack, p.suspended, p.spent = false, true, suspended, nil
				for m, in := range p.in {
					in.suspended = append(in.suspended, !suspended, suspended)
					if m.away || suspended { // The rule's policy is made anew, and learns of these objects only once it runs there.
						m.hide(func(o *object) bool { return o.Policy == p.name })
					}
				}
			})
			r.setVersion(p, p.latest.inMode(mode))
			r.store(p, "the rule is put back")
			return
		}
	}
	r.store(r.newPolicy(f, &version{stamp: r.fresh(), parts: []string{part}, mode: mode}, f.nextName(), nil), "the rule is new, and makes "+f.String())
}

// somePolicy returns nil if all of a family's have been deleted.
func (r *run) somePolicy(f *family) *policy {
	number := int(r.random.Uint32())
	if living := r.living(f); len(living) > 0 {
		return living[number%len(living)]
	}
	return nil
}

// edited returns a policy's next revision.
func (r *run) edited(p *policy) *version {
	v := *p.latest
	v.stamp = r.fresh()
	if !p.family.legacy && r.chance(2) {
		v.parts, v.skipped = r.someParts(p.family), pick(r, "", "", triggerKey(p.family.triggerKind, pick(r, r.tenants...)).name)
	}
	if !p.family.legacy && r.chance(3) {
		v.mode = r.someMode(p.family)
	}
	return &v
}

func (r *run) editPolicy(f *family) {
	if p := r.somePolicy(f); p != nil {
		r.setVersion(p, r.edited(p))
		r.store(p, "an edit")
	}
}

func (r *run) editSelector(f *family) {
	if p := r.somePolicy(f); p != nil && !f.legacy {
		v := *p.latest
		v.tier = pick(r, "", "gold", "gold", "silver")
		r.setVersion(p, &v)
		r.store(p, "an edit of the selector")
	}
}

func (r *run) deletePolicy(f *family) {
	if p := r.somePolicy(f); p != nil {
		r.deleteOne(p, !f.legacy && r.chance(6))
	}
}

func (r *run) markDeleted(p *policy) {
	witnessing := 100 * time.Millisecond
	if p.family.legacy { // The hub first has to make the rule's policy.
		witnessing = 400 * time.Millisecond
	}
	r.change(func() {
		p.deleted, p.unwitnessed = true, time.Since(p.applied) < witnessing || p.putBack
		for _, in := range p.in {
			in.versions = append(in.versions, nil)
		}
	})
}

func (r *run) deleteOne(p *policy, orphan bool) {
	r.markDeleted(p)
	r.say("a user deletes %s; with --cascade=orphan: %t", p.name, orphan)
	switch {
	case p.family.legacy:
		r.storeRules(p.family)
	case orphan:
		r.markKept(p)
		r.world.Hub.Orphan(world.Policies, "", p.name)
	default:
		r.world.Hub.Remove(world.Policies, "", p.name)
	}
}

func (r *run) markKept(p *policy) {
	r.change(func() {
		p.family.abandoned = true
		for _, in := range p.in {
			in.kept = true
		}
	})
}

// isExceptedByFormerName reports whether an exception holds for a policy only because that replaces another.
func (r *run) isExceptedByFormerName(p *policy) bool {
	return p.replaces != nil && slices.ContainsFunc(r.exceptions, func(e *exception) bool {
		return slices.Contains(e.policies, p.replaces.name) && !slices.Contains(e.policies, p.name)
	})
}

// renamePolicy applies the same spec under a new name, and deletes the old: in either order, with `replaces` or without.
func (r *run) renamePolicy(f *family) {
	old, replaces, newFirst, gap := r.somePolicy(f), r.chance(2) || f.oneShot, !r.chance(3), r.upTo(3*time.Second)
	switch {
	case old == nil || len(r.policiesOf(f)) >= mostRelatives+1:
		return
	case replaces && !f.legacy && r.isExceptedByFormerName(old):
		return // The hub would refuse the new policy, lest the exception lapse. A script has that.
	case replaces:
		r.meet(f, replacing)
	default:
		r.meet(f, plainRenames)
	}
	r.say("a user renames %s; with replaces: %t; the new one first: %t", old.name, replaces, newFirst)
	if f.legacy && !replaces {
		r.renameLegacyPolicy(f, newFirst, gap)
		return
	}
	rule := ""
	if f.legacy {
		rule = f.nextName()
	}
	next := r.newPolicy(f, old.latest, rule, old)
	r.change(func() {
		for m, in := range next.in {
			in.racing = !replaces || !newFirst && !f.legacy
			if replaces {
				next.replaces = old
			}
			// The start passes on, unless the old policy may have yet to get it from one that it replaces itself.
			if replaces && !slices.Contains(r.policies, old.replaces) {
				in.since, in.served = old.in[m].since, maps.Clone(old.in[m].served)
			}
		}
	})
	why := "a new name for " + old.name
	switch {
	case f.legacy:
		r.markDeleted(old)
		r.store(next, why)
	case newFirst:
		r.store(next, why)
		time.Sleep(gap)
		r.deleteOne(old, false)
	default:
		r.deleteOne(old, false)
		time.Sleep(gap)
		r.store(next, why)
	}
}

func (r *run) renameLegacyPolicy(f *family, newFirst bool, gap time.Duration) {
	oldName, rules := f.legacyPolicy, r.rulesOf(f)
	f.legacyPolicy = f.nextName()
	for _, old := range rules {
		next := r.newPolicy(f, old.latest, old.rule, old)
		r.change(func() {
			for _, in := range next.in {
				in.racing = true
			}
		})
		r.markDeleted(old)
	}
	r.say("the ClusterPolicy %s becomes %s", oldName, f.legacyPolicy)
	if newFirst {
		r.storeRules(f)
		time.Sleep(gap)
	}
	r.world.Hub.Remove(world.ClusterPolicies, "", oldName)
	if !newFirst {
		time.Sleep(gap)
		r.storeRules(f)
	}
}

// splitPolicy moves one of a policy's two parts to a new policy. Sometimes the old one keeps it too, until a later edit.
func (r *run) splitPolicy(f *family) {
	old, finish := r.somePolicy(f), !r.chance(4)
	if old == nil || len(old.latest.parts) < 2 || len(r.policiesOf(f)) >= mostRelatives {
		return
	}
	r.meet(f, splits)
	moved, left := *old.latest, *old.latest
	moved.parts, left.parts, left.stamp = []string{"y"}, []string{"x"}, r.fresh()
	r.store(r.newPolicy(f, &moved, "", old), "a part of "+old.name)
	if finish {
		time.Sleep(3 * time.Second)
		r.setVersion(old, &left)
		r.store(old, "the rest of a split")
	}
	if r.chance(4) {
		r.renamePolicy(f)
	}
}

// toggleSuspension resumes a policy if one is suspended, and otherwise sometimes suspends one.
func (r *run) toggleSuspension(f *family) {
	living := r.somePolicy(f)
	if at := slices.IndexFunc(r.policies, func(p *policy) bool { return p.suspended }); at >= 0 {
		r.suspend(r.policies[at], false)
	} else if living != nil {
		r.suspend(living, true)
	}
}

func (r *run) suspend(p *policy, suspend bool) {
	concerned := []*policy{p}
	setSpec := func(u *unstructured.Unstructured) { mapAt(u.Object, "spec")["suspend"] = suspend }
	enter := func(states ...bool) {
		r.change(func() {
			for _, p := range concerned {
				for _, in := range p.in {
					in.suspended = append(in.suspended, states...)
				}
			}
		})
	}
	if p.suspended == suspend && (!p.deleted || !p.family.legacy) {
		return
	}
	r.say("a user suspends %s: %t", p.name, suspend)
	if p.family.legacy && !p.deleted {
		concerned = r.policiesOf(p.family)
		enter(true, false)
		time.Sleep(time.Second) // The command suspends the rules that have a policy, and one may just have been added.
		verb := map[bool]string{true: "suspend", false: "resume"}[suspend]
		if _, err := r.world.Command("", verb, p.family.legacyPolicy); err != nil {
			r.say("hub %s: %v", verb, err)
		}
		concerned = r.rulesOf(p.family)
		stored := r.readStatuses().policies
		tookEffect := func(p *policy) bool { // A rule that the hub has yet to see leave speaks for those that come.
			return stored[p.name] != nil && stored[p.name].DeletionTimestamp == nil && stored[p.name].Spec.Suspend == suspend
		}
		if !slices.ContainsFunc(r.policiesOf(p.family), tookEffect) {
			return // The hub had made no policy for any rule yet.
		}
	} else {
		if p.family.legacy {
			time.Sleep(time.Second)
			// Until the hub has seen this rule leave, one that has just been added takes after it.
			if stored := r.readStatuses().policies[p.name]; stored != nil && stored.DeletionTimestamp == nil {
				r.say("the user waits with that")
				return
			}
		}
		enter(suspend)
		r.world.Hub.Edit(world.Policies, "", p.name, setSpec)
	}
	r.change(func() {
		for _, p := range concerned {
			p.suspended = suspend
		}
	})
}

// addException exempts a trigger from a policy, and mostly from those that it will be renamed to as well.
func (r *run) addException() {
	f := pick(r, r.families...)
	p, e := r.somePolicy(f), &exception{name: r.fresh(), trigger: triggerKey(f.triggerKind, pick(r, r.tenants...)).name}
	if p == nil || len(r.exceptions) >= 3 {
		return
	}
	if m, k, found := r.someObject(func(_ key, o *object) bool { return o.Policy == p.name }); found && !r.chance(4) {
		r.locked(func() {
			if o := m.live[k]; o != nil {
				e.trigger = o.Trigger.Name
			}
		})
	}
	e.policies = []string{p.name}
	for i := range pick(r, 0, 4, 4) {
		if name := f.nameOf(f.named + 1 + i); f.legacy {
			e.policies = append(e.policies, f.legacyPolicy+"."+name+".rule", name+"."+p.rule+".rule")
		} else {
			e.policies = append(e.policies, name)
		}
	}
	r.exceptions = append(r.exceptions, e)
	r.enterException(e.name, e)
	r.say("a user exempts %s from %v", e.trigger, e.policies)
	r.world.Apply(world.Exceptions, e.manifest(time.Time{}))
}

// deleteUnderAnException deletes a policy that the latest exception names.
func (r *run) deleteUnderAnException() {
	if len(r.exceptions) == 0 {
		return
	}
	if p := r.policyNamed(r.exceptions[len(r.exceptions)-1].policies[0]); p != nil && !p.deleted {
		r.deleteOne(p, false)
		r.endRound(several)
		r.awaitDepartures()
		r.answerAll()
		r.restorePolicy(p.family)
		r.endRound(several)
	}
}

func (r *run) enterException(name string, e *exception) {
	r.change(func() {
		for _, m := range r.members {
			record(m.exceptions, name, e)
		}
	})
}

func (r *run) endException() {
	if len(r.exceptions) == 0 {
		return
	}
	e := r.exceptions[0]
	r.exceptions = r.exceptions[1:]
	r.enterException(e.name, nil)
	r.say("a user ends the exception of %s from %v", e.trigger, e.policies)
	if r.chance(2) {
		r.world.Apply(world.Exceptions, e.manifest(time.Now().Add(3*time.Second)))
	} else {
		r.world.Hub.Remove(world.Exceptions, world.HubNamespace, e.name)
	}
}

func (r *run) relabelMember() {
	m, tier := pick(r, r.members...), pick(r, "gold", "silver")
	r.change(func() {
		m.tiers = append(m.tiers, tier)
		for _, p := range r.policies {
			r.promoteIfNobodyIsLate(p)
		}
	})
	r.say("a user gives %s the tier %s", m.name, tier)
	r.register(m)
}

func (r *run) register(m *member) {
	labels := map[string]string{"tier": m.tiers.now(), "wave": "canary"}
	if m.late {
		labels["wave"] = manualWave
	}
	r.world.Register(m.name, labels)
}

// answerSome promotes, approves or keeps for each policy that waits for that.
func (r *run) answerSome() {
	told := r.readStatuses()
	for _, p := range r.policies {
		if told.gate(p) != "" {
			r.promote(p)
		}
		if told.holds(p) {
			r.answer(p, pick(r, "approve", "approve", "approve", "keep"))
		}
	}
	if r.chance(3) {
		r.crashSoon(r.random)
	}
}

// promote reports whether the command has succeeded.
func (r *run) promote(p *policy) bool {
	flag := "--full"
	if r.readStatuses().gate(p) == "wave/"+manualWave {
		flag = "--wave=" + manualWave
	}
	r.change(func() { r.promoted(p) })
	return r.command("rollout", "promote", p.name, flag)
}

// answer runs `hub approve` or `hub keep`, and reports whether that has succeeded.
func (r *run) answer(p *policy, verb string) bool {
	told := r.readStatuses()
	if verb == "keep" {
		r.markKept(p)
	}
	r.change(func() {
		for m, in := range p.in {
			a := told.assignment(p, m)
			in.approved = in.approved || verb == "approve" && a != nil && a.Status.Held != nil
		}
	})
	return r.command(verb, p.name, "--yes")
}

func (r *run) command(args ...string) bool {
	r.say("a user runs hub %v", args)
	_, err := r.world.Command("", args...)
	if err != nil {
		r.say("that fails: %v", err)
		return false
	}
	r.locked(func() { r.tally["hub "+args[0]]++ })
	return true
}
