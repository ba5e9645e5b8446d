package policy

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/pinned"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// With staged sources a member sees the hub only through a stored version, and says in its status what it reads. A new
// scope is added to every version in place. A change within the scopes makes a new version, which is then rolled out.

// writeSources begins the name of each write of a version.
const writeSources = "store the staged sources in Secret "

// stagedSources names a policy's versions. All are empty unless its sources are staged.
type stagedSources struct {
	// target is what members are to have. It is latest, or stable if the rollout of that was aborted.
	latest, target, stable string
}

func (s stagedSources) aborted() bool { return s.target != s.latest }

// sourceVersions is what is known of the versions of a policy's sources.
type sourceVersions struct {
	// readable are those that are stored and whole, the oldest first, and names those that are stored at all.
	readable []pinned.Version
	names    []string
	// lost are those that have been given out, and are not readable.
	lost []string
	// highest is the last number that was ever given out, as far as anything tells.
	highest int
}

// listSources asks the API server if the cache lacks a version that is known to have been made.
func (c *Controller) listSources(ctx context.Context, m *memory, s *situation) (v sourceVersions, err error) {
	given := sourcesOf(s.assignments).Insert(s.policy.Status.Sources, s.policy.Status.StableSources).Delete("")
	if m.lastSources > 0 {
		given.Insert(pinned.Name(m.reference, m.lastSources))
	}
	for _, from := range []client.Reader{c.Client, c.Live} {
		v.readable, v.names, err = c.Pins.List(ctx, from, m.reference)
		v.lost = sets.List(given.Difference(namesOf(v.readable)))
		if err != nil || len(v.lost) == 0 {
			break
		}
	}
	for _, name := range slices.Concat(v.names, v.lost) {
		v.highest = max(v.highest, pinned.Number(name))
	}
	return v, err
}

func namesOf(versions []pinned.Version) sets.Set[string] {
	names := sets.New[string]()
	for _, version := range versions {
		names.Insert(version.Name())
	}
	return names
}

// stageSources sets s.sources, and returns the outcomes of what it had to read and write for that.
func (c *Controller) stageSources(ctx context.Context, m *memory, s *situation, v sourceVersions) (outcomes []error) {
	staged := v.highest > 0 // an unusable spec leaves them as they are
	if s.strategy != nil {
		staged = s.policy.Spec.Rollout.Stages(v1.StageSources) && m.reference.Namespace == ""
	}
	if !staged {
		m.stopWatching()
		m.lastSources, m.keptSources = 0, nil
		return nil
	}
	if m.sources == nil {
		m.sources = c.Hub.WatchSources(func() { c.wake(m.reference) })
	}
	first := len(v.names) == 0 && !s.hasRunOnStagedSources()
	if first { // members are told its name while it is yet to be stored
		v.lost, v.highest = nil, max(v.highest-1, 0)
		name := pinned.Name(m.reference, v.highest+1)
		s.sources = stagedSources{name, name, name}
	} else {
		s.sources = nameVersions(v, s.policy.Status.StableSources, rollout.PromotionOf(s.policy))
	}
	restorable, gone := m.recall(v, sourcesOf(s.assignments).Insert(s.sources.latest, s.sources.stable))
	for _, version := range restorable {
		outcomes = append(outcomes, c.restoreSources(m, version), errUnderWay)
	}
	if len(gone) > 0 {
		outcomes = append(outcomes, lostSources(gone, s.sources))
	}
	if len(restorable) > 0 {
		return outcomes // their return brings another pass
	}

	live, err := m.sources.Read(ctx, scopesOf(s.assignments))
	if first && err != nil {
		live, err = access.NewPins("", "", nil, nil), nil
	}
	if errors.Is(err, watch.ErrListing) {
		return append(outcomes, errUnderWay) // the end of the list brings another pass
	}
	if err != nil {
		return append(outcomes, &writeError{"read the sources that are to be staged", err})
	}
	for _, version := range revise(v, s.sources, live, m.reference, allReady(s.assignments)) {
		outcome := c.saveSources(m, version)
		if outcome == nil {
			m.lastSources = max(m.lastSources, pinned.Number(version.Name()))
		}
		// Until a pass has seen it stored, the policy is not Ready on what the sources now are.
		outcomes = append(outcomes, outcome, errUnderWay)
	}
	return outcomes
}

// hasRunOnStagedSources tells a policy whose versions are all lost from one that has yet to get its first.
func (s situation) hasRunOnStagedSources() bool {
	told := s.policy.Status
	reported := slices.ContainsFunc(s.assignments, func(a v1.PolicyAssignment) bool {
		return a.Spec.PolicyUID == s.policy.UID && a.Spec.Sources != "" && a.Status.Sources != ""
	})
	return reported || told.Sources != told.StableSources || told.Sources != "" && told.ReadyMembers > 0
}

// recall sorts the lost versions that are needed into those that this process still has, and those that are gone. It
// keeps the former, and the readable ones, for the next pass.
func (m *memory) recall(v sourceVersions, needed sets.Set[string]) (restorable []pinned.Version, gone []string) {
	for _, name := range v.lost {
		at := slices.IndexFunc(m.keptSources, func(kept pinned.Version) bool { return kept.Name() == name })
		switch {
		case !needed.Has(name):
		case at >= 0:
			restorable = append(restorable, m.keptSources[at])
		default:
			gone = append(gone, name)
		}
	}
	m.keptSources = slices.Concat(v.readable, restorable)
	return restorable, gone
}

