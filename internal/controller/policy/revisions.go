package policy

import (
	"context"
	"errors"
	"maps"

	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
)

// store makes sure that a revision is stored, and returns the outcome of the write.
func (c *Controller) store(ctx context.Context, m *memory, revision *access.Revision, generation int64) error {
	m.revisions[revision.Name] = revision
	if c.Revisions.Has(ctx, m.reference, revision.Name) {
		return nil
	}
	return m.writes.do("store ControllerRevision "+revision.Name, "", func(ctx context.Context) error {
		return c.Revisions.Save(ctx, m.reference, revision, generation)
	})
}

// restore stores earlier revisions again that were deleted or altered while in use, and returns the outcomes. One that
// is lost for good is reported by the members that lack it.
func (c *Controller) restore(ctx context.Context, m *memory, names sets.Set[string], generation int64) (outcomes []error) {
	for _, name := range sets.List(names) {
		if revision, err := c.Revisions.Load(ctx, m.reference, name); err == nil {
			outcomes = append(outcomes, c.store(ctx, m, revision, generation))
		}
	}
	return outcomes
}

// revisions are those that the plan gives to members, now or when they join.
func (p *plan) revisions() sets.Set[string] {
	names := sets.New(p.inForce.Revision, p.inForce.Stable)
	for _, slot := range p.slots {
		names.Insert(slot.wanted.Revision)
	}
	return names.Delete("")
}

// keptRevisions adds those that the assignments, the history and the stored status name.
func (p *plan) keptRevisions(s situation) sets.Set[string] {
	kept := p.revisions().Union(revisionsOf(s.assignments)).Insert(s.policy.Status.Revision, s.policy.Status.StableRevision)
	for _, entry := range p.history {
		kept.Insert(entry.Revision)
	}
	return kept
}

// revisionsOf returns the revisions that assignments are given, or have last run. The commands go by the latter for a
// member that is down.
func revisionsOf(assignments []v1.PolicyAssignment) sets.Set[string] {
	names := sets.New[string]()
	for i := range assignments {
		names.Insert(assignments[i].Spec.Revision, assignments[i].Status.Revision)
	}
	return names
}

// collect deletes the revisions that are not to be kept, and some versions of the staged sources. The cache can be behind the
// assignments, so the API server has the last word on whether one of them names either.
func (c *Controller) collect(ctx context.Context, m *memory, keptRevisions, unusedSources sets.Set[string]) error {
	maps.DeleteFunc(m.revisions, func(name string, _ *access.Revision) bool { return !keptRevisions.Has(name) })
	unused, err := c.Revisions.Unused(ctx, m.reference, keptRevisions)
	if err != nil || len(unused)+len(unusedSources) == 0 || m.writes.busyWith(writeAssignment) {
		return err
	}
	return m.writes.do("delete unused ControllerRevisions and staged sources", "", func(ctx context.Context) error {
		assignments, err := c.stored(ctx, m.reference)
		if err != nil {
			return err
		}
		return errors.Join(
			c.Revisions.Delete(ctx, unused.Difference(revisionsOf(assignments))),
			c.Pins.Delete(ctx, sets.List(unusedSources.Difference(sourcesOf(assignments)))),
		)
	})
}
