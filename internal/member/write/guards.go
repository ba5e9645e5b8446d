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
func mayEmpty(p *Plan, wanted *downstream.Wanted) bool {
	return len(wanted.Marks.EmptyLists) > 0 && decide.BrakesInMember(p.Spec)
}

// empties reports whether a write would overwrite what was computed from a hub list with what its being empty gives. It
// makes at most a dry run.
func empties(ctx context.Context, p *Plan, wanted *downstream.Wanted, live *unstructured.Unstructured) (bool, error) {
	if live == nil || !mayEmpty(p, wanted) {
		return false, nil
	}
	marks := p.View.Prunable(live)
	if marks == nil || !marks.LacksAnyOf(wanted.Marks.EmptyLists) {
		return false, nil
	}
	tried, err := p.Writer.DryRun().Sync(ctx, wanted, live, downstream.Memory{})
	switch {
	case err == nil:
		return downstream.Overwrites(live, tried.After), nil
	case decide.RefusalOf(p.Spec, wanted, err).Replaces():
		return true, nil
	}
	return false, err
}
