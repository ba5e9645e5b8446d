package outputs

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// Moves maps each resource that is no longer served to the version in which its kind is now, or to zero if that is gone.
type Moves map[Kind]schema.GroupVersionResource

// FindMoves asks discovery after the kinds whose watchers fail. With an error it returns what it has found.
func (s *Set) FindMoves(ctx context.Context) (Moves, error) {
	moves := Moves{}
	for _, resource := range s.failing() {
		now, err := s.locate(ctx, resource.Resource)
		if err != nil {
			return moves, err
		}
		if now != resource.Resource {
			moves[resource] = now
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
			s.kinds[to] = &kind{settled: old.settled}
		}
		s.kinds[to].record = max(s.kinds[to].record, min(old.record, recorded))
	}
	s.hold()
}

func (s *Set) failing() (resources []Kind) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for resource, k := range s.kinds {
		if k.failing() {
			resources = append(resources, resource)
		}
	}
	return resources
}

// locate returns a resource if it is served, or else its kind's preferred version, or else zero.
func (s *Set) locate(ctx context.Context, resource schema.GroupVersionResource) (schema.GroupVersionResource, error) {
	if found, err := s.served(ctx, resource); found || err != nil {
		return resource, err
	}
	versions, err := s.options.Discovery.Versions(ctx, resource.Group)
	if err != nil {
		return resource, err
	}
	for _, version := range versions {
		other := version.WithResource(resource.Resource)
		if found, err := s.served(ctx, other); found || err != nil {
			return other, err
		}
	}
	return schema.GroupVersionResource{}, nil
}

func (s *Set) served(ctx context.Context, resource schema.GroupVersionResource) (bool, error) {
	all, err := s.options.Discovery.Resources(ctx, resource.GroupVersion())
	return slices.ContainsFunc(all, func(r clusters.Resource) bool { return r.Resource == resource.Resource }), err
}
