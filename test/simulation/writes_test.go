package simulation

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/world"
)

// This file judges each write of the hub to a member as it is stored: No loss, Budget and Waves.

const budgetWindow = 10 * time.Minute

func keyOf(write memory.Write) key {
	either := cmp.Or(write.After, write.Before)
	return at(write.Resource.GroupResource().String(), either.GetNamespace(), either.GetName())
}

func (r *run) seeHubWrite(write memory.Write) {
	r.mu.Lock()
	defer r.mu.Unlock()
	k := keyOf(write)
	k.onHub = true
	switch {
	case write.Remote && tidiesLedger(write):
	case write.Remote && write.Resource != world.Leases.GroupVersionResource:
		r.lastWrite = written{k.String(), time.Now(), write}
		if *showAll {
			r.note("    the hub writes %s", k)
		}
	case !write.Remote && k.namespace == world.SourceNamespace:
		before, after := objectOf(write.Before), objectOf(write.After)
		for _, m := range r.members {
			m.noteUserWrite(k, before, after)
		}
	}
}

// tidiesLedger reports whether a write only takes triggers out of a ledger, as the hourly pass does once for those that
// were deleted out of sight.
func tidiesLedger(write memory.Write) bool {
	if write.Resource != world.Assignments.GroupVersionResource || write.Before == nil || write.After == nil {
		return false
	}
	before, after := world.Typed[v1.PolicyAssignment](write.Before), world.Typed[v1.PolicyAssignment](write.After)
	shrinks := len(after.Status.Ledger.Triggers) < len(before.Status.Ledger.Triggers)
	after.Status.Ledger.Triggers = before.Status.Ledger.Triggers
	return shrinks && reflect.DeepEqual(before.Status, after.Status)
}

func (r *run) seeMemberWrite(m *member, write memory.Write) {
	r.mu.Lock()
	defer r.mu.Unlock()
	k := keyOf(write)
	before, after := m.live[k], objectOf(write.After)
	if write.Remote {
		r.lastWrite = written{m.name + ": " + k.String(), time.Now(), write}
		r.lastMemberWrite = r.lastWrite
		r.tally["writes to members"]++
		m.writes[k]++
		r.note("    %s: the hub %s", m.name, describe(k, before, after))
		r.judge(m, k, before, after)
		r.judgeProtection(m, k, before, after)
		if after != nil && (before == nil || before.Policy != after.Policy || before.Released || before.Hidden) {
			m.arrived.Insert(k)
		}
		// A successor may put the labels back on what was left behind, and go before anyone has approved its deletion.
		if before != nil && after != nil && before.Policy == after.Policy && r.policyNamed(after.Policy) == nil {
			after.Hidden = before.Hidden
		}
		if m.writes[k] > endlessWrites {
			r.violate(rest, m.somePatcher(k), "the hub does not stop writing %s in %s", k, m.name)
		}
	} else {
		if before != nil && after != nil {
			after.marks = before.marks // The hub knows its objects by their UIDs.
		}
		m.noteUserWrite(k, before, after)
	}
	if m.live[k] = after; after != nil {
		return
	}
	delete(m.live, k)
	for _, p := range r.policies {
		p.in[m].triggerWent = p.in[m].triggerWent || k.kind == p.family.triggerKind && !p.family.triggersOnHub()
	}
}

func (r *run) judge(m *member, k key, before, after *object) {
	switch {
	case before != nil && before.Policy == "" && (after == nil || after.terminating && !before.terminating):
		r.violate(noLoss, nil, "the hub deleted %s in %s, which is someone else's", k, m.name)
	case before != nil && before.Policy == "" && after.Policy == "":
		r.judgePatch(m, k, before, after)
	case after == nil || after.terminating && !before.terminating:
		r.judgeDeletion(m, k, before)
	case before != nil && before.Released && after.Released && before.Policy == after.Policy && len(before.fields.changed(after.fields)) == 0:
	case onlyUnprotects(before, after):
	case before != nil && after.Released && !before.Released:
		r.judgeRelease(m, k, before, after)
	default:
		r.judgeOwnership(m, k, before, after)
		if before == nil || len(before.body().changed(after.body())) > 0 {
			r.judgeContent(m, k, before, after)
		}
	}
}

// writer returns the policy in whose name the hub has written, or nil after a violation.
func (r *run) writer(m *member, k key, name string) *policy {
	p := r.answerer(m, name)
	switch {
	case p == nil:
		r.violate(noLoss, nil, "the hub wrote %s in %s for the policy %q, which is gone", k, m.name, name)
	case p.in[m].suspended.always(isTrue):
		r.violate(noLoss, p, "the hub wrote %s in %s while its policy was suspended", k, m.name)
	case m.surelyObserves(p):
		r.violate(noLoss, p, "the hub wrote %s in %s, where its policy only observes", k, m.name)
	default:
		return p
	}
	return nil
}