func lostSources(gone []string, names stagedSources) missingInput {
	wayOn := "or let the present values go through the waves, which `hub rollout status` shows and `hub rollout promote` hastens"
	if names.aborted() {
		wayOn = "or run `hub rollout promote` to roll out the present values"
	}
	return missingInput("the staged values of its sources are missing or damaged in the hub's Secret " + words.Few(gone) +
		", so nothing is written in the members that have them; restore the Secret, " + wayOn)
}

// nameVersions counts lost versions like the others: that the stable one is lost does not make a later one stable. told is
// the one that status calls stable, which may lag behind the mark on a later one.
func nameVersions(v sourceVersions, told string, promotion rollout.Promotion) (names stagedSources) {
	stable := sets.New(told)
	for _, version := range v.readable {
		if version.Stable {
			stable.Insert(version.Name())
		}
	}
	all := namesOf(v.readable).Insert(v.lost...).Insert(v.names...).UnsortedList()
	slices.SortFunc(all, func(a, b string) int { return cmp.Compare(pinned.Number(a), pinned.Number(b)) })
	for i, name := range all {
		names.latest, names.target = name, name
		if stable.Has(name) || i == 0 {
			names.stable = name
		}
	}
	if promotion.Aborted == names.latest {
		names.target = names.stable
	}
	return names
}

// revise returns the versions to store, given what the scopes in use hold now. Scopes that are no longer in use are
// dropped only if every member has surely told all that it reads.
//
// The values of a lost version are unknown, so the present ones count as a change of it, and follow the waves.
func revise(v sourceVersions, names stagedSources, live *access.Pins, policy v1.PolicyReference, mayDrop bool) (changed []pinned.Version) {
	next := pinned.Version{Pins: access.NewPins(pinned.Name(policy, v.highest+1), "", live.Scopes(), live.Objects())}
	next.Stable = next.Name() == names.stable // the first
	// If the latest is lost and was aborted, the present values may be the very ones that were taken back.
	due := !names.aborted()
	for _, version := range v.readable {
		before := version.Pins
		version.Pins = before.Extended(live)
		same := version.Within(live).SameValues(live)
		if version.Name() == names.stable && same {
			next.Stable, due = true, true // a source that is put back rolls back at once
		}
		if version.Name() == names.latest {
			due = !same
		}
		if mayDrop {
			version.Pins = version.Within(live)
		}
		if !version.SameScopes(before) {
			changed = append(changed, version)
		}
	}
	if due {
		changed = append(changed, next)
	}
	return changed
}

func scopesOf(assignments []v1.PolicyAssignment) []v1.SourceScope {
	scopes := sets.New[v1.SourceScope]()
	for i := range assignments {
		scopes.Insert(assignments[i].Status.HubSources...)
	}
	return scopes.UnsortedList()
}

func allReady(assignments []v1.PolicyAssignment) bool {
	for i := range assignments {
		a := &assignments[i]
		if a.Status.ObservedGeneration != a.Generation || a.Status.Sources == "" || !meta.IsStatusConditionTrue(a.Status.Conditions, v1.ConditionReady) {
			return false
		}
	}
	return len(assignments) > 0
}

func (c *Controller) saveSources(m *memory, version pinned.Version) error {
	return m.writes.do(writeSources+version.Name(), "", func(ctx context.Context) error {
		return status.IgnoreStale(client.IgnoreAlreadyExists(c.Pins.Save(ctx, m.reference, version)))
	})
}

func (c *Controller) restoreSources(m *memory, version pinned.Version) error {
	return m.writes.do(writeSources+version.Name(), "", func(ctx context.Context) error {
		return client.IgnoreAlreadyExists(c.Pins.Restore(ctx, m.reference, version))
	})
}

// settleSources records that a version has reached every member, and deletes those that no member needs.
func (c *Controller) settleSources(m *memory, v sourceVersions, p *plan, cached []v1.PolicyAssignment) error {
	for _, version := range v.readable {
		if version.Name() == p.sources.stable && !version.Stable {
			version.Stable = true
			return c.saveSources(m, version)
		}
	}
	inUse := sourcesOf(cached).Insert(p.sources.latest, p.sources.stable)
	for _, slot := range p.slots {
		inUse.Insert(slot.wanted.Sources)
	}
	return c.collectSources(m, sets.New(v.names...).Difference(inUse))
}

// collectSources lets the API server have the last word on whether an assignment names a version, as collect does.
func (c *Controller) collectSources(m *memory, unused sets.Set[string]) error {
	if len(unused) == 0 || m.writes.busyWith(writeAssignment) {
		return nil
	}
	return m.writes.do("delete the Secrets "+strings.Join(sets.List(unused), ", "), "", func(ctx context.Context) error {
		assignments, err := c.stored(ctx, m.reference)
		if err != nil {
			return err
		}
		return c.Pins.Delete(ctx, sets.List(unused.Difference(sourcesOf(assignments))))
	})
}

func sourcesOf(assignments []v1.PolicyAssignment) sets.Set[string] {
	names := sets.New[string]()
	for i := range assignments {
		names.Insert(assignments[i].Spec.Sources)
	}
	return names
}

func (m *memory) stopWatching() {
	if m.sources != nil {
		m.sources.Close()
		m.sources = nil
	}
}
