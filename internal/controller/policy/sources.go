package policy

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/pinned"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// With staged sources a member sees the hub only through a stored version, and says in its status what it reads. A new
// scope is added to every version in place. A change within the scopes makes a new version, which is put in force once it
// is stored, and is then rolled out.

// sourcesUndone reports whether `hub rollout undo` has taken the latest version back.
func (s situation) sourcesUndone() bool {
	return s.inForce.Sources != "" && s.inForce.Sources == s.promotion.Aborted
}

// targetSources names the version that members are to have.
func (s situation) targetSources() string {
	if s.sourcesUndone() {
		return s.inForce.StableSources
	}
	return s.inForce.Sources
}

// stages reports whether the sources are to be staged. A spec that is not in force leaves them as they are.
func (s situation) stages() bool {
	if s.strategy == nil {
		return s.inForce.Sources != ""
	}
	return s.policy.Spec.Rollout.Stages(v1.StageSources) && s.policy.Namespace == ""
}

// sourceVersions is what is known of the versions of a policy's sources.
type sourceVersions struct {
	// readable are those that are stored and whole, the oldest first, and names those that are stored at all.
	readable []pinned.Version
	names    []string
	// lost are those that are in force or that a member has, and are not readable.
	lost sets.Set[string]
}

// named returns a readable version, or nil.
func (v sourceVersions) named(name string) *access.Pins {
	if at := slices.IndexFunc(v.readable, func(version pinned.Version) bool { return version.Name() == name }); at >= 0 {
		return v.readable[at].Pins
	}
	return nil
}

// listSources asks the API server if the cache lacks a version that is needed.
func (c *Controller) listSources(ctx context.Context, m *memory, s *situation) (v sourceVersions, err error) {
	for _, from := range []client.Reader{c.Client, c.Live} {
		v.readable, v.names, err = c.Pins.List(ctx, from, m.reference)
		v.lost = sourcesOf(s.assignments).Insert(s.inForce.Sources, s.inForce.StableSources).Delete("")
		for _, version := range v.readable {
			v.lost.Delete(version.Name())
		}
		if err != nil || len(v.lost) == 0 {
			break
		}
	}
	return v, err
}

// stageSources brings the sources in s.inForce up to date, and returns the outcomes of what it had to read and write for that.
func (c *Controller) stageSources(ctx context.Context, m *memory, s *situation, v sourceVersions) (outcomes []error) {
	if !s.stages() {
		m.stopWatching()
		m.keptSources, s.inForce.Sources, s.inForce.StableSources = nil, "", ""
		return nil
	}
	if m.sources == nil {
		m.sources = c.Hub.WatchSources(func() { m.writes.passIn(coalesce) })
	}
	restorable := slices.DeleteFunc(slices.Clone(m.keptSources), func(kept pinned.Version) bool { return !v.lost.Has(kept.Name()) })
	m.keptSources = slices.Concat(v.readable, restorable)
	gone := v.lost.Clone()
	for _, version := range restorable {
		gone.Delete(version.Name())
		outcomes = append(outcomes, c.writeSources(m, version, c.Pins.Restore)...)
	}
	if len(gone) > 0 {
		outcomes = append(outcomes, lostSources(sets.List(gone), s.sourcesUndone()))
	}
	if len(restorable) > 0 {
		return outcomes // Their return brings another pass.
	}

	live, err := m.sources.Read(ctx, scopesOf(s.assignments))
	if errors.Is(err, watch.ErrListing) {
		return append(outcomes, errUnderWay) // The end of the list brings another pass.
	}
	if err != nil {
		return append(outcomes, &writeError{"read the sources that are to be staged", err})
	}
	for _, version := range s.reviseSources(v, live) {
		outcomes = append(outcomes, c.writeSources(m, version, c.Pins.Save)...)
	}
	return outcomes
}

// writeSources always adds errUnderWay, since the policy is not Ready on a version until a pass has seen it stored.
func (c *Controller) writeSources(m *memory, version pinned.Version, store func(context.Context, v1.PolicyReference, pinned.Version) error) []error {
	outcome := m.writes.do("store the staged sources in Secret "+version.Name(), "", func(ctx context.Context) error {
		return status.IgnoreStale(client.IgnoreAlreadyExists(store(ctx, m.reference, version)))
	})
	return []error{outcome, errUnderWay}
}

func lostSources(gone []string, undone bool) missingInput {
	wayOn := "or let the present values go through the waves, which `hub rollout status` shows and `hub rollout promote` hastens"
	if undone {
		wayOn = "or run `hub rollout promote` to roll out the present values"
	}
	return missingInput("the staged values of its sources are missing or damaged in the hub's Secret " + words.Few(gone) +
		", so nothing is written in the members that have them; restore the Secret, " + wayOn)
}

// reviseSources returns the versions to store, given what the scopes in use hold now. If a later version is stored and has
// those values, it puts that in force.
//
// The values of a lost version are unknown, so the present ones count as a change of it, and follow the waves.
func (s *situation) reviseSources(v sourceVersions, live *access.Pins) (changed []pinned.Version) {
	f, mayDrop := &s.inForce, allReady(s.assignments) // Only then has every member surely told all that it reads.
	if f.Sources == "" && len(v.readable) > 0 {       // The first version has been stored, or a backup has been restored.
		f.StableSources, f.Sources = v.readable[0].Name(), v.readable[len(v.readable)-1].Name()
	}
	current, later := sets.New[string](), ""
	for _, version := range v.readable {
		before := version.Pins
		version.Pins = before.Extended(live)
		if version.Within(live).SameValues(live) {
			current.Insert(version.Name())
			if pinned.Number(version.Name()) > pinned.Number(f.Sources) {
				later = version.Name()
			}
		}
		if mayDrop {
			version.Pins = version.Within(live)
		}
		if !version.SameScopes(before) {
			changed = append(changed, version)
		}
	}
	putBack := current.Has(f.StableSources)
	switch {
	case current.Has(f.Sources):
	case v.lost.Has(f.Sources) && s.sourcesUndone() && !putBack: // The present values may be the very ones that were taken back.
	case later == "":
		highest := 0
		for name := range v.lost.Clone().Insert(v.names...) {
			highest = max(highest, pinned.Number(name))
		}
		name := pinned.Name(ReferenceTo(s.policy), highest+1)
		changed = append(changed, pinned.Version{Pins: access.NewPins(name, "", live.Scopes(), live.Objects())})
	case putBack: // A rollback does not follow the waves.
		f.Sources, f.StableSources = later, later
	default:
		f.Sources = later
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

// unusedSources names the versions that no member needs.
func (p *plan) unusedSources(s situation, v sourceVersions) sets.Set[string] {
	unused := sets.New(v.names...).Difference(sourcesOf(s.assignments)).Delete(p.inForce.Sources, p.inForce.StableSources)
	for _, slot := range p.slots {
		unused.Delete(slot.wanted.Sources)
	}
	return unused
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