// protector returns a wish for which an object must stay, or nil.
func (r *run) protector(m *member, k key, o *object) *wish {
	for _, w := range r.wishesFor(m, k) {
		if m.protects(w, k, o.Policy) {
			return w
		}
	}
	return nil
}

func (r *run) judgeDeletion(m *member, k key, o *object) {
	p := r.writer(m, k, o.Policy)
	if p == nil {
		return
	}
	r.tally["deletions"]++
	triggerExists, stillPaused := false, false
	for trigger, past := range m.inputs {
		if t := past.now(); t != nil && t.uid == o.Trigger.UID {
			_, paused := m.pauses(p, trigger)
			matches := func(v *version) bool { return past.always(func(t *object) bool { return v.matches(trigger, t) }) }
			// An exception outlasts the policy's leaving, and a failure does not.
			paused = paused && (m.surelyRuns(p) || !past.ever(p.family.failsFor))
			triggerExists, stillPaused = true, paused && p.in[m].contents().always(matches) && !m.madeAnew(trigger)
		}
	}
	switch w := r.protector(m, k, o); {
	case w != nil:
		r.violate(noLoss, p, "the hub deleted %s in %s, which %s wants for %s", k, m.name, w.policy.name, w.trigger)
	case o.Released && (!o.LeftBehind || !p.in[m].approved) || p.family.oneShot:
		r.violate(noLoss, p, "the hub deleted %s in %s, which was released", k, m.name)
	case stillPaused && p.family.shape != sharedObject:
		r.violate(noLoss, p, "the hub deleted %s in %s, whose trigger is exempt or fails", k, m.name)
	case r.awaitsSuccessor(m, p) && slices.ContainsFunc(r.wishesFor(m, k), func(w *wish) bool { return w.policy == p && w.steady }) && !m.arrived.Has(k):
		r.violate(noLoss, p, "the hub deleted %s in %s, where the policy that replaces its own does not run yet", k, m.name)
	case !p.in[m].approved && r.lostHubSource(m, k, p):
		r.violate(budget, p, "the hub deleted %s in %s without approval, for its source on the hub", k, m.name)
	case p.family.triggersOnHub() || triggerExists && (p.family.shape != sharedObject || !p.in[m].triggerWent):
		r.spend(m, k, p)
	}
}

// madeAnew reports whether an input has been made anew in the window.
func (m *member) madeAnew(k key) bool {
	now := m.inputs[k].now()
	return m.inputs[k].ever(func(o *object) bool { return o == nil || o.uid != now.uid })
}

// awaitsSuccessor reports whether a deleted policy is replaced by one that has yet to be promoted to the member.
func (r *run) awaitsSuccessor(m *member, p *policy) bool {
	return p.deleted && slices.ContainsFunc(r.policies, func(next *policy) bool {
		in := next.in[m]
		return next.replaces == p && !next.deleted && !m.mayRun(next) && (!in.racing || !m.troubled) &&
			len(in.unpromoted) == 1 && m.tiers.always(in.unpromoted[0].selects) && in.unpromoted[0].tier == ""
	})
}

// lostHubSource reports whether a clone is unwanted only because its source on the hub is gone or has left its list.
func (r *run) lostHubSource(m *member, k key, p *policy) bool {
	return m.surelyRuns(p) && slices.ContainsFunc(r.wishesFor(m, k), func(w *wish) bool { return w.policy == p && w.asked && w.input.onHub })
}

// spend counts a deletion or withdrawal against the policy's limits, unless it may have been approved.
func (r *run) spend(m *member, k key, p *policy) {
	if p.in[m].approved {
		r.tally["approved deletions"]++
		return
	}
	r.tally["counted deletions"]++
	p.spent = slices.DeleteFunc(p.spent, func(s spending) bool { return time.Since(s.at) >= budgetWindow })
	// A permit is for an object. If a crash keeps it from being reported as used, it covers a second withdrawal from that object.
	if r.crashed && p.family.shape.patches() && slices.ContainsFunc(p.spent, func(s spending) bool { return s.member == m && s.object == k }) {
		return
	}
	p.spent = append(p.spent, spending{m, k, time.Now()})
	here := 0
	for _, s := range p.spent {
		if s.member == m {
			here++
		}
	}
	switch f := p.family; {
	case f.limit > 0 && here > f.limit:
		r.violate(budget, p, "%s in %s is deletion %d there in 10 minutes, and the limit is %d", k, m.name, here, f.limit)
	case f.fleetLimit > 0 && len(p.spent) > f.fleetLimit:
		r.violate(budget, p, "%s in %s is deletion %d over the fleet in 10 minutes, and the limit is %d", k, m.name, len(p.spent), f.fleetLimit)
	}
}

