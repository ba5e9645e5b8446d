package policy

import (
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

// sourceVersions is what is stored of a policy's sources.
type sourceVersions struct {
	readable []pinned.Version
	names    []string
	// highest is the last number that was ever given out, as far as anything tells.
	highest int
}

// listSources asks the API server if the cache lacks a version that is known to have been made.
func (c *Controller) listSources(ctx context.Context, m *memory, s *situation) (v sourceVersions, err error) {
	v.highest = max(m.lastSources, pinned.Number(s.policy.Status.Sources))
	for i := range s.assignments {
		v.highest = max(v.highest, pinned.Number(s.assignments[i].Spec.Sources))
	}
	v.readable, v.names, err = c.Pins.List(ctx, c.Client, m.reference)
	if err == nil && v.highest > 0 && !slices.Contains(v.names, pinned.Name(m.reference, v.highest)) {
		v.readable, v.names, err = c.Pins.List(ctx, c.Live, m.reference)
	}
	for _, name := range v.names {
		v.highest = max(v.highest, pinned.Number(name))
	}
	return v, err
}

// stageSources sets s.sources, and returns the outcomes of what it had to read and write for that.
func (c *Controller) stageSources(ctx context.Context, m *memory, s *situation, v sourceVersions) (outcomes []error) {
	staged := len(v.names) > 0 // an unusable spec leaves them as they are
	if s.strategy != nil {
		staged = s.policy.Spec.Rollout.Stages(v1.StageSources) && m.reference.Namespace == ""
	}
	if !staged {
		m.stopWatching()
		m.lastSources = 0
		return nil
	}
	if m.sources == nil {
		m.sources = c.Hub.WatchSources(func() { c.wake(m.reference) })
	}
	s.sources = nameVersions(v.readable, rollout.PromotionOf(s.policy))
	if len(v.names) == 0 { // members may have been told the name of one that is yet to be stored
		v.highest = max(v.highest-1, 0)
	}
	if len(v.readable) == 0 {
		first := pinned.Name(m.reference, v.highest+1)
		s.sources = stagedSources{first, first, first}
	}
	live, err := m.sources.Read(ctx, scopesOf(s.assignments))
	if len(v.readable) == 0 && err != nil {
		live, err = access.NewPins("", "", nil, nil), nil
	}
	if errors.Is(err, watch.ErrListing) {
		return []error{errUnderWay} // the end of the list brings another pass
	}
	if err != nil {
		return []error{&writeError{"read the sources that are to be staged", err}}
	}
	for _, version := range revise(v, live, m.reference, allReady(s.assignments)) {
		outcome := c.saveSources(m, version)
		if outcome == nil {
			m.lastSources = max(m.lastSources, pinned.Number(version.Name()))
		}
		// Until a pass has seen it stored, the policy is not Ready on what the sources now are.
		outcomes = append(outcomes, outcome, errUnderWay)
	}
	return outcomes
}

func nameVersions(versions []pinned.Version, promotion rollout.Promotion) (names stagedSources) {
	for i, version := range versions {
		names.latest, names.target = version.Name(), version.Name()
		if version.Stable || i == 0 {
			names.stable = version.Name()
		}
	}
	if promotion.Aborted == names.latest {
		names.target = names.stable
	}
	return names
}

// revise returns the versions to store, given what the scopes in use hold now. Scopes that are no longer in use are
// dropped only if every member has surely told all that it reads.
func revise(v sourceVersions, live *access.Pins, policy v1.PolicyReference, mayDrop bool) (changed []pinned.Version) {
	next := pinned.Version{Pins: access.NewPins(pinned.Name(policy, v.highest+1), "", live.Scopes(), live.Objects()), Stable: true}
	differs := true
	for i, version := range v.readable {
		before := version.Pins
		version.Pins = before.Extended(live)
		differs = !version.Within(live).SameValues(live)
		if version.Stable || i == 0 {
			next.Stable = !differs // a source that is put back rolls back at once
		}
		if mayDrop {
			version.Pins = version.Within(live)
		}
		if !version.SameScopes(before) {
			changed = append(changed, version)
		}
	}
	if differs {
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
