package outputs

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/access"
)

// Moves maps each kind that is no longer served to the version in which it is now, or to zero if it is gone.
type Moves map[Kind]schema.GroupVersionResource

// FindMoves asks discovery after the kinds whose watchers fail. With an error it returns what it has found.
func (s *Set) FindMoves(ctx context.Context) (Moves, error) {
	moves := Moves{}
	for _, kind := range s.where((*watched).failing) {
		served, err := access.ServedVersions(ctx, s.options.Discovery, kind.Resource)
		switch {
		case len(served) == 0 && err != nil:
			return moves, err
		case len(served) == 0:
			moves[kind] = schema.GroupVersionResource{}
		case served[0].GroupVersionResource != kind.Resource:
			moves[kind] = served[0].GroupVersionResource
		}
	}
	return moves, nil
}

// Watch follows the moves, and starts the watchers that are not running.
func (s *Set) Watch(moves Moves) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for from, resource := range moves {
		old, to := s.kinds[from], Kind{resource, from.Patched}
		delete(s.kinds, from)
		if old == nil || resource.Empty() {
			continue
		}
		if s.kinds[to] == nil {
			s.kinds[to] = &watched{settled: old.settled}
		}
		s.kinds[to].record = max(s.kinds[to].record, min(old.record, recorded))
	}
	s.hold()
}
