package write

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/index"
)

// rivalOf returns the other installation that last wrote an object, or "".
func (t target) rivalOf(entry *index.Entry) string {
	if entry == nil || t.wanted.Marks.OneShot {
		return ""
	}
	if writer := entry.Summary.Writer(); downstream.ByAnother(writer, t.wanted.Marks.Installation) {
		return writer
	}
	return ""
}

// rivalryAfter returns the Rivalry once the object has been written. rival is that which had written it last, or "".
func (t target) rivalryAfter(rival string) *Rivalry {
	if rival == "" {
		return t.Memory.Rivalry
	}
	return Overwritten(rival, t.Memory.Writer.Wanted == t.wanted.Content, time.Now())
}

// mayEmpty reports whether a write needs the look that empties takes.
func (w Worker) mayEmpty(t target) bool {
	return len(t.wanted.Marks.EmptyLists) > 0 && decide.BrakesInMember(w.Plan.Spec)
}

// empties reports whether a write would overwrite what was computed from a hub list with what its being empty gives.
func (w Worker) empties(ctx context.Context, t target, live *unstructured.Unstructured) (bool, error) {
	if live == nil || !w.mayEmpty(t) {
		return false, nil
	}
	marks := w.Plan.View.Prunable(live)
	if marks == nil || !marks.LacksAnyOf(t.wanted.Marks.EmptyLists) {
		return false, nil
	}
	tried, err := w.Plan.Writer.DryRun().Sync(ctx, t.wanted, live, downstream.Memory{})
	switch {
	case err == nil:
		return downstream.Overwrites(live, tried.After), nil
	case decide.RefusalOf(w.Plan.Spec, t.wanted, err).Replaces():
		return true, nil
	}
	return false, err
}
