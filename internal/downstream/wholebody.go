package downstream

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// wholeBody is the default strategy: the body is the policy's, and may differ from what it declares only by defaults
// and admission.
type wholeBody struct {
	wholeObjects
	// stored is the Writer's.
	stored *lru.Cache[uint64, uint64]
}

func (s wholeBody) update(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	next := s.rules.merge(s.wanted, live)
	if s.isKnownRight(live, next) || s.isLikeAnother(live, next) {
		return live, nil
	}
	if s.mayBeInOrder(live) {
		tried, err := s.server.dry().update(ctx, s.wanted.Resource, next)
		if err != nil {
			return nil, err
		}
		if !s.isWorthStoring(live, tried) {
			s.vouchFor(live)
			return live, nil
		}
	}
	return s.server.update(ctx, s.wanted.Resource, next)
}

// mayBeInOrder reports whether a dry run is needed to tell an edit from what the API server makes of the object.
// Otherwise something is known to have changed, and the update is the only request.
func (s wholeBody) mayBeInOrder(live *unstructured.Unstructured) bool {
	switch {
	case s.server.dryRun:
		return false
	case s.memory.isEmpty():
		return ownerAnnotation(live) == ownerAnnotation(s.wanted.Object)
	}
	return s.memory.isIncomplete() && s.memory.isOf(s.wanted)
}

// vouchFor records the body of an object that an update would not change, unless it lacks something.
func (s wholeBody) vouchFor(live *unstructured.Unstructured) {
	if len(s.shortfall(live).fields) == 0 && !s.isRetry(live) {
		s.stored.Add(body(s.wanted.Object), s.rules.ownBody(s.wanted, live))
	}
}

// isLikeAnother reports whether the body is one that was vouched for, and the metadata is as wanted.
func (s wholeBody) isLikeAnother(live, next *unstructured.Unstructured) bool {
	if !sameMetadata(next, live) {
		return false
	}
	stored, known := s.stored.Get(body(s.wanted.Object))
	return known && stored == s.rules.ownBody(s.wanted, live)
}
