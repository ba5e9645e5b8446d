package simulation

import (
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// A window lasts from one quiet point, at which the hub has seen everything, to the next. Within it the hub may act on any
// state that an input has had, and on any combination of those. So this file keeps every such state, and nothing here
// follows what the hub has seen or does.

// states are those that one input has had in the window. The last is the present one.
type states[T any] []T

func (s states[T]) now() (present T) {
	if len(s) > 0 {
		present = s[len(s)-1]
	}
	return present
}

func (s states[T]) ever(holds func(T) bool) bool { return slices.ContainsFunc(s, holds) }

func (s states[T]) always(holds func(T) bool) bool {
	return !s.ever(func(state T) bool { return !holds(state) })
}

// settled returns the states with which the next window begins.
func (s states[T]) settled() states[T] { return states[T]{s.now()} }

func isTrue(value bool) bool { return value }

// record adds a state to an input. One that is new was absent until now.
func record[K comparable, T any](inputs map[K]states[*T], name K, state *T) {
	if inputs[name] == nil {
		inputs[name] = states[*T]{nil}
	}
	inputs[name] = append(inputs[name], state)
}

// member is one member's window. That of a member which is away stays open.
type member struct {
	name   string
	server *memory.Server
	// late is true for a member of the manual wave.
	late bool
	away bool
	// unguarded is true while it lacks the admission policy that protects.
	unguarded bool
	// troubled is true if requests or watches have failed in the window.
	troubled bool
	opened   time.Time

	// unreleased has the families of which a policy has gone without releasing what it had here.
	unreleased sets.Set[*family]
	// live has the member's objects as they are stored.
	live map[key]*object
	// inputs has the objects that no policy made, in the member and on the hub, as their owners wrote them.
	inputs     map[key]states[*object]
	exceptions map[string]states[*exception]
	tiers      states[string]
	// touched has the objects that users have written since the last check at a quiet point.
	touched sets.Set[key]
	// arrived has those that have become some policy's since then.
	arrived sets.Set[key]
	// patchedBy has, by object and field, the policy that last set it.
	patchedBy map[key]map[string]*policy
	// writes counts those of the hub in the round.
	writes map[key]int

	// wishes is nil until they are asked for after a change.
	wishes map[key][]*wish
}

// policy is a GeneratingPolicy, or a legacy rule.
type policy struct {
	// name is that of the GeneratingPolicy, which the hub makes for a rule.
	name, rule string
	family     *family
	replaces   *policy
	latest     *version

	applied time.Time
	// unwitnessed is true if it was deleted before the hub could store its PolicyRecords.
	deleted, unwitnessed, suspended bool
	// putBack is true if a rule has been removed and put back in the window. Its earlier policy may still be releasing its objects.
	putBack bool
	in      map[*member]*presence
	// spent has the deletions that count against the limits.
	spent []spending
}

type spending struct {
	member *member
	object key
	at     time.Time
}

// is reports whether a name is the policy's, or that of the one which it replaces.
func (p *policy) is(name string) bool {
	return p.name == name || p.replaces != nil && p.replaces.name == name
}

// presence is what may be true of one policy in one member.
type presence struct {
	// versions may be in force, with nil for none. unpromoted must not be yet.
	versions   states[*version]
	unpromoted []*version
	// lingering has the versions that it may still enforce while it waits to leave.
	lingering []*version
	suspended states[bool]
	// since is a time from which it has surely run here, or zero.
	since time.Time
	// racing is true in the window of a rename or split in which a hub that sees late may see a gap.
	racing bool
	// approved and kept are true from a user's answer until that has had its effect.
	approved, kept bool
	// mayOrphan is true if its spec has said Observe in the window. Leaving then deletes nothing, whatever runs in the member.
	mayOrphan bool
	// triggerWent is true from the deletion of a trigger until all that it leaves is gone.
	triggerWent bool

	// served has the triggers for which a one-shot policy made its object, and when.
	served map[types.UID]time.Time

	// olderSources are states from earlier windows that a staged rotation may have left in force.
	olderSources map[key]states[*object]
	// reads has the sources that it has surely read since before any rotation under way, and barred their values that await promotion.
	reads  sets.Set[key]
	barred sets.Set[string]
}

func (m *member) surelyRuns(p *policy) bool {
	return p.in[m].versions.always(func(v *version) bool { return m.tiers.always(v.selects) })
}

func (m *member) surelyRunsNow(p *policy) bool {
	return p.in[m].versions.always(func(v *version) bool { return v.selects(m.tiers.now()) })
}

func (m *member) mayRun(p *policy) bool {
	return len(p.in[m].lingering) > 0 || p.in[m].versions.ever(func(v *version) bool { return m.tiers.ever(v.selects) })
}

// contents returns the versions whose content may be enforced.
func (in *presence) contents() states[*version] {
	var all states[*version]
	for _, v := range slices.Concat(in.lingering, in.versions) {
		if v != nil && !slices.Contains(all, v) {
			all = append(all, v)
		}
	}
	return all
}

// promote lets the member have all that has waited for its wave.
func (in *presence) promote() {
	in.versions, in.unpromoted, in.barred = append(in.versions, in.unpromoted...), nil, sets.Set[string]{}
}

// noteUserWrite enters what a user did to an object. Either may be nil.
func (m *member) noteUserWrite(k key, before, after *object) {
	m.wishes = nil
	m.touched.Insert(k)
	if after == nil {
		delete(m.patchedBy, k)
	}
	old := m.inputs[k].now()
	switch {
	case before == nil && after.Policy == "":
		record(m.inputs, k, after)
	case old == nil:
	case after == nil:
		record(m.inputs, k, nil)
	default: // What the owner changes is theirs. What they leave may be a patch's.
		next := &object{uid: old.uid, created: old.created, fields: maps.Clone(old.fields)}
		for _, name := range before.fields.changed(after.fields) {
			next.fields[name] = after.fields[name]
		}
		record(m.inputs, k, next)
	}
}

// closeWindow forgets all states but the present ones.
func (m *member) closeWindow(policies []*policy, told *statuses, crashed bool) {
	m.hide(func(o *object) bool {
		// A policy that has been suspended since the hub started watches nothing. One that observes puts no label back.
		isIdle := func(p *policy) bool { return p.name == o.Policy && (p.in[m].suspended.ever(isTrue) || m.mayObserve(p)) }
		return o.Policy != "" && !o.labelled && (crashed || m.troubled || slices.ContainsFunc(policies, isIdle))
	})
	for _, p := range policies {
		m.settle(p, told, crashed || m.troubled)
	}
	m.tiers = m.tiers.settled()
	for k, past := range m.inputs {
		if m.inputs[k] = past.settled(); past.now() == nil {
			delete(m.inputs, k)
		}
	}
	for name, past := range m.exceptions {
		if m.exceptions[name] = past.settled(); past.now() == nil {
			delete(m.exceptions, name)
		}
	}
	m.troubled, m.wishes = false, nil
}

// hide notes that the hub may have lost sight of some objects.
func (m *member) hide(concerns func(*object) bool) {
	for k, o := range m.live {
		if concerns(o) {
			hidden := *o
			hidden.Hidden = true
			m.live[k] = &hidden
		}
	}
}

// settle closes the window of one policy. Status is believed on how far a rollout has come, and on whether the policy has
// left: the writes show if it went further than it may, and the checks at the quiet point if it should have gone further.
func (m *member) settle(p *policy, told *statuses, disturbed bool) {
	in, contents, mayRun := p.in[m], p.in[m].contents(), m.mayRun(p)
	if !m.surelyRuns(p) {
		in.since, in.served = time.Time{}, map[types.UID]time.Time{}
		// A policy that leaves does not withdraw the patches of exempt triggers.
		p.family.abandoned = p.family.abandoned || mayRun && p.family.shape.patches() && m.mayBePaused(p, nil)
	}
	m.settleModes(p, told)
	if (in.kept || p.unwitnessed) && told.policies[p.name] == nil && (disturbed || in.suspended.ever(isTrue)) {
		m.leaveBehind(p)
	}
	for trigger, past := range m.inputs { // A service that the hub could not store shows only once the trigger can be served again.
		if t := past.now(); disturbed && t != nil && (p.suspended || !p.latest.matches(trigger, t) || p.family.failsFor(t)) && !in.served[t.uid].Before(m.opened) {
			delete(in.served, t.uid)
		}
	}
	in.racing, in.suspended = false, states[bool]{told.isSuspended(p)}
	finished := told.rolloutFinished(p)
	// A source that nobody reads keeps its staged value until the policy is Ready in some members, and in all.
	if ready, _ := told.ready(p); finished && ready && told.policies[p.name].Status.Members > 0 {
		in.olderSources = map[key]states[*object]{}
	} else if p.family.stagesSources {
		for k, past := range m.inputs {
			if k.onHub && len(past) > 1 {
				in.olderSources[k] = append(in.olderSources[k], past[:len(past)-1]...)
			}
		}
	}
	if p.family.waves && m.surelyRunsNow(p) { // A member that was to leave and stays keeps what it has until its wave.
		in.versions = slices.Concat(in.lingering, in.versions)
	}
	if p.deleted || finished || !m.late && told.gate(p) == "wave/"+manualWave {
		in.versions = in.versions.settled()
	}
	if p.deleted {
		in.unpromoted = nil
	}
	in.lingering = nil
	runs := m.surelyRunsNow(p)
	if assignment := told.assignment(p, m); !runs && mayRun && assignment != nil {
		in.lingering = contents
	}
	if runs && in.since.IsZero() {
		in.since = time.Now()
	}
}

// leaveBehind notes that a policy which was to keep its objects has gone without waiting until it could write.
func (m *member) leaveBehind(p *policy) {
	m.unreleased.Insert(p.family)
	for k, o := range m.live {
		if o.Policy == p.name && !o.Released {
			left := *o
			left.Released, left.LeftBehind = true, true
			m.live[k] = &left
		}
	}
}

// statuses is what the hub's objects say at one time.
type statuses struct {
	policies    map[string]*v1.GeneratingPolicy
	assignments map[[2]string]*v1.PolicyAssignment
}

func (s *statuses) assignment(p *policy, m *member) *v1.PolicyAssignment {
	return s.assignments[[2]string{p.name, m.name}]
}

// isSuspended asks the hub only about a legacy rule that was removed, since its policy no longer speaks for it.
func (s *statuses) isSuspended(p *policy) bool {
	if p.family.legacy && p.deleted {
		return s.policies[p.name] != nil && s.policies[p.name].Spec.Suspend
	}
	return p.suspended
}

func (s *statuses) rolloutFinished(p *policy) bool {
	stored := s.policies[p.name]
	if !p.family.waves {
		return !p.suspended
	}
	if stored == nil || p.deleted || p.suspended {
		return false
	}
	// One that concerns no member shows no rollout, and has not finished either.
	status := stored.Status
	return status.ObservedGeneration == stored.Generation && status.Rollout == nil && status.StableRevision == status.Revision &&
		status.StableSources == status.Sources && status.FormerClusterSelector == nil
}

func (s *statuses) isHalted(p *policy) bool {
	stored := s.policies[p.name]
	return stored != nil && stored.Status.Rollout != nil && stored.Status.Rollout.Halted
}

// gate returns what a promotion would open.
func (s *statuses) gate(p *policy) string {
	if stored := s.policies[p.name]; stored != nil && stored.Status.Rollout != nil {
		return stored.Status.Rollout.Gate
	}
	return ""
}

func (s *statuses) holds(p *policy) bool {
	return s.policies[p.name] != nil && s.policies[p.name].Status.HeldDeletions > 0
}

// ready returns whether a policy says that it is Ready, and its words.
func (s *statuses) ready(p *policy) (bool, string) {
	stored := s.policies[p.name]
	if stored == nil {
		return false, "it does not exist"
	}
	for _, condition := range stored.Status.Conditions {
		if condition.Type == v1.ConditionReady {
			return condition.Status == "True" && condition.ObservedGeneration == stored.Generation, condition.Reason + ": " + condition.Message
		}
	}
	return false, "it has no Ready condition"
}
