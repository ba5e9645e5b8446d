package downstream

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// wholeBody is the default strategy: the body is the policy's, and may differ from what it declares only by defaults
// and admission.
type wholeBody struct{ wholeObjects }

// defaulted is what the API server makes of a wanted body.
type defaulted struct {
	ownBody uint64
	// admitted is as in Memory.
	admitted bool
}

func (s wholeBody) update(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	draft := s.rules.merge(s.wanted, live)
	if s.isKnownRight(live, draft) || s.isLikeAnother(live, draft) {
		return live, nil
	}
	updated, err := s.overwrite(ctx, s, draft, live, s.memory.isIncomplete() && s.memory.isOf(s.wanted))
	if updated == live {
		s.vouchFor(live)
	}
	return updated, err
}

func (s wholeBody) send(ctx context.Context, on server, draft, _ *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return on.update(ctx, s.wanted.Resource, draft)
}

func (s wholeBody) standing(live *unstructured.Unstructured) map[string]any {
	return live.DeepCopy().Object
}

// vouchFor records the body of an object that an update would not change, unless it lacks something.
func (s wholeBody) vouchFor(live *unstructured.Unstructured) {
	if s.incomplete(live) == nil && !s.isRetry(live) {
		s.stored.Add(s.wanted.body(s.wanted.Object), defaulted{s.rules.ownBody(s.wanted, live), s.keptAdmitted || s.mayHoldAdmitted(live)})
	}
}

// isLikeAnother reports whether the body is one that was vouched for, and the metadata is as wanted.
func (s wholeBody) isLikeAnother(live, next *unstructured.Unstructured) bool {
	if !sameMetadata(next, live) {
		return false
	}
	stored, known := s.stored.Get(s.wanted.body(s.wanted.Object))
	return known && stored.ownBody == s.rules.ownBody(s.wanted, live)
}