func (r *run) judgeRelease(m *member, k key, before, after *object) {
	p := r.policyNamed(after.Policy)
	if p != nil && p.family.oneShot {
		return
	}
	if p = r.writer(m, k, before.Policy); p == nil {
		return
	}
	r.tally["releases"]++
	switch w := r.protector(m, k, before); {
	case len(before.body().changed(after.body())) > 0:
		r.violate(noLoss, p, "the hub changed %s in %s as it released it", k, m.name)
	case p.in[m].kept, p.deleted && p.unwitnessed, p.in[m].mayOrphan && !m.surelyRuns(p):
	case w != nil:
		r.violate(truth, p, "the hub released %s in %s, which %s wants for %s", k, m.name, w.policy.name, w.trigger)
	case !m.surelyRuns(p) && m.mayBePaused(p, before):
	case p.family.legacy && !p.deleted && !m.surelyRuns(p): // A rule that is put back may release its objects, and take them up again.
	case !p.family.shape.clones() || m.surelyRuns(p):
		r.violate(truth, p, "the hub released %s in %s, and nobody asked for that", k, m.name)
	}
}

func (r *run) judgeOwnership(m *member, k key, before, after *object) {
	p := r.policyNamed(after.Policy)
	// A suspended policy may be handed an object, or have one readied for a successor's apply, if that is otherwise left as it is.
	isReadied := p != nil && p.family.serverSide && len(r.policiesOf(p.family)) > 1
	appliesAsSuccessor := func(next *policy) bool { return next.family.serverSide && next.is(after.Policy) }
	if at := slices.IndexFunc(r.policies, appliesAsSuccessor); p == nil && at >= 0 { // Its policy has gone, and had lost sight of it.
		p, isReadied = r.policies[at], true
	}
	if passes := before != nil && (before.Policy != after.Policy || isReadied) && len(before.fields.changed(after.fields)) == 0; p == nil || !passes {
		p = r.writer(m, k, after.Policy)
	}
	if p == nil || before == nil || before.Policy == after.Policy {
		return
	}
	r.tally["changes of hands"]++
	if before.Policy == "" {
		record(m.inputs, k, nil)
		if isIdentical := len(before.fields.changed(after.fields)) == 0; !p.family.adopts && (!p.family.adoptsIdentical || !isIdentical) {
			r.violate(noLoss, p, "the hub took %s in %s, which is someone else's", k, m.name)
		}
		return
	}
	if m.surelyObserves(p) && !p.is(before.Policy) && !p.family.legacy {
		r.violate(modes, p, "the hub gave %s in %s to a policy that only observes", k, m.name)
	}
	if giver := r.answerer(m, before.Policy); giver != nil && m.surelyObserves(giver) && !before.Released && !p.is(before.Policy) && !p.family.legacy {
		r.violate(noLoss, giver, "the hub handed %s in %s over, where its policy only observes", k, m.name)
	}
	for _, w := range r.wishesFor(m, k) {
		if w.policy.name == before.Policy && !before.Released && !p.is(before.Policy) && m.protects(w, k, before.Policy) {
			r.violate(noLoss, p, "the hub took %s in %s from %s, which still wants it", k, m.name, before.Policy)
		}
	}
}

// judgeContent requires each field of what was written to be one that the object's policy may want there.
func (r *run) judgeContent(m *member, k key, before, after *object) {
	p := r.policyNamed(after.Policy)
	if p == nil {
		return
	}
	in := p.in[m]
	var wishes []*wish
	for _, w := range r.wishesFor(m, k) {
		if w.policy == p && w.possible() && !w.paused {
			wishes = append(wishes, w)
		}
	}
	for name, value := range after.body() {
		mayBeWanted := slices.ContainsFunc(wishes, func(w *wish) bool { return w.maySet(name, value) })
		switch {
		case p.family.serverSide && before != nil && before.fields[name] == value && len(wishes) > 0:
		case !mayBeWanted && in.awaitsPromotion(value), in.barred.Has(value) && len(wishes) > 0 && wishes[0].asked && m.surelyRuns(p):
			r.violate(waves, p, "%s in %s got %s=%s before its wave", k, m.name, name, value)
		case len(wishes) == 0:
			r.violate(noLoss, p, "the hub wrote %s in %s, which is exempt or unwanted", k, m.name)
		case !mayBeWanted:
			r.violate(noLoss, p, "the hub wrote %s=%s into %s in %s, which nothing has asked for since the last quiet point", name, value, k, m.name)
		}
	}
	if p.family.oneShot {
		r.judgeOneShot(m, k, p, before, after)
	}
}

