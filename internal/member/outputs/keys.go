package outputs

import "github.com/fleetgen/fleetgen/internal/downstream"

// Keys returns the policy's objects and patches in each kind whose index is complete.
func (s *Set) Keys() map[Kind][]downstream.Key {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := map[Kind][]downstream.Key{}
	for resource, k := range s.kinds {
		if k.err() == nil {
			found[resource] = s.keysIn(resource, k)
		}
	}
	return found
}
