package policy

import (
	"context"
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

// collect deletes the revisions that are neither wanted nor named by an assignment. The cache only tells whether there
// may be any: it can be behind the assignments, and so the API server has the last word.
func (c *Controller) collect(ctx context.Context, m *memory, wanted sets.Set[string], cached []v1.PolicyAssignment) error {
	inUse := wanted.Union(revisionsOf(cached))
	maps.DeleteFunc(m.revisions, func(name string, _ *access.Revision) bool { return !inUse.Has(name) })
	unused, err := c.Revisions.Unused(ctx, m.reference, inUse)
	if err != nil || len(unused) == 0 {
		return err
	}
	if m.writes.busyWith(writeAssignment) { // an assignment may be about to name one
		return nil
	}
	return m.writes.do("delete unused ControllerRevisions", "", func(ctx context.Context) error {
		assignments, err := c.stored(ctx, m.reference)
		if err != nil {
			return err
		}
		return c.Revisions.Delete(ctx, unused.Difference(revisionsOf(assignments)))
	})
}