// awaitsPromotion reports whether a value is the stamp of a version that is not yet for this member, or the policy's first is not.
func (in *presence) awaitsPromotion(value string) bool {
	return slices.ContainsFunc(in.unpromoted, func(v *version) bool { return v.stamp == value || len(in.contents()) == 0 })
}

// judgeOneShot allows a trigger to be served again only in the window of its first time, in case the hub could not store that.
func (r *run) judgeOneShot(m *member, k key, p *policy, before, after *object) {
	r.tally["one-shot services"]++
	served := p.in[m].served
	firstTime, again := served[after.Trigger.UID]
	switch {
	case before != nil:
		r.violate(noLoss, p, "a one-shot policy overwrote %s in %s", k, m.name)
	case !again:
		served[after.Trigger.UID] = time.Now()
	case m.surelyRuns(p) && (firstTime.Before(m.opened) || !m.troubled && !r.crashed):
		r.violate(crash, p, "a one-shot policy made %s in %s for a trigger that it had served", k, m.name)
	}
}

// judgePatch allows each changed field to get a value that a patch may want, or else the one that its owner last gave it.
func (r *run) judgePatch(m *member, k key, before, after *object) {
	owners, wishes := m.inputs[k].now().fields, r.wishesFor(m, k)
	var withdrawn *policy
	for _, name := range before.fields.changed(after.fields) {
		value, last := after.fields[name], m.patchedBy[k][name]
		mayHaveSet := func(w *wish) bool {
			return w.maySet(name, value) && !w.paused && !w.policy.in[m].suspended.always(isTrue) && !m.surelyObserves(w.policy)
		}
		// Of two that want the value, one that may be exempt need not have a share in it.
		setter := slices.IndexFunc(wishes, func(w *wish) bool { return mayHaveSet(w) && !w.mayPause })
		if setter < 0 {
			setter = slices.IndexFunc(wishes, mayHaveSet)
		}
		switch {
		case name == "image" && !strings.HasSuffix("/"+value, "/"+owners[name]):
			r.violate(noLoss, last, "the hub set the image of %s in %s to %s, though its owner has released %s", k, m.name, value, owners[name])
		case setter >= 0:
			r.tally["patched fields"]++
			if m.patchedBy[k] == nil {
				m.patchedBy[k] = map[string]*policy{}
			}
			m.patchedBy[k][name] = wishes[setter].policy
		case slices.ContainsFunc(r.policies, func(p *policy) bool {
			return p.family.shape.patches() && slices.ContainsFunc(p.in[m].unpromoted, func(v *version) bool { return v.stamp == value })
		}):
			r.violate(waves, last, "%s in %s got %s=%s before its wave", k, m.name, name, value)
		case last == nil || value != owners[name] && !last.family.abandoned:
			r.violate(noLoss, last, "the hub set %s of %s in %s to %q, where its owner has %q and no patch may want that", name, k, m.name, value, owners[name])
		default:
			withdrawn = last
			// A policy that patches only what is lacking wants nothing for as long as another policy's patch is there.
			seesOthers := last.family.shape == floorPatch && len(r.policiesOf(last.family)) > 1
			// Times are not compared, so an older policy may have won the field unseen, and a patch of a pod that is refused takes no
			// share in one. A wish that rests does not set it again.
			mayBeAnothers := (last.family.shape == clockPatch || last.family.shape == podPatch) && len(r.policiesOf(last.family)) > 1
			for _, w := range wishes {
				mayRest := w.mayPause || w.policy.in[m].suspended.ever(isTrue) || m.mayObserve(w.policy)
				if w.surelySets(name) && m.protects(w, k, last.name) && !last.family.abandoned && !seesOthers && (!mayBeAnothers || !mayRest) {
					r.violate(noLoss, last, "the hub withdrew %s of %s in %s, which %s wants for %s", name, k, m.name, w.policy.name, w.trigger)
				}
			}
		}
	}
	if withdrawn != nil {
		r.tally["withdrawals"]++
		if !slices.ContainsFunc(r.policiesOf(withdrawn.family), func(p *policy) bool { return !m.surelyObserves(p) }) {
			r.violate(noLoss, withdrawn, "the hub withdrew a patch of %s in %s, where its policy only observes", k, m.name)
		}
		// Where a family has several policies, a write does not show whose patch was withdrawn.
		if relatives := r.policiesOf(withdrawn.family); len(relatives) == 1 && !relatives[0].in[m].triggerWent && relatives[0].family.shape != podPatch {
			r.spend(m, k, relatives[0])
		}
	}
}
